//! The exact engine: tail probabilities of the target's sum over all arrangements of the labels.
//!
//! `docs/methods.md` derives the method and its error bound.

mod complex;
mod convolution;
mod counting;
mod fourier;
mod handful;
mod hypergeometric;
mod law;
mod sparse;
mod subsets;
mod tail;
#[cfg(test)]
mod tests;
mod tilt;
mod words;

use std::sync::Mutex;

use fearless_simd::Level;
use foldhash::HashMap;

pub use self::law::{Class, Law, Urn, gcd, histogram};
pub use self::words::{Outcomes, Test};
use crate::model::problem::Problem;

/// The logarithms of P(S ≥ s) and P(S ≤ s).
#[derive(Clone, Copy, Debug)]
pub struct Tails {
    /// ln P(S ≥ s).
    pub upper: f64,
    /// ln P(S ≤ s).
    pub lower: f64,
}

/// The direction in which a test looks for a difference.
#[derive(Clone, Copy, PartialEq)]
pub enum Alternative {
    /// More in the target.
    Greater,
    /// Less in the target.
    Less,
    /// Either: twice the smaller tail.
    TwoSided,
}

impl Tails {
    /// From the chances to reach a sum and to pass it, going up if `is_high` and otherwise down.
    fn of_far(reach: f64, pass: f64, is_high: bool) -> Self {
        let (far, near) = (reach.ln().min(0.0), (-pass).ln_1p());
        if is_high { Self { upper: far, lower: near } } else { Self { upper: near, lower: far } }
    }

    /// The logarithm of the p-value.
    pub fn ln_p(self, alternative: Alternative) -> f64 {
        let ln_p = match alternative {
            Alternative::Greater => self.upper,
            Alternative::Less => self.lower,
            Alternative::TwoSided => self.upper.min(self.lower) + std::f64::consts::LN_2,
        };
        // A p of 1 should not come out as 0.9999999999999998.
        if ln_p > -1e-13 { 0.0 } else { ln_p }
    }
}

/// A tail would take more work than the budget allows.
#[derive(Debug, PartialEq)]
pub struct OverBudget;

/// Work that one tail may still take. It is counted, never timed, so that the same words are
/// exact on every machine. A unit is roughly one vector instruction.
pub struct Budget(pub f64);

impl Budget {
    fn spend(&mut self, work: f64) -> Result<(), OverBudget> {
        self.0 -= work;
        if self.0 >= 0.0 { Ok(()) } else { Err(OverBudget) }
    }
}

/// What is known of one word without a shuffle.
#[derive(Clone, Copy, Default)]
pub struct Solution {
    /// The tails at the observed sum, if the budget covers them.
    pub tails: Option<Tails>,
    /// The tails at the two ends of the support, which give the least p that any labels could.
    pub ends: Option<Tails>,
}

/// Computes tails, and remembers those of the small laws that many words share.
pub struct Solver {
    level: Level,
    budget: f64,
    is_graded: bool,
    solved: Mutex<HashMap<(Law, i64), Solution>>,
}

impl Solver {
    /// A solver that gives each tail `budget` units of work.
    pub fn new(level: Level, budget: f64) -> Self {
        Self { level, budget, is_graded: false, solved: Mutex::default() }
    }

    /// The same, with the ways that suit the scores of `problem`.
    pub fn of(problem: &Problem, level: Level, budget: f64) -> Self {
        Self { is_graded: problem.features.is_graded(), ..Self::new(level, budget) }
    }

    /// The tails at `sum`, if the budget covers them.
    pub fn tails(&self, law: &Law, sum: i64) -> Option<Tails> {
        // A few large values have far fewer subsets than their sum has frequencies.
        const NARROW: i64 = 32;
        let is_wide = law.0.iter().any(|urn| urn.span() > NARROW);
        (is_wide.then(|| subsets::tails(law, sum, 0)).flatten())
            .or_else(|| {
                self.is_graded.then(|| counting::tails(self.level, law, sum, self.budget))?
            })
            .or_else(|| tail::tails(self, law.clone(), sum, sum, &mut Budget(self.budget)).ok())
    }

    /// Solves a law at `sum`, sharing the work among words with the same law and sum.
    pub fn solve(&self, law: Law, sum: i64) -> Solution {
        const SHARED_CLASSES: usize = 5;
        let solve = |law| Solution { tails: self.tails(law, sum), ends: Some(Law::ends(law)) };
        // Graded words are seldom alike.
        if self.is_graded || law.classes() > SHARED_CLASSES {
            return solve(&law);
        }
        let solved = || self.solved.lock().expect("no thread panics with the lock");
        let key = (law, sum);
        if let Some(&solution) = solved().get(&key) {
            return solution;
        }
        let solution = solve(&key.0);
        solved().insert(key, solution);
        solution
    }
}

/// So few that a task of the costliest words still ends soon after Ctrl-C.
pub const WORDS_PER_TASK: usize = 4;
