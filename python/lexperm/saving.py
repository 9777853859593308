"""Writes results to files, and never leaves half a file over a good one."""

from __future__ import annotations

import csv
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from lexperm.result import Columns, Result

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_ROWS_AT_ONCE = 50_000


def check_destination(path: str | os.PathLike[str]) -> Path:
    """The path, or the error that saving to it would give. Call it before long work."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in _SEPARATORS:
        raise ValueError(f"cannot save {path}: its extension must be {' or '.join(_SEPARATORS)}")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot save {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise IsADirectoryError(f"cannot save {path}: it is a folder")
    return path


def save(result: Result, path: str | os.PathLike[str]) -> None:
    path = check_destination(path)
    with _replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        write_separated(result.columns, file, _SEPARATORS[path.suffix.lower()])


def write_separated(columns: Columns, file: TextIO, separator: str) -> None:
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerow(columns)
    for start in range(0, len(next(iter(columns.values()))), _ROWS_AT_ONCE):
        cells = [_cells(values[start : start + _ROWS_AT_ONCE]) for values in columns.values()]
        writer.writerows(zip(*cells, strict=True))


def _cells(values: NDArray[Any]) -> list[Any]:
    if values.dtype.kind == "f":
        return [None if value != value else value for value in values.tolist()]
    return list(values.tolist())


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A draft beside `path`, which takes its place only once it is complete."""
    path = path.resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
