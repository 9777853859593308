//! Exponential tilting: a model in which the observed sum is typical.
//!
//! Let each unit join the target on its own, with log odds `intercept + slope * value`. Given
//! that each urn supplies its number of draws, every arrangement with the same sum is then
//! equally likely, whatever the slope and the intercepts. Newton's method chooses them so that
//! the expected draws and sum are the observed ones. Any choice is exact; this one is efficient.

use super::hypergeometric::ln_binomial_peak;
use super::{Budget, Law, OverBudget};
use crate::model::g2::deviance;

/// A class of units under the tilted model.
#[derive(Clone, Copy)]
pub struct Coin {
    pub value: i64,
    pub units: i64,
    /// Whether a unit is likelier in the target than out of it.
    pub is_likely: bool,
    /// The probability of its rarer outcome, which keeps its digits where 1 - p would not.
    pub rare: f64,
}

impl Coin {
    /// The variance of the number of units that join.
    pub fn variance(&self) -> f64 {
        self.units as f64 * self.rare * (1.0 - self.rare)
    }

    /// The [`proxy`] of that number.
    pub fn proxy(&self) -> f64 {
        self.units as f64 * proxy(self.rare)
    }
}

/// The variance of a normal law whose moment generating function, about its mean, is nowhere below
/// that of a coin whose rarer outcome has this chance (Kearns and Saul 1998).
pub fn proxy(rare: f64) -> f64 {
    let bias = 1.0 - 2.0 * rare;
    if bias > 1e-3 { bias / (2.0 * ((1.0 - rare) / rare).ln()) } else { 0.25 }
}

/// An urn under the tilted model.
#[derive(Clone)]
pub struct TiltedUrn {
    pub coins: Vec<Coin>,
    pub drawn: i64,
    /// The variance of K, the number of units that join.
    pub variance: f64,
    /// The expected K less the draws.
    pub surplus: f64,
    /// The regression of the sum on K.
    pub centre: f64,
    /// The log odds at the value `pivot`, less those of `share`.
    intercept: f64,
    /// Where a steep tilt parts the certain units from the impossible ones.
    pivot: i64,
    share: f64,
}

/// A law under the tilted model.
#[derive(Clone)]
pub struct Tilted {
    pub urns: Vec<TiltedUrn>,
    pub slope: f64,
    /// The variance of the sum, once the regressions on K are taken out.
    pub variance: f64,
    /// The expected sum less the observed one, likewise.
    pub surplus: f64,
    /// The logarithm of Chernoff's bound on the observed draws and sum, which the tilt minimizes.
    ln_bound: f64,
}

impl Tilted {
    /// Tilts `law` to `sum`, which lies strictly inside its support. `None` if that fails.
    pub fn to(law: &Law, sum: i64, budget: &mut Budget) -> Result<Option<Self>, OverBudget> {
        /// The squared distance from the target, in standard deviations, that is close enough.
        const CLOSE_ENOUGH: f64 = 0.05;
        let mut tilted = Self::untilted(law);
        tilted.update(sum);
        let (mut trial, mut length) = (tilted.clone(), 1.0);
        for _ in 0..400 {
            let of_urns = tilted.urns.iter().map(|urn| urn.surplus.powi(2) / urn.variance);
            let distance = of_urns.sum::<f64>() + tilted.surplus.powi(2) / tilted.variance;
            if distance < CLOSE_ENOUGH {
                return Ok(Some(tilted));
            }
            budget.spend(150.0 * law.classes() as f64)?;
            let slope_step = tilted.surplus / tilted.variance;
            trial.slope = tilted.slope - length * slope_step;
            for (trial, urn) in trial.urns.iter_mut().zip(&tilted.urns) {
                let step = urn.surplus / urn.variance - urn.centre * slope_step;
                trial.intercept = urn.intercept - length * step;
            }
            trial.update(sum);
            // Without a sufficient decrease, one long step can make every unit certain.
            if trial.ln_bound <= tilted.ln_bound - 0.3 * length * distance {
                std::mem::swap(&mut tilted, &mut trial);
                length = (4.0 * length).min(1.0);
            } else {
                length /= 2.0;
            }
        }
        Ok(None)
    }

    /// ln of P(S = s) over the tilted probability of the same draws and sum, at the observed `s`.
    pub fn ln_ratio(&self) -> f64 {
        let ln_peak = |urn: &TiltedUrn| {
            ln_binomial_peak(urn.coins.iter().map(|coin| coin.units).sum(), urn.drawn)
        };
        self.ln_bound - self.urns.iter().map(ln_peak).sum::<f64>()
    }

    fn untilted(law: &Law) -> Self {
        let urns = law.0.iter().map(|urn| TiltedUrn {
            coins: (urn.classes.iter())
                .map(|class| Coin {
                    value: class.value,
                    units: class.units,
                    is_likely: false,
                    rare: 0.0,
                })
                .collect(),
            drawn: urn.drawn,
            variance: 0.0,
            surplus: 0.0,
            centre: 0.0,
            intercept: 0.0,
            pivot: urn.pivot().0.value,
            share: urn.drawn as f64 / urn.units() as f64,
        });
        Self { urns: urns.collect(), slope: 0.0, variance: 0.0, surplus: 0.0, ln_bound: 0.0 }
    }

    /// Recomputes everything from the slope and the intercepts.
    fn update(&mut self, sum: i64) {
        // The certain part of each surplus is kept in integers, so that it cancels exactly.
        let (mut certain_sum, mut random_sum, mut explained) = (-sum, 0.0, 0.0);
        (self.variance, self.ln_bound) = (0.0, 0.0);
        for urn in &mut self.urns {
            let (mut certain_units, mut random_units, mut covariance) = (-urn.drawn, 0.0, 0.0);
            let (share, log_odds) =
                (urn.share, (urn.share / (1.0 - urn.share)).ln() + urn.intercept);
            certain_sum += urn.drawn * urn.pivot;
            urn.variance = 0.0;
            for coin in &mut urn.coins {
                let (value, units) = (coin.value - urn.pivot, coin.units as f64);
                let log_odds = log_odds + self.slope * value as f64;
                let odds = (-log_odds.abs()).exp();
                (coin.is_likely, coin.rare) = (log_odds > 0.0, odds / (1.0 + odds));
                if coin.is_likely {
                    certain_units += coin.units;
                    certain_sum += coin.units * value;
                }
                let random = units * if coin.is_likely { -coin.rare } else { coin.rare };
                random_units += random;
                random_sum += random * value as f64;
                urn.variance += coin.variance();
                covariance += coin.variance() * value as f64;
                self.ln_bound -=
                    units * divergence(coin.rare, if coin.is_likely { 1.0 - share } else { share });
            }
            urn.surplus = certain_units as f64 + random_units;
            urn.centre = covariance / urn.variance;
            self.variance += urn
                .coins
                .iter()
                .map(|coin| coin.variance() * urn.residual(coin).powi(2))
                .sum::<f64>();
            self.ln_bound += urn.intercept * urn.surplus;
            explained += urn.centre * urn.surplus;
        }
        let surplus = certain_sum as f64 + random_sum;
        self.ln_bound += self.slope * surplus;
        self.surplus = surplus - explained;
    }
}

impl TiltedUrn {
    /// A coin's value less the regression on K.
    pub fn residual(&self, coin: &Coin) -> f64 {
        (coin.value - self.pivot) as f64 - self.centre
    }
}

/// The Kullback-Leibler divergence of a coin with probability `p` from one with `q`.
fn divergence(p: f64, q: f64) -> f64 {
    deviance(p, q, p - q) + deviance(1.0 - p, 1.0 - q, q - p)
}
