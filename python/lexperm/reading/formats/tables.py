"""Tables in any format, as documents with one in each row or as whole columns."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from lexperm import _core
from lexperm.reading.columns import Column, as_columns, as_series, cells_of
from lexperm.reading.documents import DocumentRows
from lexperm.reading.files.input import Input
from lexperm.reading.formats.grid import Chunk, Clues, has_column, sliced
from lexperm.reading.formats.memory import make_rows, note_missing
from lexperm.reading.formats.registry import FORMATS, load
from lexperm.reading.labels import find_column, key, list_columns
from lexperm.reading.notes import Notes
from lexperm.reading.options import USUAL_TEXT_COLUMN

if TYPE_CHECKING:
    import polars as pl

#: Where Twitter's exports have the whole of a post whose `text` is cut short.
_WHOLE_POSTS = {"extended_tweet.full_text", "note_tweet.text"}
#: The core takes a column of Polars through PyArrow, whose import only so many rows repay.
_MANY_ROWS = 1 << 18


def read_rows(source: Input) -> Iterator[DocumentRows]:
    """The documents of a table file."""
    text = source.reading.text
    wanted = text or USUAL_TEXT_COLUMN
    table = _chunks(source, wanted, Clues([key(wanted)]))
    return _as_rows(table, source.file.name, text, source.notes)


def frame_rows(frame: Any, text: str | None, notes: Notes) -> Iterator[DocumentRows]:
    """The documents of a data frame."""
    return _as_rows(sliced(as_columns(frame), first=0), "", text, notes)


def read_table(source: Input, clues: Clues) -> tuple[list[int], dict[str, list[Any]]]:
    """Each row's line, and the whole columns."""
    all_lines: list[int] = []
    table: dict[str, list[Any]] = {}
    for lines, columns in _chunks(source, None, clues):
        for name, cells in columns.items():
            table.setdefault(name, [None] * len(all_lines)).extend(_cells(cells))
        all_lines += lines
    return all_lines, table


def _chunks(source: Input, wanted: str | None, clues: Clues) -> Iterable[Chunk]:
    """`wanted` is the column of texts, if the table should have one."""
    return cast("Iterable[Chunk]", load(FORMATS[source.file.format].reader)(source, wanted, clues))


def _as_rows(
    table: Iterable[Chunk], name: str, text: str | None, notes: Notes
) -> Iterator[DocumentRows]:
    is_named = text is not None
    for lines, columns in table:
        text = _text_column(list(columns), text, name or "the data frame")
        texts = columns.pop(text)
        for whole in () if is_named else sorted(columns.keys() & _WHOLE_POSTS):
            pairs = zip(_cells(columns.pop(whole)), _cells(texts), strict=True)
            texts = [a or b for a, b in pairs]
            notes.add(f"Posts that were cut short, read from {whole!r}", name or "the data frame")
        rows = _documents(name, lines, texts, notes)
        rows.table = {column: _stored(column, cells) for column, cells in columns.items()}
        yield rows


def _documents(
    name: str, lines: Sequence[int], texts: Column | list[Any], notes: Notes
) -> DocumentRows:
    if isinstance(texts, _core.Cells):
        note_missing(name, map(lines.__getitem__, texts.empty_rows()), notes)
        return DocumentRows(name, lines, texts)
    is_repaid = "pyarrow" in sys.modules or (lines and lines[0] >= _MANY_ROWS)
    if is_repaid and not isinstance(texts, list) and (cells := _without_objects(texts)):
        missing = [row for row in cells.empty_rows() if texts[row] is None]
        note_missing(name, map(lines.__getitem__, missing), notes)
        return DocumentRows(name, lines, cells)
    return make_rows(name, lines, _cells(texts), notes)


def _without_objects(texts: pl.Series) -> _core.Cells | None:
    import polars as pl
    import pyarrow as pa

    if texts.dtype != pl.String or texts.is_empty():
        return None
    strings = texts.to_arrow().cast(pa.large_string())
    if strings.null_count:
        strings = strings.fill_null("")
    _, offsets, data = strings.buffers()
    edges = np.frombuffer(offsets, np.int64)[strings.offset :][: len(strings) + 1]
    return _core.Cells.from_arrow(edges, np.frombuffer(data or b"", np.uint8))


def _stored(name: str, column: Column | list[Any]) -> Column:
    """Strings need no Polars, which is slow to import."""
    if not isinstance(column, list):
        return column
    is_text = set(map(type, column)) <= {str, type(None)}
    return _core.Cells(column) if is_text else as_series(name, _cells(column))


def _text_column(columns: list[str], text: str | None, owner: str) -> str:
    # A lone column of another name might be a first document with no header above it.
    if text is None and not has_column(columns, USUAL_TEXT_COLUMN):
        raise ValueError(
            f"name the column of {owner} that holds the texts, with text= or --text; "
            + list_columns(columns)
        )
    return find_column(columns, USUAL_TEXT_COLUMN if text is None else text, owner)


def _cells(column: Column | list[Any]) -> list[Any]:
    """An empty cell of a file is a missing value."""
    if not isinstance(column, list):
        return cells_of(column)
    return [None if cell == "" else cell for cell in column] if "" in column else column
