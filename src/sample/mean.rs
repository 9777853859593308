//! Judges shuffles of unequal clusters by the difference in their documents' mean score.

use fearless_simd::{Level, prelude::*};

use super::bits::{Bits, LANES, values};
use super::coarse::{Rounding, usual_step};
use super::sizes::{Sizes, order_within, screen_lanes};
use super::{Block, Judge};
use crate::model::problem::Problem;
use crate::model::scores::Column;

/// Lanes with the same sum differ only by their sizes, so rare words need many bits too.
const BITS: u32 = 13;

pub struct MeanJudge<'a> {
    problem: &'a Problem<'a>,
    documents: Sizes,
}

/// A word's difference in mean score, with its true scores and their rounding.
pub struct ObservedDifference {
    fine: Column,
    total: u64,
    rounding: Rounding,
    observed: f64,
}

/// In each lane, a difference `d` needs a sum of `total share + d balance`.
pub struct LaneDocuments {
    documents: [u64; LANES],
    share: [f64; LANES],
    balance: [f64; LANES],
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

    #[inline(never)]
    fn screen<S: Simd>(
        &self,
        simd: S,
        word: &ObservedDifference,
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneDocuments,
    ) -> [u64; 2] {
        let (total, slack) = (word.total as f64, word.fine.slack as f64);
        // The rounding of the scores blurs the lane's difference and the observed one.
        let blur = slack / self.balance(self.documents.observed) + 1e-14 * word.observed.abs();
        let margin = slack + 1e-14 * total;
        let (under, over) =
            (word.rounding.under as f64 + margin, word.rounding.over as f64 + margin);
        let step = word.rounding.step as f64;
        simd.vectorize(
            #[inline(always)]
            || {
                let sums = values(simd, &sum[..sum.len().min(32)]);
                screen_lanes(
                    simd,
                    block,
                    #[inline(always)]
                    |lane| {
                        let excess = f64::from(sums[lane]) * step - total * lanes.share[lane];
                        let balance = lanes.balance[lane];
                        (
                            excess - under > (word.observed + 2.0 * blur) * balance,
                            excess + over < (word.observed - 2.0 * blur) * balance,
                        )
                    },
                    |lane| {
                        let sum = word.fine.sum_where(|unit| block.labels[unit].has(lane));
                        let difference = self.difference(sum, word.total, lanes.documents[lane]);
                        order_within(blur + slack / lanes.balance[lane], difference, word.observed)
                    },
                )
            },
        )
    }
}

impl Judge for MeanJudge<'_> {
    type Observed = ObservedDifference;
    type Context = LaneDocuments;

    fn prepare(&self, column: &mut Column) -> ObservedDifference {
        let (fine, total) = (column.clone(), column.total());
        let observed =
            self.difference(self.problem.design.observed(column), total, self.documents.observed);
        let step = usual_step(column, self.problem.design.units(), BITS);
        let rounding = Rounding::new(column, step, u32::BITS - 1);
        rounding.apply(column);
        ObservedDifference { fine, total, rounding, observed }
    }

    fn context(&self, level: Level, block: &Block) -> LaneDocuments {
        let documents = self.documents.in_lanes(level, block).values;
        LaneDocuments {
            documents,
            share: documents.map(|documents| documents as f64 / self.documents.total as f64),
            balance: documents.map(|documents| self.balance(documents)),
        }
    }

    #[inline(always)]
    fn judge<S: Simd>(
        &self,
        simd: S,
        word: &ObservedDifference,
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneDocuments,
    ) -> [u64; 2] {
        self.screen(simd, word, sum, block, lanes)
    }
}
