"""The rows of a list of words, which unlike a table may lack a header and a separator."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lexperm.reading.files.file import Opener
from lexperm.reading.files.input import Input
from lexperm.reading.files.listing import PathLike, one_file
from lexperm.reading.formats.delimited import badly_quoted_line, delimited_rows, find_separator
from lexperm.reading.formats.grid import Clues, Row
from lexperm.reading.formats.r_tables import (
    QUOTED_NAMES,
    ROW_NAMES,
    is_one_short,
    quoted_header,
    unescaped,
)
from lexperm.reading.formats.registry import TABLE_FORMATS
from lexperm.reading.formats.tables import read_table
from lexperm.reading.labels import key
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading

_Cells = tuple[int, Sequence[object]]

MOST_TITLE_LINES = 10
SAMPLE_ROWS = 1_000
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_EMPTY = re.compile(r'[\s,;]*|"?sep=."?\s*')
_NUMBERED_ROW = re.compile(r'"\d+"[\t ,;|]')


@dataclass
class ListFile:
    """A list in a text file or in any format of a table."""

    path: str
    #: Whether it has a table's extension or R's numbered rows, and so is likely to have a heading.
    is_table: bool
    #: The numbered lines. Where a table's reader has found the cells, they have tabs between them.
    lines: list[tuple[int, str]]

    @classmethod
    def read(
        cls, path: PathLike, headings: Sequence[str], encoding: str | None, notes: Notes
    ) -> ListFile:
        """The file without its empty lines. Its column of words may have one of the `headings`."""
        file = one_file(path)
        with Opener() as opener:
            source = Input(file, Reading(encoding=encoding), opener, notes)
            if file.format == "csv" or file.format not in TABLE_FORMATS:
                is_table, numbered = _text_lines(source)
            else:
                is_table, numbered = True, _tabbed(_table_rows(source, headings))
            lines = [(n, line.rstrip("\n")) for n, line in numbered if not _EMPTY.fullmatch(line)]
        return cls(str(path), is_table, lines)

    @cached_property
    def rows(self) -> list[Row]:
        """The lines cut at the mark that most of them have, or else at white space."""
        separator = _separator([line for _, line in self.lines[:SAMPLE_ROWS]])
        return [(number, _cells(line, separator)) for number, line in self.lines]

    def heading(self, *columns: Sequence[str]) -> tuple[int, list[int]] | None:
        """The first row below a heading with one of the names of each column, and their places."""
        for start, (_, cells) in enumerate(self.rows[:MOST_TITLE_LINES], 1):
            stems = list(map(_stem, cells))
            found = ([stems.index(name) for name in names if name in stems] for names in columns)
            places = [matches[0] for matches in found if matches]
            if len(set(places)) == len(columns):
                shift = self._has_row_names(start, places[0])
                return start, [place + shift for place in places]
        return None

    def below(self, start: int) -> Iterator[Row]:
        """The rows from `start` on, without the heading where each printed page repeats it."""
        return (row for row in self.rows[start:] if not start or row[1] != self.rows[start - 1][1])

    def error(self, row: Row, expected: str, advice: str = "") -> ValueError:
        """An error that names the file and the line, and shows the row."""
        return ValueError(
            f"{self.path}, line {row[0]}: expected {expected}, not {shown(row)}{advice}"
        )

    def _has_row_names(self, start: int, word_at: int) -> bool:
        """Whether the rows start with a name that the heading leaves out, as in R."""
        table = [cells for _, cells in self.rows[start - 1 : SAMPLE_ROWS]]
        if not is_one_short(table):
            return False
        heading, *body = (line for _, line in self.lines[start - 1 : SAMPLE_ROWS])
        if QUOTED_NAMES.fullmatch(heading) and all(line.startswith('"') for line in body):
            return True

        def are_numbers(place: int) -> bool:
            return all("".join(cells[place : place + 1]).isdecimal() for cells in table[1:])

        if are_numbers(0) and not are_numbers(word_at):
            advice = "; the first or the last column has none"
            raise self.error(self.rows[start - 1], "a heading for each column", advice)
        return are_numbers(0)


def is_named(cells: Iterable[str], names: Collection[str]) -> bool:
    """Whether a cell has one of these names of columns, in the singular or plural."""
    return any(_stem(cell) in names for cell in cells)


def shown(row: Row) -> str:
    """A row for a message."""
    return f"{' '.join(row[1])!r:.60}"


def _stem(cell: str) -> str:
    return re.sub(r"[\s_-]", "", key(cell)).rstrip(":").removesuffix("s")


def _text_lines(source: Input) -> tuple[bool, Iterable[tuple[int, str]]]:
    """Whether a text is a table, and its lines."""
    lines, is_csv = list(source.lines()), source.file.format == "csv"
    # Quotation marks alone make no table: a plain list may have them around each word.
    is_quoted, separator = quoted_header(lines)
    is_numbered = is_quoted and all(map(_NUMBERED_ROW.match, lines[1:3]))
    if not is_numbered and separator:
        lines = list(unescaped(iter(lines), separator))
    if not (is_numbered or (is_csv and _has_cell_of_several_lines(lines))):
        return is_csv, enumerate(lines, 1)
    rows = list(delimited_rows(source, iter(["".join(lines).encode()]), None, Clues(())))
    has_names = bool(rows) and rows[0][1][:1] == [ROW_NAMES]
    if has_names:
        rows[0][1][0] = ""
    return is_csv or (is_numbered and has_names), _tabbed(rows)


def _has_cell_of_several_lines(lines: list[str]) -> bool:
    separator = _separator(lines[:SAMPLE_ROWS])
    is_open = any(line.count('"') % 2 for line in lines)
    return is_open and separator is not None and not badly_quoted_line(lines, separator)


def _table_rows(source: Input, headings: Sequence[str]) -> Iterable[_Cells]:
    clues = Clues([name + ending for name in headings for ending in ("", "s")])
    if source.file.format == "xlsx":
        from lexperm.reading.formats.workbooks import Sheet

        return Sheet.choose(source, clues).rows()
    numbers, table = read_table(source, clues)
    return [(0, list(table)), *zip(numbers, zip(*table.values(), strict=True), strict=True)]


def _tabbed(rows: Iterable[_Cells]) -> Iterator[tuple[int, str]]:
    for number, cells in rows:
        texts = ("" if cell is None else " ".join(str(cell).split()) for cell in cells)
        yield number, "\t".join(texts)


def _separator(sample: Sequence[str]) -> str | None:
    """That of a table, if most lines have it. A word may be a quotation mark, and a count 1,234."""
    bare = [_THOUSANDS.sub("", line) if " " in line.strip() else line for line in sample]
    mark = find_separator([line.replace('"', "x") for line in bare], "\t;|,")
    return mark if 2 * sum(mark in line for line in bare) > len(bare) else None


def _cells(line: str, separator: str | None) -> list[str]:
    cells = line.split(separator)
    # A list of tokens may have a bare quotation mark as a word.
    if line.count('"') > 1:
        quoted = line if separator else " ".join(cells)
        cells = next(csv.reader([quoted], delimiter=separator or " ", skipinitialspace=True))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
