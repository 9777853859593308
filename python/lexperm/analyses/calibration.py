"""Shows which test a corpus can bear, by comparing it with itself."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from lexperm._base.checks import whole_number
from lexperm._base.wording import format_table, paragraphs, plural
from lexperm._base.workers import Workers
from lexperm.analyses.pipeline import Chosen
from lexperm.corpora.corpus import Corpus, as_corpus
from lexperm.counting import histograms as tally
from lexperm.counting.matrix import Aligned
from lexperm.counting.units import Units
from lexperm.results import notes
from lexperm.results.result import Result
from lexperm.stats.options import Options, Statistic

if TYPE_CHECKING:
    from lexperm.reading.files.listing import Source

_TESTS = ("χ² test of G²", "pages", "documents")
_MOST_SPLITS = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Result):
    """A row for each test, with its false alarms when one corpus is split at random."""

    corpus: Corpus
    splits: int
    options: Options
    notes: tuple[str, ...]

    def summary(self, top: int = 10) -> str:
        alpha, corpus = self.options.alpha, self.corpus
        header = [
            "test",
            f"words with p ≤ {alpha:g}",
            "pass Holm, per split",
            "splits where any passes",
        ]
        rows = [
            [test, f"{share:.1%}", f"{words:,.1f}", f"{family:.0%}"]
            for test, share, words, family in zip(*self.columns.values(), strict=True)
        ]
        opening = (
            f"The {plural(corpus.n_documents, 'document')} of {corpus.name or 'the corpus'} were "
            f"dealt at random into halves {plural(self.splits, 'time')}, so every difference "
            "that a test finds between the halves is a false alarm."
        )
        closing = (
            f"A test that this corpus can bear keeps the first and last figures near or below "
            f"{100 * alpha:g}%. One that does not is finding the words of single documents."
        )
        remarks = [f"Note: {note}" for note in self.notes]
        parts = [paragraphs([opening]), format_table(header, rows), paragraphs([closing, *remarks])]
        return "\n\n".join(parts)


def calibrate(
    corpus: Corpus | Source,
    *,
    splits: int = 20,
    page_size: int = Options.page_size,
    statistic: Statistic = Options.statistic,
    min_count: int = Options.min_count,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = Options.threads,
) -> Calibration:
    """Deal a corpus's documents into halves `splits` times, and count each test's false alarms.

    The table has `false_alarms` (the mean share of words with p at most alpha), `significant`
    (the mean number that pass Holm's correction) and `family_wise_error` (the share of splits in
    which any does).
    """
    splits = whole_number("splits", splits, 1, _MOST_SPLITS)
    options = Options(
        page_size=page_size,
        statistic=statistic,
        min_count=min_count,
        alpha=alpha,
        seed=seed,
        threads=threads,
    )
    corpus = as_corpus(corpus, threads=threads)
    filled = np.flatnonzero(np.diff(corpus.offsets))
    if len(filled) < 2:
        raise ValueError(f"calibrating needs at least two documents with words, not {len(filled)}")

    outcomes = np.empty((splits, len(_TESTS), 2))
    # Raw output of a named generator, because NumPy's shuffles may change between its releases.
    generator = np.random.PCG64(options.seed)
    with Workers("Splitting") as workers:
        for split in range(splits):
            order = np.argsort(generator.random_raw(len(filled)))
            is_first = np.zeros(corpus.n_documents, bool)
            is_first[filled[order[: len(filled) // 2]]] = True
            halves = Aligned.of(*(corpus.select(own) for own in (is_first, ~is_first)))
            outcomes[split], limit = _false_alarms(halves, replace(options, seed=split))
            workers.report((split + 1) / splits)
    shares, passing = outcomes.T
    columns = {
        "test": np.array(_TESTS, dtype=object),
        "false_alarms": shares.mean(1),
        "significant": passing.mean(1),
        "family_wise_error": (passing > 0).mean(1),
    }
    return Calibration(columns, corpus, splits, options, (*corpus.notes, *filter(None, [limit])))


def _false_alarms(halves: Aligned, options: Options) -> tuple[list[tuple[float, int]], str | None]:
    """Each test's share of small p and its words that pass, and any limit on the last test."""
    documents = Units.documents(halves.corpora, options)
    pages = Units.pages(halves.corpora, options)
    sides = tally.of_sides(halves, options.page_size, target=0)
    tokens = [own.n_tokens for own in sides]
    chosen = Chosen.alphabetical(halves.words, tally.margins(*sides), tokens, options)
    tests = [
        replace(chosen, options=replace(options, statistic="g2")).test_asymptotically(),
        chosen.test_corpora(halves, pages, sides),
        replace(chosen, options=replace(options, unit="document")).test_corpora(halves, documents),
    ]
    bar = np.log(options.alpha)
    outcomes = [
        ((test.pvalues.ln_p <= bar).mean(), (test.ln_adjusted <= bar).sum()) for test in tests
    ]
    return outcomes, notes.on_design_limit(documents.design, options, "document", len(chosen.words))
