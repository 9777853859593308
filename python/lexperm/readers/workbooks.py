"""The rows of one sheet of an Excel workbook."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import Any

from lexperm.readers.files import open_zip
from lexperm.readers.grid import HEADER_WITHIN, Row
from lexperm.readers.input import Input
from lexperm.readers.labels import key
from lexperm.readers.notes import some_of


def workbook_rows(source: Input, wanted: str | None) -> Iterator[Row]:
    """The sheet that was asked for, or else the first with the wanted column or with any rows."""
    from openpyxl import load_workbook

    name, content = source.file.name, source.content()
    open_zip(content, name).close()
    with _as_damage(name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and charts.
        sheets = load_workbook(content, read_only=True, data_only=True).worksheets
    sheets.sort(key=lambda sheet: sheet.sheet_state != "visible")
    if (title := source.reading.sheet) is not None:
        titles = some_of(repr(sheet.title) for sheet in sheets)
        sheets = [sheet for sheet in sheets if key(sheet.title) == key(title)]
        if not sheets:
            raise ValueError(f"{name} has no sheet {title!r}; its sheets are {titles}")
    heads = {
        sheet: {key(cell) for _, row in islice(_rows(sheet, name), HEADER_WITHIN) for cell in row}
        for sheet in sheets
    }
    filled = [sheet for sheet in sheets if heads[sheet]]
    if filled:
        chosen = next(
            (sheet for sheet in filled if wanted and key(wanted) in heads[sheet]), filled[0]
        )
        if len(filled) > 1:
            source.notes.add("Only one of several sheets was read", f"{name} ({chosen.title})")
        yield from _rows(chosen, name)


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    with _as_damage(name):
        # Some programs write the wrong size, and openpyxl would stop there.
        sheet.reset_dimensions()
        for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if any(cell is not None for cell in row):
                yield line, [_as_text(cell) for cell in row]


def _as_text(cell: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(cell, str):
        # Excel writes a carriage return as _x000D_.
        return str(unescape(cell))
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return "" if cell is None else str(cell)


@contextmanager
def _as_damage(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl lets out whatever its parsers raise.
        raise ValueError(f"{name} cannot be read as an Excel workbook: {error}") from None
