//! Cuts text into pieces whose tokens do not depend on what surrounds them.
//!
//! A piece is a run of letters, digits and bytes beyond ASCII, with the ASCII marks that Unicode
//! may allow inside a word. Most pieces are one word, and most have been seen before.

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u8x64};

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

/// Which bytes of the block belong to a piece.
#[inline(always)]
fn piece_bits<S: Simd>(simd: S, window: &[u8; BLOCK + 2], rules: &Rules) -> u64 {
    let [before, byte, after] = [
        u8x64::from_slice(simd, &window[..BLOCK]),
        u8x64::from_slice(simd, &window[1..=BLOCK]),
        u8x64::from_slice(simd, &window[2..]),
    ];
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
    if rules.keep_punctuation {
        return bytes.simd_gt(b' ');
    }
    let underscore = if rules.keep_underscores { b'_' } else { b'a' };
    ((bytes | 0x20) - b'a').simd_lt(26)
        | (bytes - b'0').simd_lt(10)
        | bytes.simd_ge(0x80)
        | bytes.simd_eq(underscore)
}
