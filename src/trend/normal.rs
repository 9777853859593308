//! The tail formula of Lugannani and Rice, in logarithms.

use std::f64::consts::{SQRT_2, TAU};

/// The logarithm of the normal density.
pub fn ln_density(w: f64) -> f64 {
    -(w * w + TAU.ln()) / 2.0
}

/// The normal tail above `w` over the density at `w`.
fn mills_ratio(w: f64) -> f64 {
    if w < 20.0 {
        libm::erfc(w / SQRT_2) / 2.0 / ln_density(w).exp()
    } else {
        (1..=8).rev().fold(w, |rest, n| w + f64::from(n) / rest).recip()
    }
}

/// The logarithm of an upper tail, from the root `w` of the deviance and the logarithm of the
/// standardized tilt, both for a point above the mean. NaN where the formula breaks down.
pub fn ln_tail(w: f64, ln_u: f64) -> f64 {
    ln_density(w) - ln_u + (ln_u.exp() * (mills_ratio(w) - w.recip())).ln_1p()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_normal_law_gets_its_own_tail() {
        // From SciPy's log_ndtr.
        for (w, expected) in [(1.0, -1.841_021_645_009_263_6), (30.0, -454.321_243_956_343_27)] {
            assert!((ln_tail(w, f64::ln(w)) - expected).abs() < 1e-11);
        }
    }
}
