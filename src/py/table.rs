//! Bindings of the loops over a finished table.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1 as Array};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;

use super::{Output, PyWorkers};
use crate::base::simd::prefetch;
use crate::table::ranking;
use crate::table::rows::{self, Column, Frame, Values};

/// The words of a table lie all over memory, so each is asked for so many rows before its turn.
const ROWS_AHEAD: usize = 24;

#[pyfunction]
fn take_objects<'py>(
    values: Array<'py, Py<PyAny>>,
    rows: Array<i64>,
) -> PyResult<Output<'py, Py<PyAny>>> {
    let (py, values, rows) = (values.py(), values.as_slice()?, rows.as_slice()?);
    let taken = rows.iter().enumerate().map(|(place, &row)| {
        if let Some(&[near, .., far]) = rows.get(place + ROWS_AHEAD..=place + 2 * ROWS_AHEAD) {
            prefetch(&raw const values[far as usize]);
            prefetch(values[near as usize].as_ptr());
        }
        values[row as usize].clone_ref(py)
    });
    Ok(taken.collect::<Vec<_>>().into_pyarray(py))
}

#[pyfunction]
fn are_none(values: Array<'_, Py<PyAny>>) -> PyResult<Output<'_, bool>> {
    let py = values.py();
    Ok(PyArray1::from_iter(py, values.as_slice()?.iter().map(|value| value.is_none(py))))
}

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
enum PyValues<'py> {
    Floats(Array<'py, f64>),
    Integers(Array<'py, i64>),
    Truths(Array<'py, bool>, [PyBackedStr; 2]),
    /// With the function that spells a text which is not plain.
    Texts(Array<'py, Py<PyAny>>, Bound<'py, PyAny>),
}

#[derive(FromPyObject)]
struct PyFrame(Vec<PyBackedStr>, PyBackedStr);

#[derive(FromPyObject)]
struct PyColumn<'py>(PyValues<'py>, PyFrame, Array<'py, i64>, PyValues<'py>);

impl PyValues<'_> {
    fn view(&self) -> PyResult<Values<'_>> {
        Ok(match self {
            Self::Floats(values) => Values::Floats(values.as_slice()?),
            Self::Integers(values) => Values::Integers(values.as_slice()?),
            Self::Truths(values, [no, yes]) => {
                Values::Truths(values.as_slice()?, [no.as_bytes(), yes.as_bytes()])
            }
            Self::Texts(texts, spell) => spelled(texts.as_slice()?, spell)?,
        })
    }
}

impl PyFrame {
    fn view(&self) -> Frame<'_> {
        Frame {
            before: self.0.iter().map(|piece| piece.as_bytes()).collect(),
            after: self.1.as_bytes(),
        }
    }
}

impl PyColumn<'_> {
    fn view(&self) -> PyResult<Column<'_>> {
        let exceptions = (self.2.as_slice()?, self.3.view()?);
        Ok(Column { values: self.0.view()?, frame: self.1.view(), exceptions })
    }
}

/// Letters, digits and spaces are safe in every format, and need not be spelled by Python.
fn spelled(texts: &[Py<PyAny>], spell: &Bound<'_, PyAny>) -> PyResult<Values<'static>> {
    const LONGEST_PLAIN: usize = 1000;
    let is_plain = |text: &str| {
        text.len() <= LONGEST_PLAIN && text.chars().all(|c| c.is_alphanumeric() || c == ' ')
    };
    let (mut bytes, mut ranges, mut own) = (Vec::new(), Vec::with_capacity(texts.len()), 0..0);
    for (row, text) in texts.iter().enumerate() {
        if let Some(later) = texts.get(row + ROWS_AHEAD) {
            prefetch(later.as_ptr());
            prefetch(later.as_ptr().wrapping_byte_add(64));
        }
        if row == 0 || !text.is(&texts[row - 1]) {
            let (text, start) = (text.bind(spell.py()), bytes.len());
            match text.cast::<PyString>().ok().and_then(|text| text.to_str().ok()) {
                Some(plain) if is_plain(plain) => bytes.extend(plain.as_bytes()),
                _ => bytes.extend(spell.call1((text,))?.extract::<&[u8]>()?),
            }
            own = start..bytes.len();
        }
        ranges.push(own.clone());
    }
    Ok(Values::Texts(bytes, ranges))
}

#[pyfunction]
fn write_rows<'py>(
    py: Python<'py>,
    columns: Vec<PyColumn>,
    line: PyFrame,
    separator: &str,
    numbers: (usize, usize),
) -> PyResult<Output<'py, u8>> {
    let columns = columns.iter().map(PyColumn::view).collect::<PyResult<Vec<_>>>()?;
    let write = || rows::write(&columns, &line.view(), separator.as_bytes(), numbers.0..numbers.1);
    Ok(py.detach(write).into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(take_objects, module)?)?;
    module.add_function(wrap_pyfunction!(are_none, module)?)?;
    module.add_function(wrap_pyfunction!(order_rows, module)?)?;
    module.add_function(wrap_pyfunction!(write_rows, module)?)
}
