//! What lies between two tokens: the end of a sentence, a word that was left out, or punctuation.

use std::ops::Range;
use std::sync::LazyLock;

use unicode_normalization::char::is_combining_mark;

use super::clean::is_invisible;
use super::letters::is_alphanumeric;

/// A sentence ended just before this token.
pub const SENTENCE: u8 = 1;
/// A word was removed just before this token.
pub const REMOVED: u8 = 2;
/// Punctuation that is no token stands just before this token.
pub const PUNCTUATION: u8 = 4;

/// Abbreviations that are rarely the last word of a sentence, and are no words themselves.
#[rustfmt::skip]
const ABBREVIATIONS: [&str; 36] = [
    "mr", "mrs", "ms", "messrs", "dr", "prof", "st", "rev", "hon", "capt", "col", "gen", "gov",
    "lt", "sgt", "sen", "rep", "jr", "sr", "mt", "vs", "cf", "viz", "vol", "pp", "mme", "mlle",
    "sra", "srta", "hr", "hrn", "frl", "nr", "bzw", "vgl", "ca",
];
const LONGEST_ABBREVIATION: usize = 6;
static ABBREVIATION_KEYS: LazyLock<[u64; 36]> = LazyLock::new(|| ABBREVIATIONS.map(key));

/// The bits for `text[between]`, which holds no token.
pub fn gap(text: &str, between: Range<usize>) -> u8 {
    let mut bits = 0;
    let mut is_line_empty = false;
    for (&byte, at) in text.as_bytes()[between.clone()].iter().zip(between) {
        let c = match byte {
            b' ' | b'\t' | 0x80..0xc0 => continue,
            0..0x80 => char::from(byte),
            _ => text[at..].chars().next().expect("the start of a character"),
        };
        match c {
            '\r' if text[at + 1..].starts_with('\n') => continue,
            '\n' | '\r' if is_line_empty => bits |= SENTENCE,
            '\x0c' | '\u{2029}' => bits |= SENTENCE,
            '.' if is_full_stop(&text[..at], &text[at + 1..]) => bits |= SENTENCE | PUNCTUATION,
            '\n' | '\r' | '.' => {}
            // A hyphen touches the word before it, and a dash does not.
            '-' if text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || !c.is_ascii()) => {}
            '!' | '?' | '…' | '‼' | '⁇' | '⁈' | '⁉' | '。' | '｡' | '！' | '？' | '．' | '।'
            | '॥' | '؟' | '۔' | '։' | '።' | '။' | '។' => {
                bits |= SENTENCE | PUNCTUATION;
            }
            _ if is_inside_phrase(c) => {}
            _ => bits |= if is_alphanumeric(c) { REMOVED } else { PUNCTUATION },
        }
        is_line_empty = matches!(c, '\n' | '\r');
    }
    bits
}

/// Whether `c` may stand between the words of a phrase: apostrophes, marks of italics, hyphens,
/// and the spaces of all scripts.
pub fn is_inside_phrase(c: char) -> bool {
    if c.is_ascii() {
        return c <= ' ' || matches!(c, '\'' | '_' | '\x7f');
    }
    matches!(
        c,
        '‘' | '’' | '‐' | '‑' | '־' | '׳' | 'ـ' | '་' | '፡' | '・' | '\u{200b}'..='\u{200d}'
    ) || c.is_whitespace()
        || is_invisible(c)
        || is_combining_mark(c)
}

/// The bits for one space or line feed between two pieces, alone or after a `,` or `;`.
#[inline(always)]
#[allow(clippy::needless_bitwise_bool, reason = "no branch could predict these")]
pub fn usual_gap(between: &[u8]) -> Option<u8> {
    let (&first, &last) = (between.first()?, between.last()?);
    let has_mark = (first == b',') | (first == b';');
    let is_usual =
        ((last == b' ') | (last == b'\n')) & (between.len() == 1 + usize::from(has_mark));
    is_usual.then_some(u8::from(has_mark) * PUNCTUATION)
}

/// The bits from a token up to `next`. The token's own closing marks can end a sentence too.
pub fn gap_after(text: &str, token: Range<usize>, next: usize) -> u8 {
    // Two tokens can come from one character, such as a ligature.
    let end = token.end.min(next);
    let marks = token.start + text[token].trim_end_matches(|c| !is_alphanumeric(c)).len();
    let own = if marks < end { gap(text, marks..end) & SENTENCE } else { 0 };
    if end < next { own | gap(text, end..next) } else { own }
}

/// Whether a period ends a sentence, unlike those in `3.14`, `Mr. Darcy`, `J. Doe` and `U.S. law`.
fn is_full_stop(before: &str, after: &str) -> bool {
    let is_glued =
        || after.starts_with(char::is_uppercase) && before.ends_with(char::is_alphabetic);
    if after.starts_with(is_alphanumeric) && !is_glued() {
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
        count == bytes && count <= LONGEST_ABBREVIATION && ABBREVIATION_KEYS.contains(&key(word))
    };
    !is_abbreviation
}

/// A short word of ASCII in small letters, as one number.
fn key(word: &str) -> u64 {
    word.bytes().fold(0, |key, byte| key << 8 | u64::from(byte | 0x20))
}
