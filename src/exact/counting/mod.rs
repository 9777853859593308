//! Exact tails of a graded word in up to a few hundred units, by counting subsets of those units.
//!
//! Such a word's characteristic function hardly falls, so an inversion would need every node.
//!
//! The plain algorithm takes the units above the lowest class one by one, and keeps a table of
//! how many subsets have each size and sum. All subsets of one size are equally likely to be the
//! target's. Every term is positive, so nothing cancels. For speed:
//!
//! 1. The units come by rising value, which keeps the rows short until the end.
//! 2. The smaller of the two groups is drawn, which limits the sizes.
//! 3. A subset's complement has the rest of the sum, so half of the rows mirror the others.
//! 4. A table's cost grows with the cube of its units. So a single urn is split into two tables,
//!    and only the pairs of their rows that straddle the observed sum are multiplied out.

mod pool;
mod strata;
mod table;

use std::f64::consts::TAU;

use fearless_simd::{Level, dispatch, f64x8};

use self::pool::Pool;
use super::hypergeometric::{LEAST_COUNTED, MOST_MARKED};
use super::{Law, Tails};

/// The cells in a vector. Rows are padded with zeros, so that no loop has a remainder.
const LANES: usize = 8;
type Reals<S> = f64x8<S>;

/// The tails at a possible `sum`, unless an inversion is cheaper or floats cannot hold them.
pub fn tails(level: Level, law: &Law, sum: i64, budget: f64) -> Option<Tails> {
    let (smallest, largest) = law.support();
    let is_small = law.0.iter().all(|urn| urn.units() - urn.classes[0].units <= MOST_MARKED);
    if !is_small || !(smallest..=largest).contains(&sum) {
        return None;
    }
    let pools: Vec<Pool> = law.0.iter().map(Pool::of).collect();
    let work = match &pools[..] {
        [pool] => pool.work_of_tail(),
        _ => strata::work(&pools, law),
    };
    if work > budget.min(inversion_work(law, largest - smallest)) {
        return None;
    }
    let is_high = sum as f64 >= law.mean();
    let [far, beyond] = dispatch!(level, simd => match &pools[..] {
        [pool] => pool.far_tail(simd, sum, is_high),
        _ => strata::far_tail(simd, &pools, law, sum, is_high),
    });
    (far > LEAST_COUNTED).then(|| Tails::of_far(far, beyond, is_high))
}

/// About the work of an inversion. The constants follow those of `fourier.rs`, and were checked by
/// timing both ways on the speech job. They choose only between two ways to the same tail.
fn inversion_work(law: &Law, range: i64) -> f64 {
    /// The inversion's depth, without the urns' own shares of it.
    const DEPTH: f64 = 28.0;
    /// Once the function typically falls to within this of the depth, few rows need their nodes.
    const MARGIN: f64 = 2.0;
    let (mut depth, mut fall) = (DEPTH, 0.0);
    for urn in &law.0 {
        let (units, share) = (urn.units() as f64, urn.drawn as f64 / urn.units() as f64);
        let squares: f64 = urn.classes.iter().map(|class| (class.units as f64).powi(2)).sum();
        depth += (1.0 + TAU * units * share * (1.0 - share)).ln() / 2.0;
        fall += share * (1.0 - share) * (units - squares.sqrt());
    }
    let per_row = law.0.iter().map(|urn| {
        let nodes = (urn.units() as f64 + 4.0).min(0.8 * depth);
        nodes * (8 * urn.classes.len() + 32) as f64
    });
    let rows = (range as f64 / 3.0).min((depth * law.variance() / 2.0).sqrt()) + 8.0;
    per_row.sum::<f64>() * if fall > depth - MARGIN { rows.min(depth) } else { rows }
}
