//! Chooses what to count in an annotation: forms, lemmas or tags, of some parts of speech.

use std::mem::take;

use fearless_simd::Level;
use foldhash::HashMap;

use super::passage::{Passage, Word};
use crate::base::simd::prefetch;
use crate::text::{ABSENT, Encoder, Garbled, Key, REMOVED, Rules, SENTENCE, Table, Vocabulary};

/// What is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are those of the option")]
pub enum Layer {
    Form,
    Lemma,
    Tag,
    FormTag,
    LemmaTag,
}

/// The options that only the caller can apply. None is asked more than once for an analysis.
pub trait Options {
    /// What stops the reading.
    type Error;
    /// Told of a form that looks garbled.
    fn check_garbled(&self, form: &str) -> Result<(), Self::Error>;
    /// Whether only some parts of speech count.
    fn chooses_tags(&self) -> bool;
    /// Whether a tag is one of those.
    fn is_wanted(&self, tag: &str) -> Result<bool, Self::Error>;
    /// The word that counts for a spelled form or lemma, or `None` if it is removed.
    fn rewrite(&self, word: &str) -> Result<Option<String>, Self::Error>;
    /// The word that counts for a tag.
    fn tag_as_word(&self, tag: &str) -> Result<String, Self::Error>;
}

/// Numbers the distinct analyses, each of which is a form with its lemma and tags.
#[derive(Default)]
pub struct Analyses(Option<Table>);

impl Analyses {
    /// The number of the key at each span of a padded text, or [`ABSENT`].
    pub(super) fn find_each(&self, keys: &[u8], spans: &[[u32; 2]]) -> Vec<u32> {
        let mut numbers = vec![ABSENT; spans.len()];
        if let Some(table) = &self.0 {
            table.get_each(Level::new(), keys, spans, &mut numbers);
        }
        numbers
    }
}

/// What the tokens of a document have shown, whether they count or not.
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Found {
    pub words: bool,
    pub lemmas: bool,
    pub tags: bool,
}

/// What became of the tokens with a tag.
#[derive(Clone, Copy, Default)]
pub struct TagUse {
    string: u32,
    is_wanted: bool,
    /// It is wanted, but a token was left out for being a number.
    pub on_number: bool,
    /// It is wanted, but a token was left out for being a mark.
    pub on_mark: bool,
}

#[derive(Clone, Copy)]
enum Fate {
    /// It leaves these gap bits.
    Dropped(u8),
    /// The encoder's number for it, and its row in [`Layers::rows`].
    Counted(u32, u32),
}

/// Applies a tokenizer's settings to ready-cut tokens, deciding once for each analysis.
pub struct Layers {
    layer: Layer,
    rules: Rules,
    garbled: Garbled,
    analyses: Analyses,
    decisions: Vec<(Fate, Found)>,
    /// All that the rows hold. The maps below give its numbers, so that each step is taken once.
    strings: Vocabulary,
    spellings: HashMap<Box<str>, (Option<u8>, u32)>,
    words: HashMap<u32, Option<u32>>,
    form_numbers: HashMap<u32, u32>,
    rows: Vec<[u32; 6]>,
    tags: HashMap<String, TagUse>,
    /// Of the open document.
    found: Found,
    gap: u8,
    counted: Vec<u32>,
}

impl Layers {
    /// Layers that have seen nothing.
    pub fn new(layer: Layer, rules: Rules, garbled: Garbled) -> Self {
        Self {
            layer,
            rules,
            garbled,
            analyses: Analyses::default(),
            decisions: Vec::new(),
            strings: Vocabulary::default(),
            spellings: HashMap::default(),
            words: HashMap::default(),
            form_numbers: HashMap::default(),
            rows: Vec::new(),
            tags: HashMap::default(),
            found: Found::default(),
            gap: 0,
            counted: Vec::new(),
        }
    }

    /// What parsers may look up. Passages that they wrote with it serve no other `Layers`.
    pub fn analyses(&self) -> &Analyses {
        &self.analyses
    }

    /// Adds the tokens that count to the open document. The encoder must always be the same.
    pub fn add<O: Options>(
        &mut self,
        passage: &Passage,
        options: &O,
        encoder: &mut Encoder,
    ) -> Result<(), O::Error> {
        for analysis in passage.analyses() {
            prefetch(self.decisions.as_ptr().wrapping_add(analysis as usize));
        }
        for token in passage.tokens() {
            let Some(token) = token else {
                self.gap |= SENTENCE;
                continue;
            };
            let analysis = match token.analysis {
                Some(known) => known,
                None => self.number(token.key, options, &mut |word| encoder.form_number(word))?,
            };
            let (fate, found) = self.decisions[analysis as usize];
            self.found.words = true;
            self.found.lemmas |= found.lemmas;
            self.found.tags |= found.tags;
            match fate {
                Fate::Dropped(gap) => self.gap |= gap,
                Fate::Counted(form, row) => {
                    encoder.add_form(form, take(&mut self.gap));
                    self.counted.push(row);
                }
            }
        }
        Ok(())
    }

    /// For each word of a passage, whether it counts. Layers that do this serve no encoder.
    pub fn counts<O: Options>(
        &mut self,
        passage: &Passage,
        options: &O,
    ) -> Result<Vec<bool>, O::Error> {
        let counts = passage.tokens().flatten().map(|token| {
            let analysis = self.number(token.key, options, &mut |_| 0)?;
            Ok(matches!(self.decisions[analysis as usize].0, Fate::Counted(..)))
        });
        counts.collect()
    }

    /// Closes the open document, and opens the next.
    pub fn end_document(&mut self) -> Found {
        self.gap = 0;
        take(&mut self.found)
    }

    /// The row of each token that was added since the last call.
    pub fn take_counted(&mut self) -> Vec<u32> {
        take(&mut self.counted)
    }

    /// For each analysis that counts: what the vocabulary has for it, the same without an added
    /// tag, its form, its lemma and its two tags. Each is a place among the strings.
    pub fn rows(&self) -> (&[[u32; 6]], impl Iterator<Item = &str>) {
        (&self.rows, self.strings.words(0))
    }

    /// Every tag that was met, in no order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, TagUse)> {
        self.tags.iter().filter(|(tag, _)| !tag.is_empty()).map(|(tag, used)| (tag.as_str(), *used))
    }

    #[inline]
    fn number<O: Options>(
        &mut self,
        key: &[u8],
        options: &O,
        form_number: &mut dyn FnMut(&str) -> u32,
    ) -> Result<u32, O::Error> {
        let (fields, key) = (key, Key::new(key, &[]));
        let known = self.analyses.0.get_or_insert_default().get(&key);
        if known != ABSENT {
            return Ok(known);
        }
        let word = Word::of(fields);
        let fate = self.decide(word, options, form_number)?;
        let number = u32::try_from(self.decisions.len()).expect("memory runs out first");
        let (lemmas, tags) = (!word.lemma.is_empty(), !word.tag.is_empty());
        self.decisions.push((fate, Found { words: true, lemmas, tags }));
        self.analyses.0.get_or_insert_default().insert(key, number);
        Ok(number)
    }

    fn decide<O: Options>(
        &mut self,
        token: Word,
        options: &O,
        form_number: &mut dyn FnMut(&str) -> u32,
    ) -> Result<Fate, O::Error> {
        if self.garbled.is_in(token.form) {
            options.check_garbled(token.form)?;
        }
        // A number has a tag like any word.
        let (gap, form) = self.spelling(token.form);
        let gap = gap.filter(|&gap| gap != REMOVED || self.layer != Layer::Tag);
        let tag = self.meet(token.tag, gap, options)?;
        let fine_tag = self.meet(token.fine_tag, gap, options)?;
        if let Some(gap) = gap.or(token.form.is_empty().then_some(0)) {
            return Ok(Fate::Dropped(gap));
        }
        if options.chooses_tags() && !tag.is_wanted && !fine_tag.is_wanted {
            return Ok(Fate::Dropped(REMOVED));
        }
        let has_own_lemma = !token.lemma.is_empty() && token.lemma != token.form;
        let lemma = if has_own_lemma { self.spelling(token.lemma).1 } else { form };
        let spelled =
            if matches!(self.layer, Layer::Lemma | Layer::LemmaTag) { lemma } else { form };
        let Some(word) = self.word(spelled, options)? else {
            return Ok(Fate::Dropped(REMOVED));
        };
        // Under the layers with tags the word is final. Otherwise the encoder rewrites it itself.
        let (counted, word, encoded) = match self.layer {
            Layer::Form | Layer::Lemma => (word, word, spelled),
            Layer::FormTag | Layer::LemmaTag => {
                let both =
                    self.strings.id(&format!("{}_{}", string(&self.strings, word), token.tag));
                (both, word, both)
            }
            Layer::Tag => {
                let word =
                    options.tag_as_word(if token.tag.is_empty() { "_" } else { token.tag })?;
                let word = self.strings.id(&word);
                (word, word, word)
            }
        };
        self.rows.push([counted, word, form, lemma, tag.string, fine_tag.string]);
        let number = || form_number(string(&self.strings, encoded));
        let number = *self.form_numbers.entry(encoded).or_insert_with(number);
        Ok(Fate::Counted(number, self.rows.len() as u32 - 1))
    }

    /// The gap that a form leaves unless it counts, and the string that it is spelled as.
    fn spelling(&mut self, written: &str) -> (Option<u8>, u32) {
        self.spellings.get(written).copied().unwrap_or_else(|| {
            let spelled = self.strings.id(&self.rules.spell(written));
            let spelling = (self.rules.gap_if_dropped(written), spelled);
            *self.spellings.entry(written.into()).or_insert(spelling)
        })
    }

    /// The string that counts for a spelled one, if any does.
    fn word<O: Options>(&mut self, spelled: u32, options: &O) -> Result<Option<u32>, O::Error> {
        if let Some(&word) = self.words.get(&spelled) {
            return Ok(word);
        }
        let word = options.rewrite(string(&self.strings, spelled))?;
        Ok(*self.words.entry(spelled).or_insert(word.map(|word| self.strings.id(&word))))
    }

    /// Records a tag on a token that leaves this gap, or else counts.
    fn meet<O: Options>(
        &mut self,
        tag: &str,
        gap: Option<u8>,
        options: &O,
    ) -> Result<TagUse, O::Error> {
        let used = if let Some(used) = self.tags.get_mut(tag) {
            used
        } else {
            let is_wanted = !tag.is_empty() && options.is_wanted(tag)?;
            let new = TagUse { string: self.strings.id(tag), is_wanted, ..TagUse::default() };
            self.tags.entry(tag.into()).or_insert(new)
        };
        if let Some(gap) = gap.filter(|_| used.is_wanted) {
            *(if gap == REMOVED { &mut used.on_number } else { &mut used.on_mark }) = true;
        }
        Ok(*used)
    }
}

fn string(strings: &Vocabulary, number: u32) -> &str {
    strings.words(number as usize).next().expect("a number that was given out")
}
