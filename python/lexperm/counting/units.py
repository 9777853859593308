"""Cuts corpora into the units that are shuffled: pages or documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm.corpora.copies import is_copy
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import roles
from lexperm.counting.options import UnitOptions
from lexperm.counting.strata import Labels, Metadata
from lexperm.reading.columns import cells_of


class TooShortError(ValueError):
    """A corpus has no unit to test."""


@dataclass(frozen=True)
class Units:
    """The units of one or more corpora, numbered together."""

    sizes: NDArray[np.uint64]
    side_of: NDArray[np.intp]
    """The number of each unit's corpus."""
    strata: Labels | None = None
    clusters: Labels | None = None
    spans: Sequence[NDArray[np.uint64]] = ()
    """For each corpus, rows of (first token, end, unit)."""
    document_of: NDArray[np.intp] | None = None
    """If the units are documents, their numbers among those of all the corpora in turn."""

    @classmethod
    def documents(
        cls, corpora: Sequence[Corpus], options: UnitOptions, outcome: NDArray[Any] | None = None
    ) -> Units:
        """The documents that have a token, and unless they are to be kept, are no copies.

        `outcome` has the number that each is tested over, if that is not its side.
        """
        kept, texts = zip(
            *(filled_documents(corpus, options.keep_copies) for corpus in corpora), strict=True
        )
        spans = [np.column_stack([rows, np.arange(len(rows))]) for rows in texts]
        units = cls._join(spans, *group_labels(corpora, kept, options, outcome))
        return replace(units, document_of=_numbered(corpora, kept)[1])

    @classmethod
    def pages(cls, corpora: Sequence[Corpus], options: UnitOptions) -> Units:
        """The full pages of each corpus's documents, joined within each stratum."""
        texts = [np.array([[0, corpus.n_tokens]]) for corpus in corpora]
        names = [np.array([""])] * len(corpora)
        if options.held_fixed:
            kept, texts = map(list, zip(*map(filled_documents, corpora), strict=True))
            labels, _ = group_labels(corpora, kept, options)
            assert labels is not None
            names = np.split(labels, np.cumsum([len(numbers) for numbers in kept])[:-1])
        spans, strata = [], []
        for role, corpus, rows, labels in zip(roles(corpora), corpora, texts, names, strict=True):
            order = np.argsort(labels, kind="stable")
            pages, page_strata = page_spans(rows[order], labels[order], options.page_size)
            check_has_page(role, corpus.n_tokens, len(pages), options.page_size)
            spans.append(pages)
            strata.append(page_strata)
        return cls._join(spans, np.concatenate(strata) if options.held_fixed else None, None)

    @classmethod
    def _join(
        cls, spans: list[NDArray[np.int64]], strata: Labels | None, clusters: Labels | None
    ) -> Units:
        counts = [rows[-1, 2] + 1 for rows in spans]
        for rows, before in zip(spans, np.cumsum(counts) - counts, strict=True):
            rows[:, 2] += before
        starts, ends, units = np.concatenate(spans).T
        sizes = np.bincount(units, weights=ends - starts).astype(np.uint64)
        side_of = np.repeat(np.arange(len(spans)), counts)
        return cls(sizes, side_of, strata, clusters, [rows.view(np.uint64) for rows in spans])


def filled_documents(
    corpus: Corpus, keep_copies: bool = True
) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """The numbers of the documents that have a token, and their rows of (first token, end)."""
    is_filled = np.diff(corpus.offsets) > 0
    kept = np.flatnonzero(is_filled if keep_copies else is_filled & ~is_copy(corpus))
    return kept, np.column_stack([corpus.offsets[kept], corpus.offsets[kept + 1]])


def group_labels(
    corpora: Sequence[Corpus],
    documents: Sequence[NDArray[np.intp]],
    options: UnitOptions,
    outcome: NDArray[Any] | None = None,
) -> tuple[Labels | None, Labels | None]:
    """The strata and the clusters of these documents of each corpus, where the options ask.

    A document may be named once for each of its pages. `outcome` is the number that each has in
    the test, by default its side if there are two.
    """
    columns = [*options.held_fixed, *filter(None, [options.cluster])]
    if not columns:
        return None, None
    starts, named = _numbered(corpora, documents)
    numbers, first, row_of = np.unique(named, return_index=True, return_inverse=True)
    side_of = np.searchsorted(starts, numbers, "right") - 1

    def cells(column: str) -> list[Any]:
        every = [cell for corpus in corpora for cell in cells_of(corpus.column(column))]
        return [every[number] for number in numbers.tolist()]

    def name_of(row: int) -> str:
        return f"document {corpora[side_of[row]].names[numbers[row] - starts[side_of[row]]]}"

    metadata = Metadata({column: cells(column) for column in columns}, name_of)
    by_side = 1 - side_of if len(corpora) == 2 else None
    strata, clusters = metadata.groups(options, by_side if outcome is None else outcome[first])
    return (
        None if strata is None else strata[row_of],
        None if clusters is None else clusters[row_of],
    )


def _numbered(
    corpora: Sequence[Corpus], documents: Sequence[NDArray[np.intp]]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Among the documents of all corpora in turn, where each corpus begins, and where these are."""
    starts = np.cumsum([0, *(corpus.n_documents for corpus in corpora)])
    pairs = zip(documents, starts, strict=False)
    return starts, np.concatenate([rows + start for rows, start in pairs])


def page_spans(
    texts: NDArray[np.int64], groups: NDArray[Any], page_size: int
) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """Join neighbouring (first token, end) texts of the same group, and cut them into pages.

    Returns rows of (first token, end, page) for the full pages, and each page's group.
    """
    lengths = texts[:, 1] - texts[:, 0]
    is_first = np.concatenate([[True], groups[1:] != groups[:-1]])
    group = np.cumsum(is_first) - 1
    pages = np.add.reduceat(lengths, np.flatnonzero(is_first)) // page_size
    # Each text's place among the tokens of all full pages.
    before = np.cumsum(lengths) - lengths
    start = before - before[is_first][group] + ((np.cumsum(pages) - pages) * page_size)[group]
    end = np.minimum(start + lengths, (np.cumsum(pages) * page_size)[group])

    pieces = np.where(end > start, (end - 1) // page_size - start // page_size + 1, 0)
    text = np.repeat(np.arange(len(texts)), pieces)
    page = np.arange(len(text)) + (start // page_size - (np.cumsum(pieces) - pieces))[text]
    shift = (texts[:, 0] - start)[text]
    first = np.maximum(page * page_size, start[text]) + shift
    last = np.minimum((page + 1) * page_size, end[text]) + shift
    return np.column_stack([first, last, page]), np.repeat(groups[is_first], pages)


def check_has_page(role: str, tokens: int, pages: int, page_size: int) -> None:
    if not pages:
        where = " in any stratum" if tokens >= page_size else ""
        raise TooShortError(
            f"the {role} corpus, with {tokens:,} tokens, is shorter than one page of "
            f"{page_size:,}{where}; choose a smaller page_size or unit='document'"
        )
