//! Bindings of the loops over running text: richness, pairs and phrases.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::{Output, PyWorkers};
use crate::sequences::richness::{self, Measure};
use crate::sequences::{self, Ranked, Text};

/// Python's `Running`.
#[derive(FromPyObject)]
struct PyText<'py> {
    tokens: Array<'py, u32>,
    breaks: Array<'py, bool>,
    words: usize,
}

impl PyText<'_> {
    fn view(&self) -> PyResult<Text<'_>> {
        let (tokens, breaks) = (self.tokens.as_slice()?, self.breaks.as_slice()?);
        Ok(Text { tokens, breaks, words: self.words })
    }
}

#[pyfunction]
fn measure_spans<'py>(
    py: Python<'py>,
    tokens: Array<u32>,
    words: usize,
    spans: PyReadonlyArray2<usize>,
    measure: &str,
    window: usize,
    workers: PyWorkers,
) -> PyResult<Output<'py, f64>> {
    let measure = match measure {
        "ttr" => Measure::Types,
        "hapax" => Measure::Hapaxes,
        "yule_k" => Measure::Repeats,
        "mattr" => Measure::WindowTypes(window),
        "mtld" => Measure::Mtld,
        _ => return Err(PyValueError::new_err(format!("there is no measure {measure}"))),
    };
    let (tokens, spans) = (tokens.as_slice()?, spans.as_slice()?.as_chunks().0);
    let values = workers.run(py, |w| richness::measure(tokens, words, spans, measure, w))?;
    Ok(values.into_pyarray(py))
}

#[pyfunction]
fn count_pairs<'py>(
    py: Python<'py>,
    text: PyText,
    workers: PyWorkers,
) -> PyResult<[Output<'py, u32>; 3]> {
    let text = text.view()?;
    Ok(workers.run(py, |w| text.pairs(w))?.map(|column| column.into_pyarray(py)))
}

#[pyfunction]
fn number_phrases<'py>(
    py: Python<'py>,
    text: PyText,
    length: usize,
    min_count: usize,
    workers: PyWorkers,
) -> PyResult<[Output<'py, u32>; 2]> {
    let text = text.view()?;
    Ok(workers.run(py, |w| text.phrases(length, min_count, w))?.map(|ids| ids.into_pyarray(py)))
}

#[pyfunction]
fn rank_tables<'py>(
    py: Python<'py>,
    tables: [Array<u32>; 3],
    total: u32,
    workers: PyWorkers,
) -> PyResult<(Output<'py, u32>, Output<'py, f64>, Output<'py, f64>)> {
    let tables = [tables[0].as_slice()?, tables[1].as_slice()?, tables[2].as_slice()?];
    let Ranked { order, g2, ln_p } = workers.run(py, |w| sequences::rank(tables, total, w))?;
    Ok((order.into_pyarray(py), g2.into_pyarray(py), ln_p.into_pyarray(py)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(measure_spans, module)?)?;
    module.add_function(wrap_pyfunction!(count_pairs, module)?)?;
    module.add_function(wrap_pyfunction!(number_phrases, module)?)?;
    module.add_function(wrap_pyfunction!(rank_tables, module)?)
}
