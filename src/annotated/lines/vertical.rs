//! One token a line, between lines that each hold one XML tag, as from CWB and Sketch Engine.

use super::{Format, Lines, Places, places};
use crate::annotated::characters::{cells, is_digit, is_space, runs, split_name, trim};
use crate::annotated::entities::Entities;
use crate::annotated::parser::{Event, Fault, Parser};
use crate::annotated::passage::{Draft, LONGEST_SENTENCE, Word};

const NO_LEMMA: [&str; 4] = ["_", "<unknown>", "@card@", "@ord@"];
const SAMPLE_LINES: usize = 200;
/// Among so many rows, some word is its own lemma.
const FIRST_ROWS: usize = 20;
const DOCUMENT_START: &str = "-DOCSTART-";

/// Tokens in columns.
pub struct Vertical {
    /// What the columns hold, if the user has said so.
    pub given: Vec<String>,
    /// What they usually hold between spaces, and between tabs.
    pub usual: [Vec<String>; 2],
    /// The elements to leave out, in lower case.
    pub dropped: Vec<String>,
    /// For the cells.
    pub entities: Entities,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct State {
    declared: Vec<String>,
    /// The first token settles it.
    layout: Option<Layout>,
    lines_before_layout: usize,
    document_element: Option<String>,
    has_sentence_tags: bool,
    dropped_depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
struct Layout {
    /// Whether tabs start the rows, where one alone would follow an empty form.
    is_indented: bool,
    has_tabs: bool,
    places: Places,
    least_width: usize,
}

impl Format for Vertical {
    type State = State;
    const LONGEST_SENTENCE: usize = LONGEST_SENTENCE;

    fn read(
        &self,
        state: &mut State,
        line: &str,
        following: Lines,
        draft: &mut Draft,
    ) -> Result<(), Fault> {
        state.lines_before_layout += usize::from(state.layout.is_none());
        let line = line.trim_matches([' ', '\r', '\n']);
        if trim(line).is_empty() {
            draft.end_sentence();
        } else if let Some(tag) = Tag::of(trim(line)) {
            self.follow(&tag, state, draft);
        } else if line.starts_with(DOCUMENT_START) {
            draft.end_sentence();
            draft.add(Event::Document(Vec::new()));
        } else if state.dropped_depth == 0 && !is_comment(line) {
            let layout = match state.layout {
                Some(layout) => layout,
                None => *state.layout.insert(self.settle(state, line, following, draft)?),
            };
            let [form, lemma, tag] = layout.pick(line, draft.source)?;
            let unescaped;
            let (form, lemma, tag) = if line.contains('&') {
                unescaped = [form, lemma, tag].map(|cell| self.entities.unescape(cell));
                (trim(&unescaped[0]), trim(&unescaped[1]), trim(&unescaped[2]))
            } else {
                (trim(form), trim(lemma), trim(tag))
            };
            let lemma = if NO_LEMMA.contains(&lemma) { "" } else { lemma };
            let word = Word { form, lemma, tag, fine_tag: tag };
            draft.append(word);
            if !state.has_sentence_tags && word.ends_sentence() {
                draft.end_sentence();
            }
        }
        Ok(())
    }

    fn finish(_: &mut State, draft: &mut Draft) -> Result<(), Fault> {
        draft.end_sentence();
        Ok(())
    }

    fn guess(state: &State) -> State {
        State { dropped_depth: 0, ..state.clone() }
    }
}

impl Vertical {
    /// A parser for one file.
    pub fn parser(self) -> Box<dyn Parser> {
        self.into_parser()
    }

    fn follow(&self, tag: &Tag, state: &mut State, draft: &mut Draft) {
        let name = tag.name.to_lowercase();
        if let Some(declared) = tag.declared_columns() {
            state.declared = declared;
        } else if self.dropped.contains(&name) && !tag.attributes.ends_with('/') {
            let step = if tag.closes { -1 } else { 1 };
            state.dropped_depth = state.dropped_depth.saturating_add_signed(step);
            draft.end_sentence();
        } else {
            match name.as_str() {
                "g" => draft.glue(),
                "s" | "sentence" => {
                    state.has_sentence_tags = true;
                    draft.end_sentence();
                }
                "p" | "paragraph" | "head" | "u" => draft.end_sentence(),
                "text" | "doc" => {
                    draft.end_sentence();
                    if !tag.closes && *state.document_element.get_or_insert(name.clone()) == name {
                        draft.add(Event::DocumentTag(tag.attributes.into()));
                    }
                }
                _ => {}
            }
        }
    }

    fn settle(
        &self,
        state: &State,
        first: &str,
        following: Lines,
        draft: &mut Draft,
    ) -> Result<Layout, Fault> {
        let later = following.take(SAMPLE_LINES.saturating_sub(state.lines_before_layout));
        let later = later.filter(|row| is_row(trim(row)));
        let is_indented = first.starts_with('\t') && later.clone().all(|row| row.starts_with('\t'));
        let first = if is_indented { first.trim_start_matches('\t') } else { first };
        let has_tabs = first.contains('\t') || !first.contains(' ');
        let split = |row| -> Vec<String> {
            if has_tabs {
                cells(row, "").map(Into::into).collect()
            } else {
                runs(row).map(Into::into).collect()
            }
        };
        let rows = [first].into_iter().chain(later.map(trim)).map(split);
        let width = split(first).len();
        if !has_tabs && rows.clone().any(|row| row.len() != width) {
            return Err(Fault::Ragged);
        }
        let places = if !self.given.is_empty() {
            places(&self.given)
        } else if !state.declared.is_empty() {
            places(&state.declared[..width.min(state.declared.len())])
        } else {
            let repeats = |row: Vec<String>| row.len() > 2 && row[0].len() > 2 && row[0] == row[1];
            if trim(first).starts_with(is_digit) || rows.clone().take(FIRST_ROWS).any(repeats) {
                draft.add(Event::Rows(rows.collect()));
            }
            let usual = &self.usual[usize::from(has_tabs)];
            places(&usual[..width.min(usual.len())])
        };
        let least_width = places.iter().flatten().max().map_or(0, |last| last + 1);
        Ok(Layout { is_indented, has_tabs, places, least_width })
    }
}

impl Layout {
    /// The cells of the form, the lemma and the tag.
    #[inline]
    fn pick<'a>(&self, line: &'a str, source: &'a str) -> Result<[&'a str; 3], Fault> {
        let line = if self.is_indented { line.trim_start_matches('\t') } else { line };
        if self.has_tabs {
            self.pick_among(cells(line, source))
        } else {
            self.pick_among(runs(line))
        }
    }

    #[inline]
    fn pick_among<'a>(&self, cells: impl Iterator<Item = &'a str>) -> Result<[&'a str; 3], Fault> {
        let (mut picked, mut width) = ([""; 3], 0);
        for cell in cells.take(self.least_width) {
            if let Some(field) = self.places.iter().position(|&place| place == Some(width)) {
                picked[field] = cell;
            }
            width += 1;
        }
        if width < self.least_width {
            Err(Fault::Width(self.least_width, width))
        } else {
            Ok(picked)
        }
    }
}

/// A line that is one tag. A comment or declaration has no name.
#[derive(Default)]
struct Tag<'a> {
    closes: bool,
    name: &'a str,
    attributes: &'a str,
    comment: &'a str,
}

impl<'a> Tag<'a> {
    #[inline]
    fn of(line: &'a str) -> Option<Self> {
        let inside = line.strip_prefix('<')?.trim_end_matches(is_space);
        if inside.starts_with(['!', '?']) {
            return inside.ends_with('>').then(|| Self { comment: inside, ..Self::default() });
        }
        let (inside, closes) = (inside.strip_suffix('>')?, inside.starts_with('/'));
        let (name, attributes) = split_name(&inside[usize::from(closes)..])?;
        let is_whole = || {
            let has_stray_bracket =
                attributes.split('"').step_by(2).any(|part| part.contains(['<', '>']));
            !has_stray_bracket && attributes.matches('"').count() % 2 == 0
        };
        let is_tag =
            matches!(attributes, "" | "/") || attributes.starts_with(is_space) && is_whole();
        is_tag.then_some(Self { closes, name, attributes, comment: "" })
    }

    fn declared_columns(&self) -> Option<Vec<String>> {
        let comment = trim(self.comment.strip_prefix("!--")?);
        let (names, _) = comment.strip_prefix("#vrt positional-attributes:")?.rsplit_once("-->")?;
        let ours = |name| match name {
            "word" => "form",
            "pos" => "tag",
            other => other,
        };
        Some(runs(names).map(|name| ours(name).into()).collect())
    }
}

/// Such as `# sent_id = 1`, which no row for the token `#` looks like.
#[inline]
fn is_comment(line: &str) -> bool {
    line.starts_with("# ") && line.contains(" = ") && !line.contains('\t')
}

/// Whether a line without white space around it is a row of cells.
pub fn is_row(line: &str) -> bool {
    !(line.is_empty()
        || Tag::of(line).is_some()
        || is_comment(line)
        || line.starts_with(DOCUMENT_START))
}
