//! Numbered tokens, and the writing of them.

use std::mem::take;

use crate::base::memory::{self, Room};
use crate::base::workers::Crew;

/// Consecutive tokens. A long document may run through several batches.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Batch {
    /// The number of each token's word.
    pub tokens: Vec<u32>,
    /// The bits `SENTENCE`, `REMOVED` and `PUNCTUATION` for the place just before each token.
    pub gaps: Vec<u8>,
    /// For each document that ends in this batch, how many of the batch's tokens precede its end.
    pub ends: Vec<i64>,
}

/// A batch being written, and the gap that its next token will get.
#[derive(Default)]
pub struct Output {
    pub batch: Batch,
    pub gap: u8,
}

impl Output {
    #[inline(always)]
    pub fn push(&mut self, id: u32, gap: u8) {
        self.batch.tokens.push(id);
        self.batch.gaps.push(take(&mut self.gap) | gap);
    }

    #[inline]
    pub fn extend(&mut self, tokens: &[u32], gaps: &[u8]) {
        if let Some(&first) = tokens.first() {
            self.push(first, gaps[0]);
            self.batch.tokens.extend(&tokens[1..]);
            self.batch.gaps.extend(&gaps[1..]);
        }
    }

    pub fn end_document(&mut self) {
        self.batch.ends.push(self.batch.tokens.len() as i64);
        self.gap = 0;
    }

    /// The tokens and the ends of documents.
    pub fn len(&self) -> usize {
        self.batch.tokens.len() + self.batch.ends.len()
    }

    /// Makes room for so many more tokens, if the system has it.
    pub fn reserve(&mut self, tokens: usize) {
        memory::reserve(&mut self.batch.tokens, tokens);
        memory::reserve(&mut self.batch.gaps, tokens);
    }

    /// Starts afresh, and keeps the memory.
    pub fn clear(&mut self) {
        self.batch.tokens.clear();
        self.batch.gaps.clear();
        self.batch.ends.clear();
        self.gap = 0;
    }

    /// Goes on with each of `others`, whose tokens `write` is given to write.
    pub fn append(
        &mut self,
        others: &[&Self],
        crew: &Crew,
        write: impl Fn(usize, &[u32], &mut Room<u32>) + Sync,
    ) {
        let lengths: Vec<_> = others.iter().map(|other| other.batch.tokens.len()).collect();
        let mut start = self.batch.tokens.len();
        memory::extend(&mut self.batch.tokens, &lengths, crew, |number, room| {
            write(number, &others[number].batch.tokens, room);
        });
        memory::extend(&mut self.batch.gaps, &lengths, crew, |number, room| {
            room.extend(others[number].batch.gaps.iter().copied());
        });
        for Self { batch, gap } in others {
            if batch.ends.first() == Some(&0) {
                self.gap = 0;
            } else if !batch.tokens.is_empty() {
                self.batch.gaps[start] |= take(&mut self.gap);
            }
            self.gap |= gap;
            self.batch.ends.extend(batch.ends.iter().map(|end| end + start as i64));
            start += batch.tokens.len();
        }
    }
}
