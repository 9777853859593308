//! One urn's tail from two tables, and its whole distribution from one.

use std::iter::repeat_n;

use fearless_simd::prelude::*;

use super::table::{Table, add_multiple};
use super::{LANES, Reals};
use crate::exact::Urn;
use crate::exact::hypergeometric::Hypergeometric;

/// An urn as the smaller group draws from it.
pub struct Pool {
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
    pub fn of(urn: &Urn) -> Self {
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

    /// About the work of [`Self::far_tail`], in the units of the budget.
    pub fn work_of_tail(&self) -> f64 {
        let (low, high) = self.halves();
        2.0 * (Table::work(low, self.drawn) + Table::work(high, self.drawn))
    }

    /// About the work of [`Self::distribution`], and at least the number of sums that can occur.
    pub fn work_of_distribution(&self) -> (f64, f64) {
        let (values, width) = (self.values.len(), (self.largest() + 1) as f64);
        let subsets =
            2.0_f64.powi(values as i32).min((values as f64 + 1.0).powf(self.drawn as f64));
        (Table::work(&self.values, self.drawn) + width, subsets.min(width))
    }

    fn largest(&self) -> usize {
        self.values.iter().rev().take(self.drawn).sum()
    }

    /// Low values lie closer together, so their table can take more of them.
    fn halves(&self) -> (&[usize], &[usize]) {
        self.values.split_at(self.values.len() * 5 / 9)
    }

    /// By its size, the probability that a given subset of the values is the one drawn.
    fn weights(&self) -> Vec<f64> {
        let (marked, drawn) = (self.values.len() as i64, self.drawn as i64);
        Hypergeometric { units: marked + self.lowest as i64, marked, drawn }.subset_chances()
    }

    /// The probabilities that the target's sum reaches `sum` and that it passes it, going up if
    /// `is_high` and otherwise down.
    #[inline(always)]
    pub fn far_tail<S: Simd>(&self, simd: S, sum: i64, is_high: bool) -> [f64; 2] {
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
                // Cells that no subset of the other row takes as far as the sum add nothing.
                let (cells, gap) = (low.cells(other), sum - least);
                let useful = if is_high {
                    gap.saturating_sub(row.width - 1) / LANES * LANES..cells.len()
                } else {
                    0..cells.len().min((gap + 1).next_multiple_of(LANES))
                };
                let passing = &passing[margin + row.width - 2 - gap + useful.start..];
                let (cells, mut products) = (&cells[useful], [Reals::splat(simd, 0.0); 2]);
                let both = passing[1..].chunks_exact(LANES).zip(passing.chunks_exact(LANES));
                for (cells, (at, next)) in cells.chunks_exact(LANES).zip(both) {
                    let cells = Reals::from_slice(simd, cells);
                    products[0] += cells * Reals::from_slice(simd, at);
                    products[1] += cells * Reals::from_slice(simd, next);
                }
                parts = [parts[0] + products[0] * weight, parts[1] + products[1] * weight];
            }
        }
        let [at, next] = parts.map(|part| whole + part.to_array().iter().sum::<f64>());
        if is_high { [at, next] } else { [next, at] }
    }

    /// The target's least sum, and the probability of each sum from there on.
    #[inline(always)]
    pub fn distribution<S: Simd>(&self, simd: S) -> (i64, Vec<f64>) {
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
