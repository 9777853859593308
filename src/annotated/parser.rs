//! What the parsers of all formats have in common, and how many of them share the threads.

use std::sync::Mutex;

use super::layers::Analyses;
use super::passage::Passage;
use crate::base::workers::{Interrupted, Workers};

/// About the text that a thread takes at a time.
pub const CHUNK_BYTES: usize = if cfg!(test) { 40 } else { 1 << 16 };

/// What a parser has found.
#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    /// Words of the current document.
    Passage(Passage),
    /// A document starts, with these metadata.
    Document(Vec<(String, String)>),
    /// A document starts at a tag, whose attributes are written thus.
    DocumentTag(String),
    /// The first rows of a vertical file, whose columns may not be the usual ones.
    Rows(Vec<Vec<String>>),
    /// The document that has just started is this running text.
    Text(String),
    /// An element includes another file.
    Inclusion,
    /// The markup has no body, so all its text is read.
    NoBody,
    /// The markup has no such element to leave out.
    NoElement(String),
    /// Nothing after this is read.
    Fault(Fault),
}

/// Why a file cannot be read.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    /// This token has no tag, or too few parts.
    Untagged(String),
    /// A row needs so many cells, and has so many.
    Width(usize, usize),
    /// The rows have no tabs, and unequally many cells between spaces.
    Ragged,
    /// No column is declared to hold the forms.
    NoForm,
    /// This stands in the place of a word's number.
    Id(String),
    /// This stands outside any tree.
    OutsideTree(String),
    /// Brackets nest beyond this limit.
    Depth(usize),
    /// The tree that starts here is still open at the file's end.
    OpenTree,
    /// A deletion ends at this id, which no later element has.
    OpenDeletion(String),
}

/// The text that a parser has been given and has not read.
#[derive(Default)]
pub struct Input {
    /// It may be cut anywhere.
    pub text: String,
    /// Whether the file ends with it.
    pub is_last: bool,
}

/// Reads one file, round by round.
pub trait Parser: Send + Sync {
    /// Where its text goes.
    fn input(&mut self) -> &mut Input;

    /// Reads as much of the input as is whole. The events are the same on any number of threads.
    fn parse(&mut self, known: &Analyses, workers: &Workers) -> Result<(), Interrupted>;

    /// The events since the last call, each with its line. In markup, a document has its
    /// number in a `teiCorpus` instead, and all else has 0.
    fn take(&mut self) -> Vec<(usize, Event)>;
}

/// Lets each parser read its input. A long input has all the threads, and short ones have one each.
pub fn parse_all(
    parsers: Vec<&mut dyn Parser>,
    known: &Analyses,
    workers: &Workers,
) -> Result<(), Interrupted> {
    let sized: Vec<_> = parsers.into_iter().map(|one| (one.input().text.len(), one)).collect();
    let share = sized.iter().map(|(size, _)| size).sum::<usize>() / workers.threads / 2;
    let mut short = Vec::new();
    for (size, parser) in sized {
        if size > share.max(4 * CHUNK_BYTES) {
            parser.parse(known, workers)?;
        } else {
            short.push(Mutex::new(parser));
        }
    }
    let parse = |task: usize| {
        short[task].lock().expect("one task has it").parse(known, &Workers::unwatched(1))
    };
    workers.map(short.len(), 1, parse)?.into_iter().collect()
}
