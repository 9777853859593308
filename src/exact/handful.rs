//! Exact tails where one side has at most three units, as a small group has against the rest.
//!
//! Listing every arrangement is slow there, since the sums lie too close together to be told apart
//! by rounded scores. In sorted scores, the pairs below a bound can be counted in one walk.

use std::iter::repeat_n;

use super::{Law, Tails};

const MOST_DRAWN: i64 = 3;
/// A design with more arrangements has grades in place of rates.
const MOST_ARRANGEMENTS: i64 = 250_000;

/// The tails at `sum`, with which sums within `slack` tie, if the law is one urn of this kind.
pub fn tails(law: &Law, sum: i64, slack: i64) -> Option<Tails> {
    let [urn] = &law.0[..] else { return None };
    let units = urn.units();
    let drawn = urn.drawn.min(units - urn.drawn);
    if !(1..=MOST_DRAWN).contains(&drawn) || units > MOST_ARRANGEMENTS {
        return None;
    }
    let all = (0..drawn).fold(1, |ways, i| ways * (units - i) / (i + 1));
    if all > MOST_ARRANGEMENTS {
        return None;
    }
    let scores: Vec<i64> =
        urn.classes.iter().flat_map(|class| repeat_n(class.value, class.units as usize)).collect();
    let is_target = drawn == urn.drawn;
    let sum = if is_target { sum } else { scores.iter().sum::<i64>() - sum };
    let ln_share = |ways: i64| (ways as f64 / all as f64).ln();
    let lower = ln_share(at_most(&scores, drawn, sum + slack));
    let upper = ln_share(all - at_most(&scores, drawn, sum - slack - 1));
    Some(if is_target { Tails { upper, lower } } else { Tails { upper: lower, lower: upper } })
}

/// How many subsets of `drawn` of these rising scores sum to at most `bound`.
fn at_most(scores: &[i64], drawn: i64, bound: i64) -> i64 {
    match drawn {
        1 => scores.partition_point(|&score| score <= bound) as i64,
        2 => {
            let (mut low, mut end, mut pairs) = (0, scores.len(), 0);
            while low + 1 < end {
                let fits = scores[low] + scores[end - 1] <= bound;
                pairs += usize::from(fits) * (end - 1 - low);
                low += usize::from(fits);
                end -= usize::from(!fits);
            }
            pairs as i64
        }
        _ => (scores.iter().enumerate())
            .map(|(first, score)| at_most(&scores[first + 1..], drawn - 1, bound - score))
            .take_while(|&ways| ways > 0)
            .sum(),
    }
}
