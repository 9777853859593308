//! Cuts text into pieces whose tokens do not depend on what surrounds them.
//!
//! A piece is a run of letters, digits and bytes beyond ASCII, with the ASCII marks that Unicode
//! may allow inside a word. Most pieces are one word, and most have been seen before.
//!
//! A few rare bytes, the marks, show that a token may reach further, as in `@name` or a URL. There
//! the piece is all that lies between two spaces.

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u8x64};

use super::kind::Kind;
use super::rules::Rules;

const BLOCK: usize = 64;

/// Calls `emit` with the bytes of each piece, in order.
///
/// One bit for each byte says whether it belongs to a piece. Walking over the places where the
/// bits change costs no mispredicted branch at the end of each word, as a loop over bytes would.
#[inline(always)]
pub fn for_each_piece<S: Simd>(
    simd: S,
    text: &str,
    rules: &Rules,
    mut emit: impl FnMut(Range<usize>),
) {
    let text = text.as_bytes();
    let (mut start, mut carry, mut edge) = (0, 0, [0; _]);
    for first in (0..=text.len()).step_by(BLOCK) {
        let inside = piece_bits(simd, window(text, first, &mut edge), rules);
        let before = inside << 1 | carry;
        let (mut starts, mut ends) = (inside & !before, !inside & before);
        let mut next_start = || {
            let at = first + starts.trailing_zeros() as usize;
            starts &= starts.wrapping_sub(1);
            at
        };
        if carry == 0 {
            start = next_start();
        }
        while ends != 0 {
            emit(start..first + ends.trailing_zeros() as usize);
            ends &= ends - 1;
            start = next_start();
        }
        carry = inside >> (BLOCK - 1);
    }
}

/// The bytes at which the text may hold markup, a broken word, or a token that pieces would cut.
#[inline(always)]
pub fn marks<S: Simd>(simd: S, text: &str) -> Vec<usize> {
    let (mut marks, mut edge) = (Vec::new(), [0; _]);
    for first in (0..text.len()).step_by(BLOCK) {
        let [before, byte, after] = neighbours(simd, window(text.as_bytes(), first, &mut edge));
        let is_first = before.simd_le(b' ');
        let is_mark = byte.simd_eq(b'&')
            | byte.simd_eq(b'<')
            | byte.simd_eq(b'@')
            | byte.simd_eq(b'#')
            | byte.simd_eq(b'/')
            | (byte | 1).simd_eq(b';') & is_first // And : for an emoticon
            | byte.simd_eq(b'(') & !is_first // A call in program code
            | byte.simd_eq(b'-') & after.simd_le(b'\r')
            | byte.simd_eq(0xad) & before.simd_eq(0xc2) // A soft hyphen
            | ((byte | 0x20).simd_eq(b'w') & (before | 0x20).simd_eq(b'w') & after.simd_eq(b'.'));
        let mut bits = is_mark.to_bitmask();
        while bits != 0 {
            marks.push(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    marks
}

/// The runs between ASCII spaces or control characters that hold any of the `marks`.
pub fn runs(text: &str, marks: &[usize]) -> impl Iterator<Item = Range<usize>> {
    let (text, mut end) = (text.as_bytes(), 0);
    marks.iter().filter_map(move |&at| {
        if at < end {
            return None;
        }
        end = at + text[at..].iter().take_while(|&&byte| byte > b' ').count();
        Some(at - text[..at].iter().rev().take_while(|&&byte| byte > b' ').count()..end)
    })
}

/// The block at `first` with one byte on each side, and zeros beyond the text.
#[inline(always)]
fn window<'a>(text: &'a [u8], first: usize, edge: &'a mut [u8; BLOCK + 2]) -> &'a [u8; BLOCK + 2] {
    if let Some(window) = text.get(first.wrapping_sub(1)..).and_then(<[u8]>::first_chunk) {
        return window;
    }
    edge.fill(0);
    let bytes = &text[first.saturating_sub(1)..text.len().min(first + BLOCK + 1)];
    edge[usize::from(first == 0)..][..bytes.len()].copy_from_slice(bytes);
    edge
}

/// For each byte of the block: the one before it, itself and the one after it.
#[inline(always)]
fn neighbours<S: Simd>(simd: S, window: &[u8; BLOCK + 2]) -> [u8x64<S>; 3] {
    [
        u8x64::from_slice(simd, &window[..BLOCK]),
        u8x64::from_slice(simd, &window[1..=BLOCK]),
        u8x64::from_slice(simd, &window[2..]),
    ]
}

/// Which bytes of the block belong to a piece.
#[inline(always)]
fn piece_bits<S: Simd>(simd: S, window: &[u8; BLOCK + 2], rules: &Rules) -> u64 {
    let [before, byte, after] = neighbours(simd, window);
    let is_apostrophe = byte.simd_eq(b'\'');
    let is_quote = is_apostrophe | byte.simd_eq(b'"');
    let may_join = is_quote | (byte | 2).simd_eq(b'.') | (byte | 1).simd_eq(b';'); // And , and :
    let joins = may_join & is_letter(before, rules) & is_letter(after, rules);
    // A Hebrew word can end in an apostrophe.
    let may_end = is_apostrophe & before.simd_ge(0x80);
    (is_letter(byte, rules) | joins | may_end).to_bitmask()
}

#[inline(always)]
fn is_letter<S: Simd>(bytes: u8x64<S>, rules: &Rules) -> mask8x64<S> {
    if rules.keeps(Kind::Emoji) {
        return bytes.simd_gt(b' ');
    }
    let underscore = if rules.keep_underscores { b'_' } else { b'a' };
    ((bytes | 0x20) - b'a').simd_lt(26)
        | (bytes - b'0').simd_lt(10)
        | bytes.simd_ge(0x80)
        | bytes.simd_eq(underscore)
}
