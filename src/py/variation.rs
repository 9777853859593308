//! Bindings of the variation between texts, and of the binomial tails and limits that use it.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array};
use pyo3::prelude::*;

use super::counts::PyMatrix;
use super::{Output, PyWorkers};
use crate::counts::variation::Texts;
use crate::model::beta;

#[pyfunction]
fn variation<'py>(
    py: Python<'py>,
    matrix: PyMatrix,
    columns: Array<usize>,
    texts: (Array<u32>, Array<f64>, Array<u32>),
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    let (matrix, columns) = (matrix.view()?, columns.as_slice()?);
    let texts = Texts::new(texts.0.as_slice()?, texts.1.as_slice()?, texts.2.as_slice()?);
    let found = workers.run(py, |workers| texts.variation(matrix, columns, workers))?;
    Ok(found.into_flattened().into_pyarray(py))
}

#[pyfunction]
fn ln_binomial_tail<'py>(
    py: Python<'py>,
    arguments: [Array<f64>; 3],
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    apply(py, beta::ln_binomial_tail, &arguments, &workers)
}

#[pyfunction]
fn least_log_odds<'py>(
    py: Python<'py>,
    arguments: [Array<f64>; 3],
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    apply(py, beta::least_log_odds, &arguments, &workers)
}

fn apply<'py>(
    py: Python<'py>,
    function: fn(f64, f64, f64) -> f64,
    arguments: &[Array<f64>; 3],
    workers: &PyWorkers,
) -> PyResult<Output<'py, f64>> {
    const WORDS_PER_TASK: usize = 4096;
    let [hits, misses, third] = arguments.each_ref().map(Array::as_array);
    let of_word = |word: usize| function(hits[word], misses[word], third[word]);
    let values = workers.run(py, |workers| workers.map(hits.len(), WORDS_PER_TASK, of_word))?;
    Ok(values.into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(variation, module)?)?;
    module.add_function(wrap_pyfunction!(ln_binomial_tail, module)?)?;
    module.add_function(wrap_pyfunction!(least_log_odds, module)?)
}
