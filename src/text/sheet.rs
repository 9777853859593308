//! Parts of text, copied end to end so that one pass serves however many there are.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::hyphens::hard_break;
use super::pieces::{BLOCK, Pieces};
use super::rules::Rules;

/// Justified print breaks a word every few hundred bytes. Compounds that happen to end a line
/// are far rarer.
const BYTES_PER_BREAK: usize = 2000;

/// Some of a document, which is tokenized without regard to the rest.
#[derive(Clone)]
pub struct Part<Text> {
    pub text: Text,
    pub ends_document: bool,
}

/// A zero follows each part. To every rule it is the same as the end of a text.
#[derive(Default)]
pub struct Sheet {
    pub text: String,
    pub parts: Vec<Part<Range<usize>>>,
    pub pieces: Pieces,
}

impl Sheet {
    /// Edits the parts and finds their pieces. Notes the documents with many broken words.
    pub fn fill<'a>(
        &mut self,
        parts: impl Iterator<Item = Part<&'a str>> + Clone,
        rules: &Rules,
        level: Level,
        mut note: impl FnMut(usize),
    ) {
        self.copy(parts.clone(), rules, level);
        let (mut edits, mut marks, mut document) = (Vec::new(), &self.pieces.marks[..], 0);
        for (number, (part, copy)) in parts.clone().zip(&self.parts).enumerate() {
            let count = marks.iter().take_while(|&&at| at < copy.text.end).count();
            let own = marks.split_off(..count).expect("marks");
            let may_be_edited =
                |&at: &usize| matches!(self.text.as_bytes()[at], b'&' | b'<' | 0xad);
            if rules.join_hyphens || own.iter().any(may_be_edited) {
                edits.extend(Some((number, rules.edit(part.text))).filter(|(_, e)| e.is_changed()));
            }
            let is_break = |at: &usize| {
                part.text.as_bytes()[*at] == b'-' && hard_break(part.text, *at..at + 1).is_some()
            };
            let breaks = own.iter().map(|at| at - copy.text.start).filter(is_break).count();
            if !rules.join_hyphens && breaks > 1 && breaks * BYTES_PER_BREAK > part.text.len() {
                note(document);
            }
            document += usize::from(part.ends_document);
        }
        if !edits.is_empty() {
            let mut edits = edits.into_iter().peekable();
            let edited = parts.enumerate().map(|(number, Part { text, ends_document })| {
                let edit = edits.next_if(|(edited, _)| *edited == number);
                Part { text: edit.map_or(Cow::from(text), |(_, edit)| edit.text), ends_document }
            });
            self.copy(edited, rules, level);
        }
    }

    fn copy(
        &mut self,
        parts: impl Iterator<Item = Part<impl AsRef<str>>>,
        rules: &Rules,
        level: Level,
    ) {
        let zeros = str::from_utf8(&[0; BLOCK]).expect("ASCII");
        self.parts.clear();
        self.text.clear();
        self.text.push_str(zeros);
        for Part { text, ends_document } in parts {
            let start = self.text.len();
            self.text.push_str(text.as_ref());
            self.parts.push(Part { text: start..self.text.len(), ends_document });
            self.text.push('\0');
        }
        self.text.extend([zeros; 2]);
        assert!(u32::try_from(self.text.len()).is_ok(), "long texts come in parts");
        self.find_pieces(rules, level);
    }

    fn find_pieces(&mut self, rules: &Rules, level: Level) {
        dispatch!(level, simd => self.pieces.find(simd, self.text.as_bytes(), rules));
    }
}
