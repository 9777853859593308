//! Finds the phrases of many categories in one pass over the tokens.

use std::ops::Range;

use super::lists::Lists;
use super::sieve::Sieve;
use super::trie::{ROOT, Trie};
use crate::base::workers::{Interrupted, Workers};

const TOKENS_PER_TASK: usize = if cfg!(test) { 7 } else { 1 << 17 };

/// Documents of numbered tokens, and the places that no match crosses.
#[derive(Clone, Copy)]
pub struct Corpus<'a> {
    /// Each token's word.
    pub tokens: &'a [u32],
    /// Bits for the place before each token.
    pub gaps: &'a [u8],
    /// The bits that cut a token off from the one before it.
    pub breaks: u8,
    /// Where each document begins, then where the last one ends.
    pub offsets: &'a [i64],
}

impl Corpus<'_> {
    /// The tokens of the document that holds this one.
    fn document(&self, at: usize) -> Range<usize> {
        let next = self.offsets.partition_point(|&offset| offset as usize <= at);
        self.offsets[next - 1] as usize..self.offsets[next] as usize
    }

    #[inline]
    fn is_joined(&self, at: usize) -> bool {
        self.gaps[at] & self.breaks == 0
    }

    /// For each token, whether a match has it at most `left` before or `right` after itself,
    /// and whether it is part of a match. No token is both. Matches are (start, length), in order.
    pub fn windows(
        &self,
        matches: impl Iterator<Item = (usize, usize)>,
        (left, right): (usize, usize),
    ) -> [Vec<bool>; 2] {
        let [mut near, mut inside] = [(); 2].map(|()| vec![false; self.tokens.len()]);
        // The tokens before `reach` are settled, so that wide windows cost no more than the text.
        let (mut document, mut reach) = (0..0, 0);
        for (start, length) in matches {
            if !document.contains(&start) {
                document = self.document(start);
            }
            let (end, first) = (start + length, start.saturating_sub(left).max(document.start));
            let before = (first.max(reach)..start).rev().take_while(|&at| self.is_joined(at + 1));
            before.for_each(|at| near[at] = true);
            reach = reach.max(end);
            while reach < (end + right).min(document.end) && self.is_joined(reach) {
                near[reach] = true;
                reach += 1;
            }
            inside[start..end].fill(true);
        }
        near.iter_mut().zip(&inside).for_each(|(near, inside)| *near &= !inside);
        [near, inside]
    }
}

/// Categories of phrases. A phrase is a run of slots, and a slot is a set of words.
///
/// At each token a category takes its longest match, unless that lies within an earlier one.
pub struct Matcher {
    /// For each word, those of its categories that have only single words, and so need no search.
    singles: Lists<u32>,
    /// The phrases of the other categories.
    trie: Trie,
    sieve: Sieve,
    /// For each word, the nodes that it leads to from the root.
    firsts: Lists<u32>,
    /// For each word, the slots that it fills later in some phrase.
    laters: Lists<u32>,
    categories: usize,
    /// Whether a match may begin inside an earlier one of its category.
    overlaps: bool,
}

impl Matcher {
    /// `categories` lists each one's phrases, whose numbers are places in `slots`.
    pub fn new(
        words: usize,
        slots: &[&[u32]],
        categories: &[Vec<Vec<u32>>],
        overlaps: bool,
    ) -> Self {
        let (mut trie, mut later) = (Trie::new(), vec![None; slots.len()]);
        let (mut singles, mut searched) = (Vec::new(), Vec::new());
        for (phrases, category) in categories.iter().zip(0..) {
            if phrases.iter().all(|phrase| phrase.len() == 1) {
                let mut own: Vec<u32> =
                    phrases.iter().flat_map(|phrase| slots[phrase[0] as usize]).copied().collect();
                own.sort_unstable();
                own.dedup();
                singles.extend(own.into_iter().map(|word| (word, category)));
                continue;
            }
            for phrase in phrases {
                searched.push(&phrase[..]);
                trie.insert(phrase.iter().copied(), category);
                phrase.iter().skip(1).for_each(|&slot| later[slot as usize] = Some(slot));
            }
        }
        let first: Vec<_> = (0..slots.len() as u32).map(|slot| trie.next(ROOT, slot)).collect();
        let by_word = |items: &[Option<u32>]| {
            let used = slots.iter().zip(items).filter_map(|(words, &item)| Some((words, item?)));
            let entries = used.flat_map(|(words, item)| words.iter().map(move |&own| (own, item)));
            Lists::gather(words, entries)
        };
        Self {
            singles: Lists::gather(words, singles.into_iter()),
            sieve: Sieve::new(words, slots, searched),
            firsts: by_word(&first),
            laters: by_word(&later),
            trie,
            categories: categories.len(),
            overlaps,
        }
    }

    /// For each category, the first token and the length of each match, in order.
    pub fn find(&self, corpus: Corpus, workers: &Workers) -> Result<Lists<[i64; 2]>, Interrupted> {
        let tasks = self.tasks(corpus);
        let found = workers.map(tasks.len(), 1, |task| {
            let mut found = Vec::new();
            for at in tasks[task].clone() {
                let categories = self.singles.get(corpus.tokens[at] as usize);
                found.extend(categories.iter().map(|&category| (category, 1, at as i64)));
            }
            self.visit(corpus, tasks[task].clone(), |category, at, length| {
                found.push((category, length as u32, at as i64));
            });
            found
        })?;
        let entries =
            found.iter().flatten().map(|&(category, length, at)| (category, [at, length.into()]));
        Ok(Lists::gather(self.categories, entries))
    }

    /// For each category, [unit, matches that begin in it] for the units that have any.
    /// `spans` are rows of [first token, end, unit], in order in all three.
    pub fn count(
        &self,
        corpus: Corpus,
        spans: &[[u64; 3]],
        workers: &Workers,
    ) -> Result<Lists<[u32; 2]>, Interrupted> {
        let tasks = self.tasks(corpus);
        let start = || (vec![0; self.singles.starts.len()], Vec::new());
        let states = workers.fold(tasks.len(), start, |(tally, done), task| {
            done.push((task, self.count_task(corpus, spans, tasks[task].clone(), tally)));
        })?;
        let mut done: Vec<_> = states.into_iter().flat_map(|(_, done)| done).collect();
        done.sort_unstable_by_key(|&(task, _)| task);
        let entries = done.iter().flat_map(|(_, entries)| entries).copied();
        let mut counts = Lists::gather(self.categories, entries);
        counts.add_up();
        Ok(counts)
    }

    /// The (category, [unit, count]) of one task. `tally` has a zero for each word, and keeps it.
    fn count_task(
        &self,
        corpus: Corpus,
        spans: &[[u64; 3]],
        task: Range<usize>,
        tally: &mut [u32],
    ) -> Vec<(u32, [u32; 2])> {
        let spans = &spans[spans.partition_point(|&[_, end, _]| end as usize <= task.start)..];
        let spans = &spans[..spans.partition_point(|&[first, ..]| (first as usize) < task.end)];
        // For each category, its latest unit and the place of that entry.
        let mut latest = vec![(u64::MAX, 0); self.categories];
        let mut entries: Vec<(u32, [u32; 2])> = Vec::new();
        let mut add = |category: u32, unit: u64, count: u32| {
            let latest = &mut latest[category as usize];
            if latest.0 != unit {
                *latest = (unit, entries.len());
                entries.push((category, [unit as u32, 0]));
            }
            entries[latest.1].1[1] += count;
        };
        // A word is tallied first, so that it goes to its categories once in a span.
        let mut words = Vec::new();
        for &[first, end, unit] in spans {
            let tokens = &corpus.tokens[task.start.max(first as usize)..task.end.min(end as usize)];
            words.resize(tokens.len(), 0);
            let mut distinct = 0;
            for &word in tokens {
                words[distinct] = word as usize;
                distinct += usize::from(tally[word as usize] == 0);
                tally[word as usize] += 1;
            }
            for &word in &words[..distinct] {
                let count = std::mem::take(&mut tally[word]);
                self.singles.get(word).iter().for_each(|&category| add(category, unit, count));
            }
        }
        let mut left = spans.iter().peekable();
        self.visit(corpus, task, |category, at, _| {
            while left.next_if(|&&[_, end, _]| end as usize <= at).is_some() {}
            if let Some(&&[first, _, unit]) = left.peek()
                && first as usize <= at
            {
                add(category, unit, 1);
            }
        });
        entries
    }

    /// Stretches whose matches do not depend on those before them.
    fn tasks(&self, corpus: Corpus) -> Vec<Range<usize>> {
        let (mut tasks, mut start) = (Vec::new(), 0);
        while start < corpus.tokens.len() {
            let mut end = corpus.tokens.len().min(start + TOKENS_PER_TASK);
            if !self.laters.items.is_empty() {
                let last = corpus.document(end - 1).end;
                end = (end..last).find(|&at| !corpus.is_joined(at)).unwrap_or(last);
            }
            tasks.push(std::mem::replace(&mut start, end)..end);
        }
        tasks
    }

    /// Tells the category, first token and length of each match from the trie in `starts`.
    fn visit(&self, corpus: Corpus, starts: Range<usize>, mut tell: impl FnMut(u32, usize, usize)) {
        if !self.trie.goes_on(ROOT) {
            return;
        }
        // For each category, where its latest match ends.
        let mut ends = vec![0; self.categories];
        // The nodes that the tokens from one start lead to, each with its number of tokens.
        let mut reached: Vec<(u32, usize)> = Vec::new();
        let mut document_end = 0;
        for at in starts.filter(|&at| self.sieve.passes(corpus.tokens, at)) {
            let firsts = self.firsts.get(corpus.tokens[at] as usize);
            if at >= document_end {
                document_end = corpus.document(at).end;
            }
            reached.clear();
            reached.extend(firsts.iter().map(|&node| (node, 1)));
            let mut done = 0;
            while let Some(&(node, length)) = reached.get(done) {
                let next = at + length;
                if self.trie.goes_on(node) && next < document_end && corpus.is_joined(next) {
                    for &slot in self.laters.get(corpus.tokens[next] as usize) {
                        reached.extend(self.trie.next(node, slot).map(|node| (node, length + 1)));
                    }
                }
                done += 1;
            }
            for &(node, length) in reached.iter().rev() {
                for &category in self.trie.labels(node) {
                    let new_token = if self.overlaps { at + length - 1 } else { at };
                    if ends[category as usize] <= new_token {
                        ends[category as usize] = at + length;
                        tell(category, at, length);
                    }
                }
            }
        }
    }
}
