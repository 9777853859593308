//! Independent, portable random streams, named by a seed and a number.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The generator of one stream. Each block of shuffles has the stream of its own number.
pub fn stream(seed: u64, number: u64) -> Xoshiro256PlusPlus {
    // Mixing twice keeps neighbouring seeds and neighbouring numbers from sharing state.
    let mix = |x| SplitMix64::seed_from_u64(x).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(mix(mix(seed) ^ number))
}
