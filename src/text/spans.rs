//! Where tokens lie in their text.

use std::ops::Range;

/// How many characters a user's tokenizer may skip between two tokens that are still found.
const LONGEST_SKIP: usize = 300;

/// The bytes of `text` that each of `tokens` came from, whatever their case. A token that the
/// text does not show, because the tokenizer rewrote it, gets an empty span.
pub fn align<'a>(
    text: &str,
    tokens: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    tokens.map(move |token| {
        let mut starts = text[end..].char_indices().take(LONGEST_SKIP).map(|(at, _)| end + at);
        let span = starts.find_map(|start| {
            let is_inside_word = start > end
                && token.starts_with(|c: char| c.is_ascii_alphabetic())
                && text[..start].ends_with(|c: char| c.is_ascii_alphabetic());
            let length = matched_length(&text[start..], token).filter(|_| !is_inside_word)?;
            Some(start..start + length)
        });
        let span = span.unwrap_or(end..end);
        end = span.end;
        span
    })
}

fn matched_length(text: &str, token: &str) -> Option<usize> {
    if text.starts_with(token) {
        return Some(token.len());
    }
    let mut chars = text.chars();
    let is_alike = |a: char, b: char| a.to_lowercase().eq(b.to_lowercase());
    let is_match = token.chars().all(|wanted| chars.next().is_some_and(|c| is_alike(c, wanted)));
    is_match.then(|| text.len() - chars.as_str().len())
}

/// Turns positions that lie near each other from bytes into characters, as Python counts.
pub fn in_characters(text: &str, positions: &mut [usize]) {
    if text.is_ascii() {
        return;
    }
    let (mut byte, mut character) = (0, 0);
    for position in positions {
        if *position >= byte {
            character += text[byte..*position].chars().count();
        } else {
            character -= text[*position..byte].chars().count();
        }
        byte = std::mem::replace(position, character);
    }
}
