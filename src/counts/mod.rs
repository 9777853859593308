//! From tokens to counts: postings, their totals and matrix, and the histograms of pages.

pub mod columns;
pub mod lexicon;
pub mod matrix;
pub mod pages;
pub mod postings;
pub mod totals;
pub mod variation;

#[cfg(test)]
mod tests;
