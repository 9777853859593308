//! Bindings of the rows and columns of tables.

use std::sync::Arc;

use numpy::PyReadonlyArray1 as Array;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyList, PyType};

use super::texts::{Text, Texts};
use crate::rows::{self, Columns};
use crate::text::Strings;

/// The lines as native 64-bit integers, and the columns.
type Table<'py> = (Bound<'py, PyBytes>, Vec<Cells>);

fn table(py: Python<'_>, Columns { lines, columns }: Columns) -> Table<'_> {
    let columns = columns.into_iter().map(|column| Cells(Arc::new(column)));
    (PyBytes::new(py, bytemuck::cast_slice(&lines)), columns.collect())
}

#[pyclass(frozen, sequence, module = "lexperm._core")]
struct Cells(Arc<Strings>);

#[pymethods]
impl Cells {
    #[new]
    fn new(cells: Vec<Option<Text>>) -> Self {
        Self(Arc::new(cells.iter().map(|cell| cell.as_ref().map_or("", Text::as_str)).collect()))
    }

    #[staticmethod]
    fn from_arrow(offsets: Array<i64>, data: Array<u8>) -> PyResult<Self> {
        let (offsets, data) = (offsets.as_slice()?, data.as_slice()?);
        let strings = offsets.split_first().and_then(|(&first, ends)| {
            let bytes = data.get(first as usize..*offsets.last()? as usize)?;
            let ends = ends.iter().map(|&end| end.wrapping_sub(first) as usize);
            Strings::cut(simdutf8::basic::from_utf8(bytes).ok()?, ends.collect())
        });
        let strings =
            strings.ok_or_else(|| PyValueError::new_err("a column is not valid UTF-8"))?;
        Ok(Self(Arc::new(strings)))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __getitem__(&self, row: usize) -> PyResult<&str> {
        (row < self.0.len()).then(|| self.0.get(row)).ok_or_else(|| PyIndexError::new_err(row))
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyList>,))> {
        Ok((py.get_type::<Self>(), (self.to_list(py)?,)))
    }

    fn to_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.at(0..self.0.len()).map(|cell| (!cell.is_empty()).then_some(cell)))
    }

    fn empty_rows(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&row| self.0.start(row) == self.0.start(row + 1)).collect()
    }

    fn any_starts_with(&self, start: &str) -> bool {
        self.0.at(0..self.0.len()).any(|cell| cell.starts_with(start))
    }

    fn texts(&self) -> Texts {
        Texts { all: self.0.clone(), places: 0..self.0.len() }
    }
}

#[pyclass(frozen, sequence)]
struct Grid(rows::Grid);

#[pymethods]
impl Grid {
    fn __len__(&self) -> usize {
        self.0.n_rows()
    }

    fn rows(&self, start: usize, stop: usize) -> Vec<(i64, Vec<&str>)> {
        let rows = (start..stop.min(self.0.n_rows())).map(|row| self.0.row(row));
        rows.map(|(line, cells)| (line, cells.collect())).collect()
    }

    fn of_several_lines(&self) -> Vec<usize> {
        self.0.of_several_lines()
    }

    fn columns<'py>(
        &self,
        py: Python<'py>,
        first: usize,
        header: Vec<Text>,
        odd: Vec<PyBackedStr>,
    ) -> Option<Table<'py>> {
        let header: Vec<_> = header.iter().map(Text::as_str).collect();
        let odd: Vec<&str> = odd.iter().map(AsRef::as_ref).collect();
        py.detach(|| self.0.columns(first, &header, &odd)).map(|columns| table(py, columns))
    }
}

#[pyclass]
struct Splitter(rows::Splitter);

#[pymethods]
impl Splitter {
    #[new]
    fn new(separator: char, is_quoted: bool) -> Self {
        Self(rows::Splitter::new(separator as u8, is_quoted))
    }

    fn split(&mut self, py: Python<'_>, lines: Text) -> (Grid, bool) {
        let (grid, is_sound) = py.detach(|| self.0.split(lines.as_str()));
        (Grid(grid), is_sound)
    }

    fn line(&self) -> i64 {
        self.0.line()
    }

    fn is_in_quotes(&self) -> bool {
        self.0.is_in_quotes()
    }
}

#[pyfunction]
fn columns_of_records(
    py: Python<'_>,
    lines: Text,
    first_line: i64,
) -> Option<(Vec<String>, Table<'_>)> {
    let (names, columns) = py.detach(|| rows::columns_of_records(lines.as_str(), first_line))?;
    Some((names.at(0..names.len()).map(String::from).collect(), table(py, columns)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("RAW", rows::RAW)?;
    module.add_class::<Cells>()?;
    module.add_class::<Grid>()?;
    module.add_class::<Splitter>()?;
    module.add_function(wrap_pyfunction!(columns_of_records, module)?)
}
