//! The loops over the rows of a finished table.

pub mod ranking;
pub mod rows;
