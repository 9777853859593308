"""Metadata that the user gives beside the texts."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from lexperm.reading.columns import SeriesByName, as_columns, as_series, cells_of, with_numbers
from lexperm.reading.files.file import File, Opener
from lexperm.reading.files.input import Input
from lexperm.reading.files.listing import (
    Listing,
    is_called_categories,
    is_called_metadata,
    lists_categories,
    one_file,
)
from lexperm.reading.formats import categories
from lexperm.reading.formats.grid import Clues
from lexperm.reading.formats.registry import TABLE_FORMATS
from lexperm.reading.formats.tables import read_table
from lexperm.reading.labels import key
from lexperm.reading.metadata.aligning import aligned
from lexperm.reading.metadata.catalog import Catalog, Describe, Entry
from lexperm.reading.metadata.joining import HINTS, Documents, Join
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading

_Values = dict[str, list[Any]]
#: A table's name, the numbers of the documents below it, and its values for them.
_Part = tuple[str, list[int], _Values]

_GIVEN = "the metadata"


def set_apart(metadata: Any, listing: Listing) -> File | SeriesByName | None:
    """The table that the user gave. If it is a file, it is taken out of the texts."""
    if not isinstance(metadata, str | os.PathLike):
        return None if metadata is None else as_columns(aligned(metadata, None, listing.notes))
    file = one_file(metadata)
    listing.take_out(file)
    if file.format in TABLE_FORMATS:
        return file
    is_list = is_called_categories(file.name) and lists_categories(
        file, (f.name for f in listing.files)
    )
    return file._replace(format=categories.FORMAT if is_list else "csv")


def from_columns(metadata: Any, texts: object, catalog: Catalog, notes: Notes) -> Describe:
    """Columns for documents in memory: joined on ids if both have them, or else in order."""
    columns, documents = as_columns(aligned(metadata, texts, notes)), Documents(catalog, [])
    n_documents = sum(map(len, catalog.entries))
    rows = next(map(len, columns.values()), n_documents)
    if documents.ids:
        join = _of_columns(columns, documents)
        if rows != n_documents or not join.is_in_order():
            return partial(_as_series, _values(join, notes))
    if rows != n_documents:
        raise ValueError(f"the metadata has {rows:,} rows for {n_documents:,} documents")
    return partial(_as_series, columns)


def from_table(
    table: File | SeriesByName, listing: Listing, catalog: Catalog, notes: Notes
) -> Describe:
    """Columns from the table that the user gave."""
    documents = Documents(catalog, listing.files)
    if isinstance(table, File):
        return partial(_as_series, _values(_read(table, documents, notes, is_meant=True), notes))
    return partial(_as_series, _values(_of_columns(table, documents), notes))


def from_beside(listing: Listing, catalog: Catalog, notes: Notes) -> Describe:
    """Columns from the tables among the files.

    Those called `metadata` are joined now. Any other may be large or about something else, and so
    waits until metadata is needed, as does one that turns out to describe no documents.
    """
    parts, waiting = [], []
    for file, numbers, documents in _below(listing.tables, listing.files, catalog):
        if is_called_metadata(file.name):
            try:
                join = _read(file, documents, Notes(), is_meant=True)
            except ValueError as error:
                notes.add("Not usable as metadata", str(error))
            else:
                if join.names_any():
                    parts.append((file.name, numbers, join.values(notes)))
                    continue
                notes.add("Not usable as metadata", str(join.names_nothing()))
        waiting.append(file)
    merged = _merged(parts, catalog)
    return partial(_with_waiting, merged, waiting, listing.files, catalog)


def _with_waiting(
    merged: _Values, tables: list[File], files: list[File], catalog: Catalog
) -> SeriesByName:
    parts = [("", list(range(len(catalog.names))), merged)]
    for file, numbers, documents in _below(tables, files, catalog):
        join = _read(file, documents, Notes(), is_meant=is_called_metadata(file.name))
        parts.append((file.name, numbers, _values(join, Notes())))
    return _as_series(_merged(parts, catalog))


def _below(
    tables: list[File], files: list[File], catalog: Catalog
) -> Iterator[tuple[File, list[int], Documents]]:
    """Each table with the documents below its folder, or else all, and their numbers."""
    places: dict[str, list[File]] = {}
    for file in files:
        for folder in _folders(file.name):
            places.setdefault(folder, []).append(file)
    held: dict[str, list[tuple[Entry, range]]] = {}
    start = 0
    for entry in catalog.entries:
        assert isinstance(entry.source, File)
        held.setdefault(entry.source.name, []).append((entry, range(start, start + len(entry))))
        start += len(entry)
    for table in tables:
        below = places.get(_folders(table.name)[-1], files)
        theirs = [pair for file in below for pair in held.get(file.name, ())]
        part = Catalog([entry for entry, _ in theirs], catalog.reading, None)
        yield table, [number for _, numbers in theirs for number in numbers], Documents(part, below)


def _folders(name: str) -> list[str]:
    parts = name.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts))]


def _merged(parts: list[_Part], catalog: Catalog) -> _Values:
    merged: _Values = {}
    spellings: dict[str, str] = {}
    for table, numbers, values in parts:
        for column, cells in values.items():
            if (name := spellings.setdefault(key(column), column)) not in merged:
                merged[name] = [None] * len(catalog.names)
            known = merged[name]
            for number, cell in zip(numbers, cells, strict=True):
                if known[number] is None:
                    known[number] = cell
                elif cell is not None and key(cell) != key(known[number]):
                    raise ValueError(
                        f"{table} and another table differ on the {column} of "
                        f"{catalog.names[number]}; name one of them as the metadata"
                    )
    return merged


def _read(file: File, documents: Documents, notes: Notes, *, is_meant: bool) -> Join:
    with Opener() as opener:
        source = Input(file, Reading(sheet=documents.catalog.reading.sheet), opener, notes)
        if file.format == categories.FORMAT:
            table = categories.read_categories(source)
        else:
            _, table = read_table(source, Clues(HINTS, documents.all_names()))
    columns = {name: with_numbers(cells) for name, cells in table.items()}
    return Join(file.name, columns, documents, is_meant)


def _of_columns(columns: SeriesByName, documents: Documents) -> Join:
    return Join(_GIVEN, {name: cells_of(cells) for name, cells in columns.items()}, documents)


def _values(join: Join, notes: Notes) -> _Values:
    if join.names_any():
        return join.values(notes)
    if join.is_meant:
        raise join.names_nothing()
    return {}


def _as_series(values: _Values | SeriesByName) -> SeriesByName:
    return {name: as_series(name, cells) for name, cells in values.items()}
