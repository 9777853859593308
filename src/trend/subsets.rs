//! Exact tails of the sum of some units' values, from counts that all words share.
//!
//! Without strata, words with one positive score differ only in how many values they draw. So the
//! subsets of each size and sum are counted once. All terms are positive, and nothing cancels.

use std::iter::repeat_n;
use std::sync::OnceLock;

use crate::exact::{Class, Tails, Urn};

/// The counts up to this size are found together, then those up to twice the size, and so on.
const FIRST_SIZE: i64 = 4;
const MOST_CELLS: f64 = 1e7;
const MOST_ADDITIONS: f64 = 2e9;

/// For each size of a subset, how many subsets have each sum.
type Counts = Vec<Vec<f64>>;

/// The counts for one set of values, which are found when they are first needed.
#[derive(Default)]
pub struct Subsets([OnceLock<Counts>; 8]);

impl Subsets {
    /// The tails at `sum`, if counting is affordable. Every call must be about the same classes.
    pub fn tails(&self, Urn { classes, drawn }: &Urn, sum: i64) -> Option<Tails> {
        let units: i64 = classes.iter().map(|class| class.units).sum();
        let size = (units - drawn).min(*drawn);
        let tier = (0..self.0.len()).find(|&tier| size <= FIRST_SIZE << tier)?;
        let largest = (FIRST_SIZE << tier).min(units / 2);
        let cells = (largest * largest) as f64 * classes.last()?.value as f64 / 2.0;
        // No size has more than (e units / size)^size subsets.
        let ln_subsets = largest as f64 * (1.0 + (units as f64 / largest as f64).ln());
        if cells > MOST_CELLS || cells * units as f64 > MOST_ADDITIONS || ln_subsets > 700.0 {
            return None;
        }
        let counts = &self.0[tier].get_or_init(|| count(classes, largest as usize))[size as usize];

        // A large subset is counted by what it leaves.
        let total: i64 = classes.iter().map(|class| class.value * class.units).sum();
        let at = if size == *drawn { sum } else { total - sum } as usize;
        let [below, above] =
            [&counts[..at], &counts[at + 1..]].map(|part| part.iter().sum::<f64>());
        let ln_tail = |beyond: f64| ((beyond + counts[at]) / (below + counts[at] + above)).ln();
        let [upper, lower] =
            if size == *drawn { [above, below] } else { [below, above] }.map(ln_tail);
        Some(Tails { upper, lower })
    }
}

fn count(classes: &[Class], largest: usize) -> Counts {
    let span = classes[classes.len() - 1].value as usize;
    let mut counts: Counts = (0..=largest).map(|size| vec![0.0; size * span + 1]).collect();
    counts[0][0] = 1.0;
    // For each size, the least and the largest sum so far. The values come in rising order.
    let mut ranges = vec![[0, 0]];
    for value in classes.iter().flat_map(|own| repeat_n(own.value as usize, own.units as usize)) {
        for size in (1..=ranges.len().min(largest)).rev() {
            let ([least, most], (smaller, own)) = (ranges[size - 1], counts.split_at_mut(size));
            let shifted = own[0][least + value..].iter_mut();
            shifted.zip(&smaller[size - 1][least..=most]).for_each(|(own, more)| *own += more);
            if size == ranges.len() {
                ranges.push([least + value, 0]);
            }
            ranges[size][1] = most + value;
        }
    }
    counts
}
