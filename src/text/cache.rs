//! Remembers the tokens of each distinct piece of text.
//!
//! Waiting for these tables' memory is the largest cost of tokenizing. Looking up 32 pieces ahead
//! was 5 to 14% slower, and huge pages gained nothing.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;

use super::batch::Output;
use super::rules::Rules;
use super::vocabulary::Vocabulary;

/// Most English words fit into this many bytes, and most Russian ones into twice as many.
const SHORT: usize = 16;
const MIDDLING: usize = 2 * SHORT;
/// Longer pieces, such as a clause in Chinese, rarely come twice.
pub const LONGEST_PIECE: usize = 4 * SHORT;
/// The cache starts afresh at this many short pieces, just before their table would double from
/// 100 MB, or at as many bytes of longer ones.
const MOST_PIECES: usize = if cfg!(test) { 20_000 } else { 3_600_000 };

/// The tokens of a piece.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The word of a single token, or else where the tokens start in [`Cache::tokens`].
    id: u32,
    tokens: u16,
    /// The gap before a single token.
    before: u8,
    after: u8,
}

/// A piece as its own key, which spares following a pointer. Zeros pad it, which no piece holds.
#[derive(Eq)]
struct Key<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> PartialEq for Key<WORDS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (0..WORDS).fold(0, |differences, i| differences | self.0[i] ^ other.0[i]) == 0
    }
}

impl<const WORDS: usize> Hash for Key<WORDS> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        for &[low, high] in self.0.as_chunks().0 {
            state.write_u128(u128::from(low) | u128::from(high) << 64);
        }
    }
}

impl<const WORDS: usize> Key<WORDS> {
    #[inline(always)]
    fn new(text: &str, span: Range<usize>) -> Self {
        static ONES_THEN_ZEROS: [[u8; LONGEST_PIECE]; 2] = [[u8::MAX; _], [0; _]];
        let (mut bytes, mut padded) = (&text.as_bytes()[span.start..], None);
        if bytes.len() < 8 * WORDS {
            let padded = padded.insert([0; LONGEST_PIECE]);
            padded[..bytes.len()].copy_from_slice(bytes);
            bytes = padded;
        }
        let mask = &ONES_THEN_ZEROS.as_flattened()[LONGEST_PIECE - span.len()..];
        let mut key = [0; WORDS];
        for (i, word) in key.iter_mut().enumerate() {
            let load = |bytes: &[u8]| u64::from_ne_bytes(bytes.as_chunks().0[i]);
            *word = load(bytes) & load(mask);
        }
        Self(key)
    }
}

#[derive(Default)]
pub struct Cache {
    short: HashMap<Key<{ SHORT / 8 }>, Piece>,
    middling: HashMap<Key<{ MIDDLING / 8 }>, Piece>,
    long: HashMap<Key<{ LONGEST_PIECE / 8 }>, Piece>,
    /// The word and gap of each token in the pieces that have several.
    tokens: Vec<(u32, u8)>,
}

impl Cache {
    /// The piece at `span`, of at most [`LONGEST_PIECE`] bytes, if it is known.
    #[inline(always)]
    pub fn get(&self, text: &str, span: Range<usize>) -> Option<Piece> {
        if span.len() <= SHORT {
            self.short.get(&Key::new(text, span)).copied()
        } else if span.len() <= MIDDLING {
            self.middling.get(&Key::new(text, span)).copied()
        } else {
            self.long.get(&Key::new(text, span)).copied()
        }
    }

    /// Tokenizes a piece that is not known yet.
    pub fn learn(&mut self, text: &str, rules: &Rules, forms: &mut Vocabulary) -> Piece {
        let span = 0..text.len();
        if self.short.len() + 2 * self.middling.len() + 4 * self.long.len() >= MOST_PIECES {
            *self = Self::default();
        }
        let first = self.tokens.len();
        let after =
            rules.edited_tokens(text, |word, _, gap| self.tokens.push((forms.id(word), gap)));
        let tokens = (self.tokens.len() - first) as u16;
        let (id, before) = self.tokens.pop_if(|_| tokens == 1).unwrap_or((first as u32, 0));
        let piece = Piece { id, tokens, before, after };
        if span.len() <= SHORT {
            self.short.insert(Key::new(text, span), piece);
        } else if span.len() <= MIDDLING {
            self.middling.insert(Key::new(text, span), piece);
        } else {
            self.long.insert(Key::new(text, span), piece);
        }
        piece
    }

    #[inline(always)]
    pub fn write(&self, piece: Piece, output: &mut Output) {
        if piece.tokens == 1 {
            output.push(piece.id, piece.before);
        } else {
            for &(id, gap) in &self.tokens[piece.id as usize..][..piece.tokens.into()] {
                output.push(id, gap);
            }
        }
        output.gap |= piece.after;
    }
}
