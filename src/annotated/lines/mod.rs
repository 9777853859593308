//! The formats that are read line by line.
//!
//! Each is a plain machine with a small state. To use all threads, the text is cut into chunks
//! where the state is easy to guess. A chunk whose guess proves wrong is read again.

mod bracketed;
mod conllu;
mod tagged;
mod vertical;

use std::mem::take;
use std::ops::Range;

use memchr::{memchr2, memrchr2};

pub use bracketed::Bracketed;
pub use conllu::Conllu;
pub use tagged::{Tagged, cut, for_each_token};
pub use vertical::{Vertical, is_row};

use super::layers::Analyses;
use super::parser::{CHUNK_BYTES, Event, Fault, Input, Parser};
use super::passage::{Draft, Joiner};
use crate::base::workers::{Interrupted, Workers};

/// The places of the columns that hold the form, the lemma and the tag.
type Places = [Option<usize>; 3];

fn places(columns: &[String]) -> Places {
    ["form", "lemma", "tag"].map(|name| columns.iter().position(|column| column == name))
}

trait Format: Send + Sync + Sized + 'static {
    /// All that one line tells the next.
    type State: Clone + Default + PartialEq + Send + Sync;
    const LONGEST_SENTENCE: usize;

    /// Reads a line, which has its line end.
    fn read(
        &self,
        state: &mut Self::State,
        line: &str,
        following: Lines,
        draft: &mut Draft,
    ) -> Result<(), Fault>;

    /// After the last line.
    fn finish(state: &mut Self::State, draft: &mut Draft) -> Result<(), Fault>;

    /// Whether a chunk should start between these lines.
    fn is_cut(_before: &str, _after: &str) -> bool {
        true
    }

    /// The likeliest state at a cut some way after this one.
    fn guess(_state: &Self::State) -> Self::State {
        Self::State::default()
    }

    fn into_parser(self) -> Box<dyn Parser> {
        Box::new(LineParser {
            format: self,
            state: Some(Self::State::default()),
            is_begun: false,
            input: Input::default(),
            joiner: Joiner::new(Self::LONGEST_SENTENCE),
        })
    }
}

/// The whole lines of a text, whichever way they end.
#[derive(Clone)]
struct Lines<'a>(&'a str);

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let bytes = self.0.as_bytes();
        let end = memchr2(b'\n', b'\r', bytes)?;
        let line;
        (line, self.0) = self.0.split_at(end + 1 + usize::from(bytes[end..].starts_with(b"\r\n")));
        // Files that were joined keep their byte-order marks.
        Some(if bytes[0] == 0xef { line.trim_start_matches('\u{feff}') } else { line })
    }
}

struct LineParser<F: Format> {
    format: F,
    /// `None` after a fault.
    state: Option<F::State>,
    is_begun: bool,
    input: Input,
    joiner: Joiner,
}

impl<F: Format> Parser for LineParser<F> {
    fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    fn parse(&mut self, known: &Analyses, workers: &Workers) -> Result<(), Interrupted> {
        let Self { format, state, is_begun, input, joiner } = self;
        let whole = whole_lines(input);
        let text = &input.text[..whole];
        let read = |chunk: &Range<usize>, state| read(format, text, chunk, state, known);
        let chunks = chunks::<F>(text);
        // The start of a file settles much, such as its columns.
        let n_first = if workers.threads == 1 { chunks.len() } else { usize::from(!*is_begun) };
        let (first, others) = chunks.split_at(n_first.min(chunks.len()));
        let mut join = |(draft, next), state: &mut Option<F::State>| {
            joiner.join(draft);
            *state = next;
        };
        for chunk in first {
            if let Some(now) = state.take() {
                join(read(chunk, now), state);
            }
        }
        if let Some(guess) = state.as_ref().map(F::guess) {
            let drafts = workers.map(others.len(), 1, |at| read(&others[at], guess.clone()))?;
            for (chunk, guessed) in others.iter().zip(drafts) {
                if let Some(now) = state.take() {
                    join(if now == guess { guessed } else { read(chunk, now) }, state);
                }
            }
        }
        if let Some(mut last) = state.take_if(|_| input.is_last) {
            let mut draft = Draft::new(known, "");
            if let Err(fault) = F::finish(&mut last, &mut draft) {
                draft.add(Event::Fault(fault));
            }
            joiner.join(draft);
            joiner.release();
        }
        *is_begun |= whole > 0;
        input.text.drain(..whole);
        Ok(())
    }

    fn take(&mut self) -> Vec<(usize, Event)> {
        take(&mut self.joiner.events)
    }
}

/// The length of the lines that are whole. The file's last line gets an end.
fn whole_lines(input: &mut Input) -> usize {
    let Input { text, is_last } = input;
    if *is_last && !text.is_empty() && !text.ends_with(['\n', '\r']) {
        text.push('\n');
    }
    let certain = text.strip_suffix('\r').filter(|_| !*is_last).unwrap_or(text);
    memrchr2(b'\n', b'\r', certain.as_bytes()).map_or(0, |end| end + 1)
}

fn chunks<F: Format>(text: &str) -> Vec<Range<usize>> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let inside = (start + CHUNK_BYTES..text.len()).find(|&at| text.is_char_boundary(at));
        let mut lines = Lines(&text[inside.unwrap_or(text.len())..]);
        lines.next();
        while let Some(before) = lines.next()
            && lines.clone().next().is_some_and(|after| !F::is_cut(before, after))
        {}
        let end = text.len() - lines.0.len();
        chunks.push(start..end);
        start = end;
    }
    chunks
}

/// A chunk's draft, and the state after it unless it has a fault.
fn read<'a, F: Format>(
    format: &F,
    text: &'a str,
    chunk: &Range<usize>,
    mut state: F::State,
    known: &'a Analyses,
) -> (Draft<'a>, Option<F::State>) {
    let (mut draft, mut lines) = (Draft::new(known, text), Lines(&text[chunk.start..]));
    while lines.0.len() > text.len() - chunk.end {
        let line = lines.next().expect("whole lines");
        draft.line += 1;
        if let Err(fault) = format.read(&mut state, line, lines.clone(), &mut draft) {
            draft.add(Event::Fault(fault));
            return (draft, None);
        }
    }
    draft.flush();
    (draft, Some(state))
}
