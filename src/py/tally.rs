//! Bindings of the one-pass tally.

use numpy::{IntoPyArray, PyReadonlyArray1 as Array};
use pyo3::prelude::*;

use super::Output;
use crate::counts::tally::{Tally, WordCounts};

#[pyclass(module = "lexperm._core")]
struct Counter(Tally);

#[pymethods]
impl Counter {
    #[new]
    fn new(page_size: usize, head_length: usize) -> Self {
        Self(Tally::new(page_size, head_length))
    }

    fn add(
        &mut self,
        py: Python<'_>,
        tokens: Array<u32>,
        ends: Array<i64>,
        words: usize,
    ) -> PyResult<()> {
        let (tokens, ends) = (tokens.as_slice()?, ends.as_slice()?);
        py.detach(|| self.0.add(tokens, ends, words));
        Ok(())
    }

    fn words<'py>(&self, py: Python<'py>) -> [Output<'py, i64>; 3] {
        let fields: [fn(&WordCounts) -> u64; 3] =
            [|x| x.count, |x| x.range, |x| x.pages_with_one.into()];
        fields.map(|field| {
            self.0.words.iter().map(|x| field(x) as i64).collect::<Vec<_>>().into_pyarray(py)
        })
    }

    fn repeats<'py>(&self, py: Python<'py>) -> Output<'py, u32> {
        let rows = self.0.repeats.iter().flat_map(|(&(word, count), &pages)| [word, count, pages]);
        rows.collect::<Vec<_>>().into_pyarray(py)
    }

    fn loose<'py>(&self, py: Python<'py>) -> Output<'py, u32> {
        [&self.0.head[..], &self.0.page].concat().into_pyarray(py)
    }

    fn documents(&self) -> (u64, u64) {
        (self.0.documents, self.0.empty_documents)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Counter>()
}
