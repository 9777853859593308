"""All that the exact page test needs of corpora: how many pages hold each word how often."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.corpora import spool
from lexperm.corpora.naming import roles
from lexperm.counting.aligned import Aligned
from lexperm.counting.counts import Numbers
from lexperm.counting.matrix import Matrix
from lexperm.counting.postings import round_tokens
from lexperm.counting.units import check_has_page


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
        cls, aligned: Aligned, tokens: NDArray[np.int64], page_size: int, numbers: Numbers
    ) -> Histograms:
        """`tokens` has a row for each side, with the total of every word."""
        corpora, repeats, sums = aligned.corpora, _core.Repeats(), []
        pages = [corpus.n_tokens // page_size for corpus in corpora]
        for role, corpus, number in zip(roles(corpora), corpora, pages, strict=True):
            check_has_page(role, corpus.n_tokens, number, page_size)
        with Workers("Counting pages", aligned.threads) as workers:
            step = max(round_tokens(workers) // page_size, 1) * page_size
            for side, (corpus, columns) in enumerate(zip(corpora, aligned.columns, strict=True)):
                on_pages, left = np.split(corpus.tokens, [pages[side] * page_size])
                for number, some in enumerate(spool.in_turn(on_pages, step)):
                    repeats.add(some, columns, page_size, workers.unwatched())
                    workers.report((side + number * step / len(on_pages)) / len(corpora))
                own = tokens[side].copy()
                np.subtract.at(own, columns[left], 1)
                sums.append(own[numbers])
            pooled = repeats.histograms(numbers.astype(np.uintp), np.sum(sums, 0), workers)
        return cls(Matrix(*pooled), np.array(sums), pages)
