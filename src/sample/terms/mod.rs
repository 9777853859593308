//! A [`Measure`] of the whole vocabulary under each shuffle.
//!
//! The plain algorithm sums each word's scores in the target, and adds up the words' terms.
//! For speed:
//!
//! 1. The words that only one unit holds become one column, in whose sum the measure is linear.
//! 2. A [`Plan`] gives the sums as planes of bits, and every eight planes are turned into bytes.
//! 3. Terms come from tables. Rare words share a byte, and so one look-up.
//! 4. Most words are of a few very rare kinds. Those are not looked up one by one. For each
//!    possible sum, one byte counts how many of up to 240 such words have it.
//!
//! The terms are added in one order by scalar code, so every instruction set gives the same sum.

mod planner;
mod run;

use std::sync::Arc;

use fearless_simd::Level;

use self::planner::Planner;
use super::Draws;
use super::bits::{LANES, Row};
use super::plan::Plan;
use crate::base::workers::{Interrupted, Workers};
use crate::counts::matrix::Counts;
use crate::model::design::Design;
use crate::model::vocabulary::{Kind, Measure};

/// Eight planes. Once transposed, byte `j` of word `w` of row `k` is lane `64 w + 8 j + k`.
type Byte = [Row; 8];
/// A number for each lane, by its row, word and byte in a transposed [`Byte`].
type Values = [[[f64; 8]; 8]; 8];

/// Some words, and how the bytes of their sums become terms.
struct Share {
    plan: [Plan; 1],
    /// For each sum in the plan's order, its first plane and its number of planes.
    places: Vec<(usize, usize)>,
    bytes: usize,
    /// The planes of those bytes that no sum has.
    gaps: Vec<usize>,
    /// The total of each word, if the bytes are to count the words with each sum from 1 up to it.
    counted_total: Option<u64>,
    reading: Reading,
}

enum Reading {
    /// For each byte, the joint term of the words that it holds or counts.
    Packed(Vec<Arc<[f64; 256]>>),
    /// A table for each two bytes.
    Tabled(Vec<Vec<f64>>),
    /// One word, whose term is worked out for each lane.
    Direct(Kind),
    /// The words of single units, with the total of their scores.
    Linear(u64),
}

/// Each word's term under the observed labels.
pub fn observed(counts: Counts, design: &Design, measure: &Measure) -> Vec<f64> {
    let term = |word| {
        let (kind, column) = measure.score(counts.of(word));
        measure.term(kind, design.observed(&column))
    };
    (0..counts.words()).map(term).collect()
}

/// The sum of all words' terms in each draw.
pub fn shuffled(
    counts: Counts,
    design: &Design,
    measure: &Measure,
    draws: &Draws,
    level: Level,
    workers: &Workers,
) -> Result<Vec<f64>, Interrupted> {
    let planner = Planner { counts, measure, units: design.units() };
    let shares = planner.shares(draws.numbers.end - draws.numbers.start, workers)?;
    let longest = shares.iter().map(|share| share.bytes).fold(0, usize::max);
    let blocks = workers.map(draws.blocks(), 1, |index| {
        let (block, mut values) = (draws.block(level, design, index), [[[0.0; 8]; 8]; 8]);
        let (mut sums, mut counts) = (vec![Byte::default(); longest], Vec::new());
        for share in &shares {
            share.add_terms(measure, share.sum(level, &block, &mut sums, &mut counts), &mut values);
        }
        let live = (0..LANES).filter(|&lane| block.live.has(lane));
        live.map(|lane| values[lane % 8][lane / 64][lane / 8 % 8]).collect::<Vec<_>>()
    })?;
    Ok(blocks.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::simd;
    use crate::base::testing::Dice;
    use crate::model::vocabulary::Sample;

    #[test]
    fn every_draw_equals_the_plain_sum_on_every_instruction_set() {
        let mut dice = Dice::new(1);
        let (mut starts, mut units, mut counts) = (vec![0], Vec::new(), Vec::new());
        for word in 0..2000 {
            let (rarity, most) = (dice.pick(&[1, 2, 9, 30]), dice.pick(&[1, 1, 2, 3, 40, 9000]));
            // Most words are so rare that many are of one kind.
            let (rarity, most) =
                if word < 300 { (rarity, most) } else { (dice.pick(&[4, 20, 20]), 1) };
            for unit in 0..40 {
                if dice.below(rarity) == 0 {
                    units.push(unit);
                    counts.push(1 + dice.below(most) as u32);
                }
            }
            starts.push(units.len());
        }
        let counts = Counts { starts: &starts, units: &units, counts: &counts };
        let is_target: Vec<_> = (0..40).map(|unit| unit % 3 == 0).collect();
        let stratum_of: Vec<_> = (0..40).map(|unit| unit / 25).collect();
        let design = Design::new(&is_target, &stratum_of);
        let draws = Draws { seed: Some(3), numbers: 0..1000 };
        let samples = || Sample::of_sides(&design, 9, true);
        let divergence = Measure::Divergence([14e3, 26e3]);
        for measure in [divergence, Measure::Types(samples()), Measure::Hapaxes(samples())] {
            let run = |level, threads| {
                shuffled(counts, &design, &measure, &draws, level, &Workers::unwatched(threads))
            };
            let values = run(Level::new(), 1).unwrap();
            assert_eq!(values.len(), 1000);
            for (_, level) in simd::available() {
                assert_eq!(run(level, 3).unwrap(), values);
            }
            let block = draws.block(Level::new(), &design, 1);
            for (lane, value) in values[LANES..].iter().enumerate().step_by(7) {
                let labels: Vec<_> = block.labels[..40].iter().map(|row| row.has(lane)).collect();
                let terms = observed(counts, &Design::new(&labels, &stratum_of), &measure);
                assert!((terms.iter().sum::<f64>() - value).abs() < 1e-10);
            }
        }
    }
}
