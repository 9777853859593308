//! Rules out most tokens as the start of any phrase, with three loads and no search.
//!
//! The phrases are dealt into 64 groups. For each of the first three places, a word has the bits
//! of the groups in which it fits there. A phrase can start only where the three share a bit.

const PLACES: usize = 3;
/// A slot with so many words lets most tokens through.
const WIDE: usize = 100;

pub struct Sieve(Vec<[u64; PLACES]>);

impl Sieve {
    pub fn new(words: usize, slots: &[&[u32]], mut phrases: Vec<&[u32]>) -> Self {
        // A group is as lax at each place as its laxest phrase, so like goes with like.
        let is_lax = |phrase: &[u32], place: usize| {
            phrase.get(place).is_none_or(|&slot| slots[slot as usize].len() >= WIDE)
        };
        phrases.sort_unstable_by_key(|&own| ([0, 1, 2].map(|place| is_lax(own, place)), own));
        let (mut of_slots, mut of_all) = (vec![[0; PLACES]; slots.len()], [0; PLACES]);
        for (number, phrase) in phrases.iter().enumerate() {
            let group = 1 << (number * 64 / phrases.len());
            for place in 0..PLACES {
                let bits = phrase.get(place).map(|&slot| &mut of_slots[slot as usize]);
                bits.unwrap_or(&mut of_all)[place] |= group;
            }
        }
        let mut of_words = vec![of_all; words];
        for (slot, bits) in slots.iter().zip(of_slots).filter(|(_, bits)| *bits != [0; PLACES]) {
            for &word in *slot {
                of_words[word as usize].iter_mut().zip(bits).for_each(|(own, new)| *own |= new);
            }
        }
        Self(of_words)
    }

    /// False only if no phrase starts at this token.
    #[inline]
    pub fn passes(&self, tokens: &[u32], at: usize) -> bool {
        let word = |place: usize| tokens[(at + place).min(tokens.len() - 1)] as usize;
        (0..PLACES).fold(u64::MAX, |groups, place| groups & self.0[word(place)][place]) != 0
    }
}
