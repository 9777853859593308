"""Puts pandas columns in the order of the texts' index, as pandas itself would."""

from collections.abc import Mapping
from typing import Any

from lexperm.reading.notes import Notes


def aligned(metadata: Any, texts: object, notes: Notes) -> Any:
    """The metadata in the order of the texts' index, or else of its own first column with one."""
    if not isinstance(metadata, Mapping):
        return _in_order(metadata, _index(texts), "the metadata", notes)
    indexes = (_index(values) for values in [texts, *metadata.values()])
    order = next((index for index in indexes if index is not None), None)
    return {name: _in_order(cells, order, repr(name), notes) for name, cells in metadata.items()}


def _in_order(values: Any, order: Any, name: str, notes: Notes) -> Any:
    index = _index(values)
    if index is None or order is None or len(index) != len(order) or index.equals(order):
        return values
    ours, theirs = set(index), set(order)
    if ours == theirs and index.is_unique:
        notes.add("Metadata put in order by its pandas index", name)
        return values.take(index.get_indexer(order))
    # Row numbers that were reset say nothing, and neither do labels of another kind.
    if ours.isdisjoint(theirs) or any(list(i) == list(range(len(i))) for i in (index, order)):
        return values
    raise ValueError(
        f"the pandas index of {name} does not match that of the texts or the other columns; give "
        "them the same index, or call reset_index(drop=True) on each to take the rows in order"
    )


def _index(values: object) -> Any:
    index = getattr(values, "index", None)
    return index if hasattr(index, "get_indexer") else None
