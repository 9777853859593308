//! CoNLL-U, and CoNLL-U Plus, whose first line names its columns.
//!
//! Words are the lines with a whole number: no multiword token and no empty node.

use std::mem::take;

use super::{Format, Lines};
use crate::annotated::characters::{cells, is_space, runs, trim};
use crate::annotated::parser::{Event, Fault, Parser};
use crate::annotated::passage::{Draft, Word};

const USUAL_COLUMNS: &str = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC";
/// The columns that are read, and what stands for each where a file lacks it.
const NEEDED: [&str; 6] = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "MISC"];
const ABSENT: [&str; 6] = ["1", "_", "_", "_", "_", "_"];

/// The format of Universal Dependencies.
pub struct Conllu;

impl Conllu {
    /// A parser for one file.
    pub fn parser() -> Box<dyn Parser> {
        Self.into_parser()
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct State {
    /// For each column, which of the needed ones it is.
    columns: Vec<Option<usize>>,
    /// The metadata of a document that has no row yet.
    document: Option<Vec<(String, String)>>,
    /// How the text shows the last multiword token, until its first word takes that.
    multiword: String,
    multiword_end: u32,
}

impl Default for State {
    fn default() -> Self {
        let columns = layout(USUAL_COLUMNS);
        Self { columns, document: None, multiword: String::new(), multiword_end: 0 }
    }
}

impl Format for Conllu {
    type State = State;
    const LONGEST_SENTENCE: usize = usize::MAX;

    fn read(
        &self,
        state: &mut State,
        line: &str,
        _: Lines,
        draft: &mut Draft,
    ) -> Result<(), Fault> {
        let line = trim(line.strip_suffix('\n').unwrap_or(line));
        if line.is_empty() {
            draft.end_sentence();
            state.multiword.clear();
            state.multiword_end = 0;
            Ok(())
        } else if let Some(comment) = line.strip_prefix('#').filter(|rest| !rest.starts_with('\t'))
        {
            state.read_comment(trim(comment), draft)
        } else {
            state.start_document(draft);
            state.read_row(line, draft)
        }
    }

    fn finish(state: &mut State, draft: &mut Draft) -> Result<(), Fault> {
        draft.end_sentence();
        state.start_document(draft);
        Ok(())
    }

    fn is_cut(before: &str, _: &str) -> bool {
        trim(before).is_empty()
    }

    fn guess(state: &State) -> State {
        State { columns: state.columns.clone(), ..State::default() }
    }
}

impl State {
    #[inline]
    fn start_document(&mut self, draft: &mut Draft) {
        if let Some(fields) = self.document.take() {
            draft.add(Event::Document(fields));
        }
    }

    fn read_comment(&mut self, comment: &str, draft: &mut Draft) -> Result<(), Fault> {
        let (key, value) = comment.split_once('=').unwrap_or((comment, ""));
        let (key, value) = (trim(key), trim(value));
        let is_about_id = |rest: &str| {
            rest.len() > 2 && rest.trim_start_matches(|c| c == '_' || is_space(c)) == "id"
        };
        if key.strip_prefix("newdoc").is_some_and(|rest| rest.is_empty() || is_about_id(rest)) {
            draft.end_sentence();
            self.start_document(draft);
            let id = (!value.is_empty()).then(|| ("id".into(), value.into()));
            self.document = Some(id.into_iter().collect());
        } else if let Some(name) = key.strip_prefix("meta::")
            && let Some(fields) = &mut self.document
            && !name.is_empty()
            && !name.contains(is_space)
        {
            fields.push((name.into(), value.into()));
        } else if key == "global.columns" && comment.contains('=') {
            self.columns = layout(value);
            if !self.columns.iter().flatten().any(|&needed| NEEDED[needed] == "FORM") {
                return Err(Fault::NoForm);
            }
        }
        Ok(())
    }

    fn read_row(&mut self, line: &str, draft: &mut Draft) -> Result<(), Fault> {
        let (mut picked, mut width) = (ABSENT, 0);
        for cell in cells(line, draft.source) {
            if let Some(&Some(needed)) = self.columns.get(width) {
                picked[needed] = cell;
            }
            width += 1;
        }
        if width != self.columns.len() {
            return Err(Fault::Width(self.columns.len(), width));
        }
        let [id, form, lemma, tag, fine_tag, misc] = picked;
        let is_glued = misc.len() > 1 && misc.contains("SpaceAfter=No");
        let shown = || [form, if is_glued { "" } else { " " }].concat();
        let Some(place) = number(id) else {
            let (first, last) = id.split_once(['-', '.']).unwrap_or_default();
            let last = number(first).and(number(last)).ok_or_else(|| Fault::Id(id.into()))?;
            if id.contains('-') {
                (self.multiword, self.multiword_end) = (shown(), last);
            }
            return Ok(());
        };
        let given = |cell| if cell == "_" { "" } else { cell };
        let (lemma, fine_tag) = (given(lemma), given(fine_tag));
        let word = Word { form, lemma, tag: if tag == "_" { fine_tag } else { tag }, fine_tag };
        if self.multiword_end > 0 && place <= self.multiword_end {
            draft.push(word, Some(&take(&mut self.multiword)));
        } else {
            draft.push(word, None);
            if is_glued {
                draft.glue();
            }
        }
        Ok(())
    }
}

fn layout(names: &str) -> Vec<Option<usize>> {
    let needed = |name| NEEDED.iter().position(|needed| needed.eq_ignore_ascii_case(name));
    runs(names).map(needed).collect()
}

#[inline]
fn number(digits: &str) -> Option<u32> {
    let is_number = digits.len() <= 9 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_number)
}
