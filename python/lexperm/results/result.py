"""What every analysis returns: a table, and a summary in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import polars as pl

Columns = Mapping[str, NDArray[Any]]
"""Named arrays. Text has the object type; NaN, None and masked values stand for null."""

_DETAILS = {
    "hits", "draws", "at_floor", "method", "per_million_target", "per_million_reference",
    "range_target", "range_reference", "count_first_only", "count_second_only", "count_neither",
    "count_others_near", "count_elsewhere", "direction_documents", "at_floor_documents",
}  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A table and its summary.

    The columns are NumPy arrays until `table` is asked for. So the command line does not wait for
    Polars to load, and an analysis never starts Polars's threads, which hang in a forked child.
    """

    columns: Columns

    @cached_property
    def table(self) -> pl.DataFrame:
        """All rows, as a Polars data frame."""
        import polars as pl

        def series(name: str, values: NDArray[Any]) -> pl.Series:
            if values.dtype == object:
                return pl.Series(name, values.tolist(), dtype=pl.String)
            if hasattr(values, "mask"):
                return series(name, np.ma.filled(values.astype(float), np.nan)).cast(pl.Int64)
            return pl.Series(name, values, nan_to_null=True)

        return pl.DataFrame([series(name, values) for name, values in self.columns.items()])

    def to_pandas(self) -> Any:
        """All rows, as a pandas data frame."""
        import pandas as pd

        columns = {
            name: pd.arrays.IntegerArray(values.data, np.ma.getmaskarray(values))
            if hasattr(values, "mask")
            else values
            for name, values in self.columns.items()
        }
        return pd.DataFrame(columns)

    def save(
        self,
        path: str | PathLike[str],
        *,
        head: int | None = None,
        select: Sequence[str] | None = None,
    ) -> None:
        """Write the table as .csv, .tsv, .json, .parquet, .xlsx, .md, .tex or an .html report.

        `head` keeps the first rows only, and `select` names the columns to keep.
        """
        from lexperm.results.saving import save

        save(self, path, head=head, select=select)

    def summary(self, top: int = 10) -> str:
        """What was done and found, in words, with at most `top` rows of each kind."""
        raise NotImplementedError

    def methods(self) -> str:
        """A paragraph for a paper's methods section, and the works that it cites."""
        from lexperm.results.methods import methods

        return methods(self)

    def settings(self) -> dict[str, Any]:
        """The version, options and inputs that repeat this result, in a form that JSON can hold."""
        from lexperm.results.provenance import settings

        return settings(self)

    @property
    def main_columns(self) -> list[str]:
        """The columns that tables for people show."""
        hidden = _DETAILS | {f"log10_{name}" for name in self.columns}
        return [name for name in self.columns if name not in hidden]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        from lexperm.report.notebook import preview

        return preview(self)
