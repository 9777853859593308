"""The steps from counted words to tested ones, which every comparison shares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.counting import histograms as tally
from lexperm.counting.histograms import Tally
from lexperm.counting.matrix import Aligned, Margins, Matrix
from lexperm.counting.units import ROLES, Units
from lexperm.results import notes, tabulation
from lexperm.results.result import Columns
from lexperm.stats import approximations, corrections, engine
from lexperm.stats.design import Design
from lexperm.stats.measures import Keyness, dispersion, signed_g2
from lexperm.stats.options import Options
from lexperm.stats.problem import Problem
from lexperm.stats.pvalues import Floats, PValues

if TYPE_CHECKING:
    from distributed import Client

PART_ENTRIES = 1 << 23
"""About the most entries that `p_documents` holds at once, which would set the peak of memory."""


def beyond_histograms(options: Options) -> str | None:
    """An option whose test needs more of the pages than each word's histogram."""
    enough: dict[str, Sequence[object]] = {
        "unit": ["page"],
        "strata": [None],
        "cluster": [None],
        "statistic": ["mean_difference", "g2"],
        "method": ["auto", "exact", "asymptotic"],
        "correction": [name for name in corrections.NAMES if name != "westfall-young"],
    }
    beyond = (name for name, values in enough.items() if getattr(options, name) not in values)
    return next((f"{name}={getattr(options, name)!r}" for name in beyond), None)


@dataclass(frozen=True)
class Trial:
    """One corpus tested against the others, before it becomes a table."""

    chosen: Chosen
    tested: Tested
    further: Columns
    units: Sequence[int | None]
    """The pages or documents in the test, on each side."""

    @classmethod
    def run(
        cls, aligned: Aligned, options: Options, target: int = 0, client: Client | None = None
    ) -> Trial:
        has_units = options.method != "asymptotic"
        by_page = options.unit == "page" and has_units
        pages = Units.pages(aligned.corpora, options, target) if by_page else None
        documents = Units.documents(aligned.corpora, options, target)
        units, groups = pages or documents, len(aligned.corpora)

        sides = tally.of_sides(aligned, options.page_size, target)
        margins = tally.margins(*sides)
        chosen = Chosen.alphabetical(
            aligned.words, margins, [own.n_tokens for own in sides], options
        )
        chosen = replace(chosen, client=client, families=groups if groups > 2 else 1)
        further = chosen.ranges(margins)
        tested = chosen.test_corpora(aligned, units, sides)
        del sides, margins  # With millions of words, these would raise the peak of memory.

        by_document: PValues | None = tested.pvalues
        if options.unit == "page" or not has_units:
            entries = further["range_target"] + further["range_reference"]
            by_document, remarks = chosen.p_documents(aligned, documents, entries)
            tested = replace(tested, notes=[*tested.notes, *remarks])
        further |= tabulation.by_document(by_document, len(chosen.words), options)
        if "dp" in tabulation.wanted_measures(options):
            matrix = aligned.count(documents.spans, options.threads)
            further |= chosen.dispersions(matrix, documents.sizes, documents.is_target)
        n_units = [int(own.sum()) for own in (units.is_target, ~units.is_target)]
        return cls(chosen, tested, further, n_units if has_units else [None, None])


@dataclass(frozen=True)
class Tested:
    pvalues: PValues
    ln_adjusted: Floats
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Chosen:
    """The words that are frequent enough to test, and the steps from them to a table."""

    words: NDArray[np.object_]
    columns: NDArray[np.intp]
    counts: Keyness
    options: Options
    client: Client | None = None
    """The cluster that takes the shuffles."""
    families: int = 1
    """The number of such tests that one correction covers."""

    @classmethod
    def alphabetical(
        cls, words: Sequence[str], margins: Margins, tokens: Sequence[int], options: Options
    ) -> Chosen:
        # A sub-corpus's vocabulary has words that it never uses.
        columns = tabulation.frequent(margins, replace(options, min_count=options.min_count or 1))
        names = [words[column] for column in columns.tolist()]
        order = _core.alphabetical(names)
        counts = tabulation.keyness(margins, columns[order], tokens, options)
        return cls(np.array(names, dtype=object)[order], columns[order], counts, options)

    def test_corpora(
        self, aligned: Aligned, units: Units, sides: Sequence[Tally] | None = None
    ) -> Tested:
        """The test of these units, with no matrix if it can be. `sides` are their tallies."""
        options = self.options
        if options.method == "asymptotic":
            return self.test_asymptotically()
        if not beyond_histograms(options):
            sides = sides or tally.of_sides(aligned, options.page_size, target=0)
            if tested := self.test_histograms(*sides):
                return tested
        matrix = aligned.count(units.spans, options.threads)
        return self.test(matrix, units.sizes, units.design, options.unit)

    def test(self, matrix: Matrix, sizes: NDArray[np.uint64], design: Design, unit: str) -> Tested:
        if self.options.method == "asymptotic":
            return self.test_asymptotically()
        problem = Problem.of_words(matrix, self.columns, sizes, design, self.options)
        pvalues = engine.find_p(
            problem, self.options, self._name, self.client, families=self.families
        )
        remarks = list(notes.on_test(problem, pvalues, self.options, unit, self.families))
        if self.options.correction == "westfall-young":
            return Tested(pvalues, engine.westfall_young(problem, pvalues, self.options), remarks)
        return Tested(pvalues, corrections.adjust(pvalues.ln_p, self.options.correction), remarks)

    def test_asymptotically(self) -> Tested:
        options, counts = self.options, self.counts
        if options.strata or options.cluster or options.statistic in ("rank", "presence"):
            raise ValueError(
                "method='asymptotic' tests G² of the pooled counts, so it takes no strata, no "
                "clusters and no other statistic"
            )
        g2 = signed_g2(counts.a, counts.n1, counts.b, counts.n2)
        pvalues = approximations.chi_squared_test(g2, options)
        return Tested(pvalues, corrections.adjust(pvalues.ln_p, options.correction))

    def test_histograms(self, target: Tally, reference: Tally) -> Tested | None:
        """The exact page test, which needs no matrix. None if a word is past the budget."""
        options = self.options
        pages = [own.n_pages(options.page_size) for own in (target, reference)]
        sums = target.sums()[self.columns], reference.sums()[self.columns]
        histograms, observed = (
            tally.histograms(target, reference, self.columns),
            (sums[0], options.alternative),
        )
        with Workers("Testing", options.threads) as workers:
            ln_p = _core.exact_of_histograms(
                histograms, observed, pages, engine.EXACT_BUDGET, workers
            )
        if np.isnan(ln_p).any():
            return None
        pvalues = PValues(np.sign(sums[0] / pages[0] - sums[1] / pages[1]).astype(np.int8), ln_p)
        design = Design.of(np.arange(sum(pages)) < pages[0])
        limit = notes.on_design_limit(design, options, "page", self.families * len(ln_p))
        return Tested(
            pvalues, corrections.adjust(ln_p, options.correction), [limit] if limit else []
        )

    def p_documents(
        self, aligned: Aligned, documents: Units, entries: NDArray[np.int64]
    ) -> tuple[PValues | None, list[str]]:
        """The unadjusted p from shuffling whole documents, and what to say about it.

        `entries` is the number of documents that hold each word.
        """
        if reason := notes.on_too_few_documents(documents.design, self.options):
            return None, [reason]
        draws = engine.document_draws(self.options, int(entries.sum()))
        options = replace(self.options, method="auto", n_resamples=draws, correction="none")
        ends = np.flatnonzero(np.diff(np.cumsum(entries) // PART_ENTRIES)) + 1
        parts, remarks = [], []
        for columns in np.split(self.columns, ends):
            # The whole matrix is thinned just as it is for unit="document".
            only, columns = (columns, np.arange(len(columns))) if ends.size else (None, columns)
            matrix = aligned.count(documents.spans, options.threads, only)
            problem = Problem.of_words(matrix, columns, documents.sizes, documents.design, options)
            parts.append(
                engine.find_p(problem, options, self._name, self.client, few_arrangements=3 * draws)
            )
            if problem.tokens_cut:
                remarks = [notes.on_length_matching(problem, options, "p_documents")]
            del matrix, problem
        pvalues = PValues.joined(parts)
        if pvalues.draws.any():
            remarks.insert(0, notes.on_document_draws(draws))
        return pvalues, remarks

    def ranges(self, margins: Margins) -> dict[str, NDArray[Any]]:
        return {f"range_{role}": getattr(margins, f"range_{role}")[self.columns] for role in ROLES}

    def dispersions(
        self, matrix: Matrix, sizes: NDArray[np.uint64], is_target: NDArray[np.bool_]
    ) -> dict[str, Floats]:
        own_rows = zip(ROLES, (is_target, ~is_target), strict=True)
        return {
            f"dp_{role}": dispersion(matrix, sizes, own)[self.columns] for role, own in own_rows
        }

    def tabulate(self, tested: Tested, further: Columns) -> Columns:
        return tabulation.tabulate(
            self.words, self.counts, tested.pvalues, tested.ln_adjusted, further, self.options
        )

    def _name(self, row: int) -> str:
        return repr(self.words[row])
