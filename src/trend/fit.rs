//! A word's log-linear trend: its slope with an interval, and the guard against drifting lengths.
//!
//! A unit's expected count is its size times e^(level + slope value), with a level for each
//! stratum. The tokens are then taken to be fewer by their dispersion about that fit.

use super::exposure::Exposure;
use super::normal;
use crate::model::design::Design;
use crate::model::scores::Column;

/// A residual understates a unit's variance by its leverage, which counts up to this.
const MOST_LEVERAGE: f64 = 0.9;

/// What is found for one word. Slopes are of the logarithm of its rate.
pub struct Fit {
    /// Infinite if all its tokens are at one end, and NaN if its strata have one value each.
    pub slope: f64,
    /// The ends of the slope's interval.
    pub interval: [f64; 2],
    /// The logarithm of the guard's tail, on the side of the slope.
    pub ln_guard: f64,
}

/// The units' values and sizes.
pub struct Model<'a> {
    design: &'a Design<'a>,
    units: Vec<Unit>,
    /// Each stratum's sizes, and its squared sizes times their inflation.
    strata: Vec<[Exposure; 2]>,
    /// The values were divided by this.
    scale: f64,
    /// The least distance between two values of a stratum.
    gap: f64,
}

#[derive(Clone, Copy, Default)]
struct Unit {
    /// From -1 to 1, about the middle of its stratum.
    value: f64,
    size: f64,
    /// What its squared residual is multiplied by.
    inflation: f64,
}

/// A word's tokens.
struct Tokens<'a> {
    model: &'a Model<'a>,
    /// (stratum, tokens) for each stratum that has any, by rising stratum.
    held: Vec<(usize, f64)>,
}

impl<'a> Model<'a> {
    /// The model of units with these values and sizes.
    pub fn new(design: &'a Design<'a>, values: &[f64], sizes: &[u64]) -> Self {
        let (mut units, mut scale) = (vec![Unit::default(); values.len()], f64::MIN_POSITIVE);
        let members = || design.strata.iter().map(|own| own.units.iter().map(|&at| at as usize));
        for own in members() {
            let low = own.clone().map(|at| values[at]).fold(f64::INFINITY, f64::min);
            let high = own.clone().map(|at| values[at]).fold(f64::NEG_INFINITY, f64::max);
            scale = scale.max(high / 2.0 - low / 2.0);
            for at in own {
                (units[at].value, units[at].size) =
                    (values[at] - low.midpoint(high), sizes[at] as f64);
            }
        }
        for unit in &mut units {
            unit.value /= scale;
        }
        let exposures = |units: &[Unit], weight: fn(Unit) -> f64| -> Vec<Exposure> {
            let point = |at: usize| (units[at].value, weight(units[at]));
            members().map(|own| Exposure::new(own.map(point).collect())).collect()
        };
        let plain = exposures(&units, |unit| unit.size);
        let level: Vec<_> = plain.iter().map(|exposure| exposure.at(0.0)).collect();
        let spread: f64 = level.iter().map(|own| own.ln_total.exp() * own.variance).sum();
        for (unit, &stratum) in units.iter_mut().zip(design.stratum_of) {
            let own = level[stratum as usize];
            let share = (-own.ln_total).exp() + (unit.value - own.mean).powi(2) / spread;
            unit.inflation = (1.0 - (unit.size * share).min(MOST_LEVERAGE)).powi(-2);
        }
        let pairs = plain.iter().flat_map(|exposure| exposure.points.windows(2));
        let gap = pairs.map(|pair| pair[1].0 - pair[0].0).fold(2.0, f64::min);
        let squared = exposures(&units, |unit| unit.size * unit.size * unit.inflation);
        let strata = plain.into_iter().zip(squared).map(Into::into).collect();
        Self { design, units, strata, scale, gap }
    }

    /// A slope so steep that only the units at one end count.
    fn steepest(&self) -> f64 {
        (50.0 / self.gap).min(1e7)
    }

    /// The fit to a word's `counts`, with an interval that reaches `z` standard errors.
    pub fn fit(&self, counts: &Column, z: f64) -> Fit {
        let tokens = Tokens::of(self, counts);
        let sum = counts.entries().map(|(at, count)| count as f64 * self.units[at].value).sum();
        let [ln_flat, expected, variance] = tokens.cumulants(0.0);
        if variance <= 0.0 {
            return Fit { slope: f64::NAN, interval: [f64::NAN; 2], ln_guard: 0.0 };
        }
        let (slope, steepest) =
            (tokens.slope_for(sum, (sum - expected) / variance), self.steepest());
        let dispersion = tokens.dispersion(counts, slope);

        // The interval holds the slopes whose likelihood is not too far below the greatest.
        let [ln_total, _, information] = tokens.cumulants(slope);
        let least = slope * sum - ln_total - dispersion * z * z / 2.0;
        let interval = [-1.0, 1.0].map(|side| {
            let start = slope + side * z * (dispersion / information).sqrt();
            let start = if start.abs() < steepest { start } else { 0.0 };
            side * root([side * slope, steepest], side * start, |beyond| {
                let [ln_total, mean, _] = tokens.cumulants(side * beyond);
                [least - side * beyond * sum + ln_total, side * (mean - sum)]
            })
        });

        // The guard counts ties, and so starts half a step nearer to what is expected.
        let excess = (sum - expected).abs() - dispersion * self.gap / 2.0;
        let mut ln_guard = 0.5_f64.ln();
        if excess > 0.05 * (dispersion * variance).sqrt() {
            let sum = expected + excess.copysign(sum - expected);
            let tilt = tokens.slope_for(sum, (sum - expected) / variance);
            let [ln_total, _, variance] = tokens.cumulants(tilt);
            let w = (2.0 * (tilt * sum - ln_total + ln_flat) / dispersion).sqrt();
            let u = 2.0 * (tilt.abs() * self.gap / 2.0).sinh() / self.gap;
            ln_guard = normal::ln_tail(w, (u * (variance / dispersion).sqrt()).ln()).min(ln_guard);
        }
        let unscaled =
            |own: f64| if own.abs() < steepest { own / self.scale } else { own * f64::INFINITY };
        Fit { slope: unscaled(slope), interval: interval.map(unscaled), ln_guard }
    }
}

impl<'a> Tokens<'a> {
    fn of(model: &'a Model, counts: &Column) -> Self {
        if model.strata.len() == 1 {
            return Self { model, held: vec![(0, counts.total() as f64)] };
        }
        let stratum_of = model.design.stratum_of;
        let entry = |(unit, count): (usize, u64)| (stratum_of[unit] as usize, count as f64);
        let mut held: Vec<(usize, f64)> = counts.entries().map(entry).collect();
        held.sort_by_key(|own| own.0);
        let merged = |own: &[(usize, f64)]| (own[0].0, own.iter().map(|entry| entry.1).sum());
        Self { model, held: held.chunk_by(|a, b| a.0 == b.0).map(merged).collect() }
    }

    /// The cumulant function of the sum of the tokens' values, and its first two derivatives.
    fn cumulants(&self, slope: f64) -> [f64; 3] {
        self.held.iter().fold([0.0; 3], |[ln_total, mean, variance], &(stratum, tokens)| {
            let own = self.model.strata[stratum][0].at(slope);
            [
                ln_total + tokens * own.ln_total,
                mean + tokens * own.mean,
                variance + tokens * own.variance,
            ]
        })
    }

    /// The slope at which the tokens' values are expected to add up to `sum`.
    fn slope_for(&self, sum: f64, guess: f64) -> f64 {
        let (strata, steepest) = (&self.model.strata, self.model.steepest());
        let (end, tokens) = self.held.iter().fold((0.0, 0.0), |sums, &(stratum, tokens)| {
            (sums.0 + tokens * strata[stratum][0].end(guess), sums.1 + tokens)
        });
        if (end - sum).abs() <= 1e-12 * tokens {
            return steepest.copysign(guess);
        }
        root([-steepest, steepest], guess, |slope| {
            let [_, mean, variance] = self.cumulants(slope);
            [mean - sum, variance]
        })
    }

    /// How many times more the counts vary about the fit than independent tokens would. It is
    /// found for the total and for the slope, which the units at the ends decide, and is at least 1.
    fn dispersion(&self, counts: &Column, slope: f64) -> f64 {
        let Model { design, units, strata, .. } = self.model;
        let fitted: Vec<_> = self.held.iter().map(|own| strata[own.0][0].at(slope)).collect();
        // The squared residuals of all units as if they had no tokens, and then the difference.
        let (mut squares, mut independent) = ([0.0; 2], [0.0; 2]);
        for (&(stratum, tokens), fit) in self.held.iter().zip(&fitted) {
            let own = strata[stratum][1].at(2.0 * slope);
            let total = tokens * tokens * (own.ln_total - 2.0 * fit.ln_total).exp();
            let spread = own.variance + (own.mean - fit.mean).powi(2);
            squares = [squares[0] + total, squares[1] + total * spread];
            independent = [independent[0] + tokens, independent[1] + tokens * fit.variance];
        }
        for (at, count) in counts.entries() {
            let place = self.held.partition_point(|own| own.0 < design.stratum_of[at] as usize);
            let (unit, fit, count) = (units[at], fitted[place], count as f64);
            let expected =
                self.held[place].1 * unit.size * (slope * unit.value - fit.ln_total).exp();
            let added = unit.inflation * count * (count - 2.0 * expected);
            squares = [squares[0] + added, squares[1] + added * (unit.value - fit.mean).powi(2)];
        }
        let has_spread = independent[1] > 1e-9 * independent[0];
        let of_slope = if has_spread { squares[1] / independent[1] } else { 1.0 };
        (squares[0] / independent[0]).max(of_slope).max(1.0)
    }
}

/// Where a rising function, given with its derivative, is 0: Newton's method within a bracket.
fn root([mut low, mut high]: [f64; 2], start: f64, f: impl Fn(f64) -> [f64; 2]) -> f64 {
    let mut x = start.clamp(low, high);
    for _ in 0..200 {
        let [value, derivative] = f(x);
        *(if value < 0.0 { &mut low } else { &mut high }) = x;
        let next = x - value / derivative;
        // The error after a step of Newton's is about the square of the step.
        if (next - x).abs() <= 1e-6 * (1.0 + x.abs()) && (low..=high).contains(&next) {
            return next;
        }
        if high - low <= 1e-12 * (1.0 + x.abs()) {
            return high;
        }
        // A bracket may span many powers of ten, and the root is seldom far from 0.
        let middle = || low.asinh().midpoint(high.asinh()).sinh();
        x = if low < next && next < high { next } else { middle() };
    }
    x
}
