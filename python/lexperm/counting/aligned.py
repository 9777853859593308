"""Corpora over one alphabetical list of words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.counting.postings import Block, Postings, post

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus


def alphabetical(
    vocabularies: Sequence[Sequence[str]], threads: int | None
) -> tuple[NDArray[np.object_], list[NDArray[np.uint32]]]:
    """The distinct words in the order of `sorted`, and each vocabulary's places among them."""
    ends = np.cumsum([len(vocabulary) for vocabulary in vocabularies])
    words, places = _core.alphabetical(vocabularies, Workers(None, threads))
    return words, np.split(places, ends[:-1])


@dataclass(frozen=True)
class Aligned:
    corpora: Sequence[Corpus]
    words: NDArray[np.object_]
    columns: Sequence[NDArray[np.uint32]]
    """For each corpus, where the words of its own vocabulary stand in `words`."""
    threads: int | None

    @classmethod
    def of(cls, corpora: Sequence[Corpus], threads: int | None) -> Aligned:
        # The parts of one corpus share its vocabulary.
        distinct = {id(corpus.vocabulary): corpus.vocabulary for corpus in corpora}
        words, places = alphabetical(list(distinct.values()), threads)
        columns = dict(zip(distinct, places, strict=True))
        return cls(corpora, words, [columns[id(own.vocabulary)] for own in corpora], threads)

    def post(self, side: int, spans: NDArray[np.uint64]) -> Iterator[list[Block]]:
        """Count one corpus's rows of (first token, end, unit), whose units never fall."""
        with Workers("Counting", self.threads) as workers:
            tokens = self.corpora[side].tokens
            yield from post(tokens, self.columns[side], len(self.words), spans, workers)

    def postings(self, spans: Sequence[NDArray[np.uint64]]) -> Postings:
        """Count such rows of each corpus, whose units rise from one corpus to the next."""
        rounds = (blocks for side, rows in enumerate(spans) for blocks in self.post(side, rows))
        return self.keep(rounds, int(max(rows[-1:, 2].sum() for rows in spans)) + 1)

    def keep(self, rounds: Iterator[list[Block]], n_units: int) -> Postings:
        """The postings of so many units, on disk if a corpus is."""
        on_disk = any(corpus.is_streamed for corpus in self.corpora)
        return Postings.of(rounds, (n_units, len(self.words)), self.threads, on_disk=on_disk)
