//! The extension module `lexperm._core`: convert, release the interpreter, call, translate errors.

#![allow(clippy::needless_pass_by_value, reason = "PyO3 passes arguments by value")]

mod annotated;
mod counts;
mod engines;
mod postings;
mod queries;
mod rows;
mod sequences;
mod table;
mod text;
mod texts;
mod trend;
mod variation;
mod vocabulary;
mod words;

use std::cell::Cell;
use std::env;

use fearless_simd::Level;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::base::simd;
use crate::base::workers::{Interrupted, Workers};

type Output<'py, T> = Bound<'py, numpy::PyArray1<T>>;

/// Python's `Workers`: a number of threads, and a function to tell the share of work done.
#[derive(FromPyObject)]
struct PyWorkers {
    threads: usize,
    report: Py<PyAny>,
}

impl PyWorkers {
    /// Runs `work` without the interpreter's lock, and stops it on Ctrl-C.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Workers) -> Result<T, Interrupted> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let error = Cell::new(None);
            let poll = |done: f64| {
                Python::attach(|py| {
                    py.check_signals()?;
                    self.report.call1(py, (done,)).map(drop)
                })
                .map_err(|raised| {
                    error.set(Some(raised));
                    Interrupted
                })
            };
            work(&Workers { threads: self.threads, poll: &poll })
                .map_err(|Interrupted| error.take().expect("only an exception interrupts"))
        })
    }
}

/// The fastest instruction set, or the one that `LEXPERM_SIMD` names.
fn level() -> PyResult<Level> {
    let wanted = env::var("LEXPERM_SIMD").unwrap_or_default();
    let found =
        simd::available().into_iter().find(|(name, _)| wanted.is_empty() || *name == wanted);
    found.map(|(_, level)| level).ok_or_else(|| {
        let offered = instruction_sets().join(", ");
        PyValueError::new_err(format!(
            "LEXPERM_SIMD is {wanted:?}, but this processor has {offered}"
        ))
    })
}

#[pyfunction]
fn instruction_sets() -> Vec<&'static str> {
    simd::available().into_iter().map(|(name, _)| name).collect()
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(instruction_sets, module)?)?;
    annotated::register(module)?;
    counts::register(module)?;
    engines::register(module)?;
    postings::register(module)?;
    queries::register(module)?;
    rows::register(module)?;
    sequences::register(module)?;
    table::register(module)?;
    text::register(module)?;
    texts::register(module)?;
    trend::register(module)?;
    variation::register(module)?;
    vocabulary::register(module)?;
    words::register(module)
}
