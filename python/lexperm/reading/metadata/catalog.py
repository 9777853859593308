"""The names, metadata and origins of a corpus's documents."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from lexperm.reading.columns import Column, SeriesByName, as_series, cells_of, with_numbers
from lexperm.reading.documents import DocumentRows, Section
from lexperm.reading.files.file import File
from lexperm.reading.labels import key
from lexperm.reading.metadata.names import name_pattern
from lexperm.reading.options import Reading

if TYPE_CHECKING:
    import polars as pl


@dataclass(slots=True)
class Entry:
    """One document, or with `numbers` a run of rows, without its text."""

    name: str
    numbers: Sequence[int] | None = None
    fields: Mapping[str, str] | None = None
    table: dict[str, Column] | None = None
    #: The file and the section of it that has the text, or the section itself if it is in memory.
    source: File | Section | None = None
    section: int = 0

    @classmethod
    def of(cls, section: Section, source: File | Section, index: int = 0) -> Entry:
        """The entry for a section of a source."""
        if isinstance(section, DocumentRows):
            return cls(section.name, section.numbers, None, section.table, source, index)
        return cls(section.name, None, section.fields or None, None, source, index)

    def __len__(self) -> int:
        return 1 if self.numbers is None else len(self.numbers)

    @property
    def columns(self) -> Collection[str]:
        """The names of the documents' own metadata."""
        return self.table or self.fields or ()

    def cells(self, column: str | None) -> list[Any]:
        """Each document's value in one of `columns`, or None for each if there is no column."""
        if column is not None and self.table:
            return cells_of(self.table[column])
        if column is not None and self.fields:
            return [self.fields[column] or None]
        return [None] * len(self)

    def names(self) -> Iterable[str]:
        """The name of each document."""
        if self.numbers is None:
            return [self.name]
        prefix = self.name and f"{self.name}:"
        return (f"{prefix}{number}" for number in self.numbers)


#: A file stands for its only document, because making very many entries would slow the reading.
Listed = Entry | File


class Catalog:
    """All the documents of one reading. A corpus and its sub-corpora share it."""

    def __init__(self, listed: list[Listed], reading: Reading, describe: Describe | None) -> None:
        self.listed = listed
        self.reading = reading
        self._describe = describe
        self._own_columns: dict[str, pl.Series] = {}

    @cached_property
    def entries(self) -> list[Entry]:
        return [
            Entry(own.name, source=own) if isinstance(own, File) else own for own in self.listed
        ]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self.entries))]

    def find(self, document: int) -> tuple[Entry, int]:
        """The entry that holds a document, and the document's row in it."""
        index = bisect_right(self._starts, document) - 1
        return self.entries[index], document - self._starts[index]

    @cached_property
    def names(self) -> list[str]:
        """The name of each document."""
        return [name for entry in self.entries for name in entry.names()]

    @cached_property
    def column_names(self) -> list[str]:
        """The user's columns, those in names, the documents' own, and then `file` and `folder`."""
        names, taken = list(self._described), set(map(key, self._described))
        for columns in [self._in_names, *(entry.columns for entry in self.entries)]:
            added = [name for name in columns if key(name) not in taken]
            names += added
            taken.update(map(key, added))
        if self.entries and isinstance(self.entries[0].source, File):
            names += [name for name in ("file", "folder") if name not in taken]
        return names

    def column(self, name: str) -> pl.Series:
        """One of `column_names`, with a cell for each document."""
        if name in self._described:
            return self._described[name]
        if name not in self._own_columns:
            self._own_columns[name] = as_series(name, self.cells(name))
        return self._own_columns[name]

    def cells(self, name: str) -> list[Any]:
        """Each document's value in a column of its own, or in `file` or `folder`."""
        if name in self._in_names:
            return with_numbers(self._in_names[name])
        cells: list[Any] = []
        is_in_documents = False
        for entry in self.entries:
            alike = (column for column in entry.columns if key(column) == key(name))
            spelled = name if name in entry.columns else next(alike, None)
            cells += entry.cells(spelled)
            is_in_documents |= spelled is not None
        if not is_in_documents:
            cells = self.files() if name == "file" else [f.rpartition("/")[0] for f in self.files()]
        elif isinstance(self.entries[0].source, File):
            cells = with_numbers(cells)
        return cells

    def files(self) -> list[str]:
        """The name of each document's file."""
        sources = ((entry.source, len(entry)) for entry in self.entries)
        return [name for file, n in sources if isinstance(file, File) for name in [file.name] * n]

    @cached_property
    def _in_names(self) -> dict[str, list[Any]]:
        if self.reading.name_pattern is None:
            return {}
        pattern = name_pattern(self.reading.name_pattern)
        columns: dict[str, list[Any]] = {name: [] for name in pattern.columns}
        for entry in self.entries:
            assert isinstance(entry.source, File)
            fields = pattern.fields(entry.source.full_path)
            for name, cells in columns.items():
                cells += [fields.get(name)] * len(entry)
        return columns

    @cached_property
    def _described(self) -> SeriesByName:
        return self._describe() if self._describe else {}


#: Gives the metadata that the user keeps apart from the texts, when it is first needed.
Describe = Callable[[], SeriesByName]
