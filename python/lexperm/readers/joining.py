"""Finds the row of a metadata table for each document, by its file's name or by its own id."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lexperm.readers.catalog import Catalog
from lexperm.readers.files import File
from lexperm.readers.labels import key
from lexperm.readers.listing import stem
from lexperm.readers.notes import Notes, some_of

#: A column with one of these in its heading is likely to name the documents.
HINTS = ("file", "path", "doc", "name", "id")
_ID_HEADING = re.compile(r"(xml|doc|document|newdoc|text)?id")
_FILE_HEADING = re.compile(r"file(name|path)?")

_Path = tuple[str, ...]
_Keys = list[str | None]
#: For each document, the rows that name it.
_Rows = list[Sequence[int]]


@dataclass
class Documents:
    """The documents that a table may describe, and what it may call them."""

    catalog: Catalog
    files: list[File]

    @cached_property
    def ids(self) -> dict[str, list[Any]]:
        """Their own columns that are called `id`, `doc_id` or the like."""
        names = filter(_is_id_heading, self.catalog.column_names)
        return {name: self.catalog.cells(name) for name in names}

    @cached_property
    def keys(self) -> dict[str | None, _Keys]:
        """The `key` of each id; and under None of each name, which tells equal ids apart."""
        keys: dict[str | None, _Keys] = {name: _keys(ids) for name, ids in self.ids.items()}
        return keys | {None: _keys(self.catalog.names)} if keys and self.files else keys

    @cached_property
    def file_names(self) -> set[str]:
        """The `key` of each file's name, with and without its extension."""
        names = (_path(file)[-1] for file in self.files)
        return {own for name in names for own in (name, stem(name))}

    def all_names(self) -> set[str]:
        """The `key` of all that may stand for a file or a document."""
        return self.file_names.union(*(filter(None, keys) for keys in self.keys.values()))


class Link(NamedTuple):
    """A column of the table, and the files or ids that it names."""

    column: str
    named: set[str]
    #: Which of `Documents.keys` these are, if they are no files.
    own: str | None = None

    @property
    def is_numbers(self) -> bool:
        """Whether it may be a serial number or a score that fits by chance."""
        return all(map(str.isdecimal, self.named))


@dataclass
class Join:
    """A table, and the documents that it may describe."""

    name: str
    columns: dict[str, list[Any]]
    documents: Documents
    #: Any other table may name a few by chance, as a list of keywords names "hamlet".
    is_meant: bool = True

    def names_any(self) -> bool:
        """Whether a column names the files or the documents."""
        return bool(self._file_links or self._id_links)

    def values(self, notes: Notes) -> dict[str, list[Any]]:
        """Each column with a cell for each document, if the table `names_any`."""
        by_file, by_id = self._file_links, self._id_links
        is_outdone = bool(by_file and by_id) and _is_outdone(by_file[0], by_id[0])
        # Ids and scores may well fit `a.vrt` or `1.csv`.
        if is_outdone and (by_file[0].is_numbers or by_file[0].column == by_id[0].column):
            by_file = []
        of_file = self._agreed_files(by_file)
        has_one_each = bool(of_file) and all(map(self._are_alike, of_file.values()))
        if is_outdone and has_one_each and by_id[0].is_numbers:
            raise ValueError(
                f"{self.name} could describe the files by {by_file[0].column!r} or the documents "
                f"by {by_id[0].column!r}; head the first 'file', or else remove it"
            )
        columns, catalog = self.columns, self.documents.catalog
        if by_id and (is_outdone or not has_one_each):
            rows, names = self._agreed_ids(by_id, of_file), catalog.names
            joined = f"{by_id[0].column!r} to the documents' {by_id[0].own or 'names'}"
            own = set(map(key, self.documents.ids))
            columns = {name: cells for name, cells in columns.items() if key(name) not in own}
        else:
            names = catalog.files()
            rows = [of_file.get(name, ()) for name in names]
            joined = f"{by_file[0].column!r} to the files"
        if self.documents.ids:
            notes.add(f"Column of {self.name} joined", joined)
        for name, found in dict.fromkeys(zip(names, map(tuple, rows), strict=True)):
            if not found:
                notes.add(f"No row in {self.name}", name)
            elif len(found) > 1 and not self._are_alike(found):
                raise ValueError(f"{self.name} has {len(found)} different rows for {name}")
        return {
            name: [cells[found[0]] if found else None for found in rows]
            for name, cells in columns.items()
        }

    def is_in_order(self) -> bool:
        """Whether a table with as many rows as documents has no ids that say otherwise."""
        ids = self.documents.keys
        pairs = [(a, b) for a in self.columns for b in self.documents.ids if _is_same(a, b)]
        headed = [(own.column, own.own) for own in self._id_links if _is_id_heading(own.column)]
        if pairs or headed:
            return all(self._keys[column] == ids[own] for column, own in pairs or headed)
        # A column such as `reply_to` holds some ids, but hardly all of them.
        for column, named, own in self._id_links:
            if named == set(ids[own]) and self._keys[column] != ids[own]:
                raise ValueError(
                    f"{column!r} in {self.name} has the documents' {own} in another order; call "
                    f"it {own!r} to join on it, or add that column beside it"
                )
        return True

    def names_nothing(self) -> ValueError:
        """The error for a table that gives no values."""
        sought = []
        if files := some_of((file.name for file in self.documents.files), 2):
            sought.append(f"holds the names of the files, such as {files}")
        for name, ids in self.documents.ids.items():
            examples = some_of((own for own in ids if own is not None), 2)
            sought.append(f"headed {name!r} holds the ids of the documents, such as {examples}")
        return ValueError(f"no column of {self.name} {'; and none '.join(sought)}")

    @cached_property
    def _keys(self) -> dict[str, _Keys]:
        return {column: _keys(cells) for column, cells in self.columns.items()}

    @cached_property
    def _file_links(self) -> list[Link]:
        """The columns that name the most files, and of those the ones with the best heading."""
        names, links = self.documents.file_names, []
        for column, cells in self._keys.items():
            named = names.intersection(_parts(cell)[-1] for cell in set(cells) if cell)
            if self._is_enough(named, len(self.documents.files)):
                links.append(Link(column, named))
        if any(_is_file_heading(link.column) for link in links):
            links = [link for link in links if _is_file_heading(link.column) or not link.is_numbers]

        def merit(link: Link) -> tuple[int, bool, bool]:
            is_hinted = any(hint in key(link.column) for hint in HINTS)
            return len(link.named), _is_file_heading(link.column), is_hinted

        return [link for link in links if merit(link) == max(map(merit, links))]

    @cached_property
    def _id_links(self) -> list[Link]:
        """Each column headed as ids or holding names, best first; or else those with most ids."""
        sure, others = [], []
        for own, keys in self.documents.keys.items():
            ids = set(filter(None, keys))
            for column, cells in self._keys.items():
                link = Link(column, ids.intersection(cells), own)
                if not self._is_enough(link.named, len(ids)):
                    continue
                namesakes = [name for name in self.documents.ids if _is_same(name, column)]
                if own is None or own in namesakes or (_is_id_heading(column) and not namesakes):
                    sure.append(link)
                elif not link.is_numbers:
                    others.append(link)
        links = sorted(sure or others, key=lambda link: -len(link.named))
        return [link for link in links if sure or len(link.named) == len(links[0].named)]

    def _is_enough(self, named: set[str], total: int) -> bool:
        return len(named) >= (1 if self.is_meant else max(1, total // 2))

    def _agreed_files(self, links: list[Link]) -> dict[str, list[int]]:
        rows, *others = [self._rows_by_file(link.column) for link in links] or [{}]
        if any(other != rows for other in others):
            raise ValueError(
                f"the columns {some_of(repr(link.column) for link in links)} of {self.name} all "
                "name the files, but in different rows; head only the right one 'file'"
            )
        return rows

    def _agreed_ids(self, links: list[Link], of_file: Mapping[str, list[int]]) -> _Rows:
        """The rows by the first link. One that names fewer ids may give more rows, or none."""
        best, *others = links
        rows = self._rows_by_id(best, of_file)
        for link in others:
            is_tied, keys = len(link.named) == len(best.named), self.documents.keys[link.own]
            for number, (found, own) in enumerate(zip(rows, keys, strict=True)):
                is_named = own in link.named
                if found and is_named and self._keys[link.column][found[0]] == own:
                    continue
                if (found and is_named) or (is_tied and (found or is_named)):
                    ways = (f"{way.column!r} as {way.own or 'name'}" for way in (best, link))
                    raise ValueError(
                        f"{self.name} has different rows for {self.documents.catalog.names[number]}"
                        f" by {' and by '.join(ways)}; head the right column as the documents do, "
                        "and give any other a heading that is not 'id' or the like"
                    )
        return rows

    def _rows_by_file(self, column: str) -> dict[str, list[int]]:
        """The rows for each file: those whose value shares the longest ending with its path."""
        rows_by_ending: dict[_Path, list[int]] = {}
        for row, value in enumerate(self._keys[column]):
            parts = _parts(value) if value else ()
            for start in range(len(parts)):
                rows_by_ending.setdefault(parts[start:], []).append(row)
        claims: dict[int, list[tuple[int, str]]] = {}
        for file in self.documents.files:
            ending = next((own for own in _endings(_path(file)) if own in rows_by_ending), ())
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

    def _rows_by_id(self, link: Link, of_file: Mapping[str, list[int]]) -> _Rows:
        """A row is for all documents with its id in one file: the one that it names, if any."""
        catalog, keys = self.documents.catalog, self.documents.keys[link.own]
        files = catalog.files() or [""] * len(keys)
        spelled = catalog.names if link.own is None else self.documents.ids[link.own]
        owners: dict[str | None, list[int]] = {}
        for number, own in enumerate(keys):
            if own in link.named:
                owners.setdefault(own, []).append(number)
        file_of = {row: file for file, found in of_file.items() for row in found}
        has_files = bool(of_file) and _is_file_heading(self._file_links[0].column)
        # Words tell a document by themselves, and a column such as `topic` may fit files by chance.
        needs_file = has_files or link.is_numbers
        rows: dict[int, list[int]] = {}
        for row, value in enumerate(self._keys[link.column]):
            if value not in owners or (has_files and row not in file_of):
                continue
            numbers = owners[value]
            if needs_file and row in file_of:
                numbers = [number for number in numbers if files[number] == file_of[row]]
            if not numbers:
                raise ValueError(
                    f"{self.name} has different rows for one file, and {file_of[row]} has no "
                    f"document {value!r}; give each file one row, or each row its document's id"
                )
            if len(numbers) > 1 and len({(files[n], str(spelled[n]).strip()) for n in numbers}) > 1:
                names = [catalog.names[number] for number in numbers]
                raise self._could_be(link.column, row, names, "use these names, or a column 'file'")
            for number in numbers:
                rows.setdefault(number, []).append(row)
        return [rows.get(number, ()) for number in range(len(keys))]

    def _are_alike(self, rows: Sequence[int]) -> bool:
        first, *others = rows
        return all(cells[row] == cells[first] for row in others for cells in self.columns.values())

    def _could_be(self, column: str, row: int, names: list[str], advice: str) -> ValueError:
        value = self.columns[column][row]
        return ValueError(f"{value!r} in {self.name} could be any of {some_of(names)}; {advice}")


def _is_outdone(by_file: Link, by_id: Link) -> bool:
    """Whether ids name more than a column that neither a heading nor extensions mark as files."""
    is_marked = _is_file_heading(by_file.column) or any(stem(own) != own for own in by_file.named)
    return not is_marked and len(by_id.named) > len(by_file.named)


def _keys(cells: Iterable[object]) -> _Keys:
    return [None if cell is None else key(cell) for cell in cells]


def _bare(heading: str) -> str:
    return re.sub(r"[\s_.:-]", "", key(heading))


def _is_same(heading: str, other: str) -> bool:
    return _bare(heading) == _bare(other)


def _is_id_heading(heading: str) -> bool:
    return bool(_ID_HEADING.fullmatch(_bare(heading)))


def _is_file_heading(heading: str) -> bool:
    return bool(_FILE_HEADING.fullmatch(_bare(heading)))


def _endings(path: _Path) -> Iterator[_Path]:
    """From the whole path down to the file's name, each with and without its extension."""
    bare = (*path[:-1], stem(path[-1]))
    for start in range(len(path)):
        yield from (path[start:], bare[start:])


def _path(file: File) -> _Path:
    return _parts(f"{file.path}/{file.member or ''}")


def _parts(path: str) -> _Path:
    return tuple(key(path).replace("\\", "/").rstrip("/").removesuffix(".gz").split("/"))
