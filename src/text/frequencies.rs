//! A corpus's word list.

use std::cmp::Reverse;

/// How often a word occurs, and in how many documents.
#[derive(Clone, Default)]
pub struct Frequency {
    /// Its tokens.
    pub count: i64,
    /// The documents that hold it.
    pub range: u32,
    last_document: u32,
}

/// The number and frequency of each word that occurs, most frequent first and then by spelling.
pub fn word_list(tokens: &[u32], offsets: &[i64], words: &[&str]) -> Vec<(usize, Frequency)> {
    let mut frequencies = vec![Frequency::default(); words.len()];
    for (edges, document) in offsets.windows(2).zip(1..) {
        for &word in &tokens[edges[0] as usize..edges[1] as usize] {
            let frequency = &mut frequencies[word as usize];
            frequency.count += 1;
            frequency.range += u32::from(frequency.last_document != document);
            frequency.last_document = document;
        }
    }
    let mut list: Vec<_> =
        frequencies.into_iter().enumerate().filter(|(_, frequency)| frequency.count > 0).collect();
    list.sort_unstable_by_key(|(word, frequency)| (Reverse(frequency.count), words[*word]));
    list
}
