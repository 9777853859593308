//! Sorts the words into shares, by the way in which their terms are best read.

use std::sync::Arc;

use super::{Reading, Share};
use crate::base::workers::{Interrupted, Workers};
use crate::counts::matrix::Counts;
use crate::model::scores::Column;
use crate::model::vocabulary::{Kind, Measure};
use crate::sample::bits::bit_length;
use crate::sample::plan::Plan;

/// So many bytes for all lanes stay in the fastest cache.
const BYTES_PER_SHARE: usize = 32;
/// Words with larger totals have no table, because shuffles would reach little of it.
const LONGEST_TABLE: u64 = 1 << 15;
/// Words with larger totals have too many possible sums to be counted by them.
const MOST_COUNTED_TOTAL: u64 = 15;
/// As many sixteens as a byte can count.
const MOST_COUNTED_WORDS: usize = 240;

/// A word's kind and its column in the matrix.
type Entry = (Kind, usize);

pub struct Planner<'a> {
    pub counts: Counts<'a>,
    pub measure: &'a Measure,
    pub units: usize,
}

impl Planner<'_> {
    pub fn shares(&self, draws: u64, workers: &Workers) -> Result<Vec<Share>, Interrupted> {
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
                    start += bit_length(word.0.total);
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
            let (table, bits) = (self.table(kind), bit_length(kind.total));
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
        let starts: Vec<_> = (0..words.len()).map(|at| bit_length(kind.total) * at).collect();
        // The first table gives all words the term of a sum of 0, and each adds what a sum changes.
        let terms = self.table(kind);
        let table = |sum: usize| {
            let base = if sum == 1 { words.len() as f64 * terms[0] } else { 0.0 };
            Arc::new(std::array::from_fn(|words| base + words as f64 * (terms[sum] - terms[0])))
        };
        let reading = Reading::Packed((1..terms.len()).map(table).collect());
        let mut share = self.share(&columns.collect::<Vec<_>>(), &starts, reading);
        let [used, padded] = [words.len(), words.len().next_multiple_of(16)]
            .map(|words| words * bit_length(kind.total));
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
        let place = |&at: &usize| (starts[at], bit_length(columns[at].total()));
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

/// Sorted words in groups whose sums fit one byte. Each takes the widest words that still fit.
fn pack(words: &[Entry]) -> Vec<Vec<Entry>> {
    let mut by_width: [Vec<Entry>; 9] = Default::default();
    for &word in words {
        by_width[bit_length(word.0.total)].push(word);
    }
    let next_pack = || {
        let (mut pack, mut room) = (Vec::new(), 8);
        while let Some(word) = by_width[..=room].iter_mut().rev().find_map(Vec::pop) {
            room -= bit_length(word.0.total);
            pack.push(word);
        }
        (!pack.is_empty()).then_some(pack)
    };
    std::iter::from_fn(next_pack).collect()
}
