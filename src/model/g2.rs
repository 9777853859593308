//! Dunning's G² as a sum of terms that are never negative, so that nothing cancels.

/// `observed ln(observed / expected) - excess`, where `excess` is their difference, known more
/// precisely than a subtraction would give it (Loader 2000).
#[inline]
pub fn deviance(observed: f64, expected: f64, excess: f64) -> f64 {
    if observed == 0.0 {
        return expected;
    }
    let v = excess / (observed + expected);
    if v.abs() > 0.1 {
        return observed * (observed / expected).ln() - excess;
    }
    // ln(observed / expected) = 2 atanh v, whose first term cancels the excess.
    let series = (1..=8).rev().fold(0.0, |sum, i| (sum + 1.0 / f64::from(2 * i + 1)) * (v * v));
    excess * v + 2.0 * observed * v * series
}

/// G² of `count_a` in `size_a` against `count_b` in `size_b`, negative if the first is the rarer.
#[inline]
pub fn signed(count_a: f64, size_a: f64, count_b: f64, size_b: f64) -> f64 {
    let size = size_a + size_b;
    let excess = difference_of_products(count_a, size_b, count_b, size_a) / size;
    if excess == 0.0 {
        return 0.0;
    }
    let (rest_a, rest_b) = (size_a - count_a, size_b - count_b);
    let (rate, rest_rate) = ((count_a + count_b) / size, (rest_a + rest_b) / size);
    let half = deviance(count_a, rate * size_a, excess)
        + deviance(count_b, rate * size_b, -excess)
        + deviance(rest_a, rest_rate * size_a, -excess)
        + deviance(rest_b, rest_rate * size_b, excess);
    (2.0 * half).copysign(excess)
}

/// `a b - c d`, right to rounding even where the products pass 2^53 (Kahan's method).
#[inline]
fn difference_of_products(a: f64, b: f64, c: f64, d: f64) -> f64 {
    let product = c * d;
    a.mul_add(b, -product) - c.mul_add(d, -product)
}
