//! Judges shuffles of unequal clusters by the difference in their documents' mean score.
//!
//! The plain algorithm computes the difference in each lane from the word's sum in the target and
//! the target's number of documents. For speed:
//!
//! 1. With a given sum, the difference falls with that number. A word in few clusters has few sums,
//!    so each gets a [`Stair`], and its lanes are judged by looking up which have so few documents.
//! 2. Any other word's lanes are screened by rounded scores in single precision, and the few that
//!    this leaves in doubt are settled by the plain algorithm.
//!
//! The hits are those of the plain algorithm on either path.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::mem::take;

use fearless_simd::{Level, prelude::*};

use super::bits::{Bits, LANES, Row, count_lanes, fill, values};
use super::coarse::{Rounding, subset_sums, usual_step};
use super::sizes::{Sizes, Stair, order_within, screen_lanes};
use super::{Block, Judge};
use crate::model::problem::Problem;
use crate::model::scores::Column;

/// Lanes with the same sum differ only by their sizes, so the scores need many bits.
const BITS: u32 = 13;
/// Each further cluster doubles the stairs. It is a tuning value that changes no hit.
const FEW_CLUSTERS: usize = 6;
/// More than single precision loses in the screen's few steps.
const SCREEN_ERROR: f64 = 1e-6;

pub struct MeanJudge<'a> {
    problem: &'a Problem<'a>,
    documents: Sizes,
}

/// A word's true scores, and its difference in mean score.
pub struct ObservedDifference {
    fine: Column,
    total: u64,
    observed: f64,
}

/// How a word's lanes are judged.
pub enum Way {
    /// Its clusters, and a stair for each subset of them.
    Stairs(Vec<u32>, Vec<Stair>),
    Screen(Box<ObservedDifference>, Rounding),
}

/// In each lane, a difference `d` needs a sum of `total share + d balance`.
pub struct LaneDocuments {
    documents: [u64; LANES],
    share: [f32; LANES],
    balance: [f32; LANES],
    /// Only words in few clusters need it, and the longest runs have none of those.
    by_size: OnceCell<LanesBySize>,
}

/// The lanes with at most so many documents.
struct LanesBySize {
    /// One less than the fewest in any lane.
    start: i64,
    /// For each number from `start` on, its place among the rows.
    places: Vec<u16>,
    rows: Vec<Row>,
}

impl LanesBySize {
    fn new(documents: &[u64; LANES]) -> Self {
        let mut lanes: Vec<_> = documents.iter().map(|&size| size as i64).zip(0..).collect();
        lanes.sort_unstable();
        let (start, mut places, mut rows) = (lanes[0].0 - 1, Vec::new(), vec![Row::default()]);
        for alike in lanes.chunk_by(|a, b| a.0 == b.0) {
            let mut row = rows[rows.len() - 1];
            places.resize((alike[0].0 - start) as usize, rows.len() as u16 - 1);
            for &(_, lane) in alike {
                row.flip(lane);
            }
            rows.push(row);
        }
        places.push(rows.len() as u16 - 1);
        Self { start, places, rows }
    }

    #[inline(always)]
    fn at_most<S: Simd>(&self, simd: S, bound: u64) -> Bits<S> {
        let place = (bound as i64 - self.start).clamp(0, self.places.len() as i64 - 1) as usize;
        self.rows[usize::from(self.places[place])].bits(simd)
    }
}

impl<'a> MeanJudge<'a> {
    pub fn new(problem: &'a Problem, documents: &[u64]) -> Self {
        Self { problem, documents: Sizes::new(&problem.design, Column::dense(documents, 0)) }
    }

    fn balance(&self, documents: u64) -> f64 {
        documents as f64 * (self.documents.total - documents) as f64 / self.documents.total as f64
    }

    fn difference(&self, sum: u64, total: u64, documents: u64) -> f64 {
        let all = self.documents.total;
        let excess = i128::from(sum) * i128::from(all) - i128::from(total) * i128::from(documents);
        excess as f64 / all as f64 / self.balance(documents)
    }

    /// How far the rounding of the true scores may have moved the observed difference.
    fn blur(&self, word: &ObservedDifference) -> f64 {
        word.fine.slack as f64 / self.balance(self.documents.observed) + 1e-14 * word.observed.abs()
    }

    fn order(&self, word: &ObservedDifference, sum: u64, documents: u64) -> Ordering {
        let tolerance = self.blur(word) + word.fine.slack as f64 / self.balance(documents);
        order_within(tolerance, self.difference(sum, word.total, documents), word.observed)
    }

    fn stairs(&self, word: &ObservedDifference) -> Vec<Stair> {
        let stair = |sum| Stair::among(1..=self.documents.total - 1, |n| self.order(word, sum, n));
        subset_sums(&word.fine.scores).into_iter().map(stair).collect()
    }

    #[inline(always)]
    fn screen<S: Simd>(
        &self,
        simd: S,
        (word, rounding): (&ObservedDifference, &Rounding),
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneDocuments,
    ) -> [u64; 2] {
        let blur = 2.0 * self.blur(word) + SCREEN_ERROR * word.observed.abs();
        let margin = word.fine.slack as f64 + SCREEN_ERROR * (word.total + rounding.under) as f64;
        let [total, under, over, high, low] = [
            word.total as f64,
            rounding.under as f64 + margin,
            rounding.over as f64 + margin,
            word.observed + blur,
            word.observed - blur,
        ]
        .map(|value| (value / rounding.step as f64) as f32);
        let sums = values(simd, &sum[..sum.len().min(32)]);
        screen_lanes(
            simd,
            block,
            #[inline(always)]
            |lane| {
                let excess = sums[lane] as f32 - total * lanes.share[lane];
                let balance = lanes.balance[lane];
                (excess - under > high * balance, excess + over < low * balance)
            },
            |lane| {
                let sum = word.fine.sum_where(|unit| block.labels[unit].has(lane));
                self.order(word, sum, lanes.documents[lane])
            },
        )
    }

    /// Kept out of line, so that it is compiled once and not for each length of sum.
    #[inline(never)]
    fn judge_apart<S: Simd>(
        &self,
        simd: S,
        word: &Way,
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneDocuments,
    ) -> [u64; 2] {
        simd.vectorize(
            #[inline(always)]
            || match word {
                Way::Stairs(clusters, stairs) => climb(simd, clusters, stairs, block, lanes),
                Way::Screen(word, rounding) => {
                    self.screen(simd, (word, rounding), sum, block, lanes)
                }
            },
        )
    }
}

#[inline(always)]
fn climb<S: Simd>(
    simd: S,
    clusters: &[u32],
    stairs: &[Stair],
    block: &Block,
    lanes: &LaneDocuments,
) -> [u64; 2] {
    let by_size = lanes.by_size.get_or_init(|| LanesBySize::new(&lanes.documents));
    let (mut above, mut below) = (fill(simd, false), fill(simd, false));
    for (subset, stair) in stairs.iter().enumerate() {
        let mut own = block.live.bits(simd);
        for (place, &cluster) in clusters.iter().enumerate() {
            own &= block.labels[cluster as usize].bits(simd) ^ fill(simd, subset >> place & 1 == 0);
        }
        above |= own & by_size.at_most(simd, stair.passes);
        below |= own & !by_size.at_most(simd, stair.reaches);
    }
    count_lanes(above, below)
}

impl Judge for MeanJudge<'_> {
    type Observed = Way;
    type Context = LaneDocuments;

    fn prepare(&self, column: &mut Column) -> Way {
        let (design, total) = (&self.problem.design, column.total());
        let observed = self.difference(design.observed(column), total, self.documents.observed);
        if column.scores.len() <= FEW_CLUSTERS {
            let word = ObservedDifference { fine: take(column), total, observed };
            let stairs = self.stairs(&word);
            return Way::Stairs(word.fine.units, stairs);
        }
        let word = ObservedDifference { fine: column.clone(), total, observed };
        let step = usual_step(column, design.units(), BITS);
        let rounding = Rounding::new(column, step, u32::BITS - 1);
        rounding.apply(column);
        Way::Screen(word.into(), rounding)
    }

    fn context(&self, level: Level, block: &Block) -> LaneDocuments {
        let (documents, all) = (self.documents.in_lanes(level, block).values, self.documents.total);
        LaneDocuments {
            documents,
            share: documents.map(|documents| (documents as f64 / all as f64) as f32),
            balance: documents.map(|documents| self.balance(documents) as f32),
            by_size: OnceCell::new(),
        }
    }

    #[inline(always)]
    fn judge<S: Simd>(
        &self,
        simd: S,
        word: &Way,
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneDocuments,
    ) -> [u64; 2] {
        self.judge_apart(simd, word, sum, block, lanes)
    }
}
