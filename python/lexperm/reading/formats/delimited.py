"""The rows of a CSV or TSV file, whichever separator and quoting it has."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from lexperm import _core
from lexperm.reading.files.decoding import first_lines, lines_of, whole_lines
from lexperm.reading.files.input import Input
from lexperm.reading.formats import r_tables
from lexperm.reading.formats.grid import Chunk, Clues, Rows, chunks, has_column

_EXCEL_ERRORS = frozenset(
    ["#N/A", "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"]
)
_SAMPLE_LINES = 200
_LINES_AT_ONCE = 1 << 13
_DECLARED_SEPARATOR = re.compile(r'"?sep=([\t,;|])"?\s*')


def read_chunks(source: Input, wanted: str | None, clues: Clues) -> Iterator[Chunk]:
    """At least one chunk. A cell that is one of Excel's errors is empty."""
    rows = delimited_rows(source, whole_lines(source.blocks()), wanted, clues)
    for chunk in chunks(source, rows, wanted, is_ragged=False, odd=_EXCEL_ERRORS):
        for cells in chunk.columns.values():
            if isinstance(cells, list) and not _EXCEL_ERRORS.isdisjoint(cells):
                cells[:] = ["" if cell in _EXCEL_ERRORS else cell for cell in cells]
                source.notes.add("Excel's errors, such as #N/A, taken as empty", source.file.name)
        yield chunk


def delimited_rows(
    source: Input, blocks: Iterator[bytes], wanted: str | None, clues: Clues
) -> Rows:
    """The rows in blocks of whole lines. `wanted` is a column that the header may name."""
    # A cell may hold a whole novel. The limit is the process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    head, blocks = first_lines(blocks, _SAMPLE_LINES)
    is_from_r, separator = r_tables.quoted_header(head)
    if head and (declared := _DECLARED_SEPARATOR.fullmatch(head[0])):
        head[0], separator = "\n", declared[1]
    marks = "\t,;|" if re.search(r"(?i)\.(tsv|tab)\b", source.file.name) else ",\t;|"
    separator = separator or find_separator(head, marks, wanted)
    blocks, bad_line = chain(["".join(head).encode()], blocks), None
    if separator == "\t":
        # Tab-separated files also come with quotation marks as mere characters.
        source.file.check_unchanged()
        again = whole_lines(source.blocks())
        bad_line = badly_quoted_line(_from_r(again, separator) if is_from_r else again, separator)
    if not is_from_r:
        return Rows(_grids(source, blocks, separator, is_quoted=bad_line is None))
    if bad_line:
        raise source.error(
            bad_line,
            "a quotation mark in this row is not doubled, or is closed only after what looks like "
            "further rows; take the marks out of the header if they are mere characters, or else "
            "save the table with commas",
        )
    rows = Rows(_grids(source, _from_r(blocks, separator), separator, is_quoted=True))
    r_tables.name_rows(source, head, rows, separator, wanted, clues)
    return rows


def badly_quoted_line(blocks: Iterable[str | bytes], separator: str) -> int | None:
    """The first row whose quoting does not parse, or swallows what looks like further rows."""
    splitter = _core.Splitter(separator, True)
    for grid, is_sound in map(splitter.split, blocks):
        for number in grid.of_several_lines():
            [(line, row)] = grid.rows(number, number + 1)
            text = "".join(row)
            if text.count(separator) >= text.count("\n") * max(1, len(row) - 1):
                return line
        if not is_sound:
            return splitter.line()
    return splitter.line() if splitter.is_in_quotes() else None


def _grids(
    source: Input, blocks: Iterable[str | bytes], separator: str, *, is_quoted: bool
) -> Iterator[_core.Grid]:
    splitter, problem = _core.Splitter(separator, is_quoted), "unexpected end of data"
    for grid, is_sound in map(splitter.split, blocks):
        yield grid
        if not is_sound:
            problem = f"'{separator}' expected after '\"'"
            break
    else:
        if not splitter.is_in_quotes():
            return
    raise source.error(
        splitter.line(), f"a quotation mark in this row is not closed or not doubled ({problem})"
    )


def _from_r(blocks: Iterable[bytes], separator: str) -> Iterator[str]:
    lines = r_tables.as_plain_csv(lines_of(blocks), separator)
    return iter(lambda: "".join(islice(lines, _LINES_AT_ONCE)), "")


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
