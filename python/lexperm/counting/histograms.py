"""All that the exact page test needs of a corpus, in a form that adds up across its parts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import roles
from lexperm.counting.counts import Numbers, Side
from lexperm.counting.matrix import Aligned, Matrix
from lexperm.counting.units import check_has_page

Stretch = tuple[NDArray[np.uint32], NDArray[np.int64], int]
"""Tokens, the places among them where documents end, and the size of the vocabulary."""

STRETCH_TOKENS = 1 << 21
"""Few enough to be counted before Ctrl-C is overdue."""


@dataclass
class Tally:
    """The words of some documents, and their histograms over the full pages."""

    by_word: NDArray[np.int64] = field(default_factory=lambda: np.zeros((3, 0), np.int64))
    """Rows of each word's tokens, of its documents, and of the pages that hold it once."""
    repeats: NDArray[np.uint32] = field(default_factory=lambda: np.zeros((3, 0), np.uint32))
    """Rows of a word, a count above 1, and pages that hold the word so many times."""
    loose: NDArray[np.uint32] = field(default_factory=lambda: np.zeros(0, np.uint32))
    """The tokens on no full page, in order."""
    n_documents: int = 0
    n_empty_documents: int = 0

    @classmethod
    def of(cls, stretches: Iterable[Stretch], page_size: int, tokens_before: int = 0) -> Tally:
        """The tally of a part of a corpus, on the pages of the whole."""
        counter = _core.Counter(page_size, -tokens_before % page_size)
        for stretch in stretches:
            counter.add(*stretch)
        return cls._counted(counter)

    @classmethod
    def of_corpora(cls, aligned: Aligned, page_size: int, threads: int | None) -> list[Tally]:
        """Each corpus's tally over the words that they share. Large ones take a thread each."""
        counters = [_core.Counter(page_size, 0) for _ in aligned.corpora]
        longest = max(corpus.n_tokens for corpus in aligned.corpora)

        def add(counter: _core.Counter, corpus: Corpus, start: int) -> None:
            ends, end = corpus.offsets[1:], start + STRETCH_TOKENS
            first, last = np.searchsorted(ends, [start, end])
            counter.add(corpus.tokens[start:end], ends[first:last] - start, len(corpus.vocabulary))

        with Workers("Counting", threads) as workers, ThreadPoolExecutor(workers.threads) as pool:
            each = pool.map if longest > STRETCH_TOKENS else map
            for start in range(0, longest + 1, STRETCH_TOKENS):
                list(each(add, counters, aligned.corpora, repeat(start)))
                workers.report(start / (longest + 1))
        tallies = [cls() for _ in counters]
        for tally, numbers in zip(tallies, aligned.columns, strict=True):
            tally.absorb(cls._counted(counters.pop(0)), numbers, len(aligned.words))
        return tallies

    @classmethod
    def _counted(cls, counter: _core.Counter) -> Tally:
        repeats = counter.repeats().reshape(-1, 3).T
        return cls(np.array(counter.words()), repeats, counter.loose(), *counter.documents())

    @staticmethod
    def totals(tallies: Sequence[Tally]) -> list[NDArray[np.int64]]:
        """The words' tokens and their documents, each with a row for each tally."""
        return [np.array([tally.by_word[row] for tally in tallies]) for row in (0, 1)]

    @property
    def n_tokens(self) -> int:
        return int(self.by_word[0].sum())

    def n_pages(self, page_size: int) -> int:
        return (self.n_tokens - len(self.loose)) // page_size

    def absorb(self, later: Tally, numbers: NDArray[np.uint32], n_words: int) -> None:
        """Add the tally of further documents, whose words have these numbers here."""
        self.grow(n_words)
        for row, more in zip(self.by_word, later.by_word, strict=True):
            row[numbers] += more
        self._add_repeats(numbers[later.repeats[0]], *later.repeats[1:])
        self.loose = np.concatenate([self.loose, numbers[later.loose]])
        self.n_documents += later.n_documents
        self.n_empty_documents += later.n_empty_documents

    def close_seams(self, page_size: int) -> None:
        """Count the pages that lie across the ends of consecutive parts of one corpus."""
        seams = Tally.of([(self.loose, np.zeros(0, np.int64), self.by_word.shape[1])], page_size)
        self.by_word[2] += seams.by_word[2]
        self._add_repeats(*seams.repeats)
        self.loose = seams.loose

    def grow(self, n_words: int) -> None:
        self.by_word = np.pad(self.by_word, [(0, 0), (0, n_words - self.by_word.shape[1])])

    def sums(self) -> NDArray[np.int64]:
        """Each word's tokens on the full pages."""
        return np.asarray(self.by_word[0] - np.bincount(self.loose, minlength=len(self.by_word.T)))

    def _add_repeats(self, *rows: NDArray[np.uint32]) -> None:
        words, counts, pages = np.concatenate([self.repeats, rows], axis=1)
        keys, entry = np.unique(words.astype(np.int64) << 32 | counts, return_inverse=True)
        self.repeats = np.array(
            [keys >> 32, keys, np.bincount(entry, pages).astype(np.int64)]
        ).astype(np.uint32)


@dataclass(frozen=True)
class Histograms:
    """Some words on the full pages of all sides, each side on pages of its own."""

    pooled: Matrix
    """Counts as rows, and the numbers of pages with each count as entries."""
    sums: NDArray[np.int64]
    """For each side, each word's tokens on those pages."""
    pages: list[int]
    """Each side's number of pages."""

    @classmethod
    def of(
        cls, sides: Sequence[Side], tallies: Sequence[Tally], page_size: int, numbers: Numbers
    ) -> Histograms:
        pages = [tally.n_pages(page_size) for tally in tallies]
        for role, side, number in zip(roles(sides), sides, pages, strict=True):
            check_has_page(role, side.tokens, number, page_size)
        pooled = Tally()
        pooled._add_repeats(*np.concatenate([tally.repeats for tally in tallies], axis=1))
        words, counts, repeated = pooled.repeats
        # Each word's entry for a count of 1 goes before its repeats.
        once: Any = sum(tally.by_word[2] for tally in tallies)
        firsts = np.searchsorted(words, np.arange(len(once) + 1))
        starts = (firsts + np.arange(len(firsts))).astype(np.uintp)
        entries = np.insert(counts, firsts[:-1], 1), np.insert(repeated, firsts[:-1], once)
        sums = np.array([tally.sums()[numbers] for tally in tallies])
        return cls(Matrix(starts, *entries).select(numbers), sums, pages)
