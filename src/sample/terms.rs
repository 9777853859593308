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

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use super::bits::{Bits, LANES, Plane, Row, accumulate, fill};
use super::plan::{self, Plan};
use super::{Block, Draws};
use crate::base::workers::{Interrupted, Workers};
use crate::counts::matrix::Counts;
use crate::model::design::Design;
use crate::model::scores::Column;
use crate::model::vocabulary::{Kind, Measure};

/// So many bytes for all lanes stay in the fastest cache.
const BYTES_PER_SHARE: usize = 32;
/// Words with larger totals have no table, because shuffles would reach little of it.
const LONGEST_TABLE: u64 = 1 << 15;
/// Words with larger totals have too many possible sums to be counted by them.
const MOST_COUNTED_TOTAL: u64 = 15;
/// As many sixteens as a byte can count.
const MOST_COUNTED_WORDS: usize = 240;

/// Eight planes. Once transposed, byte `j` of word `w` of row `k` is lane `64 w + 8 j + k`.
type Byte = [Row; 8];
/// A number for each lane, by its row, word and byte in a transposed [`Byte`].
type Values = [[[f64; 8]; 8]; 8];
/// A word's kind and its column in the matrix.
type Entry = (Kind, usize);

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

struct Planner<'a> {
    counts: Counts<'a>,
    measure: &'a Measure,
    units: usize,
}

impl Planner<'_> {
    fn shares(&self, draws: u64, workers: &Workers) -> Result<Vec<Share>, Interrupted> {
        let (mut lone, mut words) = (vec![0; self.units], Vec::new());
        for word in 0..self.counts.words() {
            let (kind, column) = self.measure.score(self.counts.of(word));
            match column.units[..] {
                [] => {}
                [unit] => lone[unit as usize] += kind.total,
                _ => words.push((kind, word)),
            }
        }
        words.sort_unstable();
        let (rare, frequent) = words.split_at(words.partition_point(|word| word.0.total < 256));
        let has_table = |word: &Entry| word.0.total < LONGEST_TABLE.min(draws);
        let (tabled, direct) = frequent.split_at(frequent.partition_point(has_table));

        let alike = rare.chunk_by(|a, b| a.0 == b.0).flat_map(|all| all.chunks(MOST_COUNTED_WORDS));
        let (counted, others): (Vec<_>, Vec<_>) = alike.partition(|words| {
            let total = words[0].0.total;
            total <= MOST_COUNTED_TOTAL && words.len() as u64 >= 4 * total
        });
        let packs = pack(&others.concat());
        let packed: Vec<_> = packs.chunks(BYTES_PER_SHARE).collect();
        let tabled: Vec<_> = tabled.chunks(BYTES_PER_SHARE / 2).collect();
        let mut shares = workers.map(packed.len(), 1, |at| self.packed(packed[at]))?;
        shares.extend(workers.map(counted.len(), 1, |at| self.counted(counted[at]))?);
        shares.extend(workers.map(tabled.len(), 1, |at| self.tabled(tabled[at]))?);
        shares.extend(workers.map(direct.len(), 1, |at| {
            self.share(&[self.column(direct[at])], &[0], Reading::Direct(direct[at].0))
        })?);
        let lone = Column::dense(&lone, 0);
        let reading = Reading::Linear(lone.total());
        shares.push(self.share(&[lone], &[0], reading));
        Ok(shares)
    }

    fn packed(&self, packs: &[Vec<Entry>]) -> Share {
        let (mut columns, mut starts, mut tables) = (Vec::new(), Vec::new(), Vec::new());
        for alike in packs.chunk_by(|a, b| a.iter().map(|x| x.0).eq(b.iter().map(|x| x.0))) {
            let table = Arc::new(self.joint_table(&alike[0]));
            for pack in alike {
                let mut start = 8 * tables.len();
                for &word in pack {
                    columns.push(self.column(word));
                    starts.push(start);
                    start += planes(word.0.total);
                }
                tables.push(Arc::clone(&table));
            }
        }
        self.share(&columns, &starts, Reading::Packed(tables))
    }

    /// The sum of these words' terms, for each byte that holds their sums from the lowest bit up.
    fn joint_table(&self, pack: &[Entry]) -> [f64; 256] {
        let (mut joint, mut shift) = ([0.0; 256], 0);
        for &(kind, _) in pack {
            let (table, bits) = (self.table(kind), planes(kind.total));
            for (byte, term) in joint.iter_mut().enumerate() {
                *term += table.get(byte >> shift & ((1 << bits) - 1)).unwrap_or(&0.0);
            }
            shift += bits;
        }
        joint
    }

    /// The share of some words of one kind.
    fn counted(&self, words: &[Entry]) -> Share {
        let (kind, columns) = (words[0].0, words.iter().map(|&word| self.column(word)));
        let starts: Vec<_> = (0..words.len()).map(|at| planes(kind.total) * at).collect();
        // The first table gives all words the term of a sum of 0, and each adds what a sum changes.
        let terms = self.table(kind);
        let table = |sum: usize| {
            let base = if sum == 1 { words.len() as f64 * terms[0] } else { 0.0 };
            Arc::new(std::array::from_fn(|words| base + words as f64 * (terms[sum] - terms[0])))
        };
        let reading = Reading::Packed((1..terms.len()).map(table).collect());
        let mut share = self.share(&columns.collect::<Vec<_>>(), &starts, reading);
        let [used, padded] =
            [words.len(), words.len().next_multiple_of(16)].map(|words| words * planes(kind.total));
        (share.bytes, share.gaps, share.counted_total) =
            (padded / 8, (used..padded).collect(), Some(kind.total));
        share
    }

    fn tabled(&self, words: &[Entry]) -> Share {
        let columns: Vec<_> = words.iter().map(|&word| self.column(word)).collect();
        let starts: Vec<_> = (0..words.len()).map(|at| 16 * at).collect();
        let tables = words.iter().map(|word| self.table(word.0)).collect();
        self.share(&columns, &starts, Reading::Tabled(tables))
    }

    fn table(&self, kind: Kind) -> Vec<f64> {
        (0..=kind.total).map(|sum| self.measure.term(kind, sum)).collect()
    }

    fn column(&self, (_, word): Entry) -> Column {
        self.measure.score(self.counts.of(word)).1
    }

    /// Plans columns whose sums are to start at these planes.
    fn share(&self, columns: &[Column], starts: &[usize], reading: Reading) -> Share {
        let plan = Plan::new(columns, self.units);
        let place = |&at: &usize| (starts[at], planes(columns[at].total()));
        let places: Vec<_> = plan.order.iter().map(place).collect();
        let ends = places.iter().map(|(start, planes)| start + planes);
        let bytes = ends.max().unwrap_or(0).div_ceil(8);
        let mut is_gap = vec![true; 8 * bytes];
        for &(start, planes) in &places {
            is_gap[start..][..planes].fill(false);
        }
        let gaps = (0..8 * bytes).filter(|&plane| is_gap[plane]).collect();
        Share { plan: [plan], places, bytes, gaps, counted_total: None, reading }
    }
}

fn planes(total: u64) -> usize {
    (u64::BITS - total.leading_zeros()) as usize
}

/// Sorted words in groups whose sums fit one byte. Each takes the widest words that still fit.
fn pack(words: &[Entry]) -> Vec<Vec<Entry>> {
    let mut by_width: [Vec<Entry>; 9] = Default::default();
    for &word in words {
        by_width[planes(word.0.total)].push(word);
    }
    let next_pack = || {
        let (mut pack, mut room) = (Vec::new(), 8);
        while let Some(word) = by_width[..=room].iter_mut().rev().find_map(Vec::pop) {
            room -= planes(word.0.total);
            pack.push(word);
        }
        (!pack.is_empty()).then_some(pack)
    };
    std::iter::from_fn(next_pack).collect()
}

impl Share {
    /// The bytes to be looked up: the words' `sums` under the block's shuffles, or their `counts`.
    fn sum<'a>(
        &self,
        level: Level,
        block: &Block,
        sums: &'a mut [Byte],
        counts: &'a mut Vec<Byte>,
    ) -> &'a [Byte] {
        let sums = &mut sums[..self.bytes];
        dispatch!(level, simd => {
            let rows = sums.as_flattened_mut();
            for &gap in &self.gaps {
                rows[gap] = Row::default();
            }
            plan::sum(simd, &self.plan, &block.labels, #[inline(always)] |place, sum| {
                let (start, planes) = self.places[place];
                for (row, &plane) in rows[start..][..planes].iter_mut().zip(sum) {
                    row.set(plane);
                }
            });
            counts.clear();
            let total = self.counted_total.unwrap_or(0);
            for sum in 1..=total {
                counts.push(match planes(total) {
                    2 => count_words::<_, 2>(simd, rows, sum),
                    3 => count_words::<_, 3>(simd, rows, sum),
                    _ => count_words::<_, 4>(simd, rows, sum),
                });
            }
            let bytes = if counts.is_empty() { sums } else { &mut counts[..] };
            for byte in bytes.iter_mut() {
                transpose(simd, byte);
            }
            &*bytes
        })
    }

    fn add_terms(&self, measure: &Measure, bytes: &[Byte], values: &mut Values) {
        match &self.reading {
            Reading::Packed(tables) => by_eights(values, |row, word, terms| {
                for (table, byte) in tables.iter().zip(bytes) {
                    let (table, sums) = (&**table, byte[row].0[word]);
                    add_eight(terms, |lane| table[byte_of(sums, lane)]);
                }
            }),
            Reading::Tabled(tables) => by_eights(values, |row, word, terms| {
                for (table, [low, high]) in tables.iter().zip(bytes.as_chunks().0) {
                    let (table, low, high) = (&table[..], low[row].0[word], high[row].0[word]);
                    add_eight(terms, |lane| table[byte_of(low, lane) | byte_of(high, lane) << 8]);
                }
            }),
            Reading::Direct(kind) => add_term_of_sum(values, bytes, |sum| measure.term(*kind, sum)),
            Reading::Linear(total) => {
                let [inside, outside] = measure.slopes();
                let term = |sum| sum as f64 * inside + (total - sum) as f64 * outside;
                add_term_of_sum(values, bytes, term);
            }
        }
    }
}

/// How many words have this sum in each lane. Each has `PLANES` of the rows, and they come in sixteens.
#[inline(always)]
fn count_words<S: Simd, const PLANES: usize>(simd: S, rows: &[Row], sum: u64) -> Byte {
    let mut count = [fill(simd, false); 8];
    for words in rows.as_chunks::<PLANES>().0.as_chunks::<16>().0 {
        let carry = Bits::add_16(
            &mut count,
            #[inline(always)]
            |word| {
                let mut has_sum = fill(simd, true);
                for (bit, plane) in words[word].iter().enumerate() {
                    has_sum &= plane.bits(simd) ^ fill(simd, sum >> bit & 1 == 0);
                }
                has_sum
            },
        );
        accumulate(&mut count[4..], &[carry]);
    }
    let mut byte = Byte::default();
    for (row, plane) in byte.iter_mut().zip(count) {
        row.set(plane);
    }
    byte
}

/// Lets `add` add to the eight lanes of each row and word of a [`Byte`], which stay in registers.
#[inline(always)]
fn by_eights(values: &mut Values, add: impl Fn(usize, usize, &mut [f64; 8])) {
    for (row, values) in values.iter_mut().enumerate() {
        for (word, values) in values.iter_mut().enumerate() {
            let mut terms = *values;
            add(row, word, &mut terms);
            *values = terms;
        }
    }
}

#[inline(always)]
fn add_eight(terms: &mut [f64; 8], term: impl Fn(usize) -> f64) {
    #[allow(clippy::needless_range_loop, reason = "this form is unrolled in every profile")]
    for lane in 0..8 {
        terms[lane] += term(lane);
    }
}

#[inline(always)]
fn byte_of(word: u64, lane: usize) -> usize {
    usize::from((word >> (8 * lane)) as u8)
}

/// Adds the term of the one sum that all the bytes spell.
fn add_term_of_sum(values: &mut Values, bytes: &[Byte], term: impl Fn(u64) -> f64) {
    by_eights(values, |row, word, terms| {
        add_eight(terms, |lane| {
            let parts = bytes.iter().rev().map(|byte| byte_of(byte[row].0[word], lane) as u64);
            term(parts.fold(0, |sum, part| sum << 8 | part))
        });
    });
}

/// Transposes the 8 by 8 bits that the rows have at each byte, by swapping ever larger corners.
#[inline(always)]
fn transpose<S: Simd>(simd: S, byte: &mut Byte) {
    swap_corners::<S, 1>(simd, byte, 0x5555_5555_5555_5555);
    swap_corners::<S, 2>(simd, byte, 0x3333_3333_3333_3333);
    swap_corners::<S, 4>(simd, byte, 0x0F0F_0F0F_0F0F_0F0F);
}

#[inline(always)]
fn swap_corners<S: Simd, const SIDE: usize>(simd: S, byte: &mut Byte, mask: u64) {
    for pair in 0..4 {
        let upper = pair / SIDE * 2 * SIDE + pair % SIDE;
        let (first, second) = (byte[upper].bits(simd), byte[upper + SIDE].bits(simd));
        let change = ((first >> SIDE as u32) ^ second) & mask;
        byte[upper].set(first ^ (change << SIDE as u32));
        byte[upper + SIDE].set(second ^ change);
    }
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
