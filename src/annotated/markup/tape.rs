//! A run of tags and text, with all that can be known of each element from its own tag.

use std::borrow::Cow;
use std::ops::Range;

use super::names::Name;
use crate::annotated::characters::{is_word_character, runs, trim};

/// What a parser finds. `S` is a string, or the place of one on a tape.
#[derive(Clone, Copy)]
pub enum Step<S> {
    Start(Element<S>),
    Text(S),
    End,
}

#[derive(Clone, Copy)]
pub struct Element<S> {
    pub name: &'static Name,
    pub is_dropped: bool,
    pub is_inclusion: bool,
    /// Whether it says that it ends a word.
    pub breaks: Option<bool>,
    /// Such an entry of an apparatus points at words that stand in the text.
    pub has_from: bool,
    pub id: Option<S>,
    /// The id at which a deletion ends.
    pub span_to: Option<S>,
    /// The lemma, tag and fine tag, if the element is a word.
    pub label: Option<[S; 3]>,
}

impl<S> Step<S> {
    #[inline(always)]
    fn map<T>(self, mut f: impl FnMut(S) -> T) -> Step<T> {
        match self {
            Self::Start(Element {
                name,
                is_dropped,
                is_inclusion,
                breaks,
                has_from,
                id,
                span_to,
                label,
            }) => {
                let (id, span_to) = (id.map(&mut f), span_to.map(&mut f));
                let label = label.map(|[lemma, tag, fine_tag]| [f(lemma), f(tag), f(fine_tag)]);
                Step::Start(Element {
                    name,
                    is_dropped,
                    is_inclusion,
                    breaks,
                    has_from,
                    id,
                    span_to,
                    label,
                })
            }
            Self::Text(text) => Step::Text(f(text)),
            Self::End => Step::End,
        }
    }
}

/// The attributes that some rule asks for.
#[derive(Default)]
pub struct Attributes<'a>([Option<Cow<'a, str>>; 16]);

impl<'a> Attributes<'a> {
    #[inline(always)]
    fn place(name: &str) -> Option<usize> {
        Some(match name {
            "ana" => 0,
            "break" => 1,
            "c5" => 2,
            "class" => 3,
            "from" => 4,
            "hw" => 5,
            "id" => 6,
            "lem" => 7,
            "lemma" => 8,
            "msd" => 9,
            "pos" => 10,
            "spanTo" => 11,
            "type" => 12,
            "upos" => 13,
            "xml:id" => 14,
            "xpos" => 15,
            _ => return None,
        })
    }

    #[inline]
    pub fn set(&mut self, name: &str, value: Cow<'a, str>) {
        if let Some(place) = Self::place(name) {
            self.0[place] = Some(value);
        }
    }

    #[inline(always)]
    fn get(&self, name: &str) -> Option<&str> {
        self.0[Self::place(name).expect("a listed attribute")].as_deref()
    }

    /// The first of these that has a value.
    #[inline(always)]
    fn first<const N: usize>(&self, names: [&str; N]) -> &str {
        for name in names {
            if let Some(value) = self.get(name).filter(|value| !value.is_empty()) {
                return trim(value);
            }
        }
        ""
    }

    fn label(&self) -> [&str; 3] {
        let fine_tag = self.first(["c5", "xpos", "pos", "ana", "type"]);
        let fine_tag = fine_tag.strip_prefix('#').unwrap_or(fine_tag);
        let own = Some(self.first(["upos", "pos"])).filter(|tag| !tag.is_empty());
        let tag = self.get("msd").and_then(universal_tag).or(own).unwrap_or(fine_tag);
        [self.first(["lemma", "hw", "lem"]), tag, fine_tag]
    }

    /// What a user may write to leave the element out.
    fn selectors(&self, name: &str) -> Vec<String> {
        let [id, classes] = ["id", "class"].map(|key| self.get(key).unwrap_or("").to_lowercase());
        let classes = runs(&classes).map(|class| format!(".{class}"));
        classes.chain([name.into(), format!("#{id}")]).collect()
    }
}

fn universal_tag(features: &str) -> Option<&str> {
    features.match_indices("UPosTag=").find_map(|(at, key)| {
        let rest = &features[at + key.len()..];
        let tag = &rest[..rest.find(|c| !is_word_character(c)).unwrap_or(rest.len())];
        (!tag.is_empty() && !features[..at].ends_with(is_word_character)).then_some(tag)
    })
}

/// Steps that own their strings.
#[derive(Default)]
pub struct Tape {
    strings: String,
    steps: Vec<Step<[u32; 2]>>,
    /// Which of the elements to leave out were met.
    pub met: Vec<usize>,
}

impl Tape {
    pub fn start(&mut self, tag: &str, attributes: &Attributes, dropped: &[String]) {
        let local: Cow<str> = if tag.bytes().all(|byte| byte.is_ascii_lowercase()) {
            tag.into()
        } else {
            tag.rsplit(':').next().unwrap_or(tag).to_lowercase().into()
        };
        let mut is_dropped = false;
        if !dropped.is_empty() {
            let selectors = attributes.selectors(&local);
            let before = self.met.len();
            self.met.extend((0..dropped.len()).filter(|&at| selectors.contains(&dropped[at])));
            is_dropped = self.met.len() > before;
        }
        let name = Name::of(&local);
        // The BNC has `<c>` for a mark, where TEI has it for a letter.
        let is_word =
            matches!(name.text, "w" | "pc") || name.text == "c" && attributes.get("c5").is_some();
        self.push(Step::Start(Element {
            name,
            is_dropped,
            is_inclusion: tag == "xi:include",
            breaks: attributes.get("break").and_then(|value| match value {
                "yes" => Some(true),
                "no" => Some(false),
                _ => None,
            }),
            has_from: attributes.get("from").is_some(),
            id: attributes.get("xml:id"),
            span_to: attributes.get("spanTo").map(|id| id.strip_prefix('#').unwrap_or(id)),
            label: is_word.then(|| attributes.label()),
        }));
    }

    #[inline]
    pub fn push(&mut self, step: Step<&str>) {
        let step = step.map(|string| self.store(string));
        self.steps.push(step);
    }

    /// Adds to the text of the last step, or else adds a step.
    #[inline]
    pub fn continue_text(&mut self, text: &str) {
        let added = self.store(text);
        match self.steps.last_mut() {
            Some(Step::Text([_, end])) => *end = added[1],
            _ => self.steps.push(Step::Text(added)),
        }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub fn step(&self, place: usize) -> Step<&str> {
        self.steps[place].map(|[start, end]| &self.strings[start as usize..end as usize])
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<&str>> {
        (0..self.len()).map(|place| self.step(place))
    }

    /// Of the steps from `start` on, keeps only these.
    pub fn keep(&mut self, start: usize, kept: Range<usize>) {
        self.steps.truncate(kept.end);
        self.steps.drain(start..kept.start);
    }

    #[inline]
    fn store(&mut self, string: &str) -> [u32; 2] {
        let start = self.strings.len();
        self.strings.push_str(string);
        [start as u32, u32::try_from(self.strings.len()).expect("a tape of under 4 GB")]
    }
}
