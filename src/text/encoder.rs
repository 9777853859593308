//! Turns documents into batches of word numbers, over one growing vocabulary.

use std::mem::take;
use std::ops::Range;

use fearless_simd::Level;

use super::batch::{Batch, Output};
use super::cache::Cache;
use super::draft::Draft;
use super::gaps::gap_after;
use super::rewriter::Rewriter;
use super::rules::Rules;
use super::spans::align;
use super::vocabulary::Vocabulary;
use super::watch::{Garbled, Seen};
use crate::base::workers::{Interrupted, Workers};

/// The least text that a thread takes at a time.
const TASK_BYTES: usize = if cfg!(test) { 200 } else { 1 << 15 };

/// Takes documents part by part, and hands out their tokens batch by batch.
#[derive(Default)]
pub struct Encoder {
    rules: Rules,
    garbled: Garbled,
    seen: Seen,
    cache: Cache,
    forms: Vocabulary,
    /// The text that waits for [`Self::encode`].
    text: String,
    /// Its parts, and whether each ends its document.
    parts: Vec<(Range<usize>, bool)>,
    tasks_done: usize,
    output: Output,
    rewriter: Option<Rewriter>,
}

impl Encoder {
    /// An encoder with an empty vocabulary.
    pub fn new(rules: Rules, garbled: Garbled) -> Self {
        Self { rules, garbled, ..Self::default() }
    }

    /// Adds to the open document. Where it comes in parts, each should start at white space.
    pub fn add_text(&mut self, text: &str) {
        let start = self.text.len();
        self.text.push_str(text);
        self.parts.push((start..self.text.len(), false));
    }

    /// Adds a token as it is.
    pub fn add_token(&mut self, word: &str, gap: u8) {
        let form = self.form_number(word);
        self.add_form(form, gap);
    }

    /// The lasting number of a form that is about to be added, for [`Self::add_form`].
    pub fn form_number(&mut self, word: &str) -> u32 {
        self.catch_up();
        self.forms.id(word)
    }

    /// Adds a token by the number of its form.
    #[inline]
    pub fn add_form(&mut self, form: u32, gap: u8) {
        self.catch_up();
        self.output.push(form, gap);
    }

    /// Text that waits comes before a token that is given.
    #[inline]
    fn catch_up(&mut self) {
        if !self.parts.is_empty() {
            self.encode(Level::new(), &Workers::unwatched(1)).expect("nobody watches");
        }
    }

    /// Adds the tokens that another tokenizer found in `text`, which supplies their gaps.
    pub fn add_aligned(&mut self, text: &str, tokens: &[&str]) {
        let mut previous = 0..0;
        for (word, span) in tokens.iter().zip(align(text, tokens.iter().copied())) {
            self.add_token(word, gap_after(text, previous, span.start));
            previous = span;
        }
    }

    /// Closes the open document, which may be empty, and opens the next.
    pub fn end_document(&mut self) {
        match self.parts.last_mut() {
            Some((_, ends @ false)) => *ends = true,
            Some(_) => self.parts.push((0..0, true)),
            None => self.output.end_document(),
        }
    }

    /// About how many tokens and document ends wait for [`Self::take`].
    pub fn waiting(&self) -> usize {
        const BYTES_PER_TOKEN: usize = 4;
        let batch = &self.output.batch;
        batch.tokens.len() + batch.ends.len() + self.parts.len() + self.text.len() / BYTES_PER_TOKEN
    }

    /// Tokenizes the text that was added, as [`Self::new_forms`] and [`Self::take`] need.
    pub fn encode(&mut self, level: Level, workers: &Workers) -> Result<(), Interrupted> {
        let Self { rules, garbled, seen, cache, forms, text, parts, tasks_done, output, .. } = self;
        let mut bytes = 0;
        let is_full = |(part, _): &(Range<usize>, bool)| {
            bytes = if bytes < TASK_BYTES { bytes } else { 0 } + part.len();
            bytes >= TASK_BYTES
        };
        let tasks: Vec<_> = parts.split_inclusive(is_full).collect();
        let mut left = &tasks[..];
        while !left.is_empty() {
            // A draft knows only the pieces of earlier rounds, so the first rounds are short.
            let most = if workers.threads == 1 { 1 } else { 1 + *tasks_done / 2 };
            let round = left.split_off(..most.min(left.len())).expect("tasks");
            let drafts = workers.map(round.len(), 1, |task| {
                let mut draft = Draft::new(rules, garbled);
                for (part, ends_document) in round[task] {
                    draft.add_text(level, &text[part.clone()], cache);
                    if *ends_document {
                        draft.end_document();
                    }
                }
                draft
            })?;
            for draft in drafts {
                draft.finish(cache, forms, output, seen);
            }
            *tasks_done += round.len();
            (workers.poll)(1.0 - left.len() as f64 / tasks.len() as f64)?;
        }
        text.clear();
        parts.clear();
        Ok(())
    }

    /// The forms that [`Self::rewrite`] has not been told about.
    pub fn new_forms(&self) -> impl ExactSizeIterator<Item = &str> {
        self.forms.words(self.rewriter.as_ref().map_or(0, |known| known.word_of_form.len()))
    }

    /// Gives the word to count for each of [`Self::new_forms`], or `None` to remove it.
    /// A caller does this before every [`Self::take`], or never.
    pub fn rewrite<'a>(&mut self, words: impl Iterator<Item = Option<&'a str>>) {
        let rewriter = self.rewriter.get_or_insert_default();
        rewriter.word_of_form.extend(words.map(|word| word.map(|word| rewriter.words.id(word))));
    }

    /// What was seen in the text that the next [`Self::take`] gives.
    pub fn take_seen(&mut self) -> Seen {
        take(&mut self.seen)
    }

    /// All that was encoded since the last call.
    pub fn take(&mut self) -> Batch {
        let forms = take(&mut self.output.batch);
        match &mut self.rewriter {
            Some(rewriter) => rewriter.apply(&forms),
            None => forms,
        }
    }

    /// The words that the batches' numbers stand for.
    pub fn vocabulary(&self) -> &Vocabulary {
        self.rewriter.as_ref().map_or(&self.forms, |rewriter| &rewriter.words)
    }

    /// Frees the memory that serves only to make further text fast.
    pub fn forget_pieces(&mut self) {
        self.cache = Cache::default();
    }
}
