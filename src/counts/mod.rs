//! From tokens to counts: the list of words, postings, their totals and matrix, the histograms of
//! pages, and the variation between texts.

pub mod columns;
pub mod lexicon;
pub mod matrix;
pub mod pages;
pub mod postings;
pub mod totals;
pub mod variation;

#[cfg(test)]
mod tests;
