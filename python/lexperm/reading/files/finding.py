"""Follows paths and globs through folders, links and zip archives. Each folder is entered once."""

import errno
import glob
import os
import re
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.reading.files.file import COMPRESSIONS, Member, open_zip

_SYSTEM = re.compile(
    r"(?i)\..*|~\$.*|.*~|#.*#|__MACOSX|__pycache__|thumbs\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN"
)
_SLASH = f"[/{re.escape(os.sep)}]"
_ANY_FOLDERS = re.compile(rf"(?:^|(?<={_SLASH}))\*\*(?:{_SLASH}+|$)")
_FILES_AT_ONCE = 1 << 13
_HIDDEN = "Skipped as hidden or system files"
_LOOP = "Skipped as links that lead in a circle"
REPEATED = "Skipped as further names of what was read once"


class Found(NamedTuple):
    """A file, by one of the paths that lead to it."""

    path: str
    member: Member | None
    size: int
    modified_ns: int
    device: int
    inode: int
    #: The user named this very file, and so it is never skipped.
    is_named: bool

    @property
    def full_path(self) -> str:
        return self.path if self.member is None else f"{self.path}{os.sep}{self.member.name}"

    @property
    def identity(self) -> object:
        """What all paths to the file share. Some network drives do not number their files."""
        return self.device, self.inode or os.path.realpath(self.path), self.member


class Search:
    """What some paths stand for."""

    def __init__(self, paths: Iterable[str], threads: int | None) -> None:
        #: For each path, the folder or archive that names are relative to.
        self.roots: list[str] = []
        #: Each reason to skip something, with its path.
        self.skipped: set[tuple[str, str]] = set()
        self._named: set[str] = set()
        # Unlike a set, this keeps the order of the walk, which is nearly the sorted one.
        folders, files = [], dict[str, None]()
        for match in [match for path in paths for match in self._expand(path)]:
            if os.path.isdir(match):  # noqa: PTH112
                folders.append(match)
            else:
                files[match] = None
        for _, inside in self._walk(folders):
            files |= dict.fromkeys(inside)
        self.found: list[Found] = []
        ordered, workers = sorted(files), Workers(None, threads)
        for start in range(0, len(ordered), _FILES_AT_ONCE):
            some = ordered[start : start + _FILES_AT_ONCE]
            for path, status in zip(some, _core.statuses(some, workers), strict=True):
                if status is None or self._is_hidden(path) or _is_zip(path):
                    self.found += self._open(path)
                else:
                    self.found.append(Found(path, None, *status, path in self._named))

    def _expand(self, path: str) -> list[str]:
        full = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (links keep their names)
        if os.path.lexists(full):
            self.roots.append(str(full if full.is_dir() or _is_zip(full.name) else full.parent))
            self._named.add(str(full))
            return [str(full)]
        if not (matches := list(self._glob(os.path.expanduser(path)))):  # noqa: PTH111
            raise FileNotFoundError(errno.ENOENT, "No such file or folder", path)
        self.roots.append(str(next(parent for parent in full.parents if parent.is_dir())))
        return matches

    def _glob(self, pattern: str) -> Iterator[str]:
        """The standard `**` would follow links round and round."""
        start, *rest = _ANY_FOLDERS.split(pattern, maxsplit=1)
        matches = list(map(os.path.abspath, glob.glob(start or os.curdir)))  # noqa: PTH207
        if not rest:
            yield from matches
            return
        if not any(mark in start for mark in "*?["):
            self._named.update(matches)
        for folder, _ in self._walk(matches):
            yield from self._glob(os.path.join(glob.escape(folder), rest[0] or "*"))  # noqa: PTH118

    def _walk(self, tops: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
        """Each folder with its files. Links come last, so that a folder keeps its real name."""
        pending = deque(sorted(tops, key=lambda top: (_count_links(top), top)))
        entered: dict[str, str] = {}
        while pending:
            folder = pending.popleft()
            if self._is_hidden(folder):
                self.skipped.add((_HIDDEN, folder))
            elif folder not in self._named and _leads_back(folder):
                self.skipped.add((_LOOP, folder))
            elif (real := os.path.realpath(folder)) in entered:
                if entered[real] != folder:
                    self.skipped.add((REPEATED, folder))
            else:
                entered[real], files = folder, list[str]()
                for entry in sorted(os.scandir(folder), key=attrgetter("name")):
                    if entry.is_symlink():
                        (pending if Path(entry).is_dir() else files).append(entry.path)
                    else:
                        (pending.appendleft if entry.is_dir() else files.append)(entry.path)
                yield folder, files

    def _is_hidden(self, path: str) -> bool:
        return bool(_SYSTEM.fullmatch(path, path.rfind(os.sep) + 1)) and path not in self._named

    def _open(self, path: str) -> Iterator[Found]:
        is_named = path in self._named
        if self._is_hidden(path):
            self.skipped.add((_HIDDEN, path))
            return
        try:
            status = os.stat(path)  # noqa: PTH116 (pathlib would double the time for small files)
        except OSError as error:
            if is_named or error.errno != errno.ELOOP:
                raise
            self.skipped.add((_LOOP, path))
            return
        if _is_zip(path):
            yield from self._members(path, status)
        elif is_named or stat.S_ISREG(status.st_mode):
            # On macOS, a pipe has the size of what happens to wait in it.
            size = status.st_size if stat.S_ISREG(status.st_mode) else 0
            yield Found(path, None, size, *_facts(status), is_named)
        else:
            self.skipped.add((_HIDDEN, path))

    def _members(self, path: str, status: os.stat_result) -> Iterator[Found]:
        with open_zip(path, path) as archive:
            members = archive.infolist()
        for place, info in enumerate(members):
            # Some Windows programs write backslashes.
            name = info.filename.replace("\\", "/")
            found = Found(path, Member(name, place), info.file_size, *_facts(status), False)
            if name.endswith("/"):
                continue
            if any(map(_SYSTEM.fullmatch, filter(".".__ne__, name.split("/")))):
                self.skipped.add((_HIDDEN, found.full_path))
            elif name.rpartition(".")[2].lower() in ("zip", *COMPRESSIONS):
                raise ValueError(
                    f"{found.full_path} is an archive in an archive; unpack {path} first"
                )
            else:
                yield found


def each_once(found: list[Found]) -> list[bool]:
    """Which paths to read. Of several to one file, that is the first one without a link."""
    if len(set(map(attrgetter("inode"), found))) == len(found):
        return [True] * len(found)
    places: dict[object, list[int]] = {}
    for place, file in enumerate(found):
        places.setdefault(file.identity, []).append(place)
    kept = {
        min(same, key=lambda place: _count_links(found[place].path)) if len(same) > 1 else same[0]
        for same in places.values()
    }
    return [place in kept for place in range(len(found))]


def _facts(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_mtime_ns, status.st_dev, status.st_ino


def _count_links(path: str) -> int:
    """How many links the path goes through."""
    return sum(step.is_symlink() for step in (Path(path), *Path(path).parents))


def _leads_back(folder: str) -> bool:
    """Whether this is a link to a folder above it, which would bring in the corpus's neighbours."""
    link = Path(folder)
    return link.is_symlink() and any(
        parent.resolve().is_relative_to(link.resolve()) for parent in link.parents
    )


def _is_zip(name: str) -> bool:
    return name[-4:].lower() == ".zip"
