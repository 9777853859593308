//! Weighted values under an exponential tilt, in a time that does not grow with their number.
//!
//! Every word's fit asks about the same values at slopes of its own. So Taylor series about evenly
//! spaced slopes are worked out when they are first needed, and shared.

use std::sync::OnceLock;

/// Series are kept for the even slopes up to this one, to either side.
const STEEPEST: f64 = 128.0;
/// No slope is further than 1 from its series, and 1/18! is below the precision of a float.
const TERMS: usize = 18;
/// So few values are summed faster than a series.
const FEW: usize = 6;
/// Values whose tilt is this many factors of e below the greatest add nothing.
const NEGLIGIBLE: f64 = 80.0;

/// The weights times e^(slope value).
#[derive(Clone, Copy)]
pub struct Moments {
    /// The logarithm of their total.
    pub ln_total: f64,
    pub mean: f64,
    pub variance: f64,
}

/// Values from -1 to 1, with positive weights.
pub struct Exposure {
    /// (value, weight), by rising value.
    pub points: Vec<(f64, f64)>,
    /// The tilted sums of the values' powers.
    series: Vec<OnceLock<Box<[f64; TERMS + 2]>>>,
}

impl Exposure {
    pub fn new(mut points: Vec<(f64, f64)>) -> Self {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let merged = |same: &[(f64, f64)]| (same[0].0, same.iter().map(|point| point.1).sum());
        let points: Vec<_> = points.chunk_by(|a, b| a.0 >= b.0).map(merged).collect();
        let series = if points.len() > FEW { STEEPEST as usize + 1 } else { 0 };
        Self { points, series: vec![OnceLock::new(); series] }
    }

    /// The lowest value for a negative `slope`, and otherwise the highest.
    pub fn end(&self, slope: f64) -> f64 {
        self.points[if slope < 0.0 { 0 } else { self.points.len() - 1 }].0
    }

    pub fn at(&self, slope: f64) -> Moments {
        let (origin, sums) = if self.series.is_empty() || slope.abs() > STEEPEST {
            (self.end(slope), self.summed(slope))
        } else {
            (0.0, self.expanded(slope))
        };
        let mean = sums[1] / sums[0];
        Moments {
            ln_total: slope * origin + sums[0].ln(),
            mean: origin + mean,
            variance: (sums[2] / sums[0] - mean * mean).max(0.0),
        }
    }

    /// The tilted sums of the powers 0 to 2 of the distances from the favoured end.
    fn summed(&self, slope: f64) -> [f64; 3] {
        let (end, mut sums) = (self.end(slope), [0.0; 3]);
        let mut add = |&(value, weight): &(f64, f64)| {
            let (distance, exponent) = (value - end, slope * (value - end));
            let own = weight * exponent.exp();
            sums = [sums[0] + own, sums[1] + own * distance, sums[2] + own * distance * distance];
            exponent > -NEGLIGIBLE
        };
        let mut points = self.points.iter();
        _ = if slope < 0.0 { points.all(&mut add) } else { points.rev().all(&mut add) };
        sums
    }

    /// The tilted sums of the powers 0 to 2 of the values.
    fn expanded(&self, slope: f64) -> [f64; 3] {
        let index = (slope.midpoint(STEEPEST) + 0.5) as usize;
        let centre = 2.0 * index as f64 - STEEPEST;
        let powers = self.series[index].get_or_init(|| {
            let mut powers = [0.0; TERMS + 2];
            for &(value, weight) in &self.points {
                let mut term = weight * (centre * value).exp();
                for power in &mut powers {
                    *power += term;
                    term *= value;
                }
            }
            Box::new(powers)
        });
        let ([mut total, mut first, mut second], mut factor) = ([0.0; 3], 1.0);
        for n in 0..TERMS {
            total += factor * powers[n];
            first += factor * powers[n + 1];
            second += factor * powers[n + 2];
            factor *= (slope - centre) * (n as f64 + 1.0).recip();
        }
        [total, first, second]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_agree_with_plain_sums() {
        let points = (0..50).map(|i| (f64::from(i * i) / 1250.0 - 1.0, f64::from(i % 7 + 1)));
        let exposure = Exposure::new(points.collect());
        for slope in [-128.0, -40.9, -1.0, 0.0, 0.3, 7.0, 127.2] {
            let (found, [total, first, _]) = (exposure.at(slope), exposure.summed(slope));
            let end = exposure.end(slope);
            assert!((found.ln_total - slope * end - total.ln()).abs() < 1e-12);
            assert!((found.mean - end - first / total).abs() < 1e-13);
        }
    }
}
