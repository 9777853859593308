//! Exact tails of a word in so few units that each subset of them can be weighed.

use super::Tails;
use crate::design::Design;
use crate::scores::Column;

/// The most units that such a word is in.
pub const MOST_ENTRIES: usize = 12;

struct Search {
    /// (score, index into `left`, sum of this score and the later ones), by falling score.
    entries: Vec<(u64, usize, u64)>,
    /// Each stratum's (target labels, units) not yet handed out.
    left: Vec<(f64, f64)>,
    /// Sums from the first to the second tie with the observed one.
    tied: (u64, u64),
    /// The probabilities of a sum below, tied and above.
    mass: [f64; 3],
}

pub fn tails(column: &Column, design: &Design, observed: u64) -> Tails {
    let tied = (observed.saturating_sub(column.slack), observed + column.slack);
    let mut search = Search { entries: Vec::new(), left: Vec::new(), tied, mass: [0.0; 3] };
    let mut entries: Vec<_> =
        column.entries().map(|(unit, score)| (score, design.stratum_of[unit])).collect();
    entries.sort_unstable_by(|a, b| b.cmp(a));
    let mut rest = column.total();
    for &(score, stratum) in &entries {
        let first_of_stratum = entries.iter().take_while(|entry| entry.1 != stratum).count();
        search.entries.push((score, first_of_stratum, rest));
        let stratum = &design.strata[stratum as usize];
        search.left.push((stratum.targets as f64, stratum.units.len() as f64));
        rest -= score;
    }
    search.label(0, 0, 1.0);
    let [below, tied, above] = search.mass;
    Tails { upper: (above + tied).ln(), lower: (below + tied).ln() }
}

impl Search {
    /// Labels the entries from `next` on, and stops as soon as the outcome is certain.
    fn label(&mut self, next: usize, sum: u64, probability: f64) {
        let (score, stratum, rest) = self.entries.get(next).copied().unwrap_or_default();
        if sum > self.tied.1 {
            self.mass[2] += probability;
        } else if sum + rest < self.tied.0 {
            self.mass[0] += probability;
        } else if rest == 0 {
            self.mass[1] += probability;
        } else {
            let (targets, units) = self.left[stratum];
            if targets > 0.0 {
                self.left[stratum] = (targets - 1.0, units - 1.0);
                self.label(next + 1, sum + score, probability * (targets / units));
            }
            if targets < units {
                self.left[stratum] = (targets, units - 1.0);
                self.label(next + 1, sum, probability * ((units - targets) / units));
            }
            self.left[stratum] = (targets, units);
        }
    }
}
