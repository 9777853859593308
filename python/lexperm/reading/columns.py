"""Columns of metadata.

Polars only stores them. Its joins, sorts and filters run on threads that a forked child lacks,
and would wait there for ever.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sized
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from lexperm._base.wording import some_of

if TYPE_CHECKING:
    import polars as pl

    from lexperm._core import Cells

SeriesByName = dict[str, "pl.Series"]
Column: TypeAlias = "pl.Series | Cells"

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,9})(\.0|\.[0-9]{0,14}[1-9])?")


def as_columns(table: Any) -> SeriesByName:
    """The columns of a Polars frame, a pandas frame or a mapping, which must be equally long."""
    import polars as pl

    if isinstance(table, pl.DataFrame | pl.LazyFrame):
        return (table.collect() if isinstance(table, pl.LazyFrame) else table).to_dict()
    if not isinstance(table, Mapping) and not is_frame(table):
        raise ValueError(f"metadata must be a data frame or a dict of columns, not {table!r:.60}")
    columns: SeriesByName = {}
    for name, values in table.items():
        if str(name) in columns:
            raise ValueError(f"two columns are both called {name!r}")
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise ValueError(f"the column {name!r} needs one value for each document")
        columns[str(name)] = as_series(str(name), values)
    check_lengths(columns, "the columns")
    return columns


def check_lengths(columns: Mapping[str, Sized], subject: str) -> None:
    """Refuse columns that are not equally long, with an error that starts with `subject`."""
    if len(set(map(len, columns.values()))) > 1:
        lengths = some_of(f"{name} has {len(column):,}" for name, column in columns.items())
        raise ValueError(f"{subject} differ in length: {lengths}")


def as_series(name: str, values: Any) -> pl.Series:
    """Values of any kind as a column. If their types do not go together, they become text."""
    import polars as pl

    if isinstance(values, pl.Series):
        return values.alias(name)
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        values = values.astype("datetime64[us]")  # Nanoseconds would be listed as integers.
    # Going through a list spares pandas users the need for pyarrow.
    cells = cells_of(values)
    kinds = set(map(type, cells)) - {type(None)}
    if len(kinds) == 1 or kinds == {int, float}:
        try:
            column = pl.Series(name, cells, pl.Float64 if len(kinds) > 1 else None)
            if column.dtype != pl.Object:
                return column
        except (TypeError, ValueError, OverflowError):
            pass
    texts = [
        None if cell is None else str(cell).encode(errors="replace").decode() for cell in cells
    ]
    return pl.Series(name, texts, pl.String)


def cells_of(values: Any) -> list[Any]:
    """Plain Python values, with None for each that is missing."""
    to_list = getattr(values, "to_list", None) or getattr(values, "tolist", None)
    cells = to_list() if to_list else list(values)
    if set(map(type, cells)) <= {str, int, bool, type(None)}:
        return cells
    return [None if _is_missing(cell) else cell for cell in map(_plain, cells)]


def with_numbers(cells: list[Any]) -> list[Any]:
    """Text as numbers if that loses nothing in any cell, as it would in "007" or "1.10"."""
    if not set(map(type, cells)) <= {str, type(None)}:
        return cells
    for pattern, kind in ((_WHOLE_NUMBER, int), (_DECIMAL, float)):
        if all(pattern.fullmatch(cell.strip()) for cell in cells if cell is not None):
            return [None if cell is None else kind(cell) for cell in cells]
    return cells


def is_frame(source: object) -> bool:
    """Whether this is a Polars or pandas frame, without importing either."""
    return hasattr(type(source), "columns")


def _plain(cell: Any) -> Any:
    if hasattr(cell, "to_pydatetime") and not _is_missing(cell):
        return cell.to_pydatetime()
    return cell.item() if type(cell).__module__ == "numpy" and cell.ndim == 0 else cell


def _is_missing(cell: object) -> bool:
    is_nan = isinstance(cell, float) and cell != cell
    return cell is None or is_nan or type(cell).__name__ in ("NAType", "NaTType")
