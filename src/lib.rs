//! The loops of lexperm: over tokens, pages and shuffles. Python owns options and wording.

#[cfg(feature = "python")]
mod py;
pub mod text;
pub mod workers;
