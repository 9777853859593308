"""What all results with a tested row for each word share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import format_table, plural, printable, times
from lexperm.corpora.queries import Index
from lexperm.counting.phrases import describe_limits
from lexperm.results import phrases
from lexperm.results.cells import cells
from lexperm.results.citations import Citations
from lexperm.results.lengths import guarding
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats.options import Options

if TYPE_CHECKING:
    from lexperm.stats.testing import Facts


@dataclass(frozen=True, eq=False, repr=False)
class WordResult(Result):
    """A row for each word, with the strongest evidence first."""

    options: Options
    facts: tuple[Facts, ...] = field(default=(), kw_only=True, metadata=NO_SETTING)
    """What the test of each target did."""
    check_facts: tuple[Facts, ...] = field(default=(), kw_only=True, metadata=NO_SETTING)
    """The same for the test by document that goes with a test by page."""

    @property
    def is_significant(self) -> NDArray[np.bool_]:
        """Which rows have an adjusted p of at most alpha."""
        return self.columns["p_adjusted"] <= self.options.alpha

    @property
    def noun(self) -> str:
        return phrases.noun(self.options)

    def indexes(self) -> list[Index]:
        """The corpora in which to look a row's word up, if they are in memory."""
        return []

    def leading(self, top: int) -> NDArray[np.intp]:
        """The first rows of each kind, whose words the report shows in use."""
        return np.arange(min(top, len(self)))

    def standings(self) -> tuple[NDArray[np.integer], list[tuple[str, str]]] | None:
        """Each row's standing as a digit, and the digits that each filter of the report admits."""
        return None

    def leaders(self, title: str, rows: NDArray[np.intp], headings: Mapping[str, str]) -> str:
        """These rows as a table for the summary, or nothing if there are none."""
        table = {self.noun: list(self.columns["word"][rows])}
        table |= {heading: cells(self.columns, name, rows) for name, heading in headings.items()}
        body = format_table(list(table), zip(*table.values(), strict=True))
        return f"{printable(title)}\n{body}" if rows.size else ""

    def test_sentences(self, cite: Citations, words: int, unit: str) -> Iterator[str]:
        """The part of the methods paragraph on the test of so many words."""
        options = self.options
        yield from self.tested_with(
            phrases.test(options, phrases.statistic(options, unit), cite), words
        )
        yield phrases.strata(self.facts, options)
        yield phrases.null_hypothesis(options, unit)
        yield phrases.grading(self.facts, options)
        yield phrases.p_values(self.columns, options, cite)
        yield guarding(self.facts, "the test")
        yield phrases.correction(options, plural(len(self), "test"), cite)

    def tested_with(self, test: str, words: int) -> Iterator[str]:
        """The sentences that say which words were given this test."""
        options = self.options
        what = plural(words, self.noun) + (f" of {options.ngram} words" * (options.ngram > 1))
        if options.min_count:
            what += f" that occurred at least {times(options.min_count)} in all,"
        yield f"We tested the {what} with {test}."
        if options.ngram > 1:
            limits = describe_limits(options.cross_sentences, options.cross_punctuation)
            yield f"No phrase crossed {limits}."
