//! The sparse matrix of how often each unit (a page or a document) holds each word.

use crate::base::workers::{Interrupted, Workers};

/// Compressed columns: word `w` owns `starts[w]..starts[w + 1]` of the other two, by rising unit.
#[derive(Clone, Copy)]
pub struct Counts<'a> {
    /// Where each word's entries begin, then where the last one's end.
    pub starts: &'a [usize],
    /// Each entry's unit.
    pub units: &'a [u32],
    /// Each entry's count, which may be 0.
    pub counts: &'a [u32],
}

impl Counts<'_> {
    /// The number of columns.
    pub fn words(&self) -> usize {
        self.starts.len() - 1
    }

    /// One word's units and its counts in them.
    pub fn column(&self, word: usize) -> (&[u32], &[u32]) {
        let entries = self.starts[word]..self.starts[word + 1];
        (&self.units[entries.clone()], &self.counts[entries])
    }

    /// One word's (unit, count) pairs.
    pub fn of(&self, word: usize) -> impl Iterator<Item = (u32, u32)> {
        let (units, counts) = self.column(word);
        units.iter().copied().zip(counts.iter().copied())
    }

    /// Each word's tokens in the target and in the reference, then its units in each.
    pub fn margins(
        &self,
        is_target: &[bool],
        workers: &Workers,
    ) -> Result<Vec<[u64; 4]>, Interrupted> {
        const WORDS_PER_TASK: usize = 256;
        workers.map(self.words(), WORDS_PER_TASK, |word| {
            let (mut count, mut range, mut target_count, mut target_range) = (0, 0, 0, 0);
            for (unit, tokens) in self.of(word) {
                let (tokens, in_target) = (u64::from(tokens), u64::from(is_target[unit as usize]));
                count += tokens;
                range += tokens.min(1);
                target_count += tokens * in_target;
                target_range += tokens.min(in_target);
            }
            [target_count, count - target_count, target_range, range - target_range]
        })
    }
}
