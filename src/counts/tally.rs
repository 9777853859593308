//! Counts words, documents and page histograms in one pass, in memory that only the vocabulary sets.

use foldhash::HashMap;

use crate::base::simd::prefetch;

/// How many tokens ahead a word's counts are fetched.
const AHEAD: usize = 24;

/// All that is kept of one word, together so that a token costs one cache miss.
#[derive(Clone, Copy, Default)]
pub struct WordCounts {
    /// Its tokens.
    pub count: u64,
    /// The documents that hold it.
    pub range: u64,
    /// The full pages that hold it once.
    pub pages_with_one: u32,
    on_page: u32,
    /// The number, from 1, of the last document that held it.
    document: u64,
}

/// The words of consecutive documents.
#[derive(Default)]
pub struct Tally {
    /// By each word's number.
    pub words: Vec<WordCounts>,
    /// For a word and a count above 1, the full pages that hold the word so many times.
    pub repeats: HashMap<(u32, u32), u32>,
    /// The documents that have ended.
    pub documents: u64,
    /// Those of them without a token.
    pub empty_documents: u64,
    /// The first tokens, which finish a page that began before this tally.
    pub head: Vec<u32>,
    /// The tokens of the page that is not yet full.
    pub page: Vec<u32>,
    head_length: usize,
    page_size: usize,
    has_token: bool,
}

impl Tally {
    /// A tally whose first page starts after `head_length` tokens.
    pub fn new(page_size: usize, head_length: usize) -> Self {
        Self { head_length, page_size, ..Self::default() }
    }

    /// Takes the next tokens, all below `words`, and the places among them where documents end.
    pub fn add(&mut self, tokens: &[u32], ends: &[i64], words: usize) {
        self.words.resize(words.max(self.words.len()), WordCounts::default());
        let mut start = 0;
        for &end in ends {
            self.continue_document(&tokens[start..end as usize]);
            self.documents += 1;
            self.empty_documents += u64::from(!std::mem::take(&mut self.has_token));
            start = end as usize;
        }
        self.continue_document(&tokens[start..]);
    }

    fn continue_document(&mut self, mut tokens: &[u32]) {
        self.has_token |= !tokens.is_empty();
        while !tokens.is_empty() {
            let in_head = self.head.len() < self.head_length;
            let (part, length) = if in_head {
                (&mut self.head, self.head_length)
            } else {
                (&mut self.page, self.page_size)
            };
            let taken = tokens.split_off(..tokens.len().min(length - part.len())).expect("tokens");
            part.extend(taken);
            let mut upcoming = taken.iter().chain(tokens).skip(AHEAD);
            for &token in taken {
                if let Some(&later) = upcoming.next() {
                    prefetch(self.words.as_ptr().wrapping_add(later as usize));
                }
                let word = &mut self.words[token as usize];
                word.count += 1;
                word.range += u64::from(word.document <= self.documents);
                word.document = self.documents + 1;
                word.on_page += u32::from(!in_head);
            }
            if self.page.len() == self.page_size {
                self.turn_page();
            }
        }
    }

    fn turn_page(&mut self) {
        for token in self.page.drain(..) {
            let word = &mut self.words[token as usize];
            let count = std::mem::take(&mut word.on_page);
            word.pages_with_one += u32::from(count == 1);
            if count > 1 {
                *self.repeats.entry((token, count)).or_default() += 1;
            }
        }
    }
}
