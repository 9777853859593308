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
    let (mut firsts, mut numbers) = (Vec::new(), vec![0; words.len()]);
    for same in keys.chunk_by(|&a, &b| order(a, b).is_eq()) {
        for &key in same {
            numbers[key as u32 as usize] = firsts.len() as u32;
        }
        firsts.push(same[0] as u32);
    }
    Ok([firsts, numbers])
}
