//! A hash table from short texts to numbers, which one load answers and all threads extend.
//!
//! A slot holds its key, so no pointer is followed. The top bits of the hash give the slot, so
//! the same share of any two tables holds the same keys, and a thread can merge a share alone.

use std::hash::BuildHasher;
use std::iter::repeat_n;
use std::mem::take;
use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use foldhash::HashMap;
use foldhash::fast::RandomState;

use crate::base::memory;
use crate::base::simd::prefetch;
use crate::base::workers::Crew;

/// The value of a key that is not there.
pub const ABSENT: u32 = u32::MAX;
/// A text whose keys are read in place has so many bytes from the start of each.
pub const PADDING: usize = size_of::<Short>();
/// The longest key that a slot holds: 28 Latin letters, or 14 Cyrillic ones.
const INLINE: usize = 28;
const SHARES: usize = 64;
const FEWEST_SLOTS: usize = 16 * SHARES;
/// Below this, moving keys costs more than their memory.
const SMALL_SLOTS: usize = 1 << 15;

const _: () = assert!(cfg!(target_endian = "little"), "keys are read as words and as lanes");

/// Keeps anyone from writing a text whose words all collide.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// A text padded with zeros. In a slot, the upper half of the last word is the value.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Short([u64; 4]);

impl Short {
    const EMPTY: Self = Self([0, 0, 0, (ABSENT as u64) << 32]);

    /// Ones for the bytes of a key. If they are too many it has none, like no key in a table.
    #[inline(always)]
    fn mask(length: usize) -> &'static Self {
        static MASKS: [Short; INLINE + 2] = {
            let (mut masks, mut length) = ([Short([0; 4]); _], 1);
            while length <= INLINE {
                masks[length] = masks[length - 1];
                masks[length].0[(length - 1) / 8] |= 0xff << ((length - 1) % 8 * 8);
                length += 1;
            }
            masks
        };
        &MASKS[length.min(INLINE + 1)]
    }

    #[inline(always)]
    fn new(bytes: &[u8; 32], length: usize) -> Self {
        let mut key = *Self::mask(length);
        for (mask, &word) in key.0.iter_mut().zip(bytes.as_chunks().0) {
            *mask &= u64::from_le_bytes(word);
        }
        key
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S) -> u32x8<S> {
        u32x8::from_slice(simd, bytemuck::cast_slice(&self.0))
    }

    #[inline(always)]
    fn value(&self) -> u32 {
        (self.0[3] >> 32) as u32
    }

    #[inline(always)]
    fn with_value(mut self, value: u32) -> Self {
        self.0[3] = u64::from(self.0[3] as u32) | u64::from(value) << 32;
        self
    }

    /// Whether a search for `key` ends at this slot.
    #[inline(always)]
    fn answers(&self, key: &Self) -> bool {
        const KEY: [u64; 4] = [u64::MAX, u64::MAX, u64::MAX, u32::MAX as u64];
        (0..4).fold(0, |differences, i| differences | (self.0[i] ^ key.0[i]) & KEY[i]) == 0
            || self.value() == ABSENT
    }
}

/// Bytes that are not empty and do not end in a zero.
pub enum Key {
    Short(Short),
    Long(Box<[u8]>),
}

impl Key {
    #[inline]
    pub fn new(start: &[u8], end: &[u8]) -> Self {
        let length = start.len() + end.len();
        if length > INLINE {
            return Self::Long([start, end].concat().into());
        }
        let mut bytes = [0; _];
        bytes[..start.len()].copy_from_slice(start);
        bytes[start.len()..length].copy_from_slice(end);
        Self::Short(Short::new(&bytes, length))
    }

    /// The first `length` bytes of a text that has [`PADDING`].
    #[inline(always)]
    pub fn padded(text: &[u8], length: usize) -> Self {
        if length > INLINE {
            return Self::Long(text[..length].into());
        }
        Self::Short(Short::new(text.first_chunk().expect("padding"), length))
    }
}

/// Finds the slot at which the search for a key starts.
#[derive(Clone, Copy)]
struct Homes {
    seeds: [u64; 3],
    shift: u32,
}

impl Homes {
    fn among(slots: usize) -> Self {
        Self { seeds: [0, 1, 2].map(|n| HASHER.hash_one(n) | 1), shift: u64::BITS - slots.ilog2() }
    }

    #[inline(always)]
    fn of(self, &Short(words): &Short) -> usize {
        // Most keys are shorter than half a slot, so the other half gets the cheaper mixing.
        let seeds = self.seeds;
        let left = (words[0] ^ seeds[0]).wrapping_add(words[2].wrapping_mul(seeds[1]));
        let last = u64::from(words[3] as u32).wrapping_mul(seeds[2]);
        let right = (words[1] ^ 0x9e37_79b9_7f4a_7c15).wrapping_add(last);
        let product = u128::from(left) * u128::from(right);
        let hash = product as u64 ^ (product >> 64) as u64;
        (hash >> self.shift) as usize
    }
}

pub struct Table {
    slots: Vec<Short>,
    homes: Homes,
    n_short: usize,
    long: Vec<HashMap<Box<[u8]>, u32>>,
}

impl Default for Table {
    fn default() -> Self {
        Self {
            slots: vec![Short::EMPTY; FEWEST_SLOTS],
            homes: Homes::among(FEWEST_SLOTS),
            n_short: 0,
            long: vec![HashMap::default(); SHARES],
        }
    }
}

impl Table {
    pub fn len(&self) -> usize {
        self.n_short + self.long.iter().map(HashMap::len).sum::<usize>()
    }

    /// The value of each span of a padded text, or [`ABSENT`] for any that is long.
    ///
    /// The slots of many keys are asked for at once, so that their memory comes in parallel.
    #[inline(always)]
    pub fn get_short<S: Simd>(&self, simd: S, text: &[u8], spans: &[[u32; 2]], values: &mut [u32]) {
        const AT_ONCE: usize = 128;
        let (slots, homes) = (&self.slots[..], self.homes);
        let (mut keys, mut places) = ([Short::default(); AT_ONCE], [0; AT_ONCE]);
        let mut strays = [0; AT_ONCE];
        for (spans, values) in spans.chunks(AT_ONCE).zip(values.chunks_mut(AT_ONCE)) {
            for ((&[start, end], key), place) in spans.iter().zip(&mut keys).zip(&mut places) {
                let bytes = &text[start as usize..start as usize + PADDING];
                let lanes =
                    u32x8::from_slice(simd, &bytemuck::pod_read_unaligned::<[u32; 8]>(bytes));
                let mask = Short::mask((end - start) as usize).lanes(simd);
                (lanes & mask).store_slice(bytemuck::cast_slice_mut(&mut key.0));
                *place = homes.of(key);
                prefetch(slots.as_ptr().wrapping_add(*place));
            }
            // Which keys are away from home is too random for a branch.
            let mut count = 0;
            for (number, ((key, &place), value)) in
                keys.iter().zip(&places).zip(&mut *values).enumerate()
            {
                let slot = &slots[place];
                let is_home = slot.lanes(simd).simd_eq(key.lanes(simd)).to_bitmask() & 0x7f == 0x7f;
                (*value, strays[count % AT_ONCE]) = (slot.value(), number);
                count += usize::from(!is_home);
            }
            for &number in &strays[..count] {
                values[number] = self.get_from(places[number], &keys[number]);
            }
        }
    }

    /// The same for keys of any length.
    pub fn get_each(&self, level: Level, text: &[u8], spans: &[[u32; 2]], values: &mut [u32]) {
        dispatch!(level, simd => self.get_short(simd, text, spans, values));
        for (&[start, end], value) in spans.iter().zip(values) {
            if (end - start) as usize > INLINE {
                *value = self.get_long(&text[start as usize..end as usize]);
            }
        }
    }

    fn get_long(&self, key: &[u8]) -> u32 {
        self.long[share_of(key)].get(key).copied().unwrap_or(ABSENT)
    }

    #[inline(always)]
    fn get_from(&self, home: usize, key: &Short) -> u32 {
        self.slots[self.find(home, key)].value()
    }

    #[inline(always)]
    pub fn get(&self, key: &Key) -> u32 {
        match key {
            Key::Short(key) => self.get_from(self.homes.of(key), key),
            Key::Long(key) => self.get_long(key),
        }
    }

    /// Adds a key, unless it is there.
    #[inline]
    pub fn insert(&mut self, key: Key, value: u32) {
        match key {
            Key::Short(key) => {
                if slots_for(self.n_short + 1) > self.slots.len() {
                    let factor = if self.slots.len() < SMALL_SLOTS { 4 } else { 2 };
                    self.grow(factor * self.slots.len(), &Crew::default());
                }
                self.insert_short(key.with_value(value));
            }
            Key::Long(key) => _ = self.long[share_of(&key)].entry(key).or_insert(value),
        }
    }

    /// Adds the new keys of `others`, each with `value` of its table's number and its old value.
    pub fn absorb(
        &mut self,
        others: &[&Self],
        crew: &Crew,
        value: impl Fn(usize, u32) -> u32 + Sync,
    ) {
        let needed =
            slots_for(self.n_short + others.iter().map(|other| other.n_short).sum::<usize>());
        if needed > self.slots.len() {
            self.grow(needed.next_power_of_two(), crew);
        }
        let slots: Vec<_> = others.iter().map(|other| &other.slots[..]).collect();
        self.absorb_slots(&slots, crew, &value);
        if others.iter().all(|other| other.len() == other.n_short) {
            return;
        }
        crew.each(self.long.iter_mut().enumerate(), |(share, long)| {
            for (number, other) in others.iter().enumerate() {
                for (key, &old) in &other.long[share] {
                    long.entry(key.clone()).or_insert_with(|| value(number, old));
                }
            }
        });
    }

    /// Removes all, and leaves room for as many.
    pub fn clear(&mut self) {
        let size = slots_for(take(&mut self.n_short)).next_power_of_two().max(FEWEST_SLOTS);
        self.slots.clear();
        self.slots.resize(size, Short::EMPTY);
        self.homes = Homes::among(size);
        self.long.iter_mut().for_each(HashMap::clear);
    }

    #[inline(always)]
    fn find(&self, mut at: usize, key: &Short) -> usize {
        while !self.slots[at].answers(key) {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    #[inline]
    fn insert_short(&mut self, slot: Short) {
        let at = self.find(self.homes.of(&slot), &slot);
        self.n_short += fill(&mut self.slots[at], slot);
    }

    #[inline(never)]
    fn grow(&mut self, size: usize, crew: &Crew) {
        let old = take(&mut self.slots);
        memory::extend(&mut self.slots, &[size / SHARES; SHARES], crew, |_, room| {
            room.extend(repeat_n(Short::EMPTY, size / SHARES));
        });
        (self.homes, self.n_short) = (Homes::among(size), 0);
        self.absorb_slots(&[&old], crew, &|_, value| value);
    }

    fn absorb_slots(
        &mut self,
        others: &[&[Short]],
        crew: &Crew,
        value: &(impl Fn(usize, u32) -> u32 + Sync),
    ) {
        const AT_ONCE: usize = 64;
        let (size, homes) = (self.slots.len() / SHARES, self.homes);
        let outcomes = crew.each(self.slots.chunks_mut(size).enumerate(), |(share, slots)| {
            let (mut added, mut strays) = (0, Vec::new());
            let mut filled = [(0, &Short::EMPTY); AT_ONCE];
            for (number, other) in others.iter().enumerate() {
                let other = &other[share * other.len() / SHARES..][..other.len() / SHARES];
                for some in other.chunks(AT_ONCE) {
                    let mut count = 0;
                    for slot in some {
                        filled[count % AT_ONCE].1 = slot;
                        count += usize::from(slot.value() != ABSENT);
                    }
                    for (home, slot) in &mut filled[..count] {
                        *home = homes.of(slot).wrapping_sub(share * size);
                        prefetch(slots.as_ptr().wrapping_add(*home));
                    }
                    for &(home, slot) in &filled[..count] {
                        let slot = slot.with_value(value(number, slot.value()));
                        match slots.iter_mut().skip(home).find(|own| own.answers(&slot)) {
                            Some(own) => added += fill(own, slot),
                            // It was pushed past the end of a share, there or here.
                            None => strays.push(slot),
                        }
                    }
                }
            }
            (added, strays)
        });
        for (added, strays) in outcomes {
            self.n_short += added;
            for slot in strays {
                self.insert_short(slot);
            }
        }
    }
}

/// Writes to a slot if it is empty, and returns how many keys that added.
#[inline(always)]
fn fill(slot: &mut Short, content: Short) -> usize {
    let is_empty = slot.value() == ABSENT;
    if is_empty {
        *slot = content;
    }
    is_empty.into()
}

/// In a fuller table, too many keys lie away from home.
fn slots_for(keys: usize) -> usize {
    keys + keys * 2 / 3
}

fn share_of(key: &[u8]) -> usize {
    HASHER.hash_one(key) as usize % SHARES
}
