//! Cuts text into pieces whose tokens do not depend on what surrounds them.
//!
//! A piece is a run of letters, digits and bytes beyond ASCII, with the ASCII marks that Unicode
//! may allow inside a word. Most pieces are one word, and most have been seen before.
//!
//! A few rare bytes, the marks, show that a token may reach further, as in `@name` or a URL. There
//! the piece is all that lies between two spaces.

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u8x64, u32x8};

use super::kind::Kind;
use super::rules::Rules;

pub const BLOCK: usize = 64;
/// Each pass goes over so many blocks, whose lists stay in the fastest cache.
pub const BLOCKS_AT_ONCE: usize = if cfg!(test) { 2 } else { 64 };
pub const MOST_PIECES: usize = (BLOCKS_AT_ONCE + 2) * BLOCK / 2;

/// One bit for each byte of some text. Walking over the places where bits change costs no
/// mispredicted branch at the end of each word, as a loop over bytes would.
#[derive(Clone, Copy, Default)]
struct Block {
    inside: u64,
    /// The commas and semicolons, and later the first bytes of the pieces that follow them.
    pauses: u64,
    /// The same for all else that is no space or single line end.
    unusual: u64,
}

/// Where the pieces of a text are, and what lies between them.
#[derive(Default)]
pub struct Pieces {
    blocks: Vec<Block>,
    /// The bytes at which the text may hold markup, a broken word, or a token that pieces would cut.
    pub marks: Vec<usize>,
}

impl Pieces {
    /// The text must start with a block of zeros, and end with two.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, text: &[u8], rules: &Rules) {
        self.marks.clear();
        self.blocks.clear();
        self.blocks.resize((text.len() - 1) / BLOCK, Block::default());
        for (number, block) in self.blocks.iter_mut().enumerate().skip(1) {
            let first = number * BLOCK;
            let bytes = neighbours(simd, text[first - 1..].first_chunk().expect("padding"));
            *block = classify(bytes, rules);
            let mut marks = mark_bits(bytes);
            while marks != 0 {
                self.marks.push(first + marks.trailing_zeros() as usize);
                marks &= marks - 1;
            }
        }
        for at in runs(text, &self.marks).flatten() {
            self.blocks[at / BLOCK].inside |= 1 << (at % BLOCK);
        }
        // Adding a bit to a run of ones carries it to the first zero, where the next piece starts.
        let mut carries = [false; 2];
        for Block { inside, pauses, unusual } in &mut self.blocks {
            for (bits, carry) in [pauses, unusual].into_iter().zip(&mut carries) {
                let sum = u128::from(!*inside) + u128::from(*bits & !*inside) + u128::from(*carry);
                (*bits, *carry) = (sum as u64 & *inside, sum >> BLOCK != 0);
            }
        }
    }

    pub fn n_blocks(&self) -> usize {
        self.blocks.len()
    }
}

/// The pieces that end in some blocks. Its lists are written without a branch for each item,
/// so they have room for some that do not count.
pub struct Window {
    /// The end of the piece before, and then the start and the end of each.
    edges: List<{ 2 * MOST_PIECES }>,
    pauses: List<MOST_PIECES>,
    unusual: List<MOST_PIECES>,
}

struct List<const ROOM: usize> {
    items: [u32; ROOM],
    length: usize,
}

impl<const ROOM: usize> List<ROOM> {
    fn new(length: usize) -> Self {
        Self { items: [BLOCK as u32; ROOM], length }
    }

    /// Adds the place of each bit.
    #[inline(always)]
    fn add_places<S: Simd>(&mut self, simd: S, bits: u64, first: u32) {
        let (room, mut used) = (&mut self.items[self.length..][..BLOCK], 0);
        let mut first = u32x8::splat(simd, first);
        for bits in bits.to_le_bytes() {
            let places = u32x8::from_slice(simd, &PLACES_OF_BITS[usize::from(bits)]);
            (first + places).store_slice(&mut room[used..][..8]);
            first += 8;
            used += bits.count_ones() as usize;
        }
        self.length += used;
    }

    /// Adds how many of `among` precede each bit. Most blocks have few bits.
    #[inline(always)]
    fn add_ranks(&mut self, mut bits: u64, among: u64, first: u32) {
        let mut at = self.length;
        self.length += bits.count_ones() as usize;
        loop {
            for rank in &mut self.items[at..at + 4] {
                *rank = first + (among & !bits & bits.wrapping_sub(1)).count_ones();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
            at += 4;
        }
    }

    /// The items below `bound`. Only the last may be none of them.
    fn below(&self, bound: usize) -> &[u32] {
        let items = &self.items[..self.length];
        items.strip_suffix(&[bound as u32]).unwrap_or(items)
    }
}

impl Window {
    pub fn new() -> Self {
        Self { edges: List::new(1), pauses: List::new(0), unusual: List::new(0) }
    }

    /// Moves on to the blocks from `first`. A piece that had only started becomes the first.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, pieces: &Pieces, first: usize) {
        let (ended, edges) = (self.spans().len(), &mut self.edges);
        edges.items.copy_within(2 * ended..edges.length, 0);
        edges.length -= 2 * ended;
        for list in [&mut self.pauses, &mut self.unusual] {
            list.length -= list.below(ended).len();
            list.items[0] = 0;
        }
        let mut carry = pieces.blocks[first - 1].inside >> (BLOCK - 1);
        for (block, number) in pieces.blocks[first..].iter().take(BLOCKS_AT_ONCE).zip(first..) {
            let changes = block.inside ^ (block.inside << 1 | carry);
            let (starts, started) = (changes & block.inside, edges.length as u32 / 2);
            carry = block.inside >> (BLOCK - 1);
            self.pauses.add_ranks(block.pauses, starts, started);
            self.unusual.add_ranks(block.unusual, starts, started);
            edges.add_places(simd, changes, (number * BLOCK) as u32);
        }
    }

    pub fn spans(&self) -> &[[u32; 2]] {
        self.edges.items[1..self.edges.length].as_chunks().0
    }

    /// The bytes between a piece and the one before.
    pub fn before(&self, piece: usize) -> Range<usize> {
        self.edges.items[2 * piece] as usize..self.edges.items[2 * piece + 1] as usize
    }

    /// The end of the last piece so far.
    pub fn last_end(&self) -> usize {
        self.before(self.spans().len()).start
    }

    /// The pieces after a comma or a semicolon.
    pub fn after_pauses(&self) -> impl Iterator<Item = usize> {
        self.pauses.below(self.spans().len()).iter().map(|&piece| piece as usize)
    }

    /// The pieces after more than those, spaces and a single line end.
    pub fn after_unusual(&self) -> impl Iterator<Item = usize> {
        self.unusual.below(self.spans().len()).iter().map(|&piece| piece as usize)
    }
}

static PLACES_OF_BITS: [[u32; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut bits, mut count) = (byte as u8, 0);
        while bits != 0 {
            table[byte][count] = bits.trailing_zeros();
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// The runs between ASCII spaces or control characters that hold any of the `marks`.
fn runs(text: &[u8], marks: &[usize]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    marks.iter().filter_map(move |&at| {
        if at < end {
            return None;
        }
        end = at + text[at..].iter().take_while(|&&byte| byte > b' ').count();
        Some(at - text[..at].iter().rev().take_while(|&&byte| byte > b' ').count()..end)
    })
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

#[inline(always)]
fn mark_bits<S: Simd>([before, byte, after]: [u8x64<S>; 3]) -> u64 {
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
    is_mark.to_bitmask()
}

#[inline(always)]
fn classify<S: Simd>([before, byte, after]: [u8x64<S>; 3], rules: &Rules) -> Block {
    let is_apostrophe = byte.simd_eq(b'\'');
    let is_quote = is_apostrophe | byte.simd_eq(b'"');
    let may_join = is_quote | (byte | 2).simd_eq(b'.') | (byte | 1).simd_eq(b';'); // And , and :
    let joins = may_join & is_letter(before, rules) & is_letter(after, rules);
    // A Hebrew word can end in an apostrophe.
    let may_end = is_apostrophe & before.simd_ge(0x80);
    let is_pause = byte.simd_eq(b',') | byte.simd_eq(b';');
    let is_line_feed = byte.simd_eq(b'\n');
    let is_blank = byte.simd_eq(b' ')
        | (is_line_feed | byte.simd_eq(b'\r')) & before.simd_gt(b' ')
        | is_line_feed & before.simd_eq(b'\r');
    Block {
        inside: (is_letter(byte, rules) | joins | may_end).to_bitmask(),
        pauses: is_pause.to_bitmask(),
        unusual: !(is_pause | is_blank).to_bitmask(),
    }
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
