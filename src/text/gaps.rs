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
/// Each abbreviation as a number, in a slot of its own.
static ABBREVIATION_KEYS: [u64; 256] = {
    let (mut keys, mut number) = ([0; _], 0);
    while number < ABBREVIATIONS.len() {
        let (word, mut bytes) = (ABBREVIATIONS[number].as_bytes(), [0; 8]);
        bytes.split_at_mut(8 - word.len()).1.copy_from_slice(word);
        let key = u64::from_be_bytes(bytes);
        assert!(keys[slot_of(key)] == 0, "choose another factor");
        (keys[slot_of(key)], number) = (key, number + 1);
    }
    keys
};
/// The bits of each byte that gives the same ones wherever it stands.
static BITS_OF_BYTE: LazyLock<[Option<u8>; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as u8 {
        b'\n' | b'\r' | b'.' | b'-' | 0xc0.. => None,
        0x80.. => Some(0),
        byte => Some(bits_of(byte.into())),
    })
});

/// The bits for `text[between]`, which holds no token.
pub fn gap(text: &str, between: Range<usize>) -> u8 {
    let (mut bits, bytes, fixed) = (0, text.as_bytes(), &*BITS_OF_BYTE);
    for (&byte, at) in bytes[between.clone()].iter().zip(between.clone()) {
        bits |= fixed[usize::from(byte)].unwrap_or_else(|| match byte {
            b'.' => u8::from(is_full_stop(&text[..at], &text[at + 1..])) * (SENTENCE | PUNCTUATION),
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => 0,
            b'\n' | b'\r' => {
                let line = &bytes[between.start..at];
                let line = line.strip_suffix(b"\r").filter(|_| byte == b'\n').unwrap_or(line);
                let last = line.iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
                u8::from(matches!(last, Some(b'\n' | b'\r'))) * SENTENCE
            }
            // A hyphen touches the word before it, and a dash does not.
            b'-' if bytes[..at]
                .last()
                .is_some_and(|b| b.is_ascii_alphanumeric() || !b.is_ascii()) =>
            {
                0
            }
            _ => bits_of(text[at..].chars().next().expect("the start of a character")),
        });
    }
    bits
}

fn bits_of(c: char) -> u8 {
    match c {
        '\x0c' | '\u{2029}' => SENTENCE,
        '!' | '?' | '…' | '‼' | '⁇' | '⁈' | '⁉' | '。' | '｡' | '！' | '？' | '．' | '।' | '॥'
        | '؟' | '۔' | '։' | '።' | '။' | '។' => SENTENCE | PUNCTUATION,
        _ if is_inside_phrase(c) => 0,
        _ if is_alphanumeric(c) => REMOVED,
        _ => PUNCTUATION,
    }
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
    // Most periods follow two letters or more, and only a word of ASCII can then be an abbreviation.
    if let Some(&tail) = before.as_bytes().last_chunk::<8>()
        && let tail = u64::from_be_bytes(tail)
        && let bits @ 16.. =
            (!letters_and_digits(tail) & 0x8080_8080_8080_8080).trailing_zeros() & !7
        && (bits == 64 || tail >> bits & 0x80 == 0)
    {
        return bits == 64 || !is_listed((tail | 0x2020_2020_2020_2020) & ((1 << bits) - 1));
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
        count == bytes && count <= LONGEST_ABBREVIATION && is_listed(key(word))
    };
    !is_abbreviation
}

/// A short word of ASCII in small letters, as one number.
fn key(word: &str) -> u64 {
    word.bytes().fold(0, |key, byte| key << 8 | u64::from(byte | 0x20))
}

fn is_listed(key: u64) -> bool {
    key != 0 && ABBREVIATION_KEYS[slot_of(key)] == key
}

const fn slot_of(key: u64) -> usize {
    (key.wrapping_mul(0x63ca_828d_d5f4_b3b3) >> 56) as usize
}

/// Sets the top bit of each byte that is a letter or a digit of ASCII.
fn letters_and_digits(bytes: u64) -> u64 {
    let each = |byte: u8| u64::from_ne_bytes([byte; 8]);
    let within = |bytes: u64, first: u8, last: u8| {
        (bytes + each(0x80 - first)) & !(bytes + each(0x7f - last))
    };
    let ascii = bytes & each(0x7f);
    (within(ascii | each(0x20), b'a', b'z') | within(ascii, b'0', b'9')) & !bytes
}
