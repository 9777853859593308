"""Metadata that the user gives beside the texts."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from lexperm.readers.catalog import Catalog, Describe
from lexperm.readers.columns import Columns, as_columns, as_series, cells_of, with_numbers
from lexperm.readers.files import File, Opener
from lexperm.readers.grid import Clues
from lexperm.readers.input import Input
from lexperm.readers.labels import key
from lexperm.readers.listing import TABLE_FORMATS, Listing, is_called_metadata, one_file, stem
from lexperm.readers.notes import Notes, some_of
from lexperm.readers.options import Reading

_Table = dict[str, list[Any]]
#: For each column, the value of each file that has one.
_ByFile = dict[str, dict[str, Any]]

_FILE_COLUMN_HINTS = ("file", "path", "doc", "name", "id")


def from_columns(metadata: Any, n_documents: int) -> Describe:
    """Columns that are in the documents' order."""
    columns = as_columns(metadata)
    if (rows := next(map(len, columns.values()), n_documents)) != n_documents:
        raise ValueError(f"the metadata has {rows:,} rows for {n_documents:,} documents")
    return partial(_as_they_are, columns)


def from_tables(metadata: Any, listing: Listing, reading: Reading) -> Describe | None:
    """Columns from a table with a row for each file: the one given, or those among the files.

    Those are read only when their columns are needed.
    """
    if metadata is None:
        return partial(_beside, listing.tables, listing.files) if listing.tables else None
    if isinstance(metadata, str | os.PathLike):
        file = one_file(metadata)
        listing.files[:] = [text for text in listing.files if text.path != file.path]
        if file.format not in TABLE_FORMATS:
            file = file._replace(format="csv")
        name, table = file.name, _read(file, listing.files, reading, listing.notes)
    else:
        name = "the metadata"
        table = {column: cells_of(cells) for column, cells in as_columns(metadata).items()}
    by_file = _by_file(table, listing.files, name, at_least=1)
    if not by_file:
        raise _names_no_files(name, listing.files)
    described = next(iter(by_file.values()))
    for file in listing.files:
        if file.name not in described:
            listing.notes.add(f"No row in {name}", file.name)
    return partial(_by_document, by_file)


def _as_they_are(columns: Columns, _: Catalog) -> Columns:
    return columns


def _beside(tables: list[File], files: list[File], catalog: Catalog) -> Columns:
    merged: _ByFile = {}
    spellings: dict[str, str] = {}
    for table in tables:
        folder = "".join(table.name.rpartition("/")[:2])
        below = [file for file in files if file.name.startswith(folder)] or files
        is_meant = is_called_metadata(table.name)
        # Any other table may name a file by chance, as a list of keywords names "hamlet".
        at_least = 1 if is_meant else max(1, len(below) // 2)
        by_file = _by_file(
            _read(table, below, catalog.reading, Notes()), below, table.name, at_least
        )
        if is_meant and not by_file:
            raise _names_no_files(table.name, files)
        for column, values in by_file.items():
            known = merged.setdefault(spellings.setdefault(key(column), column), {})
            for file, value in values.items():
                if value is not None and key(known.setdefault(file, value)) != key(value):
                    raise ValueError(
                        f"{table.name} and another table differ on the {column} of {file}; "
                        "name one of them as the metadata"
                    )
    return _by_document(merged, catalog)


def _read(file: File, texts: list[File], reading: Reading, notes: Notes) -> _Table:
    from lexperm.readers.tables import read_table

    names = (_parts(text.name)[-1] for text in texts)
    clues = Clues(_FILE_COLUMN_HINTS, {own for name in names for own in (name, stem(name))})
    with Opener() as opener:
        _, table = read_table(Input(file, Reading(sheet=reading.sheet), opener, notes), clues)
    return {name: with_numbers(cells) for name, cells in table.items()}


def _by_document(by_file: _ByFile, catalog: Catalog) -> Columns:
    files = catalog.files()
    return {name: as_series(name, map(values.get, files)) for name, values in by_file.items()}


def _by_file(table: _Table, files: list[File], name: str, at_least: int) -> _ByFile:
    """The table's values by file, or nothing if no column names enough files."""
    paths = {file.name: _parts(f"{file.path}/{file.member or ''}") for file in files}
    endings = {ending for path in paths.values() for ending in (path[-1], stem(path[-1]))}
    named = {
        column: len(endings.intersection(_parts(cell)[-1] for cell in set(map(key, cells))))
        for column, cells in table.items()
    }
    is_hinted = {
        column: any(hint in key(column) for hint in _FILE_COLUMN_HINTS) for column in table
    }
    column = max(table, key=lambda column: (named[column], is_hinted[column]), default=None)
    if column is None or named[column] < at_least:
        return {}
    chosen = _match(table[column], paths, name)
    for file, (first, *others) in chosen.items():
        if any(cells[row] != cells[first] for row in others for cells in table.values()):
            raise ValueError(f"{name} has {len(others) + 1} different rows for {file}")
    return {
        column: {file: cells[rows[0]] for file, rows in chosen.items()}
        for column, cells in table.items()
    }


def _match(values: list[Any], paths: dict[str, tuple[str, ...]], name: str) -> dict[str, list[int]]:
    """The rows for each file: those whose value shares the longest ending with its path."""
    rows_by_ending: dict[tuple[str, ...], list[int]] = {}
    for row, value in enumerate(values):
        parts = () if value is None else _parts(key(value))
        for start in range(len(parts)):
            rows_by_ending.setdefault(parts[start:], []).append(row)
    claims: dict[int, list[tuple[int, str]]] = {}
    for file, path in paths.items():
        ending = next((ending for ending in _endings(path) if ending in rows_by_ending), ())
        for row in rows_by_ending.get(ending, ()):
            claims.setdefault(row, []).append((len(ending), file))
    chosen: dict[str, list[int]] = {}
    for row, claimants in claims.items():
        longest = max(claimants)[0]
        best = [file for length, file in claimants if length == longest]
        if len(best) > 1:
            raise ValueError(f"{values[row]!r} in {name} could be any of {some_of(best)}")
        chosen.setdefault(best[0], []).append(row)
    return chosen


def _endings(path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """From the whole path down to the file's name, each with and without its extension."""
    bare = (*path[:-1], stem(path[-1]))
    for start in range(len(path)):
        yield from (path[start:], bare[start:])


def _parts(path: str) -> tuple[str, ...]:
    return tuple(key(path).replace("\\", "/").rstrip("/").removesuffix(".gz").split("/"))


def _names_no_files(name: str, files: list[File]) -> ValueError:
    examples = some_of((file.name for file in files), 2)
    return ValueError(f"no column of {name} holds the names of the files, such as {examples}")
