//! Bindings of the tokenizer.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyString};
use regex::RegexBuilder;

pub use super::texts::Text;
use super::texts::Texts;
use super::{Output, PyWorkers, level};
use crate::text::{self, Apostrophes, Garbled, Normalization, Rules};

type Spans<'py> = Bound<'py, PyArray2<i64>>;

/// The fields of Python's `Tokenizer` that the core applies.
#[derive(FromPyObject)]
#[allow(clippy::struct_excessive_bools, reason = "the options are independent")]
struct Settings {
    keep_case: bool,
    keep_numbers: bool,
    keep_punctuation: bool,
    keep_emoji: bool,
    keep_urls: bool,
    keep_underscores: bool,
    join_hyphens: bool,
    word_rules: String,
    apostrophes: String,
    normalization: String,
    language: Option<String>,
    token_pattern: Option<String>,
}

#[pyclass(name = "Rules", frozen)]
pub struct PyRules(pub Rules);

#[pymethods]
impl PyRules {
    #[new]
    fn new(settings: Settings) -> PyResult<Self> {
        let Settings { keep_case, keep_numbers, keep_punctuation, keep_underscores, .. } = settings;
        let language = settings.language.map(|code| code.parse()).transpose();
        let compile =
            |source: String| RegexBuilder::new(&source).case_insensitive(!keep_case).build();
        let pattern = settings.token_pattern.map(compile).transpose();
        Ok(Self(Rules {
            keep_case,
            keep_numbers,
            keep_punctuation,
            keep_emoji: settings.keep_emoji,
            keep_urls: settings.keep_urls,
            join_hyphens: settings.join_hyphens,
            unicode_only: settings.word_rules == "unicode",
            keep_underscores,
            apostrophes: match settings.apostrophes.as_str() {
                "split" => Apostrophes::Split,
                "keep" => Apostrophes::Keep,
                _ => Apostrophes::Unify,
            },
            normalization: match settings.normalization.as_str() {
                "nfkc" => Normalization::Nfkc,
                "none" => Normalization::None,
                _ => Normalization::Nfc,
            },
            language: language.map_err(|why| PyValueError::new_err(format!("language: {why}")))?,
            pattern: pattern
                .map_err(|why| PyValueError::new_err(format!("token_pattern: {why}")))?,
        }))
    }

    fn words<'py>(&self, py: Python<'py>, text: Text) -> Vec<Bound<'py, PyString>> {
        let mut words = Vec::new();
        self.0.tokens(text.as_str(), |word, _, _| words.push(PyString::new(py, word)));
        words
    }

    fn spans<'py>(&self, py: Python<'py>, text: Text) -> PyResult<Spans<'py>> {
        let (text, mut edges) = (text.as_str(), Vec::new());
        py.detach(|| self.0.tokens(text, |_, span, _| edges.extend([span.start, span.end])));
        character_spans(py, text, edges)
    }

    fn spell(&self, word: Text) -> String {
        self.0.spell(word.as_str())
    }

    fn gap_if_dropped(&self, form: Text) -> Option<u8> {
        self.0.gap_if_dropped(form.as_str())
    }
}

#[pyclass(name = "Garbled", frozen)]
pub struct PyGarbled(pub Garbled);

#[pymethods]
impl PyGarbled {
    #[new]
    fn new(pattern: String) -> Self {
        Self(Garbled::new(pattern))
    }
}

#[pyclass]
pub struct Encoder(pub text::Encoder);

#[pymethods]
impl Encoder {
    #[new]
    #[pyo3(signature = (rules, garbled=None))]
    fn new(rules: &PyRules, garbled: Option<&PyGarbled>) -> Self {
        let garbled = garbled.map(|garbled| garbled.0.clone()).unwrap_or_default();
        Self(text::Encoder::new(rules.0.clone(), garbled))
    }

    fn add_text(&mut self, part: Text) {
        self.0.add_text(Arc::new(vec![part]));
    }

    fn add_documents(&mut self, texts: &Texts, length: usize) {
        self.0.add_documents(&texts.all, texts.places.clone(), length);
    }

    #[pyo3(signature = (tokens, gaps=None))]
    fn add_tokens(&mut self, tokens: Vec<PyBackedStr>, gaps: Option<&[u8]>) {
        let gaps = gaps.unwrap_or_default().iter().copied().chain(std::iter::repeat(0));
        tokens.iter().zip(gaps).for_each(|(word, gap)| self.0.add_token(word, gap));
    }

    fn add_aligned(&mut self, text: Text, tokens: Vec<PyBackedStr>) {
        let tokens: Vec<&str> = tokens.iter().map(AsRef::as_ref).collect();
        self.0.add_aligned(text.as_str(), &tokens);
    }

    fn end_document(&mut self) {
        self.0.end_document();
    }

    fn waiting(&self) -> usize {
        self.0.waiting()
    }

    fn encode(&mut self, py: Python<'_>, most: usize, workers: PyWorkers) -> PyResult<()> {
        let level = level()?;
        workers.run(py, |workers| self.0.encode(most, level, workers))
    }

    fn new_forms<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.new_forms())
    }

    fn rewrite(
        &mut self,
        py: Python<'_>,
        words: Vec<Option<PyBackedStr>>,
        workers: PyWorkers,
    ) -> PyResult<()> {
        workers.run(py, |workers| {
            self.0.rewrite(words.iter().map(Option::as_deref), workers);
            Ok(())
        })
    }

    fn take_seen(&mut self) -> (Option<(usize, String)>, Vec<usize>) {
        let text::Seen { garbled, hyphenated } = self.0.take_seen();
        (garbled, hyphenated)
    }

    fn take<'py>(
        &mut self,
        py: Python<'py>,
    ) -> (Output<'py, u32>, Output<'py, u8>, Output<'py, i64>) {
        let text::Batch { tokens, gaps, ends } = self.0.take();
        (tokens.into_pyarray(py), gaps.into_pyarray(py), ends.into_pyarray(py))
    }

    fn n_words(&self) -> usize {
        self.0.vocabulary().len()
    }

    fn n_documents(&self) -> usize {
        self.0.n_documents()
    }

    fn expect(&mut self, bytes: usize) {
        self.0.expect(bytes);
    }

    fn vocabulary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let words = self.0.vocabulary();
        PyList::new(py, words.at(0..words.len()))
    }

    fn forget_pieces(&mut self) {
        self.0.forget_pieces();
    }
}

#[pyfunction]
fn align(py: Python<'_>, text: Text, tokens: Vec<PyBackedStr>) -> PyResult<Spans<'_>> {
    let spans = text::align(text.as_str(), tokens.iter().map(AsRef::as_ref));
    character_spans(py, text.as_str(), spans.flat_map(|span| [span.start, span.end]).collect())
}

fn character_spans<'py>(
    py: Python<'py>,
    text: &str,
    mut edges: Vec<usize>,
) -> PyResult<Spans<'py>> {
    text::in_characters(text, &mut edges);
    let tokens = edges.len() / 2;
    PyArray1::from_iter(py, edges.into_iter().map(|edge| edge as i64)).reshape([tokens, 2])
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("SENTENCE", text::SENTENCE)?;
    module.add("REMOVED", text::REMOVED)?;
    module.add("PUNCTUATION", text::PUNCTUATION)?;
    module.add_class::<PyRules>()?;
    module.add_class::<PyGarbled>()?;
    module.add_class::<Encoder>()?;
    module.add_function(wrap_pyfunction!(align, module)?)
}
