//! Postings, columns, histograms and the lexicon against maps and sets.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{Gathering, LEFT_OUT};
use super::lexicon::alphabetical;
use super::matrix::Counts;
use super::pages::Repeats;
use super::postings::{Block, Source};
use super::totals::{self, Total};
use crate::base::testing::Dice;
use crate::base::workers::Workers;

const WORDS: usize = 21;
/// The count of each column and unit.
type Map = BTreeMap<(usize, u32), u32>;

fn random_postings(dice: &mut Dice, workers: &Workers) -> (Vec<Block<Vec<u32>>>, Map, usize) {
    let (mut unit, mut blocks, mut expected) = (0, Vec::new(), Map::new());
    for _ in 0..3 {
        let columns: Vec<u32> = (0..30).map(|_| dice.below(WORDS) as u32).collect();
        let (mut tokens, mut spans) = (Vec::new(), Vec::new());
        for _ in 0..dice.pick(&[0, 1, 60]) {
            let start = tokens.len() as u64;
            for _ in 0..dice.pick(&[0, 1, 9, 9, 40, 1200]) {
                let token = dice.below(columns.len());
                tokens.push(token as u32);
                *expected.entry((columns[token] as usize, unit as u32)).or_default() += 1;
            }
            spans.push([start, tokens.len() as u64, unit]);
            unit += dice.pick(&[0, 1, 1, 20]);
        }
        unit += 1;
        let source = Source { tokens: &tokens, columns: &columns, words: WORDS };
        blocks.extend(source.post(&spans, workers).unwrap());
    }
    (blocks, expected, unit as usize)
}

fn view(block: &Block<Vec<u32>>) -> Block<&[u32]> {
    Block { first_unit: block.first_unit, bounds: &block.bounds, entries: &block.entries }
}

fn entries(matrix: Counts) -> Vec<((usize, u32), u32)> {
    (0..WORDS).flat_map(|word| matrix.of(word).map(move |(row, n)| ((word, row), n))).collect()
}

#[test]
fn columns_hold_the_counts_of_the_units_that_are_kept() {
    let mut dice = Dice::new(1);
    for threads in 1..12 {
        let workers = Workers::unwatched(threads);
        let (blocks, counted, units) = random_postings(&mut dice, &workers);
        let row_of: Vec<_> = (0..units as u32).map(|n| dice.pick(&[n, n, LEFT_OUT])).collect();
        let blocks: Vec<_> = blocks.iter().map(view).collect();
        let gathering = Gathering { blocks: &blocks, words: WORDS, row_of: &row_of };
        let starts = gathering.starts(&workers).unwrap();
        let [mut rows, mut counts] = [(); 2].map(|()| vec![0; starts[WORDS]]);
        gathering.fill(&starts, [&mut rows, &mut counts], &workers).unwrap();
        let kept = counted.into_iter().filter(|&((_, unit), _)| row_of[unit as usize] == unit);
        assert!(kept.eq(entries(Counts { starts: &starts, units: &rows, counts: &counts })));
    }
}

#[test]
fn totals_are_the_same_block_by_block() {
    let mut dice = Dice::new(2);
    for threads in 1..12 {
        let (workers, mut found) = (Workers::unwatched(threads), [Total::default(); WORDS]);
        let (blocks, counted, _) = random_postings(&mut dice, &workers);
        for block in &blocks {
            totals::add(&mut found, &[view(block)], &workers).unwrap();
        }
        let mut expected = [(0, 0); WORDS];
        for ((word, _), count) in counted {
            expected[word] = (expected[word].0 + u64::from(count), expected[word].1 + 1);
        }
        assert_eq!(found.map(|total| (total.tokens, total.range)), expected);
    }
}

#[test]
fn histograms_count_the_pages_with_each_count() {
    let mut dice = Dice::new(4);
    let columns: Vec<u32> = (0..WORDS as u32).rev().collect();
    for (threads, size) in [(1, 1), (2, 2), (3, 7), (5, 60), (2, 700)] {
        let (workers, mut repeats) = (Workers::unwatched(threads), Repeats::default());
        let tokens: Vec<_> = (0..90 * size).map(|_| dice.below(WORDS) as u32).collect();
        for some in tokens.chunks(40 * size) {
            repeats.add(some, &columns, size, &workers).unwrap();
        }
        let mut expected: Map = (0..WORDS).map(|column| ((column, 1), 0)).collect();
        let mut sums = [0; WORDS];
        for page in tokens.chunks(size) {
            for (word, &column) in (0..).zip(&columns) {
                let count = page.iter().filter(|&&token| token == word).count() as u32;
                *expected.entry((column as usize, count)).or_default() += 1;
                sums[column as usize] += i64::from(count);
            }
        }
        expected.retain(|&(_, count), _| count > 0);
        let every: Vec<_> = (0..WORDS).collect();
        let (starts, [units, counts]) = repeats.histograms(&every, &sums, &workers);
        let found = entries(Counts { starts: &starts, units: &units, counts: &counts });
        assert!(expected.into_iter().eq(found));
    }
}

#[test]
fn the_lexicon_is_a_sorted_set() {
    let mut dice = Dice::new(3);
    let mut word = |_| {
        let parts = ["", "\0", "a", "b", "я", "abcdefghi"];
        (0..dice.below(6)).map(|_| dice.pick(&parts)).collect::<String>()
    };
    let words: Vec<_> = (0..3000).map(&mut word).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    for threads in [1, 3] {
        let [firsts, numbers] = alphabetical(&words, &Workers::unwatched(threads)).unwrap();
        let listed = |number: u32| &words[firsts[number as usize] as usize];
        assert!((0..firsts.len() as u32).map(listed).eq(BTreeSet::from_iter(&words)));
        assert!(numbers.into_iter().map(listed).eq(&words));
    }
}
