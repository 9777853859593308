//! A corpus's word list.

use std::cmp::Reverse;

/// How often a word occurs, and in how many documents.
#[derive(Clone, Default)]
pub struct Tally {
    /// Its tokens.
    pub count: i64,
    /// The documents that hold it.
    pub range: u32,
    last_document: u32,
}

/// The number and tally of each word that occurs, most frequent first and then by spelling.
pub fn word_list(tokens: &[u32], offsets: &[i64], words: &[&str]) -> Vec<(usize, Tally)> {
    let mut tallies = vec![Tally::default(); words.len()];
    for (edges, document) in offsets.windows(2).zip(1..) {
        for &word in &tokens[edges[0] as usize..edges[1] as usize] {
            let tally = &mut tallies[word as usize];
            tally.count += 1;
            tally.range += u32::from(tally.last_document != document);
            tally.last_document = document;
        }
    }
    let mut list: Vec<_> =
        tallies.into_iter().enumerate().filter(|(_, tally)| tally.count > 0).collect();
    list.sort_unstable_by_key(|(word, tally)| (Reverse(tally.count), words[*word]));
    list
}
