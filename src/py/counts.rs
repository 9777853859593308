//! Bindings of the count matrix, of scores and of G².

use numpy::{IntoPyArray, PyReadonlyArray1 as Array};
use pyo3::prelude::*;

use super::{Output, PyWorkers};
use crate::counts::matrix::Counts;

/// Python's `Matrix`.
#[derive(FromPyObject)]
pub struct PyMatrix<'py> {
    starts: Array<'py, usize>,
    units: Array<'py, u32>,
    counts: Array<'py, u32>,
}

impl PyMatrix<'_> {
    pub fn view(&self) -> PyResult<Counts<'_>> {
        let (units, counts) = (self.units.as_slice()?, self.counts.as_slice()?);
        Ok(Counts { starts: self.starts.as_slice()?, units, counts })
    }
}

#[pyfunction]
fn margins<'py>(
    py: Python<'py>,
    matrix: PyMatrix,
    is_target: Array<bool>,
    workers: PyWorkers,
) -> PyResult<Output<'py, u64>> {
    let (matrix, is_target) = (matrix.view()?, is_target.as_slice()?);
    let margins = workers.run(py, |workers| matrix.margins(is_target, workers))?;
    Ok(margins.into_flattened().into_pyarray(py))
}

#[pyfunction]
fn signed_g2<'py>(py: Python<'py>, cells: [Array<f64>; 4]) -> Output<'py, f64> {
    let [a, m, b, n] = cells.each_ref().map(Array::as_array);
    let g2 = || {
        (0..a.len()).map(|i| crate::model::g2::signed(a[i], m[i], b[i], n[i])).collect::<Vec<_>>()
    };
    py.detach(g2).into_pyarray(py)
}

#[pyfunction]
fn fixed_point<'py>(
    py: Python<'py>,
    values: Array<f64>,
    epsilon: f64,
    moved: usize,
) -> PyResult<(Output<'py, u64>, u64)> {
    let (scores, slack) = crate::model::fixed_point::scores(values.as_slice()?, epsilon, moved);
    Ok((scores.into_pyarray(py), slack))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(margins, module)?)?;
    module.add_function(wrap_pyfunction!(fixed_point, module)?)?;
    module.add_function(wrap_pyfunction!(signed_g2, module)?)
}
