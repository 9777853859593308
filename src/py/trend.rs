//! Bindings of the test of a trend and of its fit.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array};
use pyo3::prelude::*;

use super::engines::{PyProblem, parse_alternative};
use super::{Output, PyWorkers, level};
use crate::base::workers::{Interrupted, Workers};
use crate::trend::fit::Model;
use crate::trend::scores::Means;
use crate::trend::{Solver, Variable, Ways, sample, westfall_young};

const WORDS_PER_TASK: usize = 16;

/// Python's `Values`.
#[derive(FromPyObject)]
struct PyValues<'py> {
    scores: Array<'py, u64>,
    slack: u64,
}

/// Python's `TrendProblem`.
#[derive(FromPyObject)]
struct PyTrend<'py> {
    sums: PyProblem<'py>,
    documents: Option<Array<'py, u64>>,
    is_graded: bool,
    values: PyValues<'py>,
}

impl PyTrend<'_> {
    fn solve<T: Send>(
        &self,
        py: Python<'_>,
        workers: &PyWorkers,
        solve: impl FnOnce(&Means, &Variable, &Workers) -> Result<T, Interrupted> + Send,
    ) -> PyResult<T> {
        let (values, slack) = (self.values.scores.as_slice()?, self.values.slack);
        let documents = self.documents.as_ref().map(Array::as_slice).transpose()?;
        let (units, is_graded) = (values.len(), self.is_graded);
        self.sums.solve(py, workers, |problem, workers| {
            let means = Means { sums: problem.features, units, documents, is_graded };
            solve(&means, &Variable::new(&problem.design, values, slack), workers)
        })
    }
}

#[pyfunction]
fn trend_tails<'py>(
    py: Python<'py>,
    problem: PyTrend,
    alternative: &str,
    ways: (f64, f64, bool),
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    let (level, alternative) = (level()?, parse_alternative(alternative)?);
    let ways = Ways { engine: ways.0, search: ways.1, saddlepoint: ways.2 };
    let rows = problem.solve(py, &workers, |means, variable, workers| {
        let solver = Solver::new(variable, level, ways);
        // A search without a limit may take seconds, for which Ctrl-C has to wait.
        let batch = if ways.search.is_finite() { WORDS_PER_TASK } else { 1 };
        workers.map(means.sums.count(), batch, |word| {
            let found = solver.observe(&means.column(word));
            let ln_p = found.tails.map_or(f64::NAN, |tails| tails.ln_p(alternative));
            [found.z, ln_p, found.least.ln_p(alternative), found.is_approximate.into()]
        })
    })?;
    Ok(rows.into_flattened().into_pyarray(py))
}

#[pyfunction]
fn trend_hits<'py>(
    py: Python<'py>,
    problem: PyTrend,
    seed: u64,
    start: u64,
    end: u64,
    workers: PyWorkers,
) -> PyResult<Output<'py, u64>> {
    let level = level()?;
    let hits = problem.solve(py, &workers, |means, variable, workers| {
        sample::hits(means, variable, (seed, start..end), level, workers)
    })?;
    Ok(hits.into_flattened().into_pyarray(py))
}

#[pyfunction]
fn trend_min_p_hits<'py>(
    py: Python<'py>,
    problem: PyTrend,
    observed: (Array<f64>, String),
    seed: u64,
    draws: u64,
    workers: PyWorkers,
) -> PyResult<Output<'py, u64>> {
    let (observed, level) = ((observed.0.as_slice()?, parse_alternative(&observed.1)?), level()?);
    let hits = problem.solve(py, &workers, |means, variable, workers| {
        westfall_young::hits(means, variable, observed, (seed, 0..draws), level, workers)
    })?;
    Ok(hits.into_pyarray(py))
}

#[pyfunction]
fn trend_fits<'py>(
    py: Python<'py>,
    counts: PyProblem,
    values: Array<f64>,
    sizes: Array<u64>,
    z: f64,
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    let (values, sizes) = (values.as_slice()?, sizes.as_slice()?);
    let rows = counts.solve(py, &workers, |problem, workers| {
        let model = Model::new(&problem.design, values, sizes);
        workers.map(problem.features.count(), 16 * WORDS_PER_TASK, |word| {
            let fit = model.fit(&problem.features.column(word), z);
            [fit.slope, fit.interval[0], fit.interval[1], fit.ln_guard]
        })
    })?;
    Ok(rows.into_flattened().into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(trend_tails, module)?)?;
    module.add_function(wrap_pyfunction!(trend_hits, module)?)?;
    module.add_function(wrap_pyfunction!(trend_min_p_hits, module)?)?;
    module.add_function(wrap_pyfunction!(trend_fits, module)?)
}
