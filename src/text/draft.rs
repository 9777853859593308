//! Tokenizes one task's text, while other threads do the same and none writes to the lexicon.
//!
//! A draft keeps what it learns in a lexicon of its own, and numbers its new forms as if no other
//! draft had any. [`Lexicon::merge`] then gives the numbers that one pass would have given.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u32x8};

use super::batch::Output;
use super::gaps::{PUNCTUATION, gap};
use super::lexicon::{LAST, Lexicon, PHRASE, Phrase, is_own_form, key_of_form};
use super::pieces::{BLOCKS_AT_ONCE, MOST_PIECES, Window};
use super::rules::Rules;
use super::sheet::{Part, Sheet};
use super::table::{ABSENT, Key};
use super::watch::{Garbled, Seen};

/// Longer pieces, such as a clause in Chinese, rarely come twice.
const LONGEST_PIECE: usize = 64;

/// The tokens of some text, and what was new in it.
#[derive(Default)]
pub struct Draft {
    pub output: Output,
    pub learned: Lexicon,
    pub seen: Seen,
}

/// Writes a draft.
pub struct Writer<'a> {
    pub rules: &'a Rules,
    pub garbled: &'a Garbled,
    /// What earlier rounds learned. It is empty if the draft itself has that.
    pub known: &'a Lexicon,
    pub draft: &'a mut Draft,
}

impl Writer<'_> {
    pub fn write<'a>(
        &mut self,
        parts: impl Iterator<Item = Part<&'a str>> + Clone,
        sheet: &mut Sheet,
        level: Level,
    ) {
        if self.rules.pattern.is_none() {
            let Draft { seen, output, .. } = self.draft;
            let note = |document| seen.hyphenated.push(output.batch.ends.len() + document);
            sheet.fill(parts, self.rules, level, note);
            return self.add_sheet(sheet, level);
        }
        for part in parts {
            self.add_uncached(part.text);
            if part.ends_document {
                self.draft.output.end_document();
            }
        }
    }

    fn add_sheet(&mut self, sheet: &Sheet, level: Level) {
        let (text, mut parts, mut window) = (&sheet.text, &sheet.parts[..], Window::new());
        let (mut values, mut gaps) = ([0; MOST_PIECES], [0; MOST_PIECES]);
        for first in (1..sheet.pieces.n_blocks()).step_by(BLOCKS_AT_ONCE) {
            // One bit for each piece that is not one known token in the same part as the last.
            let mut exceptions = [0; MOST_PIECES / 32];
            let lexicon =
                if self.known.forms.is_empty() { &self.draft.learned } else { self.known };
            dispatch!(level, simd => {
                window.advance(simd, &sheet.pieces, first);
                let values = &mut values[..window.spans().len()];
                lexicon.table.get_short(simd, text.as_bytes(), window.spans(), values);
            });
            let count = window.spans().len();
            dispatch!(level, simd => flag_phrases(simd, &values[..count.next_multiple_of(32)], &mut exceptions));
            gaps[..count].fill(0);
            window.after_pauses().for_each(|piece| gaps[piece] = PUNCTUATION);
            let mut later = parts;
            for piece in window.after_unusual() {
                let mut between = window.before(piece);
                while later[0].text.end < between.end {
                    (between.start, later) = (later[0].text.end + 1, &later[1..]);
                    exceptions[piece / 32] |= 1 << (piece % 32);
                }
                gaps[piece] = gap(text, between);
            }
            let mut written = 0;
            for piece in places_of(&exceptions).take_while(|&piece| piece < count) {
                let span = window.before(piece).end..window.spans()[piece][1] as usize;
                let mut catch_up = |output: &mut Output, values: &[u32]| {
                    output.extend(&values[written..piece], &gaps[written..piece]);
                    written = piece;
                };
                if parts[0].text.end < span.start {
                    catch_up(&mut self.draft.output, &values);
                    self.end_parts(text, window.before(piece), &mut parts);
                }
                if values[piece] == ABSENT && span.len() <= LONGEST_PIECE {
                    values[piece] = self.learn(text, span.clone());
                }
                if values[piece] >= PHRASE {
                    catch_up(&mut self.draft.output, &values);
                    written += 1;
                    self.draft.output.gap |= gaps[piece];
                    match values[piece] {
                        ABSENT => self.add_uncached(&text[span]),
                        phrase => self.add_phrase(Phrase::of(phrase)),
                    }
                }
            }
            self.draft.output.extend(&values[written..count], &gaps[written..count]);
        }
        self.end_parts(text, window.last_end()..text.len(), &mut parts);
    }

    /// Ends the parts that end `between` two pieces.
    fn end_parts(
        &mut self,
        text: &str,
        mut between: Range<usize>,
        parts: &mut &[Part<Range<usize>>],
    ) {
        while let [part, rest @ ..] = parts
            && part.text.end < between.end
        {
            if part.ends_document {
                self.draft.output.end_document();
            } else {
                self.draft.output.gap |= gap(text, between.start..part.text.end);
            }
            (between.start, *parts) = (part.text.end + 1, rest);
        }
    }

    /// The value of a piece that is long, or that earlier rounds did not have.
    #[inline(never)]
    fn learn(&mut self, text: &str, span: Range<usize>) -> u32 {
        let key = Key::padded(&text.as_bytes()[span.start..], span.len());
        let value = match key {
            Key::Short(_) => self.draft.learned.table.get(&key),
            Key::Long(_) => self.get(&key),
        };
        if value != ABSENT {
            return value;
        }
        let piece = &text[span];
        if is_own_form(piece, self.garbled) {
            return self.draft.learned.add_form(key, piece, self.known.forms.len());
        }
        self.watch(piece);
        let first = self.draft.learned.phrases.batch.tokens.len();
        let gap_after = self.rules.edited_tokens(piece, |form, _, gap| {
            let id = self.id(form);
            self.draft.learned.phrases.push(id, gap);
        });
        let phrases = &mut self.draft.learned.phrases.batch;
        let value = match &mut phrases.gaps[first..] {
            [0] if gap_after == 0 => phrases.gaps.pop().and(phrases.tokens.pop()).expect("a token"),
            [] => Phrase { first: None, gap_after }.value(),
            [.., last] => {
                *last |= LAST;
                let first = Some(self.known.phrases.batch.tokens.len() + first);
                Phrase { first, gap_after }.value()
            }
        };
        self.draft.learned.table.insert(key, value);
        value
    }

    fn add_phrase(&mut self, Phrase { first, gap_after }: Phrase) {
        let Draft { output, learned, .. } = self.draft;
        if let Some(first) = first {
            let known = &self.known.phrases.batch;
            let (phrases, first) = match first.checked_sub(known.tokens.len()) {
                Some(first) => (&learned.phrases.batch, first),
                None => (known, first),
            };
            for (&id, &gap) in phrases.tokens[first..].iter().zip(&phrases.gaps[first..]) {
                output.push(id, gap & !LAST);
                if gap & LAST != 0 {
                    break;
                }
            }
        }
        output.gap |= gap_after;
    }

    #[inline(never)]
    fn add_uncached(&mut self, text: &str) {
        self.watch(text);
        let after = self.rules.edited_tokens(text, |form, _, gap| {
            let id = self.id(form);
            self.draft.output.push(id, gap);
        });
        self.draft.output.gap |= after;
    }

    fn id(&mut self, form: &str) -> u32 {
        let key = key_of_form(form, self.garbled);
        match self.get(&key) {
            ABSENT => self.draft.learned.add_form(key, form, self.known.forms.len()),
            id => id,
        }
    }

    fn get(&self, key: &Key) -> u32 {
        match self.known.table.get(key) {
            ABSENT => self.draft.learned.table.get(key),
            value => value,
        }
    }

    fn watch(&mut self, text: &str) {
        let Draft { seen, output, .. } = self.draft;
        if seen.garbled.is_none() && self.garbled.is_in(text) {
            seen.garbled = Some((output.batch.ends.len(), text.into()));
        }
    }
}

/// Sets a bit for each value that is no form.
#[inline(always)]
fn flag_phrases<S: Simd>(simd: S, values: &[u32], flags: &mut [u32]) {
    for (values, flags) in values.as_chunks::<32>().0.iter().zip(flags) {
        for (values, eighth) in values.as_chunks::<8>().0.iter().zip(0..) {
            *flags |= (u32x8::from_slice(simd, values).simd_ge(PHRASE).to_bitmask() as u32)
                << (8 * eighth);
        }
    }
}

fn places_of(flags: &[u32]) -> impl Iterator<Item = usize> {
    let (mut bits, mut next) = (0u32, 0);
    std::iter::from_fn(move || {
        while bits == 0 {
            (bits, next) = (*flags.get(next)?, next + 1);
        }
        let place = 32 * (next - 1) + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(place)
    })
}
