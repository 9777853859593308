//! Deals 512 independent, uniform shuffles of the labels.

use fearless_simd::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;

use super::bits::{Bits, LANES, Plane, Row, accumulate, fill, first_lane, majority, values};
use crate::base::random;
use crate::base::simd::has_masks;
use crate::model::design::{Design, Stratum};

/// Up to this many units, swapping in all lanes at once beats mending lane by lane.
const SMALL_STRATUM: usize = 16;

/// Overwrites each unit's row with its labels in the shuffles of one block.
#[inline(always)]
pub fn deal<S: Simd>(simd: S, design: &Design, seed: u64, block: u64, labels: &mut [Row]) {
    let mut rng = random::stream(seed, block);
    let mut coins = [Coins::new(simd, &mut rng), Coins::new(simd, &mut rng)];
    for stratum in &design.strata {
        if stratum.units.len() <= SMALL_STRATUM {
            swap(simd, stratum, &mut coins[0], labels);
        } else {
            let dealt = toss(simd, stratum, &mut coins, labels);
            mend(stratum, &dealt, &mut coins[0], labels);
        }
    }
}

/// Eight xoshiro256++ generators side by side: a fair coin for every lane.
#[derive(Clone, Copy)]
struct Coins<S: Simd>([Bits<S>; 4]);

impl<S: Simd> Coins<S> {
    #[inline(always)]
    fn new(simd: S, rng: &mut Xoshiro256PlusPlus) -> Self {
        let mut state = [fill(simd, false); 4];
        for word in &mut state {
            *word = Row(std::array::from_fn(|_| rng.next_u64())).bits(simd);
        }
        Self(state)
    }

    #[inline(always)]
    fn toss(&mut self) -> Bits<S> {
        let [a, b, c, d] = self.0;
        let (ac, bd) = (a ^ c, b ^ d);
        self.0 = [a ^ bd, b ^ ac, ac ^ (b << 17), rotate_left(bd, 45)];
        rotate_left(a + d, 23) + a
    }
}

#[inline(always)]
fn rotate_left<S: Simd>(bits: Bits<S>, by: u32) -> Bits<S> {
    (bits << by) | (bits >> (64 - by))
}

/// The Fisher-Yates shuffle, with each lane choosing its own partner for every unit.
#[inline(always)]
fn swap<S: Simd>(simd: S, stratum: &Stratum, coins: &mut Coins<S>, labels: &mut [Row]) {
    for (i, &unit) in stratum.units.iter().enumerate() {
        let mut label = fill(simd, i < stratum.targets);
        let mut undecided = fill(simd, i > 0);
        // A lane whose coins spell a number above `i` tosses again.
        while first_lane(undecided).is_some() {
            let mut choices = [undecided; SMALL_STRATUM];
            for bit in 0..=i.ilog2() {
                let coin = coins.toss();
                for j in 0..1 << bit {
                    (choices[j], choices[j + (1 << bit)]) = (choices[j] & !coin, choices[j] & coin);
                }
            }
            for (&partner, &chosen) in stratum.units[..i].iter().zip(&choices) {
                let other = labels[partner as usize].bits(simd);
                let change = (label ^ other) & chosen;
                labels[partner as usize].set(other ^ change);
                label ^= change;
                undecided &= !chosen;
            }
            undecided &= !choices[i];
        }
        labels[unit as usize].set(label);
    }
}

/// Labels every unit by a biased coin of its own, and returns each lane's number of targets.
#[inline(always)]
fn toss<S: Simd>(
    simd: S,
    stratum: &Stratum,
    coins: &mut [Coins<S>; 2],
    labels: &mut [Row],
) -> [u32; LANES] {
    let size = stratum.units.len();
    // With this many binary digits, the bias misses by less than the tosses scatter.
    let digits = size.ilog2() / 2 + 1;
    let bias = bias(size as f64, stratum.targets as f64, f64::from(1 << digits));
    let mut targets = [fill(simd, false); 32];
    let targets = &mut targets[..=size.ilog2() as usize];
    // Copies stay in registers, and two generators hide each other's latency.
    let [mut even, mut odd] = *coins;
    for units in stratum.units.chunks(16) {
        // A label is whether a random number of `digits` binary digits falls below the bias.
        let mut dealt = [fill(simd, bias >> digits == 1); 16];
        for digit in bias.trailing_zeros()..digits {
            let is_set = bias >> digit & 1 == 1;
            if has_masks(simd.level()) {
                for [first, second] in dealt.as_chunks_mut().0 {
                    *first = majority(*first, even.toss(), fill(simd, is_set));
                    *second = majority(*second, odd.toss(), fill(simd, is_set));
                }
            } else {
                // The same, where the registers hold only one generator.
                add_digit(&mut dealt, is_set, &mut even);
                add_digit(&mut dealt[1..], is_set, &mut odd);
            }
        }
        for (&unit, &label) in units.iter().zip(&dealt) {
            labels[unit as usize].set(label);
        }
        dealt[units.len()..].fill(fill(simd, false));
        let carry = Bits::add_16(
            targets,
            #[inline(always)]
            |i| dealt[i],
        );
        accumulate(&mut targets[4..], &[carry]);
    }
    *coins = [even, odd];
    values(simd, targets)
}

/// Compares one more random digit with that of the bias, for every other one of the `labels`.
#[inline(always)]
fn add_digit<S: Simd>(labels: &mut [Bits<S>], is_set: bool, coins: &mut Coins<S>) {
    for at in (0..8).map(|pair| 2 * pair) {
        labels[at] = if is_set { labels[at] | coins.toss() } else { labels[at] & coins.toss() };
    }
}

/// The coin's chance of "target", in `steps`ths. A label of the smaller group takes long to find
/// and flip, so the more unequal the groups, the more surely the tosses deal too few of those.
fn bias(size: f64, targets: f64, steps: f64) -> usize {
    let (share, skew) = (targets / size, 1.0 - 2.0 * targets / size);
    let scatter = (share * (1.0 - share) / size).sqrt();
    ((share - 2.5 * skew * scatter) * steps - 0.5 * skew).round().clamp(0.0, steps) as usize
}

/// Flips random labels until each lane has the right number of targets. Neither the tosses nor
/// the flips tell one unit from another, so every arrangement is equally likely.
#[inline(always)]
fn mend<S: Simd>(
    stratum: &Stratum,
    dealt: &[u32; LANES],
    coins: &mut Coins<S>,
    labels: &mut [Row],
) {
    let (mut picks, mut next) = (Vec::new(), 0);
    for (lane, &targets) in dealt.iter().enumerate() {
        let lacks_targets = u64::from((targets as usize) < stratum.targets).wrapping_neg();
        let mut flips = (targets as usize).abs_diff(stratum.targets);
        while flips > 0 {
            if next == picks.len() {
                pick(&stratum.units, coins, &mut picks);
                next = 0;
                continue;
            }
            let word = &mut labels[picks[next] as usize].0[lane / 64];
            let flip = (*word ^ lacks_targets) & 1 << (lane % 64);
            *word ^= flip;
            flips -= usize::from(flip != 0);
            next += 1;
        }
    }
}

/// Replaces `picks` with up to 1,024 uniform choices of a unit (Lemire's method).
#[inline(always)]
fn pick<S: Simd>(units: &[u32], coins: &mut Coins<S>, picks: &mut Vec<u32>) {
    let size = units.len() as u64;
    let unfair = (1 << 32) % size;
    picks.resize(1024, 0);
    let mut kept = 0;
    for _ in 0..1024 / 16 {
        let random = coins.toss();
        for half in [random >> 32, random & 0xFFFF_FFFF] {
            let products = half * size;
            if (products & 0xFFFF_FFFF).simd_ge(unfair).all_true() {
                let places = (products >> 32).to_array();
                picks[kept..kept + 8].copy_from_slice(&places.map(|place| units[place as usize]));
                kept += 8;
            }
        }
    }
    picks.truncate(kept);
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;

    #[test]
    fn the_coins_are_xoshiro256_plus_plus() {
        dispatch!(Level::new(), simd => {
            let mut coins = Coins::new(simd, &mut random::stream(1, 2));
            let state: Vec<u8> = coins.0.iter().flat_map(|word| word[5].to_le_bytes()).collect();
            let mut reference = Xoshiro256PlusPlus::from_seed(state.try_into().unwrap());
            assert!((0..100).all(|_| coins.toss()[5] == reference.next_u64()));
        });
    }
}
