//! The loops of lexperm: over tokens, pages and shuffles. Python owns options and wording.

pub mod annotated;
pub mod base;
pub mod counts;
pub mod exact;
pub mod model;
#[cfg(feature = "python")]
mod py;
pub mod rows;
pub mod sample;
pub mod sequences;
pub mod table;
pub mod text;
pub mod trend;
