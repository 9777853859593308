"""Tests one pair of corpora, or every pair of several, for a difference in lexical richness."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lexperm.analyses.pairs import brief_names, naming_pair, read_for_pairs
from lexperm.analyses.richness.groups import GroupRichness
from lexperm.analyses.richness.interval import margin
from lexperm.analyses.richness.options import RichnessMeasure, RichnessOptions
from lexperm.analyses.richness.result import Richness
from lexperm.analyses.richness.scores import Scores, on_scores, score_all
from lexperm.analyses.richness.testing import check_by_document, test_scores
from lexperm.analyses.two_samples import PermutationResult
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import notes_on
from lexperm.counting.counts import Side
from lexperm.counting.options import ColumnNames, Unit
from lexperm.reading.files.listing import Source
from lexperm.results import notes, tabulation
from lexperm.results.columns import Table
from lexperm.results.lengths import on_lengths
from lexperm.results.names import check_names, renamed
from lexperm.stats.design import Design
from lexperm.stats.options import Alternative, Method, Options, Resamples
from lexperm.stats.pvalues import Floats, PValues
from lexperm.stats.testing import Facts


def richness(
    target: Corpus | Source | Sequence[Corpus | Source] | Mapping[str, Corpus | Source],
    reference: Corpus | Source | None = None,
    *,
    by: str | None = None,
    names: Sequence[str] | None = None,
    measure: RichnessMeasure = RichnessOptions.measure,
    window: int = RichnessOptions.window,
    unit: Unit = Options.unit,
    page_size: int = Options.page_size,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> Richness | GroupRichness:
    """Test whether corpora, or paths, differ in a measure of lexical richness.

    By default this is the type-token ratio of pages of 250 tokens, with an exact two-sided p.
    Of three or more corpora every pair is tested, which gives a `GroupRichness`.

    Args:
        target: A corpus or a path. Without a reference, a list of them or a dict by name.
        reference: The same, to compare it with.
        by: The metadata column to split the target by, in place of a reference.
        names: What to call the corpora, with one name for each.
        measure: "ttr", "hapax", "yule_k", "mattr" or "mtld"; or a function from a page's tokens to
            a number, or to None where the page has no score.
        window: The tokens in a window of MATTR.
        unit: What is shuffled: "page" or "document".
        page_size: The tokens on a page. A document's score is the mean of its pages, which are
            shorter if the documents are, except for "ttr" and "hapax".
        strata: Metadata columns. Units are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        cluster: A metadata column. Documents with the same value move together.
        keep_copies: Count identical documents one by one in a test by document, and not once.
        alternative: "two-sided", "greater" (more in the target) or "less".
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t" and "welch".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> def word_length(words): return sum(map(len, words)) / len(words)
    >>> round(richness(democrats, republicans, measure=word_length).mean_target)
    5
    """
    settings = RichnessOptions.of(locals())
    labels = check_names(names, None if reference is None else 2)
    corpora = read_for_pairs(target, reference, by, settings.threads)
    corpora = renamed(corpora, names) if len(corpora) > 2 else corpora
    if len(corpora) > 2 and alternative != "two-sided":
        raise ValueError(f"alternative={alternative!r} needs two corpora, not {len(corpora)}")
    settings, scores = score_all(corpora, settings)
    remarks = [*notes_on(corpora, keep_copies), *on_scores(corpora, scores, settings)]
    if len(corpora) == 2:
        return _of_pair((corpora[0], corpora[1]), scores, settings, remarks).named(names)
    keys, pairs = brief_names(corpora), {}
    for a, b in combinations(range(len(corpora)), 2):
        with naming_pair(keys, a, b):
            pair = _of_pair((corpora[a], corpora[b]), [scores[a], scores[b]], settings, [])
        pairs[keys[a], keys[b]] = pair
    return GroupRichness.of(corpora, pairs, remarks, labels)


def _of_pair(
    corpora: tuple[Corpus, Corpus],
    scores: Sequence[Scores],
    settings: RichnessOptions,
    remarks: list[str],
) -> Richness:
    tested, design, allowances = test_scores(corpora, scores, settings)
    unit = settings.unit
    remarks += notes.on_strata(design, settings.test, unit)
    remarks += notes.on_too_few(design, settings.test, unit)
    by_document: PValues | None = tested._pvalues
    check_facts = None
    if unit == "page":
        by_document, check_facts, allowances = check_by_document(corpora, scores, settings)
        remarks += notes.on_check(check_facts, settings.test)
    else:
        remarks += on_lengths(Facts(design, 1), settings.test, unit)
        scores = [pages.by_document() for pages in scores]
    if by_document is not None:
        remarks += allowances.notes()
    values = [scored.values for scored in scores]
    sides = [Side.of(corpus, len(side)) for corpus, side in zip(corpora, values, strict=True)]
    return Richness(
        **vars(tested),
        columns=_row(
            tested, values, by_document, _margin(corpora, scores, design, settings), settings
        ),
        options=settings,
        corpora=corpora,
        target=sides[0],
        reference=sides[1],
        values_target=values[0],
        values_reference=values[1],
        p_documents=None if by_document is None else by_document.p(settings.test.sides).item(),
        notes=tuple(remarks),
        facts=Facts(design, 1),
        check_facts=check_facts,
        allowances=allowances,
    )


def _margin(
    corpora: Sequence[Corpus], scores: Sequence[Scores], design: Design, options: RichnessOptions
) -> float:
    """Half the interval of the difference. Under strata, that difference is not the one tested."""
    if len(design.strata) > 1:
        return np.nan
    if design.cluster_of is not None:
        clusters = np.split(design.cluster_of, [len(scores[0].documents)])
        return margin([own.values for own in scores], clusters)
    scores = [
        own.without_copies(corpus, options) for own, corpus in zip(scores, corpora, strict=True)
    ]
    return margin([own.values for own in scores], [own.documents for own in scores])


def _row(
    tested: PermutationResult,
    values: Sequence[Floats],
    by_document: PValues | None,
    reach: float,
    options: RichnessOptions,
) -> Table:
    row: dict[str, Any] = {
        "measure": options.name,
        "unit": options.unit,
        "units_target": len(values[0]),
        "units_reference": len(values[1]),
        "mean_target": values[0].mean(),
        "mean_reference": values[1].mean(),
        "difference": tested.statistic,
        "direction": tested.direction,
        "p": tested.pvalue,
        "log10_p": tested.log10_pvalue,
        "method": tested.method,
        **tabulation.by_document(by_document, 1, options.test),
    }
    if tested.t is not None:
        row |= {"t": tested.t, "r": tested.r}
    if tested.draws is not None:
        row |= {"hits": tested.hits, "draws": tested.draws, "at_floor": tested.at_floor}
    row["guarded"] = tested._pvalues.guarded
    row["difference_low"], row["difference_high"] = tested.statistic + np.array([-reach, reach])
    return {
        name: np.array(cell, object if isinstance(cell, str) else None, ndmin=1)
        for name, cell in row.items()
    }
