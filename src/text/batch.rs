//! Numbered tokens, and the writing of them.

use std::mem::take;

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
}
