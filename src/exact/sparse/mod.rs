//! Quick ways for words that most units lack, where there are no strata.
//!
//! All such words are drawn from the same units in the same way. So whatever depends only on the
//! design, or on the number of units that hold a word, is worked out once and shared.
//!
//! | Word | Way |
//! |---|---|
//! | In at most 12 units | [`few`] weighs every subset of them |
//! | In at most 31 units, with high scores | [`halves`] counts subsets by their size and sum |
//! | Mostly once in a unit, as on pages | [`repeats`] counts only the subsets of the others |
//! | Graded | [`mixture`] inverts a characteristic function that it reads from tables |

mod few;
mod halves;
mod mixture;
mod repeats;

use std::iter::{repeat_n, repeat_with};
use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};

use self::mixture::Mixture;
use super::hypergeometric::{Hypergeometric, LEAST_COUNTED, MOST_MARKED};
use super::{Class, Law, Tails};

/// The tails at the ends of the support are remembered for words in fewer units than this.
const SHARED_ENDS: usize = 2048;

/// What the words of one design share.
pub struct Sparse {
    level: Level,
    units: i64,
    drawn: i64,
    /// By the number of units that hold a word.
    chances: Vec<OnceLock<Chances>>,
    /// Likewise.
    ends: Vec<OnceLock<Tails>>,
    mixture: Option<Mixture>,
}

/// By its size, the chance that a given subset of a word's units is just what one group gets.
struct Chances {
    target: Vec<f64>,
    reference: Vec<f64>,
}

/// Memory that one thread uses for word after word.
#[derive(Default)]
pub struct Scratch {
    sums: Vec<i64>,
    cells: Vec<f64>,
    counts: Vec<u32>,
    mixture: mixture::Scratch,
}

/// The score of each unit in these classes, and then zeros.
#[inline(always)]
fn scores_of<const N: usize>(classes: &[Class]) -> [i64; N] {
    let mut scores = [0; N];
    let all = classes.iter().flat_map(|class| repeat_n(class.value, class.units as usize));
    scores.iter_mut().zip(all).for_each(|(slot, score)| *slot = score);
    scores
}

impl Sparse {
    /// For a design in which the target gets `drawn` of the `units`.
    pub fn new(level: Level, units: usize, drawn: usize, is_graded: bool) -> Self {
        Self {
            level,
            units: units as i64,
            drawn: drawn as i64,
            chances: repeat_with(OnceLock::new).take(MOST_MARKED as usize + 1).collect(),
            ends: repeat_with(OnceLock::new).take(SHARED_ENDS).collect(),
            mixture: is_graded.then(|| Mixture::new(units, drawn)).flatten(),
        }
    }

    /// The tails at `sum`, with which sums within `slack` tie, if a quick way gives them.
    pub fn tails(&self, law: &Law, sum: i64, slack: i64, scratch: &mut Scratch) -> Option<Tails> {
        let (classes, held) = self.positive(law)?;
        if held <= few::MOST_UNITS {
            let (chances, tied) = (&self.chances(held).target, [sum - slack, sum + slack]);
            let sums = &mut scratch.sums;
            return Some(
                dispatch!(self.level, simd => few::tails(simd, classes, chances, tied, sums)),
            );
        }
        if slack > 0 {
            return None;
        }
        // Subsets are counted for the group with less than its share, whose sum limits them.
        let total: i64 = classes.iter().map(|class| class.units * class.value).sum();
        let is_high = sum as f64 * self.units as f64 >= total as f64 * self.drawn as f64;
        let bound = if is_high { total - sum } else { sum };
        let chances = || {
            let Chances { target, reference } = self.chances(held);
            if is_high { reference } else { target }
        };
        let has_high_scores = total > 4 * held;
        let [below, up_to] = if has_high_scores
            && held <= halves::MOST_UNITS
            && bound <= halves::MOST_SUM
        {
            let (chances, cells) = (chances(), &mut scratch.counts);
            dispatch!(self.level, simd => halves::up_to(simd, classes, chances, bound as usize, cells))
        } else if repeats::is_quick(classes, bound) {
            let (chances, cells) = (chances(), &mut scratch.cells);
            dispatch!(self.level, simd => repeats::up_to(simd, classes, chances, bound as usize, cells))
        } else {
            return self.mixture.as_ref()?.tails(self.level, classes, sum, &mut scratch.mixture);
        };
        (up_to > LEAST_COUNTED).then(|| Tails::of_far(up_to, below, is_high))
    }

    /// As [`Law::ends`].
    pub fn ends(&self, law: &Law) -> Tails {
        // If either group can take all of the word's units, their scores do not matter.
        let fits = |held: &i64| *held < self.drawn.min(self.units - self.drawn);
        let held = self.positive(law).map(|(_, held)| held).filter(fits);
        match held.and_then(|held| self.ends.get(held as usize)) {
            Some(ends) => *ends.get_or_init(|| law.ends()),
            None => law.ends(),
        }
    }

    /// The classes of the units that hold the word, and how many those are, unless all do.
    fn positive<'a>(&self, law: &'a Law) -> Option<(&'a [Class], i64)> {
        let (lowest, others) = law.0[0].classes.split_first()?;
        (lowest.value == 0).then_some((others, self.units - lowest.units))
    }

    fn chances(&self, held: i64) -> &Chances {
        self.chances[held as usize].get_or_init(|| {
            let draw = Hypergeometric { units: self.units, marked: held, drawn: self.drawn };
            let target = draw.subset_chances();
            Chances { reference: target.iter().rev().copied().collect(), target }
        })
    }
}
