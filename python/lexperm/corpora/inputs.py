"""The files that a corpus came from, so that no result is saved over them or among them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lexperm.reading.files.listing import Listing


@dataclass(frozen=True, repr=False)
class Inputs:
    """Absolute paths, which never go into a saved file."""

    files: Sequence[str] = ()
    searched: Sequence[str] = ()
    """The folders and globs in which files were sought."""

    @classmethod
    def of(cls, listing: Listing, *others: str) -> Inputs:
        read = listing.files + listing.tables + listing.lists
        files = dict.fromkeys([*(file.path for file in read), *others])
        return cls(tuple(files), tuple(path for path in listing.sources if path not in files))

    @classmethod
    def join(cls, several: Iterable[Inputs]) -> Inputs:
        """Each path once. Sub-corpora share one record, which is looked at once too."""
        distinct = {id(inputs): inputs for inputs in several}.values()
        return cls(
            tuple({path: None for inputs in distinct for path in inputs.files}),
            tuple({path: None for inputs in distinct for path in inputs.searched}),
        )

    def check_apart(self, path: Path) -> None:
        """Refuse a path that leads to one of the files, or that the next search would find."""
        if (identity := _identity(path)) and identity in map(_identity, self.files):
            raise ValueError(
                "that would replace a file that the analysis reads; choose another name"
            )
        for spelling in self._spellings(path) if self.searched else ():
            for pattern in self.searched:
                if _is_within(spelling.parts, Path(pattern).parts):
                    raise ValueError(
                        f"it could be read as part of {pattern} the next time; save it elsewhere"
                    )

    def _spellings(self, path: Path) -> Iterator[Path]:
        """The ways to a path from the folders that were read, which links may make several."""
        below = [
            (_identity(folder), way.relative_to(folder))
            for way in {path.absolute(), path.parent.resolve() / path.name, path.resolve()}
            for folder in way.parents
        ]
        folders = {os.path.dirname(file) for file in self.files}  # noqa: PTH120 (for speed)
        folders |= {str(up) for each in self.searched for up in (each, *Path(each).parents)}
        for folder in folders:
            identity = _identity(folder)
            for other, rest in below:
                if identity and identity == other and ".." not in rest.parts:
                    yield folder / rest


def _identity(path: str | Path) -> tuple[int, int | str] | None:
    """What all names of a file or folder share, or None if it is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    # Some network drives number no files.
    return status.st_dev, status.st_ino or os.path.normcase(os.path.realpath(path))


def _is_within(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    """Whether a path, or a folder above it, matches a glob."""
    if not pattern or not parts:
        return not pattern
    if pattern[0] == "**":
        return _is_within(parts, pattern[1:]) or _is_within(parts[1:], pattern)
    is_match = parts[0] == pattern[0] or fnmatch(parts[0], pattern[0])
    return is_match and _is_within(parts[1:], pattern[1:])
