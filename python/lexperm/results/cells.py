"""A result's cells as people read them, the same in the terminal, in papers and in the report."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import format_p

if TYPE_CHECKING:
    from lexperm.results.result import Columns

Rows = slice | NDArray[np.intp]

_P_COLUMN = re.compile(r"(?!log10_)(.*_)?p(_.*)?")
_HEADINGS = {
    "count_target": "Target",
    "count_reference": "Reference",
    "log_ratio": "Log Ratio",
    "g2": "G²",
    "chi2": "χ²",
    "p_adjusted": "Adjusted p",
    "p_documents": "p by document",
    "p_fisher": "Fisher's p",
    "g2_all": "G² of all",
    "chi2_applicable": "χ² applies",
    "pct_diff": "%DIFF",
    "log_dice": "logDice",
    "dp_target": "DP target",
    "dp_reference": "DP reference",
    **{name: name.upper() for name in ("bic", "ell", "lrc", "pmi")},
}
_FLOORS = {"p": "at_floor", "p_documents": "at_floor_documents"}
_DECIMALS = {
    "g2": 1, "g2_all": 1, "chi2": 1, "log_likelihood": 1, "bic": 1, "pct_diff": 1,
    "per_million_target": 1, "per_million_reference": 1,
    "log_ratio": 2, "lrc": 2, "pmi": 2, "log_dice": 2,
}  # fmt: skip


def heading(name: str) -> str:
    """What to call a column above a table."""
    spaced = name.replace("_", " ")
    is_symbol = len(name.partition("_")[0]) == 1
    return _HEADINGS.get(name, spaced if is_symbol else spaced[:1].upper() + spaced[1:])


def alignment(columns: Columns, name: str) -> str:
    """Text goes to the left, but for the context that leads up to a word."""
    return "left" if columns[name].dtype.kind in "Ob" and name != "left" else "right"


def is_p(columns: Columns, name: str) -> bool:
    return columns[name].dtype.kind == "f" and bool(_P_COLUMN.fullmatch(name))


def magnitudes(columns: Columns, name: str, rows: Rows) -> NDArray[np.float64]:
    """A numeric column as floats, with NaN for null. A p-value is its logarithm."""
    if not is_p(columns, name):
        return np.ma.filled(columns[name][rows].astype(float), np.nan)
    if f"log10_{name}" in columns:
        return columns[f"log10_{name}"][rows]
    with np.errstate(divide="ignore"):
        return np.log10(columns[name][rows])


def cells(columns: Columns, name: str, rows: Rows) -> list[str]:
    """These rows of a column, rounded. Null is blank, and a p at its floor has the sign ≤."""
    values = columns[name][rows]
    if values.dtype == object:
        return ["" if text is None else text for text in values.tolist()]
    if values.dtype == bool:
        return spell_each(values, lambda value: "yes" if value else "no")
    if values.dtype.kind != "f":
        return spell_each(values, "{:,}".format)
    if not is_p(columns, name):
        return spell_each(values, lambda value: _number(value, _DECIMALS.get(name)))
    texts = spell_each(magnitudes(columns, name, rows), format_p)
    # Without a column of logarithms, p stops at the smallest normal float.
    is_bound = (values == sys.float_info.min) & (f"log10_{name}" not in columns)
    if (flags := _FLOORS.get(name, "")) in columns:
        is_bound |= columns[flags][rows]
    for row in np.flatnonzero(is_bound).tolist():
        texts[row] = f"≤{texts[row]}"
    return texts


def spell_each(values: NDArray[Any], spell: Callable[[Any], str], null: str = "") -> list[str]:
    """Each number as text. Rare words share their figures, so each is spelled only once."""
    distinct, places = np.unique(np.asarray(values), return_inverse=True)
    texts = np.array([null if x != x else spell(x) for x in distinct.tolist()], object)[places]
    texts[getattr(values, "mask", False)] = null
    return list(texts.tolist())


def _number(value: float, decimals: int | None) -> str:
    size = abs(value)
    if size == np.inf:
        return "∞" if value > 0 else "-∞"
    if size >= 1e12 or (decimals is None and 0 < size < 0.001):
        return f"{value:.1e}"
    return f"{value:z,.{(3 if size < 100 else 1) if decimals is None else decimals}f}"
