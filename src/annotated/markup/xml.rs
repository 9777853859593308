//! Puts a stretch of XML on a tape, as far as it is plain and surely well-formed.
//!
//! quick-xml lets some faults pass, so they are looked for here. Whatever is doubtful or rare, such
//! as a name beyond ASCII, only ends the stretch.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::tape::{Attributes, Step, Tape};
use crate::annotated::entities::Entities;

/// Tags and text up to a last whole tag. Their nesting is not checked.
#[derive(Default)]
pub struct Stretch<'a> {
    pub tape: Tape,
    /// One for each start and each end on the tape.
    pub tags: Vec<Tag<'a>>,
}

pub struct Tag<'a> {
    pub name: &'a str,
    pub bytes: Range<usize>,
}

impl<'a> Stretch<'a> {
    pub fn read(text: &'a str, dropped: &[String], entities: &Entities) -> Self {
        let mut stretch = Self::default();
        // quick-xml would skip a byte-order mark.
        if !text.starts_with('\u{feff}') {
            let mut whole = 0;
            stretch.follow(allowed_part(text), dropped, entities, &mut whole);
            stretch.tape.keep(0, 0..whole);
        }
        stretch
    }

    /// Goes on until anything is amiss, and counts the steps up to the last tag in `whole`.
    fn follow(
        &mut self,
        text: &'a str,
        dropped: &[String],
        entities: &Entities,
        whole: &mut usize,
    ) -> Option<()> {
        let mut reader = Reader::from_str(text);
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends) = (false, true);
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().ok()?;
            let bytes = start..reader.buffer_position() as usize;
            let written = &text[bytes.clone()];
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let name = written.get(1..=tag.name().0.len()).filter(|name| is_name(name))?;
                    let mut attributes = Attributes::default();
                    read_attributes(tag, &mut attributes)?;
                    self.tape.start(name, &attributes, dropped);
                    self.tags.push(Tag { name, bytes: bytes.clone() });
                    if matches!(event, Event::Empty(_)) {
                        self.end(name, bytes);
                    }
                    *whole = self.tape.len();
                }
                Event::End(tag) => {
                    self.end(written.get(2..2 + tag.name().0.len())?, bytes);
                    *whole = self.tape.len();
                }
                Event::Text(data) if !data.bytes().any(|byte| matches!(byte, b']' | b'\r')) => {
                    self.tape.continue_text(data);
                }
                Event::Text(data) if !data.contains("]]>") => {
                    self.tape.continue_text(&data.xml10_content());
                }
                Event::CData(data) if written.starts_with("<![CDATA[") && !data.is_empty() => {
                    self.tape.continue_text(&data.xml10_content());
                }
                Event::GeneralRef(reference) => self.resolve(reference, written, entities)?,
                Event::Comment(comment) if !comment.contains("--") && !comment.ends_with('-') => {}
                Event::PI(order)
                    if is_name(order.target()) && !order.target().eq_ignore_ascii_case("xml") => {}
                _ => return None,
            }
        }
    }

    fn end(&mut self, name: &'a str, bytes: Range<usize>) {
        self.tape.push(Step::End);
        self.tags.push(Tag { name, bytes });
    }

    fn resolve(&mut self, reference: &BytesRef, written: &str, entities: &Entities) -> Option<()> {
        if let Some(c) = reference.resolve_char_ref().ok()? {
            self.tape.continue_text(is_allowed(c).then_some(c)?.encode_utf8(&mut [0; 4]));
        } else if let Some(text) = resolve_xml_entity(reference) {
            self.tape.continue_text(text);
        } else {
            // As from the caller's parser, it comes as a step of its own.
            self.tape.push(Step::Text(&entities.look_up(written)?));
            self.tape.push(Step::Text(""));
        }
        Some(())
    }
}

#[inline]
fn read_attributes<'a>(tag: &'a BytesStart, attributes: &mut Attributes<'a>) -> Option<()> {
    for attribute in tag.attributes() {
        let attribute = attribute.ok()?;
        let name = attribute.key.0;
        let before = tag.as_bytes()[name.as_ptr().addr() - tag.as_ptr().addr() - 1];
        if !is_name(name) || !before.is_ascii_whitespace() {
            return None;
        }
        let value = if attribute.value.bytes().any(|byte| matches!(byte, b'<' | b'&' | ..b' ')) {
            let is_sound =
                |value: &Cow<str>| !attribute.value.contains('<') && value.chars().all(is_allowed);
            attribute.normalized_value(XmlVersion::Implicit1_0).ok().filter(is_sound)?
        } else {
            attribute.value
        };
        attributes.set(name, value);
    }
    Some(())
}

#[inline]
fn is_name(name: &str) -> bool {
    let may_start = |byte: u8| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b':');
    name.bytes().next().is_some_and(may_start)
        && name.bytes().all(|byte| may_start(byte) || matches!(byte, b'0'..=b'9' | b'.' | b'-'))
}

fn is_allowed(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// The text before the first character that XML forbids.
#[allow(clippy::needless_bitwise_bool, reason = "without a branch, it runs on vectors")]
fn allowed_part(text: &str) -> &str {
    // U+FFFE and U+FFFF start with the last of these bytes.
    let is_suspect = |byte: u8| {
        (byte < b' ') & (byte != b'\n') & (byte != b'\t') & (byte != b'\r') | (byte == 0xef)
    };
    let has_suspect = text.bytes().fold(false, |found, byte| found | is_suspect(byte));
    &text[..has_suspect.then(|| text.find(|c| !is_allowed(c))).flatten().unwrap_or(text.len())]
}
