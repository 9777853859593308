//! Bindings of the query matcher.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::{Output, PyWorkers};
use crate::sequences::queries::{self, Corpus, Pattern};

/// Python's `Searched`.
#[derive(FromPyObject)]
struct PyCorpus<'py> {
    tokens: Array<'py, u32>,
    gaps: Array<'py, u8>,
    breaks: u8,
    offsets: Array<'py, i64>,
}

impl PyCorpus<'_> {
    fn view(&self) -> PyResult<Corpus<'_>> {
        let (tokens, gaps) = (self.tokens.as_slice()?, self.gaps.as_slice()?);
        Ok(Corpus { tokens, gaps, breaks: self.breaks, offsets: self.offsets.as_slice()? })
    }
}

#[derive(FromPyObject)]
enum PyPattern {
    Regex(PyBackedStr),
    Wildcards(Vec<PyBackedStr>),
}

#[pyfunction]
fn regex_fault(source: &str) -> Option<(usize, String)> {
    queries::regex_fault(source).map(|(byte, why)| (source[..byte].chars().count(), why))
}

#[pyfunction]
fn match_words(
    py: Python<'_>,
    words: Vec<PyBackedStr>,
    patterns: Vec<PyPattern>,
    workers: PyWorkers,
) -> PyResult<(Output<'_, usize>, Output<'_, u32>)> {
    const PATTERNS_PER_TASK: usize = 64;
    let compile = |number: usize| match &patterns[number] {
        PyPattern::Wildcards(globs) => Ok(Pattern::wildcards(globs)),
        PyPattern::Regex(source) => Pattern::regex(source).map_err(|why| {
            PyValueError::new_err(format!("the regular expression /{source}/ is refused: {why}"))
        }),
    };
    let compiled = workers.run(py, |w| w.map(patterns.len(), PATTERNS_PER_TASK, compile))?;
    let compiled = compiled.into_iter().collect::<PyResult<Vec<_>>>()?;
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    let lists = workers.run(py, |w| queries::match_words(&words, &compiled, w))?;
    Ok((lists.starts.into_pyarray(py), lists.items.into_pyarray(py)))
}

#[pyclass(frozen)]
struct Matcher(queries::Matcher);

#[pymethods]
impl Matcher {
    #[new]
    fn new(
        words: usize,
        slots: Vec<Array<u32>>,
        categories: Vec<Vec<Vec<u32>>>,
        overlaps: bool,
    ) -> PyResult<Self> {
        let slots = slots.iter().map(Array::as_slice).collect::<Result<Vec<_>, _>>()?;
        Ok(Self(queries::Matcher::new(words, &slots, &categories, overlaps)))
    }

    fn find<'py>(
        &self,
        py: Python<'py>,
        corpus: PyCorpus,
        workers: PyWorkers,
    ) -> PyResult<(Output<'py, usize>, Output<'py, i64>)> {
        let corpus = corpus.view()?;
        let lists = workers.run(py, |w| self.0.find(corpus, w))?;
        Ok((lists.starts.into_pyarray(py), lists.items.into_flattened().into_pyarray(py)))
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        corpus: PyCorpus,
        spans: PyReadonlyArray2<u64>,
        workers: PyWorkers,
    ) -> PyResult<(Output<'py, usize>, Output<'py, u32>)> {
        let (corpus, spans) = (corpus.view()?, spans.as_slice()?.as_chunks().0);
        let lists = workers.run(py, |w| self.0.count(corpus, spans, w))?;
        Ok((lists.starts.into_pyarray(py), lists.items.into_flattened().into_pyarray(py)))
    }
}

#[pyfunction]
fn mark_windows<'py>(
    py: Python<'py>,
    corpus: PyCorpus,
    matches: PyReadonlyArray2<i64>,
    window: (usize, usize),
) -> PyResult<[Output<'py, bool>; 2]> {
    let (corpus, matches) = (corpus.view()?, matches.as_slice()?.as_chunks().0);
    let matches = matches.iter().map(|&[start, length]| (start as usize, length as usize));
    Ok(py.detach(|| corpus.windows(matches, window)).map(|marks| marks.into_pyarray(py)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Matcher>()?;
    module.add_function(wrap_pyfunction!(mark_windows, module)?)?;
    module.add_function(wrap_pyfunction!(match_words, module)?)?;
    module.add_function(wrap_pyfunction!(regex_fault, module)?)
}
