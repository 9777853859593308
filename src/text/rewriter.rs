//! Replaces or removes words, such as forms by their lemmas, with one decision for each form.

use std::ops::Range;

use super::batch::{Batch, Output};
use super::gaps::REMOVED;
use super::vocabulary::Vocabulary;
use crate::base::workers::Workers;

const TASK_TOKENS: usize = if cfg!(test) { 50 } else { 1 << 16 };

#[derive(Default)]
pub struct Rewriter {
    pub word_of_form: Vec<Option<u32>>,
    pub words: Vocabulary,
    pub output: Output,
}

impl Rewriter {
    /// Adds the words of these forms to the output.
    pub fn apply(&mut self, forms: &Batch, workers: &Workers) {
        let starts = (0..=forms.tokens.len()).step_by(TASK_TOKENS);
        let crew = workers.crew(starts.clone().count());
        let parts = crew.each(starts, |start| self.rewritten(forms, start..start + TASK_TOKENS));
        let parts: Vec<_> = parts.iter().collect();
        self.output.append(&parts, &crew, |_, words, room| room.extend(words.iter().copied()));
    }

    /// The tokens at some places, with the ends of documents that come just before any of them.
    fn rewritten(&self, forms: &Batch, places: Range<usize>) -> Output {
        let ends_before = |place: usize| forms.ends.partition_point(|&end| (end as usize) < place);
        let ends = &forms.ends[ends_before(places.start)..ends_before(places.end)];
        let (mut output, mut start) = (Output::default(), places.start);
        let ends = ends.iter().map(|&end| (end as usize, true));
        for (end, ends_document) in ends.chain([(places.end.min(forms.tokens.len()), false)]) {
            for (&form, &gap) in forms.tokens[start..end].iter().zip(&forms.gaps[start..end]) {
                match self.word_of_form[form as usize] {
                    Some(word) => output.push(word, gap),
                    None => output.gap |= gap | REMOVED,
                }
            }
            if ends_document {
                output.end_document();
            }
            start = end;
        }
        output
    }
}
