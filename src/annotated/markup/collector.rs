//! Follows the tags and text of a file, and gathers the text of each document.

use std::mem::take;

use super::names::Language;
use super::pieces::{BLOCK, Pieces, SPACE, is_blank};
use super::tape::{Element, Step};
use crate::annotated::characters::{is_space, runs};
use crate::annotated::layers::Analyses;
use crate::annotated::parser::{Event, Fault};

#[derive(Clone, Copy, Default)]
struct Open {
    name: &'static str,
    /// What the element's start and end each add to the text.
    edge: &'static str,
    is_hidden: bool,
    is_in_body: bool,
    /// The label of the word that the element is, or is part of.
    label: Option<usize>,
}

#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "the facts are independent")]
pub struct Collector {
    pub events: Vec<(usize, Event)>,
    root: Option<&'static str>,
    language: Language,
    open: Vec<Open>,
    /// The open elements that have an id, each with its depth.
    ids: Vec<(usize, String)>,
    /// The texts of a `teiCorpus` so far.
    count: usize,
    has_sentences: bool,
    pieces: Pieces,
    fields: Vec<(&'static str, String)>,
    has_body: bool,
    is_joining: bool,
    /// The id of the element that ends a deletion of any extent.
    deleted_to: String,
}

impl Collector {
    #[inline]
    pub fn follow(&mut self, step: Step<&str>, known: &Analyses) {
        match step {
            Step::Start(element) => self.start(&element),
            Step::Text(text) => self.text(text),
            Step::End => self.end(known),
        }
    }

    pub fn close(&mut self, known: &Analyses) {
        if self.count == 0 {
            if !self.has_body && self.language != Language::Html {
                self.events.push((0, Event::NoBody));
            }
            self.end_document(known);
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.innermost().is_hidden
    }

    #[inline]
    fn innermost(&self) -> Open {
        self.open.last().copied().unwrap_or_default()
    }

    fn start(&mut self, element: &Element<&str>) {
        let (name, parent) = (element.name.text, self.innermost());
        if self.root.is_none() {
            (self.root, self.language) = (Some(name), Language::of_root(name));
        }
        if let Some(id) = element.id {
            self.ids.push((self.open.len(), id.into()));
            if matches!(name, "tei" | "bncdoc") {
                id.clone_into(self.field("id"));
            }
        }
        if name == "delspan" && !parent.is_hidden && self.deleted_to.is_empty() {
            self.deleted_to = element.span_to.unwrap_or_default().into();
        }
        let role = element.name.role(self.language);
        let is_hidden = element.is_dropped
            || parent.is_hidden
            || role.is_unseen && (name, parent.name) != ("del", "restore")
            || name == "am" && self.is_within(&["expan"])
            || name == "app" && element.has_from;
        let mut edge = if role.is_block { BLOCK } else { SPACE };
        if parent.is_hidden || role.is_inline {
            edge = "";
        }
        match element.breaks.filter(|_| !is_hidden) {
            Some(false) => {
                self.pieces.undo_break();
                (edge, self.is_joining) = ("", true);
            }
            Some(true) => {
                (edge, self.is_joining) = (if edge.is_empty() { SPACE } else { edge }, false);
            }
            None => {}
        }
        // A text that is quoted in a preface has a body of its own.
        let is_body =
            matches!(name, "body" | "wtext" | "stext") && !self.is_within(&["front", "back"]);
        if is_body && !self.has_body && !parent.is_hidden {
            self.has_body = true;
            self.pieces.clear_text();
        }
        // Browsers show what follows the end of an HTML body as part of it.
        let is_html = self.language == Language::Html;
        let is_in_body = parent.is_in_body || is_body || is_html;
        self.has_sentences |= name == "s";
        let own = element.label.filter(|_| !is_html).map(|label| self.pieces.new_label(label));
        self.open.push(Open { name, edge, is_hidden, is_in_body, label: own.or(parent.label) });
        self.add_edge(edge);
    }

    fn text(&mut self, mut text: &str) {
        let element = self.innermost();
        if element.is_hidden {
            self.describe(text);
        } else if (element.is_in_body || !self.has_body) && self.deleted_to.is_empty() {
            if self.is_joining {
                text = text.trim_start_matches(is_space);
                self.is_joining = text.is_empty();
            }
            if element.name == "pre" {
                self.pieces.push(text, element.label);
            } else if !text.bytes().all(is_blank) {
                self.pieces.push_with_single_spaces(text, element.label);
            } else if !text.is_empty() && !matches!(element.name, "subst" | "ruby") {
                self.add_edge(SPACE);
            }
        }
    }

    fn end(&mut self, known: &Analyses) {
        let Some(element) = self.open.pop() else { return };
        if self
            .ids
            .pop_if(|(depth, _)| *depth == self.open.len())
            .is_some_and(|(_, id)| id == self.deleted_to)
        {
            self.deleted_to.clear();
        }
        self.add_edge(element.edge);
        if element.name == "tei" && self.root == Some("teicorpus") {
            self.count += 1;
            self.end_document(known);
        } else if element.name == "teiheader" && self.innermost().name == "teicorpus" {
            self.begin_document();
        }
    }

    fn is_within(&self, names: &[&str]) -> bool {
        self.open.iter().any(|element| names.contains(&element.name))
    }

    #[inline]
    fn add_edge(&mut self, edge: &'static str) {
        if !self.is_joining || edge != SPACE {
            self.pieces.add_edge(edge);
        }
    }

    /// Keeps the titles and authors that a TEI header names.
    fn describe(&mut self, text: &str) {
        let names = self.open.iter().take(7).map(|element| element.name);
        let field = names.clone().skip_while(|&name| name != "titlestmt").nth(1);
        if let Some(field @ ("title" | "author")) = field
            && names.clone().all(|name| name != "idno")
        {
            self.field(field).extend([" ", text]);
        }
    }

    fn field(&mut self, name: &'static str) -> &mut String {
        let place = self.fields.iter().position(|field| field.0 == name).unwrap_or_else(|| {
            self.fields.push((name, String::new()));
            self.fields.len() - 1
        });
        &mut self.fields[place].1
    }

    fn begin_document(&mut self) {
        if self.innermost().label.is_none() {
            self.pieces = Pieces::default();
        }
        self.pieces.clear_text();
        self.fields.clear();
        (self.has_body, self.is_joining) = (false, false);
    }

    fn end_document(&mut self, known: &Analyses) {
        let tidy = |(name, value): (&str, String)| {
            (name.into(), runs(&value).collect::<Vec<_>>().join(" "))
        };
        let fields = take(&mut self.fields).into_iter().map(tidy).collect();
        self.events.push((self.count, Event::Document(fields)));
        if !self.deleted_to.is_empty() {
            self.events.push((0, Event::Fault(Fault::OpenDeletion(take(&mut self.deleted_to)))));
        } else if self.pieces.are_words() {
            self.events.extend(self.pieces.passages(self.has_sentences, known));
        } else {
            self.events.push((0, Event::Text(self.pieces.text().into())));
        }
        self.begin_document();
    }
}
