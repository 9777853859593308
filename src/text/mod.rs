//! From text to numbered tokens.
//!
//! [`Rules::tokens`] says what the tokens of a text are. [`Encoder`] gives the same answer much
//! faster, as numbers, because it asks the rules only once about each distinct piece of text.

mod batch;
mod cache;
mod clean;
mod draft;
mod edits;
mod encoder;
mod frequencies;
mod gaps;
mod glued;
mod html;
mod hyphens;
mod kind;
mod letters;
mod pieces;
mod rewriter;
mod rules;
mod spans;
#[cfg(test)]
mod tests;
mod unspaced;
mod vocabulary;
mod watch;
mod web;

pub use batch::Batch;
pub use clean::Normalization;
pub use encoder::Encoder;
pub use frequencies::{Frequency, word_list};
pub use gaps::{PUNCTUATION, REMOVED, SENTENCE};
pub use rules::{Apostrophes, Rules};
pub use spans::{align, in_characters};
pub use vocabulary::Vocabulary;
pub use watch::{Garbled, Seen};
