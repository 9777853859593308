//! Remembers the tokens of each distinct piece of text.
//!
//! Waiting for this table's memory is the largest cost of tokenizing. Looking up 32 pieces ahead
//! was tried, and was 5 to 14% slower.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;

use super::rules::Rules;
use super::vocabulary::Vocabulary;

/// Pieces up to this long are their own keys, which spares following a pointer.
const SHORT: usize = 16;
/// Longer pieces, such as a clause in Chinese, rarely come twice.
pub const LONGEST_PIECE: usize = 64;
/// The cache starts afresh at this size, just before its table would double from 100 MB.
const MOST_PIECES: usize = if cfg!(test) { 20_000 } else { 3_600_000 };

/// The tokens of a piece.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The word of a single token, or else where the tokens start in [`Cache::tokens`].
    pub id: u32,
    pub tokens: u16,
    /// The gap before a single token.
    pub before: u8,
    pub after: u8,
}

/// Two halves instead of a `u128`, whose alignment would make each entry a third larger.
#[derive(PartialEq, Eq)]
struct ShortKey(u64, u64);

impl Hash for ShortKey {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(u128::from(self.0) | u128::from(self.1) << 64);
    }
}

impl ShortKey {
    /// Pads with zeros, which no piece holds.
    #[inline(always)]
    fn new(text: &[u8], span: Range<usize>) -> Self {
        let bytes = text[span.start..].first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; SHORT];
            padded[..span.len()].copy_from_slice(&text[span.clone()]);
            padded
        });
        let key = u128::from_le_bytes(bytes) & u128::MAX >> (8 * (SHORT - span.len()));
        Self(key as u64, (key >> 64) as u64)
    }
}

#[derive(Default)]
pub struct Cache {
    short: HashMap<ShortKey, Piece>,
    long: HashMap<Box<[u8]>, Piece>,
    /// The word and gap of each token in the pieces that have several.
    tokens: Vec<(u32, u8)>,
}

impl Cache {
    #[inline(always)]
    pub fn get(&self, text: &str, span: Range<usize>) -> Option<Piece> {
        if span.len() <= SHORT {
            self.short.get(&ShortKey::new(text.as_bytes(), span)).copied()
        } else {
            self.long.get(&text.as_bytes()[span]).copied()
        }
    }

    pub fn tokens(&self, piece: Piece) -> &[(u32, u8)] {
        &self.tokens[piece.id as usize..][..piece.tokens.into()]
    }

    /// Tokenizes a new piece of at most [`LONGEST_PIECE`] bytes.
    #[cold]
    pub fn learn(&mut self, text: &str, rules: &Rules, vocabulary: &mut Vocabulary) -> Piece {
        if self.short.len() + self.long.len() >= MOST_PIECES {
            self.short.clear();
            self.long.clear();
            self.tokens.clear();
        }
        let first = self.tokens.len();
        let after = rules.tokens(text, |word, _, gap| self.tokens.push((vocabulary.id(word), gap)));
        let tokens = (self.tokens.len() - first) as u16;
        let (id, before) = self.tokens.pop_if(|_| tokens == 1).unwrap_or((first as u32, 0));
        let piece = Piece { id, tokens, before, after };
        if text.len() <= SHORT {
            self.short.insert(ShortKey::new(text.as_bytes(), 0..text.len()), piece);
        } else {
            self.long.insert(text.as_bytes().into(), piece);
        }
        piece
    }
}
