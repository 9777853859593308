"""The names, metadata and origins of a corpus's documents."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import TYPE_CHECKING

import numpy as np

from lexperm.readers.documents import Rows, Section
from lexperm.readers.files import File
from lexperm.readers.labels import key
from lexperm.readers.options import Reading

if TYPE_CHECKING:
    import polars as pl


@dataclass(slots=True)
class Entry:
    """One document, or with `numbers` a run of rows, without its text."""

    name: str
    numbers: Sequence[int] | None = None
    fields: Mapping[str, str] | None = None
    table: pl.DataFrame | None = None
    #: The file and the section of it that has the text, or the section itself if it is in memory.
    source: File | Section | None = None
    section: int = 0

    @classmethod
    def of(cls, section: Section, source: File | Section, index: int = 0) -> Entry:
        """The entry for a section of a source."""
        if isinstance(section, Rows):
            return cls(section.name, section.numbers, None, section.table, source, index)
        return cls(section.name, None, section.fields or None, None, source, index)

    def __len__(self) -> int:
        return 1 if self.numbers is None else len(self.numbers)

    def names(self) -> Iterable[str]:
        """The name of each document."""
        if self.numbers is None:
            return [self.name]
        prefix = self.name and f"{self.name}:"
        return (f"{prefix}{number}" for number in self.numbers)


class Catalog:
    """All the documents of one reading. A corpus and its sub-corpora share it."""

    def __init__(
        self,
        entries: list[Entry],
        reading: Reading,
        describe: Callable[[Catalog], pl.DataFrame] | None = None,
    ) -> None:
        """`describe` gives further columns of metadata, when they are first needed."""
        self.entries = entries
        self.reading = reading
        self._describe = describe
        self._starts = [0, *accumulate(map(len, entries))]

    def find(self, document: int) -> tuple[Entry, int]:
        """The entry that holds a document, and the document's row in it."""
        index = bisect_right(self._starts, document) - 1
        return self.entries[index], document - self._starts[index]

    @cached_property
    def names(self) -> list[str]:
        """The name of each document."""
        return [name for entry in self.entries for name in entry.names()]

    @cached_property
    def metadata(self) -> pl.DataFrame:
        """One row for each document. Of two columns with one name, the user's own is kept."""
        import polars as pl

        described = [self._describe(self)] if self._describe else []
        columns: list[pl.Series] = []
        for frame in [*described, self._own_columns(), self._file_columns()]:
            taken = {key(column.name) for column in columns}
            columns += [column for column in frame if key(column.name) not in taken]
        return pl.DataFrame(columns)

    def _own_columns(self) -> pl.DataFrame:
        """The other columns of tables, and the attributes of annotated documents."""
        import polars as pl

        if all(entry.table is None and not entry.fields for entry in self.entries):
            return pl.DataFrame()
        frames = []
        for is_rows, run in groupby(self.entries, lambda entry: entry.numbers is not None):
            # The column "" keeps the height of frames that have no other.
            if is_rows:
                for entry in run:
                    filler = pl.repeat(None, len(entry), eager=True).alias("")
                    frames.append(
                        pl.DataFrame([filler, *(() if entry.table is None else entry.table)])
                    )
            else:
                rows = [{"": None, **(entry.fields or {})} for entry in run]
                frames.append(pl.DataFrame(rows, infer_schema_length=None))
        names: dict[str, str] = {}
        for index, frame in enumerate(frames):
            if len(set(map(key, frame.columns))) == frame.width:
                frames[index] = frame.rename(
                    {c: names.setdefault(key(c), c) for c in frame.columns}
                )
        frame = pl.concat(frames, how="diagonal_relaxed").drop("")
        return with_numbers(frame) if isinstance(self.entries[0].source, File) else frame

    def _file_columns(self) -> pl.DataFrame:
        import polars as pl

        files = [entry.source.name for entry in self.entries if isinstance(entry.source, File)]
        if not files:
            return pl.DataFrame()
        frame = pl.DataFrame({"file": files, "folder": [n.rpartition("/")[0] for n in files]})
        return frame[np.repeat(np.arange(len(files)), np.diff(self._starts))]


def with_numbers(frame: pl.DataFrame) -> pl.DataFrame:
    """Turns columns of text into numbers where that loses nothing, as it would for "007"."""
    import polars as pl

    def convert(column: pl.Series) -> pl.Series:
        if column.dtype != pl.String or column.null_count() == len(column):
            return column
        text = column.str.strip_chars().replace("", None)
        for dtype in (pl.Int64, pl.Float64):
            numbers = text.cast(dtype, strict=False)
            spelled = numbers.cast(pl.String)
            is_same = spelled.eq_missing(text) | spelled.eq(text + ".0").fill_null(False)
            if is_same.all() and numbers.is_finite().all():
                return numbers
        return column

    return pl.DataFrame([convert(column) for column in frame])
