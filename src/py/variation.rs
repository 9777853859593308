//! Bindings of the variation between texts, and of the binomial tails and limits that use it.

use foldhash::{HashMap, HashMapExt};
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
    const WORDS_PER_TASK: usize = 16_384;
    let arrays = arguments.each_ref().map(Array::as_array);
    let words = arrays[0].len();
    let of_task = |task: usize| {
        // Rare words have the same arguments again and again. A tuple hashes faster than an array.
        let mut known = HashMap::new();
        let of_word = |word: usize| {
            let own = arrays.each_ref().map(|array| array[word]);
            let key: (u64, u64, u64) = own.map(f64::to_bits).into();
            *known.entry(key).or_insert_with(|| function(own[0], own[1], own[2]))
        };
        (task * WORDS_PER_TASK..words).take(WORDS_PER_TASK).map(of_word).collect::<Vec<_>>()
    };
    let tasks = words.div_ceil(WORDS_PER_TASK);
    Ok(workers.run(py, |workers| workers.map(tasks, 1, of_task))?.concat().into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(variation, module)?)?;
    module.add_function(wrap_pyfunction!(ln_binomial_tail, module)?)?;
    module.add_function(wrap_pyfunction!(least_log_odds, module)?)
}
