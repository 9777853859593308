//! A corpus's word list.

/// For each word, how often it occurs and in how many of the documents that `offsets` delimit.
pub fn frequencies(tokens: &[u32], offsets: &[i64], words: usize) -> (Vec<i64>, Vec<i64>) {
    #[derive(Clone, Default)]
    struct Tally {
        count: i64,
        range: u32,
        last_document: u32,
    }
    let mut tallies = vec![Tally::default(); words];
    for (edges, document) in offsets.windows(2).zip(1..) {
        for &word in &tokens[edges[0] as usize..edges[1] as usize] {
            let tally = &mut tallies[word as usize];
            tally.count += 1;
            tally.range += u32::from(tally.last_document != document);
            tally.last_document = document;
        }
    }
    tallies.iter().map(|tally| (tally.count, i64::from(tally.range))).unzip()
}
