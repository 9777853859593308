"""The rows of JSON Lines, or of one JSON value."""

import json
from array import array
from collections.abc import Iterator
from functools import cache
from itertools import islice, tee
from typing import Any

from lexperm.reading.files.input import Input
from lexperm.reading.formats.grid import CHUNK_CHARACTERS, CHUNK_ROWS, Chunk, Clues
from lexperm.reading.formats.json_layouts import fields, rows_of
from lexperm.reading.labels import key

# Numbers stay as they were written, like the cells of any other table.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def read_chunks(source: Input, _: str | None, clues: Clues) -> Iterator[Chunk]:
    """At least one chunk."""
    spellings: dict[str, str] = {}
    column_of = cache(lambda name: spellings.setdefault(key(name), name.strip()))
    lines, size = array("q"), 0
    columns: dict[str, list[Any]] = {}

    def chunk() -> Chunk:
        padded = {
            name: cells + [None] * (len(lines) - len(cells)) for name, cells in columns.items()
        }
        return Chunk(lines, padded)

    for line, record, length in _records(source, clues):
        if not isinstance(record, dict):
            raise source.error(line, f"a row must be a JSON object, not {record!r:.40}")
        for name, value in fields(record):
            column = columns.setdefault(column_of(name), [])
            if len(column) > len(lines):
                raise source.error(line, f"two fields are both called {name!r}")
            column += [None] * (len(lines) - len(column))
            column.append(value)
        lines.append(line)
        size += length
        if len(lines) == CHUNK_ROWS or size > CHUNK_CHARACTERS:
            yield chunk()
            lines, size, columns = array("q"), 0, {name: [] for name in columns}
    yield chunk()


def _records(source: Input, clues: Clues) -> Iterator[tuple[int, Any, int]]:
    """Each row with its line, or its place in the one value, and about how long it is."""
    lines, ahead = tee(source.lines())
    head = list(islice(filter(None, map(str.strip, ahead)), 2))
    del ahead  # It would keep every line.
    if not head:
        raise ValueError(f"{source.file.name} is empty")
    if _is_one_value(head, source.file.format):
        whole = _parse(source, "".join(lines), 1)
        rows = rows_of(whole, clues, source) if isinstance(whole, dict) else whole
        for number, row in enumerate(rows, 1):
            yield number, row, 0
    else:
        for number, line in enumerate(lines, 1):
            if line := line.strip():
                yield number, _parse(source, line, number), len(line)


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
