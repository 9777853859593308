//! Many strings in one allocation.

use std::ops::Range;

use super::queue::Texts;

/// Strings that lie end to end, so that each takes 8 bytes beyond its text.
#[derive(Default)]
pub struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    /// The parts of a text up to each of `ends`, if those rise and cut no character.
    pub fn cut(text: &str, ends: Vec<usize>) -> Option<Self> {
        let is_sound = ends.is_sorted() && ends.iter().all(|&end| text.is_char_boundary(end));
        is_sound.then(|| Self { text: text.into(), ends })
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The string at a place.
    #[inline]
    pub fn get(&self, place: usize) -> &str {
        &self.text[self.start(place)..self.ends[place]]
    }

    /// The strings at some places, in order.
    pub fn at(&self, places: Range<usize>) -> impl ExactSizeIterator<Item = &str> {
        places.map(|place| self.get(place))
    }

    /// Adds a string at the end.
    #[inline]
    pub fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len());
    }

    /// Adds to the start of the string that the next [`Self::push`] completes.
    #[inline]
    pub fn write(&mut self, start: &str) {
        self.text.push_str(start);
    }

    /// What was written since the last [`Self::push`].
    pub fn unfinished(&self) -> &str {
        &self.text[self.start(self.len())..]
    }

    /// Removes all, and keeps the memory.
    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    /// The bytes before a place.
    #[inline]
    pub fn start(&self, place: usize) -> usize {
        place.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut all = Self::default();
        strings.into_iter().for_each(|string| all.push(string.as_ref()));
        all
    }
}

impl Texts for Strings {
    fn get(&self, place: usize) -> &str {
        self.get(place)
    }
}
