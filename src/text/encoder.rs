//! Turns documents into batches of word numbers, over one growing vocabulary.

use std::mem::{swap, take};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use fearless_simd::Level;

use super::batch::{Batch, Output};
use super::draft::{Draft, Writer};
use super::gaps::gap_after;
use super::lexicon::Lexicon;
use super::parts::Cutting;
use super::queue::{BYTES_PER_TOKEN, Queue, Task, Texts};
use super::rewriter::Rewriter;
use super::rules::Rules;
use super::sheet::Sheet;
use super::spans::align;
use super::strings::Strings;
use super::watch::{Garbled, Seen};
use crate::base::workers::{Crew, Interrupted, Workers};

/// Threads wait for each other at the end of a round, so each should have many tasks in it.
const MOST_TASKS_PER_THREAD: usize = 48;
/// A batch keeps so much unused room, because the allocator reuses only what keeps its size.
const SPARE_TOKENS: usize = 1 << 22;

/// Takes documents part by part, and hands out their tokens batch by batch.
#[derive(Default)]
pub struct Encoder {
    rules: Rules,
    garbled: Garbled,
    seen: Seen,
    lexicon: Lexicon,
    queue: Queue,
    tasks_done: usize,
    output: Output,
    /// The tokens and document ends that were in the output after the last [`Self::encode`].
    n_encoded: usize,
    /// The documents that ended in earlier batches.
    n_ended: usize,
    rewriter: Option<Rewriter>,
    /// Memory to use again, which is faster than any that is fresh.
    drafts: Vec<Draft>,
    sheets: Mutex<Vec<Sheet>>,
}

impl Encoder {
    /// An encoder with an empty vocabulary.
    pub fn new(rules: Rules, garbled: Garbled) -> Self {
        Self { rules, garbled, ..Self::default() }
    }

    /// Adds the first text to the open document. It is one part, as [`Cutting`] would cut it.
    pub fn add_text(&mut self, text: Arc<dyn Texts>) {
        self.queue.add_part(text);
    }

    /// Adds each of the texts at some places, in parts of at most so many bytes, and ends its document.
    pub fn add_documents(&mut self, texts: &Arc<dyn Texts>, places: Range<usize>, length: usize) {
        let cutting = Cutting { length, whole_lines: self.rules.pattern.is_some() };
        self.queue.add_documents(texts, places, cutting);
    }

    /// Adds a token as it is.
    pub fn add_token(&mut self, word: &str, gap: u8) {
        let form = self.form_number(word);
        self.add_form(form, gap);
    }

    /// The lasting number of a form that is about to be added, for [`Self::add_form`].
    pub fn form_number(&mut self, word: &str) -> u32 {
        self.catch_up();
        self.lexicon.id(word, &self.garbled)
    }

    /// Adds a token by the number of its form.
    #[inline]
    pub fn add_form(&mut self, form: u32, gap: u8) {
        self.catch_up();
        self.output.push(form, gap);
    }

    /// Text that waits comes before a token that is given.
    #[inline]
    fn catch_up(&mut self) {
        if !self.queue.is_empty() {
            self.encode(usize::MAX, Level::new(), &Workers::unwatched(1)).expect("nobody watches");
        }
    }

    /// Adds the tokens that another tokenizer found in `text`, which supplies their gaps.
    pub fn add_aligned(&mut self, text: &str, tokens: &[&str]) {
        let mut previous = 0..0;
        for (word, span) in tokens.iter().zip(align(text, tokens.iter().copied())) {
            self.add_token(word, gap_after(text, previous, span.start));
            previous = span;
        }
    }

    /// Closes the open document, which may be empty, and opens the next.
    pub fn end_document(&mut self) {
        if self.queue.is_empty() { self.output.end_document() } else { self.queue.end_document() }
    }

    /// About how many tokens and document ends were added and have not been through [`Self::encode`].
    pub fn waiting(&self) -> usize {
        self.output.len() - self.n_encoded + self.queue.weight().div_ceil(BYTES_PER_TOKEN)
    }

    /// Tokenizes the text that was added, or about so many tokens of it.
    pub fn encode(
        &mut self,
        most: usize,
        level: Level,
        workers: &Workers,
    ) -> Result<(), Interrupted> {
        let tasks = self.queue.take(most.saturating_mul(BYTES_PER_TOKEN));
        self.expect(tasks.iter().map(|task| task.weight).sum());
        let (crew, mut left) = (workers.crew(tasks.len()), &tasks[..]);
        while !left.is_empty() {
            // A draft knows only the pieces of earlier rounds, so the first rounds are short.
            let most =
                (1 + self.tasks_done / 4 / crew.size()).min(MOST_TASKS_PER_THREAD) * crew.size();
            let size = left.len().div_ceil(left.len().div_ceil(most));
            let done = 1.0 - left.len() as f64 / tasks.len() as f64;
            self.lexicon.tidy(&self.garbled);
            if crew.size() == 1 || self.tasks_done == 0 {
                self.encode_alone(left.split_off_first().expect("a task"), level);
            } else {
                let round = left.split_off(..size).expect("tasks");
                self.encode_round(round, level, &crew, &|_| (workers.poll)(done))?;
            }
            (workers.poll)(done)?;
        }
        self.n_encoded = self.output.len();
        Ok(())
    }

    /// The forms that [`Self::rewrite`] has not been told about.
    pub fn new_forms(&self) -> impl ExactSizeIterator<Item = &str> {
        let forms = &self.lexicon.forms;
        forms.at(self.rewriter.as_ref().map_or(0, |known| known.word_of_form.len())..forms.len())
    }

    /// Gives the word to count for each of [`Self::new_forms`], or `None` to remove it.
    /// A caller does this after every [`Self::encode`], or never.
    pub fn rewrite<'a>(&mut self, words: impl Iterator<Item = Option<&'a str>>, workers: &Workers) {
        let rewriter = self.rewriter.get_or_insert_default();
        rewriter.word_of_form.extend(words.map(|word| word.map(|word| rewriter.words.id(word))));
        rewriter.apply(&self.output.batch, workers);
        let gap = self.output.gap;
        self.output.clear();
        (self.output.gap, self.n_encoded) = (gap, 0);
    }

    /// How many documents have been encoded to their end.
    pub fn n_documents(&self) -> usize {
        let rewritten = self.rewriter.as_ref().map_or(0, |known| known.output.batch.ends.len());
        self.n_ended + rewritten + self.output.batch.ends.len()
    }

    /// Makes room for the tokens of so many bytes, which spares moving them as a batch grows.
    pub fn expect(&mut self, bytes: usize) {
        self.output.reserve(bytes / BYTES_PER_TOKEN);
    }

    /// What was seen since the last call.
    pub fn take_seen(&mut self) -> Seen {
        take(&mut self.seen)
    }

    /// All that was encoded since the last call.
    pub fn take(&mut self) -> Batch {
        self.n_encoded = 0;
        let output = self.rewriter.as_mut().map_or(&mut self.output, |known| &mut known.output);
        let mut batch = take(&mut output.batch);
        self.n_ended += batch.ends.len();
        batch.tokens.shrink_to(batch.tokens.len() + SPARE_TOKENS);
        batch.gaps.shrink_to(batch.gaps.len() + SPARE_TOKENS);
        batch
    }

    /// The words that the batches' numbers stand for.
    pub fn vocabulary(&self) -> &Strings {
        self.rewriter.as_ref().map_or(&self.lexicon.forms, |rewriter| rewriter.words.strings())
    }

    /// Frees the memory that serves only to make further text fast.
    pub fn forget_pieces(&mut self) {
        self.lexicon.forget();
        (self.drafts, self.sheets) = Default::default();
    }

    /// With no other draft beside it, one can write to the output and the lexicon themselves.
    fn encode_alone(&mut self, task: &Task, level: Level) {
        let earlier = self.n_documents() - self.output.batch.ends.len();
        let Self { rules, garbled, seen, lexicon, output, drafts, sheets, .. } = self;
        let sheets = sheets.get_mut().expect("no thread panics with the lock");
        let (mut sheet, mut draft) =
            (sheets.pop().unwrap_or_default(), drafts.pop().unwrap_or_default());
        let exchange = |draft: &mut Draft, lexicon: &mut Lexicon, output: &mut Output| {
            swap(&mut draft.learned, lexicon);
            swap(&mut draft.output, output);
        };
        draft.learned.clear();
        exchange(&mut draft, lexicon, output);
        Writer { rules, garbled, known: lexicon, draft: &mut draft }.write(
            task.parts(),
            &mut sheet,
            level,
        );
        exchange(&mut draft, lexicon, output);
        seen.append(take(&mut draft.seen), earlier);
        sheets.push(sheet);
        drafts.push(draft);
        self.tasks_done += 1;
    }

    fn encode_round(
        &mut self,
        tasks: &[Task],
        level: Level,
        crew: &Crew,
        poll: &dyn Fn(f64) -> Result<(), Interrupted>,
    ) -> Result<(), Interrupted> {
        let mut documents = self.n_documents();
        let Self { rules, garbled, seen, lexicon, output, drafts, .. } = self;
        drafts.resize_with(drafts.len().max(tasks.len()), Draft::default);
        let drafts = &mut drafts[..tasks.len()];
        // The largest tasks come first, so that the threads finish together.
        let mut work: Vec<_> = tasks.iter().zip(&mut *drafts).collect();
        work.sort_by_key(|(task, _)| std::cmp::Reverse(task.weight));
        let spare = || self.sheets.lock().expect("no thread panics with the lock");
        crew.each_polled(work, poll, |(task, draft)| {
            draft.output.clear();
            draft.learned.clear();
            let mut sheet = spare().pop().unwrap_or_default();
            Writer { rules, garbled, known: lexicon, draft }.write(task.parts(), &mut sheet, level);
            spare().push(sheet);
        })?;
        for draft in &mut *drafts {
            seen.append(take(&mut draft.seen), documents);
            documents += draft.output.batch.ends.len();
        }
        let (learned, outputs): (Vec<_>, Vec<_>) =
            drafts.iter().map(|draft| (&draft.learned, &draft.output)).unzip();
        let numbers = lexicon.merge(&learned, crew);
        output.append(&outputs, crew, |draft, ids, room| numbers.write(draft, ids, room));
        self.tasks_done += tasks.len();
        Ok(())
    }
}
