//! A text with some parts replaced, and a way back to the original positions.

use std::borrow::Cow;
use std::ops::Range;

/// Some bytes of a text, and what takes their place.
pub type Replacement = (Range<usize>, Cow<'static, str>);

struct Edit {
    old: Range<usize>,
    new: Range<usize>,
}

/// A text after any number of passes.
pub struct Edited<'a> {
    pub text: Cow<'a, str>,
    passes: Vec<Vec<Edit>>,
}

impl<'a> Edited<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.into(), passes: Vec::new() }
    }

    pub fn is_changed(&self) -> bool {
        !self.passes.is_empty()
    }

    /// Makes the replacements that `find` gives, which must be in order and not overlap.
    pub fn replace(mut self, find: impl FnOnce(&str) -> Vec<Replacement>) -> Self {
        let replacements = find(&self.text);
        if replacements.is_empty() {
            return self;
        }
        let (mut text, mut copied) = (String::with_capacity(self.text.len()), 0);
        let edits = replacements.into_iter().map(|(old, with)| {
            text.push_str(&self.text[copied..old.start]);
            text.push_str(&with);
            copied = old.end;
            Edit { old, new: text.len() - with.len()..text.len() }
        });
        self.passes.push(edits.collect());
        text.push_str(&self.text[copied..]);
        Self { text: text.into(), ..self }
    }

    /// Where a part of the text, which must not be empty, lies in the original.
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        self.passes.iter().rev().fold(span, |span, edits| {
            source(edits, span.start).start..source(edits, span.end - 1).end
        })
    }
}

/// The bytes before a pass that gave the byte `at`.
fn source(edits: &[Edit], at: usize) -> Range<usize> {
    match edits[..edits.partition_point(|edit| edit.new.start <= at)].last() {
        Some(edit) if at < edit.new.end => edit.old.clone(),
        last => {
            let at = last.map_or(at, |edit| at - edit.new.end + edit.old.end);
            at..at + 1
        }
    }
}
