//! Whether a tilted sum is smooth enough for the saddlepoint.
//!
//! The exact tail is an integral of the tilted characteristic function over frequencies, divided
//! by about the frequency. The saddlepoint stands for the peak at 0. If the sum falls in lumps, as
//! it does with few or outlying values, the function has further peaks, which this looks for.

use std::f64::consts::PI;

use super::saddlepoint::Tilted;
use super::table::{Table, Tables, units};

/// A further peak may add or take away this share of the tail.
const HARMLESS: f64 = 0.06;
/// Frequencies are in units of 1 / deviation. The peak at 0 ends here, and no peak is narrower
/// than the spacing.
const FIRST: f64 = 3.0;
const SPACING: f64 = 1.5;
/// So few units with a score hardly compete for values, and the columns' totals do not matter.
const FEW_UNITS: f64 = 8.0;

/// The largest score times the widest gap in the values. No two lumps are further apart.
pub fn widest_gap(tables: &Tables) -> f64 {
    let widest = |table: &Table| {
        let gaps = table.values.windows(2).map(|pair| pair[1].value - pair[0].value);
        gaps.max().unwrap_or(0) * table.scores[table.scores.len() - 1].value
    };
    tables.strata.iter().map(widest).max().unwrap_or(1) as f64
}

/// Whether a further peak is high enough to matter.
pub fn is_lumpy(tables: &Tables, strata: &[Tilted], tilt: f64, deviation: f64) -> bool {
    let period = widest_gap(tables);
    // The density over the tail: the tilt far out, and that of a normal law at the mean.
    let hazard = tilt.max(0.8 / deviation);
    // The correction for continuity has taken the peaks that are due to the lattice itself.
    let end = (hazard / HARMLESS).min(PI / tables.step());
    let held: f64 = tables.strata.iter().map(|table| units(&table.scores[1..])).sum();
    let start = (2.0 * PI / period - FIRST / deviation).max(FIRST / deviation);
    let frequencies = (0..).map(|number| start + f64::from(number) * SPACING / deviation);
    frequencies.take_while(|&frequency| frequency < end).any(|frequency| {
        let least = HARMLESS * frequency / hazard;
        reaches(strata.iter().flat_map(|table| table.rows_at(frequency)), least)
            || (held > FEW_UNITS
                && reaches(strata.iter().flat_map(|table| table.columns_at(frequency)), least))
    })
}

/// Whether the product of factors that are at most 1 is at least `least`.
fn reaches(mut factors: impl Iterator<Item = f64>, least: f64) -> bool {
    factors.try_fold(1.0, |all, own| Some(all * own).filter(|&all| all >= least)).is_some()
}

/// The modulus of the characteristic function of `draws` independent (weight, angle) draws.
fn modulus(outcomes: impl Iterator<Item = (f64, f64)>, draws: f64) -> f64 {
    let (mut total, mut re, mut im) = (0.0, 0.0, 0.0);
    for (weight, angle) in outcomes {
        let (sine, cosine) = angle.sin_cos();
        (total, re, im) = (total + weight, re + weight * cosine, im + weight * sine);
    }
    ((re * re + im * im) / (total * total)).powf(draws / 2.0)
}

/// The function is hard to find with both margins fixed. It is found with either fixed alone.
impl Tilted {
    fn rows_at(&self, frequency: f64) -> impl Iterator<Item = f64> {
        let rows = self.rows.iter().zip(self.chances.chunks_exact(self.values.len()));
        rows.filter(|(row, _)| row.0 != 0.0).map(move |(&(score, units), chances)| {
            let cells = chances.iter().zip(&self.units).map(|(chance, units)| chance * units);
            modulus(cells.zip(self.values.iter().map(|value| frequency * score * value)), units)
        })
    }

    fn columns_at(&self, frequency: f64) -> impl Iterator<Item = f64> {
        let width = self.values.len();
        // Values are measured from the median, which an outlier does not move.
        let mut left = self.units.iter().sum::<f64>() / 2.0;
        let median = self
            .units
            .iter()
            .take_while(|&units| {
                left -= units;
                left > 0.0
            })
            .count();
        (0..width).filter(move |&at| at != median && self.units[at] > 0.0).map(move |at| {
            let value = self.values[at] - self.values[median];
            let chances = self.chances[at..].iter().step_by(width).copied();
            let angles = self.rows.iter().map(|row| frequency * row.0 * value);
            modulus(chances.zip(angles), self.units[at])
        })
    }
}
