//! Turns documents into batches of word numbers, over one growing vocabulary.

use std::mem::take;

use super::cache::{Cache, LONGEST_PIECE};
use super::gaps::{REMOVED, gap, gap_start};
use super::pieces::for_each_piece;
use super::rules::Rules;
use super::spans::align;
use super::vocabulary::Vocabulary;

/// Consecutive tokens. A long document may run through several batches.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Batch {
    /// The number of each token's word.
    pub tokens: Vec<u32>,
    /// The bits `SENTENCE` and `REMOVED` for the place just before each token.
    pub gaps: Vec<u8>,
    /// For each document that ends in this batch, how many of the batch's tokens precede its end.
    pub ends: Vec<i64>,
}

/// A batch being written, and the gap that its next token will get.
#[derive(Default)]
struct Output {
    batch: Batch,
    gap: u8,
}

impl Output {
    #[inline(always)]
    fn push(&mut self, id: u32, gap: u8) {
        self.batch.tokens.push(id);
        self.batch.gaps.push(take(&mut self.gap) | gap);
    }

    fn end_document(&mut self) {
        self.batch.ends.push(self.batch.tokens.len() as i64);
        self.gap = 0;
    }
}

/// Replaces or removes words, such as forms by their lemmas, with one decision for each form.
#[derive(Default)]
struct Rewriter {
    word_of_form: Vec<Option<u32>>,
    words: Vocabulary,
    output: Output,
}

impl Rewriter {
    fn apply(&mut self, forms: &Batch) -> Batch {
        let mut start = 0;
        let ends = forms.ends.iter().map(|&end| (end as usize, true));
        for (end, ends_document) in ends.chain([(forms.tokens.len(), false)]) {
            for (&form, &gap) in forms.tokens[start..end].iter().zip(&forms.gaps[start..end]) {
                match self.word_of_form[form as usize] {
                    Some(word) => self.output.push(word, gap),
                    None => self.output.gap |= gap | REMOVED,
                }
            }
            if ends_document {
                self.output.end_document();
            }
            start = end;
        }
        take(&mut self.output.batch)
    }
}

/// Takes documents part by part, and hands out their tokens batch by batch.
pub struct Encoder {
    rules: Rules,
    cache: Cache,
    forms: Vocabulary,
    output: Output,
    rewriter: Option<Rewriter>,
}

impl Encoder {
    /// An encoder with an empty vocabulary.
    pub fn new(rules: Rules) -> Self {
        let (cache, forms, output) = Default::default();
        Self { rules, cache, forms, output, rewriter: None }
    }

    /// Adds to the open document. Where it comes in parts, each should start at white space.
    pub fn add_text(&mut self, text: &str) {
        let Self { rules, cache, forms, output, .. } = self;
        if rules.pattern.is_some() {
            return add_uncached(text, rules, forms, output);
        }
        let mut previous = 0;
        for_each_piece(text, rules, |span| {
            if !matches!(text.as_bytes()[previous..span.start], [b' '] | [b',', b' ']) {
                output.gap |= gap(text, previous..span.start);
            }
            previous = span.end;
            if span.len() > LONGEST_PIECE {
                return add_uncached(&text[span], rules, forms, output);
            }
            let known = cache.get(text, span.clone());
            let piece = known.unwrap_or_else(|| cache.learn(&text[span], rules, forms));
            if piece.tokens == 1 {
                output.push(piece.id, piece.before);
            } else {
                cache.tokens(piece).iter().for_each(|&(id, gap)| output.push(id, gap));
            }
            output.gap |= piece.after;
        });
        output.gap |= gap(text, previous..text.len());
    }

    /// Adds a token as it is.
    pub fn add_token(&mut self, word: &str, gap: u8) {
        self.output.push(self.forms.id(word), gap);
    }

    /// Adds the tokens that another tokenizer found in `text`, which supplies their gaps.
    pub fn add_aligned(&mut self, text: &str, tokens: &[&str]) {
        let mut previous = 0;
        for (word, span) in tokens.iter().zip(align(text, tokens.iter().copied())) {
            self.add_token(word, gap(text, previous..span.start));
            previous = gap_start(text, span);
        }
    }

    /// Closes the open document, which may be empty, and opens the next.
    pub fn end_document(&mut self) {
        self.output.end_document();
    }

    /// How many tokens and document ends wait for [`Self::take`].
    pub fn waiting(&self) -> usize {
        self.output.batch.tokens.len() + self.output.batch.ends.len()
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

    /// All that was added since the last call.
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

#[inline(never)]
fn add_uncached(text: &str, rules: &Rules, forms: &mut Vocabulary, output: &mut Output) {
    let after = rules.tokens(text, |word, _, gap| output.push(forms.id(word), gap));
    output.gap |= after;
}
