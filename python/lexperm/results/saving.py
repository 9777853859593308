"""Saves a result in the format that a path names, and never leaves half a file over a good one."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lexperm.results.writers import Excerpt

if TYPE_CHECKING:
    from lexperm.results.result import Result

# A format's module is imported only when it is used.
_WRITERS = {
    ".csv": ("results.writers.separated", "write_csv"),
    ".tsv": ("results.writers.separated", "write_tsv"),
    ".json": ("results.writers.records", "write_json"),
    ".parquet": ("results.writers.records", "write_parquet"),
    ".xlsx": ("results.writers.workbook", "write_xlsx"),
    ".md": ("results.writers.typeset", "write_markdown"),
    ".tex": ("results.writers.typeset", "write_latex"),
    ".html": ("report.page", "write_report"),
}


def check_destination(path: str | os.PathLike[str], extensions: Collection[str] = _WRITERS) -> Path:
    """The path, or the error that saving to it would give. Call it before long work."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in extensions:
        raise ValueError(f"cannot save {path}: its extension must be one of {' '.join(extensions)}")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot save {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise IsADirectoryError(f"cannot save {path}: it is a folder")
    if not os.access(path.resolve().parent, os.W_OK) or (
        path.exists() and not os.access(path, os.W_OK)
    ):
        raise PermissionError(f"cannot save {path}: it or its folder is read-only")
    return path


def save(
    result: Result,
    path: str | os.PathLike[str],
    *,
    head: int | None = None,
    select: Sequence[str] | None = None,
) -> None:
    path = check_destination(path)
    excerpt = Excerpt.of(result, head, select)
    module, function = _WRITERS[path.suffix.lower()]
    with replacing(path) as draft:
        getattr(import_module(f"lexperm.{module}"), function)(excerpt, draft)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside `path`, which takes its place only once it is complete."""
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}{path.suffix.lower()}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        # The draft's name would mean nothing to the user.
        raise type(error)(f"cannot save {path}: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)
