//! Tokenizes on many threads, yet numbers words in the order of their first appearance.
//!
//! Threads only read the cache, and leave a blank for whatever would add to it or to the
//! vocabulary. One thread then fills the blanks in order.

use std::mem::take;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::batch::Output;
use super::cache::{Cache, LONGEST_PIECE};
use super::gaps::{gap, is_silent};
use super::pieces::for_each_piece;
use super::rules::Rules;
use super::vocabulary::Vocabulary;

enum Blank<'a> {
    /// A piece that the cache lacked.
    Piece(&'a str),
    /// A token of text that is never cached, as bytes of [`Draft::words`].
    Word(Range<usize>),
    DocumentEnd,
}

/// The tokens of some text, with blanks.
#[derive(Default)]
pub struct Draft<'a> {
    known: Output,
    /// Each blank, after so many known tokens and this gap.
    blanks: Vec<(usize, u8, Blank<'a>)>,
    words: String,
}

impl<'a> Draft<'a> {
    pub fn add_text(&mut self, level: Level, text: &'a str, rules: &Rules, cache: &Cache) {
        if rules.pattern.is_some() {
            return self.add_uncached(text, rules);
        }
        let mut previous = 0;
        dispatch!(level, simd => for_each_piece(simd, text, rules, #[inline(always)] |span| {
            if !is_silent(&text.as_bytes()[previous..span.start]) {
                self.known.gap |= gap(text, previous..span.start);
            }
            previous = span.end;
            if span.len() > LONGEST_PIECE {
                return self.add_uncached(&text[span], rules);
            }
            match cache.get(text, span.clone()) {
                Some(piece) => cache.write(piece, &mut self.known),
                None => self.leave(Blank::Piece(&text[span])),
            }
        }));
        self.known.gap |= gap(text, previous..text.len());
    }

    pub fn end_document(&mut self) {
        self.leave(Blank::DocumentEnd);
    }

    /// Writes the tokens to `output`, and learns the pieces and forms that are new.
    pub fn finish(
        self,
        rules: &Rules,
        cache: &mut Cache,
        forms: &mut Vocabulary,
        output: &mut Output,
    ) {
        let (known, mut start) = (&self.known.batch, 0);
        for (end, gap, blank) in self.blanks {
            output.extend(&known.tokens[start..end], &known.gaps[start..end]);
            output.gap |= gap;
            start = end;
            match blank {
                Blank::Piece(text) => {
                    let piece = cache.get_or_learn(text, rules, forms);
                    cache.write(piece, output);
                }
                Blank::Word(bytes) => output.push(forms.id(&self.words[bytes]), 0),
                Blank::DocumentEnd => output.end_document(),
            }
        }
        output.extend(&known.tokens[start..], &known.gaps[start..]);
        output.gap |= self.known.gap;
    }

    #[inline(never)]
    fn add_uncached(&mut self, text: &str, rules: &Rules) {
        let after = rules.tokens(text, |word, _, gap| {
            let start = self.words.len();
            self.words.push_str(word);
            self.known.gap |= gap;
            self.leave(Blank::Word(start..self.words.len()));
        });
        self.known.gap |= after;
    }

    fn leave(&mut self, blank: Blank<'a>) {
        self.blanks.push((self.known.batch.tokens.len(), take(&mut self.known.gap), blank));
    }
}
