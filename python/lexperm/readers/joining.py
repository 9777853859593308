"""Finds the row of a metadata table for each document, by its file's name or by its own id."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lexperm.readers.files import File
from lexperm.readers.labels import key
from lexperm.readers.listing import stem
from lexperm.readers.notes import some_of

#: A column with one of these in its heading is likely to name the documents.
HINTS = ("file", "path", "doc", "name", "id")
_ID_HEADING = re.compile(r"(xml|doc|document|newdoc|text)?[\s_.:-]?id")

_Path = tuple[str, ...]


class Document(NamedTuple):
    """What a table may call a document by."""

    name: str
    file: str
    id: object | None


class Match(NamedTuple):
    """The column that names the most files or ids, and how many."""

    column: str
    named: int


@dataclass
class Table:
    """A table that describes files or documents."""

    name: str
    columns: dict[str, list[Any]]

    def file_column(self, files: Iterable[File]) -> Match:
        """The best column of file names."""
        names = file_names(files)
        counts = {
            column: len(names.intersection(_parts(cell)[-1] for cell in cells))
            for column, cells in self._keys.items()
        }
        return _best(counts)

    def id_column(self, documents: Iterable[Document]) -> Match:
        """The best column of ids. Numbers count only under a heading that says what they are."""
        ids = id_names(documents)
        shared = {column: ids.intersection(cells) for column, cells in self._keys.items()}
        counts = {
            column: len(found)
            for column, found in shared.items()
            if is_id_heading(column) or not all(map(str.isdecimal, found))
        }
        return _best(counts)

    def rows_by_file(self, column: str, files: Iterable[File]) -> dict[str, list[int]]:
        """The rows for each file: those whose value shares the longest ending with its path."""
        values = self.columns[column]
        rows_by_ending: dict[_Path, list[int]] = {}
        for row, value in enumerate(values):
            parts = () if value is None else _parts(key(value))
            for start in range(len(parts)):
                rows_by_ending.setdefault(parts[start:], []).append(row)
        claims: dict[int, list[tuple[int, str]]] = {}
        for file in files:
            ending = next((own for own in _endings(_path(file)) if own in rows_by_ending), ())
            for row in rows_by_ending.get(ending, ()):
                claims.setdefault(row, []).append((len(ending), file.name))
        rows: dict[str, list[int]] = {}
        for row, claimants in claims.items():
            longest = max(claimants)[0]
            best = [file for length, file in claimants if length == longest]
            rows.setdefault(self._only(values[row], best), []).append(row)
        return rows

    def rows_by_id(self, column: str, documents: Iterable[Document]) -> dict[str, list[int]]:
        """The rows for each document's name: those that have its id, or that name."""
        owners: dict[str, list[str]] = {}
        for document in documents:
            for name in id_names([document]):
                owners.setdefault(name, []).append(document.name)
        rows: dict[str, list[int]] = {}
        for row, value in enumerate(self.columns[column]):
            if value is not None and (names := owners.get(key(value))):
                rows.setdefault(self._only(value, names), []).append(row)
        return rows

    def one_row_each(self, rows: dict[str, list[int]]) -> dict[str, int]:
        """The first of the rows for each name, if any others only repeat it."""
        for name, (first, *others) in rows.items():
            if any(cells[row] != cells[first] for row in others for cells in self.columns.values()):
                raise ValueError(f"{self.name} has {len(others) + 1} different rows for {name}")
        return {name: own[0] for name, own in rows.items()}

    def _only(self, value: object, names: list[str]) -> str:
        if len(set(names)) > 1:
            raise ValueError(f"{value!r} in {self.name} could be any of {some_of(names)}")
        return names[0]

    @cached_property
    def _keys(self) -> dict[str, set[str]]:
        return {
            column: {key(cell) for cell in cells if cell is not None}
            for column, cells in self.columns.items()
        }


def is_id_heading(name: str) -> bool:
    """Whether a column or attribute is called `id`, `doc_id` or the like."""
    return bool(_ID_HEADING.fullmatch(key(name)))


def file_names(files: Iterable[File]) -> set[str]:
    """The `key` of each file's name, with and without its extension."""
    names = (_path(file)[-1] for file in files)
    return {own for name in names for own in (name, stem(name))}


def id_names(documents: Iterable[Document]) -> set[str]:
    """The `key` of each id, and of its document's name, which tells equal ids apart."""
    return {key(name) for own in documents if own.id is not None for name in (own.id, own.name)}


def _best(counts: dict[str, int]) -> Match:
    def merit(column: str) -> tuple[int, bool]:
        return counts[column], any(hint in key(column) for hint in HINTS)

    column = max(counts, key=merit, default="")
    return Match(column, counts.get(column, 0))


def _endings(path: _Path) -> Iterator[_Path]:
    """From the whole path down to the file's name, each with and without its extension."""
    bare = (*path[:-1], stem(path[-1]))
    for start in range(len(path)):
        yield from (path[start:], bare[start:])


def _path(file: File) -> _Path:
    return _parts(f"{file.path}/{file.member or ''}")


def _parts(path: str) -> _Path:
    return tuple(key(path).replace("\\", "/").rstrip("/").removesuffix(".gz").split("/"))
