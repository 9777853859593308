"""Tables in any format, as documents with one in each row or as whole columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from lexperm.reading.columns import SeriesByName, as_columns, as_series, cells_of
from lexperm.reading.documents import DocumentRows
from lexperm.reading.files.input import Input
from lexperm.reading.formats.delimited import delimited_rows
from lexperm.reading.formats.grid import CHUNK_ROWS, Chunk, Clues, chunks, has_column
from lexperm.reading.formats.memory import make_rows
from lexperm.reading.formats.records import record_chunks
from lexperm.reading.labels import find_column, key, list_columns
from lexperm.reading.notes import Notes
from lexperm.reading.options import USUAL_TEXT_COLUMN

if TYPE_CHECKING:
    import polars as pl


def read_rows(source: Input) -> Iterator[DocumentRows]:
    """The documents of a table file."""
    text = source.reading.text
    wanted = text or USUAL_TEXT_COLUMN
    table = _chunks(source, wanted, Clues([key(wanted)]))
    return _as_rows(table, source.file.name, text, source.notes)


def frame_rows(frame: Any, text: str | None, notes: Notes) -> Iterator[DocumentRows]:
    """The documents of a data frame."""
    return _as_rows(_sliced(as_columns(frame), first=0), "", text, notes)


def read_table(source: Input, clues: Clues) -> tuple[list[int], dict[str, list[Any]]]:
    """Each row's line, and the whole columns."""
    all_lines: list[int] = []
    table: dict[str, list[Any]] = {}
    for lines, columns in _chunks(source, None, clues):
        for name, cells in columns.items():
            table.setdefault(name, [None] * len(all_lines)).extend(_cells(cells))
        all_lines += lines
    return all_lines, table


def _chunks(source: Input, wanted: str | None, clues: Clues) -> Iterator[Chunk]:
    """`wanted` is the column of texts, if the table should have one."""
    match source.file.format:
        case "parquet":
            return _sliced(_read_parquet(source), first=1)
        case "jsonl" | "json":
            return record_chunks(source, clues)
        case "xlsx":
            from lexperm.reading.formats.workbooks import Sheet

            rows = Sheet.choose(source, clues).labelled_rows(wanted)
            return chunks(source, rows, wanted, is_ragged=True)
        case _:
            rows = delimited_rows(source, source.lines(), wanted, clues)
            return chunks(source, rows, wanted, is_ragged=False)


def _read_parquet(source: Input) -> SeriesByName:
    import polars as pl

    try:
        return pl.read_parquet(source.content()).to_dict()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise ValueError(f"{source.file.name} cannot be read as Parquet: {error}") from None


def _sliced(columns: SeriesByName, first: int) -> Iterator[Chunk]:
    numbers = range(first, first + next(map(len, columns.values()), 0))
    for start in range(0, max(len(numbers), 1), CHUNK_ROWS):
        some = {name: column.slice(start, CHUNK_ROWS) for name, column in columns.items()}
        yield Chunk(numbers[start : start + CHUNK_ROWS], some)


def _as_rows(
    table: Iterable[Chunk], name: str, text: str | None, notes: Notes
) -> Iterator[DocumentRows]:
    for lines, columns in table:
        text = _text_column(list(columns), text, name or "the data frame")
        rows = make_rows(name, lines, _cells(columns.pop(text)), notes)
        rows.table = {
            column: as_series(column, _cells(cells)) if isinstance(cells, list) else cells
            for column, cells in columns.items()
        }
        yield rows


def _text_column(columns: list[str], text: str | None, owner: str) -> str:
    # A lone column of another name might be a first document with no header above it.
    if text is None and not has_column(columns, USUAL_TEXT_COLUMN):
        raise ValueError(
            f"name the column of {owner} that holds the texts, with text= or --text; "
            + list_columns(columns)
        )
    return find_column(columns, USUAL_TEXT_COLUMN if text is None else text, owner)


def _cells(column: pl.Series | list[Any]) -> list[Any]:
    """An empty cell of a file is a missing value."""
    if not isinstance(column, list):
        return cells_of(column)
    return [None if cell == "" else cell for cell in column] if "" in column else column
