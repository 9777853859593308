"""Finds columns and labels whatever their letter case and spacing."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lexperm.readers.notes import some_of

if TYPE_CHECKING:
    import polars as pl


def key(label: object) -> str:
    """What two spellings of a label share. The numbers 5 and 5.0 are both "5"."""
    if isinstance(label, float) and label.is_integer():
        label = int(label)
    return " ".join(unicodedata.normalize("NFC", str(label)).casefold().split())


def find_column(columns: Sequence[str], name: str, owner: str) -> str:
    """The column that `name` means, or an error that lists the columns of `owner`."""
    matches = [column for column in columns if key(column) == key(name)]
    if name in matches:
        return name
    if len(matches) > 1:
        raise ValueError(f"{name!r} could be any of the columns {matches} in {owner}")
    if not matches:
        known = f"its columns are {some_of(map(repr, columns), 40)}" if columns else "it has none"
        raise ValueError(f"{owner} has no column {name!r}; {known}")
    return matches[0]


def unify(column: pl.Series) -> tuple[pl.Series, dict[str, str]]:
    """The column with each label in its most common spelling, and what was respelled as what."""
    import polars as pl

    if column.dtype in (pl.Categorical, pl.Enum):
        column = column.cast(pl.String)
    if column.dtype != pl.String:
        return (column.fill_nan(None) if column.dtype.is_float() else column), {}
    counts = column.drop_nulls().alias("label").value_counts()
    labels = counts.sort("count", "label", descending=[True, False])["label"]
    spellings: dict[str, str | None] = {"": None}
    chosen = {label: spellings.setdefault(key(label), " ".join(label.split())) for label in labels}
    changes = {old: new for old, new in chosen.items() if old != new}
    respelled = {old: new for old, new in changes.items() if new and old.split() != new.split()}
    return (column.replace(changes) if changes else column), respelled


def has_label(column: pl.Series, wanted: Iterable[object]) -> pl.Series:
    """Which rows have one of the wanted labels. It is an error if a listed one occurs nowhere."""
    present = {key(label): label for label in column.drop_nulls().unique().sort()}
    found = []
    for label in wanted:
        spelling = key(_as_number(label) if column.dtype.is_numeric() else label)
        if spelling in present:
            found.append(present[spelling])
        elif not isinstance(wanted, range):
            known = some_of(map(repr, present.values()), 20) or "all missing"
            raise ValueError(f"no document has {column.name} {label!r}; the values are {known}")
    return column.is_in(found).fill_null(False)


def as_frame(metadata: Any) -> pl.DataFrame:
    """A Polars frame from one, from a pandas frame or from a mapping of columns."""
    import polars as pl

    if isinstance(metadata, pl.DataFrame | pl.LazyFrame):
        return metadata.lazy().collect()
    if not isinstance(metadata, Mapping) and not hasattr(metadata, "columns"):
        raise ValueError(
            f"metadata must be a data frame or a dict of columns, not {metadata!r:.60}"
        )
    columns = [_as_series(str(name), values) for name, values in metadata.items()]
    if len({len(column) for column in columns}) > 1:
        lengths = some_of(f"{column.name} has {len(column):,}" for column in columns)
        raise ValueError(f"the columns of the metadata differ in length: {lengths}")
    if len({column.name for column in columns}) < len(columns):
        raise ValueError("two columns of the metadata have the same name")
    return pl.DataFrame(columns)


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN or one of pandas's marks for a missing value."""
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _as_series(name: str, values: Any) -> pl.Series:
    import polars as pl

    if isinstance(values, pl.Series):
        return values.alias(name)
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ValueError(f"the metadata column {name!r} needs one value for each document")
    # Going through a list spares pandas users the need for pyarrow.
    values = values.tolist() if hasattr(values, "tolist") else values
    values = [None if is_missing(value) else value for value in values]
    column = pl.Series(name, values, strict=False)
    if column.dtype == pl.Object or column.null_count() > sum(value is None for value in values):
        return pl.Series(name, [None if value is None else str(value) for value in values])
    return column


def _as_number(label: object) -> object:
    if isinstance(label, str) and not label.strip().isdigit():
        try:
            return float(label)
        except ValueError:
            pass
    return label
