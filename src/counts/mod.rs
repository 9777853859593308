//! From tokens to counts: the matrix of units by words, and the histograms of pages.

pub mod counting;
pub mod matrix;
pub mod tally;
pub mod variation;
