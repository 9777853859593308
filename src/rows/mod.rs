//! From the text of a table to its columns, with no Python object for a cell.
//!
//! An empty cell is a missing value. What is irregular is left to the caller, who words the errors.

mod delimited;
mod records;

pub use delimited::{Grid, Splitter};
pub use records::{RAW, columns_of_records};

use crate::text::Strings;

/// Consecutive rows of a table.
#[derive(Default)]
pub struct Columns {
    /// The line on which each row starts.
    pub lines: Vec<i64>,
    /// Each has a cell for each row.
    pub columns: Vec<Strings>,
}
