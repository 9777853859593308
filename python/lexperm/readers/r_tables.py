"""Where R's `write.table` and `write.csv` depart from plain CSV: escapes, NA and row names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from lexperm.readers.grid import Row, has_column, is_filled
from lexperm.readers.input import Input

_MISSING = "NA"
_QUOTED_NAMES = re.compile(r'"[^"]*"([\t ,;|])"[^"]*"(?:\1"[^"]*")*\n')
# Only the row below tells a single name from a title.
_QUOTED_NAME = re.compile(r'"[^"\n]*"\n(?:NA\n|"(?:[^"\\]*"([\t ,;|]))?)')
_NUMBER = re.compile(r"-?[\d.]+")
_SAMPLE_ROWS = 200


def quoted_header(head: Sequence[str]) -> tuple[bool, str | None]:
    """Whether the lines start with a header in R's quotes, and any separator that they show."""
    found = _QUOTED_NAMES.fullmatch("".join(head[:1])) or _QUOTED_NAME.match("".join(head[:2]))
    return (True, found[1]) if found else (False, None)


def as_plain_csv(lines: Iterable[str], separator: str, *, is_escaped: bool) -> Iterator[str]:
    """The lines with a bare NA made empty, and with escaped quotation marks doubled instead.

    The `escapechar` of `csv` would drop every other backslash, which R writes as it is.
    """
    mark = re.escape(separator)
    bare_missing = re.compile(rf"(?<![^{mark}]){_MISSING}(?=[{mark}\n])")
    # Plain CSV cannot have this in a quoted cell.
    sure_escape = re.compile(rf'\\"[^"{mark}\n]')
    is_in_quotes = False
    for line in lines:
        if "\\" in line and (is_escaped or sure_escape.search(line)):
            is_escaped, line = True, line.replace('\\"', '""')
        if _MISSING in line:
            pieces, outside = line.split('"'), slice(is_in_quotes, None, 2)
            pieces[outside] = [bare_missing.sub('""', piece) for piece in pieces[outside]]
            line = '"'.join(pieces)
        is_in_quotes ^= line.count('"') % 2 == 1
        yield line


def with_quoted_names(
    source: Input, rows: Iterator[Row], wanted: str | None, separator: str, is_open_ended: bool
) -> Iterator[Row]:
    """The rows below a quoted header. `is_open_ended` says that a line ends in the separator."""
    table, rows = _peek(rows)
    if not is_one_short(table) or not (separator == " " or _is_header(table, wanted)):
        return rows
    if is_open_ended and not any(cells[-1] for cells in table[1:]):
        raise ValueError(
            f"the header of {source.file.name} is one cell short, and the rows could start with a "
            "name or end with an empty cell; add a name for that column"
        )
    return chain([_completed_header(source, next(rows))], rows)


def with_bare_names(source: Input, rows: Iterator[Row], wanted: str | None) -> Iterator[Row]:
    """The rows of a tab-separated file, which R may have written without quotes."""
    table, rows = _peek(rows)
    if len(table) < 3 or not is_one_short(table) or not _is_header(table, wanted):
        return rows
    # The extra cell may also come from a tab inside each text, or at the end of each row.
    body = table[1:]
    if any(len(cells[0].split()) != 1 for cells in body) or not any(cells[-1] for cells in body):
        return rows
    header = _completed_header(source, next(rows))
    emptied = ((line, ["" if cell == _MISSING else cell for cell in cells]) for line, cells in rows)
    return chain([header], emptied)


def is_one_short(table: Sequence[list[str]]) -> bool:
    """The rule by which `read.table` finds row names. It looks at five rows."""
    body = table[1:5]
    names = {cells[0] for cells in body if len(cells) == len(table[0]) + 1}
    return len(names) == len(body) > 0


def _is_header(table: list[list[str]], wanted: str | None) -> bool:
    """Whether the first row is no title, which may be one cell shorter than the header too."""
    first, second, *_ = table
    is_named = has_column(first, wanted) and not has_column(second, wanted)
    return is_named or any(map(_NUMBER.fullmatch, second))


def _completed_header(source: Input, header: Row) -> Row:
    source.notes.add(
        "The header is one cell short, so each row starts with a name", source.file.name
    )
    return header[0], ["", *header[1]]


def _peek(rows: Iterator[Row]) -> tuple[list[list[str]], Iterator[Row]]:
    """The cells of the first rows that are not empty, and all rows from the first of them."""
    head = list(islice(filter(is_filled, rows), _SAMPLE_ROWS))
    return [cells for _, cells in head], chain(head, rows)
