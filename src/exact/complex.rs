//! Four complex numbers at a time, with care for those near 1.
//!
//! No multiplication is fused with an addition, so every instruction set gives the same bits.

use std::f64::consts::{FRAC_PI_2, LN_2};

use fearless_simd::{f64x4, prelude::*};

/// The numbers in a vector.
pub const LANES: usize = 4;
/// So many real numbers.
pub type Reals<S> = f64x4<S>;

#[derive(Clone, Copy)]
pub struct Complex<S: Simd> {
    pub re: Reals<S>,
    pub im: Reals<S>,
}

impl<S: Simd> Complex<S> {
    #[inline(always)]
    pub fn real(simd: S, re: f64) -> Self {
        Self { re: Reals::splat(simd, re), im: Reals::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        let re = self.re * other.re - self.im * other.im;
        Self { re, im: self.re * other.im + self.im * other.re }
    }

    #[inline(always)]
    pub fn norm_squared(self) -> Reals<S> {
        self.re * self.re + self.im * self.im
    }

    #[inline(always)]
    pub fn over(self, other: Self) -> Self {
        let scale = other.norm_squared().recip();
        self.times(Self { re: other.re * scale, im: -other.im * scale })
    }
}

/// Complex numbers held as their distance from 1. Raising 1 + d to the millionth power would
/// multiply its rounding error by a million; in this form the error stays relative to d.
#[derive(Clone, Copy)]
pub struct NearOne<S: Simd>(pub Complex<S>);

impl<S: Simd> NearOne<S> {
    /// exp(2πi numerator / period), for whole numerators below 2^53.
    #[inline(always)]
    pub fn root_of_unity(numerator: Reals<S>, period: f64) -> Self {
        // Whole turns are removed exactly.
        let turns = nearest_whole(numerator * period.recip());
        Self::of_quarter((numerator - turns * period) * (FRAC_PI_2 / period))
    }

    /// exp(2πi turns).
    #[inline(always)]
    pub fn of_turns(turns: Reals<S>) -> Self {
        Self::of_quarter((turns - nearest_whole(turns)) * FRAC_PI_2)
    }

    /// exp(4i angle), for an angle within an eighth of a turn, where Taylor's series are short.
    #[inline(always)]
    fn of_quarter(angle: Reals<S>) -> Self {
        let square = angle * angle;
        let (cosine, sine) = (polynomial(square, &COSINE), polynomial(square, &SINE));
        Self(Complex { re: cosine * square, im: sine * angle }).squared().squared()
    }

    #[inline(always)]
    pub fn whole(self) -> Complex<S> {
        Complex { re: self.0.re + 1.0, im: self.0.im }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self(self.0.times(other.whole()).plus(other.0))
    }

    #[inline(always)]
    pub fn squared(self) -> Self {
        let Complex { re, im } = self.0;
        let twice_im = im + im;
        Self(Complex { re: re * (re + 2.0) - im * im, im: twice_im * (re + 1.0) })
    }
}

/// 2 to a power of at most 1,000. A result below 2^-1000 is raised to that.
#[inline(always)]
pub fn exp2<S: Simd>(power: Reals<S>) -> Reals<S> {
    let power = power.max(-1000.0);
    // Adding this rounds the power, and leaves the exponent of its float in the lowest bits.
    let rounded = power + (ROUNDER + 1023.0);
    let whole = Reals::from_bits(rounded.to_bits() << (f64::MANTISSA_DIGITS - 1));
    whole * polynomial((power - (rounded - (ROUNDER + 1023.0))) * LN_2, &EXPONENTIAL)
}

/// Floats as large as this have no fraction.
const ROUNDER: f64 = 1.5 / f64::EPSILON;

#[inline(always)]
fn nearest_whole<S: Simd>(x: Reals<S>) -> Reals<S> {
    x + ROUNDER - ROUNDER
}

/// The polynomial with an even number of `coefficients`, from the constant up. The odd and the
/// even powers are summed side by side, which halves the wait for each other's results.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: Reals<S>, coefficients: &[f64; N]) -> Reals<S> {
    let ([lower @ .., [even, odd]], square) = (coefficients.as_chunks().0, x * x) else {
        unreachable!("a polynomial has coefficients")
    };
    let (mut even, mut odd) = (Reals::splat(x.simd, *even), Reals::splat(x.simd, *odd));
    for &[next_even, next_odd] in lower.iter().rev() {
        (even, odd) = (even * square + next_even, odd * square + next_odd);
    }
    even + odd * x
}

const EXPONENTIAL: [f64; 14] = taylor(0, 1, 1.0);
/// sin x / x, in powers of x².
const SINE: [f64; 8] = taylor(1, 2, 1.0);
/// (cos x - 1) / x², in powers of x².
const COSINE: [f64; 8] = taylor(2, 2, -1.0);

/// `sign` / n! for n from `first` on in steps of 1 or 2. With steps of 2, the signs alternate.
const fn taylor<const N: usize>(first: usize, step: usize, mut sign: f64) -> [f64; N] {
    let (mut terms, mut at, mut n, mut factorial) = ([0.0; N], 0, 0, 1.0);
    while at < N {
        if n == first + at * step {
            terms[at] = sign / factorial;
            (at, sign) = (at + 1, if step == 2 { -sign } else { sign });
        }
        n += 1;
        factorial *= n as f64;
    }
    terms
}
