//! One unit's characteristic function under each coin of a rule, at the frequencies of one period.

use std::f64::consts::{LN_2, PI, TAU};

use fearless_simd::{f32x16, prelude::*};
use num_complex::Complex64;

use super::rule::{Node, Rule};
use crate::exact::Class;
use crate::exact::complex::{LANES, NearOne, Reals, exp2};
use crate::model::grades::LEVELS;

/// The rows whose sizes are bounded side by side. Each period is a multiple of twice as many.
pub const ROWS: usize = 16;

/// The logarithms of complex numbers, one for each of some coins.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Logarithms {
    /// The sizes, as powers of 2.
    sizes: [f64; LANES],
    /// The angles, in whole turns.
    turns: [f64; LANES],
}

impl Logarithms {
    /// From natural logarithms.
    fn of(natural: impl Fn(usize) -> Complex64) -> Self {
        let natural: [_; LANES] = std::array::from_fn(natural);
        Self { sizes: natural.map(|ln| ln.re / LN_2), turns: natural.map(|ln| ln.im / TAU) }
    }
}

/// Row `r` is the frequency of `2r + 1` half turns in a period.
pub struct Table {
    period: usize,
    /// Those of the coins' weights.
    weights: Vec<Logarithms>,
    /// For each angle of so many half turns in a period, those of each coin's function.
    factors: Vec<Logarithms>,
    /// For each row, the cotangent of half its frequency.
    cotangents: Vec<f64>,
    /// For each grade and row, the logarithm of the largest factor of any coin. In the place of
    /// grade 0 is that of the most that the row could add to a tail, times the number of rows.
    bounds: Vec<f32>,
}

/// Memory that one thread uses for word after word.
#[derive(Default)]
pub struct Scratch {
    rows: Vec<usize>,
    /// The terms of those rows.
    terms: Vec<Logarithms>,
}

impl Table {
    pub fn new(rule: &Rule, period: usize) -> Self {
        let (coins, rows) = (rule.nodes.as_chunks::<LANES>().0, period / 2);
        let mut factors = Vec::with_capacity(2 * period * coins.len());
        for angle in 0..2 * period {
            // Small angles of either sign keep their digits.
            let angle = (angle + period) % (2 * period);
            let (sine, cosine) =
                ((angle as f64 - period as f64) * PI / (2 * period) as f64).sin_cos();
            let less_one = 2.0 * sine * Complex64::new(-sine, cosine);
            let factor =
                |coins: &[Node; LANES]| Logarithms::of(|coin| ln_1p(coins[coin].chance * less_one));
            factors.extend(coins.iter().map(factor));
        }
        let largest: Vec<f32> = (factors.chunks_exact(coins.len()))
            .map(|coins| coins.iter().flat_map(|coins| coins.sizes).fold(f64::MIN, f64::max))
            .map(|size| (size * LN_2) as f32)
            .collect();

        let halves = (0..rows).map(|row| (2 * row + 1) as f64 * PI / (2 * period) as f64);
        let all_weights: f64 = rule.nodes.iter().map(|node| node.weight.norm()).sum();
        let mut bounds: Vec<f32> =
            halves.clone().map(|half| (all_weights / (2.0 * half.sin())).ln() as f32).collect();
        for grade in 1..=LEVELS as usize {
            bounds.extend((0..rows).map(|row| largest[grade * (2 * row + 1) % (2 * period)]));
        }
        let weights = coins.iter().map(|coins| Logarithms::of(|coin| coins[coin].weight.ln()));
        let cotangents = halves.map(|half| half.tan().recip()).collect();
        Self { period, weights: weights.collect(), factors, cotangents, bounds }
    }

    /// P(S = sum), and P(S > sum) - P(S < sum), for the units of these positive `classes`. The rows
    /// that are skipped would change a tail by less than e^`ln_negligible`.
    #[inline(always)]
    pub fn invert<S: Simd>(
        &self,
        simd: S,
        classes: &[Class],
        sum: i64,
        ln_negligible: f32,
        scratch: &mut Scratch,
    ) -> [f64; 2] {
        // Each class as its grade and its units.
        let mut grades = [(0, 0.0); LEVELS as usize];
        for (grade, class) in grades.iter_mut().zip(classes) {
            *grade = (class.value as usize, class.units as f64);
        }
        let grades = &grades[..classes.len()];
        self.find_rows(simd, grades, ln_negligible, &mut scratch.rows);
        match self.weights.len() {
            1 => self.add_logarithms::<S, 1>(simd, grades, sum, scratch),
            2 => self.add_logarithms::<S, 2>(simd, grades, sum, scratch),
            3 => self.add_logarithms::<S, 3>(simd, grades, sum, scratch),
            _ => self.add_logarithms::<S, 4>(simd, grades, sum, scratch),
        }

        let (mut point, mut balance) = (Reals::splat(simd, 0.0), Reals::splat(simd, 0.0));
        for (&row, terms) in scratch.rows.iter().zip(scratch.terms.chunks_exact(self.weights.len()))
        {
            for term in terms {
                let size = exp2(Reals::load_array_ref(simd, &term.sizes));
                let direction = NearOne::of_turns(Reals::load_array_ref(simd, &term.turns)).whole();
                point += size * direction.re;
                balance += size * direction.im * self.cotangents[row];
            }
        }
        [point, balance].map(|sum| sum.reduce_sum() * 2.0 / self.period as f64)
    }

    /// Lists the rows whose bound is not negligible.
    #[inline(always)]
    fn find_rows<S: Simd>(
        &self,
        simd: S,
        grades: &[(usize, f64)],
        ln_negligible: f32,
        rows: &mut Vec<usize>,
    ) {
        let (bounds, vectors) = (self.bounds.as_chunks::<ROWS>().0, self.period / 2 / ROWS);
        rows.clear();
        for vector in 0..vectors {
            let mut bound = f32x16::load_array_ref(simd, &bounds[vector]);
            for &(grade, units) in grades {
                bound +=
                    f32x16::load_array_ref(simd, &bounds[grade * vectors + vector]) * units as f32;
            }
            let mut matter = bound.simd_gt(ln_negligible).to_bitmask();
            while matter != 0 {
                rows.push(vector * ROWS + matter.trailing_zeros() as usize);
                matter &= matter - 1;
            }
        }
    }

    /// For each listed row and each coin, the logarithm of its weight times the characteristic
    /// function of S - sum. The coins fill `VECTORS` vectors.
    #[inline(always)]
    fn add_logarithms<S: Simd, const VECTORS: usize>(
        &self,
        simd: S,
        grades: &[(usize, f64)],
        sum: i64,
        scratch: &mut Scratch,
    ) {
        let Scratch { rows, terms } = scratch;
        terms.resize(terms.len().max(rows.len() * VECTORS), Logarithms::default());
        let (factors, angles) = (self.factors.as_chunks::<VECTORS>().0, 2 * self.period as u64);
        let load = |values| Reals::load_array_ref(simd, values);
        // Angles are fractions of 2^32, so that whole turns drop out without a division.
        let (unit, turns_per_angle) = ((1_u64 << 32).div_ceil(angles) as u32, 1.0 / angles as f64);
        for (&row, terms) in rows.iter().zip(terms.chunks_exact_mut(VECTORS)) {
            let frequency = (2 * row + 1) as u32;
            let step = frequency.wrapping_mul(unit);
            let of_sum = f64::from(sum as u32 * frequency % angles as u32) * turns_per_angle;
            let mut sums: [_; VECTORS] = std::array::from_fn(|at| {
                (load(&self.weights[at].sizes), load(&self.weights[at].turns) - of_sum)
            });
            for &(grade, units) in grades {
                let angle = (u64::from(step.wrapping_mul(grade as u32)) * angles) >> 32;
                for ((sizes, turns), factor) in sums.iter_mut().zip(&factors[angle as usize]) {
                    *sizes += load(&factor.sizes) * units;
                    *turns += load(&factor.turns) * units;
                }
            }
            for (term, (sizes, turns)) in terms.iter_mut().zip(sums) {
                *term = Logarithms { sizes: sizes.to_array(), turns: turns.to_array() };
            }
        }
    }
}

/// ln(1 + z), which keeps the digits of a small z.
fn ln_1p(z: Complex64) -> Complex64 {
    let ln_square = match z.re * (2.0 + z.re) + z.im * z.im {
        less_one if less_one > -0.5 => less_one.ln_1p(),
        _ => (1.0 + z).norm_sqr().ln(),
    };
    Complex64::new(ln_square / 2.0, (1.0 + z).arg())
}
