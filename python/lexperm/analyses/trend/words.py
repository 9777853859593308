"""Which words rise or fall in a corpus, or which features in a matrix of counts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexperm.analyses.pipeline import Namer, Trial
from lexperm.analyses.streaming import read_or_stream
from lexperm.analyses.trend import sentences, variable
from lexperm.analyses.trend.result import Trend
from lexperm.analyses.trend.variable import Variable
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.scan import Scan
from lexperm.corpora.sources import read_all
from lexperm.counting.counts import Counts, Numbers
from lexperm.counting.features import count_texts
from lexperm.counting.given import Given, described
from lexperm.counting.matrix import Matrix
from lexperm.counting.options import ColumnNames
from lexperm.counting.units import Units, filled_documents
from lexperm.reading.files.listing import Source
from lexperm.reading.word_lists.dictionaries import Categories
from lexperm.results import tabulation
from lexperm.results.columns import Table
from lexperm.results.notes import on_options
from lexperm.stats import rules
from lexperm.stats.options import Alternative, Correction, Method, Options, Resamples, Statistic
from lexperm.stats.problem import Words
from lexperm.stats.testing import Tested
from lexperm.stats.trend import Fits, TrendFacts, joined, test_trends
from lexperm.stats.trend_design import TrendDesign, ends

if TYPE_CHECKING:
    from distributed import Client


def trend(
    corpus: Corpus | Scan | Source,
    over: str,
    *,
    order: Sequence[object] | None = None,
    per: float | None = None,
    features: Categories | None = None,
    ngram: int = Options.ngram,
    cross_sentences: bool = Options.cross_sentences,
    cross_punctuation: bool = Options.cross_punctuation,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    statistic: Statistic = Options.statistic,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    correction: Correction = Options.correction,
    match_lengths: bool = Options.match_lengths,
    min_count: int = Options.min_count,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
    client: Client | None = None,
) -> Trend:
    """Test every word for a rise or a fall over time, or over any other ordered variable.

    The documents' values are shuffled between them. Each word gets a p, and the factor by which
    its rate changes over a stated span.

    Args:
        corpus: A corpus or a path. A large path, and a `scan`, are streamed.
        over: A metadata column of numbers or dates. Documents without a value are left out.
        order: The column's labels from the first to the last, if it holds labels.
        per: The span over which a change is stated, in years for dates. By default a round one.
        features: Test only these: a dict of categories by name, a list of words or queries, or
            a file of either. The correction covers nothing else.
        ngram: Test phrases of this many words.
        cross_sentences: Let a phrase run on into the next sentence, and across punctuation.
        cross_punctuation: Let a phrase run on across a comma or another mark within a sentence.
        strata: Metadata columns. Values are shuffled only among documents that agree in them.
        controls: Metadata columns to hold fixed, which may be numeric. Strata are formed of them.
        cluster: A metadata column. Documents that agree in it count as one, with their means.
        keep_copies: Count identical documents one by one, and not only the first of them.
        statistic: "mean_difference" for the trend of the rates, "rank" or "presence".
        alternative: "two-sided", "greater" (rising) or "less" (falling).
        method: "auto" is exact or uses the saddlepoint, and samples where it can do neither.
            "exact" and "sample" round nothing.
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: As in `compare`.
        match_lengths: Keep a change in the documents' lengths from passing for one in words.
        min_count: The fewest tokens of a word that is tested.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.
        client: A Dask client, whose workers share the reading of a streamed corpus.

    >>> result = trend(speeches, "year", min_count=200)
    >>> result.over.span
    'per year'
    """
    options = Options.of(locals(), unit="document")
    rules.check_for_trends(options)
    variable.check(order, per)
    _check_column(over)
    (corpus,) = read_or_stream([corpus], options, client)
    dated, values, notes = read_dated(corpus, over, order, per, options)
    texts = count_texts([dated], options, options.min_count, options.threads)
    units = Units.documents([dated], options, values.values)
    return trends(texts, units, values, options, "document", notes)


def trend_counts(
    counts: Any,
    values: ArrayLike,
    words: Sequence[str] | Mapping[str, int] | None = None,
    sizes: ArrayLike | None = None,
    *,
    order: Sequence[object] | None = None,
    per: float | None = None,
    strata: Any = None,
    controls: Any = None,
    cluster: ArrayLike | None = None,
    statistic: Statistic = Options.statistic,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    correction: Correction = Options.correction,
    match_lengths: bool = Options.match_lengths,
    min_count: int = Options.min_count,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> Trend:
    """Test every column of a matrix of counts for a trend over the values of its rows.

    Args:
        counts: Documents by features, as an array, a data frame or a matrix from scipy.sparse.
        values: A number, a date or a label for each row. Rows without one are left out.
        words: The columns' names.
        sizes: Each row's length in tokens: its sum by default, or one number for all rows.
        order: The labels from the first to the last, if the values are labels.
        per: The span over which a change is stated, in years for dates. By default a round one.
        strata: A label for each row, or a dict or data frame of several such columns. Values are
            shuffled only among rows with the same labels.
        controls: The same, but numbers are cut into strata of neighbouring values.
        cluster: A label for each row. Rows with the same label count as one, with their means.
        statistic: "mean_difference" for the trend of the rates, "rank" or "presence".
        alternative: "two-sided", "greater" (rising) or "less" (falling).
        method: "auto" is exact or uses the saddlepoint, and samples where it can do neither.
            "exact" and "sample" round nothing.
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: As in `compare`.
        match_lengths: Keep a change in the rows' lengths from passing for one in the features.
        min_count: The fewest tokens of a feature that is tested.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> result = trend_counts([[0], [1], [3], [7]], [1990, 2000, 2010, 2020], sizes=100)
    >>> result.table["direction"].item(), round(result.table["p"].item(), 4)
    ('rising', 0.0833)
    """
    columns, names = described(strata, controls, cluster)
    options = Options.of(locals(), unit="document", **names)
    rules.check_for_trends(options)
    variable.check(order, per)
    given = _GivenValues(order, per, counts, values, words, sizes, columns, options, threads)
    return trends(given, given.units(options), given.over, options, "row", given.on_missing)


class _GivenValues(Given):
    """A user's matrix whose rows have values in place of sides."""

    outcome_name = "values"

    def __init__(self, order: Sequence[object] | None, per: float | None, *given: Any) -> None:
        self._order, self._per = order, per
        super().__init__(*given)

    def read_outcome(
        self, cells: NDArray[Any], is_filled: NDArray[np.bool_]
    ) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        self.over, is_kept = Variable.of("value", cells, is_filled, self._order, self._per)
        missing = np.flatnonzero(is_filled & ~is_kept)
        self.on_missing = self.over.on_missing([f"row {row}" for row in missing], "row")
        return self.over.values, is_kept

    def sides_of(self, numbers: NDArray[Any]) -> tuple[NDArray[np.intp], int]:
        return np.zeros(len(numbers), np.intp), 1


def read_dated(
    source: Corpus | Source,
    column: str,
    order: Sequence[object] | None,
    per: float | None,
    options: Options,
) -> tuple[Corpus, Variable, list[str]]:
    """The documents that have a value, the values of those to test, and a note on the rest."""
    _check_column(column)
    (corpus,) = read_all([source], options.threads)
    cells, is_filled = corpus.column(column), np.diff(corpus.offsets) > 0
    over, has_value = Variable.of(column, cells, is_filled, order, per)
    is_missing = is_filled & ~has_value
    notes = over.on_missing(
        [corpus.names[document] for document in np.flatnonzero(is_missing).tolist()]
    )
    if is_missing.any():
        corpus = corpus.select(~is_missing, corpus.name)
    is_tested = np.zeros(corpus.n_documents, bool)
    is_tested[filled_documents(corpus, options.keep_copies)[0]] = True
    return corpus, Variable.of(column, cells[~is_missing], is_tested, order, per)[0], notes


def _check_column(column: object) -> None:
    if not isinstance(column, str):
        raise ValueError(
            "over takes the name of a metadata column, such as 'year'; ordered labels go in order="
        )


def trends(
    counts: Counts, units: Units, over: Variable, options: Options, unit: str, notes: Sequence[str]
) -> Trend:
    """Put the counts of one side, whose units have these values, through the pipeline."""
    trial = Trial.of(counts, options)
    design = TrendDesign.of(over.values, units.strata, units.clusters, units.sizes)

    def test(
        matrix: Matrix, numbers: Numbers, name_of: Namer, own: Options
    ) -> tuple[Tested, Table]:
        words = Words(matrix, numbers.astype(np.uintp), "count", units.sizes)
        tested, fits = test_trends(words, design, own, name_of, trial.family)
        return tested, _effects(words, over, fits, own.threads)

    by_word = counts.columns(units)
    tests, effects = zip(*trial.in_parts(by_word, test), strict=True)
    tested = joined(tests)
    (outcomes,) = trial.outcomes([tested])
    del outcomes["direction"]
    columns = {"word": trial.words, "direction": sentences.DIRECTIONS[tested.pvalues.sides]}
    columns |= tabulation.stacked(effects) | outcomes | {"number": trial.numbers}
    table = dict(tabulation.ranked(columns, "p", options.threads, ties="z"))
    numbers = table.pop("number")
    assert isinstance(tested.facts, TrendFacts)
    on_test = sentences.notes(tested.facts, over, options, unit)
    return Trend(
        table,
        options,
        over,
        counts.sides[0],
        unit,
        (*counts.notes, *notes, *on_options(options), *on_test),
        counts.corpora[0] if counts.corpora else None,
        facts=(tested.facts,),
        counted=counts if counts.search else None,
        _counts=(by_word, numbers, units.sizes),
    )


def _effects(
    words: Words, over: Variable, fits: Fits, threads: int | None
) -> dict[str, NDArray[Any]]:
    columns: dict[str, NDArray[Any]] = {}
    for name, is_in in zip(("first", "last"), ends(over.values), strict=True):
        inside, outside, *ranges = words.matrix.margins(is_in, threads)[:, words.columns]
        columns |= {"count": inside + outside, "range": ranges[0] + ranges[1]}
        columns[f"per_million_{name}"] = 1e6 * inside / words.sizes[is_in].sum()
    with np.errstate(over="ignore"):
        factors = np.exp(over.per * np.array([fits.slope, fits.low, fits.high]))
    names = "factor", "factor_low", "factor_high"
    return columns | {"slope": fits.slope} | dict(zip(names, factors, strict=True))
