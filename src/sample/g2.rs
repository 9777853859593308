//! Judges shuffles of unequal units by signed G².
//!
//! The plain algorithm computes G² in each lane from the word's count in the target and the
//! target's size, which takes four logarithms. For speed:
//!
//! 1. Signed G² rises with the count and falls with the size. So for each count there is a largest
//!    size at which it still reaches the observed value. For a rare word these sizes are found
//!    once, by bisection, and form a staircase. Lanes are then judged by comparing integers.
//! 2. A staircase depends only on the word's total and its observed count, so words share them.
//! 3. A frequent word has too many stairs. Its lanes are screened in single precision, with a
//!    bound on the error, and the few within that bound are settled by the plain algorithm.
//!
//! In the screen, the word's own two cells take a fast logarithm. The two cells of all other words
//! lie so near their expectations that Pearson's terms stand in for them. The error of that is
//! below the terms themselves times the cells' relative excess, which the bound includes.
//!
//! The hits are those of the plain algorithm on either path.

use std::cmp::Ordering;
use std::sync::OnceLock;

use fearless_simd::{Level, prelude::*};

use super::bits::{Bits, LANES, count_lanes, exceeds, fill, values};
use super::sizes::{LaneSizes, Sizes, Stair, order_within, screen_lanes};
use super::{Block, Judge};
use crate::model::problem::Problem;
use crate::model::scores::Column;

/// The most tokens that a rare word has. Each token may cost a stair, where the screen's cost is
/// fixed. It is a tuning value that changes no hit, and `benches/documents.py` times it.
const RARE: usize = 40;

pub struct G2Judge<'a> {
    problem: &'a Problem<'a>,
    tokens: Sizes,
    /// By a rare word's total and observed count, which are all that its staircase depends on.
    staircases: Vec<OnceLock<Vec<Stair>>>,
}

/// A word's tokens, those of them in the target, and its signed G².
pub struct ObservedG2 {
    total: u64,
    count: u64,
    g2: f64,
}

/// The target's tokens in each lane of a block.
pub struct LaneTokens {
    tokens: LaneSizes,
    smallest: u64,
    largest: u64,
    /// All tokens over the target's, and over the reference's.
    inverse_shares: [[f32; LANES]; 2],
    share: [f32; LANES],
}

impl<'a> G2Judge<'a> {
    pub fn new(problem: &'a Problem, tokens: &[u64]) -> Self {
        let staircases = (0..(RARE + 1) * (RARE + 1)).map(|_| OnceLock::new()).collect();
        Self { problem, tokens: Sizes::new(&problem.design, Column::dense(tokens, 0)), staircases }
    }

    fn g2(&self, total: u64, count: u64, size: u64) -> f64 {
        let (other_count, other_size) = (total - count, self.tokens.total - size);
        crate::model::g2::signed(count as f64, size as f64, other_count as f64, other_size as f64)
    }

    fn order(&self, word: &ObservedG2, count: u64, size: u64) -> Ordering {
        order_within(1e-13 * word.g2.abs(), self.g2(word.total, count, size), word.g2)
    }

    fn staircase(&self, word: &ObservedG2) -> &[Stair] {
        let stair = |count: u64| {
            let possible = count.max(1)..=self.tokens.total - (word.total - count).max(1);
            Stair::among(possible, |size| self.order(word, count, size))
        };
        debug_assert!(word.count <= word.total && word.total <= RARE as u64);
        self.staircases[word.total as usize * (RARE + 1) + word.count as usize]
            .get_or_init(|| (0..=word.total).map(stair).collect())
    }

    #[inline(always)]
    fn climb<S: Simd>(
        &self,
        simd: S,
        word: &ObservedG2,
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneTokens,
    ) -> [u64; 2] {
        let (mut reached, mut passed) = (fill(simd, false), fill(simd, false));
        for (count, stair) in (0..).zip(self.staircase(word)) {
            if stair.reaches < lanes.smallest {
                continue;
            }
            let enough = exceeds(simd, sum, count, true);
            if stair.passes >= lanes.largest {
                (reached, passed) = (reached | enough, passed | enough);
                break;
            }
            let reaching = enough & lanes.tokens.at_most(simd, stair.reaches);
            reached |= reaching;
            passed |= if stair.passes == stair.reaches {
                reaching
            } else {
                enough & lanes.tokens.at_most(simd, stair.passes)
            };
        }
        let live = block.live.bits(simd);
        count_lanes(live & passed, live & !reached)
    }

    #[inline(always)]
    fn screen<S: Simd>(
        &self,
        simd: S,
        word: &ObservedG2,
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneTokens,
    ) -> [u64; 2] {
        let counts = values(simd, sum);
        let (total, observed) = (word.total as f32, (word.g2 / 2.0) as f32);
        let (per_token, per_other) = (1.0 / total, 1.0 / (self.tokens.total - word.total) as f32);
        // Five roundings in a ratio and the error of `ln` come to less than 1e-6 a token.
        let rounding = 1e-6 * total + 1e-5 * observed.abs();
        screen_lanes(
            simd,
            block,
            #[inline(always)]
            |lane| {
                let (a, b) = (counts[lane] as f32, (word.total as u32 - counts[lane]) as f32);
                let inverse = [lanes.inverse_shares[0][lane], lanes.inverse_shares[1][lane]];
                let ratios = [a * per_token * inverse[0], b * per_token * inverse[1]];
                // The other words' two cells are Pearson's terms, to within their relative excess.
                let excess = (a - total * lanes.share[lane]).abs();
                let relative = excess * per_other * (inverse[0] + inverse[1]);
                let others = 0.5 * excess * relative;
                let doubt = rounding + (others + rounding) * relative + 1e-5 * others;
                let half = (a * ln(ratios[0]) + b * ln(ratios[1]) + others)
                    .copysign(ratios[0] - ratios[1]);
                (half - doubt > observed, half + doubt < observed)
            },
            |lane| self.order(word, counts[lane].into(), lanes.tokens.values[lane]),
        )
    }

    /// Kept out of line, so that it is compiled once and not for each length of sum.
    #[inline(never)]
    fn judge_apart<S: Simd>(
        &self,
        simd: S,
        word: &ObservedG2,
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneTokens,
    ) -> [u64; 2] {
        simd.vectorize(
            #[inline(always)]
            || {
                if word.total <= RARE as u64 {
                    self.climb(simd, word, sum, block, lanes)
                } else {
                    self.screen(simd, word, sum, block, lanes)
                }
            },
        )
    }
}

impl Judge for G2Judge<'_> {
    type Observed = ObservedG2;
    type Context = LaneTokens;

    fn prepare(&self, column: &mut Column) -> ObservedG2 {
        let (total, count) = (column.total(), self.problem.design.observed(column));
        assert!(u32::try_from(total).is_ok(), "a word has 2^32 tokens or more");
        ObservedG2 { total, count, g2: self.g2(total, count, self.tokens.observed) }
    }

    fn context(&self, level: Level, block: &Block) -> LaneTokens {
        let (tokens, all) = (self.tokens.in_lanes(level, block), self.tokens.total as f64);
        let sizes = tokens.values.map(|size| size as f64);
        LaneTokens {
            smallest: tokens.values.into_iter().fold(u64::MAX, u64::min),
            largest: tokens.values.into_iter().fold(0, u64::max),
            inverse_shares: [
                sizes.map(|x| (all / x) as f32),
                sizes.map(|x| (all / (all - x)) as f32),
            ],
            share: sizes.map(|size| (size / all) as f32),
            tokens,
        }
    }

    #[inline(always)]
    fn judge<S: Simd>(
        &self,
        simd: S,
        word: &ObservedG2,
        sum: &[Bits<S>],
        block: &Block,
        lanes: &LaneTokens,
    ) -> [u64; 2] {
        self.judge_apart(simd, word, sum, block, lanes)
    }
}

/// The logarithm without branches, to within 2e-7 (1 + |ln x|), and finite at 0.
#[inline(always)]
fn ln(x: f32) -> f32 {
    let bits = x.to_bits().cast_signed();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits().cast_signed()) >> 23;
    let near_one = f32::from_bits((bits - (exponent << 23)).cast_unsigned());
    let v = (near_one - 1.0) / (near_one + 1.0);
    let square = v * v;
    let twice_atanh =
        v * (2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0))));
    exponent as f32 * std::f32::consts::LN_2 + twice_atanh
}
