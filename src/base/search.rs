//! Bisection over whole numbers.

/// The last number that holds, given that those come first, `last` counts as one and `failure`
/// does not. Neither of those two is tried.
pub fn last_between(mut last: i64, mut failure: i64, holds: impl Fn(i64) -> bool) -> i64 {
    while failure > last + 1 {
        let middle = last.midpoint(failure);
        *(if holds(middle) { &mut last } else { &mut failure }) = middle;
    }
    last
}
