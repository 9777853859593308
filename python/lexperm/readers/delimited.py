"""The rows of a CSV or TSV file, whichever separator and quoting it has."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

from lexperm.readers import r_tables
from lexperm.readers.grid import Row, has_column
from lexperm.readers.input import Input

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ("\t", ",", ";", "|")
_SAMPLE_LINES = 200
_DECLARED_SEPARATOR = re.compile(r'"?sep=([\t,;|])"?\s*')


def delimited_rows(source: Input, lines: Iterator[str], wanted: str | None) -> Iterator[Row]:
    """Each row with the line that it starts on. `wanted` is a column that the header may name."""
    # A cell may hold a whole novel. The limit is the process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    head = list(islice(lines, _SAMPLE_LINES))
    is_from_r, separator = r_tables.quoted_header(head)
    if head and (declared := _DECLARED_SEPARATOR.fullmatch(head[0])):
        head[0], separator = "\n", declared[1]
    separator = separator or _separator(head, wanted, source.file.name)
    lines, is_plain = chain(head, lines), True
    if separator == "\t":
        # Tab-separated files also come with escapes, or with quotation marks as mere characters.
        source.file.check_unchanged()
        is_plain = is_well_quoted(source.lines(), separator)
    if is_from_r:
        lines = r_tables.as_plain_csv(lines, separator, is_escaped=separator == " " or not is_plain)
    rows = _numbered_rows(source, lines, separator, is_quoted=is_plain or is_from_r)
    if is_from_r:
        is_open_ended = any(line.endswith(f"{separator}\n") for line in head)
        return r_tables.with_quoted_names(source, rows, wanted, separator, is_open_ended)
    # A comma inside each text would look just like bare names of rows.
    return r_tables.with_bare_names(source, rows, wanted) if separator == "\t" else rows


def is_well_quoted(lines: Iterable[str], separator: str) -> bool:
    """Whether quoting parses, and no quoted cell swallows what looks like further rows."""
    try:
        reader, line = _reader(lines, separator), 0
        for row in reader:
            extra_lines, line = reader.line_num - line - 1, reader.line_num
            if extra_lines and "".join(row).count(separator) >= extra_lines * max(1, len(row) - 1):
                return False
    except csv.Error:
        return False
    return True


def _numbered_rows(
    source: Input, lines: Iterable[str], separator: str, *, is_quoted: bool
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


def _separator(head: list[str], wanted: str | None, name: str) -> str:
    """The separator that shows the wanted column, and cuts most rows into equally many cells."""
    usual = "\t" if re.search(r"(?i)\.(tsv|tab)\b", name) else ","

    def merit(separator: str) -> tuple[bool, float, bool]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows += filter(any, csv.reader(head, delimiter=separator, skipinitialspace=True))
        header = next((row for row in rows if has_column(row, wanted)), None)
        widths = Counter(map(len, rows))
        width = len(header) if header else max(widths, key=widths.__getitem__, default=0)
        agreement = widths[width] / len(rows) if width > 1 else 0
        return header is not None, agreement, separator == usual

    return max(_SEPARATORS, key=merit)
