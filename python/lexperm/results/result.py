"""What every analysis returns: a table, and a summary in words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.wording import Prose, paragraphs, printable
from lexperm.corpora.inputs import Inputs
from lexperm.results.citations import Citations
from lexperm.results.columns import Table, column
from lexperm.results.display import Block, Display, Field, all_rows
from lexperm.results.fields import of_column
from lexperm.results.provenance import NO_SETTING, settings
from lexperm.results.saving import save

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A table and its summary.

    The columns are NumPy arrays until `table` is asked for. So the command line does not wait for
    Polars to load, and an analysis never starts Polars's threads, which hang in a forked child.

    An analysis writes the parts from `title` on, and gets its summary, methods and report here.
    """

    columns: Table = field(metadata=NO_SETTING)
    figures: ClassVar[dict[str, str]] = {}
    """The report's plots, by their names in `lexperm.plots`, with their captions."""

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
        try:
            import pandas as pd
        except ImportError:
            raise ImportError("to_pandas needs pandas: pip install 'lexperm[pandas]'") from None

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
        save(self, path, head=head, select=select)

    def summary(self, top: int = 10) -> str:
        """What was done and found, in words, with at most `top` rows of each kind."""
        findings, description = self.findings(), self.description()
        notes = [f"Note: {note}" for note in getattr(self, "notes", ())]
        closing = [*(description if findings else []), *notes]
        parts = [paragraphs(findings or description), *self.printed_tables(top)]
        parts += [paragraphs(self.legend() if top or not findings else []), paragraphs(closing)]
        return Prose("\n\n".join(filter(None, parts)))

    def methods(self) -> str:
        """A paragraph for a paper's methods section, and the works that it cites."""
        cite, closing = Citations(), f"The analysis used lexperm {_core.__version__}."
        paragraph = printable(" ".join([*filter(None, self.sentences(cite)), closing]))
        return Prose("\n".join([paragraph, "", *cite.works()]).rstrip())

    def settings(self) -> dict[str, Any]:
        """The version, options and inputs that repeat this result, in a form that JSON can hold."""
        return settings(self)

    @property
    def main_columns(self) -> list[str]:
        """The columns that tables for people show."""
        logarithms = {f"log10_{name}" for name in self.columns}
        names = [n for n in self.columns if not (column(n).is_detail or n in logarithms)]
        places = {name: place for place, name in enumerate(names)}
        return sorted(names, key=lambda name: places.get(column(name).beside or name, len(names)))

    @property
    def sources(self) -> Sequence[object]:
        """The corpora, scans and word lists that the result was made from."""
        return getattr(self, "corpora", None) or ()

    @property
    def inputs(self) -> Inputs:
        """The files of the `sources`, which no save may replace."""
        return Inputs.join(getattr(source, "inputs", Inputs()) for source in self.sources)

    def for_people(self) -> Self:
        """The result with its rows in the order of papers' tables and of the report."""
        return self

    @property
    def title(self) -> str:
        return re.sub("(?<=[a-z])(?=[A-Z])", " ", type(self).__name__).capitalize()

    def description(self) -> list[str]:
        """Paragraphs on what was tested."""
        return []

    def findings(self) -> list[str]:
        """Paragraphs on what was found, which open the summary."""
        return []

    def tables(self, top: int | None = None) -> list[Display]:
        """The tables of the summary and of papers, with at most `top` rows in each block.

        Most results have one, which is their `display`. The others are small.
        """
        return [self.display().printed(top)]

    def display(self) -> Display:
        """The whole table for people. Its row numbers are those of `columns`."""
        return Display(self.title, self.fields(), self.blocks())

    def fields(self) -> list[Field]:
        """The columns of the `display`."""
        return [of_column(self.columns, name) for name in self.main_columns]

    def blocks(self) -> list[Block]:
        """Its rows."""
        return all_rows(len(self))

    def printed_tables(self, top: int) -> list[str]:
        """The summary's tables, with at most `top` rows of each kind."""
        return []

    def legend(self) -> list[str]:
        """Paragraphs on how to read those tables."""
        return []

    def guide(self) -> list[str]:
        """What the report says above its table, after the caption of the `display`."""
        return []

    def sentences(self, cite: Citations) -> Iterator[str]:
        """The methods paragraph, in the past tense. Empty sentences are dropped."""
        raise NotImplementedError

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        from lexperm.report.notebook import preview

        return preview(self)
