//! One spelling for the ends of lines.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memmem};

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Lines with a line feed for each end, and without the byte-order marks that joined files keep.
pub fn unify_lines(mut text: &[u8]) -> Cow<'_, [u8]> {
    let mark = BYTE_ORDER_MARK.as_bytes();
    if memchr(b'\r', text).is_none() && memmem::find(text, mark).is_none() {
        return text.into();
    }
    let mut unified = Vec::with_capacity(text.len());
    loop {
        while let Some(rest) = text.strip_prefix(mark) {
            text = rest;
        }
        let end = memchr2(b'\r', b'\n', text);
        unified.extend_from_slice(&text[..end.unwrap_or(text.len())]);
        let Some(end) = end else { return unified.into() };
        unified.push(b'\n');
        text = text[end..].strip_prefix(b"\r\n").unwrap_or(&text[end + 1..]);
    }
}
