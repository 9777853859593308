"""The counts of a user's own matrix, with its labels and sizes checked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexperm._base.wording import plural
from lexperm.corpora.naming import ROLES
from lexperm.corpora.sources import on_empty
from lexperm.counting.counts import Counts, Numbers, Side
from lexperm.counting.matrix import Matrix, as_numbers, check_counts
from lexperm.counting.options import UnitOptions
from lexperm.counting.strata import Metadata
from lexperm.counting.units import Units
from lexperm.reading.columns import cells_of, is_frame
from lexperm.reading.metadata.aligning import aligned
from lexperm.reading.notes import Notes

_MOST_TOKENS = 2**53


class Given(Counts):
    """A matrix without its empty rows, which are the units.

    `columns` has the values of the strata, controls and clusters that `options` names.
    """

    outcome_name = "is_target"

    def __init__(
        self,
        counts: Any,
        outcome: ArrayLike,
        words: Sequence[str] | Mapping[str, int] | None,
        sizes: ArrayLike | None,
        columns: Mapping[str, ArrayLike],
        options: UnitOptions,
        threads: int | None,
    ) -> None:
        matrix, n_rows = Matrix.from_array(counts)
        notes = Notes()
        by_row = aligned({self.outcome_name: outcome, "sizes": sizes, **columns}, counts, notes)
        cells = _one_per_row(self.outcome_name, by_row[self.outcome_name], n_rows)
        self.words = [f"{word}" for word in _words(words, counts, matrix.n_words)]
        if len(self.words) != matrix.n_words:
            raise ValueError(
                f"words has {len(self.words):,} names for {plural(matrix.n_words, 'column')}"
            )

        lengths = _sizes(matrix, by_row["sizes"], n_rows)
        numbers, is_kept = self.read_outcome(cells, lengths > 0)
        kept = np.flatnonzero(is_kept)
        self._matrix = matrix.of_rows(is_kept) if len(kept) < n_rows else matrix
        side_of, sides = self.sides_of(numbers)
        self.sides = [
            Side("", int(lengths[kept][side_of == side].sum()), units=int((side_of == side).sum()))
            for side in range(sides)
        ]
        named = {
            name: cells_of(_one_per_row(name, by_row[name], n_rows, object)[kept])
            for name in columns
        }
        groups = Metadata(named, lambda row: f"row {kept[row]}", str).groups(options, numbers)
        self._units = Units(lengths[kept], side_of, *groups)
        self.tokens = self._matrix.totals(side_of == 0, threads)[:sides]
        self.notes = [*notes.sentences(), *on_empty(int((lengths == 0).sum()), "row")]

    def read_outcome(
        self, cells: NDArray[Any], is_filled: NDArray[np.bool_]
    ) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """The number that is shuffled of each row to keep, and which rows those are."""
        if cells.dtype != bool and not set(cells.tolist()) <= {0, 1}:
            raise ValueError("is_target must hold only True and False, or 1 and 0")
        labels = cells.astype(bool)
        if labels.all() or not labels.any():
            raise ValueError(
                "the labels in is_target are all alike, so there is nothing to compare"
            )
        for role, rows in zip(ROLES, (labels, ~labels), strict=True):
            if not is_filled[rows].any():
                raise ValueError(f"the {role} is empty: none of its rows has a token")
        return labels[is_filled] * 1, is_filled

    def sides_of(self, numbers: NDArray[Any]) -> tuple[NDArray[np.intp], int]:
        """Each row's side, and how many sides there are."""
        return (1 - numbers).astype(np.intp), len(ROLES)

    def frequent(self, min_count: int) -> Numbers:
        """In the user's own order, and with a `min_count` of 0 even the empty columns."""
        return np.flatnonzero(self.tokens.sum(0) >= min_count)

    def units(self, options: UnitOptions) -> Units:
        return self._units

    def matrix(self, units: Units) -> Matrix:
        return self._matrix


def described(strata: Any, controls: Any, cluster: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rows' values by column, and the options that name those columns."""

    def named(given: Any, usual: str) -> dict[str, Any]:
        if isinstance(given, Mapping) or is_frame(given):
            return {str(name): given[name] for name in getattr(given, "columns", given)}
        return {} if given is None else {usual: given}

    parts = named(strata, "stratum"), named(controls, "control"), named(cluster, "cluster")
    options = {
        "strata": [*parts[0]],
        "controls": [*parts[1]],
        "cluster": next(iter(parts[2]), None),
    }
    return parts[0] | parts[1] | parts[2], options


def _words(words: Any, counts: Any, n_words: int) -> Iterable[object]:
    """The given names, a vocabulary of column numbers, a data frame's columns, or numbers."""
    if isinstance(words, Mapping):
        if set(words.values()) != set(range(len(words))):
            raise ValueError("a mapping of words must give each column's number once")
        return sorted(words, key=words.__getitem__)
    return getattr(counts, "columns", range(n_words)) if words is None else list(words)


def _one_per_row(
    name: str, values: ArrayLike, n_rows: int, dtype: type | None = None
) -> NDArray[Any]:
    array: NDArray[Any] = np.asarray(values, dtype)
    if array.shape != (n_rows,):
        given = f"length {len(array):,}" if array.ndim == 1 else f"shape {array.shape}"
        raise ValueError(f"{name} needs a value for each of the {n_rows:,} rows, but has {given}")
    return array


def _sizes(matrix: Matrix, sizes: ArrayLike | None, n_rows: int) -> NDArray[np.uint64]:
    if sizes is None:
        lengths = np.bincount(matrix.units, weights=matrix.counts, minlength=n_rows)
    else:
        lengths = (
            np.full(n_rows, sizes) if np.ndim(sizes) == 0 else _one_per_row("sizes", sizes, n_rows)
        )
        lengths = as_numbers("sizes", lengths)
        check_counts("sizes", lengths, _MOST_TOKENS)
        is_in_doubt = matrix.counts.max(initial=0) > lengths.min()
        if is_in_doubt and (rows := matrix.units[matrix.counts > lengths[matrix.units]]).size:
            raise ValueError(f"row {rows[0]} has a count above its size of {lengths[rows[0]]}")
    if lengths.sum(dtype=np.float64) > _MOST_TOKENS:
        raise ValueError(f"sizes must sum to at most {_MOST_TOKENS:,}")
    return lengths.astype(np.uint64)
