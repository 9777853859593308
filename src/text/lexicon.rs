//! The numbers of the forms, and the tokens of each distinct piece of text, in one table.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::batch::Output;
use super::letters::is_small_letter;
use super::strings::Strings;
use super::table::{ABSENT, Key, Table};
use super::watch::Garbled;
use crate::base::memory::Room;
use crate::base::workers::Crew;

/// A value below this is the form of a piece that is one token and leaves no gap. Any other is a
/// [`Phrase`].
pub const PHRASE: u32 = 1 << 31;
/// Set in the gap of a phrase's last token.
pub const LAST: u8 = 0x80;
/// Beyond so many pieces that are no forms, or tokens in phrases, the lexicon forgets them all.
const MOST_PIECES: usize = if cfg!(test) { 5_000 } else { 2_000_000 };
const MOST_PHRASE_TOKENS: usize = 8 * MOST_PIECES;

/// A piece with any number of tokens.
#[derive(Clone, Copy)]
pub struct Phrase {
    /// Where its tokens start in [`Lexicon::phrases`], if it has any.
    pub first: Option<usize>,
    pub gap_after: u8,
}

impl Phrase {
    #[inline(always)]
    pub fn of(value: u32) -> Self {
        let first = ((value - PHRASE) as usize >> 3).checked_sub(1);
        Self { first, gap_after: value as u8 & 7 }
    }

    pub fn value(self) -> u32 {
        PHRASE + (self.first.map_or(0, |first| first as u32 + 1) << 3) + u32::from(self.gap_after)
    }
}

/// What is known of all text so far, or what one draft adds to that.
#[derive(Default)]
pub struct Lexicon {
    /// In the order of their first appearance.
    pub forms: Strings,
    pub table: Table,
    pub phrases: Output,
    /// The table lacks the forms until they are needed again.
    is_forgotten: bool,
}

/// Whether a piece is its own only token under any rules. Its key then serves the form too.
#[inline]
pub fn is_own_form(piece: &str, garbled: &Garbled) -> bool {
    !piece.is_empty()
        && (piece.bytes().all(|byte| byte.is_ascii_lowercase())
            || piece.chars().all(is_small_letter) && !garbled.is_in(piece))
}

/// Any other form's key ends in a byte that no text has.
#[inline]
pub fn key_of_form(form: &str, garbled: &Garbled) -> Key {
    Key::new(form.as_bytes(), if is_own_form(form, garbled) { &[] } else { &[0xff] })
}

impl Lexicon {
    /// The number of `form`, which is the next free one if the form is new.
    pub fn id(&mut self, form: &str, garbled: &Garbled) -> u32 {
        self.recall_forms(garbled);
        let key = key_of_form(form, garbled);
        match self.table.get(&key) {
            ABSENT => self.add_form(key, form, 0),
            id => id,
        }
    }

    /// Numbers a new form, in a lexicon that goes on from `earlier` ones.
    #[inline]
    pub fn add_form(&mut self, key: Key, form: &str, earlier: usize) -> u32 {
        let id = earlier + self.forms.len();
        assert!(id < PHRASE as usize, "memory runs out before numbers do");
        self.forms.push(form);
        self.table.insert(key, id as u32);
        id as u32
    }

    /// Frees all but the forms.
    pub fn forget(&mut self) {
        (self.table, self.phrases, self.is_forgotten) = (Table::default(), Output::default(), true);
    }

    /// Bounds the memory for pieces, and makes sure that the table has every form.
    pub fn tidy(&mut self, garbled: &Garbled) {
        if self.table.len() > self.forms.len() + MOST_PIECES
            || self.phrases.batch.tokens.len() > MOST_PHRASE_TOKENS
        {
            self.forget();
        }
        self.recall_forms(garbled);
    }

    /// Starts afresh, and keeps the memory.
    pub fn clear(&mut self) {
        self.forms.clear();
        self.table.clear();
        self.phrases.clear();
    }

    /// Takes in what some drafts have learned, each of them knowing nothing of the others.
    pub fn merge(&mut self, additions: &[&Self], crew: &Crew) -> Renumbering {
        let numbers = self.number(additions, crew);
        let mut shifts = vec![0];
        for addition in additions {
            shifts.push(shifts[shifts.len() - 1] + addition.phrases.batch.tokens.len());
        }
        if shifts[additions.len()] > 0 {
            let phrases: Vec<_> = additions.iter().map(|addition| &addition.phrases).collect();
            self.phrases.append(&phrases, crew, |draft, ids, room| numbers.write(draft, ids, room));
        }
        let tables: Vec<_> = additions.iter().map(|addition| &addition.table).collect();
        self.table.absorb(&tables, crew, |draft, value| {
            if value < PHRASE {
                return numbers.of(draft, value);
            }
            let phrase = Phrase::of(value);
            Phrase { first: phrase.first.map(|first| first + shifts[draft]), ..phrase }.value()
        });
        numbers
    }

    /// Numbers the drafts' new forms in order, each where it first appears.
    fn number(&mut self, additions: &[&Self], crew: &Crew) -> Renumbering {
        let mut ids: Vec<Vec<u32>> = Vec::with_capacity(additions.len());
        let known = self.forms.len() as u32;
        for (addition, repeats) in additions.iter().zip(repeats(additions, crew)) {
            let mut own = Vec::with_capacity(repeats.len());
            for (place, repeat) in repeats.into_iter().enumerate() {
                own.push(if let Some((draft, place)) = repeat {
                    ids[draft as usize][place as usize]
                } else {
                    self.forms.push(addition.forms.get(place));
                    self.forms.len() as u32 - 1
                });
            }
            ids.push(own);
        }
        Renumbering { known, ids }
    }

    fn recall_forms(&mut self, garbled: &Garbled) {
        if std::mem::take(&mut self.is_forgotten) {
            for (form, id) in self.forms.at(0..self.forms.len()).zip(0..) {
                self.table.insert(key_of_form(form, garbled), id);
            }
        }
    }
}

/// For each new form of each draft, an earlier draft that has it too, and its place there.
fn repeats(additions: &[&Lexicon], crew: &Crew) -> Vec<Vec<Option<(u32, u32)>>> {
    let mut repeats: Vec<_> =
        additions.iter().map(|addition| vec![None; addition.forms.len()]).collect();
    if additions.len() < 2 {
        return repeats;
    }
    let (hasher, groups) = (RandomState::default(), 4 * crew.size());
    let grouped = crew.each(additions, |Lexicon { forms, .. }| {
        let mut grouped = vec![Vec::new(); groups];
        for (form, place) in forms.at(0..forms.len()).zip(0..) {
            let hash = hasher.hash_one(form);
            grouped[(hash >> 32) as usize % groups].push((hash, place));
        }
        grouped
    });
    let form = |(draft, place): (u32, u32)| additions[draft as usize].forms.get(place as usize);
    let found = crew.each(0..groups, |group| {
        let size = grouped.iter().map(|draft| draft[group].len()).sum();
        let (mut firsts, mut found) = (HashTable::with_capacity(size), Vec::new());
        for (forms, draft) in grouped.iter().zip(0..) {
            for &(hash, place) in &forms[group] {
                let is_same = |&first: &_| form(first) == form((draft, place));
                match firsts.entry(hash, is_same, |&first| hasher.hash_one(form(first))) {
                    Entry::Occupied(first) => found.push(((draft, place), *first.get())),
                    Entry::Vacant(room) => _ = room.insert((draft, place)),
                }
            }
        }
        found
    });
    for ((draft, place), first) in found.into_iter().flatten() {
        repeats[draft as usize][place as usize] = Some(first);
    }
    repeats
}

/// From the numbers that drafts gave their new forms to the final ones.
pub struct Renumbering {
    known: u32,
    ids: Vec<Vec<u32>>,
}

impl Renumbering {
    #[inline(always)]
    fn of(&self, draft: usize, id: u32) -> u32 {
        id.checked_sub(self.known).map_or(id, |new| self.ids[draft][new as usize])
    }

    /// The first draft has the final numbers, and most stretches of the others have no new form.
    pub fn write(&self, draft: usize, ids: &[u32], room: &mut Room<u32>) {
        if draft == 0 {
            return room.extend(ids.iter().copied());
        }
        let (stretches, rest) = ids.as_chunks::<16>();
        for stretch in stretches {
            if stretch.iter().fold(0, |most, &id| id.max(most)) >= self.known {
                room.extend(stretch.iter().map(|&id| self.of(draft, id)));
            } else {
                room.extend(stretch.iter().copied());
            }
        }
        room.extend(rest.iter().map(|&id| self.of(draft, id)));
    }
}
