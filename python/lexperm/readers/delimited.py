"""The rows of a CSV or TSV file, whichever separator it has."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

from lexperm.readers.input import Input
from lexperm.readers.labels import key

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ("\t", ",", ";", "|")
_SAMPLE_LINES = 200
_DECLARED_SEPARATOR = re.compile(r'"?sep=([\t,;|])"?\s*')


def delimited_rows(source: Input, wanted: str | None) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it starts on. `wanted` is a column that the header may name."""
    # A cell may hold a whole novel. The limit is the process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    lines = source.lines()
    head = list(islice(lines, _SAMPLE_LINES))
    declared = _DECLARED_SEPARATOR.fullmatch(head[0]) if head else None
    separator = declared[1] if declared else _separator(head, wanted, source.file.name)
    # Tab-separated files come both with quoting and with quotation marks as plain characters.
    is_quoted = separator != "\t" or _is_well_quoted(source)
    reader = _reader(chain(head, lines), separator, is_quoted)
    line = 1
    try:
        for row in reader:
            if line > 1 or not declared:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        problem = f"a quotation mark in this row is not closed or not doubled ({error})"
        raise source.error(line, problem) from None


def _reader(lines: Iterable[str], separator: str, is_quoted: bool) -> Reader:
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
        headers = (row for row in rows if wanted is not None and key(wanted) in map(key, row))
        header = next(headers, None)
        widths = Counter(map(len, rows))
        width = len(header) if header else max(widths, key=widths.__getitem__, default=0)
        agreement = widths[width] / len(rows) if width > 1 else 0
        return header is not None, agreement, separator == usual

    return max(_SEPARATORS, key=merit)


def _is_well_quoted(source: Input) -> bool:
    """Whether quoting parses, and no quoted cell swallows what looks like further rows."""
    source.file.check_unchanged()
    try:
        reader, line = _reader(source.lines(), "\t", is_quoted=True), 0
        for row in reader:
            extra_lines, line = reader.line_num - line - 1, reader.line_num
            if extra_lines and "".join(row).count("\t") >= extra_lines * max(1, len(row) - 1):
                return False
    except csv.Error:
        return False
    return True
