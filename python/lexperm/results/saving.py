"""Saves a result in the format that a path names, and never leaves half a file over a good one."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lexperm._base.termination import unwinding
from lexperm._base.wording import listing
from lexperm.results.writers import Excerpt

if TYPE_CHECKING:
    from lexperm.corpora.inputs import Inputs
    from lexperm.results.result import Result

# A format's module is imported only when it is used.
WRITERS = {
    ".csv": ("results.writers.separated", "write_csv"),
    ".tsv": ("results.writers.separated", "write_tsv"),
    ".json": ("results.writers.records", "write_json"),
    ".parquet": ("results.writers.records", "write_parquet"),
    ".xlsx": ("results.writers.workbook", "write_xlsx"),
    ".md": ("results.writers.markdown", "write_markdown"),
    ".tex": ("results.writers.latex", "write_latex"),
    ".docx": ("results.writers.word", "write_docx"),
    ".html": ("report.page", "write_report"),
}
FOR_PAPERS = (".md", ".tex", ".docx")
_FOR_PEOPLE = (*FOR_PAPERS, ".xlsx", ".html")


def check_destination(
    path: str | os.PathLike[str], extensions: Collection[str], inputs: Inputs | None = None
) -> Path:
    """The path, or the error that saving to it would give. Call it before long work."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises for an unknown user)
    if path.suffix.lower() not in extensions:
        raise ValueError(f"cannot save {path}: its extension must be one of {' '.join(extensions)}")
    with _naming(path):
        try:
            mode = path.stat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            mode = stat.S_IFREG
        folder = path.resolve().parent
        if not folder.is_dir():
            raise FileNotFoundError(
                f"there is no folder {folder if path.is_symlink() else path.parent}"
            )
        if stat.S_ISDIR(mode):
            raise IsADirectoryError("it is a folder")
        if not stat.S_ISREG(mode):
            raise OSError("it is a pipe or a device, and not a file")
        if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
            raise PermissionError("it or its folder is read-only")
        if inputs is not None:
            inputs.check_apart(path)
    return path


def save(
    result: Result,
    path: str | os.PathLike[str],
    *,
    head: int | None = None,
    top: int | None = None,
    select: Sequence[str] | None = None,
) -> None:
    path = check_destination(path, WRITERS, result.inputs)
    if top is not None and path.suffix.lower() not in FOR_PAPERS:
        raise ValueError(
            f"top is for the blocks of {listing(FOR_PAPERS)} tables; head keeps the first rows of "
            f"{path.name}"
        )
    is_for_people = path.suffix.lower() in _FOR_PEOPLE
    excerpt = Excerpt.of(result.for_people() if is_for_people else result, head, select, top)
    module, function = WRITERS[path.suffix.lower()]
    with replacing(path) as draft:
        getattr(import_module(f"lexperm.{module}"), function)(excerpt, draft)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside `path`, which takes its place only once it is complete."""
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}{path.suffix.lower()}")
    with unwinding(), _naming(path):
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Let errors name the user's path, and not a draft or nothing at all."""
    try:
        yield
    except OSError as error:
        raise type(error)(f"cannot save {path}: {error.strerror or error}") from error
    except ValueError as error:
        raise ValueError(f"cannot save {path}: {error}") from error
