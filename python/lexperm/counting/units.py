"""Cuts corpora into the units that are shuffled: pages or documents."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm.corpora.sources import roles
from lexperm.counting.options import UnitOptions
from lexperm.reading.labels import key

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus

Labels = NDArray[np.str_] | None
"""Each unit's stratum or cluster, if there are any."""


class TooShortError(ValueError):
    """A corpus has no unit to test."""


@dataclass(frozen=True)
class Units:
    """The units of one or more corpora, numbered together."""

    sizes: NDArray[np.uint64]
    side_of: NDArray[np.intp]
    """The number of each unit's corpus."""
    strata: Labels = None
    clusters: Labels = None
    spans: Sequence[NDArray[np.uint64]] = ()
    """For each corpus in memory, rows of (first token, end, unit)."""

    @classmethod
    def documents(cls, corpora: Sequence[Corpus], options: UnitOptions) -> Units:
        """The documents that have a token."""
        kept, texts = zip(*map(filled_documents, corpora), strict=True)
        spans = [np.column_stack([rows, np.arange(len(rows))]) for rows in texts]
        return cls._join(spans, *group_labels(corpora, kept, options))

    @classmethod
    def pages(cls, corpora: Sequence[Corpus], options: UnitOptions) -> Units:
        """The full pages of each corpus's documents, joined within each stratum."""
        spans, strata = [], []
        for role, corpus in zip(roles(corpora), corpora, strict=True):
            texts, names = np.array([[0, corpus.n_tokens]]), np.array([""])
            if options.strata is not None:
                kept, texts = filled_documents(corpus)
                names = _labels(corpus, options.strata, kept)
            order = np.argsort(names, kind="stable")
            pages, page_strata = page_spans(texts[order], names[order], options.page_size)
            check_has_page(role, corpus.n_tokens, len(pages), options.page_size)
            spans.append(pages)
            strata.append(page_strata)
        return cls._join(spans, None if options.strata is None else np.concatenate(strata), None)

    @classmethod
    def _join(cls, spans: list[NDArray[np.int64]], strata: Labels, clusters: Labels) -> Units:
        counts = [rows[-1, 2] + 1 for rows in spans]
        for rows, before in zip(spans, np.cumsum(counts) - counts, strict=True):
            rows[:, 2] += before
        starts, ends, units = np.concatenate(spans).T
        sizes = np.bincount(units, weights=ends - starts).astype(np.uint64)
        side_of = np.repeat(np.arange(len(spans)), counts)
        return cls(sizes, side_of, strata, clusters, [rows.view(np.uint64) for rows in spans])


def filled_documents(corpus: Corpus) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """The numbers of the documents that have a token, and their rows of (first token, end)."""
    kept = np.flatnonzero(np.diff(corpus.offsets))
    return kept, np.column_stack([corpus.offsets[kept], corpus.offsets[kept + 1]])


def group_labels(
    corpora: Sequence[Corpus], documents: Sequence[NDArray[np.intp]], options: UnitOptions
) -> list[Labels]:
    """The strata and the clusters of these documents of each corpus, where the options ask."""
    pairs = list(zip(corpora, documents, strict=True))
    return [
        None
        if column is None
        else np.concatenate([_labels(corpus, column, kept) for corpus, kept in pairs])
        for column in (options.strata, options.cluster)
    ]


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


def as_labels(
    values: NDArray[Any],
    rows: NDArray[np.intp],
    column: str,
    name_of: Callable[[int], str],
    spell: Callable[[object], str] = str,
) -> NDArray[np.str_]:
    """These rows' strata or clusters as text, or an error for one that is missing."""
    labels = ["" if _is_missing(value) else spell(value) for value in values[rows].tolist()]
    if "" in labels:
        raise ValueError(f"{name_of(int(rows[labels.index('')]))} has no value for {column}")
    return np.array(labels)


def _labels(corpus: Corpus, column: str, documents: NDArray[np.intp]) -> NDArray[np.str_]:
    """Spelled so that two corpora's labels match despite case and spaces, as one corpus's do."""
    return as_labels(
        corpus.column(column), documents, column, lambda i: f"document {corpus.names[i]}", key
    )


def _is_missing(value: object) -> bool:
    # NaN is unequal to itself, and pandas's NA is neither equal nor unequal.
    is_itself = value == value
    return value is None or not (isinstance(is_itself, bool | np.bool_) and is_itself)
