"""All that the exact page test needs of a corpus, in a form that adds up across its parts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm.matrix import Matrix
from lexperm.units import page_spans
from lexperm.workers import Workers

Tokens = NDArray[np.uint32]
_NO_TOKENS = np.empty(0, np.uint32)


@dataclass(frozen=True)
class Histograms:
    """For each word and each count from 1, the pages that hold the word so many times."""

    keys: NDArray[np.uint64]
    """The word times 2^32 plus the count, in rising order."""
    pages: NDArray[np.int64]

    @classmethod
    def of(
        cls, words: NDArray[np.integer], counts: NDArray[np.integer] | int, pages: NDArray[np.int64]
    ) -> Self:
        """The histograms of these entries, which may repeat."""
        keys, entry = np.unique(_key(words, counts), return_inverse=True)
        return cls(keys, np.bincount(entry, weights=pages, minlength=len(keys)).astype(np.int64))

    @property
    def words(self) -> NDArray[np.intp]:
        return (self.keys >> 32).astype(np.intp)

    @property
    def counts(self) -> NDArray[np.uint32]:
        return self.keys.astype(np.uint32)

    def __add__(self, other: Histograms) -> Histograms:
        both = Histograms(np.r_[self.keys, other.keys], np.r_[self.pages, other.pages])
        return Histograms.of(both.words, both.counts, both.pages)

    def renumbered(self, numbers: NDArray[np.integer]) -> Histograms:
        """With each word given a new number, or dropped where that is negative."""
        words = numbers[self.words]
        return Histograms.of(words[words >= 0], self.counts[words >= 0], self.pages[words >= 0])

    def sums(self, n_words: int) -> NDArray[np.int64]:
        """Each word's tokens on all pages."""
        return np.bincount(self.words, self.counts * self.pages, n_words).astype(np.int64)

    def as_matrix(self, n_words: int) -> Matrix:
        """The counts as rows, and the numbers of pages as entries."""
        starts = np.searchsorted(self.words, np.arange(n_words + 1))
        return Matrix(starts.astype(np.uintp), self.counts, self.pages.astype(np.uint32))


class Tally:
    """The words of consecutive documents, which come after `tokens_before` tokens of a corpus."""

    def __init__(self, page_size: int, tokens_before: int = 0) -> None:
        self.page_size = page_size
        self.n_tokens = self.n_documents = self.n_empty_documents = 0
        self.counts, self.ranges = np.zeros(0, np.int64), np.zeros(0, np.int64)
        # Most pages hold a word once, so only the others are worth a sparse table.
        self._pages_with_one = np.zeros(0, np.int64)
        self._repeats = Histograms(np.empty(0, np.uint64), np.empty(0, np.int64))
        # The tokens that finish an earlier part's last page, and those after our last full one.
        self._head, self._head_length = _NO_TOKENS, -tokens_before % page_size
        self._tail = _NO_TOKENS
        # The words of a document that has not ended yet.
        self._is_open = np.zeros(0, bool)

    def add(self, tokens: Tokens, ends: NDArray[np.int64], n_words: int) -> None:
        """Take the next tokens, and the places among them where documents end."""
        self._grow(n_words)
        self._add_documents(tokens, ends)
        missing = self._head_length - len(self._head)
        self._head = np.concatenate([self._head, tokens[:missing]])
        self._add_pages(tokens[missing:])

    def absorb(self, later: Tally, numbers: NDArray[np.uint32], n_words: int) -> None:
        """Take the tally of the next documents, whose words have these numbers here."""
        self._grow(n_words)
        self.n_tokens += later.n_tokens
        self.n_documents += later.n_documents
        self.n_empty_documents += later.n_empty_documents
        self.counts[numbers] += later.counts
        self.ranges[numbers] += later.ranges
        self._pages_with_one[numbers] += later._pages_with_one
        self._repeats += later._repeats.renumbered(numbers)
        self._add_pages(numbers[np.concatenate([later._head, later._tail])])

    def histograms(self) -> Histograms:
        """Of the full pages."""
        words = np.flatnonzero(self._pages_with_one)
        return self._repeats + Histograms(_key(words, 1), self._pages_with_one[words])

    def _grow(self, n_words: int) -> None:
        if n_words > len(self.counts):
            arrays = self.counts, self.ranges, self._pages_with_one, self._is_open
            self.counts, self.ranges, self._pages_with_one, self._is_open = (
                np.pad(array, (0, n_words - len(array))) for array in arrays
            )

    def _add_documents(self, tokens: Tokens, ends: NDArray[np.int64]) -> None:
        offsets = np.concatenate([[0], ends, [len(tokens)]])
        matrix = self._count(
            tokens, np.column_stack([offsets[:-1], offsets[1:], np.arange(len(ends) + 1)])
        )
        in_first = matrix.margins(np.arange(len(ends) + 1) == 0)
        self.n_tokens += len(tokens)
        self.n_documents += len(ends)
        self.counts += in_first.count_target + in_first.count_reference
        # A document that goes on from earlier tokens has already counted toward some ranges.
        self.ranges += in_first.range_target * ~self._is_open + in_first.range_reference

        is_empty = np.diff(offsets)[:-1] == 0
        is_empty[:1] &= not self._is_open.any()
        self.n_empty_documents += int(is_empty.sum())
        self._is_open &= not len(ends)
        self._is_open[tokens[offsets[-2] :]] = True

    def _add_pages(self, tokens: Tokens) -> None:
        tokens = np.concatenate([self._tail, tokens])
        self._tail = tokens[len(tokens) - len(tokens) % self.page_size :].copy()
        if len(tokens) < self.page_size:
            return
        spans = page_spans(np.array([[0, len(tokens)]]), np.zeros(1), self.page_size)[0]
        matrix = self._count(tokens, spans)
        words = np.repeat(np.arange(matrix.n_words, dtype=np.uint32), matrix.entries_per_word())
        is_repeat = matrix.counts > 1
        repeats = Histograms(
            *np.unique(_key(words[is_repeat], matrix.counts[is_repeat]), return_counts=True)
        )
        self._pages_with_one += matrix.entries_per_word()
        np.subtract.at(self._pages_with_one, repeats.words, repeats.pages)
        self._repeats += repeats

    def _count(self, tokens: Tokens, spans: NDArray[np.int64]) -> Matrix:
        columns = np.arange(len(self.counts), dtype=np.uint32)
        with Workers("Counting") as workers:
            return Matrix(
                *_core.count([(tokens, columns, spans.view(np.uint64))], len(columns), workers)
            )


def _key(words: NDArray[np.integer], counts: NDArray[np.integer] | int) -> NDArray[np.uint64]:
    return np.asarray(words.astype(np.uint64) << np.uint64(32) | np.asarray(counts, np.uint64))
