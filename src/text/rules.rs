//! What a token is: the plain definition, with no regard for repeated work.

use std::borrow::Cow;
use std::mem::take;
use std::ops::Range;

use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;
use regex::Regex;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use super::clean::{Clean, Normalization, without_joiners};
use super::edits::Edited;
use super::gaps::{gap_after, is_inside_phrase};
use super::hyphens::{hard_breaks, soft_breaks};
use super::kind::Kind;
use super::letters::{is_plain_letter, is_small_letter};
use super::unspaced::{self, is_unspaced};
use super::{glued, html, web};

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
    /// Count emoji and emoticons.
    pub keep_emoji: bool,
    /// Count URLs and e-mail addresses.
    pub keep_urls: bool,
    /// Join the words that a hyphen breaks at the end of a line.
    pub join_hyphens: bool,
    /// Cut at Unicode's word boundaries alone, with no regard for HTML, the web or print.
    pub unicode_only: bool,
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

impl Rules {
    /// Gives `emit` each token, its bytes in `text` and the gap before it. Returns the last gap.
    pub fn tokens(&self, text: &str, mut emit: impl FnMut(&str, Range<usize>, u8)) -> u8 {
        let edited = self.edit(text);
        self.edited_tokens(&edited.text, |word, span, gap| emit(word, edited.origin(span), gap))
    }

    /// `word` as it would be spelled if it were one token.
    pub fn spell(&self, word: &str) -> String {
        self.fold_case(self.trim(&self.clean(word).text)).into_owned()
    }

    /// For a token that is already cut: `None` if it counts, or else the gap bits that it leaves.
    pub fn gap_if_dropped(&self, form: &str) -> Option<u8> {
        let edited = self.edit(form);
        let clean = self.clean(&edited.text);
        let token = clean.text.trim();
        let kind = match self.unicode_only {
            false if web::is_address(token) => Kind::Address,
            false if web::is_emoticon(token) => Kind::Emoji,
            _ => Kind::of(token),
        };
        let is_silent =
            token == "-" || token.chars().count() < 2 && token.chars().all(is_inside_phrase);
        let is_lost = token.is_empty() && !form.trim().is_empty();
        (is_lost || !self.keeps(kind)).then(|| if is_silent { 0 } else { kind.gap() })
    }

    /// The text as a reader would see it: without HTML, and with broken words joined.
    pub(super) fn edit<'a>(&self, text: &'a str) -> Edited<'a> {
        let mut edited = Edited::new(text);
        if !self.unicode_only && self.pattern.is_none() {
            edited = edited.replace(html::entities).replace(html::tags).replace(soft_breaks);
        }
        if self.join_hyphens { edited.replace(hard_breaks) } else { edited }
    }

    /// As [`Self::tokens`], for text that is past [`Self::edit`].
    pub(super) fn edited_tokens(
        &self,
        text: &str,
        mut emit: impl FnMut(&str, Range<usize>, u8),
    ) -> u8 {
        if self.pattern.is_none() && !text.is_empty() && text.chars().all(is_plain_letter) {
            emit(&self.fold_case(text), 0..text.len(), 0);
            return 0;
        }
        let (mut previous, mut bits) = (0..0, 0);
        let mut token = |word: Result<&str, Kind>, span: Range<usize>| {
            bits |= gap_after(text, previous.clone(), span.start);
            match word {
                Ok(word) => {
                    emit(&self.fold_case(word), span.clone(), take(&mut bits));
                    previous = span;
                }
                Err(dropped) => {
                    bits |= dropped.gap();
                    previous = span.end..span.end;
                }
            }
        };
        match &self.pattern {
            Some(pattern) => self.matches(pattern, text, &mut |word, span| token(Ok(word), span)),
            None => self.words_and_web_tokens(text, &mut token),
        }
        bits | gap_after(text, previous, text.len())
    }

    /// Whether tokens of this kind count.
    pub(super) fn keeps(&self, kind: Kind) -> bool {
        match kind {
            Kind::Word => true,
            Kind::Number => self.keep_numbers,
            Kind::Address => self.keep_urls,
            Kind::Emoji => self.keep_emoji || self.keep_punctuation,
            Kind::Punctuation => self.keep_punctuation,
        }
    }

    /// A token of the web that does not count is given by its kind, since its marks end nothing.
    fn words_and_web_tokens(
        &self,
        text: &str,
        emit: &mut impl FnMut(Result<&str, Kind>, Range<usize>),
    ) {
        let mut start = 0;
        if !self.unicode_only {
            let apostrophes =
                if self.apostrophes == Apostrophes::Split { &[][..] } else { &['\'', '’'] };
            web::for_each_token(text, apostrophes, |span, kind| {
                self.words(&text[start..span.start], &mut |word, at| {
                    emit(Ok(word), shift(at, start));
                });
                start = span.end;
                let clean = self.clean(&text[span.clone()]);
                emit(if self.keeps(kind) { Ok(self.trim(&clean.text)) } else { Err(kind) }, span);
            });
        }
        self.words(&text[start..], &mut |word, span| emit(Ok(word), shift(span, start)));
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
            let mut segment = |span: Range<usize>| {
                let word = self.trim(&clean.text[span.clone()]);
                if !word.is_empty() && self.keeps(Kind::of(word)) {
                    emit(word, shift(clean.origin(span), start));
                }
            };
            self.segments(&clean.text, &mut |span| {
                let may_be_glued = !self.unicode_only && !clean.text[span.end..].starts_with('(');
                match glued::mark_in(&clean.text[span.clone()]).filter(|_| may_be_glued) {
                    Some(at) => {
                        let mark = span.start + at;
                        [span.start..mark, mark..mark + 1, mark + 1..span.end]
                            .into_iter()
                            .for_each(&mut segment);
                    }
                    None => segment(span),
                }
            });
        }
    }

    /// Cuts at Unicode's word boundaries, and on both sides of each separator.
    fn segments(&self, text: &str, emit: &mut impl FnMut(Range<usize>)) {
        let mut start = 0;
        let is_geresh =
            |at: usize| !self.unicode_only && text[..at].ends_with(|c| matches!(c, 'א'..='ת'));
        let separators = text.match_indices(|c| self.separates(c));
        let separators = separators.filter(|&(at, mark)| mark != "'" || !is_geresh(at));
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
        Clean::new(
            text,
            self.normalization,
            self.apostrophes != Apostrophes::Keep,
            !self.unicode_only,
        )
    }

    fn trim<'a>(&self, word: &'a str) -> &'a str {
        if self.unicode_only || self.normalization == Normalization::None {
            word
        } else {
            without_joiners(word)
        }
    }

    fn fold_case<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.keep_case
            || word.chars().all(is_small_letter)
            || !self.unicode_only && web::is_emoticon(word)
        {
            return word.into();
        }
        let lower = match &self.language {
            None if word.is_ascii() => return word.to_ascii_lowercase().into(),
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
