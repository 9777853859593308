"""The sparse unit-by-word matrix of counts that every test reads."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers

LARGEST_COUNT = 2**32 - 1


@dataclass(frozen=True)
class Matrix:
    """Compressed columns: word `w` owns `starts[w]:starts[w + 1]` of the other two arrays."""

    starts: NDArray[np.uintp]
    units: NDArray[np.uint32]
    counts: NDArray[np.uint32]

    @classmethod
    def from_array(cls, counts: Any) -> tuple[Matrix, int]:
        """Check and convert a user's dense or sparse matrix. Also returns its number of rows."""
        is_sparse = hasattr(counts, "tocsc")
        if not is_sparse:
            counts = np.asarray(counts)
        if counts.ndim != 2:
            raise ValueError(
                "counts must be a matrix with a row for each text and a column for each word, not "
                f"of shape {counts.shape}"
            )
        if is_sparse:
            counts = counts.tocsc()
            if not counts.has_canonical_format:
                counts = counts.copy()
                counts.sum_duplicates()
            starts, units, values = counts.indptr, counts.indices, counts.data
        else:
            counts = as_numbers("counts", counts)
            columns, units = np.nonzero(counts.T)
            starts = np.searchsorted(columns, np.arange(counts.shape[1] + 1))
            values = counts[units, columns]
        check_counts("counts", values, LARGEST_COUNT)
        matrix = cls(starts.astype(np.uintp), _as_uint32(units), _as_uint32(values))
        return matrix, counts.shape[0]

    @classmethod
    def of_entries(
        cls, words: NDArray[np.intp], units: NDArray[Any], counts: NDArray[Any], n_words: int
    ) -> Matrix:
        """The matrix of entries in any order. Those of one word in one unit are added up."""
        keys = words.astype(np.int64) << 32 | units.astype(np.int64)
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        starts = np.searchsorted(words[order[firsts]], np.arange(n_words + 1))
        sums = np.add.reduceat(counts[order], firsts)
        return cls(starts.astype(np.uintp), _as_uint32(units[order[firsts]]), _as_uint32(sums))

    @property
    def n_words(self) -> int:
        return len(self.starts) - 1

    def totals(self, is_target: NDArray[np.bool_], threads: int | None) -> NDArray[np.int64]:
        """Two rows: each word's tokens in the target, and in the reference."""
        return self.margins(is_target, threads)[:2].copy()

    def margins(self, is_target: NDArray[np.bool_], threads: int | None) -> NDArray[np.int64]:
        """The same two rows, and then two of the units that hold each word."""
        with Workers("Counting", threads) as workers:
            return _core.margins(self, is_target, workers).view(np.int64).reshape(-1, 4).T

    def split(self, numbers: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        """As for `Postings`, but a matrix that is made already is best taken whole."""
        return [numbers]

    def of_words(self, numbers: NDArray[np.intp]) -> tuple[Matrix, NDArray[np.intp]]:
        return self, numbers

    def select(self, columns: NDArray[np.integer]) -> Matrix:
        lengths = self.entries_per_word()[columns]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        shifts = self.starts[columns].astype(np.intp) - starts[:-1]
        entries = np.arange(starts[-1]) + np.repeat(shifts, lengths)
        return Matrix(starts.astype(np.uintp), self.units[entries], self.counts[entries])

    def of_rows(self, is_kept: NDArray[np.bool_]) -> Matrix:
        """The counts in the other rows become explicit zeros, which count for nothing anywhere."""
        new_number = np.maximum(np.cumsum(is_kept) - 1, 0).astype(np.uint32)
        return Matrix(self.starts, new_number[self.units], self.counts * is_kept[self.units])

    def words_of_entries(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(self.n_words), self.entries_per_word())

    def entries_per_word(self) -> NDArray[np.intp]:
        return np.diff(self.starts).astype(np.intp)


def as_numbers(name: str, values: Any) -> NDArray[Any]:
    """`values` as an array of integers or floats."""
    if hasattr(values, "mask") and np.ma.is_masked(values):
        raise ValueError(f"{name} must not hold masked values")
    array = np.asarray(values)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "O" and not any(isinstance(value, str) for value in array.flat):
        try:
            return array.astype(np.float64)
        except (TypeError, ValueError, OverflowError):
            pass
    raise ValueError(f"{name} must hold real numbers only, none missing or past 1e308")


def check_counts(name: str, values: NDArray[Any], largest: int) -> None:
    """Raise a ValueError unless all values are whole numbers from 0 to `largest`."""
    values = as_numbers(name, values)
    least, most = values.min(initial=0).item(), values.max(initial=0).item()
    if least != least:
        raise ValueError(f"{name} must not hold NaN or missing values")
    if least < 0:
        raise ValueError(f"{name} must not be negative, but holds {least}")
    if most > largest:
        raise ValueError(f"{name} must be at most {largest:,}, but holds {most}")
    if values.dtype.kind == "f" and (fractions := values[values != np.floor(values)]).size:
        raise ValueError(f"{name} must be whole numbers, but holds {fractions[0]}")


def _as_uint32(values: NDArray[Any]) -> NDArray[np.uint32]:
    """Values known to fit, without a copy where SciPy stores them in 32 bits."""
    if values.dtype == np.int32:
        values = values.view(np.uint32)
    return np.require(values, np.uint32, ["C", "A"])
