//! Words that are broken at the end of a line.

use std::ops::Range;

use memchr::{memchr2_iter, memmem};

use super::edits::Replacement;

const SOFT: &str = "\u{ad}";
const BLANKS: [char; 2] = [' ', '\t'];

/// Each soft hyphen that breaks a word, with its line end.
pub fn soft_breaks(text: &str) -> Vec<Replacement> {
    let hyphens = memmem::find_iter(text.as_bytes(), SOFT);
    hyphens.filter_map(|at| Some((line_break(text, at..at + SOFT.len())?, "".into()))).collect()
}

/// Each visible hyphen that breaks a word, with its line end. Scans of old print have `¬` or `⸗`.
pub fn hard_breaks(text: &str) -> Vec<Replacement> {
    let at_line_end = |end: usize| {
        let line = text[..end].trim_end_matches(BLANKS);
        let start = line.strip_suffix(['-', '‐', '¬', '⸗'])?.len();
        Some((hard_break(text, start..line.len())?, "".into()))
    };
    memchr2_iter(b'\n', b'\r', text.as_bytes()).filter_map(at_line_end).collect()
}

/// The hyphen and its line end, unless a name follows, or German shares a word: *Ein- und Ausgang*.
pub fn hard_break(text: &str, hyphen: Range<usize>) -> Option<Range<usize>> {
    line_break(text, hyphen).filter(|span| {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let starts_name =
            after.starts_with(char::is_uppercase) && before.ends_with(char::is_lowercase);
        !starts_name && !after.starts_with("und ") && !after.starts_with("oder ")
    })
}

fn line_break(text: &str, hyphen: Range<usize>) -> Option<Range<usize>> {
    let rest = text[hyphen.end..].trim_start_matches(BLANKS);
    let next = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r']))?;
    let next = next.trim_start_matches(BLANKS);
    (text[..hyphen.start].ends_with(char::is_alphabetic) && next.starts_with(char::is_alphabetic))
        .then_some(hyphen.start..text.len() - next.len())
}
