"""The counts of corpora, which can give pages and documents of any kind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import notes_on
from lexperm.counting.aligned import Aligned
from lexperm.counting.counts import Counts, Numbers, Side
from lexperm.counting.histograms import Histograms
from lexperm.counting.matrix import Matrix
from lexperm.counting.options import UnitOptions
from lexperm.counting.phrases import NO_PHRASE, align
from lexperm.counting.postings import Block, Postings
from lexperm.counting.units import Units


class Texts(Counts):
    """The words, or the phrases with at least `min_count` tokens, of comparable corpora.

    The documents are counted once, for the totals and for any test by document.
    """

    def __init__(
        self, corpora: Sequence[Corpus], options: UnitOptions, min_count: int, threads: int | None
    ) -> None:
        self._aligned = self._align(corpora, options, min_count, threads)
        self.corpora, self.words = corpora, self._aligned.words
        self.notes = notes_on(corpora, options.keep_copies)
        self.sides = [Side.of(corpus) for corpus in corpora]
        self.tokens, self.ranges = np.zeros((2, len(corpora), len(self.words)), np.int64)
        n_documents = sum(corpus.n_documents for corpus in corpora)
        self._documents = self._aligned.keep(self._count_documents(), n_documents)
        if options.ngram > 1:
            self.tokens[:, NO_PHRASE] = 0

    def frequent(self, min_count: int) -> Numbers:
        return self._with_tokens(min_count)

    def histograms(self, page_size: int, numbers: Numbers) -> Histograms:
        return Histograms.of(self._aligned, self.tokens, page_size, numbers)

    def units(self, options: UnitOptions) -> Units:
        return (Units.pages if options.unit == "page" else Units.documents)(self.corpora, options)

    def matrix(self, units: Units) -> Matrix:
        return self._postings(units).matrix()

    def columns(self, units: Units) -> Matrix | Postings:
        return self._postings(units)

    def _align(
        self, corpora: Sequence[Corpus], options: UnitOptions, min_count: int, threads: int | None
    ) -> Aligned:
        return align(corpora, options, min_count, threads)

    def _count_documents(self) -> Iterator[list[Block]]:
        """The postings of all documents, which are added to the totals as they pass."""
        assert self.ranges is not None
        workers, first = Workers(None, self._aligned.threads), 0
        for side, corpus in enumerate(self.corpora):
            totals, numbers = _core.Totals(len(self.words)), first + np.arange(corpus.n_documents)
            spans = np.column_stack([corpus.offsets[:-1], corpus.offsets[1:], numbers])
            for blocks in self._aligned.post(side, spans.astype(np.uint64)):
                totals.add(blocks, workers)
                yield blocks
            totals.write(self.tokens[side], self.ranges[side])
            first += corpus.n_documents

    def _postings(self, units: Units) -> Postings:
        if units.document_of is None:
            return self._aligned.postings(units.spans)
        row_of = np.full_like(self._documents.row_of, _core.LEFT_OUT)
        row_of[units.document_of] = np.arange(len(units.document_of))
        return replace(self._documents, row_of=row_of)
