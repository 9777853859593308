//! Exact tails of a word in a few units, by weighing every subset of them, eight at a time.
//!
//! [`crate::exact::subsets`] does the same within strata, one subset at a time.

use fearless_simd::{f64x8, i64x8, prelude::*};

use super::scores_of;
pub use crate::exact::subsets::MOST_UNITS;
use crate::exact::{Class, Tails};

/// The units whose eight subsets fill a vector.
const IN_LANES: usize = 3;

/// The chances of a sum from `tied[0]` up, and from `tied[1]` down. The target gets a given subset
/// of the units of these `classes` with one of the `chances`, by its size.
#[inline(always)]
pub fn tails<S: Simd>(
    simd: S,
    classes: &[Class],
    chances: &[f64],
    tied: [i64; 2],
    sums: &mut Vec<i64>,
) -> Tails {
    let (scores, held) = (scores_of::<{ MOST_UNITS as usize }>(classes), chances.len() - 1);

    // A subset is a lane's units together with some of the others. Its bits say which.
    let [a, b, c, ..] = scores;
    let of_lanes = i64x8::load_array(simd, [0, a, b, a + b, c, a + c, b + c, a + b + c]);
    let others = &scores[IN_LANES..held.max(IN_LANES)];
    sums.resize(sums.len().max(1 << others.len()), 0);
    for (bit, score) in others.iter().enumerate() {
        let (without, with) = sums.split_at_mut(1 << bit);
        with.iter_mut().zip(without).for_each(|(with, without)| *with = *without + score);
    }

    let zero = f64x8::splat(simd, 0.0);
    let mut by_size = [zero; MOST_UNITS as usize - IN_LANES + 1];
    for (size, lanes) in by_size.iter_mut().enumerate().take(others.len() + 1) {
        let chance = |lane: usize| chances[size + lane.count_ones() as usize];
        *lanes = f64x8::from_fn(simd, |lane| if lane >> held == 0 { chance(lane) } else { 0.0 });
    }

    let (mut upper, mut lower) = (zero, zero);
    for (subset, &sum) in sums[..1 << others.len()].iter().enumerate() {
        let (sums, chances) = (of_lanes + sum, by_size[subset.count_ones() as usize]);
        upper += sums.simd_gt(tied[0] - 1).select(chances, zero);
        lower += sums.simd_lt(tied[1] + 1).select(chances, zero);
    }
    Tails { upper: upper.reduce_sum().ln().min(0.0), lower: lower.reduce_sum().ln().min(0.0) }
}
