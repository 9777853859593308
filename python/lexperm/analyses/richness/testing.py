"""The tests of pages' scores, and of documents' means, which rest on unequal numbers of pages."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lexperm.analyses.richness.options import RichnessOptions
from lexperm.analyses.richness.scores import Scores
from lexperm.analyses.two_samples import PermutationResult, test_values
from lexperm.corpora.corpus import Corpus
from lexperm.counting.units import group_labels
from lexperm.stats.design import Design
from lexperm.stats.guard import guard_means, variance_within
from lexperm.stats.lengths import differ
from lexperm.stats.options import Options
from lexperm.stats.problem import MOST_LISTED, Problem, Values
from lexperm.stats.pvalues import Floats, PValues
from lexperm.stats.testing import Facts

_STEPS = 1000


@dataclass(frozen=True)
class Allowances:
    """What the test by document rounded or approximated."""

    is_graded: bool = False
    has_guard: bool = False
    guard_decided: bool = False

    def sentences(self) -> Iterator[str]:
        """For the methods paragraph."""
        if self.is_graded:
            yield (
                f"For the test by document, the documents' means were rounded to {_STEPS:,} equal "
                "steps between the least and the greatest."
            )
        if self.has_guard:
            larger = "approximate" if self.guard_decided else "permutation"
            yield (
                "The means of one corpus rested on less text, and so varied more. The p by "
                "document was therefore the larger of the permutation p and that of a normal "
                f"approximation which allows for this. Here that was the {larger} p."
            )

    def notes(self) -> Iterator[str]:
        """What a reader of the summary needs of that."""
        if self.guard_decided:
            yield (
                "The documents of one corpus are shorter, so their scores vary more. The p by "
                "document comes from an approximate test that allows for this."
            )


def _test_means(
    scores: Sequence[Scores], design: Design, options: Options
) -> tuple[PermutationResult, Allowances]:
    """Test the documents of these scored pages."""
    means = np.concatenate([pages.by_document().values for pages in scores])
    is_graded = _needs_grades(means, design, options)
    grades = np.rint((means - means.min()) * _STEPS / np.ptp(means)) if is_graded else None
    tested = test_values(means if grades is None else grades.astype(np.int64), design, options)
    is_target, pvalues = design.by_row(design.is_target), tested._pvalues
    if is_graded:
        difference = means[is_target].mean() - means[~is_target].mean()
        tested = replace(tested, statistic=float(difference))

    pages = np.concatenate(
        [np.unique(scored.documents, return_counts=True)[1] for scored in scores]
    )
    sizes = design.by_unit(pages.astype(np.uint64)), design.by_unit(np.ones(len(pages), np.uint64))
    if not any(differ(size.astype(float), design) for size in sizes):
        return tested, Allowances(is_graded)
    has_guard = guard_means(pvalues, means, _noise(scores, pages, is_target), design, options)
    p, log10_p = pvalues.p(options.sides).item(), pvalues.ln_p.item() / math.log(10)
    allowances = Allowances(is_graded, has_guard, bool(pvalues.guarded[0]))
    return replace(tested, pvalue=p, log10_pvalue=log10_p), allowances


def _needs_grades(means: Floats, design: Design, options: Options) -> bool:
    """Whether p would have to be sampled, and would not if the means were small whole numbers."""
    if options.method != "auto" or design.arrangements <= MOST_LISTED["auto"]:
        return False
    problem = Problem.of_values(means, design)
    assert isinstance(problem.features, Values)
    is_fine = problem.features.scores.max() > _STEPS and np.ptp(means) > 1e-12 * abs(means).max()
    return bool(problem.statistic == "sum" and is_fine)


def _noise(
    scores: Sequence[Scores], pages: NDArray[np.intp], is_target: NDArray[np.bool_]
) -> Floats:
    """The variance of each document's mean that comes from having only so many pages."""
    values = np.concatenate([scored.values for scored in scores])
    document = np.repeat(np.arange(len(pages)), pages)
    place = np.arange(len(values)) - (np.cumsum(pages) - pages)[document]
    fewer, more = sorted(np.median(pages[side]) for side in (is_target, ~is_target))
    variances = []
    # Neighbouring pages are alike, so runs as long as the short documents vary more than pages say.
    for run in {1, max(1, int(min(fewer, more // 3)))}:
        is_used = place < (pages // run * run)[document]
        runs = values[is_used].reshape(-1, run).mean(1)
        variances.append(run * variance_within(runs, document[is_used][::run]))
    return np.asarray(max(variances) / pages)


def test_scores(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> tuple[PermutationResult, Design, Allowances]:
    """The test of the scored pages, or of their documents."""
    if options.unit == "document":
        design = _design(corpora, [pages.by_document() for pages in scores], options)
        tested, allowances = _test_means(scores, design, options.test)
        return tested, design, allowances
    design = _design(corpora, scores, options)
    tested = test_values(
        np.concatenate([scored.numerators for scored in scores]), design, options.test
    )
    statistic = tested.statistic / float(scores[0].denominators[0])
    return replace(tested, statistic=statistic), design, Allowances()


def check_by_document(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> tuple[PValues | None, Facts, Allowances]:
    """The test of each document's mean score, where the documents are enough to reach alpha."""
    options = replace(options, unit="document", method="auto")
    scores = [
        scored.without_copies(corpus, options)
        for scored, corpus in zip(scores, corpora, strict=True)
    ]
    tested, design, allowances = test_scores(corpora, scores, options)
    is_able = design.smallest_p(options.test.sides) <= options.alpha
    return tested._pvalues if is_able else None, Facts(design, 1, tested.draws or 0), allowances


def _design(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> Design:
    documents = [scored.documents for scored in scores]
    is_target = np.repeat([True, False], [len(side) for side in documents])
    return Design.of(is_target, *group_labels(corpora, documents, options.test))
