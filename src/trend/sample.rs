//! Shuffles the values, and counts how each word's sum falls.
//!
//! Any units of a stratum are as good as any others for a word's own p. So every word takes the
//! first places of each stratum, and a shuffle deals only as many places as some word needs. Sums
//! are formed in single precision, 64 shuffles at a time, and those too close to call are formed
//! again in double precision. That makes all instruction sets agree.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rand_xoshiro::rand_core::Rng;

use super::Variable;
use super::scores::Means;
use crate::base::random;
use crate::base::workers::{Interrupted, Workers};
use crate::model::scores::Column;

/// The shuffles in one block.
pub const LANES: usize = 64;
const VECTORS: usize = LANES / 16;
/// Rounding errors grow with the length of a sum, so long ones are formed in parts.
const PART: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([[f32; 16]; VECTORS]);

/// A word's entries, with scores that sum to 1.
pub struct Word {
    /// Each entry's place in a block.
    pub places: Vec<u32>,
    scores: Vec<f64>,
    /// The observed sum.
    pub observed: f64,
    /// Sums this close are tied.
    pub tie: f64,
    /// The most by which a sum in single precision is off.
    pub blur: f64,
}

/// The values that 64 shuffles give to some places.
pub struct Block<'a> {
    variable: &'a Variable<'a>,
    /// How many places of each stratum are dealt.
    dealt: &'a [usize],
    /// Each stratum's centred values, in the order of its units.
    decks: Vec<Vec<f64>>,
    coarse: Vec<Row>,
    fine: Vec<[f64; LANES]>,
}

impl Word {
    /// The word whose entries are at these places. No centred value is further than `reach` from 0.
    pub fn new(column: &Column, places: Vec<u32>, variable: &Variable, reach: f64) -> Self {
        let total = column.total().max(1) as f64;
        let roundings = places.len().min(PART) + places.len() / PART + 4;
        Self {
            scores: column.scores.iter().map(|&score| score as f64 / total).collect(),
            observed: variable.excess(column) / total,
            tie: variable.tie(column) / total,
            blur: roundings as f64 * f64::from(f32::EPSILON) * reach,
            places,
        }
    }

    /// The sum in each lane, in single precision.
    #[inline(always)]
    pub fn sums<S: Simd>(&self, simd: S, block: &Block) -> [f32x16<S>; VECTORS] {
        let mut totals = [f32x16::splat(simd, 0.0); VECTORS];
        // Plain indices keep the sums in registers, whatever the compiler chooses to inline.
        for start in (0..self.places.len().div_ceil(PART)).map(|part| part * PART) {
            let [mut first, mut second, mut third, mut fourth] =
                [f32x16::splat(simd, 0.0); VECTORS];
            for entry in start..self.places.len().min(start + PART) {
                let row = &block.coarse[self.places[entry] as usize].0;
                let score = f32x16::splat(simd, self.scores[entry] as f32);
                first = f32x16::load_array_ref(simd, &row[0]).mul_add(score, first);
                second = f32x16::load_array_ref(simd, &row[1]).mul_add(score, second);
                third = f32x16::load_array_ref(simd, &row[2]).mul_add(score, third);
                fourth = f32x16::load_array_ref(simd, &row[3]).mul_add(score, fourth);
            }
            totals = [totals[0] + first, totals[1] + second, totals[2] + third, totals[3] + fourth];
        }
        totals
    }

    /// The sum in one lane, in double precision.
    pub fn sum(&self, block: &Block, lane: usize) -> f64 {
        let term = |(&place, score): (&u32, &f64)| score * block.fine[place as usize][lane];
        self.places.iter().zip(&self.scores).map(term).sum()
    }

    /// How many of the `live` lanes have a sum at least the observed one, and at most.
    #[inline(always)]
    fn hits<S: Simd>(&self, simd: S, block: &Block, live: u64) -> [u64; 2] {
        let (sums, doubt) = (self.sums(simd, block), self.tie + self.blur);
        let [below, above] = outside(&sums, self.observed - doubt, self.observed + doubt);
        let mut hits = [above, below].map(|lanes| u64::from((lanes & live).count_ones()));
        for lane in lanes(live & !(above | below)) {
            let beyond = self.sum(block, lane) - self.observed;
            hits[0] += u64::from(beyond >= -self.tie);
            hits[1] += u64::from(beyond <= self.tie);
        }
        hits
    }
}

/// The lanes whose sum is below `low`, and those whose sum is above `high`.
#[inline(always)]
pub fn outside<S: Simd>(sums: &[f32x16<S>; VECTORS], low: f64, high: f64) -> [u64; 2] {
    let mut lanes = [0; 2];
    for (i, sum) in sums.iter().enumerate() {
        lanes[0] |= sum.simd_lt(low as f32).to_bitmask() << (16 * i);
        lanes[1] |= sum.simd_gt(high as f32).to_bitmask() << (16 * i);
    }
    lanes
}

/// The numbers of the bits that are set.
#[inline(always)]
pub fn lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}

impl<'a> Block<'a> {
    /// A block with the first `dealt` places of each stratum, one stratum after another.
    pub fn new(variable: &'a Variable, dealt: &'a [usize]) -> Self {
        let deck =
            |units: &[u32]| units.iter().map(|&own| variable.centred[own as usize]).collect();
        let decks = variable.design.strata.iter().map(|stratum| deck(&stratum.units)).collect();
        let places = dealt.iter().sum();
        let coarse = vec![Row([[0.0; 16]; VECTORS]); places];
        Self { variable, dealt, decks, coarse, fine: vec![[0.0; LANES]; places] }
    }

    /// Deals the `index`th block of `draws`, and returns the lanes that hold one of them.
    pub fn deal(&mut self, seed: u64, draws: &Range<u64>, index: usize) -> u64 {
        let first = draws.start + (index * LANES) as u64;
        let live = (draws.end - first).min(LANES as u64);
        let (strata, mut swapped) = (self.variable.design.strata.len() as u64, Vec::new());
        let mut start = 0;
        for ((stratum, deck), &dealt) in (0..).zip(&mut self.decks).zip(self.dealt) {
            for lane in (0..live as usize).filter(|_| dealt > 0) {
                // With a stream for each stratum, a place's value is the same however many are dealt.
                let number = (first + lane as u64).wrapping_mul(strata).wrapping_add(stratum);
                let mut rng = random::stream(seed, number);
                for place in 0..dealt {
                    let open = (deck.len() - place) as u128;
                    let other = place + ((u128::from(rng.next_u64()) * open) >> 64) as usize;
                    deck.swap(place, other);
                    swapped.push(other);
                    self.fine[start + place][lane] = deck[place];
                    self.coarse[start + place].0[lane / 16][lane % 16] = deck[place] as f32;
                }
                for (place, other) in swapped.drain(..).enumerate().rev() {
                    deck.swap(place, other);
                }
            }
            start += dealt;
        }
        u64::MAX >> (LANES as u64 - live)
    }
}

/// How far the centred values reach from 0.
pub fn reach(variable: &Variable) -> f64 {
    variable.centred.iter().fold(0.0, |reach, value| value.abs().max(reach))
}

/// For each word, how many of the `draws` give a sum at least the observed one, and at most.
/// A draw depends only on the design, the seed and its number.
pub fn hits(
    features: &Means,
    variable: &Variable,
    (seed, draws): (u64, Range<u64>),
    level: Level,
    workers: &Workers,
) -> Result<Vec<[u64; 2]>, Interrupted> {
    let (design, reach) = (variable.design, reach(variable));
    // Until the places are known, each entry has its stratum instead, and they are sorted by it.
    let mut words = workers.map(features.sums.count(), 64, |word| {
        let column = features.column(word);
        let mut entries: Vec<_> = column.entries().collect();
        entries.sort_by_key(|&(unit, _)| design.stratum_of[unit]);
        let strata = entries.iter().map(|&(unit, _)| design.stratum_of[unit]).collect();
        let (units, scores) = entries.iter().map(|&(unit, score)| (unit as u32, score)).unzip();
        Word::new(&Column { units, scores, ..column }, strata, variable, reach)
    })?;
    let mut dealt = vec![0; design.strata.len()];
    for own in words.iter().flat_map(|word| word.places.chunk_by(u32::eq)) {
        dealt[own[0] as usize] = own.len().max(dealt[own[0] as usize]);
    }
    let starts: Vec<_> =
        dealt.iter().scan(0, |next, own| Some(std::mem::replace(next, *next + own))).collect();
    for own in words.iter_mut().flat_map(|word| word.places.chunk_by_mut(u32::eq)) {
        let start = starts[own[0] as usize] as u32;
        own.iter_mut().zip(start..).for_each(|(own, place)| *own = place);
    }

    let blocks = (draws.end - draws.start).div_ceil(LANES as u64) as usize;
    let start = || (Block::new(variable, &dealt), vec![[0; 2]; words.len()]);
    let states = workers.fold(blocks, start, |(block, tallies), index| {
        let live = block.deal(seed, &draws, index);
        dispatch!(level, simd => for (word, tally) in words.iter().zip(&mut *tallies) {
            let hits = word.hits(simd, block, live);
            *tally = [tally[0] + hits[0], tally[1] + hits[1]];
        });
    })?;
    let mut all = vec![[0; 2]; words.len()];
    for (_, tallies) in states {
        all.iter_mut()
            .zip(tallies)
            .for_each(|(all, own)| *all = [all[0] + own[0], all[1] + own[1]]);
    }
    Ok(all)
}
