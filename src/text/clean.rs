//! One spelling for text that looks the same, with a way back to the original positions.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick, is_nfkc_quick};
use unicode_segmentation::UnicodeSegmentation;

/// A Unicode normal form.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Normalization {
    /// Composes letters and their accents.
    #[default]
    Nfc,
    /// Also replaces ligatures, full-width letters and the like.
    Nfkc,
    /// Leaves the characters as they are.
    None,
}

/// A text in its normal form.
pub struct Clean<'a> {
    pub text: Cow<'a, str>,
    /// For each byte, the original bytes of its grapheme. Empty if nothing changed.
    origins: Vec<Range<usize>>,
}

impl<'a> Clean<'a> {
    /// With `unify_variants`, ligatures are resolved, and what only shapes a letter is dropped.
    pub fn new(
        original: &'a str,
        form: Normalization,
        straighten_apostrophes: bool,
        unify_variants: bool,
    ) -> Self {
        let unifies = unify_variants && form != Normalization::None;
        let replace = |c: char| match c {
            '’' if straighten_apostrophes => Some('\''),
            '׳' if straighten_apostrophes && unify_variants => Some('\''),
            '״' if straighten_apostrophes && unify_variants => Some('"'),
            'ـ' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' if unifies => None,
            _ if form != Normalization::None && is_invisible(c) => None,
            _ => Some(c),
        };
        let is_normal = || match form {
            Normalization::Nfc => is_nfc_quick(original.chars()) == IsNormalized::Yes,
            Normalization::Nfkc => is_nfkc_quick(original.chars()) == IsNormalized::Yes,
            Normalization::None => true,
        };
        let is_resolved = |c: char| unifies && is_ligature(c);
        let stays = |c: char| replace(c) == Some(c) && !is_resolved(c);
        if original.is_ascii() || original.chars().all(stays) && is_normal() {
            return Self { text: original.into(), origins: Vec::new() };
        }
        let mut text = String::with_capacity(original.len());
        let mut origins = Vec::with_capacity(original.len());
        for (start, grapheme) in original.grapheme_indices(true) {
            let chars = grapheme.chars().filter_map(replace);
            match form {
                Normalization::Nfc if grapheme.len() == 1 => text.extend(chars),
                Normalization::Nfc if !grapheme.starts_with(is_resolved) => {
                    text.extend(chars.nfc());
                }
                Normalization::Nfc | Normalization::Nfkc => text.extend(chars.nfkc()),
                Normalization::None => text.extend(chars),
            }
            origins.resize(text.len(), start..start + grapheme.len());
        }
        Self { text: text.into(), origins }
    }

    /// Where a part of the clean text, which must not be empty, lies in the original.
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        if self.origins.is_empty() {
            return span;
        }
        self.origins[span.start].start..self.origins[span.end - 1].end
    }
}

/// The ligatures of Latin and Armenian print, and the shaped Arabic letters that PDFs hold.
fn is_ligature(c: char) -> bool {
    matches!(c, 'Ĳ' | 'ĳ' | '\u{fb00}'..='\u{fb17}' | '\u{fb50}'..='\u{fbff}' | '\u{fe80}'..='\u{fefc}')
}

/// The word without joiners at its end. Malayalam spells its final consonants with one.
pub fn without_joiners(word: &str) -> &str {
    if word.ends_with("\u{d4d}\u{200d}") {
        word
    } else {
        word.trim_end_matches(['\u{200c}', '\u{200d}'])
    }
}

/// Soft hyphens, direction marks, word joiners and stray byte-order marks: layout, not spelling.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}
