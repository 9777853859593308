//! Words in their order: pairs, windows and phrases, their association, queries and richness.

mod association;
mod buckets;
pub mod queries;
pub mod richness;

pub use self::association::{Ranked, rank};
use self::buckets::Buckets;
use crate::base::workers::{Interrupted, Workers};

/// The number of the phrase at a token where none starts, or only one that is too rare.
pub const NO_PHRASE: u32 = 0;

/// Fewer than 2^32 tokens, and the places that no sequence crosses.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    /// Each token's word.
    pub tokens: &'a [u32],
    /// Whether each token is cut off from the one before it.
    pub breaks: &'a [bool],
    /// The size of the vocabulary.
    pub words: usize,
}

impl Text<'_> {
    /// The first word, second word and count of each distinct pair, ordered by their words.
    pub fn pairs(self, workers: &Workers) -> Result<[Vec<u32>; 3], Interrupted> {
        let Self { tokens, breaks, words } = self;
        let joined = |at: usize| (at > 0 && !breaks[at]).then(|| (tokens[at - 1], tokens[at]));
        let followers = Buckets::sort(words, tokens.len(), joined, workers)?;
        let [mut firsts, mut seconds, mut counts] = [const { Vec::new() }; 3];
        let mut tally = vec![0; words];
        followers.each(workers, |first, followers| {
            let start = seconds.len();
            for &second in followers {
                tally[second as usize] += 1;
                if tally[second as usize] == 1 {
                    seconds.push(second);
                }
            }
            let own = &mut seconds[start..];
            own.sort_unstable();
            counts.extend(own.iter().map(|&second| std::mem::take(&mut tally[second as usize])));
            firsts.resize(seconds.len(), first);
        })?;
        Ok([firsts, seconds, counts])
    }

    /// Numbers from 1 the phrases of `length` words, two or more, that occur `min_count` times.
    /// Returns the phrase that starts at each token, and a token at which each phrase starts.
    ///
    /// Phrases grow by a word at a time. A rare one has no frequent continuation, so it is dropped
    /// at once, and memory is a few numbers per token however many distinct phrases there are.
    pub fn phrases(
        self,
        length: usize,
        min_count: usize,
        workers: &Workers,
    ) -> Result<[Vec<u32>; 2], Interrupted> {
        let mut phrases: Vec<u32> = self.tokens.iter().map(|&word| word + 1).collect();
        let (mut starts, mut distinct) = (Vec::new(), self.words);
        // For each word that follows one shorter phrase: how often, and the longer one's number.
        let mut tally = vec![(0, NO_PHRASE); self.words];
        for grown in 1..length {
            let goes_on = |at: usize| {
                let is_joined = self.breaks.get(at + grown) == Some(&false);
                (is_joined && phrases[at] != NO_PHRASE).then(|| (phrases[at] - 1, at as u32))
            };
            let places = Buckets::sort(distinct, phrases.len(), goes_on, workers)?;
            phrases.fill(NO_PHRASE);
            starts.clear();
            let next = |at: u32| self.tokens[at as usize + grown] as usize;
            places.each(workers, |_, places| {
                for &at in places {
                    tally[next(at)].0 += 1;
                }
                for &at in places {
                    let (count, number) = &mut tally[next(at)];
                    if *count >= min_count && *number == NO_PHRASE {
                        starts.push(at);
                        *number = starts.len() as u32;
                    }
                    phrases[at as usize] = *number;
                }
                for &at in places {
                    tally[next(at)] = (0, NO_PHRASE);
                }
            })?;
            distinct = starts.len();
        }
        Ok([phrases, starts])
    }
}
