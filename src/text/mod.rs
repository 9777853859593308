//! From text to numbered tokens.
//!
//! [`Rules::tokens`] says what the tokens of a text are. [`Encoder`] gives the same answer much
//! faster, as numbers, because it asks the rules only once about each distinct piece of text.

mod batch;
mod clean;
mod draft;
mod edits;
mod encoder;
mod files;
mod frequencies;
mod gaps;
mod glued;
mod html;
mod hyphens;
mod kind;
mod letters;
mod lexicon;
mod lines;
mod parts;
mod pieces;
mod queue;
mod rewriter;
mod rules;
mod screen;
mod sheet;
mod spans;
mod strings;
mod table;
#[cfg(test)]
mod tests;
mod unspaced;
mod vocabulary;
mod watch;
mod web;

pub use batch::Batch;
pub use clean::Normalization;
pub use encoder::Encoder;
pub use files::{File, Loader, Status, status};
pub use frequencies::{Frequency, word_list};
pub use gaps::{PUNCTUATION, REMOVED, SENTENCE};
pub use lines::unify_lines;
pub use parts::Cutting;
pub use queue::Texts;
pub use rules::{Apostrophes, Rules};
pub use screen::{Screen, is_prose};
pub use spans::{align, in_characters};
pub use strings::Strings;
pub(crate) use table::{ABSENT, Key, PADDING, Table};
pub use vocabulary::Vocabulary;
pub use watch::{Garbled, Seen};
