//! The text that an annotation was made from, as near as its words tell.

use super::characters::is_space;
use super::passage::Passage;

/// Each sentence as it was written, with a blank line after it.
pub fn running_text(passage: &Passage) -> String {
    let mut text = String::new();
    for token in passage.tokens() {
        match token {
            Some(token) => token.show(&mut text),
            None => text.push_str("\n\n"),
        }
    }
    text
}

/// A document's text, and for each word its first character and the one after its last.
/// A word that the text does not show has the span of the one before it.
pub fn text_and_spans<'a>(
    passages: impl Iterator<Item = &'a Passage>,
) -> (String, Vec<[usize; 2]>) {
    let (mut text, mut spans) = (String::new(), Vec::new());
    let (mut length, mut span) = (0, [0, 0]);
    for token in passages.flat_map(Passage::tokens) {
        let Some(token) = token else {
            span = [length, length];
            continue;
        };
        let start = text.len();
        token.show(&mut text);
        if let shown = &text[start..]
            && !shown.is_empty()
        {
            span = [length, length + shown.trim_end_matches(is_space).chars().count()];
            length += shown.chars().count();
        }
        spans.push(span);
    }
    (text, spans)
}
