//! Bindings of vocabularies and word lists.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1 as Array};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyString};

use super::text::Text;
use super::{Output, PyWorkers};
use crate::counts::lexicon;
use crate::text;

#[pyclass]
#[derive(Default)]
struct Vocabulary(text::Vocabulary);

#[pymethods]
impl Vocabulary {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn number<'py>(&mut self, words: &Bound<'py, PyList>) -> PyResult<Output<'py, u32>> {
        self.0.reserve(words.len());
        let numbers = words.iter().map(|word| Ok(self.0.id(word.extract::<Text>()?.as_str())));
        Ok(numbers.collect::<PyResult<Vec<_>>>()?.into_pyarray(words.py()))
    }
}

#[pyfunction]
fn alphabetical(words: Array<'_, Py<PyAny>>, workers: PyWorkers) -> PyResult<[Output<'_, u32>; 2]> {
    let py = words.py();
    let texts = words.as_slice()?.iter().map(|word| word.bind(py).cast::<PyString>()?.to_str());
    let texts = texts.collect::<PyResult<Vec<_>>>()?;
    let found = workers.run(py, |workers| lexicon::alphabetical(&texts, workers))?;
    Ok(found.map(|numbers| numbers.into_pyarray(py)))
}

#[pyfunction]
fn word_list<'py>(
    py: Python<'py>,
    tokens: Array<'py, u32>,
    offsets: Array<'py, i64>,
    vocabulary: Vec<PyBackedStr>,
) -> PyResult<(Bound<'py, PyList>, Output<'py, i64>, Output<'py, i64>)> {
    let (tokens, offsets) = (tokens.as_slice()?, offsets.as_slice()?);
    let words: Vec<&str> = vocabulary.iter().map(AsRef::as_ref).collect();
    let list = py.detach(|| text::word_list(tokens, offsets, &words));
    Ok((
        PyList::new(py, list.iter().map(|&(word, _)| &vocabulary[word]))?,
        PyArray1::from_iter(py, list.iter().map(|(_, own)| own.count)),
        PyArray1::from_iter(py, list.iter().map(|(_, own)| own.range.into())),
    ))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Vocabulary>()?;
    module.add_function(wrap_pyfunction!(alphabetical, module)?)?;
    module.add_function(wrap_pyfunction!(word_list, module)?)
}
