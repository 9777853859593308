"""Which files a path, a glob or a list of them stands for."""

import gc
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lexperm._base.wording import some_of
from lexperm.reading.files.file import COMPRESSIONS, File, Opener
from lexperm.reading.files.finding import REPEATED, Found, Search, each_once
from lexperm.reading.files.input import Input
from lexperm.reading.formats import categories
from lexperm.reading.formats.registry import BY_EXTENSION, TABLE_FORMATS
from lexperm.reading.metadata.names import name_pattern
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading

PathLike = str | os.PathLike[str]
Source = PathLike | Iterable[PathLike]

#: A file's name, the file, its extension and the format that this stands for.
_Candidate = tuple[str, Found, str, str | None]

# In small letters, the later ones could be the titles of texts.
_ABOUT = re.compile(
    r"(?i:read[ _-]?me|licen[cs]e|copying|stop_?words)(\.\w+)?"
    r"|(CONTENTS|CITATION|MANIFEST|AUTHORS|NOTICE|COPYRIGHT|CHANGELOG|CHANGES)(\.(?i:txt|md))?"
)
_PAGED_FORMATS = ("docx", "pdf")


@dataclass
class Listing:
    """The files of a corpus in sorted path order, and what else was found among them."""

    #: A short label for the corpus.
    name: str
    files: list[File] = field(default_factory=list)
    #: Tables beside the texts, which may hold their metadata.
    tables: list[File] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)
    #: The paths and globs that were given, made absolute.
    sources: list[str] = field(default_factory=list)
    #: The stop list and the lemma list.
    lists: list[File] = field(default_factory=list)

    def take_out(self, file: File) -> None:
        """Leave out a file that serves another purpose."""
        for files in (self.files, self.tables):
            files[:] = [listed for listed in files if not _is_same(listed, file)]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A listing makes many objects and no cycles, and seeking those took a fifth of its time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_collecting()
def list_files(source: Source, reading: Reading, threads: int | None = 1) -> Listing:
    """Find the files of a corpus, or raise an error if there are none."""
    paths = _paths(source)
    search = Search(paths, threads)
    root = _common_folder(search.roots)
    listing = Listing(_label(paths[0], search.roots[0]) if len(paths) == 1 else "")
    listing.sources = [os.path.abspath(Path(path).expanduser()) for path in paths]  # noqa: PTH100
    for topic, path in sorted(search.skipped):
        listing.notes.add(topic, _name_below(root, path))
    named = [(_name_below(root, item.full_path), item) for item in search.found]
    # A folder comes before any name that merely starts like it.
    named.sort(key=lambda pair: pair[0].replace("/", "\0"))
    _choose(_told_apart(named, listing.notes), reading, listing)
    if not listing.files:
        raise no_texts(", ".join(paths), listing.notes)
    if reading.name_pattern is not None:
        _check_names(listing, reading.name_pattern)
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


def _is_same(first: File, second: File) -> bool:
    is_alike = (first.size, first.member) == (second.size, second.member)
    return is_alike and Path(first.path).samefile(second.path)


def _check_names(listing: Listing, pattern: str) -> None:
    fields = name_pattern(pattern).fields
    unfit = [file.name for file in listing.files if not fields(file.full_path)]
    if len(unfit) == len(listing.files):
        raise ValueError(f"name_pattern={pattern!r} fits none of the files {some_of(unfit, 3)}")
    for name in unfit:
        listing.notes.add(f"Names that do not fit {pattern!r}, and so give no metadata", name)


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


def _told_apart(named: list[tuple[str, Found]], notes: Notes) -> list[tuple[str, Found]]:
    """The files, with a number in the name of each that looks like an earlier one's."""
    taken = {name for name, _ in named}
    if len(taken) == len(named):
        return named
    distinctly = []
    numbers: dict[str, int] = {}
    for name, item in named:
        distinct = name
        while name in numbers and distinct in taken:
            numbers[name] += 1
            distinct = f"{stem(name)} ({numbers[name]}){name.removeprefix(stem(name))}"
        if numbers.setdefault(name, 1) > 1:
            taken.add(distinct)
            notes.add("Files with the same name were numbered", distinct)
        distinctly.append((distinct, item))
    return distinctly


def _file(item: Found, name: str, kind: str | None, asked: str | None = None) -> File:
    format, is_doubtful = asked or kind or "text", not item.is_named and kind is None
    return File(name, item.path, item.member, format, item.size, item.modified_ns, is_doubtful)


def _choose(found: list[tuple[str, Found]], reading: Reading, listing: Listing) -> None:
    """Sort what was found into texts, metadata tables and the rest."""
    candidates: list[_Candidate] = []
    for name, item in found:
        extension = _extension(name)
        kind = BY_EXTENSION.get(extension)
        if not item.is_named and _ABOUT.fullmatch(_base(name)):
            listing.notes.add("Skipped as notes about the corpus", name)
        elif (
            not item.is_named
            and is_called_categories(name)
            and lists_categories(
                table := _file(item, name, categories.FORMAT), (n for n, _ in found)
            )
        ):
            _add_table(table, listing)
        elif not item.is_named and kind in TABLE_FORMATS and is_called_metadata(name):
            _add_table(_file(item, name, kind), listing)
        else:
            candidates.append((name, item, extension, kind))
    wants_tables = reading.text is not None or reading.format in TABLE_FORMATS
    if reading.format not in _PAGED_FORMATS:
        candidates = _without_papers(candidates, listing.notes)
    kinds = {kind for _, _, _, kind in candidates}
    has_texts = not kinds <= {None, *TABLE_FORMATS}
    reads_tables = kinds <= TABLE_FORMATS or (wants_tables and not kinds.isdisjoint(TABLE_FORMATS))
    texts = []
    for candidate in candidates:
        name, item, extension, kind = candidate
        is_table = kind in TABLE_FORMATS
        is_other_type = extension and kind is None and has_texts and reading.format is None
        if item.is_named or (is_table == reads_tables and not is_other_type):
            texts.append(candidate)
        elif is_table and kind != "json":
            _add_table(_file(item, name, kind), listing)
        else:
            listing.notes.add("Skipped as files of other types", name)
    are_first = each_once([item for _, item, _, _ in texts])
    for (name, item, _, kind), is_first in zip(texts, are_first, strict=True):
        if is_first:
            listing.files.append(_file(item, name, kind, reading.format))
        else:
            listing.notes.add(REPEATED, name)
    if len(formats := {file.format for file in listing.files}) > 1:
        listing.notes.add("Files of several formats were read", ", ".join(sorted(formats)))


def _without_papers(candidates: list[_Candidate], notes: Notes) -> list[_Candidate]:
    """Among more texts of other kinds, a Word or PDF file is a manual, or the source of one."""
    paged = [
        name for name, item, _, kind in candidates if kind in _PAGED_FORMATS and not item.is_named
    ]
    if not paged:
        return candidates
    texts = [
        stem(name)
        for name, _, extension, kind in candidates
        if (kind or not extension) and kind not in (*_PAGED_FORMATS, *TABLE_FORMATS)
    ]
    converted = set(texts)
    skipped = {name: None for name in paged if len(paged) < len(texts) or stem(name) in converted}
    for name in skipped:
        notes.add("Skipped as Word or PDF files beside texts; name them to have them read", name)
    return [candidate for candidate in candidates if candidate[0] not in skipped]


def lists_categories(file: File, names: Iterable[str]) -> bool:
    """Whether lines start with the names of files, unlike those of a story about cats."""
    with Opener() as opener:
        try:
            rows = categories.read_rows(Input(file, Reading(), opener, Notes()))
        except ValueError:
            return False
    firsts = {_base(cells[0]) for cells in rows if len(cells) > 1}
    others = {_base(name) for name in names if name != file.name}
    named = firsts & (others | set(map(stem, others)))
    return len(named) > min(len(firsts), len(others)) / 2


def _add_table(table: File, listing: Listing) -> None:
    listing.tables.append(table)
    listing.notes.add("Taken as metadata, not as text", table.name)


def is_called_metadata(name: str) -> bool:
    """Whether a table's name says that it describes the texts."""
    return stem(_base(name)).lower() == "metadata"


def is_called_categories(name: str) -> bool:
    """Whether a file has the name of a list of categories."""
    return name.endswith(("cats.txt", "categories.txt"))


def stem(name: str) -> str:
    """A file's name without its extension and compression."""
    extension = _extension(name)
    return name[: name.lower().rindex(f".{extension}")] if extension else name


def _extension(name: str) -> str:
    """The extension below any compression, or "" if it looks like none, as in "Mr. Smith"."""
    rest, dot, last = name.lower().rpartition(".")
    if last in COMPRESSIONS:
        _, dot, last = rest.rpartition(".")
    return last if dot and last.isalnum() and not last.isdigit() else ""


def _base(name: str) -> str:
    return name.rpartition("/")[2]


def _common_folder(roots: list[str]) -> str:
    try:
        return os.path.commonpath(roots)
    except ValueError:  # They are on different drives.
        return ""


def _name_below(root: str, path: str) -> str:
    name = path.removeprefix(root).replace(os.sep, "/").lstrip("/")
    if name.isascii():
        return name
    stored = name.encode(errors=sys.getfilesystemencodeerrors())
    # macOS decomposes accents in names, and old names need not be Unicode at all.
    return unicodedata.normalize("NFC", stored.decode(errors="backslashreplace"))


def _label(path: str, root: str) -> str:
    if Path(path).is_file():
        return stem(_name_below("", Path(path).name))
    return _name_below("", Path(root).name)
