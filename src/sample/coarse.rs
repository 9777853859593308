//! Rounds long scores to a few bits, which settle all but the closest shuffles.

use crate::scores::Column;

/// How a coarse sum `c` bounds the true one: `c 2^shift - under ..= c 2^shift + over`.
pub struct Rounding {
    pub shift: u32,
    pub under: u64,
    pub over: u64,
}

/// Rounds the scores in place, keeping about `bits` bits of their typical variation among `units`
/// units, and a total that fits 32 bits.
pub fn coarsen(column: &mut Column, units: usize, bits: u32) -> Rounding {
    let (entries, total) = (column.scores.len(), column.total());
    let mut rounding = Rounding { shift: 0, under: 0, over: 0 };
    if total >> bits < entries.max(1) as u64 && total < 1 << 30 {
        return rounding;
    }
    // Outliers inflate the spread and a common offset inflates the size, so take the smaller.
    let size = column.scores.iter().map(|score| score.ilog2() as usize).sum::<usize>() / entries;
    let mean = total as f64 / units as f64;
    let squares: f64 = column.scores.iter().map(|&score| (score as f64 - mean).powi(2)).sum();
    let spread = ((squares + (units - entries) as f64 * mean * mean) / entries as f64).sqrt();
    let typical = (size as u32).min((spread as u64).max(1).ilog2());
    rounding.shift = typical.saturating_sub(bits).max(total.ilog2().saturating_sub(29));

    for score in &mut column.scores {
        let coarse = (*score + (1 << rounding.shift >> 1)) >> rounding.shift;
        rounding.under += (coarse << rounding.shift).saturating_sub(*score);
        rounding.over += score.saturating_sub(coarse << rounding.shift);
        *score = coarse;
    }
    rounding
}

/// The bits at which settling the close lanes one by one costs as much as one more plane.
pub fn worthwhile_bits(column: &Column) -> u32 {
    let entries = column.scores.len().max(1);
    (8 + entries.ilog2() / 2).min(entries.min(64) as u32 + 3)
}
