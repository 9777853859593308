"""The schema of all tables: what each column is called for people, and how it is rounded."""

import math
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
    floor: str | None = None
    """The column that flags where this p is only a bound."""
    endless: float = math.inf
    """A value at least this far from 0 is shown as endless."""


_NO_LIMIT = 30
"""A limit of Log Ratio that allows a billion times the rate rules nothing out."""
_COLUMNS = {
    **{name: Column(measure.heading, measure.decimals) for name, measure in MEASURES.items()},
    "per_million": Column(decimals=1),
    "log_ratio": Column("Log Ratio", 2),
    "log_ratio_low": Column("Log Ratio, lower limit", 2, endless=_NO_LIMIT),
    "log_ratio_high": Column("Log Ratio, upper limit", 2, endless=_NO_LIMIT),
    "log_ratio_crude": Column("Log Ratio without strata", 2),
    "g2": Column("G²", 1),
    "g2_all": Column("G² across all groups", 1),
    "p": Column(floor="at_floor"),
    "p_low": Column("p, lower limit"),
    "p_high": Column("p, upper limit"),
    "p_adjusted": Column("Adjusted p", floor="at_floor_adjusted"),
    "p_documents": Column("p by document", floor="at_floor_documents"),
    "p_documents_adjusted": Column("Adjusted p by document", floor="at_floor_documents_adjusted"),
    "dp": Column("DP"),
    "factor_low": Column("Factor, lower limit"),
    "factor_high": Column("Factor, upper limit"),
    "p_fisher": Column("Fisher's p"),
    "chi2_applicable": Column("χ² applies"),
    "pmi": Column("PMI", 2),
    "log_dice": Column("logDice", 2),
}
_PARTS = re.compile(r"_(target|reference|first|second|last)$")
_P_COLUMN = re.compile(r"(?!log10_)(.*_)?p(_.*)?")


def column(name: str) -> Column:
    return _COLUMNS.get(name) or Column(decimals=_COLUMNS.get(split(name)[0], Column()).decimals)


def split(name: str) -> tuple[str, str]:
    """What a column holds, and of which part of the texts, as "count" and "target"."""
    stem, part, *_ = *_PARTS.split(name), ""
    return stem, part


def heading(name: str) -> str:
    """What to call a column above a table."""
    spaced = name.replace("_", " ")
    is_symbol = len(name.partition("_")[0]) == 1
    return column(name).heading or (spaced if is_symbol else spaced[:1].upper() + spaced[1:])


def is_p(columns: Table, name: str) -> bool:
    return columns[name].dtype.kind == "f" and bool(_P_COLUMN.fullmatch(name))
