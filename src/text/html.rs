//! The entities and tags that scraped text keeps, and what a browser would show for them.

use std::sync::LazyLock;

use memchr::{memchr, memchr_iter};
use regex::{Captures, Regex};

use super::edits::Replacement;
use super::letters::is_alphanumeric;

const LONGEST_NAME: usize = 32;
/// HTML reads the numbers from 128 to 159 as Windows-1252 does.
const FROM_128: &str = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";

/// What each element leaves in the text. Other names, as in `<unk>` or `<name>`, are no tags.
#[rustfmt::skip]
const ELEMENTS: [(&str, &[&str]); 4] = [
    ("", &["a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "mark", "nobr",
        "s", "small", "span", "strike", "strong", "tt", "u", "wbr"]),
    (" ", &["iframe", "img", "meta", "o:p", "q", "script", "style", "sub", "sup"]),
    ("\n", &["br"]),
    ("\n\n", &["blockquote", "body", "center", "dd", "div", "dl", "dt", "figcaption", "figure",
        "h1", "h2", "h3", "h4", "h5", "h6", "hr", "html", "li", "ol", "p", "pre", "table", "tbody",
        "td", "th", "thead", "tr", "ul"]),
];

/// The first attribute must have a value, or `a<b and c>d` would hold a tag.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let (space, name) = (r"[ \t\r\n]", "[A-Za-z][A-Za-z0-9:_-]*");
    let value = format!(r#"{space}*={space}*(?:"[^"<>]*"|'[^'<>]*'|[^ \t\r\n"'<>]+)"#);
    let attributes = format!("(?:{space}+{name}{value}(?:{space}+{name}(?:{value})?)*)?");
    let unseen = "<!--[^<>]*-->|<style[^<>]*>[^<]*</style>|<script[^<>]*>[^<]*</script>";
    Regex::new(&format!("{unseen}|</?({name}){attributes}{space}*/?>")).expect("a valid pattern")
});

/// Each entity, also where it was escaped again, as in `&amp;quot;`.
pub fn entities(text: &str) -> Vec<Replacement> {
    let entity = |start: usize| {
        let rest = text[start + 1..].trim_start_matches("amp;");
        let name_start = text.len() - rest.len();
        let length = rest.bytes().take(LONGEST_NAME).position(|byte| byte == b';');
        match length.and_then(|length| Some((length, character(&rest[..length])?))) {
            Some((length, shown)) => Some((start..name_start + length + 1, shown.into())),
            None => (name_start > start + 1).then(|| (start..name_start, "&".into())),
        }
    };
    memchr_iter(b'&', text.as_bytes()).filter_map(entity).collect()
}

fn character(name: &str) -> Option<String> {
    let Some(number) = name.strip_prefix('#') else {
        let entity =
            name.bytes().all(|b| b.is_ascii_alphanumeric()).then(|| format!("&{name};"))?;
        let shown = html_escape::decode_html_entities(&entity);
        return (shown != entity).then(|| shown.into_owned());
    };
    let code = match number.strip_prefix(['x', 'X']) {
        Some(digits) => u32::from_str_radix(digits, 16).ok()?,
        None => number.parse().ok()?,
    };
    let windows = code.checked_sub(128).and_then(|place| FROM_128.chars().nth(place as usize));
    Some(windows.or(char::from_u32(code)).unwrap_or(' ').into())
}

/// Each tag, comment, script and style sheet.
pub fn tags(text: &str) -> Vec<Replacement> {
    if memchr(b'<', text.as_bytes()).is_none() {
        return Vec::new();
    }
    let tag = |found: Captures| {
        let span = found.get_match().range();
        let Some(name) = found.get(1).map(|name| name.as_str()) else {
            return Some((span, " ".into()));
        };
        // Types in program code, such as `List<Table>` and `Box<U>`, are no tags.
        let has_capital = name.bytes().any(|byte| byte.is_ascii_uppercase());
        let is_parameter = span.len() == 3 && text[..span.start].ends_with(is_alphanumeric);
        if has_capital && (is_parameter || name.bytes().any(|byte| byte.is_ascii_lowercase())) {
            return None;
        }
        let is_named = |known: &&str| known.eq_ignore_ascii_case(name);
        let (shown, _) = ELEMENTS.iter().find(|(_, names)| names.iter().any(is_named))?;
        Some((span, (*shown).into()))
    };
    TAG.captures_iter(text).filter_map(tag).collect()
}
