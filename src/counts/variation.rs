//! How much more a word's rate varies between texts than it would if tokens were independent.
//!
//! A text is a row of the matrix or a cluster of rows, and a cell is one side of one stratum.
//! Tokens have Mantel and Haenszel's weight, which is the other side's share of their stratum.

use crate::base::workers::{Interrupted, Workers};
use crate::counts::matrix::Counts;

const WORDS_PER_TASK: usize = 256;
/// A text that is nearly all of its group would otherwise get an endless weight.
const MOST_LEVERAGE: f64 = 0.9;

/// The texts of a comparison, numbered so that each cell's texts are neighbours.
pub struct Texts<'a> {
    text_of_row: &'a [u32],
    members: Vec<Text>,
    cells: Vec<Cell>,
    sides: [Group; 2],
}

struct Text {
    cell: usize,
    /// What its squared residual is multiplied by, about its cell's rate and about its side's.
    inflation: [f64; 2],
    /// Those two times its size.
    inflated_size: [f64; 2],
}

#[derive(Clone, Default)]
struct Cell {
    texts: Group,
    weight: f64,
    /// The sum of its texts' squared shares: 1 for a single text, which shows no variation.
    concentration: f64,
}

/// Texts whose residuals are taken about one rate.
#[derive(Clone, Copy, Default)]
struct Group {
    size: f64,
    inflated_squares: f64,
}

impl Group {
    /// Counts a text in, and returns its inflation: the jackknife's, as it helps to set the rate.
    fn admit(&mut self, size: f64) -> f64 {
        let inflation = (1.0 - (size / self.size).min(MOST_LEVERAGE)).powi(-2);
        self.inflated_squares += inflation * size * size;
        inflation
    }
}

/// Sums over the texts that hold a word, from which the residuals of all texts follow.
#[derive(Clone, Copy, Default)]
struct Sums {
    tokens: f64,
    squares: f64,
    products: f64,
}

impl Sums {
    /// Adds the sums of some texts, whose tokens and sizes both have this weight.
    fn add(&mut self, other: Self, weight: f64) {
        self.tokens += weight * other.tokens;
        self.squares += weight * weight * other.squares;
        self.products += weight * weight * other.products;
    }

    fn squared_residuals(self, group: Group) -> f64 {
        let rate = self.tokens / group.size;
        self.squares - rate * (2.0 * self.products - rate * group.inflated_squares)
    }
}

/// One word on one side.
#[derive(Clone, Copy, Default)]
struct Side {
    sums: Sums,
    /// The variance of the weighted tokens if they were independent.
    independent: f64,
    /// The part of that in which cells are too small to show their own variation.
    unseen: f64,
    /// The variance that the cells do show.
    seen: f64,
}

impl Side {
    /// What small cells cannot show is taken from the whole side, which can only overstate it.
    fn dispersion(self, group: Group) -> f64 {
        let overall = self.sums.squared_residuals(group) / self.independent;
        // An absent word gives NaN, which `max` turns into 1.
        overall.min((self.seen + self.unseen * overall) / self.independent).max(1.0)
    }
}

impl<'a> Texts<'a> {
    /// Cell 2s is the target in stratum s, and cell 2s + 1 the reference. `cell_of` never falls.
    pub fn new(text_of_row: &'a [u32], lengths: &[f64], cell_of: &[u32]) -> Self {
        let mut cells =
            vec![Cell::default(); cell_of.last().map_or(0, |&last| (last | 1) + 1) as _];
        for (&size, &cell) in lengths.iter().zip(cell_of) {
            cells[cell as usize].texts.size += size;
        }
        let mut sides = [Group::default(); 2];
        for number in 0..cells.len() {
            let (own, other) = (cells[number].texts.size, cells[number ^ 1].texts.size);
            cells[number].weight = other / (own + other);
            sides[number % 2].size += cells[number].weight * own;
        }
        let text = |(&size, &number): (&f64, &u32)| {
            let (cell, side) = (&mut cells[number as usize], &mut sides[number as usize % 2]);
            cell.concentration += (size / cell.texts.size).powi(2);
            let inflation = [cell.texts.admit(size), side.admit(cell.weight * size)];
            Text { cell: number as usize, inflation, inflated_size: inflation.map(|by| by * size) }
        };
        let members = lengths.iter().zip(cell_of).map(text).collect();
        Self { text_of_row, members, cells, sides }
    }

    /// For each of these columns: the tokens on both sides of the one binomial that stands for all
    /// strata, the log odds of the target in it, and the dispersion on both sides.
    pub fn variation(
        &self,
        counts: Counts,
        words: &[usize],
        workers: &Workers,
    ) -> Result<Vec<[f64; 5]>, Interrupted> {
        let is_in_order = self.text_of_row.is_sorted_by(|a, b| a < b);
        workers.map(words.len(), WORDS_PER_TASK, |word| {
            let entries = counts
                .of(words[word])
                .map(|(row, count)| (self.text_of_row[row as usize], f64::from(count)));
            if is_in_order {
                return self.of_word(entries);
            }
            let mut entries: Vec<_> = entries.collect();
            entries.sort_unstable_by_key(|entry| entry.0);
            let texts = entries.chunk_by(|a, b| a.0 == b.0);
            self.of_word(texts.map(|rows| (rows[0].0, rows.iter().map(|row| row.1).sum())))
        })
    }

    fn of_word(&self, entries: impl Iterator<Item = (u32, f64)>) -> [f64; 5] {
        let mut entries =
            entries.map(|(text, count)| (&self.members[text as usize], count)).peekable();
        let mut sides = [Side::default(); 2];
        // The variance of the target's tokens given each stratum's total, in two parts whose
        // ratio sets the binomial's skewness.
        let mut variance = [0.0; 2];
        while let Some(number) = entries.peek().map(|(text, _)| text.cell) {
            let (cell, mut side) = (&self.cells[number], sides[number % 2]);
            let (weight, mut tokens, mut squares, mut products) =
                (cell.weight, 0.0, [0.0; 2], [0.0; 2]);
            while let Some((text, count)) = entries.next_if(|(text, _)| text.cell == number) {
                tokens += count;
                for about in 0..2 {
                    squares[about] += text.inflation[about] * (count * count);
                    products[about] += text.inflated_size[about] * count;
                }
            }
            let [own, of_side] = [0, 1].map(|about| Sums {
                tokens,
                squares: squares[about],
                products: products[about],
            });
            side.sums.add(of_side, weight);
            let square = weight * weight;
            side.independent += square * own.tokens;
            side.unseen += square * own.tokens * cell.concentration;
            side.seen += square * own.squared_residuals(cell.texts) * (1.0 - cell.concentration);
            sides[number % 2] = side;
            let share = self.cells[number ^ 1].weight;
            variance[number % 2] += own.tokens * weight * share * share;
            variance[1 - number % 2] += own.tokens * weight * share * weight;
        }
        let total = variance[0] + variance[1];
        if total == 0.0 {
            return [0.0, 0.0, 0.0, 1.0, 1.0];
        }
        let (share, rest) = (variance[0] / total, variance[1] / total);
        let [target, reference] = sides.map(|side| side.sums.tokens);
        let scale = (target * share + reference * rest) / total;
        [
            target * scale / rest,
            reference * scale / share,
            (share / rest).ln(),
            sides[0].dispersion(self.sides[0]),
            sides[1].dispersion(self.sides[1]),
        ]
    }
}
