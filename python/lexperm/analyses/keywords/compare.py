"""Which words differ between two corpora, or which features between two groups of rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack, cast

from numpy.typing import ArrayLike

from lexperm.analyses.keywords.comparison import Comparison, Side
from lexperm.analyses.keywords.lists import compare_lists
from lexperm.analyses.keywords.streaming import compare_streams, is_worth_streaming
from lexperm.analyses.pipeline import Chosen, Trial
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.scan import Scan, scan
from lexperm.corpora.sources import read_pair
from lexperm.corpora.word_list import WordList
from lexperm.counting.given import Rows
from lexperm.counting.phrases import align
from lexperm.results import notes, tabulation
from lexperm.stats.options import CorpusKeywords, CountKeywords, Options

if TYPE_CHECKING:
    from distributed import Client

    from lexperm.reading.files.listing import Source


def compare(
    target: Corpus | Scan | WordList | Source,
    reference: Corpus | Scan | WordList | Source,
    *,
    client: Client | None = None,
    **options: Unpack[CorpusKeywords],
) -> Comparison:
    """Test every word for a difference in frequency between two corpora, or two paths.

    By default this shuffles pages of 250 tokens, gives each word its exact two-sided p, corrects
    with Holm's method, and adds the p from shuffling whole documents. `Options` has the rest.
    Large paths, and corpora from `scan`, are streamed. A Dask `client` shares out the work.

        result = compare("austen/", "shakespeare/")
        result = compare(novels, plays, unit="document", strata="decade")
        result = compare(novels, WordList.read("reference.txt"), method="asymptotic")
    """
    settings = Options(**options)
    given = [target, reference]
    if any(isinstance(own, WordList) for own in given):
        return compare_lists(given, settings)
    like = next((own.tokenizer for own in given if isinstance(own, Corpus | Scan)), None)
    sources = [
        own if isinstance(own, Corpus | Scan) else scan(cast("Source", own), tokenizer=like)
        for own in given
    ]
    if any(isinstance(own, Scan) for own in given) or is_worth_streaming(sources, settings):
        return compare_streams(sources, settings, client)

    threads = settings.threads
    first, second = (own.read(threads) if isinstance(own, Scan) else own for own in sources)
    corpora = read_pair(first, second, threads)
    trial = Trial.run(align(corpora, settings), settings, client=client)
    sides = list(map(Side.of, corpora, trial.units))
    remarks = (*notes.on_corpora(corpora), *notes.on_options(settings), *trial.tested.notes)
    table = trial.chosen.tabulate(trial.tested, trial.further)
    return Comparison(table, settings, sides[0], sides[1], settings.unit, remarks, corpora)


def compare_counts(
    counts: Any,
    is_target: ArrayLike,
    words: Sequence[str] | Mapping[str, int] | None = None,
    sizes: ArrayLike | None = None,
    *,
    strata: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    client: Client | None = None,
    **options: Unpack[CountKeywords],
) -> Comparison:
    """Test every column of a units × features matrix of counts, dense or from scipy.sparse.

    `is_target` labels the rows, and `words` names the columns. `sizes` is each row's length in
    tokens: its sum by default, or one number for equal pages. `strata` and `cluster` take a value
    for each row. The other options are those of `compare`.

        compare_counts([[3, 0], [4, 1], [0, 2], [1, 2]], [True, True, False, False], sizes=10)
    """
    if only_for_corpora := options.keys() & {"page_size", "ngram", "cross_sentences"}:
        raise ValueError(f"{only_for_corpora.pop()} is for corpora; here the rows are the units")
    settings = Options(
        **options,
        strata=None if strata is None else "stratum",
        cluster=None if cluster is None else "cluster",
    )
    rows = Rows.check(counts, is_target, words, sizes, strata, cluster)
    margins = rows.matrix.margins(rows.is_target, settings.threads)
    columns = tabulation.frequent(margins, settings)
    sides = [
        Side("", int(rows.sizes[own].sum()), units=int(own.sum()))
        for own in (rows.is_target, ~rows.is_target)
    ]
    keyness = tabulation.keyness(margins, columns, [side.tokens for side in sides], settings)
    chosen = Chosen(rows.words[columns], columns, keyness, settings, client)
    unit = options.get("unit", "unit")
    tested = chosen.test(rows.matrix, rows.sizes, rows.design, unit)
    wants_dp = "dp" in tabulation.wanted_measures(settings)
    further = chosen.dispersions(rows.matrix, rows.sizes, rows.is_target) if wants_dp else {}
    table = chosen.tabulate(tested, further)
    return Comparison(table, settings, sides[0], sides[1], unit, (*rows.notes, *tested.notes))
