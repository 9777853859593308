"""Keyness measures of a word's counts in two corpora."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexperm import _core
from lexperm.counting.matrix import Matrix, as_numbers
from lexperm.stats.pvalues import Floats, clopper_pearson


@overload
def g2(count_a: float, size_a: float, count_b: float, size_b: float) -> float: ...
@overload
def g2(count_a: ArrayLike, size_a: ArrayLike, count_b: ArrayLike, size_b: ArrayLike) -> Floats: ...
def g2(
    count_a: ArrayLike, size_a: ArrayLike, count_b: ArrayLike, size_b: ArrayLike
) -> float | Floats:
    """Dunning's G² of `count_a` in `size_a` tokens against `count_b` in `size_b`.

    It has four cells, no sign and no continuity correction. Arrays broadcast.

    >>> round(g2(7, 1000, 2, 1000), 4)
    2.9545
    """
    given = {"count_a": count_a, "size_a": size_a, "count_b": count_b, "size_b": size_b}
    cells = {name: _as_cells(name, values) for name, values in given.items()}
    for side in "ab":
        if (cells[f"size_{side}"] == 0).any():
            raise ValueError(f"size_{side} must be positive")
        if (cells[f"count_{side}"] > cells[f"size_{side}"]).any():
            raise ValueError(f"count_{side} must be at most size_{side}")
    result = np.abs(signed_g2(*cells.values()))
    return result if result.ndim else float(result)


def g2_table(table: ArrayLike) -> float | Floats:
    """The multinomial G² of a table of counts with any number of rows and columns.

    With more than two dimensions, the last two are the table and the result is an array.

    >>> round(g2_table([[7, 993], [2, 998]]), 4)
    2.9545
    """
    cells = _as_cells("table", table)
    if cells.ndim < 2 or min(cells.shape[-2:]) < 2:
        raise ValueError(f"table must have at least two rows and two columns, not {cells.shape}")
    # G² splits exactly into 2 × 2 tables, each cell against the sums above it and to its left
    # (Lancaster 1949). Their terms are never negative, so nothing cancels.
    row, column = cells.cumsum(-1), cells.cumsum(-2)
    block = row.cumsum(-2)
    parts = cells[..., 1:, 1:], row[..., 1:, 1:], column[..., :-1, 1:], block[..., :-1, 1:]
    result = np.nansum(np.abs(signed_g2(*parts)), axis=(-2, -1))
    return result if result.ndim else float(result)


def _as_cells(name: str, given: ArrayLike) -> Floats:
    values = as_numbers(name, given).astype(np.float64)
    if (wrong := values[~((values >= 0) & (values <= 1e150))]).size:
        raise ValueError(
            f"{name} must be from 0 to 1e150, not negative or NaN, but holds {wrong[0]}"
        )
    return values


def signed_g2(*cells: ArrayLike) -> Floats:
    """G² of valid (count, size, count, size), negative where the first rate is the lower."""
    arrays = np.broadcast_arrays(*(np.asarray(cell, np.float64) for cell in cells))
    return _core.signed_g2([array.ravel() for array in arrays]).reshape(arrays[0].shape)


@dataclass(frozen=True)
class Spread:
    """A row of words' counts for each of any number of corpora, and a column of their sizes."""

    counts: NDArray[Any]
    sizes: NDArray[Any]

    def g2(self) -> Floats:
        """G² of each word, and of all other words, across the corpora."""
        return np.asarray(g2_table(np.array([self.counts, self.sizes - self.counts]).T))

    def log_likelihood(self) -> Floats:
        """Rayson and Garside's form, with only the word's own cells."""
        from scipy.special import kl_div

        cells = np.asarray(kl_div(self.counts, self._expected()), np.float64)
        return np.asarray(np.maximum(2 * cells.sum(0), 0.0))

    def bic(self) -> Floats:
        """Wilson's approximate Bayes factor."""
        return np.asarray(self.log_likelihood() - (len(self.sizes) - 1) * np.log(self.sizes.sum()))

    def ell(self) -> Floats:
        """Johnston, Berry and Mielke's effect size for log-likelihood."""
        with np.errstate(divide="ignore"):
            scale = self.sizes.sum() * np.log(self._expected().min(0))
        return _quotient(self.log_likelihood(), scale)

    def _expected(self) -> Floats:
        return np.asarray(self.counts.sum(0) / self.sizes.sum() * self.sizes)


@dataclass(frozen=True)
class Keyness:
    """Counts `a` in `n1` tokens against `b` in `n2`. Each method is named for its column."""

    a: NDArray[Any]
    n1: Any
    b: NDArray[Any]
    n2: Any
    alpha: float = 0.05

    def log_ratio(self) -> Floats:
        """Hardie's Log Ratio, or 0 where counting an absent word as 0.5 would reverse its sign."""
        ratio = np.log2(np.maximum(self.a, 0.5) / self.n1 / (np.maximum(self.b, 0.5) / self.n2))
        return np.where(np.sign(ratio) == np.sign(self._excess()), ratio, 0.0)

    def log_likelihood(self) -> Floats:
        return self._spread().log_likelihood()

    def chi2(self) -> Floats:
        """Pearson's χ² without Yates's correction."""
        size = self.n1 + self.n2
        rate = (self.a + self.b) / size
        variance = rate * (1 - rate) * size / self.n1 / self.n2
        return np.asarray(self._excess() ** 2 / np.where(variance > 0, variance, 1.0))

    def pct_diff(self) -> Floats:
        """Gabrielatos and Marchi's %DIFF, with their 1e-18 for a rate of 0."""
        return np.asarray(100 * self._excess() / np.where(self.b > 0, self.b / self.n2, 1e-18))

    def bic(self) -> Floats:
        return self._spread().bic()

    def ell(self) -> Floats:
        return self._spread().ell()

    def relative_risk(self) -> Floats:
        return _quotient(self.a / self.n1, self.b / self.n2)

    def odds_ratio(self) -> Floats:
        return _quotient(1.0 * self.a * (self.n2 - self.b), 1.0 * self.b * (self.n1 - self.a))

    def simple_maths(self) -> Floats:
        """Kilgarriff's ratio of rates per million, each plus 1."""
        return np.asarray((1e6 * self.a / self.n1 + 1) / (1e6 * self.b / self.n2 + 1))

    def lrc(self) -> Floats:
        """Evert's conservative Log Ratio, at level alpha over the number of words."""
        shares = np.array(clopper_pearson(self.a, self.a + self.b, 1 - self.alpha / len(self.a)))
        with np.errstate(divide="ignore"):
            low, high = np.log2(self.n2 / self.n1 * shares / (1 - shares))
        return np.asarray(np.maximum(low, 0.0) + np.minimum(high, 0.0))

    def _spread(self) -> Spread:
        return Spread(np.array([self.a, self.b]), np.array([[self.n1], [self.n2]]))

    def _excess(self) -> Floats:
        return np.asarray(self.a / self.n1 - self.b / self.n2)


def _quotient(numerator: Floats, denominator: Floats) -> Floats:
    """Infinite where only the denominator is 0, and NaN, which tables show as null, for 0 / 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return numerator / denominator


def dispersion(matrix: Matrix, sizes: NDArray[np.uint64], rows: NDArray[np.bool_]) -> Floats:
    """Gries's DP of each word over the chosen rows, or NaN for a word that is not in them."""
    word = np.repeat(np.arange(matrix.n_words), matrix.entries_per_word())
    counts = matrix.counts * rows[matrix.units]
    totals = np.bincount(word, weights=counts, minlength=matrix.n_words)
    # Both sets of shares sum to 1, so half of all distances is the sum of the positive ones.
    excess = counts / np.maximum(totals, 1)[word] - (sizes / sizes[rows].sum())[matrix.units]
    above = np.bincount(word, weights=np.maximum(excess, 0), minlength=matrix.n_words)
    return np.where(totals > 0, above, np.nan)
