//! The loops of lexperm: over tokens, pages and shuffles. Python owns options and wording.

mod bernstein;
pub mod counting;
pub mod counts;
pub mod design;
pub mod exact;
pub mod fixed_point;
pub mod g2;
pub mod problem;
#[cfg(feature = "python")]
mod py;
mod random;
pub mod richness;
pub mod sample;
pub mod scores;
mod search;
pub mod sequences;
pub mod simd;
pub mod tally;
#[cfg(test)]
mod testing;
pub mod text;
pub mod workers;
