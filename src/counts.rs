//! The sparse matrix of how often each unit (a page or a document) holds each word.

use rand_distr::{Binomial, Distribution};
use rand_xoshiro::rand_core::Rng;

use crate::random;
use crate::workers::{Interrupted, Workers};

/// Compressed columns: word `w` owns `starts[w]..starts[w + 1]` of the other two, by rising unit.
#[derive(Clone, Copy)]
pub struct Counts<'a> {
    /// Where each word's entries begin, then where the last one's end.
    pub starts: &'a [usize],
    /// Each entry's unit.
    pub units: &'a [u32],
    /// Each entry's count, which may be 0.
    pub counts: &'a [u32],
}

impl Counts<'_> {
    /// The number of columns.
    pub fn words(&self) -> usize {
        self.starts.len() - 1
    }

    /// One word's units and its counts in them.
    pub fn column(&self, word: usize) -> (&[u32], &[u32]) {
        let entries = self.starts[word]..self.starts[word + 1];
        (&self.units[entries.clone()], &self.counts[entries])
    }

    /// One word's (unit, count) pairs.
    pub fn of(&self, word: usize) -> impl Iterator<Item = (u32, u32)> {
        let (units, counts) = self.column(word);
        units.iter().copied().zip(counts.iter().copied())
    }

    /// Each word's tokens in the target and in the reference, then its units in each.
    pub fn margins(&self, is_target: &[bool]) -> [Vec<u64>; 4] {
        let mut margins = [(); 4].map(|()| Vec::with_capacity(self.words()));
        for word in 0..self.words() {
            let (mut count, mut range, mut target_count, mut target_range) = (0, 0, 0, 0);
            for (unit, tokens) in self.of(word) {
                let (tokens, in_target) = (u64::from(tokens), u64::from(is_target[unit as usize]));
                count += tokens;
                range += tokens.min(1);
                target_count += tokens * in_target;
                target_range += tokens.min(in_target);
            }
            let sums = [target_count, count - target_count, target_range, range - target_range];
            margins.iter_mut().zip(sums).for_each(|(margin, sum)| margin.push(sum));
        }
        margins
    }

    /// The counts after each unit is cut from `sizes` to `cut_sizes` by binomial thinning.
    pub fn thinned(&self, sizes: &[u64], cut_sizes: &[u64], seed: u64) -> Vec<u32> {
        const FEW_TOKENS: u32 = 32;
        let mut rng = random::stream(seed, random::THINNING);
        let kept: Vec<f64> =
            sizes.iter().zip(cut_sizes).map(|(&size, &cut)| cut as f64 / size as f64).collect();
        let thin = |(&unit, &count): (&u32, &u32)| {
            let (share, cut_size) = (kept[unit as usize], cut_sizes[unit as usize]);
            let survivors = if cut_size == sizes[unit as usize] {
                count.into()
            } else if count <= FEW_TOKENS {
                let bar = (share * u64::MAX as f64) as u64;
                (0..count).map(|_| u64::from(rng.next_u64() < bar)).sum()
            } else {
                Binomial::new(count.into(), share).expect("a share").sample(&mut rng)
            };
            survivors.min(cut_size) as u32
        };
        self.units.iter().zip(self.counts).map(thin).collect()
    }
}

/// Stretches of one corpus's tokens, each to be counted into a unit.
pub struct Stretches<'a> {
    /// The corpus, as numbers in its own vocabulary.
    pub tokens: &'a [u32],
    /// The matrix's column for each word of that vocabulary.
    pub columns: &'a [u32],
    /// (first token, end, unit), by rising unit.
    pub spans: &'a [[u64; 3]],
}

/// Gives `visit` each token's column and unit. This is the first or the second of two passes.
fn each_token(
    corpora: &[Stretches],
    pass: u8,
    workers: &Workers,
    mut visit: impl FnMut(usize, u32),
) -> Result<(), Interrupted> {
    const TOKENS_PER_POLL: usize = 1 << 21;
    let (all, mut done) = (corpora.iter().map(|corpus| corpus.tokens.len()).sum::<usize>(), 0);
    for corpus in corpora {
        for &[start, end, unit] in corpus.spans {
            for tokens in corpus.tokens[start as usize..end as usize].chunks(TOKENS_PER_POLL) {
                for &token in tokens {
                    visit(corpus.columns[token as usize] as usize, unit as u32);
                }
                done += tokens.len();
                if done % TOKENS_PER_POLL < tokens.len() {
                    (workers.poll)(f64::from(pass).midpoint(done as f64 / all as f64))?;
                }
            }
        }
    }
    Ok(())
}

/// Per word: the unit last seen, and the end of its entries so far.
type Cursor = (u32, usize);

fn advance(cursor: &mut Cursor, unit: u32) -> usize {
    *cursor = (unit, cursor.1 + usize::from(cursor.0 != unit));
    cursor.1
}

/// The `starts` of the [`Counts`] of corpora whose units rise from one to the next.
pub fn starts(
    corpora: &[Stretches],
    words: usize,
    workers: &Workers,
) -> Result<Vec<usize>, Interrupted> {
    let mut cursors = vec![(u32::MAX, 0); words];
    each_token(corpora, 0, workers, |word, unit| _ = advance(&mut cursors[word], unit))?;
    let mut starts = vec![0; words + 1];
    for (word, (_, entries)) in cursors.into_iter().enumerate() {
        starts[word + 1] = starts[word] + entries;
    }
    Ok(starts)
}

/// Fills the other two arrays, which start as zeros.
pub fn count(
    corpora: &[Stretches],
    starts: &[usize],
    units: &mut [u32],
    counts: &mut [u32],
    workers: &Workers,
) -> Result<(), Interrupted> {
    let mut cursors: Vec<Cursor> = starts.iter().map(|&start| (u32::MAX, start)).collect();
    each_token(corpora, 1, workers, |word, unit| {
        let entry = advance(&mut cursors[word], unit) - 1;
        units[entry] = unit;
        counts[entry] += 1;
    })
}
