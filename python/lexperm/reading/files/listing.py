"""Which files a path, a glob or a list of them stands for. Nothing is read here."""

from __future__ import annotations

import errno
import glob
import os
import re
import stat
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexperm.reading.files.file import COMPRESSIONS, File, open_zip
from lexperm.reading.formats.registry import BY_EXTENSION, TABLE_FORMATS
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading

PathLike = str | os.PathLike[str]
Source = PathLike | Iterable[PathLike]

_SYSTEM = re.compile(
    r"(?i)\..*|~\$.*|.*~|#.*#|__MACOSX|__pycache__|thumbs\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN"
)
_ABOUT = re.compile(r"(?i)(read[ _-]?me|licen[cs]e|copying)(\.\w+)?")


@dataclass
class Listing:
    """The files of a corpus in sorted path order, and what else was found among them."""

    #: A short label for the corpus.
    name: str
    files: list[File] = field(default_factory=list)
    #: Tables beside the texts, which may hold their metadata.
    tables: list[File] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)


class _Found(NamedTuple):
    path: str
    member: str | None
    size: int
    modified_ns: int
    #: The user named this very file, and so it is never skipped.
    is_named: bool

    @property
    def full_path(self) -> str:
        return self.path if self.member is None else f"{self.path}{os.sep}{self.member}"

    def file(self, name: str, kind: str | None, asked: str | None = None) -> File:
        is_doubtful = not self.is_named and kind is None
        format = asked or kind or "text"
        return File(name, self.path, self.member, format, self.size, self.modified_ns, is_doubtful)


def list_files(source: Source, reading: Reading) -> Listing:
    """Find the files of a corpus, or raise an error if there are none."""
    paths = _paths(source)
    roots = []
    skipped: list[tuple[str, str]] = []
    found: dict[str, _Found] = {}
    for path in paths:
        root, matches = _expand(path)
        roots.append(root)
        for match, is_named in matches:
            found |= {item.full_path: item for item in _find(match, is_named, skipped)}
    root = _common_folder(roots)
    listing = Listing(_label(paths[0], roots[0]) if len(paths) == 1 else "")
    for topic, path in sorted(skipped):
        listing.notes.add(topic, _name_below(root, path))
    named = {_name_below(root, path): item for path, item in found.items()}
    _choose(sorted(named.items(), key=lambda pair: pair[0].split("/")), reading, listing)
    if not listing.files:
        raise no_texts(", ".join(paths), listing.notes)
    return listing


def one_file(path: PathLike) -> File:
    """The file that a path names, or the only one in its folder or archive."""
    file, *others = list_files(path, Reading()).files
    if others:
        raise ValueError(f"{path} must be one file, but it stands for {len(others) + 1:,}")
    return file


def no_texts(name: str, notes: Notes) -> ValueError:
    """The error for a source that came to nothing, with what was skipped."""
    return ValueError(" ".join([f"found no texts in {name}.", *notes.sentences()]))


def _paths(source: Source) -> list[str]:
    items = (
        list(source) if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    )
    for item in items:
        if not isinstance(item, str | os.PathLike) or not os.fspath(item):
            raise ValueError(
                f"expected a file, a folder, a glob or a list of these, not {item!r:.60}"
            )
    if not items:
        raise ValueError("the list of files is empty")
    return [os.fspath(item) for item in items]


def _expand(path: str) -> tuple[str, list[tuple[str, bool]]]:
    """The folder that names are relative to, and each match with whether it was named in full."""
    full = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (links keep their names)
    if os.path.lexists(full):
        is_container = full.is_dir() or _is_zip(full.name)
        return str(full if is_container else full.parent), [(str(full), True)]
    matches = glob.glob(os.path.expanduser(path), recursive=True)  # noqa: PTH111, PTH207
    if not matches:
        raise FileNotFoundError(errno.ENOENT, "No such file or folder", path)
    root = next(parent for parent in full.parents if parent.is_dir())
    return str(root), [(os.path.abspath(match), False) for match in matches]  # noqa: PTH100


def _find(path: str, is_named: bool, skipped: list[tuple[str, str]]) -> Iterator[_Found]:
    pending, seen = [(path, is_named)], set()
    while pending:
        path, is_named = pending.pop()
        name = path.rpartition(os.sep)[2]
        if not is_named and _SYSTEM.fullmatch(name):
            skipped.append(("Skipped as hidden or system files", path))
            continue
        status = os.stat(path)  # noqa: PTH116 (pathlib would double the time for small files)
        if stat.S_ISDIR(status.st_mode):
            # A link may lead to a folder twice, or back to one of its parents.
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                children = sorted(os.listdir(path), reverse=True)  # noqa: PTH208
                pending += [(f"{path.rstrip(os.sep)}{os.sep}{child}", False) for child in children]
        elif _is_zip(name):
            yield from _members(path, status.st_mtime_ns, skipped)
        elif is_named or stat.S_ISREG(status.st_mode):
            yield _Found(path, None, status.st_size, status.st_mtime_ns, is_named)
        else:
            skipped.append(("Skipped as hidden or system files", path))


def _members(path: str, modified_ns: int, skipped: list[tuple[str, str]]) -> Iterator[_Found]:
    with open_zip(path, path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
    for member in members:
        found = _Found(path, member.filename, member.file_size, modified_ns, is_named=False)
        parts = [part for part in re.split(r"[/\\]", member.filename) if part != "."]
        if any(map(_SYSTEM.fullmatch, parts)):
            skipped.append(("Skipped as hidden or system files", found.full_path))
        elif member.filename.rpartition(".")[2].lower() in ("zip", *COMPRESSIONS):
            raise ValueError(f"{found.full_path} is an archive in an archive; unpack {path} first")
        else:
            yield found


def _choose(found: list[tuple[str, _Found]], reading: Reading, listing: Listing) -> None:
    """Sort what was found into texts, metadata tables and the rest."""
    candidates = []
    for name, item in found:
        extension = _extension(name)
        kind = BY_EXTENSION.get(extension)
        if not item.is_named and _ABOUT.fullmatch(_base(name)):
            listing.notes.add("Skipped as notes about the corpus", name)
        elif not item.is_named and kind in TABLE_FORMATS and is_called_metadata(name):
            _add_table(item.file(name, kind), listing)
        else:
            candidates.append((name, item, extension, kind))
    kinds = {kind for *_, kind in candidates}
    has_texts = not kinds <= {None, *TABLE_FORMATS}
    wants_tables = reading.text is not None or reading.format in TABLE_FORMATS
    reads_tables = kinds <= TABLE_FORMATS or (wants_tables and not kinds.isdisjoint(TABLE_FORMATS))
    for name, item, extension, kind in candidates:
        is_table = kind in TABLE_FORMATS
        is_other_type = extension and kind is None and has_texts and reading.format is None
        if item.is_named or (is_table == reads_tables and not is_other_type):
            listing.files.append(item.file(name, kind, reading.format))
        elif is_table and kind != "json":
            _add_table(item.file(name, kind), listing)
        else:
            listing.notes.add("Skipped as files of other types", name)
    if len(formats := {file.format for file in listing.files}) > 1:
        listing.notes.add("Files of several formats were read", ", ".join(sorted(formats)))


def _add_table(table: File, listing: Listing) -> None:
    listing.tables.append(table)
    listing.notes.add("Taken as metadata, not as text", table.name)


def is_called_metadata(name: str) -> bool:
    """Whether a table's name says that it describes the texts."""
    return stem(_base(name)).lower() == "metadata"


def stem(name: str) -> str:
    """A file's name without its extension and compression."""
    extension = _extension(name)
    return name[: name.lower().rindex(f".{extension}")] if extension else name


def _extension(name: str) -> str:
    """The extension below any compression, or "" if it looks like none, as in "Mr. Smith"."""
    parts = _base(name).lower().split(".")
    if len(parts) > 1 and parts[-1] in COMPRESSIONS:
        parts.pop()
    is_extension = len(parts) > 1 and parts[-1].isalnum() and not parts[-1].isdigit()
    return parts[-1] if is_extension else ""


def _base(name: str) -> str:
    return name.rpartition("/")[2]


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _common_folder(roots: list[str]) -> str:
    try:
        return os.path.commonpath(roots)
    except ValueError:  # They are on different drives.
        return ""


def _name_below(root: str, path: str) -> str:
    name = path.removeprefix(root).replace(os.sep, "/").lstrip("/")
    # macOS decomposes accents in names, and old names need not be Unicode at all.
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _label(path: str, root: str) -> str:
    if Path(path).is_file():
        return stem(_name_below("", Path(path).name))
    return _name_below("", Path(root).name)
