//! The sampled engine: shuffles the labels and counts how each word's statistic falls.
//!
//! A block holds 512 shuffles as one bit each per unit. [`plan`] sums a word under all of them
//! at once, and a [`Judge`] sets those sums against the observed one. Only integers decide the
//! outcome, or scalar code where they cannot, so every instruction set gives the same hits.

mod batch;
mod bits;
mod coarse;
mod deal;
mod direct;
mod enumerate;
mod g2;
mod mean;
mod plan;
mod sizes;
mod sum;
pub mod terms;
#[cfg(test)]
mod tests;
pub mod westfall_young;

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use self::batch::Batch;
use self::bits::{Bits, LANES, Row};
use crate::base::workers::{Interrupted, Workers};
use crate::model::design::Design;
use crate::model::problem::{Problem, Statistic};
use crate::model::scores::Column;

/// Which arrangements of the labels to try.
#[derive(Clone)]
pub struct Draws {
    /// The seed of the shuffles, or `None` to list the arrangements in order.
    pub seed: Option<u64>,
    /// Their numbers. A draw depends only on the design, the seed and its number.
    pub numbers: Range<u64>,
}

/// 512 arrangements.
struct Block {
    /// A row for each unit, then a row of zeros.
    labels: Vec<Row>,
    /// The lanes that are among the wanted draws.
    live: Row,
}

impl Block {
    fn new(design: &Design) -> Self {
        Self { labels: vec![Row::default(); design.units() + 1], live: Row::default() }
    }
}

impl Draws {
    fn blocks(&self) -> usize {
        (self.numbers.end.div_ceil(LANES as u64) - self.numbers.start / LANES as u64) as usize
    }

    /// The `index`th of the blocks.
    fn block(&self, level: Level, design: &Design, index: usize) -> Block {
        let mut block = Block::new(design);
        self.fill(level, design, index, &mut block);
        block
    }

    /// Fills `block` with the `index`th of the blocks.
    fn fill(&self, level: Level, design: &Design, index: usize, block: &mut Block) {
        let number = self.numbers.start / LANES as u64 + index as u64;
        let labels = &mut block.labels;
        match self.seed {
            Some(seed) => dispatch!(level, simd => deal::deal(simd, design, seed, number, labels)),
            None => enumerate::enumerate(design, number, labels),
        }
        block.live = if index == 0 || index + 1 == self.blocks() {
            Row::from_fn(|lane| self.numbers.contains(&(number * LANES as u64 + lane as u64)))
        } else {
            Row([u64::MAX; 8])
        };
    }
}

/// Compares a word's statistic in each lane with its observed value.
trait Judge: Sync {
    /// What it keeps of a word under the observed labels.
    type Observed: Send + Sync;
    /// What it works out once per block.
    type Context;

    /// Studies a word, and may replace its scores with the ones to be summed.
    fn prepare(&self, column: &mut Column) -> Self::Observed;

    fn context(&self, level: Level, block: &Block) -> Self::Context;

    /// How many live lanes are strictly above the observed statistic, and strictly below it.
    fn judge<S: Simd>(
        &self,
        simd: S,
        word: &Self::Observed,
        sum: &[Bits<S>],
        block: &Block,
        context: &Self::Context,
    ) -> [u64; 2];
}

/// For each word, how many draws give a statistic at least the observed one, and at most.
pub fn hits(
    problem: &Problem,
    draws: &Draws,
    level: Level,
    workers: &Workers,
) -> Result<Vec<[u64; 2]>, Interrupted> {
    match problem.statistic {
        Statistic::Sum if direct::pays(problem, draws, level) => {
            direct::hits(problem, draws, level, workers)
        }
        Statistic::Sum => tally(problem, &sum::SumJudge::new(problem), draws, level, workers),
        Statistic::MeanDifference(documents) => {
            tally(problem, &mean::MeanJudge::new(problem, documents), draws, level, workers)
        }
        Statistic::G2(tokens) => {
            tally(problem, &g2::G2Judge::new(problem, tokens), draws, level, workers)
        }
    }
}

fn tally<J: Judge>(
    problem: &Problem,
    judge: &J,
    draws: &Draws,
    level: Level,
    workers: &Workers,
) -> Result<Vec<[u64; 2]>, Interrupted> {
    let mut hits = vec![[draws.numbers.end - draws.numbers.start; 2]; problem.features.count()];
    let rounds = batch::rounds(problem);
    for (round, shares) in rounds.iter().enumerate() {
        let poll = |done| (workers.poll)((round as f64 + done) / rounds.len() as f64);
        let workers = Workers { threads: workers.threads, poll: &poll };
        let batch = Batch::new(problem, shares, &workers, |_, column| judge.prepare(column))?;
        let start = || (Block::new(&problem.design), vec![[0; 2]; batch.words.len()]);
        let states = workers.fold(draws.blocks(), start, |(block, tallies), index| {
            draws.fill(level, &problem.design, index, block);
            let (context, words, tallies) = (judge.context(level, block), &batch.words[..], &mut tallies[..]);
            dispatch!(level, simd => plan::sum(simd, &batch.plans, &block.labels, #[inline(always)] |place, sum| {
                let [above, below] = judge.judge(simd, &words[place], sum, block, &context);
                tallies[place] = [tallies[place][0] + above, tallies[place][1] + below];
            }));
        })?;
        for (_, tallies) in states {
            for (&word, [above, below]) in batch.order.iter().zip(tallies) {
                hits[word] = [hits[word][0] - below, hits[word][1] - above];
            }
        }
    }
    Ok(hits)
}

/// The target's sum of one column's scores in each draw.
pub fn sums(
    design: &Design,
    column: &Column,
    draws: &Draws,
    level: Level,
    workers: &Workers,
) -> Result<Vec<u64>, Interrupted> {
    let sizes = sizes::Sizes::new(design, column.clone());
    let blocks = workers.map(draws.blocks(), 1, |index| {
        let block = draws.block(level, design, index);
        let sums = sizes.in_lanes(level, &block).values.into_iter().enumerate();
        sums.filter(|&(lane, _)| block.live.has(lane)).map(|(_, sum)| sum).collect::<Vec<_>>()
    })?;
    Ok(blocks.concat())
}
