//! What the text between two tokens tells: that a sentence ended, or that a word was left out.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::letters::is_alphanumeric;

/// A sentence ended just before this token.
pub const SENTENCE: u8 = 1;
/// A word was removed just before this token.
pub const REMOVED: u8 = 2;

/// Abbreviations that are rarely the last word of a sentence, and are no words themselves.
#[rustfmt::skip]
const ABBREVIATIONS: [&str; 36] = [
    "mr", "mrs", "ms", "messrs", "dr", "prof", "st", "rev", "hon", "capt", "col", "gen", "gov",
    "lt", "sgt", "sen", "rep", "jr", "sr", "mt", "vs", "cf", "viz", "vol", "pp", "mme", "mlle",
    "sra", "srta", "hr", "hrn", "frl", "nr", "bzw", "vgl", "ca",
];
const LONGEST_ABBREVIATION: usize = 6;

/// The bits for `text[between]`, which holds no token.
pub fn gap(text: &str, between: Range<usize>) -> u8 {
    let mut bits = 0;
    let mut is_line_empty = false;
    for (offset, c) in text[between.clone()].char_indices() {
        let at = between.start + offset;
        match c {
            ' ' | '\t' => continue,
            '\r' if text[at + 1..].starts_with('\n') => continue,
            '\n' | '\r' if is_line_empty => bits |= SENTENCE,
            '.' if is_full_stop(&text[..at], &text[at + 1..]) => bits |= SENTENCE,
            '!' | '?' | '\x0c' | '\u{2029}' | '…' | '‼' | '⁇' | '⁈' | '⁉' | '。' | '｡' | '！'
            | '？' | '．' | '।' | '॥' | '؟' | '۔' | '։' | '።' | '။' | '។' => {
                bits |= SENTENCE;
            }
            _ if is_alphanumeric(c) && !is_combining_mark(c) => bits |= REMOVED,
            _ => {}
        }
        is_line_empty = matches!(c, '\n' | '\r');
    }
    bits
}

/// Whether the bytes between two pieces are one space or line feed, alone or after a `,` or `;`.
#[inline(always)]
#[allow(clippy::needless_bitwise_bool, reason = "no branch could predict these")]
pub fn is_silent(between: &[u8]) -> bool {
    let [first, last] = [between.first(), between.last()].map(|byte| byte.copied().unwrap_or(0));
    ((last == b' ') | (last == b'\n'))
        & (between.len() == 1 + usize::from((first == b',') | (first == b';')))
}

/// Where the gap after the token at `span` starts: closing punctuation in a token counts too.
pub fn gap_start(text: &str, span: Range<usize>) -> usize {
    span.start + text[span].trim_end_matches(|c| !is_alphanumeric(c)).len()
}

/// Whether a period ends a sentence, unlike those in `3.14`, `Mr. Darcy`, `J. Doe` and `U.S. law`.
fn is_full_stop(before: &str, after: &str) -> bool {
    if after.starts_with(is_alphanumeric) {
        return false;
    }
    let letters = before.chars().rev().take(LONGEST_ABBREVIATION + 1);
    let letters = letters.take_while(|&c| is_alphanumeric(c));
    let (count, bytes) = letters.fold((0, 0), |(n, bytes), c| (n + 1, bytes + c.len_utf8()));
    let (rest, word) = before.split_at(before.len() - bytes);
    let follows = |marks: &[char]| {
        rest.strip_suffix(marks).is_some_and(|rest| rest.ends_with(char::is_alphabetic))
    };
    let is_abbreviation = if count == 1 {
        let is_initial = word != "I" && word.starts_with(char::is_uppercase);
        follows(&['.']) || (is_initial && !follows(&['\'', '’']))
    } else {
        count == bytes
            && count <= LONGEST_ABBREVIATION
            && ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
    };
    !is_abbreviation
}
