"""Cuts corpora into the units that are shuffled: pages or documents."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm.reading.labels import key
from lexperm.stats.design import Design
from lexperm.stats.options import Options

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus

ROLES = ("target", "reference")


class TooShortError(ValueError):
    """A corpus has no unit to test."""


@dataclass(frozen=True)
class Units:
    """The units of two or more corpora, numbered together. One corpus is the target."""

    spans: Sequence[NDArray[np.uint64]]
    """For each corpus, rows of (first token, end, unit)."""
    sizes: NDArray[np.uint64]
    is_target: NDArray[np.bool_]
    design: Design

    @classmethod
    def documents(cls, corpora: Sequence[Corpus], options: Options, target: int = 0) -> Units:
        """The documents that have a token."""
        kept = [np.flatnonzero(np.diff(corpus.offsets)) for corpus in corpora]
        spans = [
            np.column_stack([corpus.offsets[own], corpus.offsets[own + 1], np.arange(len(own))])
            for corpus, own in zip(corpora, kept, strict=True)
        ]
        return cls._join(spans, target, *group_labels(corpora, kept, options))

    @classmethod
    def pages(cls, corpora: Sequence[Corpus], options: Options, target: int = 0) -> Units:
        """The full pages of each corpus's documents, joined within each stratum."""
        if options.cluster is not None:
            raise ValueError("cluster= moves whole documents together, so it needs unit='document'")
        spans, strata = [], []
        for role, corpus in zip(roles(corpora), corpora, strict=True):
            if options.strata is None:
                whole = np.array([[0, corpus.n_tokens]])
                own, _ = page_spans(whole, np.zeros(1), options.page_size)
            else:
                kept = np.flatnonzero(np.diff(corpus.offsets))
                names = _labels(corpus, options.strata, kept)
                order = np.argsort(names, kind="stable")
                texts = np.column_stack([corpus.offsets[kept], corpus.offsets[kept + 1]])
                own, page_strata = page_spans(texts[order], names[order], options.page_size)
                strata.append(page_strata)
            check_has_page(role, corpus.n_tokens, len(own), options)
            spans.append(own)
        return cls._join(spans, target, np.concatenate(strata) if strata else None, None)

    @classmethod
    def _join(
        cls,
        spans: list[NDArray[np.int64]],
        target: int,
        strata: NDArray[Any] | None,
        clusters: NDArray[Any] | None,
    ) -> Units:
        counts = [own[-1, 2] + 1 for own in spans]
        for own, before in zip(spans, np.cumsum(counts) - counts, strict=True):
            own[:, 2] += before
        starts, ends, units = np.concatenate(spans).T
        sizes = np.bincount(units, weights=ends - starts).astype(np.uint64)
        is_target = np.repeat(np.arange(len(spans)) == target, counts)
        design = Design.of(is_target, strata, clusters)
        return cls([own.view(np.uint64) for own in spans], sizes, is_target, design)


def roles(corpora: Sequence[Corpus]) -> Sequence[str]:
    """What a message calls each corpus."""
    if len(corpora) <= len(ROLES):
        return ROLES if len(corpora) > 1 else ["given"]
    return [repr(corpus.name) if corpus.name else f"#{n}" for n, corpus in enumerate(corpora, 1)]


def group_labels(
    corpora: Sequence[Corpus], documents: Sequence[NDArray[np.intp]], options: Options
) -> list[NDArray[np.str_] | None]:
    """The strata and the clusters of these documents of each corpus, where the options ask."""
    pairs = list(zip(corpora, documents, strict=True))
    return [
        None
        if column is None
        else np.concatenate([_labels(corpus, column, own) for corpus, own in pairs])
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


def check_has_page(role: str, tokens: int, pages: int, options: Options) -> None:
    if not pages:
        where = " in any stratum" if options.strata and tokens >= options.page_size else ""
        raise TooShortError(
            f"the {role} corpus, with {tokens:,} tokens, is shorter than one page of "
            f"{options.page_size:,}{where}; choose a smaller page_size or unit='document'"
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
