"""Cuts documents to one length, for measures that a text's length would otherwise decide.

A long text holds more words than a short one, and several short texts hold more than one that is as
long as all of them. So units can trade places only if they have as many texts, of the same length.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexperm.corpora.copies import is_copy
from lexperm.corpora.corpus import Corpus
from lexperm.counting.options import UnitOptions
from lexperm.counting.units import TooShortError, group_labels

_MOST_LOST = 0.1
_MOST_LOST_OF_ONE_CORPUS = 0.25


@dataclass(frozen=True)
class Stretches:
    """The openings of some corpora's documents, gathered into units of one size."""

    length: int
    per_unit: int
    """The documents that each cluster gives, or 1."""
    documents: Sequence[NDArray[np.intp]]
    """For each corpus, the documents that give a stretch. Those of one unit are neighbours."""
    too_short: Sequence[NDArray[np.intp]]
    """For each corpus, the documents that have something to count, but less than a stretch."""
    small_clusters: Sequence[str] = ()
    """The clusters with too few documents."""

    @classmethod
    def of(
        cls,
        corpora: Sequence[Corpus],
        sizes: Sequence[NDArray[np.int64]],
        length: int | None,
        options: UnitOptions,
    ) -> Stretches:
        """Stretches of documents with these sizes, by default as long as nearly all of them are."""
        if not options.keep_copies:
            sizes = [
                lengths * ~is_copy(corpus) for corpus, lengths in zip(corpora, sizes, strict=True)
            ]
        length = length or _reached_by_most([lengths[lengths > 0] for lengths in sizes])
        documents = [np.flatnonzero(lengths >= length) for lengths in sizes]
        for corpus, lengths in zip(corpora, sizes, strict=True):
            if lengths.max() < length:
                raise TooShortError(
                    f"no document of {corpus.name} is as long as the stretch of {length:,}; "
                    f"the longest has {lengths.max():,}, so choose a shorter stretch"
                )
        too_short = [np.flatnonzero((lengths > 0) & (lengths < length)) for lengths in sizes]
        if (cluster := options.cluster) is None:
            return cls(length, 1, documents, too_short)
        clusters = [_clusters(*each, cluster) for each in zip(corpora, documents, strict=True)]
        each = _reached_by_most([np.array([*map(len, labels.values())]) for labels in clusters])
        documents = [
            np.concatenate([members[:each] for members in labels.values() if len(members) >= each])
            for labels in clusters
        ]
        small = [
            name for labels in clusters for name, members in labels.items() if len(members) < each
        ]
        return cls(length, each, documents, too_short, small)

    @property
    def unit_size(self) -> int:
        return self.length * self.per_unit

    def units(self, side: int) -> int:
        return len(self.documents[side]) // self.per_unit

    def spans(
        self, pair: Sequence[int], offsets: Sequence[NDArray[np.int64]]
    ) -> list[NDArray[np.uint64]]:
        """Rows of (first token, end, unit) for two corpora, whose documents start at `offsets`."""
        spans = []
        for side, side_offsets, before in zip(pair, offsets, (0, self.units(pair[0])), strict=True):
            starts = side_offsets[self.documents[side]]
            units = before + np.arange(len(starts)) // self.per_unit
            spans.append(np.column_stack([starts, starts + self.length, units]).astype(np.uint64))
        return spans


def _reached_by_most(sizes: Sequence[NDArray[np.int64]]) -> int:
    """The size that nine in ten of all reach, unless a small corpus would lose much more."""
    limits = [(np.concatenate(sizes), _MOST_LOST)]
    limits += [(lengths, _MOST_LOST_OF_ONE_CORPUS) for lengths in sizes]
    return min(int(np.quantile(limit, lost, method="lower")) for limit, lost in limits)


def _clusters(corpus: Corpus, documents: NDArray[np.intp], column: str) -> dict[str, list[int]]:
    _, labels = group_labels([corpus], [documents], UnitOptions(cluster=column))
    assert labels is not None
    clusters: dict[str, list[int]] = {}
    for label, document in zip(labels.tolist(), documents.tolist(), strict=True):
        clusters.setdefault(label, []).append(document)
    return clusters
