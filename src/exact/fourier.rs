//! A far tail by inverting the tilted characteristic function of the draws K and the sum S.
//!
//! The inverse transform on a finite grid is exact but for aliasing: it cannot tell values that
//! lie a whole period apart. The periods are so long that such values have a tilted probability
//! below e^-depth, and nodes where the function is below e^-depth are skipped.
//!
//! The frequencies of S are odd multiples of half a turn in a period, so mass that lies a period
//! away counts with the opposite sign. What the sums below the observed one take from the tail is
//! then known, and is put back. So the period need only cover one side of the sum, and not both.

use std::f64::consts::TAU;

use fearless_simd::{dispatch, prelude::*};

use super::complex::{Complex, LANES, NearOne, Reals};
use super::tail::{FarTail, IMPOSSIBLE};
use super::tilt::{Coin, Tilted, TiltedUrn};
use super::{Budget, Law, OverBudget, Solver};
use crate::base::bernstein::reach;

/// The largest relative error that aliasing and skipped nodes may cause.
const TOLERANCE: f64 = 1e-9;
/// The most that the terms may cancel, which bounds the error from rounding.
const CANCELLATION: f64 = 1e4;
/// The deficits at one row in so many rule out most of the rows between.
const FENCES: usize = 2 * LANES;
/// Nodes that are evaluated side by side, to hide the latency of their multiplications.
const NODES: usize = 4;

/// P(S ≥ sum) for a sum above the mean and below the largest. `None` if it cannot be vouched for.
pub fn far_tail(
    solver: &Solver,
    law: &Law,
    sum: i64,
    budget: &mut Budget,
) -> Result<Option<FarTail>, OverBudget> {
    let Some(tilted) = Tilted::to(law, sum, budget)? else { return Ok(None) };
    // The tilted tail is about this large, so the neglected mass must be small beside it.
    let expected = 1.0 / (2.0 + 2.5 * tilted.slope.abs() * tilted.variance.sqrt());
    let sources = 3.0 * tilted.urns.len() as f64 + 20.0;
    let neglected = TOLERANCE * expected / 8.0;
    let ln_scale: f64 = tilted.urns.iter().map(|urn| inverse_peak(urn).ln()).sum();
    let depth = ln_scale - (neglected / sources).ln();
    let grid = Grid::new(&tilted, law.support(), sum, depth, solver.is_graded, budget)?;

    let [tail, point, magnitude] = dispatch!(solver.level, simd => grid.invert(simd, budget))?;
    let ln_factor = tilted.ln_ratio() - ln_scale;
    // The inversion gave the tail less `overlap` times its complement.
    let taken = (grid.ln_overlap - ln_factor).exp();
    let (tail, magnitude) = ((tail + taken) / (1.0 + grid.ln_overlap.exp()), magnitude + taken);
    let is_accurate = tail * TOLERANCE >= neglected && tail * CANCELLATION >= magnitude;
    Ok((is_accurate && tail.is_finite()).then(|| FarTail {
        ln_tail: tail.ln() + ln_factor,
        share_beyond: (1.0 - point / tail).clamp(0.0, 1.0),
    }))
}

/// About 1 / P(K = drawn). Scaling each urn by it keeps a product of many within range.
fn inverse_peak(urn: &TiltedUrn) -> f64 {
    (1.0 + TAU * urn.variance).sqrt()
}

/// The frequencies of S are the grid's rows, and each urn has frequencies of K along them.
struct Grid {
    urns: Vec<UrnGrid>,
    /// The period in S. It is even, so every row has a conjugate twin.
    period: f64,
    /// The observed sum, less the part that is certain or that the centring removed.
    sum: f64,
    /// How many sums, from the observed one up, the tail covers.
    tail_length: f64,
    /// The logarithm of the weight with which the sums below the observed one count against it.
    ln_overlap: f64,
    slope: f64,
    depth: f64,
    /// The most that the deficit can dip between two rows that are `FENCES` apart.
    dip: f64,
}

struct UrnGrid {
    /// With values centred on the most variable class, whose angles are then small and precise.
    coins: Vec<Coin>,
    /// The period in K, a multiple of `NODES`.
    period: f64,
    /// The draws, less the units that are likely to join.
    drawn: f64,
    variance: f64,
    scale: f64,
    /// Raises each coin to its number of units, sharing the squarings: `None` squares the
    /// product, and an index multiplies it by that coin.
    powers: Vec<Option<u32>>,
}

impl Grid {
    fn new(
        tilted: &Tilted,
        (smallest, largest): (i64, i64),
        sum: i64,
        depth: f64,
        is_graded: bool,
        budget: &mut Budget,
    ) -> Result<Self, OverBudget> {
        // A class that is all but certain must not widen the grid.
        let frozen = (-depth).exp() * 1e-6;
        let is_random = |coin: &&Coin| coin.variance() > frozen;
        let terms = tilted.urns.iter().flat_map(|urn| {
            urn.coins.iter().filter(is_random).map(|coin| (coin, urn.residual(coin).abs()))
        });
        let widest = terms.clone().map(|(_, residual)| residual).fold(0.0, f64::max);
        let mut reach_of_sum = reach(tilted.variance, widest, depth);
        if is_graded {
            // A few high grades loosen Bernstein's bound, but hardly this one.
            let proxy: f64 = terms.map(|(coin, residual)| coin.proxy() * residual.powi(2)).sum();
            reach_of_sum = reach_of_sum.min((2.0 * depth * proxy).sqrt());
        }
        let is_steep = tilted.slope * reach_of_sum > 2.0 * depth;
        let reach_of_sum = (reach_of_sum + tilted.surplus.abs()).ceil() as i64;
        let [above, below] = [largest - sum, sum - smallest].map(|end| end.min(reach_of_sum) + 1);
        let even = |length: i64| length + length % 2;
        let (period, tail_length, ln_overlap);
        if tilted.urns.iter().all(|urn| urn.coins.iter().all(|coin| is_random(&coin))) {
            period = even(above.max(below));
            // Under a steep tilt, the sums within a period below weigh nothing beside the tail,
            // and most of the complement lies further down.
            let is_known = !is_steep || period > sum - smallest;
            let ln_weight = -tilted.slope * period as f64;
            (tail_length, ln_overlap) = (period, if is_known { ln_weight } else { IMPOSSIBLE });
        } else {
            // Much of the complement may lie where a frozen class changes sides, far off the grid.
            (period, tail_length, ln_overlap) = (even(above + below), above, IMPOSSIBLE);
        }
        let coins: usize = tilted.urns.iter().map(|urn| urn.coins.len()).sum();
        budget.spend(period as f64 / 16.0 * (30 * coins + 10) as f64)?;

        let mut random_sum = sum;
        let urns = tilted.urns.iter().map(|urn| {
            let most_variable =
                urn.coins.iter().max_by(|a, b| a.variance().total_cmp(&b.variance()));
            let centre = most_variable.expect("an urn has classes").value;
            let likely = || urn.coins.iter().filter(|coin| coin.is_likely);
            random_sum -= urn.drawn * centre;
            random_sum -= likely().map(|coin| coin.units * (coin.value - centre)).sum::<i64>();
            let coins: Vec<Coin> = (urn.coins.iter().filter(is_random))
                .map(|&coin| Coin { value: (coin.value - centre) % (2 * period), ..coin })
                .collect();
            let units: i64 = urn.coins.iter().map(|coin| coin.units).sum();
            let reach_of_draws = (reach(urn.variance, 1.0, depth) + urn.surplus.abs()) as i64;
            let apart = reach_of_draws.min(urn.drawn.max(units - urn.drawn)) as usize + 1;
            UrnGrid {
                period: apart.next_multiple_of(NODES) as f64,
                drawn: (urn.drawn - likely().map(|coin| coin.units).sum::<i64>()) as f64,
                variance: coins.iter().map(Coin::variance).sum(),
                scale: inverse_peak(urn),
                powers: powers(&coins),
                coins,
            }
        });
        Ok(Self {
            urns: urns.collect(),
            period: period as f64,
            sum: (random_sum % (2 * period)) as f64,
            tail_length: tail_length as f64,
            ln_overlap,
            slope: tilted.slope,
            depth,
            // The deficit's second derivative in the frequency is at most the variance.
            dip: tilted.variance * (FENCES as f64 * TAU / period as f64).powi(2) / 8.0 + 1e-6,
        })
    }

    /// e^(i frequency × sum), at the frequencies of these rows.
    #[inline(always)]
    fn turn<S: Simd>(&self, rows: Reals<S>, sum: f64) -> NearOne<S> {
        NearOne::root_of_unity((rows + rows + 1.0) * sum, 2.0 * self.period)
    }

    /// Along a row the function is at most exp(-deficit), so most rows need no nodes. Also gives
    /// each coin's turn in these rows, and each urn's sum of them weighted by their variances.
    #[inline(always)]
    fn deficits<S: Simd>(
        &self,
        rows: Reals<S>,
        turns: &mut Vec<NearOne<S>>,
        resultants: &mut Vec<Complex<S>>,
    ) -> Reals<S> {
        turns.clear();
        resultants.clear();
        let mut deficit = Reals::splat(rows.simd, 0.0);
        for urn in &self.urns {
            let mut resultant = Complex::real(rows.simd, urn.variance);
            for coin in &urn.coins {
                let turn = self.turn(rows, coin.value as f64);
                resultant = resultant.plus(turn.0.scaled(coin.variance()));
                turns.push(turn);
            }
            deficit += -resultant.norm_squared().sqrt() + urn.variance;
            resultants.push(resultant);
        }
        deficit
    }

    /// The scaled tilted tail, the part of it at the observed sum, and the size of their terms.
    #[inline(always)]
    fn invert<S: Simd>(&self, simd: S, budget: &mut Budget) -> Result<[f64; 3], OverBudget> {
        let zero = Reals::splat(simd, 0.0);
        let (mut tail, mut point, mut magnitude) = (zero, zero, zero);
        let (mut turns, mut resultants, mut factors) = (Vec::new(), Vec::new(), Vec::new());
        let last_row = self.period / 2.0 - 1.0;
        let discount = NearOne(Complex::real(simd, (-self.slope).exp_m1()));
        let last_discount = NearOne(Complex::real(simd, (-self.slope * self.tail_length).exp_m1()));

        let mut fences = Vec::new();
        let has_fences = last_row > 32.0;
        for first in (0..=last_row as usize + FENCES).step_by(LANES * FENCES).filter(|_| has_fences)
        {
            let rows = Reals::from_fn(simd, |i| (first + FENCES * i) as f64);
            fences.extend(self.deficits(rows, &mut turns, &mut resultants).to_array());
        }
        let is_ruled_out = |first_row: usize| {
            let ends = fences.get(first_row / FENCES..first_row / FENCES + 2);
            ends.is_some_and(|ends| ends[0].min(ends[1]) - self.dip >= self.depth)
        };

        for first_row in (0..=last_row as usize).step_by(LANES).filter(|&row| !is_ruled_out(row)) {
            let rows = Reals::from_fn(simd, |i| i as f64) + first_row as f64;
            if self.deficits(rows, &mut turns, &mut resultants).reduce_min() >= self.depth {
                continue;
            }

            let mut at_sum = self.turn(rows, -self.sum).whole();
            let mut turns = &turns[..];
            for (urn, &resultant) in self.urns.iter().zip(&resultants) {
                let of_urn = turns.split_off(..urn.coins.len()).expect("a turn for each coin");
                let (first, nodes) = urn.nodes_that_matter(resultant, self.depth);
                budget
                    .spend((150 + nodes * (3 * urn.powers.len() + 3 * of_urn.len() + 8)) as f64)?;
                at_sum = at_sum.times(urn.invert_draws(of_urn, first, nodes, &mut factors));
            }
            let twins = rows.simd_le(last_row).select(zero + 2.0, zero);
            let at_sum = Complex { re: at_sum.re * twins, im: at_sum.im * twins };

            // Undoing the tilt discounts each further sum by e^-slope: a geometric series.
            let ratio = discount.times(self.turn(rows, -1.0));
            let last = last_discount.times(self.turn(rows, -self.tail_length));
            let in_tail = at_sum.times(last.0.over(ratio.0));
            point += at_sum.re;
            tail += in_tail.re;
            magnitude += in_tail.re.abs() + in_tail.im.abs();
        }
        Ok([tail.reduce_sum(), point.reduce_sum(), magnitude.reduce_sum()].map(|x| x / self.period))
    }
}

impl UrnGrid {
    /// Each row's first node, and how many follow. At an angle `x` from a row's peak, the
    /// function is at most exp(|resultant| cos x - variance).
    #[inline(always)]
    fn nodes_that_matter<S: Simd>(&self, resultant: Complex<S>, depth: f64) -> (Reals<S>, usize) {
        let lengths = resultant.norm_squared().sqrt();
        let longest = lengths.reduce_max();
        if self.variance <= depth {
            return (Reals::splat(lengths.simd, 0.0), self.period as usize);
        }
        let half_width = ((self.variance - depth) / longest).min(1.0).acos() * self.period / TAU;
        let peaks = Reals::from_fn(lengths.simd, |i| -resultant.im[i].atan2(resultant.re[i]));
        let nodes = ((2.0 * half_width) as usize + 1).next_multiple_of(NODES);
        ((peaks * (self.period / TAU) - half_width).ceil(), nodes.min(self.period as usize))
    }

    /// Sums the characteristic function along a vector of rows, which picks out K = drawn.
    #[inline(always)]
    fn invert_draws<S: Simd>(
        &self,
        turns: &[NearOne<S>],
        first: Reals<S>,
        nodes: usize,
        factors: &mut Vec<[NearOne<S>; NODES]>,
    ) -> Complex<S> {
        let (simd, one) = (first.simd, NearOne(Complex::real(first.simd, 0.0)));
        let step = NearOne::root_of_unity(Reals::splat(simd, 1.0), self.period);
        let phase_step =
            NearOne::root_of_unity(Reals::splat(simd, -self.drawn), self.period).whole();
        let mut node = NearOne::root_of_unity(first, self.period);
        let mut phase = NearOne::root_of_unity(first * -self.drawn, self.period).whole();
        let mut sum = Complex::real(simd, 0.0);
        factors.resize(turns.len(), [one; NODES]);

        for _ in 0..nodes / NODES {
            let mut angles = [one; NODES];
            for angle in &mut angles {
                (*angle, node) = (node, node.times(step));
            }
            // One unit's function is 1 + p (e^ix - 1). A likely unit counts as -1 when it stays out.
            for ((coin, turn), factors) in self.coins.iter().zip(turns).zip(&mut *factors) {
                let signed = if coin.is_likely { -coin.rare } else { coin.rare };
                for (factor, angle) in factors.iter_mut().zip(&angles) {
                    let Complex { re, im } = angle.times(*turn).0;
                    *factor = NearOne(Complex { re: re * coin.rare, im: im * signed });
                }
            }
            let mut products = [one; NODES];
            for &power in &self.powers {
                if let Some(coin) = power {
                    for (product, &factor) in products.iter_mut().zip(&factors[coin as usize]) {
                        *product = product.times(factor);
                    }
                } else {
                    for product in &mut products {
                        *product = product.squared();
                    }
                }
            }
            for product in products {
                sum = product.whole().times(phase).plus(sum);
                phase = phase.times(phase_step);
            }
        }
        sum.scaled(self.scale / self.period)
    }
}

fn powers(coins: &[Coin]) -> Vec<Option<u32>> {
    let mut powers = Vec::with_capacity(16 + 4 * coins.len());
    for bit in (0..=coins.iter().fold(1, |all, coin| all | coin.units).ilog2()).rev() {
        let with_bit = (0..).zip(coins).filter(|(_, coin)| coin.units >> bit & 1 == 1);
        powers.extend(with_bit.map(|(index, _)| Some(index)));
        powers.extend((bit > 0).then_some(None));
    }
    powers
}
