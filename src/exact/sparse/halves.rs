//! Exact tails of a word in up to 31 units, by counting subsets in whole numbers.
//!
//! The plain algorithm takes the units one by one, and keeps a table of how many subsets have each
//! sum and size. For speed:
//!
//! 1. The counts fit 32 bits, so a vector holds eight sizes.
//! 2. The first half of the units come by rising score, so that the table stays short for long.
//! 3. Then each row becomes the subsets with at most its sum. Only the rows at the bound are wanted
//!    in the end, and those depend only on the rows that the remaining units can lift to it. So the
//!    second half come by falling score, and each touches fewer rows than the last.

use std::cell::Cell;

use fearless_simd::{prelude::*, u32x8};

use super::scores_of;
use crate::exact::Class;

pub const MOST_UNITS: i64 = 31;
/// The largest bound, which keeps the table within the second cache.
pub const MOST_SUM: i64 = 512;
const LANES: usize = 8;

/// A row for each sum, with a cell for each size. One vector of zeros comes before the first row.
struct Table<'a> {
    cells: &'a mut [u32],
    /// The cells in a row: whole vectors, and more than the sizes that have subsets so far.
    width: usize,
}

/// The chances that a group's sum is below `bound`, and that it is at most that. The group gets a
/// given subset of the units of these `classes` with one of the `chances`, by its size.
#[inline(always)]
pub fn up_to<S: Simd>(
    simd: S,
    classes: &[Class],
    chances: &[f64],
    bound: usize,
    cells: &mut Vec<u32>,
) -> [f64; 2] {
    let scores = scores_of::<{ MOST_UNITS as usize }>(classes).map(|score| score as usize);
    let held = chances.len() - 1;
    let (first, second) =
        (scores[..held].iter().skip(1).step_by(2), scores[..held].iter().step_by(2));

    let [narrow, wide] = [first.len(), held].map(|units| (units + 1).next_multiple_of(LANES));
    let lengths = [narrow, wide].map(|width| LANES + (bound + 1) * width);
    cells.clear();
    cells.resize(lengths[0] + lengths[1] + LANES, 0);
    let aligned = cells.as_ptr().align_offset(size_of::<[u32; LANES]>()) % LANES;
    let (exactly, at_most) = cells[aligned..].split_at_mut(lengths[0]);
    let mut exactly = Table { cells: exactly, width: narrow };
    let mut at_most = Table { cells: at_most, width: wide };

    exactly.cells[LANES] = 1;
    let mut largest = 0;
    for &score in first {
        largest = bound.min(largest + score);
        exactly.add_unit(simd, score, 0, largest);
    }
    for vector in (0..narrow).step_by(LANES) {
        let mut subsets = u32x8::splat(simd, 0);
        for sum in 0..=bound {
            subsets += u32x8::from_slice(simd, &exactly.row(sum)[vector..][..LANES]);
            subsets.store_slice(&mut at_most.row(sum)[vector..][..LANES]);
        }
    }
    let mut remaining: usize = second.clone().sum();
    for &score in second.rev() {
        remaining -= score;
        at_most.add_unit(simd, score, bound.saturating_sub(remaining + 1), bound);
    }

    let mut chance =
        |sum| at_most.row(sum).iter().zip(chances).map(|(&n, p)| f64::from(n) * p).sum();
    [bound.checked_sub(1).map_or(0.0, &mut chance), chance(bound)]
}

impl Table<'_> {
    #[inline(always)]
    fn row(&mut self, sum: usize) -> &mut [u32] {
        &mut self.cells[LANES + sum * self.width..][..self.width]
    }

    /// Adds the subsets with one more unit to the rows from `least` to `most`.
    #[inline(always)]
    fn add_unit<S: Simd>(&mut self, simd: S, score: usize, least: usize, most: usize) {
        if score > most {
            return;
        }
        // Each subset moves down by the score, and one cell on.
        let (shift, start) = (score * self.width + 1, LANES + least.max(score) * self.width);
        let cells = &mut self.cells[start - shift..LANES + (most + 1) * self.width];
        let cells = Cell::from_mut(cells).as_slice_of_cells();
        let smaller = cells[..cells.len() - shift].as_chunks::<LANES>().0;
        // Going up the table from its end, each cell is read before it is added to.
        for (smaller, larger) in smaller.iter().zip(cells[shift..].as_chunks::<LANES>().0).rev() {
            let load = |cells: &[Cell<u32>; LANES]| u32x8::from_fn(simd, |at| cells[at].get());
            for (cell, subsets) in larger.iter().zip((load(smaller) + load(larger)).to_array()) {
                cell.set(subsets);
            }
        }
    }
}
