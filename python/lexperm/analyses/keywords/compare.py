"""Which words differ between two corpora, or which features between two groups of rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from numpy.typing import ArrayLike

from lexperm.analyses.keywords.comparison import Comparison
from lexperm.analyses.pipeline import Trial
from lexperm.analyses.streaming import read_or_stream
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.scan import Scan
from lexperm.corpora.sources import read_all
from lexperm.corpora.word_list import WordList
from lexperm.counting.counts import Counts
from lexperm.counting.features import count_texts
from lexperm.counting.given import Given, described
from lexperm.counting.lists import Lists
from lexperm.counting.options import ColumnNames, Unit
from lexperm.results.names import check_names
from lexperm.results.notes import on_options
from lexperm.results.tabulation import ranked
from lexperm.stats import rules
from lexperm.stats.options import Alternative, Correction, Method, Options, Resamples, Statistic

if TYPE_CHECKING:
    from distributed import Client

    from lexperm.reading.files.listing import Source
    from lexperm.reading.word_lists.dictionaries import Categories


def compare(
    target: Corpus | Scan | WordList | Source,
    reference: Corpus | Scan | WordList | Source,
    *,
    names: Sequence[str] | None = None,
    features: Categories | None = None,
    unit: Unit = Options.unit,
    page_size: int = Options.page_size,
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
    measures: Sequence[str] = Options.measures,
    rank_by: str = Options.rank_by,
    seed: int = Options.seed,
    threads: int | None = None,
    client: Client | None = None,
) -> Comparison:
    """Test every word for a difference in frequency between two corpora.

    By default this shuffles pages of 250 tokens, gives each word its exact two-sided p, corrects
    for the number of words, and checks the result by shuffling whole documents.

    Args:
        target: A corpus, a path or a word list. Large paths, and a `scan`, are streamed.
        reference: The same, to compare it with.
        names: What to call the two corpora in the summary, tables and plots.
        features: Test only these: a dict of categories by name, a list of words or queries, or
            a file of either. The correction covers nothing else.
        unit: What is shuffled: "page" or "document".
        page_size: The tokens on a page.
        ngram: Compare phrases of this many words.
        cross_sentences: Let a phrase run on into the next sentence, and across punctuation.
        cross_punctuation: Let a phrase run on across a comma or another mark within a sentence.
        strata: Metadata columns. Units are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        cluster: A metadata column. Documents with the same value move together.
        keep_copies: Count identical documents one by one in a test by document, and not once.
        statistic: "mean_difference" of rates, "g2", "rank" or "presence".
        alternative: "two-sided", "greater" (more in the target) or "less".
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t", "welch" and "asymptotic".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: "holm-tarone", "holm", "bonferroni", "bh", "by", "westfall-young" or "none".
        match_lengths: Keep a difference in the documents' lengths from passing for one in words.
        min_count: The fewest tokens, in all corpora together, of a word that is tested.
        alpha: The significance level.
        measures: Further columns, such as "odds_ratio" or "dp".
        rank_by: "p", "g2", "log_ratio" or a measure.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.
        client: A Dask client, whose workers share the work.

    >>> result = compare(democrats, republicans, unit="document")
    >>> result.target.documents, result.reference.documents
    (14, 10)
    """
    options = Options.of(locals())
    rules.check_for_corpora(options)
    check_names(names, 2)
    given = [target, reference]
    if any(isinstance(source, WordList) for source in given):
        rules.check_for_lists(options)
        lists = [s if isinstance(s, WordList) else read_all([s], threads)[0] for s in given]
        return comparison(Lists(lists), options, unit, sources=lists).named(names)
    corpora = read_or_stream(cast("list[Corpus | Scan | Source]", given), options, client)
    texts = count_texts(corpora, options, options.min_count, options.threads)
    return comparison(texts, options, unit, client, sources=corpora).named(names)


def compare_counts(
    counts: Any,
    is_target: ArrayLike,
    words: Sequence[str] | Mapping[str, int] | None = None,
    sizes: ArrayLike | None = None,
    *,
    names: Sequence[str] | None = None,
    unit: Unit | None = None,
    strata: ArrayLike | Mapping[str, ArrayLike] | None = None,
    controls: ArrayLike | Mapping[str, ArrayLike] | None = None,
    cluster: ArrayLike | None = None,
    statistic: Statistic = Options.statistic,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    correction: Correction = Options.correction,
    match_lengths: bool = Options.match_lengths,
    min_count: int = Options.min_count,
    alpha: float = Options.alpha,
    measures: Sequence[str] = Options.measures,
    rank_by: str = Options.rank_by,
    seed: int = Options.seed,
    threads: int | None = None,
    client: Client | None = None,
) -> Comparison:
    """Test every column of a matrix of counts, whose rows are the units that are shuffled.

    Args:
        counts: Units by features, as an array, a data frame or a matrix from scipy.sparse.
        is_target: For each row, whether it is the target's.
        words: The columns' names.
        sizes: Each row's length in tokens: its sum by default, or one number for equal pages.
        names: What to call the target and the reference in the summary, tables and plots.
        unit: What the summary calls a row: "page" or "document".
        strata: A value for each row. Rows are shuffled only among those with the same value.
            Several columns can be given as a dict or a data frame.
        controls: The same, numeric values too, from which lexperm forms the strata.
        cluster: A value for each row. Rows with the same value move together.
        statistic: "mean_difference" of rates, "g2", "rank" or "presence".
        alternative: "two-sided", "greater" (more in the target) or "less".
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t", "welch" and "asymptotic".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: "holm-tarone", "holm", "bonferroni", "bh", "by", "westfall-young" or "none".
        match_lengths: Keep a difference in the documents' lengths from passing for one in words.
        min_count: The fewest tokens, in all corpora together, of a word that is tested.
        alpha: The significance level.
        measures: Further columns, such as "odds_ratio" or "dp".
        rank_by: "p", "g2", "log_ratio" or a measure.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.
        client: A Dask client, whose workers share the shuffles.

    >>> counts = [[3, 0], [4, 1], [0, 2], [1, 2]]
    >>> compare_counts(counts, [True, True, False, False], sizes=10).table["p"].round(3).to_list()
    [0.333, 0.333]
    """
    check_names(names, 2)
    columns, held = described(strata, controls, cluster)
    options = Options.of(locals(), unit=Options.unit if unit is None else unit, **held)
    given = Given(counts, is_target, words, sizes, columns, options, options.threads)
    return comparison(given, options, unit or "unit", client).named(names)


def comparison(
    counts: Counts,
    options: Options,
    unit: str,
    client: Client | None = None,
    *,
    sources: Sequence[object] = (),
) -> Comparison:
    """Put the counts of two sides through the pipeline."""
    outcome = Trial.of(counts, options, client).run()
    on_test = outcome.notes(0, options, "row" if unit == "unit" else unit)
    notes = (*counts.notes, *on_options(options), *on_test)
    return Comparison(
        ranked(outcome.tables[0], options.rank_by, options.threads),
        options,
        outcome.sides[0],
        outcome.sides[1],
        unit,
        notes,
        (counts.corpora[0], counts.corpora[1]) if counts.corpora else None,
        counts.tokenizer,
        facts=outcome.facts,
        check_facts=outcome.check_facts,
        counted=counts if counts.search else None,
        _sources=sources,
    )
