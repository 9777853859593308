"""The rows of one sheet of an Excel workbook."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import chain, islice, zip_longest
from threading import Lock
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import iterparse
from xml.parsers import expat

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS

from lexperm._base.wording import some_of
from lexperm.reading.files.file import open_zip
from lexperm.reading.files.input import Input
from lexperm.reading.formats.grid import (
    HEADER_WITHIN,
    Chunk,
    Clues,
    Row,
    chunks,
    has_column,
    header_index,
    is_filled,
)
from lexperm.reading.labels import key

#: All threads share the filters of warnings, which two could otherwise leave changed.
_WARNINGS_LOCK = Lock()


def read_chunks(source: Input, wanted: str | None, clues: Clues) -> Iterator[Chunk]:
    """At least one chunk."""
    return chunks(source, Sheet.choose(source, clues).labelled_rows(wanted), wanted, is_ragged=True)


class _Workbook(ExcelReader):  # type: ignore[misc]
    def read_strings(self) -> None:
        """As stored. openpyxl undoes one escape, after which `_x0041_` looks like another."""
        if (part := self.package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName[1:]) as xml:
                for _, node in iterparse(xml):
                    if node.tag.endswith("}si"):
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


class _Span(NamedTuple):
    """The lines of a merged cell, the index of its first column, and whether it has more."""

    top: int
    bottom: int
    column: int
    is_wide: bool


@dataclass
class Sheet:
    """Each method reads the sheet from its start."""

    _file_name: str
    _worksheet: Any
    _open_xml: Callable[[], IO[bytes]]

    @staticmethod
    def choose(source: Input, clues: Clues) -> Sheet:
        """The sheet that was asked for, or else the first that shows a clue or has any rows."""
        name = source.file.name
        filled = [(sheet, head) for sheet in _sheets(source) if (head := sheet._head())]
        if not filled:
            raise ValueError(f"{name} is empty")
        chosen, _ = min(
            filled,
            key=lambda pair: (pair[1].isdisjoint(clues.rows), pair[1].isdisjoint(clues.columns)),
        )
        if len(filled) > 1:
            title = chosen._worksheet.title
            source.notes.add("Only one of several sheets was read", f"{name} ({title})")
        return chosen

    def rows(self) -> Iterator[Row]:
        """The rows that are not empty. A merged cell has its value in its first row only."""
        with _as_damage(self._file_name):
            # Some programs write the wrong size, and openpyxl would stop there.
            self._worksheet.reset_dimensions()
            rows = enumerate(self._worksheet.iter_rows(), 1)
            yield from filter(is_filled, ((line, list(map(_as_text, row))) for line, row in rows))

    def labelled_rows(self, text: str | None) -> Iterator[Row]:
        """The rows, with a merged label in each that it spans. A merged `text` counts once."""
        spans = self._spans()
        head = list(islice(_filled_down(self.rows(), spans, None), HEADER_WITHIN))
        first = header_index([cells for _, cells in head], text)
        line, header = head[first]
        over = [span for span in spans if span.top <= line <= span.bottom]
        # A heading that is merged downwards makes those rows part of the header.
        end = max((s.bottom for s in over if any(header[s.column : s.column + 1])), default=line)
        groups = {span.column for span in over if span.is_wide}
        for number, cells in head[first + 1 :]:
            if number <= end:
                header = self._with_subheadings(header, (number, cells), groups, text)
        places = (i for i, name in enumerate(header) if has_column([name], text))
        body = (row for row in self.rows() if row[0] > end)
        titles = islice(self.rows(), first)
        return chain(titles, [(line, header)], _filled_down(body, spans, next(places, None)))

    def _with_subheadings(
        self, header: list[str], row: Row, groups: set[int], text: str | None
    ) -> list[str]:
        """A lower row of the header names the columns that have no heading, or only a group's."""
        names = []
        for index, (upper, lower) in enumerate(zip_longest(header, row[1], fillvalue="")):
            if has_column([upper], text) and lower not in ("", upper):
                raise ValueError(
                    f"{self._file_name}, line {row[0]}: a merged heading reaches into this row, "
                    "which also has a text; give the table a header of one row"
                )
            names.append(lower if lower and (index in groups or not upper) else upper)
        return names

    def _head(self) -> set[str]:
        return {key(cell) for _, cells in islice(self.rows(), HEADER_WITHIN) for cell in cells}

    def _spans(self) -> list[_Span]:
        """The merged cells.

        openpyxl lists them only after it has made an object for each cell that they cover, which
        is a million for one merged column.
        """
        spans = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            if tag.endswith("mergeCell"):
                left, top, right, bottom = range_boundaries(attributes["ref"])
                if left and top:
                    spans.append(_Span(top, bottom, left - 1, right > left))

        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        with _as_damage(self._file_name), self._open_xml() as xml:
            parser.ParseFile(xml)
        return spans


def _sheets(source: Input) -> list[Sheet]:
    """The sheet that was asked for, or else all of them, with the hidden ones last."""
    name, content = source.file.name, source.content()
    open_zip(content, name).close()
    with _as_damage(name), _WARNINGS_LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles and charts.
        reader = _Workbook(content, read_only=True, data_only=True)
        reader.read()
        parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    sheets = sorted(reader.wb.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    title = source.reading.sheet
    asked = [sheet for sheet in sheets if title is None or key(sheet.title) == key(title)]
    if title is not None and not asked:
        titles = some_of(repr(sheet.title) for sheet in reader.wb.worksheets)
        raise ValueError(f"{name} has no sheet {title!r}; its sheets are {titles}")
    return [Sheet(name, each, partial(reader.archive.open, parts[each.title])) for each in asked]


def _filled_down(rows: Iterable[Row], spans: list[_Span], text_at: int | None) -> Iterator[Row]:
    """The rows with each span's first value repeated below it, or cleared there if it is a text."""
    starting: dict[int, list[_Span]] = {}
    for span in spans:
        starting.setdefault(span.top, []).append(span)
    values: dict[_Span, str] = {}
    for line, cells in rows:
        values = {span: value for span, value in values.items() if span.bottom >= line}
        for span, value in values.items():
            cells += [""] * (span.column + 1 - len(cells))
            cells[span.column] = value
        for span in starting.get(line, ()):
            if span.column < len(cells):
                values[span] = "" if span.column == text_at else cells[span.column]
        yield line, cells


def _as_text(stored: Any) -> str:
    """A cell with an error, such as #N/A, is empty."""
    cell = None if stored.data_type == "e" else stored.value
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
