"""The rows in a JSON file that is one object, in the layouts of pandas' `to_json`."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from lexperm.reading.columns import check_lengths
from lexperm.reading.files.input import Input
from lexperm.reading.formats.grid import Clues
from lexperm.reading.labels import key

Record = dict[str, Any]


def rows_of(whole: Record, clues: Clues, source: Input) -> Iterable[Any]:
    """The rows of the table that an object holds, or else the object as the only row."""
    name = source.file.name
    if any(key(field) in clues.columns and isinstance(cell, str) for field, cell in fields(whole)):
        return [whole]
    if _are_all(list, [whole.get("columns"), whole.get("data")]):
        return _from_split(whole, name)
    if _are_all(dict, whole.values()) and (rows := _from_objects(whole, clues, name)):
        return rows
    # The "table" layout and many exports have their rows in a list, beside a description.
    lists = {at: v for at, v in whole.items() if isinstance(v, list) and _are_all(dict, v)}
    if len(lists) == 1 and not _shows(whole, clues.columns):
        field, listed = lists.popitem()
        source.notes.add(f"Only the objects in {field!r} were read", name)
        return listed
    if _are_all(list, whole.values()) and len(lists) < len(whole):
        return _from_lists(whole, name)
    return [whole]


def fields(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value with its name, which in a nested object is such as `meta.year`."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from fields(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _from_split(whole: Record, name: str) -> Iterator[Record]:
    """From `{"columns": [...], "index": [...], "data": [[...], ...]}`, with or without an index."""
    columns, rows = list(map(str, whole["columns"])), whole["data"]
    if len(set(columns)) < len(columns):
        raise ValueError(f"two columns of {name} have the same name")
    labels = whole.get("index")
    is_labelled = isinstance(labels, list) and len(labels) == len(rows)
    for number, row in enumerate(rows):
        if not isinstance(row, list) or len(row) != len(columns):
            raise ValueError(f"row {number + 1} of {name} is not a list of {len(columns)} cells")
        record = dict(zip(columns, row, strict=True))
        yield _with_index(whole["index"][number], record) if is_labelled else record


def _from_lists(columns: Record, name: str) -> Iterator[Record]:
    """From `{column: [...]}`."""
    check_lengths(columns, f"the columns of {name}")
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _from_objects(outer: Record, clues: Clues, name: str) -> list[Record]:
    """From `{column: {index: cell}}` or `{index: {column: cell}}`, if anything tells which."""
    inner: dict[str, Record] = {}
    for outer_key, cells in outer.items():
        for inner_key, cell in cells.items():
            inner.setdefault(inner_key, {})[outer_key] = cell

    def evidence(rows: Record, columns: Record) -> tuple[bool, bool, bool]:
        is_numbered = all(map(str.isdecimal, rows))
        return _shows(rows, clues.rows), _shows(columns, clues.columns), is_numbered

    for_outer, for_inner = evidence(outer, inner), evidence(inner, outer)
    if for_outer != for_inner:
        rows = outer if for_outer > for_inner else inner
        return [_with_index(label, record) for label, record in rows.items()]
    if any(for_outer):
        raise ValueError(
            f"the outer keys of {name} could be its rows or its columns; save it as a list of "
            "objects, as pandas does with orient='records'"
        )
    return []


def _with_index(label: object, record: Record) -> Record:
    return record if _shows(record, ["index"]) else {"index": label} | record


def _shows(names: Iterable[str], clues: Collection[str]) -> bool:
    return any(key(name) in clues for name in names)


def _are_all(kind: type, values: Collection[object]) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)
