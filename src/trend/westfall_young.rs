//! Westfall and Young's step-down correction for trends.
//!
//! It needs every word's p in every shuffle, which would take too long. So each word's tails are
//! found at a few sums, and joined by straight lines. The correction is valid for any such curve
//! that ignores the observed values. The nearer it is to the true p, the fairer to all words.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::sample::{self, Block, LANES, Word};
use super::scores::Means;
use super::table::Tables;
use super::{Solver, Variable, Ways};
use crate::base::workers::{Interrupted, Workers};
use crate::exact::Alternative;

/// The standard deviations at which a curve has its corners, if the sum can go so far.
const CORNERS: [f64; 6] = [1.5, 2.5, 3.5, 4.5, 6.0, 9.0];
const WAYS: Ways = Ways { engine: 0.0, search: 4096.0, saddlepoint: true };

/// Corners of (distance from the mean, strength), both rising from 0. Strength is the root of
/// -ln p, which for a normal law is almost proportional to the distance.
struct Curve(Vec<[f64; 2]>);

impl Curve {
    /// The curve of the upper tail, for distances in units of `unit`.
    fn of<'a>(tables: &Tables<'a>, solver: &Solver<'a>, ln_sides: f64, unit: f64) -> Self {
        let (furthest, deviation) = (tables.largest_excess(), tables.variance().sqrt());
        let tail_at = |z: f64| {
            let excess = furthest * (z * deviation / furthest).tanh();
            Some((excess, solver.tails(Tables { excess, ..tables.clone() })?.0.upper))
        };
        let last = (furthest, tables.least_tails().upper);
        let mut corners = vec![[0.0; 2]];
        for (excess, ln_tail) in CORNERS.into_iter().filter_map(tail_at).chain([last]) {
            let corner = [excess / unit, (-ln_tail - ln_sides).sqrt()];
            if corners.last().is_some_and(|last| corner[0] > last[0] && corner[1] > last[1]) {
                corners.push(corner);
            }
        }
        Self(corners)
    }

    /// The other coordinate where the one at `axis` is `given`. `None` past the last corner.
    fn across(&self, axis: usize, given: f64) -> Option<f64> {
        let pair = self.0.windows(2).find(|pair| given <= pair[1][axis])?;
        let share = (given - pair[0][axis]) / (pair[1][axis] - pair[0][axis]);
        Some(pair[0][1 - axis] + share * (pair[1][1 - axis] - pair[0][1 - axis]))
    }
}

struct Rival {
    word: Word,
    /// For sums below the mean, and above. A side that is not tested has only the first corner.
    curves: [Curve; 2],
}

impl Rival {
    fn strength(&self, sum: f64) -> f64 {
        let curve = &self.curves[usize::from(sum > 0.0)];
        curve.across(0, sum.abs()).unwrap_or(curve.0[curve.0.len() - 1][1])
    }

    /// Raises each lane's greatest strength so far to this word's. Says whether any may have risen.
    #[inline(always)]
    fn raise<S: Simd>(&self, simd: S, block: &Block, least: f64, most: &mut [f64; LANES]) -> bool {
        let needed =
            |curve: &Curve| curve.across(1, least).unwrap_or(f64::INFINITY) - self.word.blur;
        let sums = self.word.sums(simd, block);
        let [below, above] =
            sample::outside(&sums, -needed(&self.curves[0]), needed(&self.curves[1]));
        for lane in sample::lanes(below | above) {
            most[lane] = most[lane].max(self.strength(self.word.sum(block, lane)));
        }
        below | above != 0
    }
}

/// For each word, the draws in which it or a weaker word is at least as strong as it was observed
/// to be. No word counts as stronger than its `ln_p`. The scores must be graded.
pub fn hits(
    features: &Means,
    variable: &Variable,
    (ln_p, alternative): (&[f64], Alternative),
    (seed, draws): (u64, Range<u64>),
    level: Level,
    workers: &Workers,
) -> Result<Vec<u64>, Interrupted> {
    let (strata, reach) = (&variable.design.strata, sample::reach(variable));
    let mut place_of = vec![0; variable.centred.len()];
    for (place, &unit) in (0..).zip(strata.iter().flat_map(|stratum| &stratum.units)) {
        place_of[unit as usize] = place;
    }
    let solver = Solver::new(variable, level, WAYS);
    let ln_sides = if alternative == Alternative::TwoSided { 2.0_f64.ln() } else { 0.0 };
    let mut rivals = workers.map(ln_p.len(), 16, |number| {
        let column = features.column(number);
        let curves = [Alternative::Greater, Alternative::Less].map(|untested| {
            let mut tables = Tables::of(&column, variable);
            if alternative == untested || tables.strata.is_empty() {
                return Curve(vec![[0.0; 2]]);
            }
            if untested == Alternative::Greater {
                tables.mirror(variable);
            }
            Curve::of(&tables, &solver, ln_sides, column.total() as f64)
        });
        let places = column.entries().map(|(unit, _)| place_of[unit]).collect();
        let rival = Rival { word: Word::new(&column, places, variable, reach), curves };
        // The margin makes ties count.
        let observed = rival.strength(rival.word.observed).min((-ln_p[number]).sqrt()) - 1e-9;
        (observed, number, rival)
    })?;
    rivals.sort_by(|a, b| a.0.total_cmp(&b.0));

    let dealt: Vec<_> = strata.iter().map(|stratum| stratum.units.len()).collect();
    let blocks = (draws.end - draws.start).div_ceil(LANES as u64) as usize;
    let start = || (Block::new(variable, &dealt), vec![0; rivals.len()]);
    let states = workers.fold(blocks, start, |(block, tallies), index| {
        let dead = !block.deal(seed, &draws, index);
        // A lane without a draw is never raised and never the least. Its hits are taken off.
        let mut most = std::array::from_fn(|lane| if dead >> lane & 1 == 1 { f64::MAX } else { 0.0 });
        let mut least = 0.0;
        dispatch!(level, simd => for ((observed, _, rival), tally) in rivals.iter().zip(&mut *tallies) {
            if rival.raise(simd, block, least, &mut most) {
                least = most.iter().copied().fold(f64::MAX, f64::min);
            }
            let hits = most.iter().filter(|&strength| strength >= observed).count();
            *tally += hits as u64 - u64::from(dead.count_ones());
        });
    })?;

    let (mut hits, mut stronger) = (vec![0; rivals.len()], 0);
    for (at, &(_, number, _)) in rivals.iter().enumerate().rev() {
        stronger = states.iter().map(|state| state.1[at]).sum::<u64>().max(stronger);
        hits[number] = stronger;
    }
    Ok(hits)
}
