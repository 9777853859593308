//! Bindings of the loops over a finished table.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use super::{Output, PyWorkers};
use crate::table::ranking;
use crate::table::separated::{self, Cells};

#[pyfunction]
fn order_rows<'py>(
    py: Python<'py>,
    columns: Vec<Array<f64>>,
    workers: PyWorkers,
) -> PyResult<Output<'py, i64>> {
    let columns = columns.iter().map(Array::as_slice).collect::<Result<Vec<_>, _>>()?;
    Ok(workers.run(py, |workers| Ok(ranking::order(&columns, workers)))?.into_pyarray(py))
}

#[derive(FromPyObject)]
enum Column<'py> {
    Floats(Array<'py, f64>),
    Truths(Array<'py, bool>),
    Texts(Array<'py, Py<PyAny>>),
    Integers(Array<'py, i64>, Option<Array<'py, bool>>),
}

impl Column<'_> {
    fn cells(&self, field: &Bound<'_, PyAny>) -> PyResult<Cells<'_>> {
        Ok(match self {
            Self::Floats(values) => Cells::Floats(values.as_slice()?),
            Self::Truths(values) => Cells::Truths(values.as_slice()?),
            Self::Texts(texts) => fields(texts.as_slice()?, field)?,
            Self::Integers(values, is_null) => {
                let is_null = is_null.as_ref().map(Array::as_slice).transpose()?;
                Cells::Integers(values.as_slice()?, is_null)
            }
        })
    }
}

/// Letters and digits are safe for every reader. Python's `field` deals with any other text.
fn fields(texts: &[Py<PyAny>], field: &Bound<'_, PyAny>) -> PyResult<Cells<'static>> {
    let (mut bytes, mut fields) = (Vec::new(), Vec::with_capacity(texts.len()));
    let mut own = 0..0;
    for (row, text) in texts.iter().enumerate() {
        if row == 0 || !text.is(&texts[row - 1]) {
            let (text, start) = (text.bind(field.py()), bytes.len());
            match text.cast::<PyString>().ok().and_then(|text| text.to_str().ok()) {
                Some(words) if words.chars().all(|c| c.is_alphanumeric() || c == ' ') => {
                    bytes.extend(words.as_bytes());
                }
                _ => bytes.extend(field.call1((text,))?.cast::<PyBytes>()?.as_bytes()),
            }
            own = start..bytes.len();
        }
        fields.push(own.clone());
    }
    Ok(Cells::Texts(bytes, fields))
}

#[pyfunction]
fn separated_lines<'py>(
    columns: Vec<Column<'py>>,
    rows: usize,
    separator: char,
    field: &Bound<'py, PyAny>,
) -> PyResult<Output<'py, u8>> {
    let cells = columns.iter().map(|column| column.cells(field)).collect::<PyResult<Vec<_>>>()?;
    let py = field.py();
    Ok(py.detach(|| separated::lines(&cells, rows, separator as u8)).into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(order_rows, module)?)?;
    module.add_function(wrap_pyfunction!(separated_lines, module)?)
}
