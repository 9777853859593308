//! Bindings of the exact and the sampled engine.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::counts::PyMatrix;
use super::{Output, PyWorkers, level};
use crate::base::workers::{Interrupted, Workers};
use crate::exact::{Alternative, Outcomes, Solver, Test};
use crate::model::design::Design;
use crate::model::problem::{Problem, Statistic};
use crate::model::scores::{Column, Features, Scored, Scoring};
use crate::sample::{self, Draws, westfall_young};

/// Python's `Words` or `Values`.
#[derive(FromPyObject)]
enum PyFeatures<'py> {
    Values {
        scores: Array<'py, u64>,
        slack: u64,
    },
    Words {
        matrix: PyMatrix<'py>,
        columns: Array<'py, usize>,
        scoring: String,
        sizes: Array<'py, u64>,
        most_unrounded: usize,
    },
}

/// Python's `Design`.
#[derive(FromPyObject)]
struct PyDesign<'py> {
    is_target: Array<'py, bool>,
    stratum_of: Array<'py, u32>,
    cluster_of: Option<Array<'py, u32>>,
}

/// Python's `Problem`.
#[derive(FromPyObject)]
pub(super) struct PyProblem<'py> {
    features: PyFeatures<'py>,
    design: PyDesign<'py>,
    statistic: String,
    weights: Array<'py, u64>,
}

impl PyProblem<'_> {
    pub(super) fn solve<T: Send>(
        &self,
        py: Python<'_>,
        workers: &PyWorkers,
        solve: impl FnOnce(&Problem, &Workers) -> Result<T, Interrupted> + Send,
    ) -> PyResult<T> {
        let features: &dyn Features = match &self.features {
            PyFeatures::Values { scores, slack } => {
                &vec![Column::dense(scores.as_slice()?, *slack)]
            }
            PyFeatures::Words { matrix, columns, scoring, sizes, most_unrounded } => &Scored {
                counts: matrix.view()?,
                words: columns.as_slice()?,
                scoring: match scoring.as_str() {
                    "count" => Scoring::Count,
                    "presence" => Scoring::Presence,
                    "rate" => Scoring::Rate,
                    "rank" => Scoring::Rank,
                    "graded_rate" => Scoring::GradedRate,
                    "graded_rank" => Scoring::GradedRank,
                    other => return Err(unknown("scoring", other)),
                },
                sizes: sizes.as_slice()?,
                cluster_of: self.design.cluster_of.as_ref().map(Array::as_slice).transpose()?,
                units: self.design.is_target.as_slice()?.len(),
                most_unrounded: *most_unrounded,
            },
        };
        let statistic = match self.statistic.as_str() {
            "sum" => Statistic::Sum,
            "mean_difference" => Statistic::MeanDifference(self.weights.as_slice()?),
            "g2" => Statistic::G2(self.weights.as_slice()?),
            other => return Err(unknown("statistic", other)),
        };
        let design =
            Design::new(self.design.is_target.as_slice()?, self.design.stratum_of.as_slice()?);
        workers.run(py, |workers| solve(&Problem { features, design, statistic }, workers))
    }
}

fn unknown(what: &str, name: &str) -> PyErr {
    PyValueError::new_err(format!("unknown {what} {name:?}"))
}

pub(super) fn parse_alternative(name: &str) -> PyResult<Alternative> {
    match name {
        "greater" => Ok(Alternative::Greater),
        "less" => Ok(Alternative::Less),
        "two-sided" => Ok(Alternative::TwoSided),
        other => Err(unknown("alternative", other)),
    }
}

type PyOutcomes<'py> = (Output<'py, i8>, [Output<'py, f64>; 2]);

fn into_arrays(py: Python<'_>, Outcomes { sides, ln_p, ln_least }: Outcomes) -> PyOutcomes<'_> {
    (sides.into_pyarray(py), [ln_p.into_pyarray(py), ln_least.into_pyarray(py)])
}

#[pyfunction]
fn exact<'py>(
    py: Python<'py>,
    problem: PyProblem,
    alternative: &str,
    budget: f64,
    workers: PyWorkers,
) -> PyResult<PyOutcomes<'py>> {
    let test = Test { level: level()?, alternative: parse_alternative(alternative)?, budget };
    let outcomes =
        problem.solve(py, &workers, |problem, workers| test.of_problem(problem, workers))?;
    Ok(into_arrays(py, outcomes))
}

#[pyfunction]
fn exact_of_histograms<'py>(
    py: Python<'py>,
    histograms: PyMatrix,
    observed: (Array<i64>, String),
    pages: [usize; 2],
    budget: f64,
    workers: PyWorkers,
) -> PyResult<PyOutcomes<'py>> {
    let test = Test { level: level()?, alternative: parse_alternative(&observed.1)?, budget };
    let (histograms, sums) = (histograms.view()?, observed.0.as_slice()?);
    let outcomes =
        workers.run(py, |workers| test.of_histograms(histograms, sums, pages, workers))?;
    Ok(into_arrays(py, outcomes))
}

#[pyfunction]
fn hits<'py>(
    py: Python<'py>,
    problem: PyProblem,
    seed: Option<u64>,
    start: u64,
    end: u64,
    workers: PyWorkers,
) -> PyResult<Output<'py, u64>> {
    let (draws, level) = (Draws { seed, numbers: start..end }, level()?);
    let hits = problem
        .solve(py, &workers, |problem, workers| sample::hits(problem, &draws, level, workers))?;
    Ok(hits.into_flattened().into_pyarray(py))
}

#[pyfunction]
fn sums<'py>(
    py: Python<'py>,
    problem: PyProblem,
    seed: u64,
    draws: u64,
    workers: PyWorkers,
) -> PyResult<(Output<'py, u64>, u64, u64)> {
    let (draws, level) = (Draws { seed: Some(seed), numbers: 0..draws }, level()?);
    let (sums, observed, total) = problem.solve(py, &workers, |problem, workers| {
        let (design, column) = (&problem.design, problem.features.column(0));
        let sums = sample::sums(design, &column, &draws, level, workers)?;
        Ok((sums, design.observed(&column), column.total()))
    })?;
    Ok((sums.into_pyarray(py), observed, total))
}

#[pyfunction]
fn min_p_hits<'py>(
    py: Python<'py>,
    problem: PyProblem,
    observed: (Array<f64>, String),
    budget: f64,
    seed: Option<u64>,
    draws: u64,
    workers: PyWorkers,
) -> PyResult<Output<'py, u64>> {
    let (ln_p, alternative) = (observed.0.as_slice()?, parse_alternative(&observed.1)?);
    let (draws, level) = (Draws { seed, numbers: 0..draws }, level()?);
    let hits = problem.solve(py, &workers, |problem, workers| {
        let solver = Solver::of(problem, level, budget);
        westfall_young::hits(problem, ln_p, alternative, &solver, &draws, level, workers)
    })?;
    Ok(hits.into_pyarray(py))
}

#[pyfunction]
fn moments<'py>(
    py: Python<'py>,
    problem: PyProblem,
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    let moments = problem.solve(py, &workers, |problem, workers| {
        workers.map(problem.features.count(), 64, |word| {
            problem.moments(&problem.features.column(word))
        })
    })?;
    Ok(moments.into_flattened().into_flattened().into_pyarray(py))
}

#[pyfunction]
fn standardized<'py>(
    py: Python<'py>,
    problem: PyProblem,
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    let statistics = problem.solve(py, &workers, |problem, workers| {
        let standardize = problem.standardizer();
        workers
            .map(problem.features.count(), 64, |word| standardize(&problem.features.column(word)))
    })?;
    Ok(statistics.into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(exact, module)?)?;
    module.add_function(wrap_pyfunction!(exact_of_histograms, module)?)?;
    module.add_function(wrap_pyfunction!(sums, module)?)?;
    module.add_function(wrap_pyfunction!(hits, module)?)?;
    module.add_function(wrap_pyfunction!(min_p_hits, module)?)?;
    module.add_function(wrap_pyfunction!(standardized, module)?)?;
    module.add_function(wrap_pyfunction!(moments, module)?)
}
