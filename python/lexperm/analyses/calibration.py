"""Counts each test's false alarms, by comparing a corpus with itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lexperm._base.checks import whole_number
from lexperm._base.wording import listing, plural, times
from lexperm._base.workers import Workers
from lexperm.analyses.pipeline import Trial
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import as_corpus
from lexperm.counting.counts import Side
from lexperm.counting.texts import Texts
from lexperm.reading.files.listing import Source
from lexperm.results import fields, in_brief, notes, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Display, Field
from lexperm.results.result import Result
from lexperm.stats.options import Options, Statistic
from lexperm.stats.testing import correct

_TESTS = ("χ² test of G²", "pages", "documents")
_CALLED = ("the χ² test", "the test by page", "the test by document")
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

    @property
    def title(self) -> str:
        return f"False alarms between random halves of {self.names[0]}"

    @property
    def noun(self) -> str:
        return phrases.noun(self.options, self.corpus.tokenizer)

    def settings(self) -> dict[str, object]:
        return self.settings_for(calibrate, splits=self.splits)

    def findings(self) -> list[str]:
        splits, alpha = self.splits, self.options.alpha
        alarms = np.rint(splits * self.columns["family_wise_error"]).astype(int).tolist()
        each = listing(
            f"{count:,} with {test}" for test, count in zip(_CALLED, alarms, strict=True)
        )
        found = (
            f"Random halves of {self.names[0]} should not differ, so any significant {self.noun} "
            f"is a false alarm. Of {plural(splits, 'split')} into halves, there were false alarms "
            f"in {each}."
        )
        # Two standard errors above what a sound test would give.
        if alarms[1] <= max(alpha * splits + 2 * (alpha * (1 - alpha) * splits) ** 0.5, 1):
            return [found]
        return [
            f"{found} So with texts like these, a test by page finds the {self.noun}s of single "
            f"documents. Report only confirmed {self.noun}s, unless single documents are your "
            "subject."
        ]

    def description(self) -> list[str]:
        options = self.options
        return [
            in_brief.texts("Corpus", self.names[0], Side.of(self.corpus)),
            f"Test: the documents were dealt at random into halves {times(self.splits)}, and the "
            "halves were compared with each test. A result is significant if p is at most "
            f"{options.alpha:g} after {phrases.CORRECTIONS[options.correction].name}.",
        ]

    def tables(self, top: int | None = None) -> list[Display]:
        return super().tables()

    def fields(self) -> list[Field]:
        columns, alpha, nouns = self.columns, self.options.alpha, f"{self.noun}s"
        meaning = (
            f"The first figure is the mean share of {nouns} before any correction, and the others "
            f"are after it. A sound test keeps both percentages near or below {100 * alpha:g}%."
        )
        after = f"Significant {nouns}"
        return [
            fields.of_texts("Test", ["χ² test of G²", "By page", "By document"]),
            fields.of_numbers(
                f"{nouns.capitalize()} with p of {alpha:g} or less",
                columns["false_alarms"],
                ".1%",
                meaning=meaning,
            ),
            fields.of_numbers("Mean number", columns["significant"], ",.1f", group=after),
            fields.of_numbers("Splits with any", columns["family_wise_error"], ".0%", group=after),
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        options = self.options
        yield (
            f"To count false alarms, we dealt the documents of {phrases.corpus(*self.labelled())} "
            f"at random into halves {times(self.splits)} (seed {options.seed})."
        )
        yield phrases.tokenization(self.corpus.tokenizer)
        test = phrases.test(options, phrases.statistic(options, "text"), cite)
        yield (
            f"In each split, we tested every {self.noun} that occurred at least "
            f"{times(max(options.min_count, 1))} with the χ² approximation to G² "
            f"{cite('Dunning 1993')}, and with {test}, by pages of {options.page_size:,} tokens "
            "and by documents."
        )
        yield phrases.correction(options, f"the number of {self.noun}s", cite)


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
        tested.facts.design, options, "document", tested.facts.rivals, has_pages=False
    )
