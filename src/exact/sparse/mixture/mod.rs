//! Tails of graded words from tables of characteristic functions that the whole design shares.
//!
//! The plain algorithm is an inversion in two dimensions, the number of units drawn and their sum,
//! as in [`crate::exact::fourier`]. For speed:
//!
//! 1. A few coins stand in for the first dimension ([`rule`]). Under each, the word's units are
//!    independent, and the units without the word drop out.
//! 2. Nothing is tilted. So a unit's factor depends only on the coin and an angle, and a word's
//!    function is a sum of logarithms from a [`table`]. In return, a far tail drowns in rounding,
//!    and is left to the other ways.
//! 3. The tail is the mean of a square wave that steps up at the observed sum. That has only odd
//!    frequencies, and is right as far as one period to either side.
//! 4. A second table bounds the function at each frequency, which shows most to be negligible.
//!
//! `docs/methods.md` gives the formula and its error bound.

mod rule;
mod table;

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};

use self::rule::Rule;
pub use self::table::Scratch;
use self::table::Table;
use crate::base::bernstein::reach;
use crate::exact::tilt::proxy;
use crate::exact::{Class, Tails};
use crate::model::grades::LEVELS;

/// The largest relative error of a tail.
const TOLERANCE: f64 = 1e-9;
/// The error that rounding may cause: some tens of roundings, of terms that add up to about 1.
const ROUNDING: f64 = 2e-14;
/// The numbers of coins.
const RULES: [usize; 4] = [4, 8, 12, 16];
/// A word in fewer units has few negligible rows, and is sooner counted than given many coins.
const RARE: usize = 100;
const RULES_IF_RARE: usize = 2;
const PERIODS: [usize; 9] = [128, 192, 256, 320, 384, 512, 768, 1024, 2048];

/// The rules and tables of one design, each made when a word first needs it.
pub struct Mixture {
    units: f64,
    /// The units of the smaller group, whose sum is the one that is inverted.
    drawn: f64,
    is_reference: bool,
    /// That of one unit's label.
    proxy: f64,
    rules: [OnceLock<Rule>; RULES.len()],
    tables: [[OnceLock<Table>; PERIODS.len()]; RULES.len()],
}

impl Mixture {
    /// For a target that gets `drawn` of the `units`, unless a group is too small for the rules.
    pub fn new(units: usize, drawn: usize) -> Option<Self> {
        let smaller = drawn.min(units - drawn);
        (units >= rule::LEAST_UNITS && smaller >= 2 * RULES[RULES.len() - 1]).then(|| Self {
            units: units as f64,
            drawn: smaller as f64,
            is_reference: smaller < drawn,
            proxy: proxy(smaller as f64 / units as f64),
            rules: Default::default(),
            tables: Default::default(),
        })
    }

    /// The tails at a possible `sum` of a word with these positive `classes`, if they can be
    /// vouched for.
    pub fn tails(
        &self,
        level: Level,
        classes: &[Class],
        sum: i64,
        scratch: &mut Scratch,
    ) -> Option<Tails> {
        let top = classes.last().map(|class| class.value).filter(|&top| top <= LEVELS as i64)?;
        let (mut held, mut total, mut squares) = (0, 0, 0);
        for &Class { value, units } in classes {
            (held, total) = (held + units, total + units * value);
            squares += units * value * value;
        }
        let (sum, share) = (if self.is_reference { total - sum } else { sum }, self.share());
        let (mean, variance) = (share * total as f64, share * (1.0 - share) * squares as f64);

        // The normal law guesses the tail. Each of three errors may take a small part of that.
        let explained = (total as f64).powi(2) / (squares as f64 * self.units);
        let z = (sum as f64 - mean).abs() / (variance * (1.0 - explained)).sqrt();
        let negligible = TOLERANCE / 8.0 * (-z * z / 2.0).exp() / (2.0 + 2.5 * z);
        if negligible < ROUNDING / 4.0 {
            return None;
        }
        let ln_negligible = negligible.ln();

        // Drawn without replacement, a sum strays no further than one of independent units.
        let depth = std::f64::consts::LN_2 - ln_negligible;
        let reach = reach(variance, top as f64 * (1.0 - share), depth)
            .min((2.0 * depth * self.proxy * squares as f64).sqrt());
        let above = (mean + reach).min(total as f64) - sum as f64;
        let below = sum as f64 - (mean - reach).max(0.0);
        let table = self.table(held as usize, above.max(below), negligible)?;
        let [point, balance] = dispatch!(level, simd => {
            table.invert(simd, classes, sum, ln_negligible as f32, scratch)
        });

        let [upper, lower] = [balance, -balance].map(|balance| (1.0 + point + balance) / 2.0);
        let [upper, lower] = if self.is_reference { [lower, upper] } else { [upper, lower] };
        (upper.min(lower) * TOLERANCE >= 3.0 * negligible + ROUNDING)
            .then(|| Tails { upper: upper.ln().min(0.0), lower: lower.ln().min(0.0) })
    }

    fn share(&self) -> f64 {
        self.drawn / self.units
    }

    /// The table with the shortest period above `reach`, and the fewest coins whose error is
    /// `negligible` for a word in `held` units.
    fn table(&self, held: usize, reach: f64, negligible: f64) -> Option<&Table> {
        let period = PERIODS.iter().position(|&period| period as f64 > reach)?;
        let rules = if held < RARE { RULES_IF_RARE } else { RULES.len() };
        (0..rules).find_map(|at| {
            let rule = self.rules[at].get_or_init(|| Rule::new(self.units, self.drawn, RULES[at]));
            (rule.error(held) <= negligible)
                .then(|| self.tables[at][period].get_or_init(|| Table::new(rule, PERIODS[period])))
        })
    }
}
