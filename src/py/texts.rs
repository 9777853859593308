//! Bindings of the texts that the tokenizer is given: Python's strings, and files.

use std::borrow::Cow;
use std::ffi::OsString;
use std::ops::Range;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyIterator, PyString};
use regex::Regex;

use super::PyWorkers;
use crate::text::{self, Cutting, File, Status};

/// A string or its UTF-8. Unlike `&str`, it leaves no cached copy in the caller's string.
pub enum Text {
    Ascii(PyBackedStr),
    Utf8(PyBackedBytes),
}

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.cast::<PyBytes>() {
            let checked = simdutf8::basic::from_utf8(bytes.as_bytes());
            checked.map_err(|why| PyValueError::new_err(why.to_string()))?;
            return Ok(Self::Utf8(bytes.to_owned().into()));
        }
        let string = object.cast::<PyString>()?;
        if string.call_method0(intern!(object.py(), "isascii"))?.is_truthy()? {
            return Ok(Self::Ascii(string.to_owned().try_into()?));
        }
        // Half an emoji, as in a truncated post, becomes one question mark.
        let bytes = string.encode_utf8().or_else(|_| {
            let str_type = object.py().get_type::<PyString>();
            let encoded = str_type.call_method1("encode", (string, "utf-8", "replace"))?;
            PyResult::Ok(encoded.cast_into::<PyBytes>()?)
        })?;
        Ok(Self::Utf8(bytes.into()))
    }
}

impl Text {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Ascii(text) => text,
            // SAFETY: the bytes are immutable, and were checked or made by Python's own encoder.
            Self::Utf8(bytes) => unsafe { str::from_utf8_unchecked(bytes) },
        }
    }
}

impl text::Texts for Vec<Text> {
    fn get(&self, place: usize) -> &str {
        self[place].as_str()
    }
}

/// Texts that the core holds.
#[pyclass(frozen)]
pub struct Texts {
    pub all: Arc<dyn text::Texts>,
    pub places: Range<usize>,
}

#[pymethods]
impl Texts {
    #[new]
    fn new(strings: &Bound<'_, PyIterator>, bytes: usize) -> PyResult<Self> {
        let (mut texts, mut size) = (Vec::new(), 0);
        for string in strings {
            let text: Text = string?.extract()?;
            size += text.as_str().len() + size_of::<Text>();
            texts.push(text);
            if size >= bytes {
                break;
            }
        }
        Ok(Self { places: 0..texts.len(), all: Arc::new(texts) })
    }

    fn __len__(&self) -> usize {
        self.places.len()
    }
}

#[pyclass(frozen)]
struct Screen(Arc<text::Screen>);

#[pymethods]
impl Screen {
    #[new]
    fn new(
        head: usize,
        in_first_line: Vec<String>,
        in_head: Vec<String>,
        anywhere: Vec<String>,
    ) -> Self {
        let [in_first_line, in_head, anywhere] = [in_first_line, in_head, anywhere].map(|signs| {
            signs.iter().map(|sign| Regex::new(sign).expect("a valid pattern")).collect()
        });
        Self(Arc::new(text::Screen { head, in_first_line, in_head, anywhere }))
    }
}

#[pyclass]
struct Loader(text::Loader);

#[pymethods]
impl Loader {
    #[new]
    fn new(screen: &Screen, most_bytes: usize) -> Self {
        Self(text::Loader::new(screen.0.clone(), most_bytes))
    }

    fn load(
        &mut self,
        py: Python<'_>,
        files: Vec<(OsString, usize, bool)>,
        workers: PyWorkers,
    ) -> PyResult<Vec<(usize, Option<Texts>)>> {
        let file = |(path, size, is_packed): (OsString, usize, bool)| File {
            path: path.into(),
            size,
            is_packed,
        };
        let files: Vec<_> = files.into_iter().map(file).collect();
        let bundles = workers.run(py, |workers| self.0.load(&files, workers))?;
        let runs = bundles.iter().flat_map(|bundle| {
            bundle.runs().map(|(places, is_read)| {
                (places.len(), is_read.then(|| Texts { all: bundle.clone(), places }))
            })
        });
        Ok(runs.collect())
    }
}

#[pyfunction]
fn statuses(
    py: Python<'_>,
    paths: Vec<OsString>,
    workers: PyWorkers,
) -> PyResult<Vec<Option<Status>>> {
    workers
        .run(py, |workers| workers.map(paths.len(), 256, |file| text::status(paths[file].as_ref())))
}

#[pyfunction]
fn is_prose(head: Text) -> bool {
    text::is_prose(head.as_str())
}

#[pyfunction]
fn unify_lines(utf8: Bound<'_, PyBytes>) -> Bound<'_, PyBytes> {
    match text::unify_lines(utf8.as_bytes()) {
        Cow::Borrowed(_) => utf8,
        Cow::Owned(unified) => PyBytes::new(utf8.py(), &unified),
    }
}

#[pyfunction]
fn part_ends(utf8: &[u8], length: usize, whole_lines: bool) -> Vec<usize> {
    Cutting { length, whole_lines }.ends(utf8).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Texts>()?;
    module.add_class::<Screen>()?;
    module.add_class::<Loader>()?;
    module.add_function(wrap_pyfunction!(statuses, module)?)?;
    module.add_function(wrap_pyfunction!(unify_lines, module)?)?;
    module.add_function(wrap_pyfunction!(is_prose, module)?)?;
    module.add_function(wrap_pyfunction!(part_ends, module)?)
}
