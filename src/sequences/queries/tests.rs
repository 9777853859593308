//! The tries against plain loops, with tasks of a few tokens so that every seam is tried.

use regex::Regex;

use super::*;
use crate::base::testing::Dice;
use crate::base::workers::Workers;

impl Dice {
    fn list<T>(&mut self, least: usize, most: usize, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..least + self.below(most - least + 1)).map(|_| item(self)).collect()
    }

    fn text(&mut self, pieces: &[&str]) -> String {
        self.list(0, 5, |dice| pieces[dice.below(pieces.len())]).concat()
    }
}

#[test]
fn patterns_fit_the_words_that_a_regex_of_each_matches() {
    let mut dice = Dice::new(0);
    let words = dice.list(200, 200, |dice| dice.text(&["a", "b", "é", "É", "*"]));
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let globs = dice.list(200, 200, |dice| dice.text(&["a", "é", "?", "*", r"\*"]));
    let parts = ["a", "é", ".", ".*", "b+", "(a|éb)", "[ab]?", "(?i)", "|", "$", "a{2,3}"];
    let mut sources = dice.list(200, 200, |dice| dice.text(&parts));
    let mut patterns: Vec<_> = sources.iter().map(|own| Pattern::regex(own).unwrap()).collect();
    for glob in globs {
        let source = glob.replace(r"\*", r"\x2a").replace('?', ".").replace('*', ".*");
        sources.push(source);
        patterns.push(Pattern::wildcards(&[&glob, &glob]));
    }
    let found = match_words(&words, &patterns, &Workers::unwatched(3)).unwrap();
    for (number, source) in sources.iter().enumerate() {
        let regex = Regex::new(&format!("^(?:{source})$")).unwrap();
        let fitting = (0..words.len() as u32).filter(|&word| regex.is_match(words[word as usize]));
        assert_eq!(found.get(number), fitting.collect::<Vec<_>>(), "{source}");
    }
}

#[test]
fn matches_counts_and_windows_equal_those_of_plain_loops() {
    for seed in 0..300 {
        let dice = &mut Dice::new(seed);
        let tokens = dice.list(0, 80, |dice| dice.below(4) as u32);
        let size = tokens.len();
        let gaps = dice.list(size, size, |dice| dice.below(12).saturating_sub(9) as u8);
        let mut offsets = dice.list(0, 4, |dice| dice.below(size + 1) as i64);
        offsets.extend([0, size as i64]);
        offsets.sort_unstable();
        let corpus = Corpus { tokens: &tokens, gaps: &gaps, breaks: 2, offsets: &offsets };
        let is_whole = |first: usize, end: usize| {
            end <= size
                && (first + 1..end).all(|at| gaps[at] != 2 && !offsets.contains(&(at as i64)))
        };

        let slots: [&[u32]; 5] = [&[0], &[1], &[0, 2], &[0, 1, 2, 3], &[]];
        let phrase = |dice: &mut Dice| dice.list(1, 3, |dice| dice.below(5) as u32);
        let categories = dice.list(1, 4, |dice| dice.list(0, 3, phrase));
        let (overlaps, workers) = (seed % 2 == 0, Workers::unwatched(1 + seed as usize % 3));
        let all = Matcher::new(4, &slots, &categories, overlaps);
        let spans: Vec<_> = (0..size as u64 / 10).map(|n| [10 * n, 10 * n + 8, n / 2]).collect();
        let found = all.find(corpus, &workers).unwrap();
        let counts = all.count(corpus, &spans, &workers).unwrap();

        for (category, phrases) in categories.iter().enumerate() {
            let (mut matches, mut at) = (Vec::<(usize, usize)>::new(), 0);
            while at < size {
                let fits = |phrase: &&Vec<u32>| {
                    let mut pairs = phrase.iter().zip(&tokens[at..]);
                    is_whole(at, at + phrase.len())
                        && pairs.all(|(&slot, word)| slots[slot as usize].contains(word))
                };
                let longest = phrases.iter().filter(fits).map(Vec::len).max();
                let is_new = |length: &usize| matches.iter().all(|(a, n)| a + n < at + length);
                matches.extend(longest.filter(is_new).map(|length| (at, length)));
                at += longest.filter(|_| !overlaps).unwrap_or(1);
            }
            let rows: Vec<_> = matches.iter().map(|&(at, n)| [at as i64, n as i64]).collect();
            assert_eq!(found.get(category), rows);

            let counted = matches.iter().filter(|(at, _)| at % 10 < 8 && at / 10 < spans.len());
            let units: Vec<_> = counted.map(|(at, _)| *at as u32 / 20).collect();
            let tally = units.chunk_by(|a, b| a == b).map(|same| [same[0], same.len() as u32]);
            assert_eq!(counts.get(category), tally.collect::<Vec<_>>());

            let (left, right) = (dice.below(4), dice.below(4));
            let [near, inside] = corpus.windows(matches.iter().copied(), (left, right));
            for at in 0..size {
                let is_inside = matches.iter().any(|&(start, n)| (start..start + n).contains(&at));
                let is_reached = matches.iter().any(|&(start, n)| {
                    (start.saturating_sub(left)..start + n + right).contains(&at)
                        && is_whole(at.min(start), at.max(start) + 1)
                });
                assert_eq!((near[at], inside[at]), (is_reached && !is_inside, is_inside));
            }
        }
    }
}
