//! Skovgaard's double saddlepoint for the sum of score times value.
//!
//! Each column of a table is taken as a multinomial over its rows, and the tail is conditioned on
//! the rows' totals. Newton's method finds an offset for each row, and one tilt for all tables,
//! under which the expected totals and the expected sum are the observed ones. Either margin may
//! serve as the rows, with the same result, so the shorter one does.
//!
//! The vector loops neither fuse nor reorder operations, so all instruction sets agree.

use std::f64::consts::{LN_2, LOG2_E, TAU};

use fearless_simd::{Level, dispatch};

use super::table::{Table, Tables, mean, squares, units};
use super::{lumps, normal};
use crate::exact::Tails;

/// The formula is 0/0 at the mean, so it is used no nearer than so many standard deviations.
const NEAREST: f64 = 0.05;
/// With more, a tail near the mean may be off by over a quarter.
const MOST_SKEWNESS: f64 = 1.8;
const MOST_STEPS: usize = 100;
/// Columns are padded to a multiple of this with ones that have no units.
const LANES: usize = 4;

/// An approximation, and whether it passed its checks.
pub struct Approximation {
    pub tails: Tails,
    pub is_trusted: bool,
}

/// One table under a tilt.
pub struct Tilted {
    /// Each row's score and units. The last row is the fullest, and has the score 0.
    pub rows: Vec<(f64, f64)>,
    /// Each column's value, less the mean.
    pub values: Vec<f64>,
    /// Each column's units.
    pub units: Vec<f64>,
    /// For each row in turn, its chance in each column.
    pub chances: Vec<f64>,
    /// Each row's log odds without a tilt.
    odds: Vec<f64>,
    offsets: Vec<f64>,
    /// Newton's step for the offsets.
    steps: Vec<f64>,
    /// The upper triangle of the Hessian, with the tilt last and then the gradient.
    system: Vec<f64>,
    scratch: Vec<f64>,
}

/// The cumulant function less the observed point, and its derivatives with the offsets eliminated.
#[derive(Clone, Copy, Default)]
struct Point {
    height: f64,
    slope: f64,
    curvature: f64,
    /// Twice the fall in height that better offsets promise.
    gain: f64,
    /// The logarithm of the offsets' determinant over that without a tilt.
    ln_determinant: f64,
}

/// The tails of a sum that is not below its mean. `None` if Newton's method fails.
pub fn tails(level: Level, tables: &Tables) -> Option<Approximation> {
    let (deviation, step) = (tables.variance().sqrt(), tables.step());
    let wanted = tables.excess - step / 2.0;
    let excess = wanted.max(NEAREST * deviation);
    let mut strata = Vec::new();
    let (tilt, point) = dispatch!(level, _simd => solve(tables, excess, &mut strata))?;

    let (w, ln_spread) =
        ((-2.0 * point.height).sqrt(), point.curvature.ln().midpoint(point.ln_determinant));
    let ln_u = (2.0 * (tilt * step / 2.0).sinh() / step).ln() + ln_spread;
    let (ln_tail, ln_density) = (normal::ln_tail(w, ln_u), normal::ln_density(w) - ln_spread);
    let upper = ln_tail + ((excess - wanted) * (ln_density - ln_tail).exp()).ln_1p();
    let beyond = upper.exp() - step * (ln_density - tilt * step / 2.0).exp();
    let tails = Tails { upper, lower: (-beyond.max(0.0)).ln_1p() };

    // Near the mean, the formula's second term is a sixth of the skewness.
    let is_skewed = w < 1.0 && ((-ln_u).exp() - w.recip()).abs() > MOST_SKEWNESS / 6.0;
    // A little further out, a skewed sum's tail may rest on whether one unit has an outlying value.
    let has_outlier =
        w < 2.5 && ln_u.exp() > 1.13 * w && lumps::widest_gap(tables) > deviation / 2.0;
    let is_lumpy = || lumps::is_lumpy(tables, &strata, tilt, point.curvature.sqrt());
    Some(Approximation {
        tails,
        is_trusted: upper < 0.0 && !is_skewed && !has_outlier && !is_lumpy(),
    })
}

/// The tilt at which the expected sum is `excess` above the mean, and the point there.
#[inline(always)]
fn solve(tables: &Tables, excess: f64, strata: &mut Vec<Tilted>) -> Option<(f64, Point)> {
    // The first step, from no tilt at all, is the one that would be right for a normal law.
    let mut step = -excess / tables.variance();
    strata.extend(tables.strata.iter().map(|table| Tilted::new(table, step)));
    let (mut tilt, mut height, mut share) = (0.0, 0.0, 1.0);
    for _ in 0..MOST_STEPS {
        let tried = tilt - share * step;
        let mut point = Point { height: -tried * excess, slope: -excess, ..Point::default() };
        for table in &mut *strata {
            table.add_to(&mut point, tried, share);
        }
        let gain = point.gain + point.slope * point.slope / point.curvature;
        if !(point.height < height && gain.is_finite() && point.curvature > 0.0) {
            share /= 3.0;
            continue;
        }
        (tilt, height, step) = (tried, point.height, point.slope / point.curvature);
        // The formula divides by the root of the height, so a low one needs more digits.
        if gain < 1e-4 * (-height).min(1.0) {
            point.height -= gain / 2.0;
            return Some((tilt - step, point));
        }
        for table in &mut *strata {
            table.advance(share, step);
        }
        share = 1.0;
    }
    None
}

impl Tilted {
    /// The table without a tilt, and with the steps that would suit a normal law at `tilt`.
    fn new(table: &Table, tilt: f64) -> Self {
        let mut margins = [&table.scores[..], table.values];
        margins.sort_by_key(|classes| classes.len());
        let [classes, columns] = margins;
        let (all, centre, last) = (units(columns), mean(columns), classes.len() - 1);
        let width = columns.len().next_multiple_of(LANES);
        let (mut values, mut units) = (vec![0.0; width], vec![0.0; width]);
        for (at, class) in columns.iter().enumerate() {
            (values[at], units[at]) = (class.value as f64 - centre, class.units as f64);
        }
        let fullest = (0..=last).max_by_key(|&row| classes[row].units).unwrap_or(last);
        let base = classes[fullest].value as f64;
        let mut rows: Vec<_> =
            classes.iter().map(|class| (class.value as f64 - base, class.units as f64)).collect();
        rows.swap(fullest, last);
        let (middle, scale) = (mean(classes) - base, tilt * tilt * squares(columns) / all / 2.0);
        Self {
            chances: vec![0.0; rows.len() * width],
            odds: rows.iter().map(|row| (row.1 / all).ln()).collect(),
            offsets: vec![0.0; rows.len()],
            steps: rows.iter().map(|row| scale * row.0 * (row.0 - 2.0 * middle)).collect(),
            system: vec![0.0; (rows.len() + 1).pow(2)],
            scratch: vec![0.0; 3 * width],
            rows,
            values,
            units,
        }
    }

    /// Adds this table's part, at `tilt` and with `share` of the offsets' step taken.
    #[inline(always)]
    fn add_to(&mut self, point: &mut Point, tilt: f64, share: f64) {
        point.height += self.weigh(tilt, share);
        self.differentiate();
        let (last, size) = (self.rows.len() - 1, self.rows.len() + 1);
        let (mut squared, mut open) = (1.0, self.units.iter().sum::<f64>());
        for i in 0..last {
            let (done, rest) = self.system.split_at_mut((i + 1) * size);
            let row = &done[i * size..];
            // A pivot that rounding has made negative must fail the step, as one of 0 does.
            let inverse = row[i].max(0.0).recip();
            let units = self.rows[i].1;
            squared *= (softened(row[i]) / softened(units * (open - units) / open)).sqrt();
            open -= units;
            for (j, other) in (i + 1..).zip(rest.chunks_exact_mut(size)) {
                let factor = row[j] * inverse;
                other[j..].iter_mut().zip(&row[j..]).for_each(|(own, by)| *own -= factor * by);
            }
        }
        point.curvature += self.system[last * size + last];
        point.slope += self.system[last * size + last + 1];
        point.gain -= self.system[size * size - 1];
        point.ln_determinant += squared.ln() / 2.0;
    }

    /// Fills in the chances, and returns the table's part of the height.
    #[inline(always)]
    fn weigh(&mut self, tilt: f64, share: f64) -> f64 {
        let width = self.values.len();
        let (peaks, totals) = self.scratch[..2 * width].split_at_mut(width);
        peaks.fill(f64::NEG_INFINITY);
        totals.fill(0.0);
        let mut height = 0.0;
        for (i, row) in self.chances.chunks_exact_mut(width).enumerate() {
            let offset = self.offsets[i] - share * self.steps[i];
            let (odds, slope) = (self.odds[i] + offset, tilt * self.rows[i].0);
            height -= self.rows[i].1 * offset;
            for ((own, peak), value) in row.iter_mut().zip(&mut *peaks).zip(&self.values) {
                *own = odds + slope * value;
                *peak = if *own > *peak { *own } else { *peak };
            }
        }
        for row in self.chances.chunks_exact_mut(width) {
            for ((own, total), peak) in row.iter_mut().zip(&mut *totals).zip(&*peaks) {
                *own = exp(*own - peak);
                *total += *own;
            }
        }
        for ((total, peak), units) in totals.iter_mut().zip(&*peaks).zip(&self.units) {
            height += units * (peak + total.ln());
            *total = total.recip();
        }
        for row in self.chances.chunks_exact_mut(width) {
            row.iter_mut().zip(&*totals).for_each(|(own, scale)| *own *= scale);
        }
        height
    }

    /// Fills in the system from the chances.
    #[inline(always)]
    fn differentiate(&mut self) {
        let (width, last, size) = (self.values.len(), self.rows.len() - 1, self.rows.len() + 1);
        let (means, rest) = self.scratch.split_at_mut(width);
        let (cells, strays) = rest.split_at_mut(width);
        means.fill(0.0);
        for (row, (score, _)) in self.chances.chunks_exact(width).zip(&self.rows) {
            means.iter_mut().zip(row).for_each(|(mean, chance)| *mean += score * chance);
        }
        let (mut curvature, mut slope) = (0.0, 0.0);
        for (i, row) in self.chances.chunks_exact(width).enumerate() {
            let (score, units) = self.rows[i];
            for at in 0..width {
                cells[at] = row[at] * self.units[at];
                strays[at] = (score - means[at]) * self.values[at];
            }
            let (expected, with_tilt) = (dot(row, &self.units), dot(cells, strays));
            for stray in &mut *strays {
                *stray *= *stray;
            }
            curvature += dot(cells, strays);
            slope += score * dot(cells, &self.values);
            let line = &mut self.system[i * size..][..size];
            let others = self.chances[i * width..].chunks_exact(width);
            for (entry, other) in line[i..last].iter_mut().zip(others) {
                *entry = -dot(cells, other);
            }
            line[i] += expected;
            (line[last], line[last + 1]) = (with_tilt, expected - units);
        }
        self.system[last * size + last..][..2].copy_from_slice(&[curvature, slope]);
        self.system[size * size - 1] = 0.0;
    }

    /// Takes `share` of the offsets' step, and finds the next one from the step of the tilt.
    #[inline(always)]
    fn advance(&mut self, share: f64, tilt_step: f64) {
        let (last, size) = (self.rows.len() - 1, self.rows.len() + 1);
        for i in (0..last).rev() {
            let row = &self.system[i * size..][..size];
            let known: f64 = (i + 1..last).map(|j| row[j] * self.steps[j]).sum();
            self.offsets[i] -= share * self.steps[i];
            self.steps[i] = (row[last + 1] - row[last] * tilt_step - known) / row[i];
        }
    }
}

/// A pivot is the variance of a row's total, which stands for a chance of 1 / √(2π variance) that
/// the total is the observed one. No chance is above 1, so the variance is kept above 1 / 2π.
/// Returns the fourth power of the result.
#[inline(always)]
fn softened(variance: f64) -> f64 {
    const LEAST: f64 = 1.0 / (TAU * TAU * TAU * TAU);
    (variance * variance) * (variance * variance) + LEAST
}

#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}

/// e^x to 12 digits, for x from -200 to 0. Unlike the library's, it lets a loop become vector code.
#[inline(always)]
fn exp(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that number in the lowest bits.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    const TERMS: [f64; 11] = {
        let (mut terms, mut i) = ([1.0; 11], 1);
        while i < 11 {
            terms[10 - i] = terms[11 - i] / i as f64;
            i += 1;
        }
        terms
    };
    let x = if x > -200.0 { x } else { -200.0 };
    let twos = x * LOG2_E + ROUNDER;
    let rest = x - (twos - ROUNDER) * LN_2;
    let mut series = TERMS[0];
    for term in &TERMS[1..] {
        series = series * rest + term;
    }
    f64::from_bits(series.to_bits().wrapping_add(twos.to_bits() << 52))
}
