"""Excel workbooks, in which a word is always a cell of text.

XlsxWriter makes the workbook with its headings and styles. It would take seconds for every 10,000
words, so the rows below the headings come from the core.
"""

import io
import re
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

from lexperm._base.wording import printable
from lexperm.results.cells import cells
from lexperm.results.columns import is_p
from lexperm.results.writers import Excerpt
from lexperm.results.writers.rows import Frame, Layout

_MOST_ROWS = 2**20 - 1
_MOST_CHARACTERS = 2**15 - 1
_TABLE = "xl/worksheets/sheet1.xml"
_CELLS_IN_PLAIN_ZIP = 4_000_000
"""More may pass the 2 GB after which an archive needs Zip64, which older programs cannot read."""


def write_xlsx(excerpt: Excerpt, path: Path) -> None:
    if excerpt.length > _MOST_ROWS:
        raise ValueError(
            f"a worksheet holds {_MOST_ROWS:,} rows, and this table has {excerpt.length:,}; "
            "save it as .csv or .parquet, or keep fewer rows with head"
        )
    is_large = excerpt.length * len(excerpt.names) > _CELLS_IN_PLAIN_ZIP
    with (
        ZipFile(_without_rows(excerpt)) as empty,
        path.open("wb") as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in empty.namelist():
            whole = empty.read(name)
            with book.open(name, "w", force_zip64=is_large and name == _TABLE) as part:
                part.writelines(_with_rows(whole.decode(), excerpt) if name == _TABLE else [whole])


def _without_rows(excerpt: Excerpt) -> io.BytesIO:
    packed, names = io.BytesIO(), excerpt.names
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        sheet, about = book.add_worksheet("Table"), book.add_worksheet("Methods")
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, excerpt.length, len(names) - 1)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        scientific = book.add_format({"num_format": "[<0.0001]0.0E+00;0.0000", "align": "right"})
        for column, name in enumerate(names):
            widest = max(map(len, cells(excerpt.columns, name, slice(100))), default=0)
            style = scientific if is_p(excerpt.columns, name) else None
            sheet.set_column(column, column, min(max(widest, len(name), 8) + 3, 60), style)
            _write_text(sheet, 0, column, name)
        about.set_column(0, 0, 120, book.add_format({"text_wrap": True, "valign": "top"}))
        for row, line in enumerate(excerpt.result.methods().splitlines()):
            _write_text(about, row, 0, line)
    return packed


def _with_rows(sheet: str, excerpt: Excerpt) -> Iterator[bytes | memoryview]:
    extent = xl_range(0, 0, excerpt.length, len(excerpt.names) - 1)
    sheet = re.sub('(?<=<dimension ref=")[^"]+', extent, sheet)
    headings, *rest = sheet.partition("</sheetData>")
    # A cell does not take its column's style by itself, and only the columns of p have one.
    style = re.search(r'<col [^>]*style="(\d+)"', headings)
    yield headings.encode()
    yield from _Worksheet(excerpt, style[1] if style else "0").write(excerpt)
    yield "".join(rest).encode()


class _Worksheet(Layout):
    line = ('<row r="', '">'), "</row>"
    separator = ""
    truths = "0", "1"
    first_number = 2

    def __init__(self, excerpt: Excerpt, style_of_p: str) -> None:
        self._columns, self._style_of_p = excerpt.columns, style_of_p
        self._letters = {name: xl_col_to_name(place) for place, name in enumerate(excerpt.names)}

    def frame(self, name: str, kind: str) -> Frame:
        opening, closing = {
            "O": (' t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"),
            "b": (' t="b"><v>', "</v></c>"),
        }.get(kind, ("><v>", "</v></c>"))
        style = f' s="{self._style_of_p}"' if is_p(self._columns, name) else ""
        return [f'<c r="{self._letters[name]}', f'"{style}{opening}'], closing

    def text(self, text: str) -> str:
        # A spreadsheet would take _x0041_ for the letter A.
        return re.sub("_(?=x[0-9a-fA-F]{4}_)", "_x005F_", escape(_fitting(text), quote=False))

    def exceptions(self, name: str, rows: slice) -> dict[int, str]:
        """Text stands for the numbers that a spreadsheet cannot hold."""
        if (values := self._columns[name][rows]).dtype.kind != "f":
            return {}
        is_beyond = values <= sys.float_info.min if is_p(self._columns, name) else np.isinf(values)
        beyond, (before, after) = np.flatnonzero(is_beyond), self.frame(name, "O")
        return {
            row: str(rows.start + row + self.first_number).join(before) + self.text(text) + after
            for row, text in zip(
                beyond.tolist(), cells(self._columns, name, beyond + rows.start), strict=True
            )
        }


def _fitting(text: str) -> str:
    text = printable(text)
    if len(text) > _MOST_CHARACTERS:
        raise ValueError(
            f"a cell holds {_MOST_CHARACTERS:,} characters, and the text that begins {text[:20]!r} "
            f"has {len(text):,}; save the table as .csv or .parquet"
        )
    return text


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    text = _fitting(text)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take the whole string for its own rich-text XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
