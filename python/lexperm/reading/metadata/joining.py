"""Finds the row of a metadata table for each document, by its file's name or by its own id."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from lexperm._base.wording import some_of
from lexperm.reading.files.file import File
from lexperm.reading.files.listing import stem
from lexperm.reading.labels import key
from lexperm.reading.metadata.catalog import Catalog
from lexperm.reading.notes import Notes

#: A column with one of these in its heading is likely to name the documents.
HINTS = ("file", "path", "doc", "name", "id")
_ID_HEADING = re.compile(r"(xml|doc|document|newdoc|text)?id")
_FILE_HEADING = re.compile(r"file(name|path)?")

_Path = tuple[str, ...]
_Keys = list[str | None]
#: For each document, the rows that name it.
_RowsByDocument = list[tuple[int, ...]]


@dataclass
class Documents:
    """The documents that a table may describe, and what it may call them."""

    catalog: Catalog
    files: list[File]

    @cached_property
    def ids(self) -> dict[str, list[Any]]:
        """Their own columns that are called `id`, `doc_id` or the like."""
        names = (name for name in self.catalog.column_names if _ID_HEADING.fullmatch(_bare(name)))
        return {name: self.catalog.cells(name) for name in names}

    @cached_property
    def file_names(self) -> set[str]:
        """The `key` of each file's name, with and without its extension."""
        names = (_path(file)[-1] for file in self.files)
        return {spelling for name in names for spelling in (name, stem(name))}

    def all_names(self) -> set[str]:
        """The `key` of all that may stand for a file or a document."""
        return self.file_names.union(*(filter(None, _keys(ids)) for ids in self.ids.values()))


@dataclass
class Join:
    """A table, and the documents that it may describe."""

    name: str
    columns: dict[str, list[Any]]
    documents: Documents
    #: Any other table may name a few by chance, as a list of keywords names "hamlet".
    is_meant: bool = True

    @cached_property
    def id_columns(self) -> dict[str, str]:
        """For each column that is headed as an id of the documents is, their heading."""
        theirs = {_bare(name): name for name in self.documents.ids}
        return {column: theirs[_bare(column)] for column in self.columns if _bare(column) in theirs}

    def names_any(self) -> bool:
        """Whether a column names the files or the documents."""
        return bool(self._file_columns) or self._names_ids()

    def is_in_order(self) -> bool:
        """Whether a table with as many rows as documents has no ids that say otherwise."""
        ids = {name: _keys(cells) for name, cells in self.documents.ids.items()}
        if self.id_columns:
            return all(self._keys[column] == ids[name] for column, name in self.id_columns.items())
        pairs = product(self._keys.values(), ids.values())
        return all(ours == theirs or set(ours) != set(theirs) for ours, theirs in pairs)

    def values(self, notes: Notes) -> dict[str, list[Any]]:
        """Each column with a cell for each document, if the table `names_any`."""
        (rows, by_id), catalog = self._rows(), self.documents.catalog
        if self.documents.ids:
            joined = self.id_columns if by_id else self._file_columns[:1]
            notes.add(f"Joined to {self.name} by", some_of(map(repr, joined)))
        names = catalog.names if by_id else catalog.files()
        for name, found in dict.fromkeys(zip(names, rows, strict=True)):
            if not found:
                notes.add(f"No row in {self.name}", name)
            elif not self._are_alike(found):
                raise ValueError(f"{self.name} has {len(found)} different rows for {name}")
        return {
            name: [cells[found[0]] if found else None for found in rows]
            for name, cells in self.columns.items()
            if not (by_id and name in self.id_columns)
        }

    def names_nothing(self) -> ValueError:
        """The error for a table that gives no values."""
        sought = []
        if files := some_of((file.name for file in self.documents.files), 2):
            sought.append(f"holds the names of the files, such as {files}")
        for name, ids in self.documents.ids.items():
            examples = some_of((cell for cell in ids if cell is not None), 2)
            sought.append(f"headed {name!r} holds the ids of the documents, such as {examples}")
        return ValueError(f"no column of {self.name} {'; and none '.join(sought)}")

    def _rows(self) -> tuple[_RowsByDocument, bool]:
        """Each document's rows, and whether its id found them."""
        column, has_ids = next(iter(self._file_columns), None), self._names_ids()
        if column is None or (has_ids and column in self.id_columns):
            return self._rows_by_id(), True
        of_file, *others = map(self._rows_by_file, self._file_columns)
        if any(other != of_file for other in others):
            raise ValueError(
                f"the columns {some_of(map(repr, self._file_columns))} of {self.name} all name "
                "the files, but in different rows; head only the right one 'file'"
            )
        by_file = [tuple(of_file.get(name, ())) for name in self.documents.catalog.files()]
        is_sure = _is_file_heading(column) or any(stem(f) != f for f in self._named(column))
        if has_ids and not all(map(self._are_alike, of_file.values())):
            return self._rows_by_id(of_file if is_sure else None), True
        if not is_sure and (
            self._rows_by_id() != by_file if has_ids else self._holds_more_ids(column)
        ):
            raise ValueError(
                f"{self.name} could describe the files by {column!r}, or the documents by their "
                f"{some_of(self.documents.ids)}; head a column of files 'file', or else keep only "
                "a column of ids, headed as the documents' is"
            )
        return by_file, False

    @cached_property
    def _keys(self) -> dict[str, _Keys]:
        return {column: _keys(cells) for column, cells in self.columns.items()}

    def _named(self, column: str) -> set[str]:
        """The files that a column names."""
        names = (_parts(cell)[-1] for cell in set(self._keys[column]) if cell)
        return self.documents.file_names.intersection(names)

    @cached_property
    def _file_columns(self) -> list[str]:
        """The columns that name the most files, and of those the ones with the best heading."""
        named = {column: self._named(column) for column in self.columns}
        columns = [name for name in named if self._is_enough(named[name], self.documents.files)]
        if any(map(_is_file_heading, columns)):
            # Beside it, a serial number or a score fits only by chance.
            numeric = {name for name in columns if all(map(str.isdecimal, named[name]))}
            columns = [name for name in columns if _is_file_heading(name) or name not in numeric]

        def merit(column: str) -> tuple[int, bool, bool]:
            is_hinted = any(hint in key(column) for hint in HINTS)
            return len(named[column]), _is_file_heading(column), is_hinted

        return [column for column in columns if merit(column) == max(map(merit, columns))]

    def _names_ids(self) -> bool:
        for column, name in self.id_columns.items():
            ids = set(filter(None, _keys(self.documents.ids[name])))
            if not self._is_enough(ids.intersection(self._keys[column]), ids):
                return False
        return bool(self.id_columns)

    def _holds_more_ids(self, column: str) -> bool:
        return len(self.documents.all_names() & set(self._keys[column])) > len(self._named(column))

    def _is_enough(self, named: Sized, everything: Sized) -> bool:
        return len(named) >= (1 if self.is_meant else max(1, len(everything) // 2))

    def _rows_by_file(self, column: str) -> dict[str, list[int]]:
        """The rows for each file: those whose value shares the longest ending with its path."""
        rows_by_ending: dict[_Path, list[int]] = {}
        for row, value in enumerate(self._keys[column]):
            parts = _parts(value) if value else ()
            for start in range(len(parts)):
                rows_by_ending.setdefault(parts[start:], []).append(row)
        claims: dict[int, list[tuple[int, str]]] = {}
        for file in self.documents.files:
            ending = next((end for end in _endings(_path(file)) if end in rows_by_ending), ())
            for row in rows_by_ending.get(ending, ()):
                claims.setdefault(row, []).append((len(ending), file.name))
        rows: dict[str, list[int]] = {}
        for row, claimants in claims.items():
            longest = max(claimants)[0]
            best = [file for length, file in claimants if length == longest]
            if len(best) > 1:
                raise self._could_be(column, row, best, "add its folder or extension")
            rows.setdefault(best[0], []).append(row)
        return rows

    def _rows_by_id(self, of_file: Mapping[str, list[int]] | None = None) -> _RowsByDocument:
        """A row is for all documents that have its ids in one file: its own, if `of_file` says."""
        catalog = self.documents.catalog
        ids = [self.documents.ids[name] for name in self.id_columns.values()]
        files = catalog.files() or [""] * len(catalog.names)
        owners: dict[tuple[str | None, ...], list[int]] = {}
        for number, id_keys in enumerate(zip(*map(_keys, ids), strict=True)):
            if None not in id_keys:
                owners.setdefault((files[number] if of_file else None, *id_keys), []).append(number)
        file_of = {row: file for file, found in (of_file or {}).items() for row in found}
        rows: _RowsByDocument = [()] * len(files)
        for row, id_keys in enumerate(zip(*(self._keys[c] for c in self.id_columns), strict=True)):
            numbers = owners.get((file_of.get(row), *id_keys), [])
            if len({(files[n], *(str(cells[n]).strip() for cells in ids)) for n in numbers}) > 1:
                names = [catalog.names[number] for number in numbers]
                advice = "make the ids differ, or name each one's file in a column 'file'"
                raise self._could_be(next(iter(self.id_columns)), row, names, advice)
            for number in numbers:
                rows[number] += (row,)
        return rows

    def _are_alike(self, rows: Sequence[int]) -> bool:
        first, *others = rows
        return all(cells[row] == cells[first] for row in others for cells in self.columns.values())

    def _could_be(self, column: str, row: int, names: list[str], advice: str) -> ValueError:
        value = self.columns[column][row]
        return ValueError(f"{value!r} in {self.name} could be any of {some_of(names)}; {advice}")


def _keys(cells: Iterable[object]) -> _Keys:
    return [None if cell is None else key(cell) for cell in cells]


def _bare(heading: str) -> str:
    return re.sub(r"[\s_.:-]", "", key(heading))


def _is_file_heading(heading: str) -> bool:
    return bool(_FILE_HEADING.fullmatch(_bare(heading)))


def _endings(path: _Path) -> Iterator[_Path]:
    """From the whole path down to the file's name, each with and without its extension."""
    bare = (*path[:-1], stem(path[-1]))
    for start in range(len(path)):
        yield from (path[start:], bare[start:])


def _path(file: File) -> _Path:
    return _parts(file.full_path)


def _parts(path: str) -> _Path:
    return tuple(key(path).replace("\\", "/").rstrip("/").removesuffix(".gz").split("/"))
