//! What the engines add up: for one word, a whole number for each unit.

use std::iter::Sum;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::counts::matrix::Counts;
use crate::model::fixed_point::TOTAL;
use crate::model::grades;

/// One word's scores. Units that are not listed score 0.
#[derive(Clone, Default)]
pub struct Column {
    /// The units with a positive score, in rising order.
    pub units: Vec<u32>,
    /// Their scores, which sum to at most 2^61.
    pub scores: Vec<u64>,
    /// Sums this close count as tied. Positive only for real numbers in fixed point.
    pub slack: u64,
}

impl Column {
    /// The column of one score per unit.
    pub fn dense(scores: &[u64], slack: u64) -> Self {
        let (units, scores) = (0..).zip(scores).filter(|&(_, &score)| score > 0).unzip();
        Self { units, scores, slack }
    }

    /// The (unit, score) pairs.
    pub fn entries(&self) -> impl Iterator<Item = (usize, u64)> {
        self.units.iter().zip(&self.scores).map(|(&unit, &score)| (unit as usize, score))
    }

    /// The sum over all units.
    pub fn total(&self) -> u64 {
        self.scores.iter().sum()
    }

    /// The sum over the chosen units.
    #[inline]
    pub fn sum_where(&self, chosen: impl Fn(usize) -> bool) -> u64 {
        self.entries().map(|(unit, score)| score * u64::from(chosen(unit))).sum()
    }

    /// Leaves out the units whose score has become 0.
    pub fn drop_zeros(&mut self) {
        if self.scores.contains(&0) {
            // Moving every entry and advancing past the wanted ones avoids a random branch.
            let mut kept = 0;
            for at in 0..self.scores.len() {
                (self.units[kept], self.scores[kept]) = (self.units[at], self.scores[at]);
                kept += usize::from(self.scores[at] > 0);
            }
            self.units.truncate(kept);
            self.scores.truncate(kept);
        }
    }
}

/// Adds up the values of each cluster's rows. The clusters become the units.
fn merge<T: Copy + Sum>(rows: &[u32], values: &[T], cluster_of: &[u32]) -> (Vec<u32>, Vec<T>) {
    let clusters = rows.iter().map(|&row| cluster_of[row as usize]);
    let mut entries: Vec<_> = clusters.zip(values.iter().copied()).collect();
    entries.sort_by_key(|&(cluster, _)| cluster);
    entries
        .chunk_by(|a, b| a.0 == b.0)
        .map(|cluster| (cluster[0].0, cluster.iter().map(|entry| entry.1).sum::<T>()))
        .unzip()
}

/// The words, or other features, of one test. Columns are made on demand to save memory.
pub trait Features: Sync {
    /// How many there are.
    fn count(&self) -> usize;
    /// Whether scores have many bits, as rates and ranks do.
    fn has_long_scores(&self) -> bool;
    /// Whether scores are grades, which take many values even where a word is rare.
    fn is_graded(&self) -> bool {
        false
    }
    /// At least the length of a column, without making it.
    fn entries(&self, word: usize) -> usize;
    /// Puts one word's scores in the memory of another's.
    fn fill(&self, word: usize, column: &mut Column);
    /// One word's scores.
    fn column(&self, word: usize) -> Column {
        let mut column = Column::default();
        self.fill(word, &mut column);
        column
    }
}

impl Features for Vec<Column> {
    fn count(&self) -> usize {
        self.len()
    }

    fn has_long_scores(&self) -> bool {
        self.iter().any(|column| column.slack > 0)
    }

    fn entries(&self, word: usize) -> usize {
        self[word].units.len()
    }

    fn fill(&self, word: usize, column: &mut Column) {
        column.clone_from(&self[word]);
    }
}

/// How a count becomes a score.
#[derive(Clone, Copy)]
pub enum Scoring {
    /// The count itself.
    Count,
    /// 1 where the word occurs.
    Presence,
    /// The count over the row's size, in fixed point.
    Rate,
    /// Twice the rate's midrank, less that of a rate of 0.
    Rank,
    /// A unit's rate, or the sum of its rows' rates, rounded to a grade.
    GradedRate,
    /// A unit's rank, or the sum of its rows' ranks, rounded to a grade.
    GradedRank,
}

/// Chosen columns of a count matrix, scored.
pub struct Scored<'a> {
    /// The matrix.
    pub counts: Counts<'a>,
    /// The columns to test.
    pub words: &'a [usize],
    /// How to score them.
    pub scoring: Scoring,
    /// Each row's tokens.
    pub sizes: &'a [u64],
    /// The unit that each row moves with, unless the rows are the units.
    pub cluster_of: Option<&'a [u32]>,
    /// The number of units.
    pub units: usize,
    /// A word in at most so many units needs no grades, and keeps its rates or ranks.
    pub most_unrounded: usize,
}

impl Features for Scored<'_> {
    fn count(&self) -> usize {
        self.words.len()
    }

    fn has_long_scores(&self) -> bool {
        matches!(self.scoring, Scoring::Rate | Scoring::Rank)
    }

    fn is_graded(&self) -> bool {
        matches!(self.scoring, Scoring::GradedRate | Scoring::GradedRank)
    }

    fn entries(&self, word: usize) -> usize {
        self.counts.column(self.words[word]).0.len()
    }

    fn fill(&self, word: usize, column: &mut Column) {
        let (units, counts) = self.counts.column(self.words[word]);
        units.clone_into(&mut column.units);
        column.scores.clear();
        column.scores.extend(counts.iter().map(|&count| u64::from(count)));
        column.slack = 0;
        if counts.contains(&0) {
            column.drop_zeros();
        }
        if self.is_graded() && self.needs_grades(&column.units) {
            return self.grade(column);
        }
        match self.scoring {
            Scoring::Count => {}
            Scoring::Presence => column.scores.fill(1),
            Scoring::Rate | Scoring::GradedRate => score_rates(column, self.sizes),
            Scoring::Rank | Scoring::GradedRank => score_ranks(column, self.sizes),
        }
        if let Some(cluster_of) = self.cluster_of {
            (column.units, column.scores) = merge(&column.units, &column.scores, cluster_of);
        }
    }
}

impl Scored<'_> {
    /// Whether a word in these rows is in more units than may stay unrounded.
    fn needs_grades(&self, rows: &[u32]) -> bool {
        let Some(cluster_of) = self.cluster_of else { return rows.len() > self.most_unrounded };
        let mut clusters = Vec::new();
        rows.iter().map(|&row| cluster_of[row as usize]).any(|cluster| {
            if !clusters.contains(&cluster) {
                clusters.push(cluster);
            }
            clusters.len() > self.most_unrounded
        })
    }

    /// Turns a column of counts into grades.
    fn grade(&self, column: &mut Column) {
        let values = rates(column, self.sizes);
        if matches!(self.scoring, Scoring::GradedRank) {
            grades::rank(values, self.sizes.len());
        }
        if let Some(cluster_of) = self.cluster_of {
            let (units, values) =
                merge::<f64>(&column.units, cast_slice(&column.scores), cluster_of);
            (column.units, column.scores) = (units, values.into_iter().map(f64::to_bits).collect());
        }
        if grades::grade(&mut column.scores, self.units) == 0 {
            column.drop_zeros();
        }
    }
}

/// Turns a column's counts into rates, which wait in the scores' place as the bits of floats.
fn rates<'a>(column: &'a mut Column, sizes: &[u64]) -> &'a mut [f64] {
    for (score, &row) in column.scores.iter_mut().zip(&column.units) {
        // Signed integers convert in one instruction.
        *score = (*score as i64 as f64 / sizes[row as usize] as i64 as f64).to_bits();
    }
    cast_slice_mut(&mut column.scores)
}

fn score_rates(column: &mut Column, sizes: &[u64]) {
    let total: f64 = rates(column, sizes).iter().sum();
    let scale = TOTAL as f64 / total;
    for score in &mut column.scores {
        *score = ((f64::from_bits(*score) * scale) as i64).max(1) as u64;
    }
    // Each score is off by two roundings of 2^-53 and by less than 1 from the cut to an integer.
    column.slack = (TOTAL >> 51) + column.units.len() as u64;
}

fn score_ranks(column: &mut Column, sizes: &[u64]) {
    // Rates are compared as fractions, so that 1/3 ties with 2/6.
    let mut rates: Vec<(u64, u64, usize)> =
        column.entries().zip(0..).map(|((row, count), at)| (count, sizes[row], at)).collect();
    let order = |a: &(u64, u64, usize), b: &(u64, u64, usize)| {
        (u128::from(a.0) * u128::from(b.1)).cmp(&(u128::from(b.0) * u128::from(a.1)))
    };
    rates.sort_unstable_by(order);
    let zeros = sizes.len() - rates.len();
    let mut lower = 0;
    for tied in rates.chunk_by(|a, b| order(a, b).is_eq()) {
        for &(.., at) in tied {
            column.scores[at] = (zeros + 2 * lower + tied.len()) as u64;
        }
        lower += tied.len();
    }
}
