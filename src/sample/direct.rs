//! Few shuffles of long scores, such as rates: each score is added to the lanes that take it.
//!
//! A plan sums faster, but splitting long scores into planes costs as much as many blocks.

use fearless_simd::{Level, dispatch, mask32x16, prelude::*, u32x16};

use super::bits::{Row, count_lanes};
use super::coarse::Rounding;
use super::sum::{Fine, close_sums, settle};
use super::{Block, Draws};
use crate::base::simd::{has_masks, prefetch};
use crate::base::workers::{Interrupted, Workers};
use crate::model::problem::Problem;
use crate::model::scores::Column;

/// The labels of many units come from main memory. So many are fetched while the last are added.
const ENTRIES_AT_ONCE: usize = 128;

/// Whether this is faster than a plan, and all the blocks fit in memory at once.
pub fn pays(problem: &Problem, draws: &Draws, level: Level) -> bool {
    const MOST_ROWS: usize = 1 << 21;
    // Only AVX-512 applies sixteen labels to a vector in one instruction.
    let most_blocks = if has_masks(level) { 20 } else { 2 };
    problem.features.has_long_scores()
        && draws.blocks() <= most_blocks
        && draws.blocks() * problem.design.units() <= MOST_ROWS
}

/// As [`super::hits`], for [`crate::model::problem::Statistic::Sum`].
pub fn hits(
    problem: &Problem,
    draws: &Draws,
    level: Level,
    workers: &Workers,
) -> Result<Vec<[u64; 2]>, Interrupted> {
    let design = &problem.design;
    let blocks = workers.map(draws.blocks(), 1, |index| draws.block(level, design, index))?;
    workers.map(problem.features.count(), 4, |word| {
        let column = problem.features.column(word);
        let (observed, mut coarse) = (design.observed(&column), column.clone());
        let rounding = Rounding::new(&column, 1, u32::BITS - 1);
        rounding.apply(&mut coarse);
        let (low, high) = close_sums(observed, &coarse, &rounding);
        let fine = Fine { column, observed };
        let mut hits = [draws.numbers.end - draws.numbers.start; 2];
        dispatch!(level, simd => for block in &blocks {
            let [above, below] = outside(simd, &coarse, block, low as u32, high as u32);
            let [above, below] = settle(simd, &fine, above.bits(simd), below.bits(simd), block);
            let [above, below] = count_lanes(above, below);
            hits = [hits[0] - below, hits[1] - above];
        });
        hits
    })
}

/// The lanes whose sum is above `high`, and those whose sum is below `low`.
#[inline(always)]
fn outside<S: Simd>(simd: S, column: &Column, block: &Block, low: u32, high: u32) -> [Row; 2] {
    let fetch = |entry: usize| {
        if let Some(&unit) = column.units.get(entry) {
            prefetch(block.labels.as_ptr().wrapping_add(unit as usize));
        }
    };
    (0..ENTRIES_AT_ONCE.min(column.units.len())).for_each(fetch);
    let mut halves = [[u32x16::splat(simd, 0); 16]; 2];
    let chunks = column.units.chunks(ENTRIES_AT_ONCE).zip(column.scores.chunks(ENTRIES_AT_ONCE));
    for (next, (units, scores)) in (1..).zip(chunks) {
        // The sums of half the lanes fill half the registers.
        for (half, stored) in halves.iter_mut().enumerate() {
            let mut sums = *stored;
            for (entry, (&unit, &score)) in units.iter().zip(scores).enumerate() {
                fetch(next * ENTRIES_AT_ONCE + half * ENTRIES_AT_ONCE / 2 + entry / 2);
                let (labels, score) =
                    (&block.labels[unit as usize], u32x16::splat(simd, score as u32));
                for (i, sum) in sums.iter_mut().enumerate() {
                    let takes = mask32x16::from_bitmask(simd, labels.sixteen(16 * half + i).into());
                    *sum = takes.select(*sum + score, *sum);
                }
            }
            *stored = sums;
        }
    }
    let mut rows = [Row::default(); 2];
    for (i, sum) in halves.as_flattened().iter().enumerate() {
        rows[0].0[i / 4] |= sum.simd_gt(high).to_bitmask() << (16 * (i % 4));
        rows[1].0[i / 4] |= sum.simd_lt(low).to_bitmask() << (16 * (i % 4));
    }
    rows
}
