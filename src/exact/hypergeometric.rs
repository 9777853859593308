//! Hypergeometric probabilities whose logarithms stay accurate for billions of units.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use crate::model::g2;

/// The most units whose subsets are counted in floats. Counts then stay below 2^400.
pub const MOST_MARKED: i64 = 400;
/// The least tail that such counts give. Chances that underflow take less than 1e-187 from it.
pub const LEAST_COUNTED: f64 = 1e-170;

/// ln n! - (n ln n - n): what is left of a factorial once G² has taken the large terms.
fn stirling(n: i64) -> f64 {
    static SMALL: LazyLock<[f64; 24]> = LazyLock::new(|| {
        std::array::from_fn(|n| {
            (1..=n).map(|i| i as f64 / n as f64).product::<f64>().ln() + n as f64
        })
    });
    SMALL.get(n as usize).copied().unwrap_or_else(|| {
        let (n, square) = (n as f64, (n as f64).powi(-2));
        let terms = [1188.0, -1680.0, 1260.0, -360.0, 12.0];
        0.5 * (TAU * n).ln() + terms.iter().fold(0.0, |sum, term| sum * square + 1.0 / term) / n
    })
}

/// ln P(k heads in n tosses) for a coin that shows heads with probability k / n.
pub fn ln_binomial_peak(n: i64, k: i64) -> f64 {
    stirling(n) - stirling(k) - stirling(n - k)
}

/// The number of marked units among those drawn without replacement.
#[derive(Clone, Copy)]
pub struct Hypergeometric {
    pub units: i64,
    pub marked: i64,
    pub drawn: i64,
}

impl Hypergeometric {
    /// The possible numbers.
    pub fn support(self) -> std::ops::RangeInclusive<i64> {
        (self.drawn + self.marked - self.units).max(0)..=self.marked.min(self.drawn)
    }

    /// ln P(X = x) for a possible `x`: minus half of the table's G², and Stirling's remainders.
    pub fn ln_probability(self, x: i64) -> f64 {
        let Self { units, marked, drawn } = self;
        let g2 = g2::signed(x as f64, drawn as f64, (marked - x) as f64, (units - drawn) as f64);
        ln_binomial_peak(drawn, x) + ln_binomial_peak(units - drawn, marked - x)
            - ln_binomial_peak(units, marked)
            - g2.abs() / 2.0
    }

    /// By its size, the chance that the marked units that are drawn are just a given subset.
    pub fn subset_chances(self) -> Vec<f64> {
        let Self { units, marked, drawn } = self;
        if 2 * drawn > units {
            // Starting from the other end, no term overflows.
            let mut chances = Self { drawn: units - drawn, ..self }.subset_chances();
            chances.reverse();
            return chances;
        }
        let mut chances = vec![0.0; marked as usize + 1];
        let (mut chance, mut subsets, mut all) = (1.0, 1.0, 0.0);
        for size in 0..=*self.support().end() {
            if self.support().contains(&size) {
                (chances[size as usize], all) = (chance, all + chance * subsets);
                chance *= (drawn - size) as f64 / (units - marked - drawn + size + 1) as f64;
            }
            subsets *= (marked - size) as f64 / (size + 1) as f64;
        }
        chances.into_iter().map(|chance| chance / all).collect()
    }

    /// P(X > x) / P(X = x), for a possible `x` above the mean, where the terms only fall.
    pub fn beyond(self, mut x: i64) -> f64 {
        let Self { units, marked, drawn } = self;
        let (mut term, mut sum) = (1.0, 0.0);
        while term > 1e-18 * sum {
            term *= (marked - x) as f64 * (drawn - x) as f64
                / ((x + 1) as f64 * (units - marked - drawn + x + 1) as f64);
            sum += term;
            x += 1;
        }
        sum
    }
}
