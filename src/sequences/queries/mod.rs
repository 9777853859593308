//! Matches many queries at once, in two steps that each go through a trie of all of them.
//!
//! [`match_words`] reads the vocabulary and says which words fit each pattern. [`Matcher`] then
//! reads the tokens, as numbers, and finds the runs whose words fill the slots of a phrase.

mod lists;
mod matcher;
mod sieve;
#[cfg(test)]
mod tests;
mod trie;
mod words;

pub use self::lists::Lists;
pub use self::matcher::{Corpus, Matcher};
pub use self::words::{Pattern, match_words, regex_fault};
