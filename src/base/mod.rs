//! What all parts of the core share: threads, instruction sets, random streams and searches.

pub(crate) mod bernstein;
pub(crate) mod memory;
pub(crate) mod random;
pub(crate) mod search;
pub mod simd;
#[cfg(test)]
pub(crate) mod testing;
pub mod workers;
