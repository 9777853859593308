"""Excel workbooks, in which a word is always a cell of text."""

import io
import math
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from lexperm._base.wording import printable
from lexperm.results.cells import cells
from lexperm.results.columns import is_p
from lexperm.results.writers import Excerpt

_MOST_ROWS = 2**20 - 1
_MOST_CHARACTERS = 2**15 - 1


def write_xlsx(excerpt: Excerpt, path: Path) -> None:
    if excerpt.length > _MOST_ROWS:
        raise ValueError(
            f"a worksheet holds {_MOST_ROWS:,} rows, and this table has {excerpt.length:,}; "
            "save it as .csv or .parquet, or keep fewer rows with head"
        )
    packed = io.BytesIO()
    # XlsxWriter leaves its scratch files behind if it fails, and they are as large as the table.
    with TemporaryDirectory(prefix=".", dir=path.parent, ignore_cleanup_errors=True) as scratch:
        settings = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        book = xlsxwriter.Workbook(packed, settings)
        _write_table(book, excerpt)
        about = book.add_worksheet("Methods")
        about.set_column(0, 0, 120, book.add_format({"text_wrap": True, "valign": "top"}))
        for row, line in enumerate(excerpt.result.methods().splitlines()):
            _write_text(about, row, 0, line)
        _close(book)
    path.write_bytes(packed.getbuffer())


def _close(book: Any) -> None:
    try:
        book.close()
    except BaseException as error:
        cause = error.args[0] if isinstance(error, FileCreateError) else error
        # These frames hold an open zip archive, which complains if it outlives its buffer.
        traceback.clear_frames(cause.__traceback__)
        raise cause from None


def _write_table(book: Any, excerpt: Excerpt) -> None:
    sheet, names = book.add_worksheet("Table"), excerpt.names
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, excerpt.length, len(names) - 1)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    scientific = book.add_format({"num_format": "[<0.0001]0.0E+00;0.0000", "align": "right"})
    for column, name in enumerate(names):
        widest = max(map(len, cells(excerpt.columns, name, slice(100))), default=0)
        style = scientific if is_p(excerpt.columns, name) else None
        sheet.set_column(column, column, min(max(widest, len(name), 8) + 3, 60), style)
        _write_text(sheet, 0, column, name)
    for rows in excerpt.batches():
        records = zip(*(_values(excerpt, name, rows) for name in names), strict=True)
        for row, record in enumerate(records, rows.start + 1):
            for column, value in enumerate(record):
                if isinstance(value, str):
                    _write_text(sheet, row, column, value)
                elif isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                elif value is not None and not math.isnan(value):
                    sheet.write_number(row, column, value)


def _values(excerpt: Excerpt, name: str, rows: slice) -> list[Any]:
    """A column's values, with text for the numbers that a spreadsheet cannot hold."""
    array = excerpt.columns[name][rows]
    values: list[Any] = array.tolist()
    if array.dtype.kind == "f":
        is_beyond = array <= sys.float_info.min if is_p(excerpt.columns, name) else np.isinf(array)
        beyond = np.flatnonzero(is_beyond)
        texts = cells(excerpt.columns, name, beyond + rows.start)
        for row, text in zip(beyond.tolist(), texts, strict=True):
            values[row] = text
    return values


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    text = printable(text)
    if len(text) > _MOST_CHARACTERS:
        raise ValueError(
            f"a cell holds {_MOST_CHARACTERS:,} characters, and row {row:,} has a text of "
            f"{len(text):,}; save the table as .csv or .parquet"
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take the whole string for its own rich-text XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
