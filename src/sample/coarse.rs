//! Rounds long scores to a few bits, which settle all but the closest shuffles.

use crate::scores::Column;

/// How a coarse sum `c` bounds the true one: `c 2^shift - under ..= c 2^shift + over`.
pub struct Rounding {
    pub shift: u32,
    pub under: u64,
    pub over: u64,
}

/// Rounds the scores in place, keeping about `bits` bits of their typical variation among `units`
/// units, and a total below 2^(`most_bits` + 1).
pub fn coarsen(column: &mut Column, units: usize, bits: u32, most_bits: u32) -> Rounding {
    let (entries, total) = (column.scores.len(), column.total());
    if total >> bits < entries.max(1) as u64 {
        return round(column, 0, most_bits);
    }
    // Outliers inflate the spread and a common offset inflates the size, so take the smaller.
    let size = column.scores.iter().map(|score| score.ilog2() as usize).sum::<usize>() / entries;
    let mean = total as f64 / units as f64;
    let squares: f64 = column.scores.iter().map(|&score| (score as f64 - mean).powi(2)).sum();
    let spread = ((squares + (units - entries) as f64 * mean * mean) / entries as f64).sqrt();
    let typical = (size as u32).min((spread as u64).max(1).ilog2());
    round(column, typical.saturating_sub(bits), most_bits)
}

/// Rounds away `shift` bits of each score, or more if their total would pass `most_bits` bits.
pub fn round(column: &mut Column, shift: u32, most_bits: u32) -> Rounding {
    let shift = shift.max((u64::BITS - column.total().leading_zeros()).saturating_sub(most_bits));
    let (mut under, mut over) = (0, 0);
    for score in &mut column.scores {
        let coarse = (*score + (1 << shift >> 1)) >> shift;
        under += (coarse << shift).saturating_sub(*score);
        over += score.saturating_sub(coarse << shift);
        *score = coarse;
    }
    Rounding { shift, under, over }
}

/// The bits at which settling the close lanes one by one costs as much as one more plane.
pub fn worthwhile_bits(column: &Column) -> u32 {
    9 + column.scores.len().max(1).ilog2() / 2
}

/// Replaces a few scores with small ones that put every subset on the same side of `observed`,
/// if rounding finds such scores. Returns the least and the greatest of their sums that tie.
pub fn shrink(column: &mut Column, observed: u64) -> Option<(u64, u64)> {
    const FEW_SCORES: usize = 9;
    if column.scores.len() > FEW_SCORES {
        return None;
    }
    let tied = observed.saturating_sub(column.slack)..=observed + column.slack;
    let side = |sum: u64| usize::from(sum >= *tied.start()) + usize::from(sum > *tied.end());
    let sides: Vec<usize> = subset_sums(&column.scores).into_iter().map(side).collect();
    let largest = *column.scores.iter().max()?;
    (0..14).find_map(|bits| {
        let step = (largest >> bits).max(1);
        let scores: Vec<u64> =
            column.scores.iter().map(|score| (score + step / 2) / step).collect();
        let sums = subset_sums(&scores);
        let of = |side| sums.iter().zip(&sides).filter(move |x| *x.1 == side).map(|x| *x.0);
        let (low, high) =
            of(1).fold((u64::MAX, 0), |(low, high), sum| (low.min(sum), high.max(sum)));
        (of(0).all(|sum| sum < low) && of(2).all(|sum| sum > high)).then(|| {
            column.scores = scores;
            (low, high)
        })
    })
}

fn subset_sums(scores: &[u64]) -> Vec<u64> {
    let mut sums = vec![0; 1 << scores.len()];
    for (i, score) in scores.iter().enumerate() {
        let (without, with) = sums.split_at_mut(1 << i);
        with.iter_mut().zip(without).for_each(|(with, without)| *with = *without + score);
    }
    sums
}
