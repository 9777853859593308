//! Cuts text into pieces whose tokens do not depend on what surrounds them.
//!
//! A piece is a run of letters, digits and bytes beyond ASCII, with the ASCII marks that Unicode
//! may allow inside a word. Most pieces are one word, and most have been seen before.

use std::ops::Range;

use super::rules::Rules;

const BLOCK: usize = 64;

/// Calls `emit` with the bytes of each piece, in order.
///
/// One bit for each byte says whether it belongs to a piece. Walking over the places where the
/// bits change costs no mispredicted branch at the end of each word, as a loop over bytes would.
#[inline(always)]
pub fn for_each_piece(text: &str, rules: &Rules, mut emit: impl FnMut(Range<usize>)) {
    let text = text.as_bytes();
    let (mut start, mut carry) = (0, 0);
    for first in (0..=text.len()).step_by(BLOCK) {
        let inside = piece_bits(&window(text, first), rules);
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
fn window(text: &[u8], first: usize) -> [u8; BLOCK + 2] {
    if let Some(window) = text.get(first.wrapping_sub(1)..).and_then(<[u8]>::first_chunk) {
        return *window;
    }
    let mut window = [0; BLOCK + 2];
    let bytes = &text[first.saturating_sub(1)..text.len().min(first + BLOCK + 1)];
    window[usize::from(first == 0)..][..bytes.len()].copy_from_slice(bytes);
    window
}

/// Written without branches, so that the compiler turns it into vector code.
#[inline(always)]
#[allow(clippy::needless_bitwise_bool)]
fn piece_bits(window: &[u8; BLOCK + 2], rules: &Rules) -> u64 {
    let is_letter = |byte: u8| {
        ((byte | 0x20).wrapping_sub(b'a') < 26)
            | (byte.wrapping_sub(b'0') < 10)
            | (byte >= 0x80)
            | (rules.keep_underscores & (byte == b'_'))
            | (rules.keep_punctuation & (byte > b' '))
    };
    let mut flags = [0; BLOCK];
    for (i, flag) in flags.iter_mut().enumerate() {
        let (before, byte, after) = (window[i], window[i + 1], window[i + 2]);
        let is_quote = (byte == b'\'') | (byte == b'"');
        let may_join = is_quote | (byte == b'.') | (byte == b',') | (byte == b':') | (byte == b';');
        // A Hebrew word can end in an apostrophe.
        let may_end = (byte == b'\'') & (before >= 0x80);
        *flag =
            u8::from(is_letter(byte) | may_join & is_letter(before) & is_letter(after) | may_end);
    }
    // The product gathers the lowest bits of eight bytes in its top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080);
    flags.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight) >> 56)
}
