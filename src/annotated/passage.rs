//! What every annotated format is turned into: words with their analyses, and ends of sentences.

use super::characters::window;
use super::layers::Analyses;
use super::parser::Event;
use crate::text::{ABSENT, PADDING};

/// Where a format leaves the ends of sentences to its marks, none is longer than this.
pub const LONGEST_SENTENCE: usize = 10_000;
const LONGEST_PASSAGE: usize = 1 << 16;
/// No UTF-8 has this byte.
const AFTER_FIELD: u8 = 0xff;

/// A token of an annotation. Missing values are empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word<'a> {
    /// The word as it stands in the text.
    pub form: &'a str,
    /// The word as a dictionary has it.
    pub lemma: &'a str,
    /// The part of speech.
    pub tag: &'a str,
    /// The language's own tag, where `tag` is a universal one.
    pub fine_tag: &'a str,
}

impl<'a> Word<'a> {
    /// The word whose fields a passage holds as these bytes.
    pub(super) fn of(key: &'a [u8]) -> Self {
        let mut fields = key.split(|&byte| byte == AFTER_FIELD).map(as_str);
        let [form, lemma, tag, fine_tag] = [(); 4].map(|()| fields.next().expect("four fields"));
        Self { form, lemma, tag, fine_tag }
    }

    /// Whether it ends a sentence where nothing else says so.
    pub(super) fn ends_sentence(&self) -> bool {
        matches!(self.form, "." | "!" | "?" | "。")
    }

    /// Closing marks and clitics have no space before them.
    fn leans_left(&self) -> bool {
        let is_mark = |byte: u8| b".,;:!?)]".contains(&byte);
        let is_among = |ending: &str, endings: &[&str]| {
            endings.iter().any(|known| known.eq_ignore_ascii_case(ending))
        };
        let (form, apostrophes) = (self.form, ['\'', '’']);
        match form.as_bytes().first() {
            Some(b'n' | b'N') => {
                form[1..].strip_prefix(apostrophes).is_some_and(|rest| is_among(rest, &["t"]))
            }
            Some(b'A'..=b'Z' | b'a'..=b'z') | None => false,
            Some(&first) if is_mark(first) => form.bytes().all(is_mark),
            Some(_) => form
                .strip_prefix(apostrophes)
                .is_some_and(|rest| is_among(rest, &["s", "ll", "re", "ve", "d", "m"])),
        }
    }
}

/// How the running text shows a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Surface {
    /// As its form and a space.
    Spaced,
    /// As its form.
    Glued,
    /// As so many bytes after its key. The later parts of French "du" have none.
    Own(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Item {
    /// The length of its key, and the number of its analysis if that was known in time.
    Word { length: u32, analysis: u32, surface: Surface },
    /// The end of a sentence, even of an empty one.
    End,
    /// In a draft only: the end of the sentence, if it has words.
    Break,
    /// In a draft only: the sentence's last word, if it has one, has no space after it.
    Glue,
}

/// Consecutive words of one document. A sentence may go on in the next passage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passage {
    /// The key of each word, which is its four fields.
    bytes: Vec<u8>,
    items: Vec<Item>,
}

/// A word in a passage.
pub(super) struct Token<'a> {
    pub key: &'a [u8],
    pub analysis: Option<u32>,
    surface: Surface,
    own: &'a [u8],
}

impl Token<'_> {
    /// Adds it to a running text, with any space that follows.
    pub fn show(&self, text: &mut String) {
        let form = || self.key.split(|&byte| byte == AFTER_FIELD).next().unwrap_or_default();
        match self.surface {
            Surface::Spaced => text.extend([as_str(form()), " "]),
            Surface::Glued => text.push_str(as_str(form())),
            Surface::Own(_) => text.push_str(as_str(self.own)),
        }
    }
}

impl Passage {
    /// One whole sentence, from each word and the way that the running text shows it.
    pub fn sentence<'a>(words: impl Iterator<Item = (Word<'a>, &'a str)>) -> Self {
        let mut passage = Self::default();
        words.for_each(|(word, shown)| passage.push(word, Some(shown), ""));
        passage.items.push(Item::End);
        passage
    }

    /// Each word, and `None` for each end of a sentence.
    pub(super) fn tokens(&self) -> impl Iterator<Item = Option<Token<'_>>> {
        let mut rest = &self.bytes[..];
        self.items.iter().map(move |item| {
            let &Item::Word { length, analysis, surface } = item else { return None };
            let mut next = |length: u32| rest.split_off(..length as usize).expect("its bytes");
            let key = next(length);
            let own = if let Surface::Own(length) = surface { next(length) } else { &[] };
            Some(Token { key, analysis: (analysis != ABSENT).then_some(analysis), surface, own })
        })
    }

    #[inline]
    fn push(&mut self, word: Word, shown: Option<&str>, source: &str) {
        let (bytes, Word { form, lemma, tag, fine_tag }) = (&mut self.bytes, word);
        let as_length = |length: usize| u32::try_from(length).expect("a word of under 4 GB");
        let start = bytes.len();
        for field in [form, lemma, tag, fine_tag] {
            copy(field, source, bytes);
            bytes.push(AFTER_FIELD);
        }
        let length = as_length(bytes.len() - start);
        let surface = shown.map_or(Surface::Spaced, |shown| {
            bytes.extend_from_slice(shown.as_bytes());
            Surface::Own(as_length(shown.len()))
        });
        self.items.push(Item::Word { length, analysis: ABSENT, surface });
    }

    /// The number of each word's analysis or else [`ABSENT`], and 0 for each end of a sentence.
    pub(super) fn analyses(&self) -> impl Iterator<Item = u32> {
        let of = |item: &Item| if let Item::Word { analysis, .. } = *item { analysis } else { 0 };
        self.items.iter().map(of)
    }

    /// Numbers the words that are known. Looked up together, their memory comes in parallel.
    fn recognize(&mut self, known: &Analyses) {
        let (mut spans, mut start, end) =
            (Vec::with_capacity(self.items.len()), 0, self.bytes.len());
        assert!(u32::try_from(end).is_ok(), "a passage of under 4 GB");
        for item in &self.items {
            if let Item::Word { length, surface, .. } = *item {
                spans.push([start, start + length]);
                start += length + if let Surface::Own(own) = surface { own } else { 0 };
            }
        }
        self.bytes.extend([0; PADDING]);
        let mut numbers = known.find_each(&self.bytes, &spans).into_iter();
        self.bytes.truncate(end);
        for item in &mut self.items {
            if let Item::Word { analysis, .. } = item {
                *analysis = numbers.next().expect("one for each word");
            }
        }
    }
}

#[inline(always)]
fn copy(field: &str, source: &str, bytes: &mut Vec<u8>) {
    let end = bytes.len() + field.len();
    match window::<16>(field.as_bytes(), source) {
        Some(chunk) if field.len() <= chunk.len() => {
            bytes.extend_from_slice(chunk);
            bytes.truncate(end);
        }
        _ => bytes.extend_from_slice(field.as_bytes()),
    }
}

fn as_str(field: &[u8]) -> &str {
    str::from_utf8(field).expect("a field is a whole string")
}

/// The events of a stretch of a file, written without knowing what came before it.
pub(super) struct Draft<'a> {
    known: &'a Analyses,
    /// The text that most fields are slices of.
    pub source: &'a str,
    events: Vec<(isize, Event)>,
    passage: Passage,
    /// The line that is being read, counted from the stretch's start.
    pub line: isize,
}

impl<'a> Draft<'a> {
    /// Words that are `known` get their numbers here, on the thread that reads them.
    pub fn new(known: &'a Analyses, source: &'a str) -> Self {
        Self { known, source, events: Vec::new(), passage: Passage::default(), line: 0 }
    }

    /// Adds a word as it is `shown`, or else with a space after it.
    #[inline]
    pub fn push(&mut self, word: Word, shown: Option<&str>) {
        if self.passage.items.len() >= LONGEST_PASSAGE {
            self.flush();
        }
        self.passage.push(word, shown, self.source);
    }

    /// Adds a word of a format that does not say where the spaces were.
    #[inline]
    pub fn append(&mut self, word: Word) {
        if word.leans_left() {
            self.glue();
        }
        self.push(word, None);
    }

    /// Takes the space from after the sentence's last word.
    pub fn glue(&mut self) {
        self.passage.items.push(Item::Glue);
    }

    /// Ends the sentence if it has words.
    pub fn end_sentence(&mut self) {
        if self.passage.items.last() != Some(&Item::Break) {
            self.passage.items.push(Item::Break);
        }
    }

    /// Ends the sentence even if it has none.
    pub fn end_any_sentence(&mut self) {
        self.passage.items.push(Item::End);
    }

    pub fn add(&mut self, event: Event) {
        self.flush();
        self.events.push((self.line, event));
    }

    /// Closes the passage, as is due at the end of the draft.
    pub fn flush(&mut self) {
        if !self.passage.items.is_empty() {
            self.passage.recognize(self.known);
            // A copy has no spare room, and the draft keeps the memory that it has grown.
            self.events.push((self.line, Event::Passage(self.passage.clone())));
            self.passage.bytes.clear();
            self.passage.items.clear();
        }
    }
}

/// Joins drafts, and settles what depends on the length of the sentence so far.
pub(super) struct Joiner {
    longest_sentence: usize,
    sentence_length: usize,
    lines: isize,
    /// The last passage, whose last word may yet lose its space.
    held: Option<Passage>,
    pub events: Vec<(usize, Event)>,
}

impl Joiner {
    pub fn new(longest_sentence: usize) -> Self {
        Self { longest_sentence, sentence_length: 0, lines: 0, held: None, events: Vec::new() }
    }

    pub fn join(&mut self, mut draft: Draft) {
        draft.flush();
        for (line, event) in draft.events {
            if let Event::Passage(Passage { bytes, items }) = event {
                let items = self.settle(&items);
                if !items.is_empty() {
                    self.release();
                    self.held = Some(Passage { bytes, items });
                }
            } else {
                self.release();
                self.events.push(((self.lines + line) as usize, event));
            }
        }
        self.lines += draft.line;
    }

    /// Gives up the last passage, once no word follows it directly.
    pub fn release(&mut self) {
        self.events.extend(self.held.take().map(|passage| (0, Event::Passage(passage))));
    }

    fn settle(&mut self, drafted: &[Item]) -> Vec<Item> {
        let mut items = Vec::with_capacity(drafted.len());
        for &item in drafted {
            let ends = match item {
                Item::Word { .. } => {
                    items.push(item);
                    self.sentence_length += 1;
                    self.sentence_length == self.longest_sentence
                }
                Item::End => true,
                Item::Break => self.sentence_length > 0,
                Item::Glue => {
                    let last = items
                        .last_mut()
                        .or(self.held.as_mut().and_then(|held| held.items.last_mut()));
                    if let Some(Item::Word { surface: surface @ Surface::Spaced, .. }) = last {
                        *surface = Surface::Glued;
                    }
                    false
                }
            };
            if ends {
                items.push(Item::End);
                self.sentence_length = 0;
            }
        }
        items
    }
}
