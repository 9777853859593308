//! Parse trees in brackets, as in the Penn Treebank and the Penn historical corpora.

use super::tagged::unescaped;
use super::{Format, Lines};
use crate::annotated::characters::{is_digit, is_space, is_word_character};
use crate::annotated::parser::{Fault, Parser};
use crate::annotated::passage::{Draft, LONGEST_SENTENCE, Word};

const DEEPEST_TREE: usize = 1000;
/// The labels of nodes that hold nothing of the text.
const SILENT: [&str; 5] = ["-NONE-", "-DFL-", "CODE", "ID", "METADATA"];
/// How the lines between trees start.
const OUTSIDE: [&str; 5] = ["*x*", "<", "#", ";", "*COMMENT"];

/// Trees, each of which is a sentence.
pub struct Bracketed;

impl Bracketed {
    /// A parser for one file.
    pub fn parser() -> Box<dyn Parser> {
        Self.into_parser()
    }
}

/// The tree that is open.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Tree {
    labels: Vec<String>,
    /// The words since the last bracket, and whether that opened the node that they are in.
    forms: Vec<String>,
    is_leaf: bool,
    needs_label: bool,
    sentence_length: usize,
    further_lines: isize,
}

impl Format for Bracketed {
    type State = Tree;
    /// A long sentence is cut here, at a bracket.
    const LONGEST_SENTENCE: usize = usize::MAX;

    fn read(&self, tree: &mut Tree, line: &str, _: Lines, draft: &mut Draft) -> Result<(), Fault> {
        let mut rest = line.trim_start_matches(is_space);
        if !tree.labels.is_empty() {
            tree.further_lines += 1;
        } else if OUTSIDE.iter().any(|start| rest.starts_with(start)) {
            return Ok(());
        }
        while let Some(length) = rest.find(|c| c == '(' || c == ')' || is_space(c)) {
            let (piece, after) = rest.split_at(length.max(1));
            rest = after.trim_start_matches(is_space);
            match (piece, tree.labels.last_mut()) {
                ("(", _) => tree.open(draft)?,
                (_, None) => return Err(Fault::OutsideTree(piece.into())),
                (")", _) => tree.close(draft),
                (_, Some(label)) if tree.needs_label => {
                    label.push_str(piece);
                    tree.needs_label = false;
                }
                _ => tree.forms.push(piece.into()),
            }
        }
        Ok(())
    }

    fn finish(tree: &mut Tree, draft: &mut Draft) -> Result<(), Fault> {
        draft.line -= tree.further_lines;
        if tree.labels.is_empty() { Ok(()) } else { Err(Fault::OpenTree) }
    }

    fn is_cut(_: &str, after: &str) -> bool {
        after.starts_with('(')
    }
}

impl Tree {
    fn open(&mut self, draft: &mut Draft) -> Result<(), Fault> {
        self.is_leaf = false;
        self.add_forms(draft);
        (self.is_leaf, self.needs_label) = (true, true);
        self.labels.push(String::new());
        if self.labels.len() > DEEPEST_TREE { Err(Fault::Depth(DEEPEST_TREE)) } else { Ok(()) }
    }

    fn close(&mut self, draft: &mut Draft) {
        self.add_forms(draft);
        (self.is_leaf, self.needs_label) = (false, false);
        self.labels.pop();
        if self.labels.is_empty() {
            draft.end_sentence();
            (self.sentence_length, self.further_lines) = (0, 0);
        }
    }

    /// A label is a tag only where it has one word to itself.
    fn add_forms(&mut self, draft: &mut Draft) {
        let Self { labels, forms, .. } = self;
        if !forms.is_empty() && !labels.iter().any(|label| SILENT.contains(&label.as_str())) {
            let label = labels.last().filter(|_| self.is_leaf && forms.len() == 1);
            let tag = label.map_or("", String::as_str);
            for form in forms.iter().filter(|form| !is_trace(form)) {
                draft.append(Word { form: &unescaped(form), lemma: "", tag, fine_tag: tag });
                self.sentence_length += 1;
            }
        }
        forms.clear();
        if self.sentence_length >= LONGEST_SENTENCE {
            draft.end_sentence();
            self.sentence_length = 0;
        }
    }
}

/// Such as `*`, `*T*` and `*T*-1`.
fn is_trace(form: &str) -> bool {
    form.strip_prefix('*').is_some_and(|rest| {
        let index = rest.trim_start_matches(is_word_character).strip_prefix('*').unwrap_or(rest);
        let is_number = |digits: &str| !digits.is_empty() && digits.chars().all(is_digit);
        index.is_empty() || index.strip_prefix('-').is_some_and(is_number)
    })
}
