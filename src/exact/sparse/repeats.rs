//! Exact tails of a word that is seldom more than once in a unit, by counting subsets.
//!
//! The plain algorithm keeps a table of how many subsets of the word's units have each size and
//! sum, and weighs each by the chance that goes with its size. Every term is positive, so nothing
//! cancels. For speed:
//!
//! 1. The units with a score of 1 stay out of the table. A binomial coefficient counts the ways to
//!    add so many of them to a subset.
//! 2. The table holds a subset's surplus, which is its sum less 2 for each unit. That has few
//!    values, and the units with a score of 2 make up the first column by themselves.
//! 3. Subsets too large to stay within the bound are left out.

use std::iter::repeat_n;
use std::sync::OnceLock;

use fearless_simd::prelude::*;

use crate::exact::Class;
use crate::exact::complex::{LANES, Reals};
use crate::exact::hypergeometric::MOST_MARKED;

/// With more additions than this, an inversion is faster.
const MOST_ADDITIONS: i64 = 40_000;

/// The numbers of units with a score of 1 and of 2, and the classes above them.
fn split(classes: &[Class]) -> (usize, usize, &[Class]) {
    let (low, high) = classes.split_at(classes.iter().take_while(|class| class.value <= 2).count());
    let units = |value| low.iter().find(|class| class.value == value).map_or(0, |c| c.units);
    (units(1) as usize, units(2) as usize, high)
}

fn units(classes: &[Class]) -> i64 {
    classes.iter().map(|class| class.units).sum()
}

fn surplus(classes: &[Class]) -> i64 {
    classes.iter().map(|class| class.units * (class.value - 2)).sum()
}

/// Whether the table of these positive classes, as far as `bound`, is small.
pub fn is_quick(classes: &[Class], bound: i64) -> bool {
    let (_, twos, high) = split(classes);
    let rows = (twos as i64 + units(high)).min(bound / 2) + 1;
    // A cell is added to for each high unit, and reading it out takes about as long as 16 additions.
    let additions = || (surplus(high) + 1).saturating_mul(rows * (units(high) + 16));
    units(classes) <= MOST_MARKED && additions() <= MOST_ADDITIONS
}

/// The chances that a group's sum is below `bound`, and that it is at most that. The group gets a
/// given subset of the units of these `classes` with one of the `chances`, by its size.
#[inline(always)]
pub fn up_to<S: Simd>(
    simd: S,
    classes: &[Class],
    chances: &[f64],
    bound: usize,
    cells: &mut Vec<f64>,
) -> [f64; 2] {
    let (ones, twos, high) = split(classes);
    let (rows, width) = fill_table(simd, twos, high, bound / 2, cells);

    let (ways, mut below, mut at) = (binomials(ones), 0.0, 0.0);
    for (size, row) in cells.chunks_exact(width).take(rows).enumerate() {
        // What the bound leaves for the surplus and the ones together.
        let (room, chances) = (bound - 2 * size, &chances[size..]);
        let mut smaller = 0.0;
        for (surplus, &subsets) in row.iter().enumerate().take(room + 1) {
            if let Some(ways) = ways.get(room - surplus) {
                let weight = ways * chances[room - surplus];
                (below, at) = (below + weight * smaller, at + weight * subsets);
            }
            smaller += subsets;
        }
        // With fewer ones than these, the whole row stays below the bound.
        let few = (room + 1).saturating_sub(width).min(ways.len());
        below += smaller * dot(simd, &ways[..few], &chances[..few]);
    }
    [below, below + at]
}

/// Counts the subsets of the twos and the `high` units, with a row for each size up to `largest`
/// and a column for each surplus. Returns the numbers of rows and of columns.
#[inline(always)]
fn fill_table<S: Simd>(
    simd: S,
    twos: usize,
    high: &[Class],
    largest: usize,
    cells: &mut Vec<f64>,
) -> (usize, usize) {
    let (rows, width) = (largest.min(twos + units(high) as usize) + 1, surplus(high) as usize + 1);
    cells.clear();
    cells.resize((rows + 1) * width + LANES, 0.0);
    for (row, &subsets) in cells.chunks_exact_mut(width).take(rows).zip(binomials(twos)) {
        row[0] = subsets;
    }
    let values = high.iter().flat_map(|class| repeat_n(class.value, class.units as usize));
    for (filled, value) in (twos + 1..).zip(values) {
        // A unit moves each subset one row down and some columns on, never past the last column.
        let shift = width + value as usize - 2;
        // Going down, each cell is read before it is added to.
        for from in (0..(filled.min(rows - 1) * width).div_ceil(LANES)).rev().map(|at| at * LANES) {
            let smaller = Reals::from_slice(simd, &cells[from..][..LANES]);
            let larger = &mut cells[from + shift..][..LANES];
            (Reals::from_slice(simd, larger) + smaller).store_slice(larger);
        }
    }
    (rows, width)
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = Reals::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sums += Reals::load_array_ref(simd, a) * Reals::load_array_ref(simd, b);
    }
    sums.reduce_sum() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The subsets of so many units, by their size.
fn binomials(units: usize) -> &'static [f64] {
    static ROWS: [OnceLock<Vec<f64>>; MOST_MARKED as usize + 1] = [const { OnceLock::new() }; _];
    ROWS[units].get_or_init(|| {
        let mut row = vec![1.0; units + 1];
        for size in 1..units {
            row[size] = row[size - 1] * ((units + 1 - size) as f64 / size as f64);
        }
        row
    })
}
