//! Numbers distinct words in the order of their first appearance.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::strings::Strings;

/// All words lie in one string, so that millions of them take about 15 bytes each beyond their text.
#[derive(Default)]
pub struct Vocabulary {
    words: Strings,
    ids: HashTable<u32>,
    hasher: RandomState,
}

impl Vocabulary {
    /// The number of `word`, which is the next free one if the word is new.
    pub fn id(&mut self, word: &str) -> u32 {
        let Self { words, ids, hasher } = self;
        let hash = hasher.hash_one(word);
        if let Some(&id) = ids.find(hash, |&id| words.get(id as usize) == word) {
            return id;
        }
        let id = u32::try_from(words.len()).expect("memory runs out before numbers do");
        words.push(word);
        ids.insert_unique(hash, id, |&id| hasher.hash_one(words.get(id as usize)));
        id
    }

    /// Makes room for so many words in all, which spares hashing them again as the table grows.
    pub fn reserve(&mut self, size: usize) {
        let Self { words, ids, hasher } = self;
        ids.reserve(size.saturating_sub(ids.len()), |&id| hasher.hash_one(words.get(id as usize)));
    }

    /// The words numbered `first` and above, in order.
    pub fn words(&self, first: usize) -> impl ExactSizeIterator<Item = &str> {
        self.words.at(first..self.words.len())
    }

    pub(super) fn strings(&self) -> &Strings {
        &self.words
    }
}
