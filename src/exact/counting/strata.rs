//! The tail of several urns, by convolving their distributions.
//!
//! The urns are convolved in two halves, whose product is needed at the observed sum alone. Sums
//! too unlikely to matter are dropped on the way, and what they held is checked against the tail.

use fearless_simd::prelude::*;

use super::pool::Pool;
use super::{LANES, Reals};
use crate::exact::Law;

/// The largest share of a tail that the dropped sums may hold.
const TOLERANCE: f64 = 1e-11;
/// The vectors that are summed side by side, to hide the latency of their additions.
const VECTORS: usize = 4;

/// About the work of [`far_tail`], in the units of the budget.
pub fn work(pools: &[Pool], law: &Law) -> f64 {
    /// About so many standard deviations of a half's sum are kept, on average over its urns.
    const KEPT: f64 = 10.0;
    let sums = KEPT * law.variance().sqrt();
    let of_pool = |(work, terms): (f64, f64)| work + (terms + 4.0) * sums / 2.0;
    pools.iter().map(|pool| of_pool(pool.work_of_distribution())).sum()
}

/// As [`Pool::far_tail`], for the `pools` of a `law`.
#[inline(always)]
pub fn far_tail<S: Simd>(simd: S, pools: &[Pool], law: &Law, sum: i64, is_high: bool) -> [f64; 2] {
    // The normal law guesses the tail. Where it guesses too high, nothing is dropped the next time.
    let guess = (-(sum as f64 - law.mean()).powi(2) / (2.0 * law.variance()).max(1.0)).exp();
    let mut negligible = 1e-5 * TOLERANCE * guess / pools.len() as f64;
    loop {
        let mut halves = [Convolution::new(), Convolution::new()];
        for (place, pool) in pools.iter().enumerate() {
            halves[place % 2].add(simd, pool.distribution(simd), negligible);
        }
        let dropped = halves[0].dropped + halves[1].dropped;
        let tail = halves[0].far_tail_with(&halves[1], sum, is_high);
        if dropped <= TOLERANCE * tail[0] {
            return tail;
        }
        negligible = 0.0;
    }
}

/// The distribution of the sum of some urns.
struct Convolution {
    least: i64,
    /// The probability of each sum from the least on.
    chances: Vec<f64>,
    /// The probability of the sums that were cut from either end.
    dropped: f64,
}

impl Convolution {
    fn new() -> Self {
        Self { least: 0, chances: vec![1.0], dropped: 0.0 }
    }

    /// Adds an urn, given its least sum and the probability of each sum from there on.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, (least, urn): (i64, Vec<f64>), negligible: f64) {
        let (margin, sums) = (urn.len() - 1, self.chances.len() + urn.len() - 1);
        let mut earlier = vec![0.0; sums + margin + VECTORS * LANES];
        earlier[margin..sums].copy_from_slice(&self.chances);
        let terms: Vec<_> = urn.into_iter().rev().enumerate().filter(|term| term.1 > 0.0).collect();

        self.chances.resize(sums.next_multiple_of(VECTORS * LANES), 0.0);
        for (at, chances) in self.chances.chunks_exact_mut(VECTORS * LANES).enumerate() {
            let mut totals = [Reals::splat(simd, 0.0); VECTORS];
            for &(shift, term) in &terms {
                let earlier = &earlier[at * VECTORS * LANES + shift..][..VECTORS * LANES];
                for (total, earlier) in totals.iter_mut().zip(earlier.chunks_exact(LANES)) {
                    *total += Reals::from_slice(simd, earlier) * term;
                }
            }
            for (total, chances) in totals.iter().zip(chances.chunks_exact_mut(LANES)) {
                total.store_slice(chances);
            }
        }

        let matters = |&chance: &f64| chance > negligible;
        let end = self.chances.iter().rposition(matters).map_or(1, |last| last + 1);
        let start = self.chances.iter().position(matters).unwrap_or(0);
        self.dropped += self.chances.drain(end..).sum::<f64>();
        self.dropped += self.chances.drain(..start).sum::<f64>();
        self.least += least + start as i64;
    }

    /// The chances that this sum and the `other` together reach `sum`, and that they pass it.
    fn far_tail_with(&self, other: &Self, sum: i64, is_high: bool) -> [f64; 2] {
        // Going down is going up in the negated sums.
        let rising = |half: &Self| {
            let (mut chances, mut least) = (half.chances.clone(), half.least);
            if !is_high {
                chances.reverse();
                least = 1 - least - chances.len() as i64;
            }
            (least, chances)
        };
        let ((least, chances), (other_least, mut reaching)) = (rising(self), rising(other));
        reaching.push(0.0);
        for at in (1..reaching.len()).rev() {
            reaching[at - 1] += reaching[at];
        }
        let lacking = if is_high { sum } else { -sum } - least - other_least;
        let reaches = |by: i64| reaching[by.clamp(0, reaching.len() as i64 - 1) as usize];
        [lacking, lacking + 1]
            .map(|by| (0..).zip(&chances).map(|(at, chance)| chance * reaches(by - at)).sum())
    }
}
