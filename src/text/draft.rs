//! Tokenizes on many threads, yet numbers words in the order of their first appearance.
//!
//! Threads only read the cache, and leave a blank for whatever would add to it or to the
//! vocabulary. One thread then fills the blanks in order.

use std::mem::take;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::batch::Output;
use super::cache::{Cache, LONGEST_PIECE};
use super::gaps::{gap, usual_gap};
use super::hyphens::hard_break;
use super::pieces::{for_each_piece, marks, runs};
use super::rules::Rules;
use super::vocabulary::Vocabulary;
use super::watch::{Garbled, Seen};

/// Justified print breaks a word every few hundred bytes. Compounds that happen to end a line
/// are far rarer.
const BYTES_PER_BREAK: usize = 2000;

/// The ranges are bytes of [`Draft::texts`].
enum Blank {
    /// A piece that the cache lacked.
    Piece(Range<usize>),
    /// A token of text that is never cached.
    Word(Range<usize>),
    Garbled(Range<usize>),
    Hyphenated,
    DocumentEnd,
}

/// The tokens of some text, with blanks.
pub struct Draft<'a> {
    rules: &'a Rules,
    garbled: &'a Garbled,
    known: Output,
    /// Each blank, after so many known tokens and this gap.
    blanks: Vec<(usize, u8, Blank)>,
    texts: String,
}

impl<'a> Draft<'a> {
    pub fn new(rules: &'a Rules, garbled: &'a Garbled) -> Self {
        Self { rules, garbled, known: Output::default(), blanks: Vec::new(), texts: String::new() }
    }

    pub fn add_text(&mut self, level: Level, text: &str, cache: &Cache) {
        let rules = self.rules;
        if rules.pattern.is_some() {
            return self.add_uncached(text);
        }
        let find_marks = |text| dispatch!(level, simd => marks(simd, text));
        let marks = find_marks(text);
        if !marks.is_empty() || rules.join_hyphens {
            self.watch_hyphens(text, &marks);
            let edited = rules.edit(text);
            if edited.is_changed() {
                return self.add_edited(level, &edited.text, &find_marks(&edited.text), cache);
            }
        }
        self.add_edited(level, text, &marks, cache);
    }

    pub fn end_document(&mut self) {
        self.leave(Blank::DocumentEnd);
    }

    /// Writes the tokens to `output`, and learns the pieces and forms that are new.
    pub fn finish(
        self,
        cache: &mut Cache,
        forms: &mut Vocabulary,
        output: &mut Output,
        seen: &mut Seen,
    ) {
        let (known, mut start) = (&self.known.batch, 0);
        for (end, gap, blank) in self.blanks {
            output.extend(&known.tokens[start..end], &known.gaps[start..end]);
            output.gap |= gap;
            start = end;
            let document = output.batch.ends.len();
            let mut report = |text: &str| {
                seen.garbled.get_or_insert_with(|| (document, text.into()));
            };
            match blank {
                Blank::Piece(bytes) => {
                    let text = &self.texts[bytes.clone()];
                    let piece = cache.get(&self.texts, bytes).unwrap_or_else(|| {
                        if self.garbled.is_in(text) {
                            report(text);
                        }
                        cache.learn(text, self.rules, forms)
                    });
                    cache.write(piece, output);
                }
                Blank::Word(bytes) => output.push(forms.id(&self.texts[bytes]), 0),
                Blank::Garbled(bytes) => report(&self.texts[bytes]),
                Blank::Hyphenated => seen.hyphenated.push(document),
                Blank::DocumentEnd => output.end_document(),
            }
        }
        output.extend(&known.tokens[start..], &known.gaps[start..]);
        output.gap |= self.known.gap;
    }

    /// The run of text around each of the `marks` is one piece.
    fn add_edited(&mut self, level: Level, text: &str, marks: &[usize], cache: &Cache) {
        let mut start = 0;
        for run in runs(text, marks) {
            self.add_pieces(level, &text[start..run.start], cache);
            start = run.end;
            self.add_piece(text, run, cache);
        }
        self.add_pieces(level, &text[start..], cache);
    }

    fn add_pieces(&mut self, level: Level, text: &str, cache: &Cache) {
        let (rules, mut previous) = (self.rules, 0);
        dispatch!(level, simd => for_each_piece(simd, text, rules, #[inline(always)] |span| {
            let usual = usual_gap(&text.as_bytes()[previous..span.start]);
            self.known.gap |= usual.unwrap_or_else(|| gap(text, previous..span.start));
            previous = span.end;
            self.add_piece(text, span, cache);
        }));
        self.known.gap |= gap(text, previous..text.len());
    }

    #[inline(always)]
    fn add_piece(&mut self, text: &str, span: Range<usize>, cache: &Cache) {
        if span.len() > LONGEST_PIECE {
            return self.add_uncached(&text[span]);
        }
        match cache.get(text, span.clone()) {
            Some(piece) => cache.write(piece, &mut self.known),
            None => self.leave_text(Blank::Piece, &text[span]),
        }
    }

    #[inline(never)]
    fn add_uncached(&mut self, text: &str) {
        if self.garbled.is_in(text) {
            self.leave_text(Blank::Garbled, text);
        }
        let after = self.rules.edited_tokens(text, |word, _, gap| {
            self.known.gap |= gap;
            self.leave_text(Blank::Word, word);
        });
        self.known.gap |= after;
    }

    fn watch_hyphens(&mut self, text: &str, marks: &[usize]) {
        let is_break =
            |&&at: &&usize| text.as_bytes()[at] == b'-' && hard_break(text, at..at + 1).is_some();
        let breaks = marks.iter().filter(is_break).count();
        if !self.rules.join_hyphens && breaks > 1 && breaks * BYTES_PER_BREAK > text.len() {
            self.leave(Blank::Hyphenated);
        }
    }

    #[inline(never)]
    fn leave_text(&mut self, blank: fn(Range<usize>) -> Blank, text: &str) {
        self.texts.push_str(text);
        self.leave(blank(self.texts.len() - text.len()..self.texts.len()));
    }

    fn leave(&mut self, blank: Blank) {
        self.blanks.push((self.known.batch.tokens.len(), take(&mut self.known.gap), blank));
    }
}
