//! One permutation test of many words: the input of every engine.

use crate::model::design::Design;
use crate::model::scores::{Column, Features};

/// How the target's sum of scores becomes the test statistic.
#[derive(Clone, Copy)]
pub enum Statistic<'a> {
    /// The sum itself. With units of equal weight, the other two order shuffles as it does.
    Sum,
    /// The difference in mean score, given the number of documents in each unit.
    MeanDifference(&'a [u64]),
    /// Signed G² of the pooled counts, given the number of tokens in each unit.
    G2(&'a [u64]),
}

/// Words, their units' labels and the statistic.
pub struct Problem<'a> {
    /// The words.
    pub features: &'a dyn Features,
    /// The labels and strata.
    pub design: Design<'a>,
    /// What is compared between shuffles.
    pub statistic: Statistic<'a>,
}

impl Problem<'_> {
    /// The mean score and the sum of squares about it, of the target and then of the reference.
    pub fn moments(&self, column: &Column) -> [[f64; 2]; 2] {
        let targets = self.design.targets();
        [(true, targets), (false, self.design.units() - targets)].map(|(side, units)| {
            let held = || column.entries().filter(move |x| self.design.is_target[x.0] == side);
            let mean = held().map(|(_, score)| score).sum::<u64>() as f64 / units as f64;
            let squares: f64 = held().map(|(_, score)| (score as f64 - mean).powi(2)).sum();
            [mean, squares + (units - held().count()) as f64 * mean * mean]
        })
    }

    fn weight(&self, unit: u32) -> u64 {
        match self.statistic {
            Statistic::Sum => 1,
            Statistic::MeanDifference(weights) | Statistic::G2(weights) => weights[unit as usize],
        }
    }

    /// What the target would get if it had just its share of each stratum.
    pub fn expectation(&self) -> Expectation<'_> {
        let weight = |unit| self.weight(unit);
        let shares: Vec<f64> = (self.design.strata.iter())
            .map(|stratum| {
                let units = stratum.units.iter().copied();
                let targets = units.clone().filter(|&unit| self.design.is_target[unit as usize]);
                targets.map(weight).sum::<u64>() as f64 / units.map(weight).sum::<u64>() as f64
            })
            .collect();
        Expectation { design: &self.design, shares }
    }

    /// A function that gives a word's excess over its expectation, in standard deviations of the
    /// shuffles. Where units differ in weight, each counts by its score less its weight's share
    /// of the word, to which either statistic is proportional near its centre.
    pub fn standardizer(&self) -> impl Fn(&Column) -> f64 + Sync {
        let design = &self.design;
        let strata: Vec<Sums> = (design.strata.iter())
            .map(|stratum| {
                let mut weights = Sums::default();
                for &unit in &stratum.units {
                    weights.add(self.weight(unit) as f64, design.is_target[unit as usize]);
                }
                weights
            })
            .collect();
        let all_weight: f64 = strata.iter().map(|weights| weights.all).sum();
        move |column| {
            let rate = column.total() as f64 / all_weight;
            let mut residuals: Vec<Sums> = strata.iter().map(|sums| sums.times(-rate)).collect();
            for (unit, score) in column.entries() {
                let sums = &mut residuals[design.stratum_of[unit] as usize];
                sums.add(score as f64, design.is_target[unit]);
                sums.squares -= 2.0 * score as f64 * rate * self.weight(unit as u32) as f64;
            }
            let (mut excess, mut variance) = (0.0, 0.0);
            for (sums, stratum) in residuals.iter().zip(&design.strata) {
                let (n, k) = (stratum.units.len() as f64, stratum.targets as f64);
                excess += sums.target - sums.all * k / n;
                variance +=
                    (sums.squares - sums.all.powi(2) / n) * k * (n - k) / (n * (n - 1.0).max(1.0));
            }
            if variance > 0.0 { excess / variance.sqrt() } else { 0.0 }
        }
    }
}

/// Some values of one stratum: their sum, the target's part of it, and the sum of their squares.
#[derive(Default)]
struct Sums {
    all: f64,
    target: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, value: f64, is_target: bool) {
        self.all += value;
        self.target += if is_target { value } else { 0.0 };
        self.squares += value * value;
    }

    fn times(&self, factor: f64) -> Self {
        let Self { all, target, squares } = self;
        Self { all: all * factor, target: target * factor, squares: squares * factor * factor }
    }
}

/// 1 if a sum is above its expectation, -1 if below, and 0 if `slack` or rounding could explain it.
pub fn side(observed: u64, expected: f64, slack: u64, roundings: usize) -> i8 {
    let tie = slack as f64 + expected * roundings as f64 * f64::EPSILON;
    let excess = observed as f64 - expected;
    i8::from(excess > tie) - i8::from(excess < -tie)
}

/// The target's share of each stratum's weight.
pub struct Expectation<'a> {
    design: &'a Design<'a>,
    shares: Vec<f64>,
}

impl Expectation<'_> {
    /// The target's share of a word's scores.
    pub fn of(&self, column: &Column) -> f64 {
        match self.shares[..] {
            [share] => share * column.total() as f64,
            _ => (column.entries())
                .map(|(unit, x)| self.shares[self.design.stratum_of[unit] as usize] * x as f64)
                .sum(),
        }
    }

    /// The side that a word with this `observed` sum favours: 1 for the target, -1, or 0 for neither.
    pub fn side(&self, column: &Column, observed: u64) -> i8 {
        let roundings = if self.shares.len() == 1 { 2 } else { 2 + column.units.len() };
        side(observed, self.of(column), column.slack, roundings)
    }
}
