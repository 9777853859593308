//! Cuts long text into parts that can be tokenized one by one.

use std::ops::Range;

const LONGEST_TAG: usize = 1 << 10;

/// How text is cut: between words, and between lines where that is asked and can be.
#[derive(Clone, Copy)]
pub struct Cutting {
    /// The most bytes in a part, which must be at least those of two characters.
    pub length: usize,
    /// Whether a token may hold spaces.
    pub whole_lines: bool,
}

impl Cutting {
    /// Where each part ends. The last may be empty, and is the only one that more text could change.
    pub fn ends(self, text: &[u8]) -> impl Iterator<Item = usize> {
        let end_after = move |start: usize| start + self.first(&text[start..]);
        std::iter::successors(Some(end_after(0)), move |&end| {
            (end < text.len()).then(|| end_after(end))
        })
    }

    /// The length of the first part. No cut falls inside a run of white space, so that a blank
    /// line stays whole, and none inside a character.
    fn first(self, text: &[u8]) -> usize {
        if text.len() <= self.length {
            return text.len();
        }
        let text = &text[..self.length];
        let mut end = (self.whole_lines.then(|| before_line_end(text)).flatten())
            .or_else(|| before_space(text, 0..text.len()))
            .or_else(|| after_mark(text))
            .or_else(|| (1..text.len()).rfind(|&at| !matches!(text[at], 0x80..0xc0)))
            .expect("two characters");
        while !self.whole_lines
            && let Some(start) = unfinished(&text[..end])
            && let Some(earlier) = before_space(text, self.length / 2..start)
        {
            end = earlier;
        }
        end
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

fn before_line_end(text: &[u8]) -> Option<usize> {
    let line_end = memchr::memrchr2(b'\r', b'\n', text)?;
    Some(text[..line_end].iter().rposition(|&byte| !is_space(byte))? + 1)
}

fn before_space(text: &[u8], within: Range<usize>) -> Option<usize> {
    (within.start + 1..within.end)
        .rfind(|&at| matches!(text[at], b' ' | b'\t') && !is_space(text[at - 1]))
}

fn after_mark(text: &[u8]) -> Option<usize> {
    (1..=text.len()).rfind(|&end| {
        b"!?/()<>-".contains(&text[end - 1])
            || ["。", "，", "、", "！", "？"]
                .iter()
                .any(|mark| text[..end].ends_with(mark.as_bytes()))
    })
}

/// The start of what the next line may complete: an open tag, or a word broken by a hyphen.
fn unfinished(text: &[u8]) -> Option<usize> {
    let near = text.len().saturating_sub(LONGEST_TAG);
    let from = memchr::memrchr2(b'<', b'>', &text[near..]).map_or(near, |at| near + at);
    let tag = (from..text.len()).find(|&at| text[at] == b'<' || text[at..].starts_with(b"&lt;"));
    let hyphen =
        ["-", "\u{ad}", "‐", "¬", "⸗"].into_iter().find(|hyphen| text.ends_with(hyphen.as_bytes()));
    tag.or(hyphen.map(|hyphen| text.len() - hyphen.len()))
}
