"""The rows of JSON Lines, or of one JSON value."""

import json
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from io import BytesIO
from itertools import chain, islice
from typing import Any

from lexperm import _core
from lexperm.reading.files.decoding import lines_of, whole_lines
from lexperm.reading.files.input import Input
from lexperm.reading.formats.grid import CHUNK_ROWS, Chunk, Clues
from lexperm.reading.formats.json_layouts import fields, rows_of
from lexperm.reading.labels import key

# Numbers stay as they were written, like the cells of any other table.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)

#: A row with its line, or its place in the one value.
_Record = tuple[int, Any]


def read_chunks(source: Input, _: str | None, clues: Clues) -> Iterator[Chunk]:
    """At least one chunk."""
    spellings: dict[str, str] = {}
    column_of = cache(lambda name: spellings.setdefault(key(name), name.strip()))
    head, blocks = _head(whole_lines(source.blocks()))
    if not head:
        raise ValueError(f"{source.file.name} is empty")
    if _is_one_value(head, source.file.format):
        whole = _parse(source, b"".join(blocks).decode(), 1)
        rows = rows_of(whole, clues, source) if isinstance(whole, dict) else whole
        yield from _chunks(source, enumerate(rows, 1), column_of, [])
        return
    line, known = 1, list[str]()
    for block in blocks:
        if regular := _regular_chunk(block, line, column_of, known):
            found: Iterable[Chunk] = [regular] if regular.lines else []
        else:
            found = _chunks(source, _records(source, block, line), column_of, known)
        for chunk in found:
            known = list(chunk.columns)
            yield chunk
        line += block.count(b"\n")


def _regular_chunk(
    block: bytes, line: int, column_of: Callable[[str], str], known: list[str]
) -> Chunk | None:
    """The rows as the core reads them, unless one needs a closer look."""
    if (found := _core.columns_of_records(block, line)) is None:
        return None
    names, (numbers, cells) = found
    lines = array("q", numbers)
    columns: dict[str, Any] = dict(zip(map(column_of, names), cells, strict=True))
    if len(columns) < len(names):
        return None
    try:
        for name, column in columns.items():
            if column.any_starts_with(_core.RAW):
                columns[name] = list(map(_unpacked, column.to_list()))
    except (ValueError, RecursionError):
        return None
    return Chunk(lines, {n: columns.get(n) or [None] * len(lines) for n in [*known, *columns]})


def _unpacked(cell: str | None) -> Any:
    return _DECODER.decode(cell[1:]) if cell and cell[0] == _core.RAW else cell


def _chunks(
    source: Input, records: Iterable[_Record], column_of: Callable[[str], str], known: list[str]
) -> Iterator[Chunk]:
    lines = array("q")
    columns: dict[str, list[Any]] = {name: [] for name in known}

    def chunk() -> Chunk:
        padded = {
            name: cells + [None] * (len(lines) - len(cells)) for name, cells in columns.items()
        }
        return Chunk(lines, padded)

    for line, record in records:
        if not isinstance(record, dict):
            raise source.error(line, f"a row must be a JSON object, not {record!r:.40}")
        for name, value in fields(record):
            column = columns.setdefault(column_of(name), [])
            if len(column) > len(lines):
                raise source.error(line, f"two fields are both called {name!r}")
            column += [None] * (len(lines) - len(column))
            column.append(value)
        lines.append(line)
        if len(lines) == CHUNK_ROWS:
            yield chunk()
            lines, columns = array("q"), {name: [] for name in columns}
    yield chunk()


def _head(blocks: Iterator[bytes]) -> tuple[list[str], Iterator[bytes]]:
    """The first two lines that are not blank, and all the blocks again."""
    head: list[str] = []
    seen = []
    while len(head) < 2 and (block := next(blocks, None)) is not None:
        head += islice(
            filter(None, (line.decode().strip() for line in BytesIO(block))), 2 - len(head)
        )
        seen.append(block)
    return head, chain(seen, blocks)


def _records(source: Input, block: bytes, first_line: int) -> Iterator[_Record]:
    for number, line in enumerate(lines_of([block]), first_line):
        if line := line.strip():
            yield number, _parse(source, line, number)


def _is_one_value(head: list[str], format: str) -> bool:
    """Whether the first two lines start a list or one object. Both extensions are used for both."""
    first, *others = head
    if first.startswith("[") or first == "{":
        return True
    is_object = format == "json" and first.startswith("{")
    return is_object and not (others and first.endswith("}") and others[0].startswith("{"))


def _parse(source: Input, text: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise source.error(line + error.lineno - 1, f"this is not JSON ({error.msg})") from None
    except RecursionError:
        raise source.error(line, "the JSON nests too deeply") from None
