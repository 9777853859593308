//! Bindings of the measures of whole vocabularies.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::counts::PyMatrix;
use super::{Output, PyWorkers, level};
use crate::counts::matrix::Counts;
use crate::model::design::Design;
use crate::model::vocabulary::{Measure, Sample};
use crate::sample::{Draws, terms};

/// Python's `Design`, whose rows are its units.
#[derive(FromPyObject)]
struct PyLabels<'py> {
    is_target: Array<'py, bool>,
    stratum_of: Array<'py, u32>,
}

/// Python's `Measured`.
#[derive(FromPyObject)]
struct PyMeasured<'py> {
    matrix: PyMatrix<'py>,
    design: PyLabels<'py>,
    measure: String,
    size: usize,
    is_contrast: bool,
}

impl PyMeasured<'_> {
    fn view(&self) -> PyResult<(Counts<'_>, Design<'_>, Measure)> {
        let labels = &self.design;
        let design = Design::new(labels.is_target.as_slice()?, labels.stratum_of.as_slice()?);
        let units = [design.targets(), design.units() - design.targets()];
        let samples = || Sample::of_sides(&design, self.size, self.is_contrast);
        let measure = match self.measure.as_str() {
            "divergence" => Measure::Divergence(units.map(|units| (units * self.size) as f64)),
            "types" => Measure::Types(samples()),
            "hapaxes" => Measure::Hapaxes(samples()),
            other => return Err(PyValueError::new_err(format!("unknown measure {other:?}"))),
        };
        Ok((self.matrix.view()?, design, measure))
    }
}

#[pyfunction]
fn observed_terms<'py>(py: Python<'py>, measured: PyMeasured) -> PyResult<Output<'py, f64>> {
    let (counts, design, measure) = measured.view()?;
    Ok(py.detach(|| terms::observed(counts, &design, &measure)).into_pyarray(py))
}

#[pyfunction]
fn shuffled_terms<'py>(
    py: Python<'py>,
    measured: PyMeasured,
    seed: Option<u64>,
    start: u64,
    end: u64,
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    let (counts, design, measure) = measured.view()?;
    let (draws, level) = (Draws { seed, numbers: start..end }, level()?);
    let values = workers
        .run(py, |workers| terms::shuffled(counts, &design, &measure, &draws, level, workers))?;
    Ok(values.into_pyarray(py))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(observed_terms, module)?)?;
    module.add_function(wrap_pyfunction!(shuffled_terms, module)?)
}
