//! Measures of how varied a stretch of tokens is.

use crate::base::workers::{Interrupted, Workers};

const TASKS: usize = 1024;
/// A factor of MTLD ends once its type-token ratio is at most 18/25 = 0.72.
const FACTOR: (usize, usize) = (18, 25);

/// What to find in a stretch. All but MTLD are whole numbers, which can be tested exactly.
#[derive(Clone, Copy)]
pub enum Measure {
    /// The distinct words.
    Types,
    /// The words that occur once.
    Hapaxes,
    /// The ordered pairs of tokens that are the same word: the numerator of Yule's K.
    Repeats,
    /// The distinct words, summed over every window of this length: the numerator of MATTR.
    WindowTypes(usize),
    /// The measure of textual lexical diversity, which is infinite if no word repeats.
    Mtld,
}

/// The measure of each (first token, end) span.
pub fn measure(
    tokens: &[u32],
    words: usize,
    spans: &[[usize; 2]],
    measure: Measure,
    workers: &Workers,
) -> Result<Vec<f64>, Interrupted> {
    let batch = spans.len().div_ceil(TASKS).max(1);
    let states = workers.fold(
        spans.len().div_ceil(batch),
        || (Seen(vec![0; words]), Vec::new()),
        |(seen, found), task| {
            for (unit, &[start, end]) in spans.iter().enumerate().skip(task * batch).take(batch) {
                found.push((unit, seen.measure(&tokens[start..end], measure)));
            }
        },
    )?;
    let mut values = vec![0.0; spans.len()];
    for (unit, value) in states.into_iter().flat_map(|(_, found)| found) {
        values[unit] = value;
    }
    Ok(values)
}

/// A count for each word, which is all zeros between two measurements.
struct Seen(Vec<u32>);

impl Seen {
    fn measure(&mut self, text: &[u32], measure: Measure) -> f64 {
        let earlier = text.iter().map(|&word| self.add(word));
        let value = match measure {
            Measure::Types => earlier.filter(|&seen| seen == 0).count() as f64,
            Measure::Hapaxes => {
                earlier.map(|seen| i64::from(seen == 0) - i64::from(seen == 1)).sum::<i64>() as f64
            }
            Measure::Repeats => 2.0 * earlier.map(u64::from).sum::<u64>() as f64,
            Measure::WindowTypes(window) => self.window_types(text, window) as f64,
            Measure::Mtld => {
                let (forward, backward) =
                    (self.factors(text.iter()), self.factors(text.iter().rev()));
                f64::midpoint(text.len() as f64 / forward, text.len() as f64 / backward)
            }
        };
        self.forget(text);
        value
    }

    /// Counts a token, and returns how often its word was seen before.
    fn add(&mut self, word: u32) -> u32 {
        self.0[word as usize] += 1;
        self.0[word as usize] - 1
    }

    fn forget<'a>(&mut self, text: impl IntoIterator<Item = &'a u32>) {
        text.into_iter().for_each(|&word| self.0[word as usize] = 0);
    }

    fn window_types(&mut self, text: &[u32], window: usize) -> u64 {
        let (mut types, mut sum) = (0, 0);
        for (at, &word) in text.iter().enumerate() {
            types += u64::from(self.add(word) == 0);
            if let Some(first) = (at + 1).checked_sub(window) {
                sum += types;
                let leaving = &mut self.0[text[first] as usize];
                *leaving -= 1;
                types -= u64::from(*leaving == 0);
            }
        }
        sum
    }

    /// The full factors, and the share of its way to 0.72 that the last one has come.
    fn factors<'a>(&mut self, text: impl Iterator<Item = &'a u32> + Clone) -> f64 {
        let mut behind = text.clone();
        let (mut full, mut types, mut length) = (0_u64, 0, 0);
        for &word in text {
            types += usize::from(self.add(word) == 0);
            length += 1;
            if types * FACTOR.1 <= length * FACTOR.0 {
                self.forget(behind.by_ref().take(length));
                (full, types, length) = (full + 1, 0, 0);
            }
        }
        self.forget(behind);
        let partial = ((length - types) * FACTOR.1) as f64;
        full as f64 + partial / (length.max(1) * (FACTOR.1 - FACTOR.0)) as f64
    }
}
