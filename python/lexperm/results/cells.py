"""A result's cells as people read them, the same in the terminal, in papers and in the report."""

import sys
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import format_p
from lexperm.results.columns import Column, Table, column, is_p

Selected = slice | NDArray[np.intp]


def alignment(columns: Table, name: str) -> Literal["left", "right"]:
    """Text goes to the left, but for the context that leads up to a word."""
    return "left" if columns[name].dtype.kind in "Ob" and name != "left" else "right"


def magnitudes(columns: Table, name: str, rows: Selected) -> NDArray[np.float64]:
    """A numeric column as floats, with NaN for null. A p-value is its logarithm."""
    if not is_p(columns, name):
        return np.ma.filled(columns[name][rows].astype(float), np.nan)
    if f"log10_{name}" in columns:
        return columns[f"log10_{name}"][rows]
    with np.errstate(divide="ignore"):
        return np.log10(columns[name][rows])


def cells(columns: Table, name: str, rows: Selected) -> list[str]:
    """These rows of a column, rounded. Null is blank, and a p at its floor has the sign ≤."""
    values = columns[name][rows]
    if values.dtype == object:
        return ["" if text is None else text for text in values.tolist()]
    if values.dtype == bool:
        return spell_each(values, lambda value: "yes" if value else "no")
    if values.dtype.kind != "f":
        return spell_each(values, "{:,}".format)
    if not is_p(columns, name):
        return spell_each(values, lambda value: _number(value, column(name)))
    texts = spell_each(magnitudes(columns, name, rows), format_p)
    for row in np.flatnonzero(is_bound(columns, name, rows)).tolist():
        texts[row] = f"≤{texts[row]}"
    return texts


def is_bound(columns: Table, name: str, rows: Selected) -> NDArray[np.bool_]:
    """Where the true p may be smaller than the one in this column."""
    # Without a column of logarithms, p stops at the smallest normal float.
    stops: NDArray[np.bool_] = columns[name][rows] == sys.float_info.min
    stops &= f"log10_{name}" not in columns
    floor = column(name).floor or ""
    return stops | columns[floor][rows] if floor in columns else stops


def p_at(columns: Table, name: str, row: int) -> tuple[float, bool]:
    """One p as its logarithm, and whether it is only a bound."""
    rows = slice(row, row + 1)
    return magnitudes(columns, name, rows).item(), is_bound(columns, name, rows).item()


def spell_each(values: NDArray[Any], spell: Callable[[Any], str], null: str = "") -> list[str]:
    """Each number as text. Rare words share their figures, so each is spelled only once."""
    distinct, places = np.unique(np.asarray(values), return_inverse=True)
    texts = np.array([null if x != x else spell(x) for x in distinct.tolist()], object)[places]
    texts[getattr(values, "mask", False)] = null
    return list(texts.tolist())


def _number(value: float, shown: Column) -> str:
    size, decimals = abs(value), shown.decimals
    if size >= shown.endless:
        return "∞" if value > 0 else "-∞"
    if size >= 1e12 or (decimals is None and 0 < size < 0.001):
        return f"{value:.1e}"
    return f"{value:z,.{(3 if size < 100 else 1) if decimals is None else decimals}f}"
