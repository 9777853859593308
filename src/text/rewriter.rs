//! Replaces or removes words, such as forms by their lemmas, with one decision for each form.

use std::mem::take;

use super::batch::{Batch, Output};
use super::gaps::REMOVED;
use super::vocabulary::Vocabulary;

#[derive(Default)]
pub struct Rewriter {
    pub word_of_form: Vec<Option<u32>>,
    pub words: Vocabulary,
    output: Output,
}

impl Rewriter {
    pub fn apply(&mut self, forms: &Batch) -> Batch {
        let mut start = 0;
        let ends = forms.ends.iter().map(|&end| (end as usize, true));
        for (end, ends_document) in ends.chain([(forms.tokens.len(), false)]) {
            for (&form, &gap) in forms.tokens[start..end].iter().zip(&forms.gaps[start..end]) {
                match self.word_of_form[form as usize] {
                    Some(word) => self.output.push(word, gap),
                    None => self.output.gap |= gap | REMOVED,
                }
            }
            if ends_document {
                self.output.end_document();
            }
            start = end;
        }
        take(&mut self.output.batch)
    }
}
