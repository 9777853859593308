//! Adds postings up into each word's tokens and its range, which is its number of units.

use super::postings::{BAND, Block, for_each};
use crate::base::simd::prefetch;
use crate::base::workers::{Interrupted, Workers};

/// One word's totals.
#[derive(Clone, Copy, Default)]
pub struct Total {
    /// Its tokens.
    pub tokens: u64,
    /// The units that hold it.
    pub range: u32,
    /// The last of those units, plus one.
    after: u32,
}

/// Takes the next postings, whose first unit may be the last of those before.
pub fn add(
    totals: &mut [Total],
    blocks: &[Block<&[u32]>],
    workers: &Workers,
) -> Result<(), Interrupted> {
    workers.each(totals.chunks_mut(BAND), |band, totals| {
        // In order the band's memory comes quickly, where the entries would each wait for it.
        totals.iter().step_by(64 / size_of::<Total>()).for_each(|total| prefetch(total));
        for_each(blocks, band, |column, unit, count| {
            let total = &mut totals[column];
            total.tokens += u64::from(count);
            total.range += u32::from(total.after != unit + 1);
            total.after = unit + 1;
        });
    })
}
