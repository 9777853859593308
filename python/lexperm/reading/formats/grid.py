"""From rows of cells to named columns: past any title, empty rows and repeated headers."""

from array import array
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

from lexperm import _core
from lexperm.reading.files.input import Input
from lexperm.reading.labels import key

#: A row's line in its file, and its cells.
Row = tuple[int, list[str]]

HEADER_WITHIN = 30
CHUNK_ROWS = 1 << 15
_CHUNK_CHARACTERS = 1 << 23
# Rows that the core leaves to Python are checked together, and only a few then one by one.
_ROWS_AT_ONCE = 128


class Chunk(NamedTuple):
    """Consecutive rows of a table, by column."""

    lines: Sequence[int]
    columns: dict[str, Any]


class Clues(NamedTuple):
    """Names that a table may have, by their `key`. They tell its sheet, and which way up it is."""

    columns: Collection[str]
    rows: Collection[str] = ()


class Rows(Iterator[Row]):
    """The rows of the core's grids, which become Python's objects only as they are asked for."""

    def __init__(self, grids: Iterator[_core.Grid]) -> None:
        #: The rows that come before the rest of the grids.
        self.waiting: deque[Row] = deque()
        self._grids, self._last, self._place = grids, list[_core.Grid](), 0

    def __next__(self) -> Row:
        while not self.waiting:
            if not self._last or self._place >= len(self._last[0]):
                self._last, self._place = [next(self._grids)], 0
            self.waiting += self._last[0].rows(self._place, self._place + _ROWS_AT_ONCE)
            self._place += _ROWS_AT_ONCE
        return self.waiting.popleft()

    def grids(self) -> Iterator[tuple[_core.Grid, int]]:
        """The grids that follow the waiting rows, each with its first row."""
        yield from ((grid, self._place) for grid in self._last)
        yield from ((grid, 0) for grid in self._grids)


def chunks(
    source: Input,
    rows: Iterable[Row],
    wanted: str | None,
    *,
    is_ragged: bool,
    odd: Collection[str] = (),
) -> Iterator[Chunk]:
    """At least one chunk. Unless the rows may be ragged, each must be as wide as the header.

    A column is a list if its chunk may have one of the `odd` cells.
    """
    rows = iter(rows)
    head = list(islice(filter(is_filled, rows), HEADER_WITHIN))
    if not head:
        raise ValueError(f"{source.file.name} is empty")
    first = header_index([cells for _, cells in head], wanted)
    _, header = head[first]
    if first:
        source.notes.add("Rows above the header skipped", f"{source.file.name} ({first})")
    names = _distinct_names(header)
    body = chain(head[first + 1 :], rows.waiting if isinstance(rows, Rows) else rows)
    yield from _chunks(source, body, head[first], is_ragged)
    for grid, start in rows.grids() if isinstance(rows, Rows) else ():
        if (regular := grid.columns(start, header, list(odd))) is None:
            left = islice(Rows(iter([grid])), start, None)
            yield from _chunks(source, left, head[first], is_ragged)
        elif regular[0]:
            yield Chunk(array("q", regular[0]), dict(zip(names, regular[1], strict=True)))


def _chunks(
    source: Input, body: Iterator[Row], header_row: Row, is_ragged: bool
) -> Iterator[Chunk]:
    _, header = header_row
    names, width = _distinct_names(header), len(header)
    lines, kept, size = array("q"), list[str](), 0
    while some := list(islice(body, _ROWS_AT_ONCE)):
        table = list(map(itemgetter(1), some))
        texts = list(map("".join, table))
        if set(map(len, table)) != {width} or header in table or not all(map(str.strip, texts)):
            some = list(_tidied(source, some, header_row, is_ragged))
        lines.extend(map(itemgetter(0), some))
        kept += chain.from_iterable(map(itemgetter(1), some))
        size += sum(map(len, texts))
        if len(lines) >= CHUNK_ROWS or size > _CHUNK_CHARACTERS:
            yield Chunk(lines, {name: kept[i::width] for i, name in enumerate(names)})
            lines, kept, size = array("q"), [], 0
    yield Chunk(lines, {name: kept[i::width] for i, name in enumerate(names)})


def sliced(columns: Mapping[str, Any], first: int) -> Iterator[Chunk]:
    """At least one chunk of whole columns, whose rows are numbered from `first`."""
    numbers = range(first, first + next(map(len, columns.values()), 0))
    for start in range(0, max(len(numbers), 1), CHUNK_ROWS):
        some = slice(start, start + CHUNK_ROWS)
        yield Chunk(numbers[some], {name: column[some] for name, column in columns.items()})


def _tidied(source: Input, rows: list[Row], header_row: Row, is_ragged: bool) -> Iterator[Row]:
    """The rows as wide as the header, without those that are empty or repeat it."""
    header_line, header = header_row
    width = len(header)
    named_width = max(index for index, name in enumerate(header, 1) if name.strip())
    for line, cells in filter(is_filled, rows):
        if not is_ragged and (len(cells) < named_width or any(map(str.strip, cells[width:]))):
            raise source.error(
                line,
                f"the header on line {header_line} has {named_width} cells and this row has "
                f"{len(cells)}; each column needs a heading, and a cell with a separator or line "
                "end needs quotation marks",
            )
        cells = (cells + [""] * width)[:width]
        if cells != header or width == 1:
            yield line, cells


def is_filled(row: Row) -> bool:
    """Whether a row holds more than white space."""
    return any(map(str.strip, row[1]))


def has_column(cells: Iterable[str], wanted: str | None) -> bool:
    """Whether a column is wanted, and these cells name it."""
    return wanted is not None and key(wanted) in map(key, cells)


def header_index(rows: list[list[str]], wanted: str | None) -> int:
    """The first row too full for a title, among any with the wanted column."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    naming = [i for i, row in enumerate(rows) if has_column(row, wanted)]
    # R and pandas number the rows in a column without a heading.
    if not naming and not rows[0][0].strip() and all(row[0].isdecimal() for row in rows[1:]):
        return 0
    usual = Counter(filled[::-1]).most_common(1)[0][0]
    is_full = [count > usual / 2 for count in filled]
    candidates = naming or range(len(rows))
    found = next((index for index in candidates if is_full[index]), candidates[0])
    # A cell of data may say "text" too. The header above it lacks at most the name of an index.
    extents = [max(i for i, cell in enumerate(row) if cell.strip()) for row in rows]
    like_found = (i for i in range(found) if filled[i] >= max(2, filled[found] - 1))
    return next((index for index in like_found if extents[index] >= extents[found]), found)


def unnamed(place: int) -> str:
    """The name of a column that has no heading. The first has the place 1."""
    return f"column {place}"


def _distinct_names(header: list[str]) -> list[str]:
    names = [" ".join(name.split()) or unnamed(i) for i, name in enumerate(header, 1)]
    repeats = Counter(names)
    return [f"{name} ({i})" if repeats[name] > 1 else name for i, name in enumerate(names, 1)]
