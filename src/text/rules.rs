//! What a token is: the plain definition, with no regard for repeated work.

use std::borrow::Cow;
use std::ops::Range;

use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;
use regex::Regex;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use super::clean::{Clean, Normalization};
use super::gaps::{gap, gap_start};
use super::letters::is_plain_letter;
use super::unspaced::{self, is_unspaced};

/// What becomes of an apostrophe inside a word.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Apostrophes {
    /// `’` is read as `'`.
    #[default]
    Unify,
    /// It separates two words.
    Split,
    /// It stays as it was typed.
    Keep,
}

/// The settings of the tokenizer.
#[derive(Clone, Default)]
#[allow(clippy::struct_excessive_bools, reason = "the options are independent")]
pub struct Rules {
    /// Do not put words in lower case.
    pub keep_case: bool,
    /// Count tokens that have digits but no letter.
    pub keep_numbers: bool,
    /// Count tokens that have neither digits nor letters.
    pub keep_punctuation: bool,
    /// Let underscores join words.
    pub keep_underscores: bool,
    /// See [`Apostrophes`].
    pub apostrophes: Apostrophes,
    /// See [`Normalization`].
    pub normalization: Normalization,
    /// Whose rules for lower case apply.
    pub language: Option<LanguageIdentifier>,
    /// If given, the tokens are its matches in each line, with or without letters.
    pub pattern: Option<Regex>,
}

/// What a would-be token is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It has a letter.
    Word,
    /// It has digits but no letter.
    Number,
    /// It has neither.
    Punctuation,
}

impl Kind {
    /// The kind of `token`.
    pub fn of(token: &str) -> Self {
        if token.chars().any(|c| is_plain_letter(c) || c.is_alphabetic() && !is_combining_mark(c)) {
            Self::Word
        } else if token.chars().any(char::is_numeric) {
            Self::Number
        } else {
            Self::Punctuation
        }
    }
}

impl Rules {
    /// Gives `emit` each token, its bytes in `text` and the gap before it. Returns the last gap.
    pub fn tokens(&self, text: &str, mut emit: impl FnMut(&str, Range<usize>, u8)) -> u8 {
        let mut previous = 0;
        let mut token = |word: &str, span: Range<usize>| {
            // Two tokens can come from one character, such as a ligature.
            let before = gap(text, previous.min(span.start)..span.start);
            previous = gap_start(text, span.clone());
            emit(&self.fold_case(word), span, before);
        };
        match &self.pattern {
            Some(pattern) => self.matches(pattern, text, &mut token),
            None => self.words(text, &mut token),
        }
        gap(text, previous..text.len())
    }

    /// `word` as it would be spelled if it were one token.
    pub fn spell(&self, word: &str) -> String {
        self.fold_case(&self.clean(word).text).into_owned()
    }

    /// Whether tokens of this kind count.
    pub fn keeps(&self, kind: Kind) -> bool {
        match kind {
            Kind::Word => true,
            Kind::Number => self.keep_numbers,
            Kind::Punctuation => self.keep_punctuation,
        }
    }

    fn matches(&self, pattern: &Regex, text: &str, emit: &mut impl FnMut(&str, Range<usize>)) {
        for (start, line) in split(text, |c| matches!(c, '\n' | '\r')) {
            let clean = self.clean(line);
            for found in pattern.find_iter(&clean.text).filter(|found| !found.is_empty()) {
                emit(found.as_str(), shift(clean.origin(found.range()), start));
            }
        }
    }

    fn words(&self, text: &str, emit: &mut impl FnMut(&str, Range<usize>)) {
        for (start, run) in split(text, is_space) {
            if run.chars().all(is_plain_letter) {
                emit(run, start..start + run.len());
                continue;
            }
            let clean = self.clean(run);
            self.segments(&clean.text, &mut |span| {
                let segment = &clean.text[span.clone()];
                if self.keeps(Kind::of(segment)) {
                    emit(segment, shift(clean.origin(span), start));
                }
            });
        }
    }

    /// Cuts at Unicode's word boundaries, and on both sides of each separator.
    fn segments(&self, text: &str, emit: &mut impl FnMut(Range<usize>)) {
        let mut start = 0;
        let separators = text.match_indices(|c| self.separates(c));
        for (end, separator) in separators.chain([(text.len(), "")]) {
            word_bounds(&text[start..end], &mut |span| emit(shift(span, start)));
            start = end + separator.len();
            if !separator.trim().is_empty() {
                emit(end..start);
            }
        }
    }

    fn separates(&self, c: char) -> bool {
        match c {
            '_' => !self.keep_underscores,
            '\'' => self.apostrophes == Apostrophes::Split,
            // NFKC can put a space into a run. The rest never join words, and cutting at them
            // leaves more text to the segmenter's fast path for ASCII.
            _ => matches!(c, ' ' | '“' | '”' | '«' | '»' | '„' | '—' | '–' | '。'),
        }
    }

    fn clean<'a>(&self, text: &'a str) -> Clean<'a> {
        Clean::new(text, self.normalization, self.apostrophes != Apostrophes::Keep)
    }

    fn fold_case<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let is_small = |c| matches!(c, 'a'..='z' | 'ß'..='ÿ' | 'а'..='џ');
        if self.keep_case || word.chars().all(is_small) {
            return word.into();
        }
        let lower = match &self.language {
            Some(language) => CaseMapper::new().lowercase_to_string(word, language),
            None => word.to_lowercase().into(),
        };
        if lower == word || lower.chars().all(|c| c.is_ascii() || is_plain_letter(c)) {
            return lower;
        }
        // Some accents compose with a small letter only, as in ǰ.
        self.clean(&lower).text.into_owned().into()
    }
}

/// Cuts all of `text`: runs in a script without spaces by dictionary, and the rest by rule.
fn word_bounds(text: &str, emit: &mut impl FnMut(Range<usize>)) {
    let mut start = 0;
    while start < text.len() {
        let end_of = |start: usize, is_over: fn(char) -> bool| {
            text[start..].find(is_over).map_or(text.len(), |length| start + length)
        };
        let middle = end_of(start, is_unspaced);
        let end = end_of(middle, |c| !is_unspaced(c) && !is_combining_mark(c));
        for (at, segment) in text[start..middle].split_word_bound_indices() {
            emit(shift(at..at + segment.len(), start));
        }
        unspaced::segments(&text[middle..end], &mut |span| emit(shift(span, middle)));
        start = end;
    }
}

/// Unlike Unicode's word boundaries, this takes the narrow space of French typography for a space.
fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{200b}'
}

/// The parts between separators that are not empty, each with its position.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let parts = text.split(is_separator).filter(|part| !part.is_empty());
    parts.map(|part| (part.as_ptr().addr() - text.as_ptr().addr(), part))
}

fn shift(span: Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}
