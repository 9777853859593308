//! The scores whose trend is tested: a cluster counts once, with the mean of its documents.

use crate::model::fixed_point::TOTAL;
use crate::model::grades::{LEVELS, grade};
use crate::model::scores::{Column, Features};

/// Features whose sums over clusters become means, and whose scores may be graded.
pub struct Means<'a> {
    /// Each unit's sum of scores.
    pub sums: &'a dyn Features,
    /// The number of units.
    pub units: usize,
    /// Each unit's documents, unless all units have equally many.
    pub documents: Option<&'a [u64]>,
    /// Whether scores are to be at most [`LEVELS`]. Those that are so already stay as they are.
    pub is_graded: bool,
}

impl Means<'_> {
    /// One word's scores.
    pub fn column(&self, word: usize) -> Column {
        let mut column = self.sums.column(word);
        let is_ready = !self.is_graded || column.scores.iter().all(|&score| score <= LEVELS);
        if is_ready && self.documents.is_none() {
            return column;
        }
        let documents = |unit: usize| self.documents.map_or(1.0, |all| all[unit] as f64);
        let means: Vec<_> =
            column.entries().map(|(unit, sum)| sum as f64 / documents(unit)).collect();
        if self.is_graded {
            let mut values: Vec<u64> = means.into_iter().map(f64::to_bits).collect();
            grade(&mut values, self.units);
            let graded = column.units.iter().zip(values);
            let (units, scores) = graded.filter(|entry| entry.1 > 0).unzip();
            return Column { units, scores, slack: 0 };
        }
        let scale = TOTAL as f64 / column.total() as f64;
        column.scores = means.iter().map(|mean| ((mean * scale) as u64).max(1)).collect();
        // Each score has gained three roundings of 2^-53, and the cut to an integer.
        column.slack = (column.slack as f64 * scale) as u64 + (TOTAL >> 50) + means.len() as u64;
        column
    }
}
