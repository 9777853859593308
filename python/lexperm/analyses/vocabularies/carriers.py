"""Measures a pair of corpora, and finds the words that carry their distance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lexperm.analyses.pairs import naming_pair
from lexperm.analyses.vocabularies.openings import Openings
from lexperm.counting.aligned import Aligned
from lexperm.results.columns import Table
from lexperm.stats.vocabularies import Measured


@dataclass(frozen=True)
class Vocabularies:
    """The corpora's stretches over one list of words."""

    openings: Openings
    aligned: Aligned

    def measured(self, pair: Sequence[int]) -> Measured:
        aligned, stretches = self.aligned, self.openings.stretches
        corpora = [aligned.corpora[side] for side in pair]
        both = replace(aligned, corpora=corpora, columns=[aligned.columns[side] for side in pair])
        spans = stretches.spans(pair, [corpus.offsets for corpus in corpora])
        matrix = both.postings(spans).matrix()
        with naming_pair(self.openings.names, *pair):
            design = self.openings.design(pair)
        return Measured(matrix, design, "divergence", stretches.unit_size)

    def carriers(self, measured: Measured) -> Table:
        """The words of a pair, by their share of its divergence."""
        is_first = measured.design.is_target
        counts = measured.matrix.totals(is_first, self.openings.options.threads)
        order = np.flatnonzero(counts.any(0))
        order = order[np.argsort(-measured.terms[order], kind="stable")]
        tokens = measured.size * np.array([[is_first.sum()], [(~is_first).sum()]])
        rates = 1e6 * counts[:, order] / tokens
        return {
            "word": self.aligned.words[order],
            "count_first": counts[0, order],
            "count_second": counts[1, order],
            "per_million_first": rates[0],
            "per_million_second": rates[1],
            "share": measured.terms[order] / (measured.observed or 1),
        }


def leading_rows(words: Table, top: int) -> list[NDArray[np.intp]]:
    """The first rows that favour each side."""
    lead = words["per_million_first"] - words["per_million_second"]
    return [np.flatnonzero(is_own)[:top] for is_own in (lead > 0, lead < 0)]
