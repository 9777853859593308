//! Counts tokens into postings: entries that say how often a unit holds a word.
//!
//! The plain way to count is to add each token to its word's column. With a million words, nearly
//! every such step waits for memory, and threads would have to share the columns. So the work is
//! done in two steps, each of which stays within a processor's caches.
//!
//! 1. Here, a thread takes a run of neighbouring units, counts the words of each, and sorts the
//!    entries into *bands* of [`BAND`] neighbouring columns. That gives a [`Block`].
//! 2. In [`super::totals`] and [`super::columns`], a thread takes one band of all blocks.

use std::mem::take;
use std::ops::Range;

use crate::base::simd::prefetch;
use crate::base::workers::{Interrupted, Workers};

/// An entry has this many bits for its column within the band, as many for its unit within the
/// block, and the rest for its count. Tests use few, to meet every limit.
const BITS: u32 = if cfg!(test) { 3 } else { 12 };
/// The columns in a band.
pub const BAND: usize = 1 << BITS;
const MOST_UNITS: u64 = 1 << BITS;
const LARGEST_COUNT: u8 = if cfg!(test) { 5 } else { u8::MAX };
/// How many tokens ahead a word's count and column are fetched.
const AHEAD: usize = 32;
const BLOCK_TOKENS: u64 = if cfg!(test) { 500 } else { 1 << 17 };

/// The entries of neighbouring units, by band and within a band by rising unit.
///
/// A large count, or one in a unit that runs through several blocks, is spread over several entries,
/// of which some may be 0.
#[derive(Clone, Copy)]
pub struct Block<Numbers> {
    /// The unit from which the entries number theirs.
    pub first_unit: u32,
    /// Where each band's entries begin, then where the last one's end.
    pub bounds: Numbers,
    /// The packed entries.
    pub entries: Numbers,
}

/// Gives `visit` each entry of one band: its column within the band, its unit and its count.
#[inline(always)]
pub fn for_each(blocks: &[Block<&[u32]>], band: usize, mut visit: impl FnMut(usize, u32, u32)) {
    const MASK: u32 = (1 << BITS) - 1;
    for &Block { first_unit, bounds, entries } in blocks {
        for &entry in &entries[bounds[band] as usize..bounds[band + 1] as usize] {
            let unit = first_unit + ((entry >> BITS) & MASK);
            visit((entry & MASK) as usize, unit, entry >> (2 * BITS));
        }
    }
}

/// A corpus, and where its words stand among the columns.
pub struct Source<'a> {
    /// The corpus, as numbers in its own vocabulary.
    pub tokens: &'a [u32],
    /// The column of each word of that vocabulary.
    pub columns: &'a [u32],
    /// The number of columns.
    pub words: usize,
}

/// Some tokens of one unit.
type Span = (Range<usize>, u32);

/// What a thread keeps from one block to the next.
struct Scratch {
    /// Each word's tokens in the current span, and otherwise 0.
    counts: Vec<u8>,
    /// The span's words, each with its column.
    distinct: Vec<[u32; 2]>,
    /// Entries with their bands.
    unsorted: Vec<[u32; 2]>,
}

impl Source<'_> {
    /// The blocks of these (first token, end, unit), whose units never fall.
    pub fn post(
        &self,
        spans: &[[u64; 3]],
        workers: &Workers,
    ) -> Result<Vec<Block<Vec<u32>>>, Interrupted> {
        let tasks = split(spans);
        let scratch = || Scratch {
            counts: vec![0; self.columns.len()],
            distinct: Vec::new(),
            unsorted: Vec::new(),
        };
        let done = workers.fold(
            tasks.len(),
            || (scratch(), Vec::new()),
            |(scratch, blocks), task| blocks.push((task, self.block(&tasks[task], scratch))),
        )?;
        let mut blocks: Vec<_> = done.into_iter().flat_map(|(_, blocks)| blocks).collect();
        blocks.sort_unstable_by_key(|&(task, _)| task);
        Ok(blocks.into_iter().map(|(_, block)| block).collect())
    }

    fn block(&self, spans: &[Span], scratch: &mut Scratch) -> Block<Vec<u32>> {
        let (first_unit, Scratch { counts, distinct, unsorted }) = (spans[0].1, scratch);
        let mut bounds = vec![0_u32; self.words.div_ceil(BAND) + 1];
        unsorted.clear();
        for (span, unit) in spans {
            let unit = (unit - first_unit) << BITS;
            let entry = |column: u32, count: u8| {
                [column >> BITS, u32::from(count) << (2 * BITS) | unit | (column % BAND as u32)]
            };
            self.count(span.clone(), counts, distinct, |column| {
                unsorted.push(entry(column, LARGEST_COUNT));
            });
            let counted =
                distinct.drain(..).map(|[word, column]| (column, take(&mut counts[word as usize])));
            unsorted.extend(counted.map(|(column, count)| entry(column, count)));
        }
        for &[band, _] in &*unsorted {
            bounds[band as usize + 1] += 1;
        }
        for band in 1..bounds.len() {
            bounds[band] += bounds[band - 1];
        }
        let (mut entries, mut next) = (vec![0; unsorted.len()], bounds.clone());
        for &[band, entry] in &*unsorted {
            entries[next[band as usize] as usize] = entry;
            next[band as usize] += 1;
        }
        Block { first_unit, bounds, entries }
    }

    /// Counts a span's words and lists them. A count that is full goes to `carry` and starts anew.
    #[inline(always)]
    fn count(
        &self,
        span: Range<usize>,
        counts: &mut [u8],
        distinct: &mut Vec<[u32; 2]>,
        mut carry: impl FnMut(u32),
    ) {
        let mut upcoming = self.tokens.get(span.start + AHEAD..).unwrap_or_default().iter();
        for tokens in self.tokens[span].chunks(64) {
            // A bit for each token, because whether a word is new is too random for a branch.
            let mut are_new = 0_u64;
            for (place, &token) in tokens.iter().enumerate() {
                if let Some(&later) = upcoming.next() {
                    prefetch(counts.as_ptr().wrapping_add(later as usize));
                    prefetch(self.columns.as_ptr().wrapping_add(later as usize));
                }
                let count = &mut counts[token as usize];
                are_new |= u64::from(*count == 0) << place;
                *count += 1;
                if *count == LARGEST_COUNT {
                    *count = 0;
                    carry(self.columns[token as usize]);
                }
            }
            distinct.extend((0..are_new.count_ones()).map(|_| {
                let word = tokens[are_new.trailing_zeros() as usize];
                are_new &= are_new - 1;
                [word, self.columns[word as usize]]
            }));
        }
    }
}

/// The spans of each block. A span that would overfill one goes on in the next.
fn split(spans: &[[u64; 3]]) -> Vec<Vec<Span>> {
    let (mut blocks, mut room, mut first_unit) = (Vec::<Vec<Span>>::new(), 0, 0);
    for &[mut start, end, unit] in spans {
        while start < end {
            if room == 0 || unit - first_unit >= MOST_UNITS {
                blocks.push(Vec::new());
                (room, first_unit) = (BLOCK_TOKENS, unit);
            }
            let taken = room.min(end - start);
            let block = blocks.last_mut().expect("one was begun");
            block.push((start as usize..(start + taken) as usize, unit as u32));
            (start, room) = (start + taken, room - taken);
        }
    }
    blocks
}
