//! Rounds long scores to a few bits, which settle all but the closest shuffles.
//!
//! The plain algorithm adds up a word's true scores in every shuffle. A plan's cost grows with the
//! bits of those scores, and a rate has 60. For speed:
//!
//! 1. Each score is rounded to a multiple of a step. If the scores that went up did so by `under`
//!    in all, and the others went down by `over`, no subset's sum has moved further than that.
//!    So a coarse sum settles its shuffle unless it is that close to the observed sum, and only
//!    the close shuffles are added up again from the true scores.
//! 2. The step keeps about as many bits as make the close shuffles rare ([`usual_step`]).
//! 3. Hardly any shuffle comes near a sum far from the mean, so such a word can take a much
//!    coarser step ([`far_step`]).
//! 4. A word in few units has few subsets, and small scores can often order them all as the true
//!    ones do ([`shrink`]). Then no shuffle is close.
//! 5. Counts are too short to round. But far from the mean, their lowest bits can be left out
//!    ([`trim`]), since no shuffle comes near the observed sum whichever way those fall.
//!
//! Unlike grades, this rounding never changes a hit: any step is right, and only speed depends on
//! it. So the constants here are tuning values, not derived ones. The scripts in `benches/` time them.

use crate::base::bernstein::reach;
use crate::model::design::Design;
use crate::model::scores::Column;

/// How a coarse sum `c` bounds the true one: `c step - under ..= c step + over`.
pub struct Rounding {
    pub step: u64,
    pub under: u64,
    pub over: u64,
}

impl Rounding {
    /// The rounding to multiples of `step`, or of more if their total would pass `most_bits` bits.
    pub fn new(column: &Column, step: u64, most_bits: u32) -> Self {
        let step = step.max((1 + (column.total() >> most_bits)).next_power_of_two());
        let (mut under, mut over) = (0, 0);
        for &score in &column.scores {
            let rounded = steps(score, step) * step;
            under += rounded.saturating_sub(score);
            over += score.saturating_sub(rounded);
        }
        Self { step, under, over }
    }

    /// Replaces each score with its number of steps.
    pub fn apply(&self, column: &mut Column) {
        column.scores.iter_mut().for_each(|score| *score = steps(*score, self.step));
    }
}

/// Integers are slow to divide, and any number near the quotient will do.
#[inline(always)]
fn steps(score: u64, step: u64) -> u64 {
    if step.is_power_of_two() {
        return (score + step / 2) >> step.trailing_zeros();
    }
    (score as i64 as f64 / step as i64 as f64 + 0.5) as i64 as u64
}

/// The step that keeps about `bits` bits of the scores' typical variation among `units` units.
pub fn usual_step(column: &Column, units: usize, bits: u32) -> u64 {
    /// The most further bits that are spent on telling apart the sums within a lump.
    const MOST_BITS_FOR_LUMPS: u32 = 8;
    let (entries, least) = (column.scores.len(), least(column));
    if entries == 0 {
        return 1;
    }
    // Outliers inflate the spread and a common offset inflates the size, so take the smaller.
    let size = column.scores.iter().map(|score| score.ilog2() as usize).sum::<usize>() / entries;
    let spread = (squares(column, units) / entries as f64).sqrt() as u64;
    let typical = spread.min(1 << size);
    // Scores near multiples of the least, as in texts of like length, make sums in narrow lumps.
    let off = |&score: &u64| (score.abs_diff(steps(score, least) * least) as f64).powi(2);
    let lump = column.scores.iter().map(off).sum::<f64>().sqrt() as u64;
    let step = lump.clamp(typical >> MOST_BITS_FOR_LUMPS, typical) >> bits;
    aligned(least, step.max(1))
}

/// The coarsest step, above `usual`, that leaves few shuffles close to an observed sum which lies
/// `excess` from the mean. The stopping rule gives most draws to such words.
pub fn far_step(column: &Column, units: usize, share: f64, excess: f64, usual: u64) -> Option<u64> {
    /// Fewer than e^-5 of the shuffles pass the reach, and with normal tails a tenth of that.
    const DEPTH: f64 = 5.0;
    let room = room(column, units, share, excess, DEPTH) as u64;
    let largest = *column.scores.iter().max()?;
    let fits = |&step: &u64| {
        let Rounding { under, over, .. } = Rounding::new(column, step, u64::BITS - 1);
        under.max(over) <= room
    };
    let coarsest = aligned(least(column), room.clamp(1, largest));
    let steps = std::iter::successors(Some(coarsest), |step| Some(step / 2));
    steps.take_while(|&step| step > usual).find(fits)
}

/// Takes bits from the scores of a word whose sum lies `excess` from the mean, the lowest first,
/// as long as that leaves few shuffles close. Returns the true scores, unless it is not worth it.
pub fn trim(column: &mut Column, design: &Design, excess: f64) -> Option<Column> {
    /// A close shuffle costs about as much as 400 others.
    const DEPTH: f64 = 7.5;
    /// Looking for close shuffles costs about as much as adding up so many bits.
    const LEAST_SPARED: u64 = 4;
    /// What is left of the scores varies less, which makes room for another round.
    const ROUNDS: usize = 4;
    // A lane is close if all that is left out could carry it to the observed sum. On average, only
    // the share `astray` of that is not its due anyway. With strata, the share may be anything.
    let (units, share) = (design.units(), design.targets() as f64 / design.units() as f64);
    let (share, astray) = match design.strata.len() {
        1 => (share, if excess > 0.0 { 1.0 - share } else { share }),
        _ => (0.5, 1.0),
    };
    let (mut whole, mut spent) = (None, 0);
    for _ in 0..ROUNDS {
        let allowed = (room(column, units, share, excess, DEPTH) / astray) as u64;
        // A further round must spare a sixteenth more to repay its work.
        if allowed < spent + spent / 16 + LEAST_SPARED {
            break;
        }
        whole.get_or_insert_with(|| column.clone());
        take_bits(column, allowed - spent);
        spent = allowed;
    }
    whole
}

/// Lowers the scores' total by up to `amount`, by clearing bits from the lowest plane up.
fn take_bits(column: &mut Column, mut amount: u64) {
    let mut bit = 1;
    while bit <= amount {
        for score in &mut column.scores {
            let taken = if bit <= amount { *score & bit } else { 0 };
            (*score, amount) = (*score - taken, amount - taken);
        }
        bit *= 2;
    }
    column.drop_zeros();
}

/// How far a sum that lies `excess` from the mean is beyond all but e^-`depth` of the shuffles.
fn room(column: &Column, units: usize, share: f64, excess: f64, depth: f64) -> f64 {
    let mean = column.total() as f64 / units as f64;
    let largest = column.scores.iter().fold(0, |largest, &score| score.max(largest));
    let towards = if excess > 0.0 { 1.0 - share } else { share };
    let stride = (towards * (largest as f64 - mean)).max((1.0 - towards) * mean);
    excess.abs() - reach(share * (1.0 - share) * squares(column, units), stride, depth)
}

fn least(column: &Column) -> u64 {
    column.scores.iter().copied().min().unwrap_or(1)
}

/// The scores' sum of squares about their mean over all units.
fn squares(column: &Column, units: usize) -> f64 {
    let mean = column.total() as f64 / units as f64;
    let squares: f64 =
        column.scores.iter().map(|&score| (score as i64 as f64 - mean).powi(2)).sum();
    squares + (units - column.scores.len()) as f64 * mean * mean
}

/// `least` times the power of two that brings it nearest to `step`. Often most scores are about
/// the least, and each of those then has a single bit to be added.
fn aligned(least: u64, step: u64) -> u64 {
    let doublings = (step as f64 / least as f64).log2().round() as i32;
    if doublings < 0 { (least >> -doublings).max(1) } else { least << doublings }
}

/// About the bits at which settling the close lanes one by one costs as much as one more plane.
/// Each bit halves the close lanes among a block's 2^9. The rounding errors' bound grows with the
/// entries and the sums' spread only with their root, which takes half a bit for each doubling.
pub fn worthwhile_bits(column: &Column) -> u32 {
    9 + column.scores.len().max(1).ilog2() / 2
}

/// Replaces a few scores with small ones that put every subset on the same side of `observed`,
/// if rounding finds such scores. Returns the least and the greatest of their sums that tie.
pub fn shrink(column: &mut Column, observed: u64) -> Option<(u64, u64)> {
    /// Every subset is tried, for each of up to 14 steps.
    const FEW_SCORES: usize = 9;
    if column.scores.len() > FEW_SCORES {
        return None;
    }
    let tied = observed.saturating_sub(column.slack)..=observed + column.slack;
    let side = |sum: u64| usize::from(sum >= *tied.start()) + usize::from(sum > *tied.end());
    let sides: Vec<usize> = subset_sums(&column.scores).into_iter().map(side).collect();
    let largest = *column.scores.iter().max()?;
    (0..14).find_map(|bits| {
        let step = (largest >> bits).max(1);
        let scores: Vec<u64> =
            column.scores.iter().map(|score| (score + step / 2) / step).collect();
        let sums = subset_sums(&scores);
        let of = |side| sums.iter().zip(&sides).filter(move |x| *x.1 == side).map(|x| *x.0);
        let (low, high) =
            of(1).fold((u64::MAX, 0), |(low, high), sum| (low.min(sum), high.max(sum)));
        (of(0).all(|sum| sum < low) && of(2).all(|sum| sum > high)).then(|| {
            debug_assert!(low <= high, "the observed subset ties with itself");
            column.scores = scores;
            (low, high)
        })
    })
}

/// The sum of each subset, whose number's bits say which scores it has.
pub fn subset_sums(scores: &[u64]) -> Vec<u64> {
    let mut sums = vec![0; 1 << scores.len()];
    for (i, score) in scores.iter().enumerate() {
        let (without, with) = sums.split_at_mut(1 << i);
        with.iter_mut().zip(without).for_each(|(with, without)| *with = *without + score);
    }
    sums
}
