//! Tails and confidence limits of binomial counts that need not be whole numbers.
//!
//! Shares are given as log odds and tails as logarithms, so that nothing underflows or is lost
//! beside 1.

/// ln P(at least `hits` of `hits + misses`), where a hit has these log odds.
pub fn ln_binomial_tail(hits: f64, misses: f64, log_odds: f64) -> f64 {
    if hits > 0.0 { Beta::new(hits, misses + 1.0).at(log_odds).ln_below } else { 0.0 }
}

/// Clopper and Pearson's lower limit: the log odds at which that tail is `tail`, at most a half.
pub fn least_log_odds(hits: f64, misses: f64, tail: f64) -> f64 {
    if hits > 0.0 { Beta::new(hits, misses + 1.0).quantile(tail) } else { f64::NEG_INFINITY }
}

/// The law of the log odds of a beta variable.
struct Beta {
    a: f64,
    b: f64,
    ln_total: f64,
}

struct Point {
    share: f64,
    ln_density: f64,
    ln_below: f64,
}

impl Beta {
    fn new(a: f64, b: f64) -> Self {
        Self { a, b, ln_total: libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b) }
    }

    fn at(&self, log_odds: f64) -> Point {
        let Self { a, b, ln_total } = *self;
        let odds = (-log_odds.abs()).exp();
        let (small, large) = (odds / (1.0 + odds), 1.0 / (1.0 + odds));
        let (share, rest) = if log_odds < 0.0 { (small, large) } else { (large, small) };
        let ln_density =
            a * log_odds.min(0.0) - b * log_odds.max(0.0) - (a + b) * odds.ln_1p() - ln_total;
        let ln_below = if share * (a + b + 2.0) < a + 1.0 {
            ln_density + (continued_fraction(a, b, share) / a).ln()
        } else {
            (-ln_density.exp() * continued_fraction(b, a, rest) / b).ln_1p()
        };
        Point { share, ln_density, ln_below }
    }

    /// Halley's method on the logarithm of the tail, which is concave.
    fn quantile(&self, tail: f64) -> f64 {
        const MOST_STEPS: usize = 50;
        /// The error after a step is about the cube of the gap before it.
        const LAST_GAP: f64 = 5e-3;
        let ln_tail = tail.ln();
        let mut log_odds = self.rough_quantile(ln_tail);
        for _ in 0..MOST_STEPS {
            let Point { share, ln_density, ln_below } = self.at(log_odds);
            let (gap, slope) = (ln_below - ln_tail, (ln_density - ln_below).exp());
            let bend = (self.a - (self.a + self.b) * share) / slope - 1.0;
            log_odds -= gap / slope / (1.0 - gap * bend / 2.0).max(0.5);
            if gap.abs() < LAST_GAP {
                break;
            }
        }
        log_odds
    }

    /// The tail's leading term for a small `a`; else Abramowitz and Stegun's 26.2.22 and 26.5.22.
    fn rough_quantile(&self, ln_tail: f64) -> f64 {
        let Self { a, b, ln_total } = *self;
        if a < 2.0 {
            let ln_share = (ln_tail + a.ln() + ln_total) / a;
            return ln_share - (-ln_share.exp()).ln_1p();
        }
        let root = (-2.0 * ln_tail).sqrt();
        let normal = root - (2.30753 + 0.27061 * root) / (1.0 + (0.99229 + 0.04481 * root) * root);
        let (over_a, over_b) = (1.0 / (2.0 * a - 1.0), 1.0 / (2.0 * b - 1.0));
        let (mean, shift) = (2.0 / (over_a + over_b), (normal * normal - 3.0) / 6.0);
        let skew = (over_b - over_a) * (shift + 5.0 / 6.0 - 2.0 / (3.0 * mean));
        (a / b).ln() - 2.0 * (normal * (mean + shift).sqrt() / mean - skew)
    }
}

/// The incomplete beta function over its leading term (DLMF 8.17.22), for `x` below the mean.
fn continued_fraction(a: f64, b: f64, x: f64) -> f64 {
    // Two successive convergents, scaled so that the later one's denominator is 1.
    let (mut earlier, mut value) = ((0.0, 1.0), 1.0);
    let mut m = 0.0;
    loop {
        let odd = -(a + m) * (a + b + m) * x / ((a + 2.0 * m) * (a + 2.0 * m + 1.0));
        m += 1.0;
        let even = m * (b - m) * x / ((a + 2.0 * m - 1.0) * (a + 2.0 * m));
        let middle = (value + odd * earlier.0, 1.0 + odd * earlier.1);
        let scale = 1.0 / (middle.1 + even);
        let next = (middle.0 + even * value) * scale;
        let is_moving = (next - value).abs() > 1e-13 * next.abs();
        if !is_moving {
            return next;
        }
        (earlier, value) = ((middle.0 * scale, middle.1 * scale), next);
    }
}
