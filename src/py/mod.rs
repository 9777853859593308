//! The extension module `lexperm._core`: convert, release the interpreter, call, translate errors.

#![allow(clippy::needless_pass_by_value, reason = "PyO3 passes arguments by value")]

mod counts;
mod engines;
mod sequences;
mod tally;
mod text;

use std::cell::Cell;

use pyo3::prelude::*;

use crate::workers::{Interrupted, Workers};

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

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    counts::register(module)?;
    engines::register(module)?;
    sequences::register(module)?;
    tally::register(module)?;
    text::register(module)
}
