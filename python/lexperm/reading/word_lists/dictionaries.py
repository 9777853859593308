"""Named categories of words or queries: from a dict, a list, a table or LIWC's .dic."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from lexperm._base.wording import some_of
from lexperm.reading.files.file import Opener
from lexperm.reading.files.input import Input
from lexperm.reading.files.listing import one_file
from lexperm.reading.formats.grid import Clues, unnamed
from lexperm.reading.formats.registry import TABLE_FORMATS
from lexperm.reading.formats.tables import read_table
from lexperm.reading.labels import Labels
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading
from lexperm.reading.word_lists.rows import is_named

Entries = str | Iterable[str]
Categories = Mapping[str, Entries] | Iterable[str] | str | os.PathLike[str]
"""Categories by name, queries that are each a category of their own, or a file of either."""

_ENTRY_HEADINGS = ("word", "entry", "entrie", "term", "dicterm", "query", "querie", "pattern")
_CATEGORY_HEADINGS = ("category", "categorie", "feature")
_MARKS = {"x": True, "1": True, "1.0": True, "true": True, "yes": True}
_MARKS |= {"": False, "0": False, "0.0": False, "false": False, "no": False}
_LAYOUTS = (
    "head its columns 'word' and 'category', or give each category a column with its name on top"
)
_DIC_CATEGORY = re.compile(r"(\d+)\s+(.+?)(?:\s+\(.*\))?")
_DIC_ENTRY = re.compile(r"(.+?)((?:\s+\d+)+)")
_DIC_CONDITION = re.compile(r"\(\w[^()]*\)|<\w+>")
_EMOTICON = re.compile(r"[:;=<>^]")
_SIGN = re.compile(r"[?+|(){}\[\]\\_/]")


@dataclass(frozen=True, eq=False, repr=False)
class Dictionary(Mapping[str, tuple[str, ...]]):
    """The distinct entries of each category. It holds no path that a saved file would show."""

    _entries: Mapping[str, tuple[str, ...]]
    files: tuple[str, ...] = ()
    """The absolute paths that it was read from."""
    notes: tuple[str, ...] = ()
    noun: str = "feature"
    """What sentences call a category."""

    @classmethod
    def of(cls, given: Categories, option: str = "features") -> Dictionary:
        """What a user gave for this option, checked."""
        if isinstance(given, Dictionary):
            return given
        if isinstance(given, str | os.PathLike):
            return cls._read(given, option)
        if isinstance(given, Mapping):
            pairs = [
                (name, _queries(entries, f"{option}[{name!r}]")) for name, entries in given.items()
            ]
        else:
            pairs = [(query, (query,)) for query in _queries(given, option)]
        if not pairs:
            raise ValueError(f"{option} is empty")
        for name, _ in pairs:
            if not isinstance(name, str) or not name.strip():
                raise ValueError(f"the name of a category must be some text, not {name!r:.60}")
        return cls(dict(pairs))

    @classmethod
    def joined(cls, parts: Sequence[Dictionary]) -> Dictionary:
        """The categories of all the parts, which must agree wherever they share a name."""
        entries: dict[str, tuple[str, ...]] = {}
        for name, own in (pair for part in parts for pair in part.items()):
            if entries.setdefault(name, own) != own:
                raise ValueError(f"two different categories are called {name!r}")
        files = tuple(file for part in parts for file in part.files)
        return cls(entries, files, tuple(note for part in parts for note in part.notes))

    @classmethod
    def _read(cls, path: str | os.PathLike[str], option: str) -> Dictionary:
        if not Path(os.path.expanduser(path)).is_file():  # noqa: PTH111
            raise FileNotFoundError(
                f"there is no file {os.fspath(path)!r}; to give {option} as words or queries, "
                "put them in a list"
            )
        file, notes = one_file(path), Notes()
        if file.name.lower().endswith(".dicx"):
            file = file._replace(format="csv")
        with Opener() as opener:
            found = _categories(Input(file, Reading(), opener, notes))
        return replace(cls.of(found, file.name), files=(file.path,), notes=notes.sentences())

    def __getitem__(self, name: str) -> tuple[str, ...]:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<Dictionary: {some_of(self)}>"


def _queries(given: object, owner: str) -> tuple[str, ...]:
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise ValueError(f"{owner} must be a list of words or queries, not {given!r:.60}")
    queries = [given] if isinstance(given, str) else list(given)
    for query in queries:
        if not isinstance(query, str) or not query.strip():
            raise ValueError(f"{owner} must hold words or queries, but has {query!r:.60}")
    # A set's order changes from run to run.
    ordered = sorted(queries) if isinstance(given, set | frozenset) else queries
    return tuple(dict.fromkeys(query.strip() for query in ordered))


def _categories(source: Input) -> Categories:
    name, format = source.file.name, source.file.format
    if format == "json":
        try:
            found = json.loads("".join(source.blocks()), object_pairs_hook=partial(_once, name))
        except json.JSONDecodeError as error:
            raise source.error(error.lineno, f"this is not JSON ({error.msg})") from None
        return found if isinstance(found, dict | list) else [found]
    if format in TABLE_FORMATS:
        return _of_table(source)
    lines = [(n, line.strip()) for n, line in enumerate(source.lines(), 1) if line.strip()]
    if name.lower().endswith(".dic") or (lines and lines[0][1] == "%"):
        return _of_dic(source, lines)
    for number, line in lines:
        if "\t" in line:
            raise source.error(number, "a list has one query on a line; save a table as .tsv")
    return [line for _, line in lines]


def _once(file: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON itself would keep only the last of two categories with one name."""
    found: dict[str, Any] = {}
    for name, entries in pairs:
        if found.setdefault(name, entries) != entries:
            raise ValueError(f"two different categories of {file} are called {name!r}")
    return found


def _of_table(source: Input) -> Categories:
    numbers, cells = read_table(source, Clues([*_ENTRY_HEADINGS, *_CATEGORY_HEADINGS]))
    table = {name: list(map(_text, column)) for name, column in cells.items()}
    headless = [name for place, name in enumerate(table, 1) if name == unnamed(place)]
    for name in headless:
        # Spreadsheets leave empty columns, and R and pandas number the rows in the first.
        if not any(table[name]) or (name == unnamed(1) and all(map(str.isdecimal, table[name]))):
            del table[name]
    entries, categories = (
        next((name for name in table if is_named([name], headings)), None)
        for headings in (_ENTRY_HEADINGS, _CATEGORY_HEADINGS)
    )
    if categories is None and (left := [name for name in headless if name in table]):
        raise ValueError(f"{left[0]} of {source.file.name} has no heading; {_LAYOUTS}")
    if entries is None:
        return _of_columns(source.file.name, table)
    words, found = table.pop(entries), dict[str, list[str]]()
    if categories is not None:
        labels = Labels(f"the categories of {source.file.name}", table.pop(categories))
        labels.note_spellings(source.notes)
        for number, word, name in zip(numbers, words, labels.cells(), strict=True):
            if not (word and name):
                raise source.error(number, "each row needs a word and its category")
            found.setdefault(name, []).append(word)
        for name, column in table.items():
            if all(cell.lower() in _MARKS for cell in column) and any(column):
                raise ValueError(
                    f"{source.file.name} has the further column {name!r}, which may say that some "
                    "rows do not count; remove those rows, and that column"
                )
            source.notes.add(f"Columns of {source.file.name} that were not used", name)
        return found
    for name, marks in table.items():
        for number, word, mark in zip(numbers, words, marks, strict=True):
            if (is_member := _MARKS.get(mark.lower())) is None:
                raise source.error(
                    number,
                    f"expected X, 1, 0 or nothing under {name!r}, not {mark!r:.60}; words have no "
                    "weights, and a column of categories must be headed 'category'",
                )
            found.setdefault(name, []).extend([word] * is_member)
    return found or list(filter(None, words))


def _of_columns(file: str, table: dict[str, list[str]]) -> Categories:
    """A column for each category. One that mostly repeats itself holds no list of words."""
    columns = {name: list(filter(None, cells)) for name, cells in table.items()}
    if len(columns) < 2:
        raise ValueError(
            f"{file} has one column, which could be a list or a category; head it 'word' to test "
            "each entry, or add a column 'category'"
        )
    for name, cells in columns.items():
        if len(cells) > 1 and 2 * len({name, *cells}) <= len(cells) + 1:
            raise ValueError(f"the column {name!r} of {file} is no list of words; {_LAYOUTS}")
    return columns


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _of_dic(source: Input, lines: list[tuple[int, str]]) -> Categories:
    """Between two lines with %, numbered categories; then each entry with its numbers."""
    marks = [place for place, (_, line) in enumerate(lines) if line == "%"]
    if len(marks) < 2 or marks[0]:
        raise ValueError(
            f"{source.file.name} is not in LIWC's format, which starts with a line that has only "
            "%, the numbered categories, and another such line"
        )
    names: dict[int, str] = {}
    for number, line in lines[1 : marks[1]]:
        if not (category := _DIC_CATEGORY.fullmatch(line)):
            raise source.error(number, f"expected a number and a category, not {line!r:.60}")
        if int(category[1]) in names or category[2] in names.values():
            raise source.error(number, "an earlier category has this number or name")
        names[int(category[1])] = category[2]
    found: dict[str, list[str]] = {name: [] for name in names.values()}
    for number, line in lines[marks[1] + 1 :]:
        if _DIC_CONDITION.search(line):
            topic = f"Entries of {source.file.name} that were left out for having a condition"
            source.notes.add(topic, repr(line.partition("\t")[0]))
            continue
        word, tab, codes = line.partition("\t")
        if not tab and (entry := _DIC_ENTRY.fullmatch(line)):
            word, codes = entry.groups()
        if not codes or not all(map(str.isdecimal, codes.split())):
            raise source.error(number, f"expected an entry and its numbers, not {line!r:.60}")
        for code in map(int, codes.split()):
            if code not in names:
                raise source.error(number, f"no category has the number {code}")
            found[names[code]].append(_as_query(word.strip()))
    return found


def _as_query(entry: str) -> str:
    """In a .dic only * is special. The emoticon :p must not be read as the word p."""
    if _EMOTICON.search(entry):
        return "/" + re.escape(entry).replace("/", r"\/").replace(r"\*", ".*") + "/"
    return _SIGN.sub(r"\\\g<0>", entry)
