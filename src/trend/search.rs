//! Exact tails by giving a value to each unit with a positive score, in every way that matters.
//!
//! A branch ends as soon as its outcome is certain. So the search is short for a word in few
//! units, and also for a sum near the largest, which is where the saddlepoint is weakest.

use std::iter::repeat_n;

use super::table::{Tables, units};
use crate::exact::{Class, Tails};

/// The search goes one call deeper for each unit.
const MOST_ENTRIES: f64 = 200.0;
/// Below this, the chances that were added up may have underflowed.
const LEAST_CHANCE: f64 = 1e-280;

/// A unit with a positive score. They come table by table, and by falling score.
#[derive(Clone, Copy)]
struct Entry {
    score: f64,
    table: usize,
    /// How many earlier entries of its table have the same score.
    twins_before: usize,
    /// Where the entries of its table with the same score end, and where all of its table's do.
    ends: [usize; 2],
    /// The units of its table that have no value yet, itself included.
    open: f64,
}

struct Search<'a> {
    entries: &'a [Entry],
    /// Each table's values that are not yet handed out.
    left: Vec<Vec<Class>>,
    /// The least and the most that all the tables after each one can add.
    later: Vec<[f64; 2]>,
    tie: f64,
    budget: f64,
    /// The chance of a sum that ties with the observed one, and of a larger sum.
    tied: f64,
    above: f64,
}

/// The tails, unless they take more than `budget` placements.
pub fn tails(tables: &Tables, budget: f64) -> Option<Tails> {
    let held: f64 = tables.strata.iter().map(|table| units(&table.scores[1..])).sum();
    if held > MOST_ENTRIES.min(budget) {
        return None;
    }
    let (mut entries, mut later) = (Vec::new(), Vec::<[f64; 2]>::new());
    for (table, own) in tables.strata.iter().enumerate() {
        let (start, mut open) = (entries.len(), units(own.values));
        let end = start + units(&own.scores[1..]) as usize;
        for class in own.scores[1..].iter().rev() {
            let (score, ends) = (class.value as f64, [entries.len() + class.units as usize, end]);
            for twins_before in 0..class.units as usize {
                entries.push(Entry { score, table, twins_before, ends, open });
                open -= 1.0;
            }
        }
        let least = paired(&entries[start..], own.values.iter());
        let most = paired(&entries[start..], own.values.iter().rev());
        for sums in &mut later {
            *sums = [sums[0] + least, sums[1] + most];
        }
        later.push([0.0; 2]);
    }
    let left = tables.strata.iter().map(|table| table.values.to_vec()).collect();
    let (entries, tie) = (&entries[..], tables.tie);
    let mut search = Search { entries, left, later, tie, budget, tied: 0.0, above: 0.0 };
    search.place(0, tables.sum(), 1.0, (0, 0));
    let upper = search.tied + search.above;
    (search.budget >= 0.0 && upper > LEAST_CHANCE)
        .then(|| Tails { upper: upper.ln(), lower: (-search.above).ln_1p() })
}

/// The sum when the entries take the values in this order.
fn paired<'a>(entries: &[Entry], values: impl Iterator<Item = &'a Class>) -> f64 {
    let values = values.flat_map(|class| repeat_n(class.value as f64, class.units as usize));
    entries.iter().zip(values).map(|(entry, value)| entry.score * value).sum()
}

impl Search<'_> {
    /// Gives values to the entries from `next` on, which need to add `need` for a tie. The entry
    /// before took the value at `level`, as did the last `run` of its twins, itself included.
    /// Returns false if no placement reaches a tie.
    fn place(&mut self, next: usize, need: f64, chance: f64, (level, run): (usize, usize)) -> bool {
        let Entry { score, table, twins_before, ends, open } = self.entries[next];
        let (left, [least_later, most_later]) = (&self.left[table], self.later[table]);
        // Twins take falling values, and the chance counts the other orders.
        let top = if twins_before == 0 { left.len() - 1 } else { level };
        let split = if twins_before == 0 { next } else { ends[0] };
        let most = paired(&self.entries[next..split], left[..=top].iter().rev())
            + paired(&self.entries[split..ends[1]], left.iter().rev());
        self.budget -= (ends[1] - next) as f64;
        if most + most_later < need - self.tie || self.budget < 0.0 {
            return false;
        }
        let least = || paired(&self.entries[next..ends[1]], left.iter()) + least_later;
        if twins_before == 0 && least() > need + self.tie {
            self.above += chance;
            return true;
        }
        let chance = chance * (twins_before + 1) as f64 / open;
        for at in (0..=top).rev() {
            let Class { value, units } = self.left[table][at];
            if units == 0 {
                continue;
            }
            let run = if twins_before > 0 && at == level { run + 1 } else { 1 };
            let (need, mut chance) = (need - score * value as f64, chance * units as f64);
            if run > 1 {
                chance /= run as f64;
            }
            self.budget -= 1.0;
            let reaches = if next + 1 == self.entries.len() {
                self.settle(need, chance)
            } else {
                self.left[table][at].units -= 1;
                let reaches = self.place(next + 1, need, chance, (at, run));
                self.left[table][at].units += 1;
                reaches
            };
            // No score to come is larger than this one, so a lower value cannot do better.
            if !reaches {
                break;
            }
        }
        true
    }

    fn settle(&mut self, need: f64, chance: f64) -> bool {
        if need < -self.tie {
            self.above += chance;
        } else if need <= self.tie {
            self.tied += chance;
        }
        need <= self.tie
    }
}
