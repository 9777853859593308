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
fn alphabetical<'py>(
    py: Python<'py>,
    vocabularies: Vec<Vec<Bound<'py, PyString>>>,
    workers: PyWorkers,
) -> PyResult<(Output<'py, Py<PyAny>>, Output<'py, u32>)> {
    let words: Vec<_> = vocabularies.into_iter().flatten().collect();
    let texts = words.iter().map(PyStringMethods::to_str).collect::<PyResult<Vec<_>>>()?;
    let [firsts, numbers] = workers.run(py, |workers| lexicon::alphabetical(&texts, workers))?;
    // Moving a word, unlike copying it, does not wait for its memory.
    let mut words: Vec<_> = words.into_iter().map(|word| Some(word.into_any().unbind())).collect();
    let distinct = firsts.iter().filter_map(|&first| words[first as usize].take());
    Ok((distinct.collect::<Vec<_>>().into_pyarray(py), numbers.into_pyarray(py)))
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
