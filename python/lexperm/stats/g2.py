"""Dunning's G² of two counts, or of any table."""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from lexperm import _core
from lexperm.counting.matrix import as_numbers
from lexperm.stats.pvalues import Floats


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
