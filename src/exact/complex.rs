//! Eight complex numbers at a time, with care for those near 1.

use std::f64::consts::FRAC_PI_2;

use fearless_simd::{f64x8, prelude::*};

/// Eight real numbers.
pub type Reals<S> = f64x8<S>;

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
        let re = self.re.mul_sub(other.re, self.im * other.im);
        Self { re, im: self.re.mul_add(other.im, self.im * other.re) }
    }

    /// `self * factor + term`.
    #[inline(always)]
    pub fn times_plus(self, factor: Self, term: Self) -> Self {
        let re = self.re.mul_add(factor.re, (-self.im).mul_add(factor.im, term.re));
        Self { re, im: self.re.mul_add(factor.im, self.im.mul_add(factor.re, term.im)) }
    }

    #[inline(always)]
    pub fn norm_squared(self) -> Reals<S> {
        self.re.mul_add(self.re, self.im * self.im)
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
        // Whole turns are removed exactly. A quarter of what is left suits Taylor's series.
        let turns = (numerator * period.recip()).round_ties_even();
        let angle = (numerator - turns * period) * (FRAC_PI_2 / period);
        let square = angle * angle;
        let (mut cosine, mut sine) =
            (Reals::splat(square.simd, 0.0), Reals::splat(square.simd, 0.0));
        for [even, odd] in TAYLOR {
            (cosine, sine) = (cosine.mul_add(square, even), sine.mul_add(square, odd));
        }
        Self(Complex { re: cosine * square, im: sine * angle }).squared().squared()
    }

    #[inline(always)]
    pub fn whole(self) -> Complex<S> {
        Complex { re: self.0.re + 1.0, im: self.0.im }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self(self.0.times_plus(other.whole(), other.0))
    }

    #[inline(always)]
    pub fn squared(self) -> Self {
        let Complex { re, im } = self.0;
        let twice_im = im + im;
        Self(Complex { re: re.mul_sub(re + 2.0, im * im), im: twice_im.mul_add(re, twice_im) })
    }
}

/// The coefficients of (cos x - 1) / x² and sin x / x in x², from the highest power down.
const TAYLOR: [[f64; 2]; 8] = {
    let (mut terms, mut term, mut i) = ([[0.0; 2]; 8], 1.0, 0);
    while i < 8 {
        let next = -term / (2 * i + 2) as f64;
        terms[7 - i] = [next, term];
        term = next / (2 * i + 3) as f64;
        i += 1;
    }
    terms
};
