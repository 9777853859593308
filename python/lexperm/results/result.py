"""What every analysis returns: a table, and a summary in words."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.wording import Prose, merged, paragraphs, printable
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.inputs import Inputs
from lexperm.corpora.naming import ROLES, distinct_names
from lexperm.corpora.queries import Index, Search
from lexperm.counting.counts import Side
from lexperm.results.citations import Citations
from lexperm.results.columns import Table, heading, split
from lexperm.results.display import Block, Display, Field, all_rows
from lexperm.results.fields import of_column
from lexperm.results.names import as_heading, brief, check_names, condensed
from lexperm.results.provenance import NO_SETTING, plain, settings
from lexperm.results.saving import save
from lexperm.results.terminal import as_text

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A table and its summary.

    The columns are NumPy arrays until `table` is asked for. So the command line does not wait for
    Polars to load, and an analysis never starts Polars's threads, which hang in a forked child.

    An analysis writes the parts from `title` on, and gets its summary, methods and report here.
    """

    columns: Table = dataclasses.field(metadata=NO_SETTING)
    labels: tuple[str, ...] = dataclasses.field(default=(), kw_only=True, metadata=NO_SETTING)
    """The names that the user gave to the corpora, if any."""
    figures: ClassVar[dict[str, str]] = {}
    """The report's plots, by their names in `lexperm.plots`, with their captions."""

    def __post_init__(self) -> None:
        if notes := getattr(self, "notes", ()):
            object.__setattr__(self, "notes", merged(notes))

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
            raise ImportError("to_pandas needs pandas: pip install pandas") from None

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
        top: int | None = None,
        select: Sequence[str] | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        """Write the table in the format that the path's extension names.

        Programs read .csv, .tsv, .json, .parquet and .xlsx, which have every column. Papers take
        .md, .tex and .docx, which are rounded and have a caption. An .html file is a report.

        Args:
            path: The file to write.
            head: Keep only so many rows from the start of the whole table.
            top: Keep only so many rows of each block, such as each side's words, in a table for
                a paper. A .docx file has 50 unless `head` or `top` is given.
            select: The columns to keep.
            names: What to call the corpora, with one name for each.
        """
        save(self.named(names), path, head=head, top=top, select=select)

    def named(self, names: Iterable[str] | None) -> Self:
        """The same result, whose summary, tables and plots call the corpora by these names."""
        if names is None:
            return self
        return replace(self, labels=check_names(names, len(self.own_names)))

    def summary(self, top: int = 10) -> str:
        """The findings, tables with at most `top` rows in each block, and the method in brief."""
        tables = [display for display in (self.tables(top) if top else ()) if len(display)]
        shown = (as_text(display, has_title=display.title != self.title) for display in tables)
        notes = [f"Note: {note}" for note in getattr(self, "notes", ())]
        closing = paragraphs(self.description()), paragraphs(notes)
        return Prose("\n\n".join(filter(None, [paragraphs(self.findings()), *shown, *closing])))

    def methods(self) -> str:
        """A paragraph for a paper's methods section, and the works that it cites."""
        cite, closing = Citations(), f"The analysis used lexperm {_core.__version__}."
        paragraph = printable(" ".join([*filter(None, self.sentences(cite)), closing]))
        return Prose("\n".join([paragraph, "", *cite.works()]).rstrip())

    def settings(self) -> dict[str, Any]:
        """The version, options and inputs that repeat this result, in a form that JSON can hold."""
        return settings(self)

    def settings_for(self, analysis: Callable[..., Result], **given: object) -> dict[str, Any]:
        """The settings, with just the options that a function takes, and any `given` ones."""
        found, taken = settings(self), inspect.signature(analysis).parameters
        options = {name: value for name, value in found["options"].items() if name in taken}
        return found | {"options": options | plain(given)}

    @property
    def own_names(self) -> list[str]:
        """The corpora's names as they were read, which may be blank or alike."""
        return [getattr(source, "name", "") for source in self.sources]

    @property
    def names(self) -> list[str]:
        """What people are shown for each corpus: the user's name for it, or its own made short."""
        return list(self.labels) or brief(self.own_names)

    @property
    def full_names(self) -> list[str]:
        """The same without shortening, for the cells of a table that programs read."""
        return list(self.labels) or distinct_names(self.own_names)

    def labelled(self, sides: Iterable[Side] | None = None) -> list[Side]:
        """The corpora's sizes, with the names that a methods paragraph gives them."""
        sides = sides or [Side.of(own) for own in self.sources if isinstance(own, Corpus)]
        names = self.labels or map(condensed, self.own_names)
        return [replace(side, name=name) for side, name in zip(sides, names, strict=True)]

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
        """The heading of the report, and the title of the main table."""
        return "Result"

    def description(self) -> list[str]:
        """Paragraphs on the texts and the method, in brief."""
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
        return list(map(self.field, self.columns))

    def field(self, name: str, /, **settings: Any) -> Field:
        """One of the `columns` for people, with any changes to its settings."""
        stem, part = split(name)
        group = as_heading(self.parts.get(part, ""))
        usual = {"heading": heading(stem if group else name), "group": group}
        meaning = self.meanings.get(stem if group else name, "")
        return of_column(self.columns, name, **usual | {"meaning": meaning} | settings)

    @property
    def parts(self) -> dict[str, str]:
        """By the ending of their names, what to call the texts that some columns are about."""
        return dict(zip(ROLES, self.names, strict=True)) if len(self.own_names) == 2 else {}

    @property
    def meanings(self) -> dict[str, str]:
        """What a caption says of some columns, by their names without those endings."""
        return {}

    def blocks(self) -> list[Block]:
        """Its rows."""
        return all_rows(len(self))

    def leading_words(self, most: int) -> Sequence[str]:
        """The words that the report shows in use, if the result is about words."""
        return []

    def search(self) -> Search:
        """Finds what such a word stands for, in the corpora that are in memory."""
        named = zip(self.sources, self.full_names, strict=False)
        return Search([Index(own, name) for own, name in named if isinstance(own, Corpus)])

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
