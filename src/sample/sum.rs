//! Judges shuffles by the target's sum alone: pages, and documents' rates, ranks and presence.

use fearless_simd::{Level, prelude::*};

use super::bits::{Bits, Row, count_lanes, fill, first_lane, outside};
use super::coarse::{Rounding, far_step, shrink, trim, usual_step, worthwhile_bits};
use super::{Block, Judge};
use crate::model::design::Design;
use crate::model::problem::{Expectation, Problem};
use crate::model::scores::Column;

pub struct SumJudge<'a> {
    design: &'a Design<'a>,
    expectation: Expectation<'a>,
}

impl<'a> SumJudge<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { design: &problem.design, expectation: problem.expectation() }
    }

    fn step(&self, column: &Column, observed: u64) -> u64 {
        const SHORT_SCORE: u64 = 256;
        let units = self.design.units();
        let usual = if is_within(column, SHORT_SCORE) {
            1
        } else {
            usual_step(column, units, worthwhile_bits(column))
        };
        let share = self.design.targets() as f64 / units as f64;
        far_step(column, units, share, self.excess(column, observed), usual).unwrap_or(usual)
    }

    fn excess(&self, column: &Column, observed: u64) -> f64 {
        observed as f64 - self.expectation.of(column)
    }

    /// Prepares scores that are too short to round.
    fn trimmed(&self, column: &mut Column, observed: u64) -> CloseSums {
        let excess = self.excess(column, observed);
        let Some(whole) = trim(column, self.design, excess) else {
            return CloseSums { low: observed, high: observed, fine: None };
        };
        let rounding = Rounding { step: 1, under: 0, over: whole.total() - column.total() };
        let (low, high) = close_sums(observed, column, &rounding);
        CloseSums { low, high, fine: Some(Box::new(Fine { column: whole, observed })) }
    }
}

/// Whether the scores are whole numbers with at most this mean.
fn is_within(column: &Column, mean: u64) -> bool {
    column.slack == 0 && column.total() <= mean * column.scores.len() as u64
}

/// The planned sums from `low` to `high`, which are close to a word's observed one.
pub struct CloseSums {
    low: u64,
    high: u64,
    /// None if close means tied.
    fine: Option<Box<Fine>>,
}

/// The true scores and their observed sum. Only a close lane is worth the wait for their memory.
pub struct Fine {
    pub column: Column,
    pub observed: u64,
}

impl Judge for SumJudge<'_> {
    type Observed = CloseSums;
    type Context = ();

    fn prepare(&self, column: &mut Column) -> CloseSums {
        const TOO_SHORT_TO_ROUND: u64 = 8;
        let observed = self.design.observed(column);
        if is_within(column, TOO_SHORT_TO_ROUND) {
            return self.trimmed(column, observed);
        }
        if let Some((low, high)) = shrink(column, observed) {
            return CloseSums { low, high, fine: None };
        }
        let rounding = Rounding::new(column, self.step(column, observed), u64::BITS - 1);
        let is_blurred = rounding.under + rounding.over + column.slack > 0;
        let fine = is_blurred.then(|| Box::new(Fine { column: column.clone(), observed }));
        rounding.apply(column);
        let (low, high) = close_sums(observed, column, &rounding);
        debug_assert!((low..=high).contains(&self.design.observed(column)), "the data are close");
        CloseSums { low, high, fine }
    }

    fn context(&self, _: Level, _: &Block) {}

    #[inline(always)]
    fn judge<S: Simd>(
        &self,
        simd: S,
        word: &CloseSums,
        sum: &[Bits<S>],
        block: &Block,
        (): &(),
    ) -> [u64; 2] {
        let [above, below] = outside(simd, sum, word.low, word.high);
        let [above, below] = match &word.fine {
            Some(fine) => settle(simd, fine, above, below, block),
            None => [above & block.live.bits(simd), below & block.live.bits(simd)],
        };
        count_lanes(above, below)
    }
}

/// The least and the greatest sum of coarse scores that could tie with the observed true sum.
pub fn close_sums(observed: u64, coarse: &Column, rounding: &Rounding) -> (u64, u64) {
    let low = observed.saturating_sub(coarse.slack + rounding.over).div_ceil(rounding.step);
    (low, ((observed + coarse.slack + rounding.under) / rounding.step).min(coarse.total()))
}

/// All live lanes above and below the observed sum, given those that surely are.
#[inline(always)]
pub fn settle<S: Simd>(
    simd: S,
    fine: &Fine,
    above: Bits<S>,
    below: Bits<S>,
    block: &Block,
) -> [Bits<S>; 2] {
    let live = block.live.bits(simd);
    let (above, below, close) = (live & above, live & below, live & !(above | below));
    if first_lane(close).is_none() {
        return [above, below];
    }
    let [more_above, more_below] = sum_close_lanes(simd, fine, close, &block.labels);
    [above | more_above, below | more_below]
}

/// Which of the close lanes are above and below the observed sum, by the true scores.
#[inline(never)]
fn sum_close_lanes<S: Simd>(
    simd: S,
    &Fine { ref column, observed }: &Fine,
    mut close: Bits<S>,
    labels: &[Row],
) -> [Bits<S>; 2] {
    simd.vectorize(
        #[inline(always)]
        || {
            let [mut above, mut below] = [fill(simd, false); 2];
            while let Some(lane) = first_lane(close) {
                let sum = column.sum_where(|unit| labels[unit].has(lane));
                // The same sum settles every lane that labels the word's units as this one does.
                let (mut alike, mut alone) = (close, Row::default());
                alone.flip(lane);
                for units in column.units.chunks(8) {
                    if first_lane(alike ^ alone.bits(simd)).is_none() {
                        break;
                    }
                    for row in units.iter().map(|&unit| &labels[unit as usize]) {
                        alike &= row.bits(simd) ^ fill(simd, !row.has(lane));
                    }
                }
                above |= alike & fill(simd, sum > observed + column.slack);
                below |= alike & fill(simd, sum + column.slack < observed);
                close ^= alike;
            }
            [above, below]
        },
    )
}
