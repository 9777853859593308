//! Tells plain prose from text that may be in another format, and so needs a closer look.

use memchr::memchr;
use regex::Regex;

/// So many characters at the end of a text's head stand for all of it.
const PROBE: usize = 1 << 8;

/// Patterns for the signs of other formats. A text may show one and still be prose.
pub struct Screen {
    /// The characters at the start of a text that are its head.
    pub head: usize,
    /// The signs in the head's first line.
    pub in_first_line: Vec<Regex>,
    /// The signs in the head.
    pub in_head: Vec<Regex>,
    /// The signs in all of the text.
    pub anywhere: Vec<Regex>,
}

impl Screen {
    /// Whether a text has no sign, no control character but white space, and the look of prose.
    pub fn clears(&self, text: &str) -> bool {
        let is_control = |byte: u8| (byte < b' ') & !matches!(byte, b'\t'..=b'\r');
        let head = &text[..end_of_characters(text, self.head)];
        let first_line = &head[..memchr(b'\n', head.as_bytes()).unwrap_or(head.len())];
        let scopes =
            [(&self.in_first_line, first_line), (&self.in_head, head), (&self.anywhere, text)];
        is_prose(head)
            && !text.bytes().fold(false, |any, byte| any | is_control(byte))
            && scopes.iter().all(|(signs, text)| !signs.iter().any(|sign| sign.is_match(text)))
    }
}

/// A few counts at the end of a text's head clear nearly all prose.
pub fn is_prose(head: &str) -> bool {
    let near = head.len().saturating_sub(PROBE);
    let probe = if head.as_bytes()[near..].is_ascii() {
        &head[near..]
    } else {
        &head[head.char_indices().nth_back(PROBE - 1).map_or(0, |(at, _)| at)..]
    };
    #[allow(clippy::needless_bitwise_bool, reason = "without branches it is vectorized")]
    let count = |bytes: &[u8]| -> usize {
        let is_any = |byte| bytes.iter().fold(false, |any, &own| any | (own == byte));
        probe.bytes().map(|byte| u16::from(is_any(byte))).sum::<u16>().into()
    };
    let spaces = count(b" ");
    if count(b"/_|<(\t") * 12 > spaces {
        return false;
    }
    if spaces > 6 * count(b"\n") && !probe.contains("   ") {
        return true;
    }
    // Short lines are verse, unless the last whole ones have equally many words.
    let whole_lines = probe.split_once('\n').and_then(|(_, rest)| rest.rsplit_once('\n'));
    let last = whole_lines.map_or("", |(lines, _)| lines).rsplit('\n').take(4);
    let widths: Vec<_> =
        last.map(|line| line.split_whitespace().count()).filter(|&n| n > 0).collect();
    widths.len() < 2 || widths.iter().any(|&width| width != widths[0])
}

/// The bytes in the first so many characters.
fn end_of_characters(text: &str, characters: usize) -> usize {
    match text.as_bytes().get(..characters) {
        None => text.len(),
        Some(start) if start.is_ascii() => characters,
        _ => {
            let mut rest = text.chars();
            rest.nth(characters - 1);
            text.len() - rest.as_str().len()
        }
    }
}
