//! Exact tails of a graded word in up to a few hundred units, by counting subsets of those units.
//!
//! Such a word's characteristic function hardly falls, so an inversion would need every node.
//!
//! The plain algorithm takes the units above the lowest class one by one, and keeps a [`Table`] of
//! how many subsets have each size and sum. All subsets of one size are equally likely to be the
//! target's. Every term is positive, so nothing cancels. For speed:
//!
//! 1. The units come by rising value, which keeps the rows short until the end.
//! 2. The smaller of the two groups is drawn, which limits the sizes.
//! 3. A table's cost grows with the cube of its units. So a single urn is split into two tables,
//!    and only the pairs of their rows that straddle the observed sum are multiplied out.

use std::iter::repeat_n;

use fearless_simd::{Level, dispatch, prelude::*};

use super::complex::Reals;
use super::{Law, Tails, Urn};

/// The cells in a vector. Rows are padded with zeros, so that no loop has a remainder.
const LANES: usize = 8;
/// Counts stay below 2^400, so weights that underflow take less than 1e-187 from a tail.
const MOST_UNITS: i64 = 400;
const LEAST_TAIL: f64 = 1e-170;

/// The tails at a possible `sum`, unless an inversion is cheaper or floats cannot hold them.
pub fn tails(level: Level, law: &Law, sum: i64, budget: f64) -> Option<Tails> {
    let (smallest, largest) = law.support();
    let is_small = law.0.iter().all(|urn| urn.units() - urn.classes[0].units <= MOST_UNITS);
    if !is_small || !(smallest..=largest).contains(&sum) {
        return None;
    }
    let pools: Vec<Pool> = law.0.iter().map(Pool::of).collect();
    if work(&pools) > budget.min(inversion_work(law, largest - smallest)) {
        return None;
    }
    let is_high = sum as f64 >= law.mean();
    let [far, beyond] = dispatch!(level, simd => match &pools[..] {
        [pool] => pool.far_tail(simd, sum, is_high),
        _ => far_tail_of_strata(simd, &pools, sum, is_high),
    });
    let (far, near) = ((far > LEAST_TAIL).then(|| far.ln().min(0.0))?, (-beyond).ln_1p());
    Some(if is_high {
        Tails { upper: far, lower: near }
    } else {
        Tails { upper: near, lower: far }
    })
}

/// About the work of counting, in the units of the budget.
fn work(pools: &[Pool]) -> f64 {
    if let [pool] = pools {
        let (low, high) = pool.halves();
        return 1.5 * (Table::work(low, pool.drawn) + Table::work(high, pool.drawn));
    }
    let (mut work, mut sums) = (0.0, 1.0);
    for pool in pools {
        let width = pool.largest() as f64;
        let outcomes = ((pool.values.len() + 1) as f64).powi(pool.drawn.min(8) as i32);
        let outcomes = outcomes.min(f64::from(1 << pool.values.len().min(30))).min(width + 1.0);
        work += Table::work(&pool.values, pool.drawn) + width + sums * (outcomes + 2.0) / 2.0;
        sums += width;
    }
    work
}

/// About the work of an inversion. The constants follow the charges in `fourier.rs`.
fn inversion_work(law: &Law, range: i64) -> f64 {
    /// Where the function is typically below e^-this, only the rows about its peak are evaluated.
    const FALL: f64 = 38.0;
    const ROWS_OF_PEAK: f64 = 40.0;
    let (mut fall, mut per_row) = (0.0, 0.0);
    for urn in &law.0 {
        let (units, share) = (urn.units() as f64, urn.drawn as f64 / urn.units() as f64);
        let squares: f64 = urn.classes.iter().map(|class| (class.units as f64).powi(2)).sum();
        fall += share * (1.0 - share) * (units - squares.sqrt());
        per_row += (units + 4.0).min(28.0) * (4 * urn.classes.len() + 16) as f64;
    }
    let rows = range as f64 / 2.0;
    per_row * if fall > FALL { rows.min(ROWS_OF_PEAK) } else { rows + 8.0 }
}

/// An urn as the smaller group draws from it.
struct Pool {
    /// The units above the lowest class, by how far they rise above it, in rising order.
    values: Vec<usize>,
    /// The units of the lowest class.
    lowest: usize,
    drawn: usize,
    /// The target's sum is `offset` plus that of the drawn values, or less it if `is_reference`.
    offset: i64,
    is_reference: bool,
}

impl Pool {
    fn of(urn: &Urn) -> Self {
        let (units, base) = (urn.units(), urn.classes[0]);
        let mut values = Vec::with_capacity((units - base.units) as usize);
        for class in &urn.classes[1..] {
            values.extend(repeat_n((class.value - base.value) as usize, class.units as usize));
        }
        let is_reference = 2 * urn.drawn > units;
        let total = if is_reference { values.iter().sum::<usize>() as i64 } else { 0 };
        Self {
            values,
            lowest: base.units as usize,
            drawn: urn.drawn.min(units - urn.drawn) as usize,
            offset: urn.drawn * base.value + total,
            is_reference,
        }
    }

    fn largest(&self) -> usize {
        self.values.iter().rev().take(self.drawn).sum()
    }

    /// Low values lie closer together, so their table can take more of them.
    fn halves(&self) -> (&[usize], &[usize]) {
        self.values.split_at(self.values.len() * 3 / 5)
    }

    /// By its size, the probability that a given subset of the values is the one drawn.
    fn weights(&self) -> Vec<f64> {
        let (values, fewest) = (self.values.len(), self.drawn.saturating_sub(self.lowest));
        let (mut weights, mut weight, mut subsets, mut all) =
            (vec![0.0; values + 1], 1.0, 1.0, 0.0);
        for (size, slot) in weights.iter_mut().enumerate().take(self.drawn + 1) {
            if size >= fewest {
                (*slot, all) = (weight, all + weight * subsets);
                weight *= (self.drawn - size) as f64 / (self.lowest + size + 1 - self.drawn) as f64;
            }
            subsets *= (values - size) as f64 / (size + 1) as f64;
        }
        weights.into_iter().map(|weight| weight / all).collect()
    }

    /// The probabilities that the target's sum reaches `sum` and that it passes it, going up if
    /// `is_high` and otherwise down.
    #[inline(always)]
    fn far_tail<S: Simd>(&self, simd: S, sum: i64, is_high: bool) -> [f64; 2] {
        let (sum, is_high) = (sum.abs_diff(self.offset) as usize, is_high != self.is_reference);
        let (weights, (low, high)) = (self.weights(), self.halves());
        let (low, high) = (Table::of(simd, low, self.drawn), Table::of(simd, high, self.drawn));
        let margin = low.rows.iter().map(|row| row.width).fold(0, usize::max) + LANES;

        // The chances of a sum of at least `sum` and `sum + 1`; or if going down, of less.
        let (mut parts, mut whole) = ([Reals::splat(simd, 0.0); 2], 0.0);
        let mut passing = Vec::new();
        for (size, row) in high.rows.iter().enumerate() {
            passing.clear();
            for (other, &weight) in low.rows.iter().zip(&weights[size..]) {
                let (least, most) = (row.least + other.least, row.most() + other.most());
                if least > sum || most < sum || weight == 0.0 {
                    if (least > sum) == is_high {
                        whole += weight * row.subsets * other.subsets;
                    }
                    continue;
                }
                if passing.is_empty() {
                    high.accumulate(row, is_high, margin, &mut passing);
                }
                let passing = &passing[margin + row.most() + other.least - sum - 1..];
                let mut products = [Reals::splat(simd, 0.0); 2];
                for (at, cells) in low.cells(other).chunks_exact(LANES).enumerate() {
                    let (cells, passing) =
                        (Reals::from_slice(simd, cells), &passing[at * LANES..][..=LANES]);
                    products[0] += cells * Reals::from_slice(simd, &passing[1..]);
                    products[1] += cells * Reals::from_slice(simd, &passing[..LANES]);
                }
                parts = [parts[0] + products[0] * weight, parts[1] + products[1] * weight];
            }
        }
        let [at, next] = parts.map(|part| whole + part.to_array().iter().sum::<f64>());
        if is_high { [at, next] } else { [next, at] }
    }

    /// The target's least sum, and the probability of each sum from there on.
    #[inline(always)]
    fn distribution<S: Simd>(&self, simd: S) -> (i64, Vec<f64>) {
        let (table, largest) = (Table::of(simd, &self.values, self.drawn), self.largest());
        let mut chances = vec![0.0; largest + LANES];
        for (row, weight) in table.rows.iter().zip(self.weights()) {
            add_multiple(simd, &mut chances[row.least..], table.cells(row), weight);
        }
        chances.truncate(largest + 1);
        if self.is_reference {
            chances.reverse();
        }
        (self.offset - if self.is_reference { largest as i64 } else { 0 }, chances)
    }
}

/// As [`Pool::far_tail`], by convolving the strata's distributions.
#[inline(always)]
fn far_tail_of_strata<S: Simd>(simd: S, pools: &[Pool], sum: i64, is_high: bool) -> [f64; 2] {
    let (mut least, mut chances, mut next) = (0, vec![1.0], Vec::new());
    for pool in pools {
        let (first, terms) = pool.distribution(simd);
        let sums = chances.len() + terms.len() - 1;
        chances.resize(chances.len().next_multiple_of(LANES), 0.0);
        next.clear();
        next.resize(sums + LANES, 0.0);
        for (shift, &term) in terms.iter().enumerate().filter(|(_, term)| **term > 0.0) {
            add_multiple(simd, &mut next[shift..], &chances, term);
        }
        next.truncate(sums);
        std::mem::swap(&mut chances, &mut next);
        least += first;
    }
    let at = (sum - least) as usize;
    let beyond: f64 = if is_high { &chances[at + 1..] } else { &chances[..at] }.iter().sum();
    [chances[at] + beyond, beyond]
}

/// Adds `factor` times the `terms`, which fill whole vectors, to the first of the `sums`.
#[inline(always)]
fn add_multiple<S: Simd>(simd: S, sums: &mut [f64], terms: &[f64], factor: f64) {
    debug_assert!(terms.len().is_multiple_of(LANES) && terms.len() <= sums.len());
    for (sums, terms) in sums.chunks_exact_mut(LANES).zip(terms.chunks_exact(LANES)) {
        (Reals::from_slice(simd, sums) + Reals::from_slice(simd, terms) * factor).store_slice(sums);
    }
}

/// How many subsets of some values have each size and sum.
struct Table {
    /// By size.
    rows: Vec<Row>,
    cells: Vec<f64>,
}

/// The subsets of one size.
struct Row {
    /// The place of its first cell, which counts the subsets with the `least` sum.
    start: usize,
    least: usize,
    /// The number of sums from the least to the largest.
    width: usize,
    subsets: f64,
}

impl Row {
    fn most(&self) -> usize {
        self.least + self.width - 1
    }
}

impl Table {
    /// The table of rising `values`, for the sizes up to `largest_size`.
    #[inline(always)]
    fn of<S: Simd>(simd: S, values: &[usize], largest_size: usize) -> Self {
        let sizes = values.len().min(largest_size);
        let mut rows = Vec::with_capacity(sizes + 1);
        rows.push(Row { start: 0, least: 0, width: 1, subsets: 1.0 });
        let (mut end, mut least, mut most) = (LANES, 0, 0);
        for (small, large) in values.iter().zip(values.iter().rev()).take(sizes) {
            (least, most) = (least + small, most + large);
            rows.push(Row { start: end, least, width: 0, subsets: 0.0 });
            end += (most - least + LANES).next_multiple_of(LANES);
        }
        let mut table = Self { rows, cells: vec![0.0; end] };
        table.cells[0] = 1.0;
        for (taken, &value) in values.iter().enumerate() {
            // Going down, each row is read before it takes the new value itself.
            for size in (0..sizes.min(taken + 1)).rev() {
                let [without, with] = &mut table.rows[size..size + 2] else { unreachable!() };
                let shift = value - values[size];
                let (from, to) = table.cells.split_at_mut(with.start + shift);
                let from = &from[without.start..][..without.width.next_multiple_of(LANES)];
                add_multiple(simd, to, from, 1.0);
                (with.width, with.subsets) =
                    (shift + without.width, with.subsets + without.subsets);
            }
        }
        table
    }

    /// About the work of [`Self::of`]: the final cells, each added to for a quarter of the values.
    fn work(values: &[usize], largest_size: usize) -> f64 {
        let (mut width, mut cells) = (0, 0);
        for (small, large) in values.iter().zip(values.iter().rev()).take(largest_size) {
            width = width + large - small;
            cells += width + 16 * LANES;
        }
        cells as f64 * (values.len() + 8) as f64 / 4.0
    }

    /// A row's cells, padded to whole vectors.
    #[inline(always)]
    fn cells(&self, row: &Row) -> &[f64] {
        &self.cells[row.start..][..row.width.next_multiple_of(LANES)]
    }

    /// For each sum, falling from `margin` above a row's largest to `margin` below its least: the
    /// subsets that reach it if `is_high`, and otherwise those that do not.
    #[inline(always)]
    fn accumulate(&self, row: &Row, is_high: bool, margin: usize, passing: &mut Vec<f64>) {
        let (cells, mut seen) = (&self.cells[row.start..][..row.width], 0.0);
        let [above, below] = if is_high { [0.0, row.subsets] } else { [row.subsets, 0.0] };
        passing.resize(margin, above);
        passing.resize(row.width + 2 * margin, below);
        let pairs = passing[margin..][..row.width].iter_mut().rev().zip(cells);
        if is_high {
            for (passing, cell) in pairs.rev() {
                seen += cell;
                *passing = seen;
            }
        } else {
            for (passing, cell) in pairs {
                *passing = seen;
                seen += cell;
            }
        }
    }
}
