//! The test of a trend: each unit's score times its value is summed, and the values are shuffled.
//!
//! `docs/methods.md` derives the ways to a tail that [`Solver`] chooses among.

mod exposure;
pub mod fit;
mod lumps;
mod normal;
mod saddlepoint;
pub mod sample;
pub mod scores;
mod search;
mod subsets;
mod table;
#[cfg(test)]
mod tests;
pub mod westfall_young;

use std::sync::Mutex;

use fearless_simd::Level;
use foldhash::HashMap;

use self::subsets::Subsets;
use self::table::Tables;
pub use self::table::Variable;
use crate::exact::{self, Tails};
use crate::model::scores::Column;

/// A search of so few placements costs less than a saddlepoint.
const FEW_PLACEMENTS: f64 = 2048.0;
/// Shuffles estimate a tail above this well, so it is not worth a long search.
const LN_EASILY_SAMPLED: f64 = -7.0;
const SHORT_SEARCH: f64 = 40_000.0;

/// The ways that a solver may take.
#[derive(Clone, Copy)]
pub struct Ways {
    /// The work that the exact engine may spend on a word.
    pub engine: f64,
    /// The placements that a search may try for a word.
    pub search: f64,
    /// Whether the saddlepoint may stand in for an exact tail.
    pub saddlepoint: bool,
}

/// What is known of a word without shuffling.
pub struct Outcome {
    /// How many standard deviations its sum is above the mean. Exactly 0 where it is the mean.
    pub z: f64,
    /// Its tails, unless it has to be sampled.
    pub tails: Option<Tails>,
    /// Whether those are the saddlepoint's.
    pub is_approximate: bool,
    /// The tails at the largest sum and at the smallest.
    pub least: Tails,
}

/// For each stratum with the word, its number and how many units have the higher score.
type Draws = Vec<(u32, i64)>;

/// Finds the tails of many words' sums.
pub struct Solver<'a> {
    variable: &'a Variable<'a>,
    level: Level,
    ways: Ways,
    engine: exact::Solver,
    subsets: Subsets,
    solved: Mutex<HashMap<(Draws, i64), Option<Tails>>>,
}

impl<'a> Solver<'a> {
    /// A solver for trends over `variable`.
    pub fn new(variable: &'a Variable, level: Level, ways: Ways) -> Self {
        let engine = exact::Solver::new(level, ways.engine);
        Self {
            variable,
            level,
            ways,
            engine,
            subsets: Subsets::default(),
            solved: Mutex::default(),
        }
    }

    /// The outcome of one word.
    pub fn observe(&self, column: &Column) -> Outcome {
        let tables = Tables::of(column, self.variable);
        let is_mean = tables.excess.abs() <= tables.tie || tables.strata.is_empty();
        let z = if is_mean { 0.0 } else { tables.excess / tables.variance().sqrt() };
        let least = tables.least_tails();
        let (tails, is_approximate) = self.tails(tables).unzip();
        let tails = tails.map(|Tails { upper, lower }| Tails {
            upper: upper.max(least.upper).min(0.0),
            lower: lower.max(least.lower).min(0.0),
        });
        Outcome { z, tails, is_approximate: is_approximate.unwrap_or(false), least }
    }

    /// The tails by the cheapest way that can be trusted, and whether they are approximate.
    fn tails(&self, mut tables: Tables<'a>) -> Option<(Tails, bool)> {
        if tables.strata.is_empty() {
            return Some((Tails { upper: 0.0, lower: 0.0 }, false));
        }
        let is_few = tables.placements() <= FEW_PLACEMENTS.min(self.ways.search);
        if !is_few && let Some(tails) = self.by_engine(&tables) {
            return Some((tails, false));
        }
        // The other ways take the sum to be above its mean.
        let is_mirrored = tables.excess < 0.0;
        if is_mirrored {
            tables.mirror(self.variable);
        }
        let restore = |tails: Tails| match tails {
            Tails { upper, lower } if is_mirrored => Tails { upper: lower, lower: upper },
            tails => tails,
        };
        let mut budget = self.ways.search;
        if !is_few
            && self.ways.saddlepoint
            && let Some(found) = saddlepoint::tails(self.level, &tables)
        {
            if found.is_trusted {
                return Some((restore(found.tails), true));
            }
            if found.tails.upper > LN_EASILY_SAMPLED {
                budget = budget.min(SHORT_SEARCH);
            }
        }
        let budget = if is_few { f64::INFINITY } else { budget };
        search::tails(&tables, budget).map(|tails| (restore(tails), false))
    }

    /// With two values, the sum is that of two groups. With two scores, the roles swap.
    fn by_engine(&self, tables: &Tables) -> Option<Tails> {
        if self.ways.engine <= 0.0 || !tables.is_whole() {
            return None;
        }
        if let Some((law, sum)) = tables.law_of_scores() {
            return self.engine.solve(law, sum).tails;
        }
        let (law, sum) = tables.law_of_values()?;
        let strata = tables.strata.iter().map(|table| table.stratum);
        let key = (strata.zip(law.0.iter().map(|urn| urn.drawn)).collect(), sum);
        let solved = || self.solved.lock().expect("no thread panics with the lock");
        if let Some(&tails) = solved().get(&key) {
            return tails;
        }
        let has_strata = self.variable.design.strata.len() > 1;
        let counted = if has_strata { None } else { self.subsets.tails(&law.0[0], sum) };
        let tails = counted.or_else(|| self.engine.tails(&law, sum));
        solved().insert(key, tails);
        tails
    }
}
