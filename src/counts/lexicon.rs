//! Puts the words of several vocabularies into one alphabetical list.

use crate::base::workers::{Interrupted, Workers};

/// The bytes of a word that its key holds.
const START: usize = 11;
const WORDS_PER_TASK: usize = 1 << 15;

/// A word's first bytes, its length as far as they show it, and its place in the lowest 32 bits.
/// These settle most comparisons without following a pointer.
fn key(word: &str, place: usize) -> u128 {
    let (mut bytes, shown) = ([0; 16], word.len().min(START));
    bytes[..shown].copy_from_slice(&word.as_bytes()[..shown]);
    bytes[START] = word.len().min(START + 1) as u8;
    u128::from_be_bytes(bytes) | place as u128
}

/// Where each distinct word first stands, in the order of code points; and each word's number in
/// that list.
pub fn alphabetical(words: &[&str], workers: &Workers) -> Result<[Vec<u32>; 2], Interrupted> {
    let word = |key: u128| words[key as u32 as usize];
    let order = |a: u128, b: u128| {
        let is_cut = usize::from((a >> 32) as u8) > START;
        let by_start = (a >> 32).cmp(&(b >> 32));
        if is_cut { by_start.then_with(|| word(a).cmp(word(b))) } else { by_start }
    };
    let mut keys = vec![0; words.len()];
    workers.each(keys.chunks_mut(WORDS_PER_TASK), |task, keys| {
        for (own, place) in keys.iter_mut().zip(task * WORDS_PER_TASK..) {
            *own = key(words[place], place);
        }
    })?;
    workers.sort(&mut keys, |&a, &b| order(a, b).then(a.cmp(&b)));
    let mut are_first = vec![true; keys.len()];
    workers.each(are_first.chunks_mut(WORDS_PER_TASK), |task, are_first| {
        for (is_first, at) in are_first.iter_mut().zip(task * WORDS_PER_TASK..) {
            *is_first = at == 0 || order(keys[at - 1], keys[at]).is_ne();
        }
    })?;
    let (mut firsts, mut numbers, mut count) = (vec![0; keys.len() + 1], vec![0; keys.len()], 0);
    for (&key, is_first) in keys.iter().zip(are_first) {
        // Without a branch, whose wrong guesses would keep the scattered writes from overlapping.
        firsts[count] = key as u32;
        count += usize::from(is_first);
        numbers[key as u32 as usize] = count as u32 - 1;
    }
    firsts.truncate(count);
    Ok([firsts, numbers])
}
