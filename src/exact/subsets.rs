//! Exact tails of a word in so few units that each subset of them can be weighed.

use std::iter::repeat_n;

use super::{Law, Tails};

/// The most units that such a word is in.
pub const MOST_UNITS: i64 = 12;

struct Search {
    /// (score, stratum, sum of this score and the later ones), by falling score.
    entries: Vec<(i64, usize, i64)>,
    /// Each stratum's (target labels, units) not yet handed out.
    left: Vec<(f64, f64)>,
    /// Sums from the first to the second tie with the observed one.
    tied: (i64, i64),
    /// The probabilities of a sum below, tied and above.
    mass: [f64; 3],
}

/// The tails at `sum`, with which sums within `slack` tie, if few enough units have a value.
pub fn tails(law: &Law, sum: i64, slack: i64) -> Option<Tails> {
    let positive = (law.0.iter().enumerate())
        .flat_map(|(stratum, urn)| urn.classes.iter().map(move |class| (stratum, class)))
        .filter(|(_, class)| class.value != 0);
    if positive.clone().map(|(_, class)| class.units).sum::<i64>() > MOST_UNITS {
        return None;
    }
    let mut entries: Vec<_> = positive
        .flat_map(|(stratum, class)| repeat_n((class.value, stratum, 0), class.units as usize))
        .collect();
    entries.sort_unstable_by(|a, b| b.cmp(a));
    let mut rest = 0;
    for entry in entries.iter_mut().rev() {
        rest += entry.0;
        entry.2 = rest;
    }
    let left = law.0.iter().map(|urn| (urn.drawn as f64, urn.units() as f64)).collect();
    let mut search = Search { entries, left, tied: (sum - slack, sum + slack), mass: [0.0; 3] };
    search.label(0, 0, 1.0);
    let [below, tied, above] = search.mass;
    Some(Tails { upper: (above + tied).ln(), lower: (below + tied).ln() })
}

impl Search {
    /// Labels the entries from `next` on, and stops as soon as the outcome is certain.
    fn label(&mut self, next: usize, sum: i64, probability: f64) {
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
