//! Westfall and Young's step-down min-P correction, from shared shuffles and exact tails.
//!
//! Rank the words by p. A shuffle counts against rank `r` if a word of that rank or a later one
//! gets a p at most the `r`th. The plain algorithm finds every word's p in every shuffle, which is
//! an exact tail for each. For speed:
//!
//! 1. Most ranks are hopeless: nearly every shuffle counts against them. A pilot block finds the
//!    cutoff on p where they begin, and all later ranks get an adjusted p of 1.
//! 2. Only a p below that cutoff matters. So each word has two critical sums, a plan compares whole
//!    blocks with them, and only the few lanes beyond them need a tail.
//! 3. Words with the same law share their tails, each of which is computed once.
//! 4. A word's p in a lane counts against a span of ranks, from the first whose p is as large to
//!    the word's own. The spans of a lane are united, and counted by their ends.
//!
//! Only the first departure changes a result, and it can only raise an adjusted p near 1. The
//! other constants are guesses at where a search should start, and cost only time if they are off.

use std::sync::{Arc, Mutex};

use fearless_simd::{Level, dispatch};
use foldhash::HashMap;

use super::batch::{Batch, rounds};
use super::bits::{LANES, each_lane, exceeds, value_in};
use super::{Block, Draws, plan};
use crate::base::workers::{Interrupted, Workers};
use crate::exact::{Alternative, Law, Solver, Tails, WORDS_PER_TASK};
use crate::model::problem::Problem;

/// Logarithms of p this close, relative to their size, are the same p. It is ten times the exact
/// engine's tolerance.
const TIE: f64 = 1e-8;
/// Once this share of the shuffles count against a rank, the later ranks are not worked out.
const HOPELESS: f64 = 0.995;

/// For each word, how many draws count against it or an earlier rank: all of them, for a word
/// past the hopeless rank. `ln_p` holds the words' exact p-values under `alternative`.
pub fn hits(
    problem: &Problem,
    ln_p: &[f64],
    alternative: Alternative,
    solver: &Solver,
    draws: &Draws,
    level: Level,
    workers: &Workers,
) -> Result<Vec<u64>, Interrupted> {
    let mut by_rank: Vec<usize> = (0..ln_p.len()).collect();
    by_rank.sort_by(|&a, &b| ln_p[a].total_cmp(&ln_p[b]));
    let mut rank_of = vec![0; ln_p.len()];
    by_rank.iter().enumerate().for_each(|(rank, &word)| rank_of[word] = rank);

    let nulls = Mutex::new(HashMap::<Law, Arc<Null>>::default());
    let batch = Batch::new(problem, &rounds(problem).concat(), workers, |word, column| {
        debug_assert!(column.slack == 0, "tails are of whole numbers");
        let mut nulls = nulls.lock().expect("no thread panics with the lock");
        let null = nulls
            .entry(Law::of(column, &problem.design))
            .or_insert_with_key(|law| Arc::new(Null { law: law.clone(), known: Mutex::default() }));
        RankedNull { null: Arc::clone(null), rank: rank_of[word], total: column.total() }
    })?;
    let ranked: Vec<f64> = by_rank.iter().map(|&word| ln_p[word]).collect();
    let step_down = StepDown { problem, batch, ranked, alternative, solver, level };

    // A pilot block finds the cutoff on p past which every word is hopeless.
    let pilot = Draws { numbers: 0..draws.numbers.end.min(LANES as u64), ..draws.clone() };
    // With uniform p, a shuffle would have 32 words below the first guess.
    let mut cutoff = (32.0 / ln_p.len() as f64).ln();
    while cutoff < 0.0 {
        let hits = step_down.hits(cutoff, &pilot, workers)?;
        if hits.len() > ln_p.len()
            || hits[hits.len() - 1] as f64 >= HOPELESS * pilot.numbers.end as f64
        {
            break;
        }
        cutoff += 1.0;
    }
    let mut hits = step_down.hits(cutoff.min(-3.0 * TIE), draws, workers)?;
    hits.pop();
    Ok(rank_of.iter().map(|&rank| hits.get(rank).copied().unwrap_or(draws.numbers.end)).collect())
}

/// A null distribution, with the tails that have been asked of it.
struct Null {
    law: Law,
    known: Mutex<HashMap<i64, Tails>>,
}

/// A word's null distribution, its rank by observed p, and the sum of its scores.
struct RankedNull {
    null: Arc<Null>,
    rank: usize,
    total: u64,
}

struct StepDown<'a> {
    problem: &'a Problem<'a>,
    batch: Batch<RankedNull>,
    /// The observed ln p, by rank.
    ranked: Vec<f64>,
    alternative: Alternative,
    solver: &'a Solver,
    level: Level,
}

impl Null {
    fn tails(&self, solver: &Solver, sum: i64) -> Tails {
        // A tail past the budget counts against every rank, which errs on the safe side.
        let unknown = Tails { upper: f64::NEG_INFINITY, lower: f64::NEG_INFINITY };
        let mut known = self.known.lock().expect("no thread panics with the lock");
        *known.entry(sum).or_insert_with(|| solver.tails(&self.law, sum).unwrap_or(unknown))
    }

    /// The sums from the first to the second are those with ln p above `cutoff`.
    fn ordinary_sums(&self, solver: &Solver, alternative: Alternative, cutoff: f64) -> (i64, i64) {
        let (smallest, largest) = self.law.support();
        let sides: f64 = if alternative == Alternative::TwoSided { 2.0 } else { 1.0 };
        let cutoff = cutoff - sides.ln();
        // Roughly the normal quantile of the cutoff.
        let deviation = ((-2.0 * cutoff).sqrt() - 0.7) * self.law.variance().sqrt();
        let guess =
            |side: f64| ((self.law.mean() + side * deviation) as i64).clamp(smallest, largest);
        let low = match alternative {
            Alternative::Greater => smallest,
            _ => -last_near(-guess(-1.0), -largest, |sum| self.tails(solver, -sum).lower > cutoff),
        };
        let high = match alternative {
            Alternative::Less => largest,
            _ => last_near(guess(1.0), smallest, |sum| self.tails(solver, sum).upper > cutoff),
        };
        (low, high)
    }
}

impl StepDown<'_> {
    /// The hits of each rank with ln p up to `cutoff`, then those of a word at the cutoff itself.
    fn hits(&self, cutoff: f64, draws: &Draws, workers: &Workers) -> Result<Vec<u64>, Interrupted> {
        let mut levels =
            self.ranked[..self.ranked.partition_point(|&ln_p| ln_p <= cutoff)].to_vec();
        levels.push(cutoff);
        let levels: Vec<f64> = levels.iter().map(|ln_p| ln_p + TIE * (1.0 - ln_p)).collect();
        let last = levels.len() - 1;
        debug_assert!(levels.is_sorted());

        let words = &self.batch.words;
        let ordinary = workers.map(words.len(), WORDS_PER_TASK, |at| {
            // A word's own level is all that matters, but one that no shuffle nears is dear to find.
            let level = levels[words[at].rank.min(last)].max(cutoff - 9.0);
            let (low, high) = words[at].null.ordinary_sums(self.solver, self.alternative, level);
            (low as u64, (high as u64).min(words[at].total))
        })?;

        let design = &self.problem.design;
        let start = || (Block::new(design), vec![0_i64; levels.len() + 1]);
        let states = workers.fold(draws.blocks(), start, |(block, changes), index| {
            draws.fill(self.level, design, index, block);
            let mut spans = Vec::new();
            for (at, lane, sum) in self.unusual_sums(block, &ordinary) {
                let ln_p = words[at].null.tails(self.solver, sum as i64).ln_p(self.alternative);
                let first = levels.partition_point(|&level| level < ln_p);
                spans.push((lane, first, words[at].rank.min(last) + 1));
            }
            count_union(spans, changes);
        })?;

        let (mut hits, mut most) = (0, 0);
        let step_down = (0..levels.len()).map(|rank| {
            hits += states.iter().map(|(_, changes)| changes[rank]).sum::<i64>();
            debug_assert!((0..=draws.numbers.end as i64).contains(&hits), "a lane counts once");
            most = most.max(hits);
            most as u64
        });
        Ok(step_down.collect())
    }

    /// Each (word's place, lane, sum) that lies outside the word's ordinary sums.
    fn unusual_sums(&self, block: &Block, ordinary: &[(u64, u64)]) -> Vec<(usize, usize, u64)> {
        let (mut unusual, plans) = (Vec::new(), &self.batch.plans);
        dispatch!(self.level, simd => plan::sum(simd, plans, &block.labels, #[inline(always)] |place, sum| {
            let (low, high) = ordinary[place];
            let outside = exceeds(simd, sum, high, false) | !exceeds(simd, sum, low, true);
            each_lane(outside & block.live.bits(simd), #[inline(always)] |lane| {
                unusual.push((place, lane, value_in(sum, lane)));
            });
        }));
        unusual
    }
}

/// Counts each lane once against every rank in its (lane, first, end) spans. `changes` holds the
/// differences between neighbouring ranks' counts.
fn count_union(mut spans: Vec<(usize, usize, usize)>, changes: &mut [i64]) {
    spans.sort_unstable_by_key(|&(_, first, _)| first);
    let mut counted_up_to = [0; LANES];
    for (lane, first, end) in spans {
        let first = first.max(counted_up_to[lane]);
        if first < end {
            changes[first] += 1;
            changes[end] -= 1;
            counted_up_to[lane] = end;
        }
    }
}

/// The last of the numbers that hold, which come first and include `floor`, found from a guess.
fn last_near(guess: i64, floor: i64, holds: impl Fn(i64) -> bool) -> i64 {
    let holds = |number| number <= floor || holds(number);
    let (mut last, mut failure, mut step) = (guess, guess + 1, 1);
    while !holds(last) {
        (last, failure, step) = ((last - step).max(floor), last, 2 * step);
    }
    while holds(failure) {
        (last, failure, step) = (failure, failure + step, 2 * step);
    }
    crate::base::search::last_between(last, failure, holds)
}
