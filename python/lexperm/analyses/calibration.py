"""Shows which test a corpus can bear, by comparing it with itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lexperm._base.checks import whole_number
from lexperm._base.wording import format_table, plural, times
from lexperm._base.workers import Workers
from lexperm.analyses.pipeline import Trial
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import as_corpus
from lexperm.counting.texts import Texts
from lexperm.reading.files.listing import Source
from lexperm.results import notes, phrases
from lexperm.results.citations import Citations
from lexperm.results.result import Result
from lexperm.stats.options import Options, Statistic
from lexperm.stats.testing import correct

_TESTS = ("χ² test of G²", "pages", "documents")
_MOST_SPLITS = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Result):
    """A row for each test, with its false alarms when one corpus is split at random."""

    corpus: Corpus
    splits: int
    options: Options
    notes: tuple[str, ...]

    figures: ClassVar = {
        "calibration": "Each test's false alarms. A test suits this corpus if its bars end near "
        "the dashed line or before it."
    }

    @property
    def sources(self) -> Sequence[object]:
        return [self.corpus]

    def description(self) -> list[str]:
        corpus = self.corpus
        return [
            f"The {plural(corpus.n_documents, 'document')} of {corpus.name or 'the corpus'} were "
            f"dealt at random into halves {plural(self.splits, 'time')}, so every difference "
            "that a test finds between the halves is a false alarm."
        ]

    def printed_tables(self, top: int) -> list[str]:
        small = f"words with p ≤ {self.options.alpha:g}"
        rows = [
            [test, f"{share:.1%}", f"{words:,.1f}", f"{family:.0%}"]
            for test, share, words, family in zip(*self.columns.values(), strict=True)
        ]
        header = ["test", small, "significant, per split", "splits with any"]
        return [format_table(header, rows)]

    def legend(self) -> list[str]:
        return [
            "A test that this corpus can bear keeps the first and last figures near or below "
            f"{100 * self.options.alpha:g}%. One that does not is finding the words of single "
            "documents."
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        options = self.options
        yield (
            f"To count false alarms, we dealt the documents of {phrases.corpus(self.corpus)} at "
            f"random into halves {times(self.splits)} (seed {options.seed})."
        )
        yield phrases.tokenization(self.corpus.tokenizer)
        test = phrases.test(options, phrases.statistic(options, "unit"), cite)
        yield (
            f"In each split, we tested every word that occurred at least "
            f"{times(max(options.min_count, 1))} with the χ² approximation to G² "
            f"{cite('Dunning 1993')}, and with {test}, by pages of {options.page_size:,} tokens "
            "and by documents."
        )
        yield phrases.correction(options, "the number of words", cite)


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
    (the mean number that pass the correction) and `family_wise_error` (the share of splits in
    which any does).

    Args:
        corpus: A corpus or a path.
        splits: How often to deal its documents.
        page_size: The tokens on a page.
        statistic: "mean_difference" of rates, "g2", "rank" or "presence".
        min_count: The fewest tokens, in all corpora together, of a word that is tested.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> calibrate(speeches, splits=2, min_count=200).table["test"].to_list()
    ['χ² test of G²', 'pages', 'documents']
    """
    splits = whole_number("splits", splits, 1, _MOST_SPLITS)
    options = Options.of(locals())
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
            halves = [corpus.select(half) for half in (is_first, ~is_first)]
            trial = Trial.of(Texts(halves, options, options.min_count, threads), options)
            outcomes[split], limit = _false_alarms(trial.with_options(seed=split))
            workers.report((split + 1) / splits)
    shares, passing = outcomes.T
    columns = {
        "test": np.array(_TESTS, dtype=object),
        "false_alarms": shares.mean(1),
        "significant": passing.mean(1),
        "family_wise_error": (passing > 0).mean(1),
    }
    return Calibration(columns, corpus, splits, options, (*corpus.notes, *filter(None, [limit])))


def _false_alarms(trial: Trial) -> tuple[list[tuple[float, int]], str | None]:
    """Each test's share of small p and its words that pass, and any limit on the last test."""
    options, outcomes = trial.options, []
    bar = np.log(options.alpha)
    for changes in ({"statistic": "g2", "method": "asymptotic"}, {}, {"unit": "document"}):
        [tested] = trial.with_options(**changes).test()
        [ln_adjusted] = correct([tested], options)
        outcomes.append(((tested.pvalues.ln_p <= bar).mean(), (ln_adjusted <= bar).sum()))
    assert tested.facts.design
    return outcomes, notes.on_design_limit(
        tested.facts.design, options, "document", tested.facts.rivals
    )
