//! What a would-be token is made of.

use icu_properties::CodePointSetData;
use icu_properties::props::ExtendedPictographic;
use unicode_normalization::char::is_combining_mark;

use super::gaps::{PUNCTUATION, REMOVED};
use super::letters::is_plain_letter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It has a letter.
    Word,
    /// It has digits but no letter.
    Number,
    /// A URL or an e-mail address.
    Address,
    /// An emoji or an emoticon.
    Emoji,
    /// Anything else.
    Punctuation,
}

impl Kind {
    /// The kind of a token that lies between two of Unicode's word boundaries.
    pub fn of(token: &str) -> Self {
        if token.chars().any(|c| is_plain_letter(c) || c.is_alphabetic() && !is_combining_mark(c)) {
            Self::Word
        } else if token.chars().any(char::is_numeric) {
            Self::Number
        } else if token.starts_with(is_emoji) {
            Self::Emoji
        } else {
            Self::Punctuation
        }
    }

    /// The gap bits that such a token leaves where it does not count.
    pub fn gap(self) -> u8 {
        if matches!(self, Self::Emoji | Self::Punctuation) { PUNCTUATION } else { REMOVED }
    }
}

/// A picture or half a flag. The pictographs before U+2300, such as © and ™, are ordinary signs.
fn is_emoji(c: char) -> bool {
    c >= '\u{2300}' && CodePointSetData::new::<ExtendedPictographic>().contains(c)
        || matches!(c, '🇦'..='🇿')
}
