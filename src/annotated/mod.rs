//! From tagged text, columns, trees and markup to numbered tokens.
//!
//! A [`Parser`] turns a file's text into [`Event`]s, most of which are [`Passage`]s of words with
//! their lemmas and tags. [`Layers`] decides once for each distinct analysis what is to count.

mod characters;
mod entities;
mod layers;
pub mod lines;
pub mod markup;
mod parser;
mod passage;
mod showing;
#[cfg(test)]
mod tests;

pub use entities::Entities;
pub use layers::{Analyses, Found, Layer, Layers, Options, TagUse};
pub use parser::{Event, Fault, Input, Parser, parse_all};
pub use passage::{Passage, Word};
pub use showing::{running_text, text_and_spans};
