"""CSV and TSV, for spreadsheets and for pipes."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.results.writers import Excerpt

_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
# Also the separators that a spreadsheet in another locale would split at.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_NEEDS_QUOTES_IN_TSV = re.compile(r'["\t\r\n]')


def write_csv(excerpt: Excerpt, path: Path) -> None:
    _write_file(excerpt, path, ",")


def write_tsv(excerpt: Excerpt, path: Path) -> None:
    _write_file(excerpt, path, "\t")


def separated(
    excerpt: Excerpt, separator: str, defuse: Callable[[str], str]
) -> Iterator[memoryview]:
    """Whole lines in UTF-8: numbers with every digit, and text as `defuse` makes it safe."""
    needs_quotes = (_NEEDS_QUOTES_IN_TSV if separator == "\t" else _NEEDS_QUOTES).search

    def field(text: str | None) -> bytes:
        text = defuse(text or "")
        text = '"{}"'.format(text.replace('"', '""')) if needs_quotes(text) else text
        return text.encode(errors="backslashreplace")  # A file's name may be no Unicode.

    def lines(rows: slice) -> memoryview:
        columns = [_for_core(excerpt.columns[name][rows]) for name in excerpt.names]
        return _core.separated_lines(columns, rows.stop - rows.start, separator, field).data

    yield memoryview(separator.encode().join(map(field, excerpt.names)) + b"\n")
    yield from Workers.for_rows(excerpt.length, excerpt.threads).map(lines, excerpt.batches())


def _for_core(values: NDArray[Any]) -> object:
    if values.dtype.kind in "iu":
        is_null = np.ma.getmaskarray(values).copy() if hasattr(values, "mask") else None
        return np.ascontiguousarray(values, np.int64), is_null
    return np.ascontiguousarray(values, np.float64 if values.dtype.kind == "f" else None)


def _write_file(excerpt: Excerpt, path: Path, separator: str) -> None:
    with path.open("wb") as file:
        file.writelines(separated(excerpt, separator, _never_a_formula))


def _never_a_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
