//! Spaces, digits and names as Python's strings know them, so that both sides read a line alike.

use std::mem::replace;

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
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

/// So many bytes of `source` from the start of `part`, if that is a slice of it. A fixed length is
/// faster to copy or to search than a part's own.
#[inline(always)]
pub fn window<'a, const N: usize>(part: &[u8], source: &'a str) -> Option<&'a [u8; N]> {
    let start = part.as_ptr().addr().wrapping_sub(source.as_ptr().addr());
    source.as_bytes().get(start..)?.first_chunk()
}

/// The cells between the tabs of a line in `source`. A search for each tab would cost a wrong guess
/// of a branch a cell, so the tabs of 64 bytes are found at once.
#[inline]
pub fn cells<'a>(line: &'a str, source: &'a str) -> impl Iterator<Item = &'a str> + Clone {
    let (mut start, mut block, mut tabs) = (0, 0, tab_bits(line.as_bytes(), source));
    std::iter::from_fn(move || {
        while tabs == 0 && block + 64 < line.len() {
            block += 64;
            tabs = tab_bits(&line.as_bytes()[block..], source);
        }
        let end = if tabs == 0 { line.len() } else { block + tabs.trailing_zeros() as usize };
        tabs &= tabs.wrapping_sub(1);
        line.get(replace(&mut start, end + 1)..end)
    })
}

/// A bit for each of the first 64 bytes that is a tab.
#[inline(always)]
fn tab_bits(bytes: &[u8], source: &str) -> u64 {
    let Some(block) = window::<64>(bytes, source) else {
        return bytes.iter().take(64).rfold(0, |bits, &byte| bits << 1 | u64::from(byte == b'\t'));
    };
    let tabs = dispatch!(Level::baseline(), simd => {
        u8x64::from_slice(simd, block).simd_eq(b'\t').to_bitmask()
    });
    tabs & !u64::MAX.unbounded_shl(bytes.len().min(64) as u32)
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
