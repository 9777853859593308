//! Splits lines into cells, as Python's `csv` does when it is strict and skips initial spaces.

use std::mem::take;

use memchr::{memchr, memchr_iter, memchr2};

use super::Columns;
use crate::text::Strings;

/// Rows of any widths.
#[derive(Default)]
pub struct Grid {
    cells: Strings,
    /// For each row its first line, whether it has more, and the cells up to its end.
    rows: Vec<(i64, bool, usize)>,
}

impl Grid {
    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.rows.len()
    }

    /// A row's first line and its cells.
    pub fn row(&self, row: usize) -> (i64, impl ExactSizeIterator<Item = &str> + Clone) {
        let (line, _, end) = self.rows[row];
        let start = row.checked_sub(1).map_or(0, |before| self.rows[before].2);
        (line, (start..end).map(|cell| self.cells.get(cell)))
    }

    /// The rows that have a line end in a cell.
    pub fn of_several_lines(&self) -> Vec<usize> {
        (0..self.rows.len()).filter(|&row| self.rows[row].1).collect()
    }

    /// The rows from `first` but for empty lines, if each is as wide as the header, differs from
    /// it, surely has more than white space, and has none of the `odd` cells.
    pub fn columns(&self, first: usize, header: &[&str], odd: &[&str]) -> Option<Columns> {
        let mut table = Columns::default();
        table.columns.resize_with(header.len(), Strings::default);
        let is_visible = |c: char| c > ' ' && !c.is_whitespace();
        let mut may_be_odd = [false; 256];
        for cell in odd {
            may_be_odd[usize::from(cell.as_bytes()[0])] = true;
        }
        for (line, cells) in (first..self.n_rows()).map(|row| self.row(row)) {
            if cells.len() == 0 {
                continue;
            }
            if cells.len() != header.len()
                || cells.clone().eq(header.iter().copied())
                || !cells.clone().any(|cell| cell.contains(is_visible))
            {
                return None;
            }
            table.lines.push(line);
            for (column, cell) in table.columns.iter_mut().zip(cells) {
                if cell.bytes().next().is_some_and(|first| may_be_odd[usize::from(first)])
                    && odd.contains(&cell)
                {
                    return None;
                }
                column.push(cell);
            }
        }
        Some(table)
    }
}

/// Takes a table block by block.
pub struct Splitter {
    separator: u8,
    is_quoted: bool,
    /// The rows that are not handed out yet, and the cells of the open one.
    grid: Grid,
    /// The line on which the open row starts, and the current one.
    lines: (i64, i64),
    is_in_quotes: bool,
}

impl Splitter {
    /// Unless the cells may be quoted, a quotation mark is a mere character.
    pub fn new(separator: u8, is_quoted: bool) -> Self {
        assert!(separator.is_ascii());
        Self { separator, is_quoted, grid: Grid::default(), lines: (1, 1), is_in_quotes: false }
    }

    /// The line on which the open row starts.
    pub fn line(&self) -> i64 {
        self.lines.0
    }

    /// Whether the text so far ends inside a cell.
    pub fn is_in_quotes(&self) -> bool {
        self.is_in_quotes
    }

    /// The rows that end in these whole lines, up to any in which text follows a closing mark, and
    /// whether there was none such.
    pub fn split(&mut self, mut text: &str) -> (Grid, bool) {
        while !text.is_empty() {
            match self.step(text) {
                Some(rest) => text = rest,
                None => return (take(&mut self.grid), false),
            }
        }
        if self.grid.rows.is_empty() {
            return (Grid::default(), true);
        }
        let grid = take(&mut self.grid);
        let open = grid.rows[grid.n_rows() - 1].2..grid.cells.len();
        self.grid.cells = grid.cells.at(open).collect();
        self.grid.cells.write(grid.cells.unfinished());
        (grid, true)
    }

    /// Reads on to the end of a cell or to a quotation mark, and returns the rest.
    #[inline(always)]
    fn step<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let cells = &mut self.grid.cells;
        let rest = if self.is_in_quotes {
            let (inside, rest) = text.split_at(memchr(b'"', text.as_bytes()).unwrap_or(text.len()));
            cells.write(inside);
            self.lines.1 += memchr_iter(b'\n', inside.as_bytes()).count() as i64;
            let Some(rest) = rest.strip_prefix('"') else { return Some(rest) };
            if let Some(rest) = rest.strip_prefix('"') {
                cells.write("\"");
                return Some(rest);
            }
            self.is_in_quotes = false;
            cells.push("");
            rest
        } else if text.starts_with('\n')
            && cells.len() == self.grid.rows.last().map_or(0, |row| row.2)
        {
            text
        } else {
            let text = &text[text.bytes().take_while(|&byte| byte == b' ').count()..];
            if let Some(rest) = text.strip_prefix('"').filter(|_| self.is_quoted) {
                self.is_in_quotes = true;
                return Some(rest);
            }
            let (cell, rest) = text
                .split_at(memchr2(self.separator, b'\n', text.as_bytes()).unwrap_or(text.len()));
            cells.push(cell);
            rest
        };
        if rest.as_bytes().first() == Some(&self.separator) {
            return Some(&rest[1..]);
        }
        let (first, last) = self.lines;
        let rest = rest.strip_prefix('\n').or(rest.is_empty().then_some(rest))?;
        self.grid.rows.push((first, last > first, cells.len()));
        self.lines = (last + 1, last + 1);
        Some(rest)
    }
}
