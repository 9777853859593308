//! Judges shuffles by the target's sum alone: pages, and documents' rates, ranks and presence.

use fearless_simd::{Level, prelude::*};

use super::bits::{Bits, Row, count_lanes, exceeds, fill, first_lane};
use super::coarse::{coarsen, shrink, worthwhile_bits};
use super::{Block, Judge};
use crate::problem::Problem;
use crate::scores::Column;

pub struct SumJudge<'a>(pub &'a Problem<'a>);

pub struct Word {
    /// Planned sums from `low` to `high` are close to the observed one.
    low: u64,
    high: u64,
    /// The true scores and observed sum, unless close means tied.
    fine: Option<Box<(Column, u64)>>,
}

impl Judge for SumJudge<'_> {
    type Word = Word;
    type Context = ();

    fn prepare(&self, column: &mut Column) -> Word {
        const SHORT_SCORE: u64 = 256;
        let observed = self.0.design.observed(column);
        if column.slack == 0 && column.total() <= SHORT_SCORE * column.scores.len() as u64 {
            return Word { low: observed, high: observed, fine: None };
        }
        if let Some((low, high)) = shrink(column, observed) {
            return Word { low, high, fine: None };
        }
        let fine = column.clone();
        let rounding =
            coarsen(column, self.0.design.units(), worthwhile_bits(column), u64::BITS - 1);
        Word {
            low: observed.saturating_sub(fine.slack + rounding.over).div_ceil(1 << rounding.shift),
            high: ((observed + fine.slack + rounding.under) >> rounding.shift).min(column.total()),
            fine: (rounding.shift > 0 || fine.slack > 0).then(|| Box::new((fine, observed))),
        }
    }

    fn context(&self, _: Level, _: &Block) {}

    #[inline(always)]
    fn judge<S: Simd>(
        &self,
        simd: S,
        word: &Word,
        sum: &[Bits<S>],
        block: &Block,
        (): &(),
    ) -> [u64; 2] {
        let live = block.live.bits(simd);
        let mut above = live & exceeds(simd, sum, word.high, false);
        let mut below = live & !exceeds(simd, sum, word.low, true);
        if let Some(fine) = &word.fine {
            let close = live & !(above | below);
            if first_lane(close).is_some() {
                let [more_above, more_below] = settle(simd, &fine.0, fine.1, close, &block.labels);
                (above, below) = (above | more_above, below | more_below);
            }
        }
        count_lanes(above, below)
    }
}

/// Which of the close lanes are above and below the observed sum, by the true scores.
#[inline(never)]
fn settle<S: Simd>(
    simd: S,
    column: &Column,
    observed: u64,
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
