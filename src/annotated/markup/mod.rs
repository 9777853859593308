//! The body text of TEI, other XML and HTML, and its words where they have elements of their own.
//!
//! Tags and text go onto a [`Tape`], from [`xml`] or from the caller's own parser. They pass
//! through [`Alternatives`] to the [`Collector`], which gathers the pieces of each document.

mod alternatives;
mod collector;
mod names;
mod pieces;
mod tape;
mod xml;

use std::iter::successors;
use std::mem::take;
use std::sync::Arc;

use memchr::{memchr_iter, memmem};

use super::entities::Entities;
use super::layers::Analyses;
use super::parser::{CHUNK_BYTES, Event, Input, Parser};
use crate::base::workers::{Interrupted, Workers};
use alternatives::Alternatives;
use collector::Collector;
use tape::{Attributes, Step, Tape};
use xml::Stretch;

/// Elements may nest so deep.
pub const DEEPEST_XML: usize = 1000;
/// So much text without a tag that can be read is left to the caller's parser.
const LONGEST_WAIT: usize = 1 << 20;

/// Reads plain, well-formed XML by itself, from the start of its root.
///
/// It stops after the root, or at whatever it cannot vouch for. The caller's parser then takes the
/// [`Rest`], and either names the fault or passes on the tags and text that it finds.
pub struct Markup {
    input: Input,
    /// The elements to leave out, and whether each was met.
    dropped: Vec<String>,
    are_met: Vec<bool>,
    entities: Arc<Entities>,
    /// `None` in HTML.
    alternatives: Option<Alternatives>,
    collector: Collector,
    /// The open tags as `<a><b>`, and where each starts in that.
    open_tags: String,
    tag_starts: Vec<usize>,
    lines: usize,
    has_stopped: bool,
    is_closed: bool,
}

/// Where [`Markup`] stopped.
pub struct Rest<'a> {
    /// The tags of the open elements, such as `<a><b>`, or `None` after the root.
    pub open_tags: Option<&'a str>,
    /// The line ends that were read.
    pub lines: usize,
    /// What was not read.
    pub text: &'a str,
}

impl Markup {
    /// For XML, which may use these entities beside its own.
    pub fn xml(dropped: Vec<String>, entities: Entities) -> Self {
        Self {
            alternatives: Some(Alternatives::default()),
            entities: entities.into(),
            ..Self::html(dropped)
        }
    }

    /// For HTML, which the caller parses. `dropped` has names, `.class`es and `#id`s in lower case.
    pub fn html(dropped: Vec<String>) -> Self {
        Self {
            input: Input::default(),
            are_met: vec![false; dropped.len()],
            dropped,
            entities: Entities::new(|_| None).into(),
            alternatives: None,
            collector: Collector::default(),
            open_tags: String::new(),
            tag_starts: Vec::new(),
            lines: 0,
            has_stopped: false,
            is_closed: false,
        }
    }

    /// What is left, once it has stopped.
    pub fn rest(&self) -> Option<Rest<'_>> {
        let open_tags = (!self.is_closed).then_some(self.open_tags.as_str());
        self.has_stopped.then_some(Rest { open_tags, lines: self.lines, text: &self.input.text })
    }

    /// The number of open elements in XML.
    pub fn depth(&self) -> usize {
        self.alternatives.as_ref().map_or(0, Alternatives::depth)
    }

    /// A start tag from the caller's parser.
    pub fn start<'a>(&mut self, tag: &str, given: impl Iterator<Item = (&'a str, &'a str)>) {
        let (mut tape, mut attributes) = (Tape::default(), Attributes::default());
        given.for_each(|(name, value)| attributes.set(name, value.into()));
        tape.start(tag, &attributes, &self.dropped);
        self.note_met(&tape);
        self.follow(tape.step(0), &Analyses::default());
    }

    /// Text from the caller's parser.
    pub fn text(&mut self, text: &str) {
        self.follow(Step::Text(text), &Analyses::default());
    }

    /// An end tag from the caller's parser.
    pub fn end(&mut self) {
        self.follow(Step::End, &Analyses::default());
    }

    /// The file is over.
    pub fn close(&mut self, known: &Analyses) {
        if !self.is_closed {
            self.is_closed = true;
            self.collector.close(known);
            let unmet = self.dropped.iter().zip(&self.are_met).filter(|(_, is_met)| !**is_met);
            self.collector
                .events
                .extend(unmet.map(|(name, _)| (0, Event::NoElement(name.clone()))));
        }
    }

    fn note_met(&mut self, tape: &Tape) {
        tape.met.iter().for_each(|&place| self.are_met[place] = true);
    }

    #[inline]
    fn follow(&mut self, step: Step<&str>, known: &Analyses) {
        let Self { alternatives, collector, .. } = self;
        let Some(alternatives) = alternatives else { return collector.follow(step, known) };
        if matches!(step, Step::Start(element) if element.is_inclusion) && !collector.is_hidden() {
            collector.events.push((0, Event::Inclusion));
        }
        alternatives.follow(step, |step| collector.follow(step, known));
    }

    /// Follows a stretch while its tags nest as they should. Returns the bytes that were read.
    fn play(&mut self, stretch: &Stretch, known: &Analyses) -> usize {
        self.note_met(&stretch.tape);
        let mut tags = stretch.tags.iter();
        for step in stretch.tape.steps() {
            if matches!(step, Step::Text(_)) {
                self.follow(step, known);
                continue;
            }
            let tag = tags.next().expect("a tag for each start and end");
            self.has_stopped = !self.nest(tag.name, matches!(step, Step::End));
            if self.has_stopped {
                return tag.bytes.start;
            }
            self.follow(step, known);
            if self.tag_starts.is_empty() {
                self.has_stopped = true;
                self.close(known);
                return tag.bytes.end;
            }
        }
        stretch.tags.last().map_or(0, |tag| tag.bytes.end)
    }

    /// Opens or closes an element, if that is allowed here.
    fn nest(&mut self, name: &str, closes: bool) -> bool {
        let Self { open_tags, tag_starts, .. } = self;
        if closes {
            let last =
                tag_starts.pop_if(|start| open_tags[*start + 1..open_tags.len() - 1] == *name);
            return last.map(|start| open_tags.truncate(start)).is_some();
        }
        let is_allowed = tag_starts.len() < DEEPEST_XML;
        if is_allowed {
            tag_starts.push(open_tags.len());
            open_tags.extend(["<", name, ">"]);
        }
        is_allowed
    }
}

impl Parser for Markup {
    fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    fn parse(&mut self, known: &Analyses, workers: &Workers) -> Result<(), Interrupted> {
        let (mut text, dropped) = (take(&mut self.input.text), self.dropped.clone());
        let (cuts, entities) = (cuts(&text), self.entities.clone());
        let read = |start: usize, end: usize| Stretch::read(&text[start..end], &dropped, &entities);
        // A cut may lie in a comment. Then what comes before it ends early, and is read again.
        let n_guessed = if workers.threads == 1 { 0 } else { cuts.len() - 1 };
        let mut guessed = workers.map(n_guessed, 1, |at| read(cuts[at], cuts[at + 1]))?.into_iter();
        let mut done = 0;
        for chunk in cuts.windows(2) {
            if !self.has_stopped {
                let stretch = guessed.next().filter(|_| done == chunk[0]);
                done += self.play(&stretch.unwrap_or_else(|| read(done, chunk[1])), known);
            }
        }
        drop(guessed);
        self.lines += line_ends(&text.as_bytes()[..done]);
        text.drain(..done);
        self.has_stopped |= self.input.is_last || text.len() > LONGEST_WAIT;
        self.input.text = text;
        Ok(())
    }

    fn take(&mut self) -> Vec<(usize, Event)> {
        take(&mut self.collector.events)
    }
}

/// The text's two ends, and places between them that seem to follow an end tag.
fn cuts(text: &str) -> Vec<usize> {
    let after_end_tag = |from: usize| {
        let start = from + memmem::find(text.as_bytes().get(from..)?, b"</")?;
        Some(start + text[start..].find('>')? + 1)
    };
    let mut cuts: Vec<_> = successors(Some(0), |cut| after_end_tag(cut + CHUNK_BYTES)).collect();
    cuts.push(text.len());
    cuts
}

fn line_ends(text: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', text).count() + lone_returns.count()
}
