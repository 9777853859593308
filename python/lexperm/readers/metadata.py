"""Metadata that the user gives beside the texts."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from lexperm.readers.catalog import Catalog, Describe
from lexperm.readers.columns import Columns, as_columns, as_series, cells_of, with_numbers
from lexperm.readers.files import File, Opener
from lexperm.readers.grid import Clues
from lexperm.readers.input import Input
from lexperm.readers.joining import HINTS, Document, Table, file_names, id_names, is_id_heading
from lexperm.readers.labels import key
from lexperm.readers.listing import TABLE_FORMATS, Listing, is_called_metadata, one_file
from lexperm.readers.notes import Notes, some_of
from lexperm.readers.options import Reading

#: For each column, the value of each document that has a row, by the document's name.
_ByName = dict[str, dict[str, Any]]

_FORMATS_WITHOUT_IDS = ("text", "tagged", "html")


def from_columns(metadata: Any, n_documents: int) -> Describe:
    """Columns that are in the documents' order."""
    columns = as_columns(metadata)
    if (rows := next(map(len, columns.values()), n_documents)) != n_documents:
        raise ValueError(f"the metadata has {rows:,} rows for {n_documents:,} documents")
    return partial(_as_they_are, columns)


def from_tables(metadata: Any, listing: Listing, reading: Reading) -> Describe | None:
    """Columns from a table that names files or ids: the one given, or those among the files.

    Those are read only when their columns are needed.
    """
    if metadata is None:
        return partial(_beside, listing.tables, listing.files) if listing.tables else None
    if isinstance(metadata, str | os.PathLike):
        file = one_file(metadata)
        listing.files[:] = [text for text in listing.files if text.path != file.path]
        if file.format not in TABLE_FORMATS:
            file = file._replace(format="csv")
        table = _read(file, file_names(listing.files), reading, listing.notes)
    else:
        columns = as_columns(metadata).items()
        table = Table("the metadata", {column: cells_of(cells) for column, cells in columns})
    _check_before_reading(table, listing)
    return partial(_given, table, listing.files)


def _check_before_reading(table: Table, listing: Listing) -> None:
    """Note the files without a row. What may still join by ids has to wait until they are known."""
    files = listing.files
    column, named = table.file_column(files)
    rows = table.rows_by_file(column, files) if named else {}
    if all(file.format in _FORMATS_WITHOUT_IDS for file in files) and not table.one_row_each(rows):
        raise _names_nothing(table, files, [])
    for file in files:
        if rows and file.name not in rows:
            listing.notes.add(f"No row in {table.name}", file.name)


def _as_they_are(columns: Columns, _: Catalog) -> Columns:
    return columns


def _given(table: Table, files: list[File], catalog: Catalog) -> Columns:
    return _in_order(_joined(table, files, _documents(catalog), is_meant=True), catalog)


def _beside(tables: list[File], files: list[File], catalog: Catalog) -> Columns:
    merged: _ByName = {}
    spellings: dict[str, str] = {}
    documents = _documents(catalog)
    for file in tables:
        folder = "".join(file.name.rpartition("/")[:2])
        below = [own for own in files if own.name.startswith(folder)] or files
        names = {own.name for own in below}
        theirs = [own for own in documents if own.file in names]
        table = _read(file, file_names(below) | id_names(theirs), catalog.reading, Notes())
        for column, values in _joined(table, below, theirs, is_called_metadata(file.name)).items():
            known = merged.setdefault(spellings.setdefault(key(column), column), {})
            for name, value in values.items():
                if value is not None and key(known.setdefault(name, value)) != key(value):
                    raise ValueError(
                        f"{table.name} and another table differ on the {column} of {name}; "
                        "name one of them as the metadata"
                    )
    return _in_order(merged, catalog)


def _read(file: File, names: set[str], reading: Reading, notes: Notes) -> Table:
    from lexperm.readers.tables import read_table

    with Opener() as opener:
        source = Input(file, Reading(sheet=reading.sheet), opener, notes)
        _, columns = read_table(source, Clues(HINTS, names))
    return Table(file.name, {name: with_numbers(cells) for name, cells in columns.items()})


def _documents(catalog: Catalog) -> list[Document]:
    ids: list[Any] = []
    for entry in catalog.entries:
        ids += entry.cells(next(filter(is_id_heading, entry.columns), None))
    return list(map(Document, catalog.names, catalog.files(), ids))


def _joined(table: Table, files: list[File], documents: list[Document], is_meant: bool) -> _ByName:
    """The table's values for these documents, by files or by ids, whichever it names more of."""
    by_file, by_id = table.file_column(files), table.id_column(documents)
    # In a tie the ids say more, as a file may hold other documents too.
    is_by_id = by_id.named >= max(1, by_file.named)
    (column, named), total = (by_id, len(documents)) if is_by_id else (by_file, len(files))
    if is_meant and not named:
        raise _names_nothing(table, files, documents)
    # Any other table may name a file by chance, as a list of keywords names "hamlet".
    if not is_meant and named < max(1, total // 2):
        return {}
    if is_by_id:
        rows = table.one_row_each(table.rows_by_id(column, documents))
    else:
        of_file = table.one_row_each(table.rows_by_file(column, files))
        rows = {own.name: of_file[own.file] for own in documents if own.file in of_file}
    return {
        name: {document: cells[row] for document, row in rows.items()}
        for name, cells in table.columns.items()
        # Documents without a row would lose their own ids.
        if not (is_by_id and name == column and key(name) == "id")
    }


def _in_order(by_name: _ByName, catalog: Catalog) -> Columns:
    names = catalog.names
    return {column: as_series(column, map(own.get, names)) for column, own in by_name.items()}


def _names_nothing(table: Table, files: list[File], documents: list[Document]) -> ValueError:
    names = some_of((file.name for file in files), 2)
    problem = f"no column of {table.name} holds the names of the files, such as {names}"
    if ids := some_of((own.id for own in documents if own.id is not None), 2):
        problem += f"; nor does one headed 'id' hold the ids of the documents, such as {ids}"
    return ValueError(problem)
