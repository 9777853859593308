//! Finds each word's histogram over equal pages: how many hold it once, twice and so on.
//!
//! Only the words that a page repeats are recorded, which are few. The pages with one token of a
//! word then follow from its total. The memory depends on the vocabulary, and not on the text.

use std::mem::take;
use std::sync::Mutex;

use foldhash::HashMap;

use crate::base::workers::{Interrupted, Workers};

const TASK_TOKENS: usize = if cfg!(test) { 50 } else { 1 << 16 };
/// So sparse a table rarely has two words in one slot.
const SLOTS_PER_TOKEN: usize = 16;

/// For a column and a count above 1, the pages that hold the word so many times.
type Found = HashMap<[u32; 2], u32>;

/// What the threads have found so far.
#[derive(Default)]
pub struct Repeats(Vec<Found>);

/// Counts one page at a time, in a hash table that is small enough for the fastest cache.
struct Page {
    /// A word and its count, which is 0 in a free slot.
    slots: Vec<[u32; 2]>,
    slot_of_token: Vec<u32>,
    repeated: Vec<[u32; 2]>,
}

impl Page {
    fn new(size: usize, words: usize) -> Self {
        let slots = vec![[0; 2]; (SLOTS_PER_TOKEN * size).min(2 * words).next_power_of_two()];
        Self { slots, slot_of_token: vec![0; size], repeated: vec![[0; 2]; size] }
    }

    /// The words that these tokens repeat, with their counts.
    fn repeats(&mut self, tokens: &[u32]) -> &[[u32; 2]] {
        let (last, slots) = (self.slots.len() - 1, &mut self.slots[..]);
        for (&token, own) in tokens.iter().zip(&mut self.slot_of_token) {
            let mut slot = (u64::from(token).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize;
            // One branch for "taken by another word", which unlike its two halves is predictable.
            while let [word, count] = slots[slot & last]
                && (word ^ token).min(count) != 0
            {
                slot += 1;
            }
            slots[slot & last] = [token, slots[slot & last][1] + 1];
            *own = (slot & last) as u32;
        }
        let mut found = 0;
        for &slot in &self.slot_of_token {
            let counted = take(&mut slots[slot as usize]);
            self.repeated[found] = counted;
            found += usize::from(counted[1] > 1);
        }
        &self.repeated[..found]
    }
}

impl Repeats {
    /// Takes whole pages of `size` tokens. `columns` has the column of each word among them.
    pub fn add(
        &mut self,
        tokens: &[u32],
        columns: &[u32],
        size: usize,
        workers: &Workers,
    ) -> Result<(), Interrupted> {
        let tasks: Vec<_> = tokens.chunks(TASK_TOKENS.next_multiple_of(size)).collect();
        let idle = Mutex::new(&mut self.0);
        let start = || {
            let found = idle.lock().expect("no thread panics with the lock").pop();
            (Page::new(size, columns.len()), found.unwrap_or_default())
        };
        let done = workers.fold(tasks.len(), start, |(page, found), task| {
            for tokens in tasks[task].chunks_exact(size) {
                for &[word, count] in page.repeats(tokens) {
                    *found.entry([columns[word as usize], count]).or_default() += 1;
                }
            }
        })?;
        self.0.extend(done.into_iter().map(|(_, found)| found));
        Ok(())
    }

    /// The histograms of some columns with these tokens on the pages, as a matrix: the starts,
    /// then the counts as rows and their numbers of pages.
    pub fn histograms(
        &self,
        columns: &[usize],
        tokens: &[i64],
        workers: &Workers,
    ) -> (Vec<usize>, [Vec<u32>; 2]) {
        let mut found: Vec<_> =
            self.0.iter().flatten().map(|(&key, &pages)| (key, pages)).collect();
        workers.sort(&mut found, Ord::cmp);
        let mut of_column = vec![&found[..0]; columns.iter().max().map_or(0, |last| last + 1)];
        for own in found.chunk_by(|a, b| a.0[0] == b.0[0]) {
            if let Some(place) = of_column.get_mut(own[0].0[0] as usize) {
                *place = own;
            }
        }
        let (mut starts, mut counts, mut pages) = (vec![0], Vec::new(), Vec::new());
        for (&column, &tokens) in columns.iter().zip(tokens) {
            let own = of_column[column];
            let repeated: i64 = own.iter().map(|&(key, n)| i64::from(key[1]) * i64::from(n)).sum();
            counts.push(1);
            pages.push((tokens - repeated) as u32);
            for same in own.chunk_by(|a, b| a.0 == b.0) {
                counts.push(same[0].0[1]);
                pages.push(same.iter().map(|entry| entry.1).sum());
            }
            starts.push(counts.len());
        }
        (starts, [counts, pages])
    }
}
