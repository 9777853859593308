//! Gathers postings into the columns of a [`super::matrix::Counts`], each thread a band at a time.
//!
//! A first pass finds each column's length, and a second writes its entries.

use super::postings::{BAND, Block, for_each};
use crate::base::workers::{Interrupted, Workers};

/// The row of a unit that is not in the matrix.
pub const LEFT_OUT: u32 = u32::MAX;

/// The postings of some bands, and the matrix to be made of them.
pub struct Gathering<'a> {
    /// The postings.
    pub blocks: &'a [Block<&'a [u32]>],
    /// The number of columns.
    pub words: usize,
    /// Each unit's row, or [`LEFT_OUT`]. The rows rise as the units do.
    pub row_of: &'a [u32],
}

impl Gathering<'_> {
    /// Where each word's entries begin, then where the last one's end.
    pub fn starts(&self, workers: &Workers) -> Result<Vec<usize>, Interrupted> {
        let mut starts = vec![0; self.words + 1];
        workers.each(starts[1..].chunks_mut(BAND), |band, lengths| {
            let mut last_rows = [LEFT_OUT; BAND];
            self.for_each(band, |column, row, _| {
                lengths[column] += usize::from(last_rows[column] != row);
                last_rows[column] = row;
            });
        })?;
        for word in 0..self.words {
            starts[word + 1] += starts[word];
        }
        Ok(starts)
    }

    /// Writes the rows and the counts.
    pub fn fill(
        &self,
        starts: &[usize],
        [mut rows, mut counts]: [&mut [u32]; 2],
        workers: &Workers,
    ) -> Result<(), Interrupted> {
        let bands = (0..self.words).step_by(BAND).map(|first| {
            let starts = &starts[first..=self.words.min(first + BAND)];
            let own = ..starts[starts.len() - 1] - starts[0];
            (
                starts,
                rows.split_off_mut(own).expect("rows"),
                counts.split_off_mut(own).expect("counts"),
            )
        });
        workers.each(bands, |band, (starts, rows, counts)| {
            let mut ends: Vec<_> = starts.iter().map(|at| (at - starts[0], LEFT_OUT)).collect();
            self.for_each(band, |column, row, count| {
                let (end, last_row) = &mut ends[column];
                if *last_row == row {
                    counts[*end - 1] += count;
                } else {
                    (rows[*end], counts[*end]) = (row, count);
                    (*end, *last_row) = (*end + 1, row);
                }
            });
        })
    }

    #[inline(always)]
    fn for_each(&self, band: usize, mut visit: impl FnMut(usize, u32, u32)) {
        for_each(self.blocks, band, |column, unit, count| {
            let row = self.row_of[unit as usize];
            if row != LEFT_OUT {
                visit(column, row, count);
            }
        });
    }
}
