"""The counts of corpora in memory, which can give pages and documents of any kind."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import notes_on
from lexperm.counting.counts import Counts, Numbers, Side
from lexperm.counting.histograms import Histograms, Tally
from lexperm.counting.matrix import Matrix
from lexperm.counting.options import UnitOptions
from lexperm.counting.phrases import NO_PHRASE, align
from lexperm.counting.units import Units

PART_ENTRIES = 1 << 23
"""About the most entries in one part of a matrix, which would otherwise set the peak of memory."""


class Texts(Counts):
    """The words, or the phrases with at least `min_count` tokens, of comparable corpora."""

    def __init__(
        self, corpora: Sequence[Corpus], options: UnitOptions, min_count: int, threads: int | None
    ) -> None:
        self._aligned = align(corpora, options, min_count)
        self._page_size, self._threads = options.page_size, threads
        self._tallies = Tally.of_corpora(self._aligned, options.page_size, threads)
        self.corpora, self.words = corpora, self._aligned.words
        self.notes = notes_on(corpora, options.keep_copies)
        self.sides = [Side.of(corpus) for corpus in corpora]
        self.tokens, self.ranges = Tally.totals(self._tallies)
        if options.ngram > 1:
            self.tokens[:, NO_PHRASE] = 0

    def histograms(self, page_size: int, numbers: Numbers) -> Histograms:
        tallies = self._tallies
        if page_size != self._page_size:
            tallies = Tally.of_corpora(self._aligned, page_size, self._threads)
        return Histograms.of(self.sides, tallies, page_size, numbers)

    def units(self, options: UnitOptions) -> Units:
        return (Units.pages if options.unit == "page" else Units.documents)(self.corpora, options)

    def matrix(self, units: Units) -> Matrix:
        return self._aligned.count(units.spans, self._threads)

    def parts(self, units: Units, numbers: Numbers) -> Iterator[tuple[Matrix, Numbers]]:
        assert self.ranges is not None
        entries = np.cumsum(self.ranges[:, numbers].sum(0))
        if not (ends := np.flatnonzero(np.diff(entries // PART_ENTRIES)) + 1).size:
            yield from super().parts(units, numbers)
            return
        for part in np.split(numbers, ends):
            yield self._aligned.count(units.spans, self._threads, part), np.arange(len(part))
