//! Measures of whole vocabularies, over units of one size. Each is a sum of one term for each word.
//!
//! Both sides keep their size under shuffling, so a word's term depends only on its [`Kind`] and
//! on the target's sum of its scores.

use crate::model::design::Design;
use crate::model::scores::Column;

/// What is summed over the words.
pub enum Measure {
    /// The Jensen-Shannon divergence in bits, between sides with so many tokens.
    Divergence([f64; 2]),
    /// The types in a sample of the target's units, less those in a sample of the reference's.
    Types([Sample; 2]),
    /// The same for the words that occur once in the sample.
    Hapaxes([Sample; 2]),
}

/// All that a measure needs to know of a word, apart from the target's sum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    /// The sum of its scores over both sides.
    pub total: u64,
    /// For hapaxes, the score of a unit that repeats the word. It exceeds the sum of the other
    /// scores, which are 1, so that one sum tells how many units there are of both sorts.
    radix: u64,
}

/// Every choice of so many of one side's units, all equally likely (sample-based rarefaction).
/// Both tables are indexed by the number of the side's units that hold a word.
#[derive(Default)]
pub struct Sample {
    /// The chance that any of them is chosen.
    any: Vec<f64>,
    /// The chance that a given one is chosen, and no other.
    only: Vec<f64>,
}

impl Sample {
    /// Samples of `chosen` units from both sides. If not `is_contrast`, the reference counts as 0.
    pub fn of_sides(design: &Design, chosen: usize, is_contrast: bool) -> [Self; 2] {
        let others = if is_contrast { design.units() - design.targets() } else { 0 };
        [design.targets(), others].map(|units| Self::new(units, chosen))
    }

    fn new(units: usize, chosen: usize) -> Self {
        let (mut sample, mut none) = (Self { any: vec![0.0], only: vec![0.0] }, 1.0);
        for left in (1..=units).rev() {
            sample.only.push(none * chosen as f64 / left as f64);
            none *= left.saturating_sub(chosen) as f64 / left as f64;
            sample.any.push(1.0 - none);
        }
        sample
    }
}

impl Measure {
    /// The kind and the scores of a word with these counts in these units.
    pub fn score(&self, counts: impl Iterator<Item = (u32, u32)>) -> (Kind, Column) {
        let held = counts.filter(|&(_, count)| count > 0);
        let (units, scores) = held.map(|(unit, count)| (unit, u64::from(count))).unzip();
        let (mut column, mut radix) = (Column { units, scores, ..Column::default() }, 2);
        match self {
            Self::Divergence(_) => {}
            Self::Types(_) => column.scores.fill(1),
            Self::Hapaxes(_) => {
                radix = 1 + column.scores.iter().filter(|&&count| count == 1).count() as u64;
                if radix == 1 {
                    column = Column::default();
                }
                column.scores.iter_mut().filter(|count| **count > 1).for_each(|x| *x = radix);
            }
        }
        (Kind { total: column.total(), radix }, column)
    }

    /// A word's term when the target has `sum` of its scores.
    pub fn term(&self, kind: Kind, sum: u64) -> f64 {
        let sums = [sum, kind.total - sum];
        let chance = |table: &[f64], units: u64| table.get(units as usize).copied().unwrap_or(0.0);
        let contrast = |of_side: &dyn Fn(usize) -> f64| of_side(0) - of_side(1);
        match self {
            Self::Divergence(tokens) => {
                let [p, q] = [0, 1].map(|side| sums[side] as f64 / tokens[side]);
                let part = |x: f64| if x > 0.0 { x * libm::log2(2.0 * x / (p + q)) } else { 0.0 };
                part(p).midpoint(part(q))
            }
            Self::Types(samples) => contrast(&|side| chance(&samples[side].any, sums[side])),
            Self::Hapaxes(samples) => contrast(&|side| {
                let (once, often) = (sums[side] % kind.radix, sums[side] / kind.radix);
                once as f64 * chance(&samples[side].only, once + often)
            }),
        }
    }

    /// What each point of the score of a word in one unit adds, in the target and in the reference.
    pub fn slopes(&self) -> [f64; 2] {
        [1, 0].map(|sum| self.term(Kind { total: 1, radix: 2 }, sum))
    }
}
