"""The rows of JSON Lines, or of one JSON list of objects."""

from __future__ import annotations

import json
from array import array
from collections.abc import Iterator
from functools import cache
from itertools import chain, dropwhile
from typing import Any

from lexperm.readers.grid import CHUNK_CHARACTERS, CHUNK_ROWS, Chunk
from lexperm.readers.input import Input
from lexperm.readers.labels import key

# Numbers stay as they were written, like the cells of any other table.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def record_chunks(source: Input) -> Iterator[Chunk]:
    """At least one chunk. A nested object gives columns such as `meta.year`."""
    spellings: dict[str, str] = {}
    column_of = cache(lambda name: spellings.setdefault(key(name), name.strip()))
    lines, size = array("q"), 0
    columns: dict[str, list[Any]] = {}

    def add(record: dict[str, Any], prefix: str) -> None:
        for name, value in record.items():
            if isinstance(value, dict):
                add(value, f"{prefix}{name}.")
                continue
            column = columns.setdefault(column_of(prefix + name), [])
            if len(column) > len(lines):
                raise source.error(line, f"two fields are both called {name!r}")
            column += [None] * (len(lines) - len(column))
            column.append(value)

    def chunk() -> Chunk:
        padded = {
            name: cells + [None] * (len(lines) - len(cells)) for name, cells in columns.items()
        }
        return Chunk(lines, padded)

    for line, record, length in _records(source):
        if not isinstance(record, dict):
            raise source.error(line, f"a row must be a JSON object, not {record!r:.40}")
        add(record, "")
        lines.append(line)
        size += length
        if len(lines) == CHUNK_ROWS or size > CHUNK_CHARACTERS:
            yield chunk()
            lines, size, columns = array("q"), 0, {name: [] for name in columns}
    yield chunk()


def _records(source: Input) -> Iterator[tuple[int, Any, int]]:
    """Each value with its line, or its place in the list, and about how long it is."""
    rest = dropwhile(lambda numbered: numbered[1].isspace(), enumerate(source.lines(), 1))
    start, first = next(rest, (0, ""))
    lines = chain([(start, first)], rest)
    if not first:
        raise ValueError(f"{source.file.name} is empty")
    if first.lstrip().startswith("["):
        for number, record in enumerate(
            _parse(source, "".join(line for _, line in lines), start), 1
        ):
            yield number, record, 0
    elif first.strip() == "{":
        yield 1, _parse(source, "".join(line for _, line in lines), start), 0
    else:
        for number, line in lines:
            if line := line.strip():
                yield number, _parse(source, line, number), len(line)


def _parse(source: Input, text: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise source.error(line + error.lineno - 1, f"this is not JSON ({error.msg})") from None
    except RecursionError:
        raise source.error(line, "the JSON nests too deeply") from None
