//! Bindings of postings, of the totals and columns that are made of them, and of histograms.

use numpy::{
    IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1 as Array, PyReadonlyArray2,
    PyReadwriteArray1,
};
use pyo3::prelude::*;

use super::{Output, PyWorkers};
use crate::counts::columns::{Gathering, LEFT_OUT};
use crate::counts::pages;
use crate::counts::postings::{BAND, Block, Source};
use crate::counts::totals::{self, Total};

type PyBlock<Numbers> = (u32, Numbers, Numbers);
type MatrixArrays<'py> = (Output<'py, usize>, Output<'py, u32>, Output<'py, u32>);

fn view<'a>(blocks: &'a [PyBlock<Array<u32>>]) -> PyResult<Vec<Block<&'a [u32]>>> {
    let one = |&(first_unit, ref bounds, ref entries): &'a PyBlock<Array<u32>>| {
        Ok(Block { first_unit, bounds: bounds.as_slice()?, entries: entries.as_slice()? })
    };
    blocks.iter().map(one).collect()
}

#[pyfunction]
fn post<'py>(
    py: Python<'py>,
    tokens: Array<u32>,
    columns: Array<u32>,
    words: usize,
    spans: PyReadonlyArray2<u64>,
    workers: PyWorkers,
) -> PyResult<Vec<PyBlock<Output<'py, u32>>>> {
    let source = Source { tokens: tokens.as_slice()?, columns: columns.as_slice()?, words };
    let spans = spans.as_slice()?.as_chunks().0;
    let blocks = workers.run(py, |workers| source.post(spans, workers))?;
    let arrays = |Block { first_unit, bounds, entries }: Block<Vec<u32>>| {
        (first_unit, bounds.into_pyarray(py), entries.into_pyarray(py))
    };
    Ok(blocks.into_iter().map(arrays).collect())
}

#[pyfunction]
fn gather<'py>(
    py: Python<'py>,
    blocks: Vec<PyBlock<Array<u32>>>,
    words: usize,
    row_of: Array<u32>,
    workers: PyWorkers,
) -> PyResult<MatrixArrays<'py>> {
    let gathering = Gathering { blocks: &view(&blocks)?, words, row_of: row_of.as_slice()? };
    let starts = workers.run(py, |workers| gathering.starts(workers))?;
    // NumPy asks the system for huge pages, which are quicker to fill.
    let [rows, counts] = [(); 2].map(|()| PyArray1::zeros(py, starts[words], false));
    let (mut own_rows, mut own_counts) = (rows.readwrite(), counts.readwrite());
    let arrays = [own_rows.as_slice_mut()?, own_counts.as_slice_mut()?];
    workers.run(py, |workers| gathering.fill(&starts, arrays, workers))?;
    drop((own_rows, own_counts));
    Ok((starts.into_pyarray(py), rows, counts))
}

#[pyclass(module = "lexperm._core")]
struct Totals(Vec<Total>);

#[pymethods]
impl Totals {
    #[new]
    fn new(words: usize) -> Self {
        Self(vec![Total::default(); words])
    }

    fn add(
        &mut self,
        py: Python<'_>,
        blocks: Vec<PyBlock<Array<u32>>>,
        workers: PyWorkers,
    ) -> PyResult<()> {
        let blocks = view(&blocks)?;
        workers.run(py, |workers| totals::add(&mut self.0, &blocks, workers))
    }

    fn write(
        &self,
        mut tokens: PyReadwriteArray1<i64>,
        mut ranges: PyReadwriteArray1<i64>,
    ) -> PyResult<()> {
        let cells = tokens.as_slice_mut()?.iter_mut().zip(ranges.as_slice_mut()?);
        for ((tokens, range), total) in cells.zip(&self.0) {
            (*tokens, *range) = (total.tokens as i64, total.range.into());
        }
        Ok(())
    }
}

#[pyclass(module = "lexperm._core")]
#[derive(Default)]
struct Repeats(pages::Repeats);

#[pymethods]
impl Repeats {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add(
        &mut self,
        py: Python<'_>,
        tokens: Array<u32>,
        columns: Array<u32>,
        size: usize,
        workers: PyWorkers,
    ) -> PyResult<()> {
        let (tokens, columns) = (tokens.as_slice()?, columns.as_slice()?);
        workers.run(py, |workers| self.0.add(tokens, columns, size, workers))
    }

    fn histograms<'py>(
        &self,
        py: Python<'py>,
        columns: Array<usize>,
        tokens: Array<i64>,
        workers: PyWorkers,
    ) -> PyResult<MatrixArrays<'py>> {
        let (columns, tokens) = (columns.as_slice()?, tokens.as_slice()?);
        let (starts, [counts, pages]) =
            workers.run(py, |workers| Ok(self.0.histograms(columns, tokens, workers)))?;
        Ok((starts.into_pyarray(py), counts.into_pyarray(py), pages.into_pyarray(py)))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("BAND", BAND)?;
    module.add("LEFT_OUT", LEFT_OUT)?;
    module.add_function(wrap_pyfunction!(post, module)?)?;
    module.add_function(wrap_pyfunction!(gather, module)?)?;
    module.add_class::<Totals>()?;
    module.add_class::<Repeats>()
}
