//! Counts the subsets of some values by their size and their sum.

use fearless_simd::prelude::*;

use super::{LANES, Reals};

/// Adds `factor` times the `terms`, which fill whole vectors, to the first of the `sums`.
#[inline(always)]
pub fn add_multiple<S: Simd>(simd: S, sums: &mut [f64], terms: &[f64], factor: f64) {
    debug_assert!(terms.len().is_multiple_of(LANES) && terms.len() <= sums.len());
    for (sums, terms) in sums.chunks_exact_mut(LANES).zip(terms.chunks_exact(LANES)) {
        (Reals::from_slice(simd, sums) + Reals::from_slice(simd, terms) * factor).store_slice(sums);
    }
}

/// How many subsets of some values have each size and sum.
pub struct Table {
    /// By size.
    pub rows: Vec<Row>,
    cells: Vec<f64>,
}

/// The subsets of one size.
pub struct Row {
    /// The place of its first cell, which counts the subsets with the `least` sum.
    start: usize,
    pub least: usize,
    /// The number of sums from the least to the largest.
    pub width: usize,
    pub subsets: f64,
}

impl Row {
    pub fn most(&self) -> usize {
        self.least + self.width - 1
    }
}

impl Table {
    /// The table of rising `values`, for the sizes up to `largest_size`.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, values: &[usize], largest_size: usize) -> Self {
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
            if taken % 2 == 1 && taken / 2 < sizes {
                table.mirror(taken / 2, taken / 2 + 1);
            }
            // Going down, each row is read before it takes the new value itself.
            for size in (0..sizes.min(taken.div_ceil(2))).rev() {
                let [without, with] = &mut table.rows[size..size + 2] else { unreachable!() };
                let shift = value - values[size];
                let (from, to) = table.cells.split_at_mut(with.start + shift);
                let from = &from[without.start..][..without.width.next_multiple_of(LANES)];
                add_multiple(simd, to, from, 1.0);
                (with.width, with.subsets) =
                    (shift + without.width, with.subsets + without.subsets);
            }
        }
        for size in values.len() / 2 + 1..=sizes {
            table.mirror(values.len() - size, size);
        }
        table
    }

    /// Fills the empty row of a `size` from that of the subsets' complements.
    #[inline(always)]
    fn mirror(&mut self, complement: usize, size: usize) {
        let Row { start, width, subsets, .. } = self.rows[complement];
        let row = &mut self.rows[size];
        (row.width, row.subsets) = (width, subsets);
        let (from, to) = self.cells.split_at_mut(row.start);
        for (to, from) in to[..width].iter_mut().zip(from[start..][..width].iter().rev()) {
            *to = *from;
        }
    }

    /// About the work of [`Self::of`]: the final cells, each added to for an eighth of the values.
    pub fn work(values: &[usize], largest_size: usize) -> f64 {
        let (mut width, mut cells) = (0, 0);
        for (small, large) in values.iter().zip(values.iter().rev()).take(largest_size) {
            width = width + large - small;
            cells += width + 16 * LANES;
        }
        cells as f64 * (values.len() + 16) as f64 / 8.0
    }

    /// A row's cells, padded to whole vectors.
    #[inline(always)]
    pub fn cells(&self, row: &Row) -> &[f64] {
        &self.cells[row.start..][..row.width.next_multiple_of(LANES)]
    }

    /// For each sum, falling from `margin` above a row's largest to `margin` below its least: the
    /// subsets that reach it if `is_high`, and otherwise those that do not.
    #[inline(always)]
    pub fn accumulate(&self, row: &Row, is_high: bool, margin: usize, passing: &mut Vec<f64>) {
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
