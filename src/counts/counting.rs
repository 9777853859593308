//! Counts tokens into the columns of a [`crate::counts::matrix::Counts`].
//!
//! Each thread takes a share of the units. A first pass finds how many entries each share has for
//! each word, and so where in the word's column the second pass writes them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::base::simd::prefetch;
use crate::base::workers::{Interrupted, Workers};

/// The column of a word that is not counted.
pub const LEFT_OUT: u32 = u32::MAX;
const RUN: usize = 256;
const RUNS_PER_POLL: usize = if cfg!(test) { 7 } else { 1 << 13 };
/// A share has a cursor for each word, so this bounds their memory at two bytes a token.
const LEAST_TOKENS_PER_WORD: usize = 8;

/// Stretches of one corpus's tokens, each to be counted into a unit.
#[derive(Clone, Copy)]
pub struct Stretches<'a> {
    /// The corpus, as numbers in its own vocabulary.
    pub tokens: &'a [u32],
    /// The matrix's column for each word of that vocabulary, or [`LEFT_OUT`].
    pub columns: &'a [u32],
    /// (first token, end, unit), by rising unit.
    pub spans: &'a [[u64; 3]],
}

/// A word's last entry so far. Holding its count spares waiting for the matrix's memory.
#[derive(Clone, Copy)]
struct Cursor {
    unit: u32,
    count: u32,
    end: usize,
}

impl Cursor {
    fn at(end: usize) -> Self {
        Self { unit: u32::MAX, count: 0, end }
    }

    #[inline(always)]
    fn advance(&mut self, unit: u32) -> Self {
        let is_same = self.unit == unit;
        let count = self.count * u32::from(is_same) + 1;
        *self = Self { unit, count, end: self.end + usize::from(!is_same) };
        *self
    }
}

/// Consecutive units.
struct Share<'a> {
    corpora: Vec<Stretches<'a>>,
    cursors: Vec<Cursor>,
}

/// A count between its two passes.
pub struct Counting<'a> {
    shares: Vec<Share<'a>>,
    /// Where each word's entries begin, then where the last one's end.
    pub starts: Vec<usize>,
}

impl<'a> Counting<'a> {
    /// The first pass over corpora whose units rise from one to the next.
    pub fn new(
        corpora: &[Stretches<'a>],
        words: usize,
        workers: &Workers,
    ) -> Result<Self, Interrupted> {
        let tokens: usize = corpora.iter().map(|corpus| corpus.tokens.len()).sum();
        let size = tokens.div_ceil(workers.threads).max(LEAST_TOKENS_PER_WORD * words);
        let share = |corpora| Share { corpora, cursors: vec![Cursor::at(0); words] };
        let mut shares: Vec<_> = split(corpora, size).into_iter().map(share).collect();
        pass(&mut shares, 0.0, workers, |_| {})?;

        let mut starts = vec![0; words + 1];
        for word in 0..words {
            starts[word + 1] = shares.iter_mut().fold(starts[word], |start, share| {
                start + std::mem::replace(&mut share.cursors[word], Cursor::at(start)).end
            });
        }
        Ok(Self { shares, starts })
    }

    /// Fills the other two arrays, and returns the starts.
    pub fn finish(
        mut self,
        units: &mut [u32],
        counts: &mut [u32],
        workers: &Workers,
    ) -> Result<Vec<usize>, Interrupted> {
        let (units, counts) = (shared(units), shared(counts));
        pass(&mut self.shares, 0.5, workers, |cursors| {
            // Stores wait for their memory one after another, and fetches wait side by side.
            for cursor in cursors {
                prefetch(units.as_ptr().wrapping_add(cursor.end - 1));
                prefetch(counts.as_ptr().wrapping_add(cursor.end - 1));
            }
            for &Cursor { unit, count, end } in cursors {
                units[end - 1].store(unit, Relaxed);
                counts[end - 1].store(count, Relaxed);
            }
        })?;
        Ok(self.starts)
    }
}

fn shared(numbers: &mut [u32]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    // SAFETY: the types have the same size, alignment and values, and the borrow is exclusive.
    unsafe { &*(std::ptr::from_mut(numbers) as *const [AtomicU32]) }
}

/// Whole units, of which each group but the last has at least `size` tokens.
fn split<'a>(corpora: &[Stretches<'a>], size: usize) -> Vec<Vec<Stretches<'a>>> {
    let (mut groups, mut group, mut tokens) = (Vec::new(), Vec::new(), 0);
    for corpus in corpora {
        let mut first = 0;
        for (at, &[start, end, unit]) in corpus.spans.iter().enumerate() {
            if tokens >= size && (at == 0 || corpus.spans[at - 1][2] != unit) {
                group.push(Stretches { spans: &corpus.spans[first..at], ..*corpus });
                groups.push(std::mem::take(&mut group));
                (first, tokens) = (at, 0);
            }
            tokens += (end - start) as usize;
        }
        group.push(Stretches { spans: &corpus.spans[first..], ..*corpus });
    }
    groups.push(group);
    groups
}

/// Gives `visit` the cursors of each run's counted tokens. The pass is half the work, from `done`.
fn pass(
    shares: &mut [Share],
    done: f64,
    workers: &Workers,
    visit: impl Fn(&[Cursor]) + Sync,
) -> Result<(), Interrupted> {
    let most_runs = shares.iter().map(|share| runs(&share.corpora).count()).max();
    let rounds = most_runs.unwrap_or(0).div_ceil(RUNS_PER_POLL);
    let shares: Vec<_> = (shares.iter_mut())
        .map(|Share { corpora, cursors }| Mutex::new((runs(corpora), &mut cursors[..])))
        .collect();
    for round in 0..rounds {
        (workers.poll)(done + 0.5 * round as f64 / rounds as f64)?;
        Workers::unwatched(workers.threads).map(shares.len(), 1, |share| {
            let (runs, cursors) = &mut *shares[share].lock().expect("a share has one thread");
            let (mut words, mut advanced) = ([0; RUN], [Cursor::at(0); RUN]);
            for (tokens, columns, unit) in runs.take(RUNS_PER_POLL) {
                // Writing every word and advancing past the counted ones avoids a random branch.
                let mut counted = 0;
                for &token in tokens {
                    let word = columns[token as usize];
                    words[counted] = word;
                    counted += usize::from(word != LEFT_OUT);
                }
                for &word in &words[..counted] {
                    prefetch(cursors.as_ptr().wrapping_add(word as usize));
                }
                for (&word, advanced) in words[..counted].iter().zip(&mut advanced) {
                    *advanced = cursors[word as usize].advance(unit);
                }
                visit(&advanced[..counted]);
            }
        })?;
    }
    Ok(())
}

/// At most [`RUN`] tokens at a time, with their columns and unit.
fn runs<'a>(corpora: &[Stretches<'a>]) -> impl Iterator<Item = (&'a [u32], &'a [u32], u32)> {
    corpora.iter().flat_map(|&Stretches { tokens, columns, spans }| {
        spans.iter().flat_map(move |&[start, end, unit]| {
            let runs = tokens[start as usize..end as usize].chunks(RUN);
            runs.map(move |run| (run, columns, unit as u32))
        })
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::base::testing::Dice;
    use crate::counts::matrix::Counts;

    #[test]
    fn any_number_of_threads_counts_as_a_map_does() {
        const WORDS: usize = 20;
        let mut dice = Dice::new(1);
        for threads in 1..12 {
            let (mut unit, mut owned, mut expected) = (0, Vec::new(), BTreeMap::new());
            for _ in 0..3 {
                let mut column = |_| [dice.below(WORDS) as u32, LEFT_OUT][dice.pick(&[0, 0, 1])];
                let columns: Vec<u32> = (0..30).map(&mut column).collect();
                let (mut tokens, mut spans) = (Vec::new(), Vec::new());
                for _ in 0..dice.pick(&[0, 1, 60]) {
                    let start = tokens.len() as u64;
                    for _ in 0..dice.pick(&[0, 1, 9, RUN, 700]) {
                        let token = dice.below(columns.len());
                        tokens.push(token as u32);
                        *expected.entry((columns[token], unit as u32)).or_insert(0) += 1;
                    }
                    spans.push([start, tokens.len() as u64, unit]);
                    unit += dice.pick(&[0, 1]);
                }
                unit += 1;
                owned.push((tokens, columns, spans));
            }
            expected.retain(|&(word, _), _| word != LEFT_OUT);

            let corpora =
                owned.iter().map(|(tokens, columns, spans)| Stretches { tokens, columns, spans });
            let workers = Workers::unwatched(threads);
            let counting = Counting::new(&corpora.collect::<Vec<_>>(), WORDS, &workers).unwrap();
            let [mut units, mut counts] = [(); 2].map(|()| vec![0; counting.starts[WORDS]]);
            let starts = counting.finish(&mut units, &mut counts, &workers).unwrap();
            let matrix = Counts { starts: &starts, units: &units, counts: &counts };
            let entries = |word| matrix.of(word).map(move |(unit, n)| ((word as u32, unit), n));
            assert!((0..WORDS).flat_map(entries).eq(expected), "{threads} threads");
        }
    }
}
