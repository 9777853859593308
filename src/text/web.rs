//! Tokens that Unicode's word boundaries would cut up: addresses, @names, #tags and emoticons.
//!
//! None holds white space, and none depends on anything beyond the white space around it.

use std::mem::replace;
use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::kind::Kind;
use super::letters::is_alphanumeric;
use super::unspaced::is_unspaced;

const SCHEMES: [&str; 3] = ["http://", "https://", "ftp://"];
/// Without a scheme or `www.`, only these endings tell `t.co/x` from `either.or/both`.
const DOMAINS: [&str; 12] =
    ["com", "org", "net", "edu", "gov", "info", "io", "co", "ly", "gl", "uk", "eu"];
/// A bound on a host or a mailbox, which keeps the search linear.
const LONGEST_NAME: usize = 64;
#[rustfmt::skip]
const EMOTICONS: [&str; 33] = [
    ":)", ":-)", ":(", ":-(", ";)", ";-)", ":'(", ":')", ":D", ":-D", ";D", ":P", ":-P", ";P", ":p",
    ":-p", ";p", ":O", ":-O", ":o", ":/", ":-/", ":|", ":-|", ":*", ":-*", "=)", "=(", "<3", "</3",
    "^_^", "^^", "-_-",
];

/// Calls `emit` with each such token in `text`. A name may hold these `apostrophes`.
pub fn for_each_token(text: &str, apostrophes: &[char], mut emit: impl FnMut(Range<usize>, Kind)) {
    if !may_hold_token(text) {
        return;
    }
    let (mut end, mut before) = (0, ' ');
    for (at, c) in text.char_indices() {
        if at >= end {
            let rest = &text[at..];
            // A script without spaces cannot set a token off, and tags may come in a row.
            let is_apart = !is_alphanumeric(before) && !is_combining_mark(before);
            let may_start = is_apart
                || (is_unspaced(before) || at == end) && !rest.chars().take(2).any(is_unspaced);
            let found = (address(rest, may_start).map(|length| (length, Kind::Address)))
                .or_else(|| Some((name(rest, apostrophes).filter(|_| may_start)?, Kind::Word)))
                .or_else(|| Some((emoticon(rest, before)?, Kind::Emoji)));
            if let Some((length, kind)) = found {
                end = at + length;
                emit(at..end, kind);
            }
        }
        before = c;
    }
}

pub fn is_address(token: &str) -> bool {
    may_hold_token(token) && address(token, true) == Some(token.len())
}

pub fn is_emoticon(token: &str) -> bool {
    token.len() <= 3 && !token.starts_with(char::is_alphabetic) && EMOTICONS.contains(&token)
}

fn may_hold_token(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.iter().enumerate().any(|(at, byte)| match byte {
        b'@' | b'#' | b'/' | b':' | b';' | b'=' | b'<' | b'^' | b'-' => true,
        b'.' => at > 0 && bytes[at - 1].eq_ignore_ascii_case(&b'w'),
        _ => false,
    })
}

/// The length of the URL or e-mail address that `text` starts with.
fn address(text: &str, may_start: bool) -> Option<usize> {
    if let Some(rest) = SCHEMES.iter().find_map(|scheme| after(text, scheme)) {
        return Some(text.len() - rest.len() + path(rest));
    }
    if !may_start || !text.starts_with(is_spaced_letter) {
        return None;
    }
    let url = host(text).and_then(|(length, domain)| {
        let has_path = text[length..].starts_with('/');
        let is_url = after(text, "www.").is_some() && length > "www.".len() + domain.len()
            || has_path && (DOMAINS.contains(&domain) || &text[..length] == "youtu.be");
        is_url.then(|| length + if has_path { path(&text[length..]) } else { 0 })
    });
    url.or_else(|| {
        let rest = after(text, "mailto:").unwrap_or(text);
        Some(text.len() - rest.len() + mail(rest)?)
    })
}

fn mail(text: &str) -> Option<usize> {
    let mailbox = run(text, LONGEST_NAME, |c| is_spaced_letter(c) || "._%+-".contains(c));
    Some(mailbox.len() + 1 + host(text[mailbox.len()..].strip_prefix('@')?)?.0)
}

/// The length and the last label of a name such as `example.org`.
fn host(text: &str) -> Option<(usize, &str)> {
    let name = run(text, LONGEST_NAME, |c| is_spaced_letter(c) || matches!(c, '.' | '-'));
    let name = ["..", "--"].iter().fold(name, |name, end| name.split(end).next().unwrap_or(name));
    let mut name = name.trim_end_matches(['.', '-']);
    loop {
        let (rest, domain) = name.rsplit_once('.').filter(|(rest, _)| !rest.is_empty())?;
        let is_all = |is_case: fn(&u8) -> bool| domain.as_bytes().iter().all(is_case);
        if domain.len() > 1 && (is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase)) {
            return Some((name.len(), domain));
        }
        name = rest;
    }
}

/// The length of the rest of a URL, without the punctuation of the sentence around it.
fn path(text: &str) -> usize {
    let mut is_open = false;
    let path = run(text, usize::MAX, |c| match c {
        '(' | ')' => replace(&mut is_open, c == '(') || c == '(',
        '<' | '>' | '"' | '[' | ']' => false,
        _ => c.is_ascii_graphic() || is_spaced_letter(c),
    });
    path.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']).len()
}

/// The length of the @name or #tag that `text` starts with.
fn name(text: &str, apostrophes: &[char]) -> Option<usize> {
    let rest = text.strip_prefix(['@', '#'])?;
    if let Some(length) = mail(rest).filter(|_| text.starts_with('@')) {
        return Some(1 + length);
    }
    let is_inside = |c: char| {
        is_alphanumeric(c) || is_combining_mark(c) || matches!(c, '_' | '\u{ad}' | '\u{200c}')
    };
    let is_cjk = rest.starts_with(is_unspaced);
    let name = run(rest, usize::MAX, |c| is_inside(c) && (is_cjk || !is_unspaced(c)));
    let ending = rest[name.len()..].strip_prefix(apostrophes).and_then(|after| {
        let letters = run(after, usize::MAX, is_spaced_letter);
        (!letters.is_empty()).then(|| rest.len() - after.len() + letters.len())
    });
    (Kind::of(name) == Kind::Word).then(|| 1 + ending.unwrap_or(name.len()))
}

/// The length of the emoticon that `text` starts with. Only a smile or frown may touch a word.
fn emoticon(text: &str, before: char) -> Option<usize> {
    let face = EMOTICONS.iter().find(|face| text.starts_with(**face))?;
    let may_touch = face.starts_with([':', ';']) && face.ends_with([')', '(']);
    let is_apart = before <= ' ' || may_touch && (before.is_alphabetic() || "!?.".contains(before));
    let goes_on = text[face.len()..].starts_with(|c| is_alphanumeric(c) || c == '/');
    (is_apart && !goes_on).then_some(face.len())
}

fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    let (own, rest) = text.split_at_checked(start.len())?;
    own.eq_ignore_ascii_case(start).then_some(rest)
}

/// The start of `text` whose characters pass, up to `most` of them.
fn run(text: &str, most: usize, mut passes: impl FnMut(char) -> bool) -> &str {
    &text[..text.chars().take(most).take_while(|&c| passes(c)).map(char::len_utf8).sum()]
}

fn is_spaced_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || !c.is_ascii() && is_alphanumeric(c) && !is_unspaced(c)
}
