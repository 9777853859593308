//! Bindings of the parsers of annotated formats, and of the choice among their layers.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyList, PyMapping, PyString};

use super::text::{Encoder, PyGarbled, PyRules, Text};
use super::{Output, PyWorkers};
use crate::annotated::lines::{self, Bracketed, Conllu, Tagged, Vertical};
use crate::annotated::markup::{DEEPEST_XML, Markup};
use crate::annotated::{
    self, Analyses, Entities, Event, Fault, Layer, Layers, Options, Parser, Passage, TagUse, Word,
};

#[pyclass(name = "Passage", frozen)]
struct PyPassage(Passage);

#[pymethods]
impl PyPassage {
    #[new]
    fn new(
        sentence: Vec<(PyBackedStr, PyBackedStr, PyBackedStr, PyBackedStr, PyBackedStr)>,
    ) -> Self {
        let words = sentence.iter().map(|(form, lemma, tag, fine_tag, shown)| {
            (Word { form, lemma, tag, fine_tag }, &**shown)
        });
        Self(Passage::sentence(words))
    }

    fn running_text(&self) -> String {
        annotated::running_text(&self.0)
    }
}

enum Kind {
    Lines(Box<dyn Parser>),
    Markup(Box<Markup>),
}

#[pyclass(name = "Parser")]
struct PyParser {
    kind: Kind,
    /// What Python raised when it was asked about an entity, such as on Ctrl-C.
    raised: Arc<OnceLock<PyErr>>,
}

impl From<Kind> for PyParser {
    fn from(kind: Kind) -> Self {
        Self { kind, raised: Arc::default() }
    }
}

impl PyParser {
    fn with_entities(meaning: Py<PyAny>, kind: impl FnOnce(Entities) -> Kind) -> Self {
        let raised = Arc::new(OnceLock::new());
        let first_error = raised.clone();
        let entities = Entities::new(move |entity| {
            let answer = Python::attach(|py| meaning.call1(py, (entity,))?.extract(py));
            answer.map_err(|error| first_error.set(error)).ok()?
        });
        Self { kind: kind(entities), raised }
    }

    fn parser(&mut self) -> &mut dyn Parser {
        match &mut self.kind {
            Kind::Lines(parser) => parser.as_mut(),
            Kind::Markup(markup) => markup.as_mut(),
        }
    }

    fn as_markup(&mut self) -> PyResult<&mut Markup> {
        match &mut self.kind {
            Kind::Markup(markup) => Ok(markup),
            Kind::Lines(_) => Err(PyValueError::new_err("this parser is not for markup")),
        }
    }
}

#[pymethods]
impl PyParser {
    #[staticmethod]
    fn tagged(columns: Vec<String>) -> Self {
        Kind::Lines(Tagged::parser(&columns)).into()
    }

    #[staticmethod]
    fn bracketed() -> Self {
        Kind::Lines(Bracketed::parser()).into()
    }

    #[staticmethod]
    fn conllu() -> Self {
        Kind::Lines(Conllu::parser()).into()
    }

    #[staticmethod]
    fn vertical(
        given: Vec<String>,
        usual: [Vec<String>; 2],
        dropped: Vec<String>,
        unescape: Py<PyAny>,
    ) -> Self {
        Self::with_entities(unescape, |entities| {
            Kind::Lines(Vertical { given, usual, dropped, entities }.parser())
        })
    }

    #[staticmethod]
    fn xml(dropped: Vec<String>, meaning: Py<PyAny>) -> Self {
        Self::with_entities(meaning, |entities| Kind::Markup(Markup::xml(dropped, entities).into()))
    }

    #[staticmethod]
    fn html(dropped: Vec<String>) -> Self {
        Kind::Markup(Markup::html(dropped).into()).into()
    }

    fn add_text(&mut self, text: Text) {
        self.parser().input().text.push_str(text.as_str());
    }

    fn end_text(&mut self) {
        self.parser().input().is_last = true;
    }

    fn take<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        if let Some(error) = self.raised.get() {
            return Err(error.clone_ref(py));
        }
        self.parser().take().into_iter().map(|(number, event)| convert(py, number, event)).collect()
    }

    fn rest(&mut self) -> PyResult<Option<(Option<&str>, usize, &str)>> {
        Ok(self.as_markup()?.rest().map(|rest| (rest.open_tags, rest.lines, rest.text)))
    }

    fn depth(&mut self) -> PyResult<usize> {
        Ok(self.as_markup()?.depth())
    }

    fn start(&mut self, tag: &str, attributes: &Bound<'_, PyMapping>) -> PyResult<()> {
        let given: Vec<(PyBackedStr, PyBackedStr)> = attributes.items()?.extract()?;
        self.as_markup()?.start(tag, given.iter().map(|(name, value)| (&**name, &**value)));
        Ok(())
    }

    fn data(&mut self, text: &str) -> PyResult<()> {
        self.as_markup().map(|markup| markup.text(text))
    }

    fn end(&mut self, _tag: &Bound<'_, PyAny>) -> PyResult<()> {
        self.as_markup().map(Markup::end)
    }

    fn close(&mut self) -> PyResult<()> {
        self.as_markup().map(|markup| markup.close(&Analyses::default()))
    }
}

/// A passage, or else a kind, a number and details.
fn convert(py: Python<'_>, number: usize, event: Event) -> PyResult<Bound<'_, PyAny>> {
    let (kind, details) = match event {
        Event::Passage(passage) => return PyPassage(passage).into_bound_py_any(py),
        Event::Document(fields) => ("document", fields.into_py_any(py)),
        Event::DocumentTag(attributes) => ("document tag", attributes.into_py_any(py)),
        Event::Rows(rows) => ("rows", rows.into_py_any(py)),
        Event::Text(text) => ("text", text.into_py_any(py)),
        Event::Inclusion => ("inclusion", Ok(py.None())),
        Event::NoBody => ("no body", Ok(py.None())),
        Event::NoElement(selector) => ("no element", selector.into_py_any(py)),
        Event::Fault(fault) => match fault {
            Fault::Untagged(token) => ("untagged", token.into_py_any(py)),
            Fault::Width(needed, found) => ("width", (needed, found).into_py_any(py)),
            Fault::Ragged => ("ragged", Ok(py.None())),
            Fault::NoForm => ("no form", Ok(py.None())),
            Fault::Id(id) => ("id", id.into_py_any(py)),
            Fault::OutsideTree(piece) => ("outside tree", piece.into_py_any(py)),
            Fault::Depth(limit) => ("depth", limit.into_py_any(py)),
            Fault::OpenTree => ("open tree", Ok(py.None())),
            Fault::OpenDeletion(id) => ("open deletion", id.into_py_any(py)),
        },
    };
    (kind, number, details?).into_bound_py_any(py)
}

#[pyfunction]
fn parse(
    py: Python<'_>,
    mut parsers: Vec<PyRefMut<'_, PyParser>>,
    layers: Option<PyRef<'_, PyLayers>>,
    workers: PyWorkers,
) -> PyResult<()> {
    let parsers = parsers.iter_mut().map(|parser| parser.parser()).collect();
    let none = Analyses::default();
    let known = layers.as_ref().map_or(&none, |layers| layers.0.analyses());
    workers.run(py, |workers| annotated::parse_all(parsers, known, workers))
}

#[pyfunction]
fn tagged_tokens(line: Text) -> Vec<String> {
    let mut tokens = Vec::new();
    let Ok(()) = lines::for_each_token(line.as_str(), |token| {
        tokens.push(token.into());
        Ok::<_, Infallible>(())
    });
    tokens
}

#[pyfunction]
fn tagged_parts(token: &str, width: usize) -> Option<Vec<&str>> {
    lines::cut(token, width)
}

#[pyfunction]
fn is_vertical_row(line: Text) -> bool {
    lines::is_row(line.as_str())
}

/// Python's `Questions`.
#[derive(FromPyObject)]
struct Questions<'py> {
    check_garbled: Bound<'py, PyAny>,
    is_wanted: Option<Bound<'py, PyAny>>,
    rewrite: Option<Bound<'py, PyAny>>,
    tag_as_word: Bound<'py, PyAny>,
}

impl Options for Questions<'_> {
    type Error = PyErr;

    fn check_garbled(&self, form: &str) -> PyResult<()> {
        self.check_garbled.call1((form,)).map(drop)
    }

    fn chooses_tags(&self) -> bool {
        self.is_wanted.is_some()
    }

    fn is_wanted(&self, tag: &str) -> PyResult<bool> {
        self.is_wanted.as_ref().map_or(Ok(false), |ask| ask.call1((tag,))?.extract())
    }

    fn rewrite(&self, word: &str) -> PyResult<Option<String>> {
        self.rewrite.as_ref().map_or_else(
            || Ok((!word.is_empty()).then(|| word.into())),
            |ask| ask.call1((word,))?.extract(),
        )
    }

    fn tag_as_word(&self, tag: &str) -> PyResult<String> {
        self.tag_as_word.call1((tag,))?.extract()
    }
}

#[pyclass(name = "Layers")]
struct PyLayers(Layers);

#[pymethods]
impl PyLayers {
    #[new]
    fn new(layer: &str, rules: &PyRules, garbled: Option<&PyGarbled>) -> Self {
        let layer = match layer {
            "lemma" => Layer::Lemma,
            "tag" => Layer::Tag,
            "form_tag" => Layer::FormTag,
            "lemma_tag" => Layer::LemmaTag,
            _ => Layer::Form,
        };
        let garbled = garbled.map(|garbled| garbled.0.clone()).unwrap_or_default();
        Self(Layers::new(layer, rules.0.clone(), garbled))
    }

    fn add(
        &mut self,
        passage: &PyPassage,
        questions: Questions,
        encoder: &mut Encoder,
    ) -> PyResult<()> {
        self.0.add(&passage.0, &questions, &mut encoder.0)
    }

    fn end_document(&mut self) -> (bool, bool, bool) {
        let found = self.0.end_document();
        (found.words, found.lemmas, found.tags)
    }

    fn take<'py>(&mut self, py: Python<'py>) -> Output<'py, u32> {
        self.0.take_counted().into_pyarray(py)
    }

    fn locate<'py>(
        &mut self,
        py: Python<'py>,
        passages: Vec<Bound<'py, PyPassage>>,
        questions: Questions,
    ) -> PyResult<(String, Bound<'py, PyArray2<i64>>)> {
        let passages = passages.iter().map(|passage| &passage.get().0);
        let (text, spans) = annotated::text_and_spans(passages.clone());
        let (mut spans, mut edges) = (spans.into_iter(), Vec::new());
        for passage in passages {
            let marked = self.0.counts(passage, &questions)?.into_iter().zip(&mut spans);
            edges.extend(marked.filter(|word| word.0).flat_map(|word| word.1).map(|at| at as i64));
        }
        let tokens = edges.len() / 2;
        Ok((text, PyArray1::from_vec(py, edges).reshape([tokens, 2])?))
    }

    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyList>>> {
        let (rows, strings) = self.0.rows();
        let strings: Vec<_> = strings.map(|string| PyString::new(py, string)).collect();
        let column = |at: usize| PyList::new(py, rows.iter().map(|row| &strings[row[at] as usize]));
        (0..6).map(column).collect()
    }

    fn tags(&self) -> [Vec<&str>; 3] {
        let kinds: [fn(TagUse) -> bool; 3] = [|_| true, |used| used.on_number, |used| used.on_mark];
        kinds.map(|is_kind| self.0.tags().filter(|tag| is_kind(tag.1)).map(|tag| tag.0).collect())
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("DEEPEST_XML", DEEPEST_XML)?;
    module.add_class::<PyPassage>()?;
    module.add_class::<PyParser>()?;
    module.add_class::<PyLayers>()?;
    module.add_function(wrap_pyfunction!(parse, module)?)?;
    module.add_function(wrap_pyfunction!(tagged_tokens, module)?)?;
    module.add_function(wrap_pyfunction!(tagged_parts, module)?)?;
    module.add_function(wrap_pyfunction!(is_vertical_row, module)?)
}
