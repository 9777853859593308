//! The text of a document in pieces, and its words where each has a `<w>`, as in the BNC.

use std::borrow::Cow;

use crate::annotated::characters::{is_space, runs, trim};
use crate::annotated::layers::Analyses;
use crate::annotated::parser::Event;
use crate::annotated::passage::{Draft, Joiner, LONGEST_SENTENCE, Word};

/// What stands between two words, and between two blocks.
pub const SPACE: &str = " ";
pub const BLOCK: &str = "\n\n";
const AT_A_BREAK: [char; 10] = [' ', '\t', '\r', '\n', '\u{a0}', '-', '¬', '‐', '⸗', '\u{ad}'];
/// These are tokens of their own in text outside the elements of words.
const MARKS: [char; 13] = ['.', ',', ';', ':', '!', '?', '(', ')', '[', ']', '"', '“', '”'];
const NO_LABEL: usize = usize::MAX;

/// White space, as XML knows it.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    label: usize,
}

#[derive(Default)]
pub struct Pieces {
    text: String,
    starts: Vec<Piece>,
    /// What the element of each word says about it. A label is a place here, at which stand its
    /// lemma and tags, each before a NUL, which XML forbids.
    labels: String,
}

impl Pieces {
    #[inline]
    pub fn new_label(&mut self, fields: [&str; 3]) -> usize {
        let label = self.labels.len();
        for field in fields {
            self.labels.push_str(field);
            self.labels.push('\0');
        }
        label
    }

    #[inline]
    pub fn push(&mut self, text: &str, label: Option<usize>) {
        self.starts.push(Piece { start: self.text.len(), label: label.unwrap_or(NO_LABEL) });
        self.text.push_str(text);
    }

    #[inline]
    pub fn push_with_single_spaces(&mut self, text: &str, label: Option<usize>) {
        self.push("", label);
        let (mut done, mut follows_blank) = (0, false);
        for (at, byte) in text.bytes().enumerate() {
            if is_blank(byte) && (follows_blank || byte != b' ') {
                self.text.extend([&text[done..at], if follows_blank { "" } else { SPACE }]);
                done = at + 1;
            }
            follows_blank = is_blank(byte);
        }
        self.text.push_str(&text[done..]);
    }

    /// Adds what an element's start or end leaves, of which a block outweighs a space.
    #[inline]
    pub fn add_edge(&mut self, edge: &'static str) {
        match self.last() {
            Some(SPACE) => {
                self.pop();
                self.push(if edge.is_empty() { SPACE } else { edge }, None);
            }
            Some(BLOCK) | None => {}
            Some(_) if edge.is_empty() => {}
            Some(_) => self.push(edge, None),
        }
    }

    /// Takes back the spaces and the hyphen after the first half of a broken word.
    pub fn undo_break(&mut self) {
        while self.last().is_some_and(|last| last.trim_matches(AT_A_BREAK).is_empty()) {
            self.pop();
        }
        if let Some(last) = self.last() {
            let cut =
                last.len() - last.trim_end_matches(is_space).trim_end_matches(AT_A_BREAK).len();
            self.text.truncate(self.text.len() - cut);
        }
    }

    /// The labels stay, since an open element may have one.
    pub fn clear_text(&mut self) {
        self.text.clear();
        self.starts.clear();
    }

    pub fn text(&self) -> &str {
        trim(&self.text)
    }

    /// Whether most of the text stands in the elements of words. Some texts mark only a word here
    /// and there, and others leave out only their headings.
    pub fn are_words(&self) -> bool {
        let balance = self.runs(|_, _| false).map(|(label, text)| {
            let length = if text == SPACE { 0 } else { trim(text).chars().count() as isize };
            if label == NO_LABEL { -length } else { length }
        });
        !self.labels.is_empty() && balance.sum::<isize>() > 0
    }

    /// The words. Text outside their elements is cut at spaces and marks, and has no tags.
    pub fn passages(&self, has_sentences: bool, known: &Analyses) -> Vec<(usize, Event)> {
        let mut draft = Draft::new(known, &self.labels);
        let add = |draft: &mut Draft, word: Word| {
            draft.append(word);
            if !has_sentences && word.ends_sentence() {
                draft.end_sentence();
            }
        };
        for (label, text) in self.runs(|one, next| one.label == next.label) {
            if label != NO_LABEL {
                let [lemma, tag, fine_tag] = self.label(label);
                add(&mut draft, Word { form: &form(text), lemma, tag, fine_tag });
            } else if text != SPACE {
                for (place, block) in text.split(BLOCK).enumerate() {
                    if place > 0 {
                        draft.end_sentence();
                    }
                    unmarked(block)
                        .for_each(|form| add(&mut draft, Word { form, ..Word::default() }));
                }
            }
        }
        draft.glue();
        draft.end_any_sentence();
        let mut joiner = Joiner::new(LONGEST_SENTENCE);
        joiner.join(draft);
        joiner.release();
        joiner.events
    }

    #[inline]
    fn label(&self, mut start: usize) -> [&str; 3] {
        let mut next = || {
            let rest = &self.labels[start..];
            let length = rest.bytes().position(|byte| byte == 0).expect("three fields");
            start += length + 1;
            &rest[..length]
        };
        [next(), next(), next()]
    }

    /// The label and text of each run of pieces that belong together.
    fn runs(
        &self,
        together: impl FnMut(&Piece, &Piece) -> bool,
    ) -> impl Iterator<Item = (usize, &str)> {
        let mut next = 0;
        self.starts.chunk_by(together).map(move |run| {
            next += run.len();
            let end = self.starts.get(next).map_or(self.text.len(), |piece| piece.start);
            (run[0].label, &self.text[run[0].start..end])
        })
    }

    #[inline]
    fn last(&self) -> Option<&str> {
        self.starts.last().map(|piece| &self.text[piece.start..])
    }

    #[inline]
    fn pop(&mut self) {
        self.text.truncate(self.starts.pop().map_or(0, |piece| piece.start));
    }
}

#[inline]
fn form(text: &str) -> Cow<'_, str> {
    let text = trim(text);
    if text.contains(is_space) {
        runs(text).collect::<Vec<_>>().join(SPACE).into()
    } else {
        text.into()
    }
}

fn unmarked(block: &str) -> impl Iterator<Item = &str> {
    let parts = runs(block).flat_map(|run| run.split_inclusive(MARKS));
    let tokens = parts.flat_map(|part| {
        let word = part.strip_suffix(MARKS).unwrap_or(part);
        [word, &part[word.len()..]]
    });
    tokens.filter(|token| !token.is_empty())
}
