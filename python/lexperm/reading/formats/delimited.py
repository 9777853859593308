"""The rows of a CSV or TSV file, whichever separator and quoting it has."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

from lexperm.reading.files.input import Input
from lexperm.reading.formats import r_tables
from lexperm.reading.formats.grid import Chunk, Clues, Row, chunks, has_column

if TYPE_CHECKING:
    from _csv import Reader

_EXCEL_ERRORS = frozenset(
    ["#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"]
)
_SAMPLE_LINES = 200
_DECLARED_SEPARATOR = re.compile(r'"?sep=([\t,;|])"?\s*')


def read_chunks(source: Input, wanted: str | None, clues: Clues) -> Iterator[Chunk]:
    """At least one chunk. A cell that is one of Excel's errors is empty."""
    rows = delimited_rows(source, source.lines(), wanted, clues)
    for chunk in chunks(source, rows, wanted, is_ragged=False):
        for cells in chunk.columns.values():
            if not _EXCEL_ERRORS.isdisjoint(cells):
                cells[:] = ["" if cell in _EXCEL_ERRORS else cell for cell in cells]
                source.notes.add("Excel's errors, such as #N/A, taken as empty", source.file.name)
        yield chunk


def delimited_rows(
    source: Input, lines: Iterator[str], wanted: str | None, clues: Clues
) -> Iterator[Row]:
    """Each row with the line that it starts on. `wanted` is a column that the header may name."""
    # A cell may hold a whole novel. The limit is the process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    head = list(islice(lines, _SAMPLE_LINES))
    is_from_r, separator = r_tables.quoted_header(head)
    if head and (declared := _DECLARED_SEPARATOR.fullmatch(head[0])):
        head[0], separator = "\n", declared[1]
    marks = "\t,;|" if re.search(r"(?i)\.(tsv|tab)\b", source.file.name) else ",\t;|"
    separator = separator or find_separator(head, marks, wanted)
    lines, bad_line = chain(head, lines), None
    if separator == "\t":
        # Tab-separated files also come with quotation marks as mere characters.
        source.file.check_unchanged()
        again = r_tables.as_plain_csv(source.lines(), separator) if is_from_r else source.lines()
        bad_line = badly_quoted_line(again, separator)
    if not is_from_r:
        return _numbered_rows(source, lines, separator, is_quoted=bad_line is None)
    if bad_line:
        raise source.error(
            bad_line,
            "a quotation mark in this row is not doubled, or is closed only after what looks like "
            "further rows; take the marks out of the header if they are mere characters, or else "
            "save the table with commas",
        )
    rows = _numbered_rows(source, r_tables.as_plain_csv(lines, separator), separator)
    return r_tables.with_row_names(source, head, rows, separator, wanted, clues)


def badly_quoted_line(lines: Iterable[str], separator: str) -> int | None:
    """The first row whose quoting does not parse, or swallows what looks like further rows."""
    reader, line = _reader(lines, separator), 1
    try:
        for row in reader:
            extra_lines = reader.line_num - line
            if extra_lines and "".join(row).count(separator) >= extra_lines * max(1, len(row) - 1):
                return line
            line = reader.line_num + 1
    except csv.Error:
        return line
    return None


def _numbered_rows(
    source: Input, lines: Iterable[str], separator: str, *, is_quoted: bool = True
) -> Iterator[Row]:
    reader, line = _reader(lines, separator, is_quoted=is_quoted), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f"a quotation mark in this row is not closed or not doubled ({error})"
        raise source.error(line, problem) from None


def _reader(lines: Iterable[str], separator: str, *, is_quoted: bool = True) -> Reader:
    return csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )


def find_separator(head: list[str], marks: str, wanted: str | None = None) -> str:
    """The first mark that shows the wanted column, and cuts most rows into equally many cells."""

    def merit(separator: str) -> tuple[bool, float]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows += filter(any, csv.reader(head, delimiter=separator, skipinitialspace=True))
        header = next((row for row in rows if has_column(row, wanted)), None)
        widths = Counter(map(len, rows))
        width = len(header) if header else max(widths, key=widths.__getitem__, default=0)
        agreement = widths[width] / len(rows) if width > 1 else 0
        return header is not None, agreement

    return max(marks, key=merit)
