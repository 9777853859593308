"""The schema of all tables: what each column is called for people, and how it is rounded."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from lexperm.stats.measures import MEASURES

Table = Mapping[str, NDArray[Any]]
"""Named arrays. Text has the object type; NaN, None and masked values stand for null."""


@dataclass(frozen=True)
class Column:
    """How a column is shown. One that is not listed below takes these defaults."""

    heading: str | None = None
    """By default the name, with spaces."""
    decimals: int | None = None
    is_detail: bool = False
    """Whether tables for people leave it out."""
    floor: str | None = None
    """The column that flags where this p is only a bound."""
    beside: str | None = None
    """The column that it follows in tables for people."""


_DETAILS = [
    "hits", "draws", "at_floor", "method", "range_target", "range_reference", "direction_documents",
    "at_floor_documents", "count_first_only", "count_second_only", "count_neither",
    "count_others_near", "count_elsewhere", "at_floor_adjusted", "at_floor_documents_adjusted",
    "guarded",
]  # fmt: skip
_COLUMNS = {
    **dict.fromkeys(_DETAILS, Column(is_detail=True)),
    **{name: Column(measure.heading, measure.decimals) for name, measure in MEASURES.items()},
    "count_target": Column("Target"),
    "count_reference": Column("Reference"),
    "per_million_target": Column(decimals=1, is_detail=True),
    "per_million_reference": Column(decimals=1, is_detail=True),
    **{
        f"share_{part}{end}": Column(heading or f"Share, {part}", 3)
        for part in ("target", "reference", "first", "last")
        for end, heading in [("", ""), ("_low", "95% from"), ("_high", "95% to")]
    },
    "log_ratio": Column("Log Ratio", 2),
    "log_ratio_low": Column("95% from", 2, beside="log_ratio"),
    "log_ratio_high": Column("95% to", 2, beside="log_ratio"),
    "log_ratio_crude": Column("Log Ratio without strata", 2, is_detail=True),
    "g2": Column("G²", 1),
    "g2_all": Column("G² of all", 1),
    "p": Column(floor="at_floor"),
    "p_adjusted": Column("Adjusted p", floor="at_floor_adjusted"),
    "p_documents": Column("p by document", floor="at_floor_documents"),
    "p_documents_adjusted": Column("Adjusted p by document", floor="at_floor_documents_adjusted"),
    "dp_target": Column("DP target"),
    "dp_reference": Column("DP reference"),
    "per_million_first": Column("First", 1),
    "per_million_last": Column("Last", 1),
    "slope": Column(is_detail=True),
    "factor_low": Column("95% from"),
    "factor_high": Column("95% to"),
    "p_fisher": Column("Fisher's p"),
    "chi2_applicable": Column("χ² applies"),
    "pmi": Column("PMI", 2),
    "log_dice": Column("logDice", 2),
}
_P_COLUMN = re.compile(r"(?!log10_)(.*_)?p(_.*)?")


def column(name: str) -> Column:
    return _COLUMNS.get(name, Column())


def heading(name: str) -> str:
    """What to call a column above a table."""
    spaced = name.replace("_", " ")
    is_symbol = len(name.partition("_")[0]) == 1
    return column(name).heading or (spaced if is_symbol else spaced[:1].upper() + spaced[1:])


def is_p(columns: Table, name: str) -> bool:
    return columns[name].dtype.kind == "f" and bool(_P_COLUMN.fullmatch(name))
