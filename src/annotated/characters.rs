//! Spaces, digits and names as Python's strings know them, so that both sides read a line alike.

use std::mem::replace;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1c'..='\x1f')
}

#[inline]
pub fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [] => text,
        _ => text.trim_matches(is_space),
    }
}

/// The runs of a text between white space.
pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|run| !run.is_empty())
}

/// The cells between tabs. A search for each tab would cost a wrong guess of a branch a cell, so
/// the tabs of 64 bytes are found at once.
#[inline]
pub fn cells(line: &str) -> impl Iterator<Item = &str> + Clone {
    let (mut start, mut block, mut tabs) = (0, 0, tab_bits(line.as_bytes()));
    std::iter::from_fn(move || {
        while tabs == 0 && block + 64 < line.len() {
            block += 64;
            tabs = tab_bits(&line.as_bytes()[block..]);
        }
        let end = if tabs == 0 { line.len() } else { block + tabs.trailing_zeros() as usize };
        tabs &= tabs.wrapping_sub(1);
        line.get(replace(&mut start, end + 1)..end)
    })
}

/// A bit for each of the first 64 bytes that is a tab.
#[inline]
fn tab_bits(bytes: &[u8]) -> u64 {
    const GATHER_LOW_BITS: u64 = 0x0102_0408_1020_4080;
    let (mut padded, length) = ([0; 64], bytes.len().min(64));
    padded[..length].copy_from_slice(&bytes[..length]);
    for byte in &mut padded {
        *byte = u8::from(*byte == b'\t');
    }
    let eights = padded.as_chunks().0.iter().rev();
    eights.fold(0, |bits, &eight| {
        bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER_LOW_BITS) >> 56
    })
}

pub fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || !c.is_ascii() && category(c) == GeneralCategory::DecimalNumber
}

/// A letter, a number or an underscore.
pub fn is_word_character(c: char) -> bool {
    const GROUP: GeneralCategoryGroup =
        GeneralCategoryGroup::Letter.union(GeneralCategoryGroup::Number);
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && GROUP.contains(category(c))
}

pub fn is_name_character(c: char) -> bool {
    is_word_character(c) || matches!(c, ':' | '.' | '-')
}

/// The name of an element at the start of a text, and what follows it.
pub fn split_name(text: &str) -> Option<(&str, &str)> {
    let length = text.find(|c| !is_name_character(c)).unwrap_or(text.len());
    text.starts_with(|c| is_word_character(c) && !is_digit(c)).then(|| text.split_at(length))
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}
