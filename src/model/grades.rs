//! Rounds one word's rates to small whole numbers, which the exact engine can add up.
//!
//! No label is looked at, so the permutation test of the grades is as valid as that of the rates.
//! A word's scale depends only on its [`Spread`], which the shards of a corpus could add up.

/// The highest grade.
pub const LEVELS: u64 = 31;
/// The scale ends at twice the value that one in this many of the word's units reach. Without
/// such a cap, one bursty document would round all the others to 0.
const OUTLYING: usize = 10;
/// A positive float's exponent and this many further bits number its bin: 32 bins to a doubling.
const BIN_BITS: u32 = 5;
const SHIFT: u32 = f64::MANTISSA_DIGITS - 1 - BIN_BITS;

/// A histogram of positive values on fixed logarithmic bins, with their extremes.
struct Spread {
    least: f64,
    most: f64,
    /// From the bin of `least` to that of `most`.
    bins: Vec<u32>,
}

fn bin(value: f64) -> usize {
    (value.to_bits() >> SHIFT) as usize
}

impl Spread {
    fn of(values: &[f64]) -> Option<Self> {
        // Positive floats are ordered as their bits are, which compare faster.
        let keys = || values.iter().map(|value| value.to_bits());
        let (least, most) = (f64::from_bits(keys().min()?), f64::from_bits(keys().max()?));
        let mut bins = vec![0; bin(most) - bin(least) + 1];
        for &value in values {
            bins[bin(value) - bin(least)] += 1;
        }
        Some(Self { least, most, bins })
    }

    /// The lower edge of the bin that holds the value with `above` values before it, from the top.
    fn edge_below(&self, above: usize) -> f64 {
        let mut seen = 0;
        let place = self.bins.iter().rposition(|&values| {
            seen += values as usize;
            seen > above
        });
        f64::from_bits(((bin(self.least) + place.unwrap_or(0)) as u64) << SHIFT)
    }
}

/// Turns the bits of a word's positive values, such as its rates, into grades, and returns the
/// lowest. The rest of the `units` have 0.
pub fn grade(scores: &mut [u64], units: usize) -> u64 {
    let Some(spread) = Spread::of(bytemuck::cast_slice(scores)) else { return 0 };
    let low = if scores.len() == units { spread.least } else { 0.0 };
    let high = spread.most.min(2.0 * spread.edge_below((scores.len() - 1) / OUTLYING));
    // Values that differ only by rounding must not be spread over the whole scale.
    let per_value = LEVELS as f64 / (high - low).max(high * 1e-9);
    let grade = |value: f64| ((value.min(high) - low) * per_value + 0.5) as i64 as u64;
    for score in scores {
        *score = grade(f64::from_bits(*score));
    }
    grade(spread.least)
}

/// Turns positive `values` into twice their midranks, less that of the rest of the `rows`, which
/// have 0. Values in one bin tie.
pub fn rank(values: &mut [f64], rows: usize) {
    let Some(spread) = Spread::of(values) else { return };
    let mut below = rows - values.len();
    let ranks: Vec<f64> = (spread.bins.iter())
        .map(|&tied| {
            below += 2 * tied as usize;
            (below - tied as usize) as f64
        })
        .collect();
    for value in values {
        *value = ranks[bin(*value) - bin(spread.least)];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grade(values: &[f64], units: usize) -> Vec<u64> {
        let mut scores = bytemuck::cast_slice(values).to_vec();
        let lowest = super::grade(&mut scores, units);
        assert_eq!(lowest, scores.iter().copied().min().unwrap_or(0));
        scores
    }

    #[test]
    fn the_scale_starts_at_zero_unless_every_unit_has_the_word() {
        assert_eq!(grade(&[1.0, 2.0, 4.0], 4), [8, 16, 31]);
        assert_eq!(grade(&[1.0, 2.0, 4.0], 3), [0, 10, 31]);
        assert_eq!(grade(&[0.1 + 0.2, 0.3], 2), [0, 0]);
        assert!(grade(&[], 2).is_empty());
    }

    #[test]
    fn a_bursty_document_does_not_flatten_the_rest() {
        let mut rates = vec![1.0; 20];
        rates.push(1000.0);
        assert_eq!(grade(&rates, 50)[19..], [16, LEVELS]);
    }

    #[test]
    fn ranks_tie_within_a_bin() {
        let mut values = [4.0, 1.0, 1.01, 2.0];
        rank(&mut values, 6);
        assert_eq!(values.map(|rank| rank as u64), [9, 4, 4, 7]);
    }
}
