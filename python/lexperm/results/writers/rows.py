"""Every row as text, written by the core, for the formats that frame each cell alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.results.writers import Excerpt

Frame = tuple[Sequence[str], str]
"""The pieces before a value, between which goes the number of its row; and what comes after."""


class Layout:
    """A format's way to write rows. Numbers always keep every digit."""

    line: Frame
    separator: str
    truths: tuple[str, str]
    first_number = 1

    def frame(self, name: str, kind: str) -> Frame:
        """That of a column, whose values are of this kind in NumPy's letters."""
        return [], ""

    def text(self, text: str) -> str:
        """How to write a text that is long, or is more than letters, digits and spaces."""
        raise NotImplementedError

    def null(self, name: str) -> str:
        """The whole cell where a value is missing."""
        return ""

    def exceptions(self, name: str, rows: slice) -> dict[int, str]:
        """The whole cells of other values that the format cannot hold, by their place in `rows`."""
        return {}

    def write(self, excerpt: Excerpt) -> Iterator[memoryview]:
        """Whole rows in UTF-8, some at a time."""

        def batch(rows: slice) -> memoryview:
            columns = [
                self._column(name, excerpt.columns[name][rows], rows) for name in excerpt.names
            ]
            numbers = rows.start + self.first_number, rows.stop + self.first_number
            return _core.write_rows(columns, self.line, self.separator, numbers).data

        return Workers.for_rows(excerpt.length, excerpt.threads).map(batch, excerpt.batches())

    def _column(self, name: str, values: NDArray[Any], rows: slice) -> tuple[Any, ...]:
        kind, others = values.dtype.kind, self.exceptions(name, rows)
        data = np.ascontiguousarray(values)
        is_exception = _core.are_none(data) if kind == "O" else data != data
        is_exception |= getattr(values, "mask", False)
        is_exception[list(others)] = True
        places = np.flatnonzero(is_exception)
        cells = np.empty(len(places), object)
        cells.fill(self.null(name))
        cells[np.searchsorted(places, list(others))] = list(others.values())
        return self._values(values), self.frame(name, kind), places, (cells, _encoded(str))

    def _values(self, values: NDArray[Any]) -> object:
        if values.dtype == bool:
            return np.ascontiguousarray(values), self.truths
        if values.dtype == object:
            return np.ascontiguousarray(values), _encoded(self.text)
        return np.ascontiguousarray(values, np.float64 if values.dtype.kind == "f" else np.int64)


def _encoded(spell: Callable[[str], str]) -> Callable[[str | None], bytes]:
    # The name of a file may hold bytes that are no Unicode.
    return lambda text: spell(text or "").encode(errors="backslashreplace")
