"""Tokens counted by unit, in the form from which both the totals and the matrix are made."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.corpora import spool
from lexperm.counting.matrix import Matrix

Block = tuple[int, NDArray[np.uint32], NDArray[np.uint32]]
"""The first of some units, where each band of words begins among their entries, and the entries."""

ROUND_TOKENS = 1 << 22
"""What each thread counts at a time, which bounds the memory for it."""
_MOST_THREADS = 12
PART_ENTRIES = 1 << 22
"""About the entries in one part of a matrix, which would otherwise set the peak of memory."""
_LARGE_PART = 6
_ENTRIES_PER_UNIT, _ENTRIES_PER_BLOCK = 200, 2000
"""Each part shuffles all units anew and visits all blocks, which so many entries repay."""


def round_tokens(workers: Workers) -> int:
    return ROUND_TOKENS * min(workers.threads, _MOST_THREADS)


def post(
    tokens: NDArray[np.uint32],
    columns: NDArray[np.uint32],
    n_words: int,
    spans: NDArray[np.uint64],
    workers: Workers,
) -> Iterator[list[Block]]:
    """Count rows of (first token, end, unit), whose units never fall, in rounds of bounded size.

    `columns` has the place among `n_words` of each word in the tokens' own vocabulary.
    """
    rows = spans.astype(np.int64)
    ends = np.cumsum(rows[:, 1] - rows[:, 0])
    total, size = int(ends[-1:].sum()), round_tokens(workers)
    for start in range(0, total, size):
        end = min(start + size, total)
        first, last = np.searchsorted(ends, [start + 1, end])
        some = rows[first : last + 1].copy()
        some[0, 0] = some[0, 1] - (ends[first] - start)
        some[-1, 1] -= ends[last] - end
        yield _core.post(tokens, columns, n_words, some.view(np.uint64), workers.unwatched())
        spool.release(tokens)
        workers.report(end / total)


@dataclass(frozen=True)
class Postings:
    """All the counts of some units, at half the size of their matrix."""

    blocks: Sequence[Block]
    n_words: int
    row_of: NDArray[np.uint32]
    """Each unit's row in the matrix, or `_core.LEFT_OUT`."""
    threads: int | None

    @classmethod
    def of(
        cls,
        rounds: Iterable[list[Block]],
        shape: tuple[int, int],
        threads: int | None,
        *,
        on_disk: bool = False,
    ) -> Postings:
        """Keep the rounds of so many units and words."""
        blocks = chain.from_iterable(rounds)
        kept = _spooled(blocks) if on_disk else list(blocks)
        return cls(kept, shape[1], np.arange(shape[0], dtype=np.uint32), threads)

    def matrix(self) -> Matrix:
        return self._gather(self.blocks, self.n_words)

    def split(self, numbers: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        """These words in runs whose matrices are small enough."""
        before = np.array([bounds[:-1] for _, bounds, _ in self.blocks], np.int64).sum(0)
        part_of = (before // self._part_entries())[numbers // _core.BAND]
        return np.split(numbers, np.flatnonzero(np.diff(part_of)) + 1)

    def of_words(self, numbers: NDArray[np.intp]) -> tuple[Matrix, NDArray[np.intp]]:
        """A matrix that holds these words and their neighbours, and the words' columns in it."""
        first, end = int(numbers.min()) // _core.BAND, int(numbers.max()) // _core.BAND + 1
        return self._bands(first, end), numbers - first * _core.BAND

    def _part_entries(self) -> int:
        repaying = max(_ENTRIES_PER_UNIT * len(self.row_of), _ENTRIES_PER_BLOCK * len(self.blocks))
        return min(max(repaying, PART_ENTRIES), _LARGE_PART * PART_ENTRIES)

    def _bands(self, first: int, end: int) -> Matrix:
        blocks = [
            (unit, at[first : end + 1] - at[first], spool.fetch(entries[at[first] : at[end]]))
            for unit, at, entries in self.blocks
        ]
        return self._gather(blocks, min(end * _core.BAND, self.n_words) - first * _core.BAND)

    def _gather(self, blocks: Sequence[Block], n_words: int) -> Matrix:
        with Workers("Counting", self.threads) as workers:
            return Matrix(*_core.gather(blocks, n_words, self.row_of, workers))


def _spooled(blocks: Iterable[Block]) -> list[Block]:
    file, heads = spool.Spool(np.uint32), []
    for unit, bounds, entries in blocks:
        file.append(entries)
        heads.append((unit, bounds))
    pieces = np.split(file.finish(), np.cumsum([int(bounds[-1]) for _, bounds in heads]))
    return [(*head, entries) for head, entries in zip(heads, pieces, strict=False)]
