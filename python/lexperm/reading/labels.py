"""Finds columns and labels whatever their letter case, spacing and final period."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from lexperm._base.wording import some_of
from lexperm.reading.notes import Notes


def key(label: object) -> str:
    """What two spellings of a label share. The numbers 5 and 5.0 are both "5"."""
    if isinstance(label, float) and label.is_integer():
        label = int(label)
    text = " ".join(unicodedata.normalize("NFKC", str(label)).casefold().split())
    return text.rstrip(".") or text


def find_column(columns: Sequence[str], name: str, owner: str) -> str:
    """The column that `name` means, or an error that lists the columns of `owner`."""
    matches = [column for column in columns if key(column) == key(name)]
    if name in matches:
        return name
    if len(matches) > 1:
        raise ValueError(f"{name!r} could be any of the columns {matches} in {owner}")
    if not matches:
        raise ValueError(f"{owner} has no column {name!r}; {list_columns(columns)}")
    return matches[0]


def list_columns(columns: Sequence[str]) -> str:
    """The end of a message about a column that was not found."""
    names = some_of((f"{column!r:.60}" for column in columns), 40)
    return f"its columns are {names}" if columns else "it has none"


class Labels:
    """A column of metadata in which each label has its most common spelling."""

    def __init__(self, name: str, cells: list[Any]) -> None:
        self.name = name.strip()
        try:
            counts = Counter(cells)
        except TypeError:
            raise ValueError(f"the column {name!r} holds lists or objects, not labels") from None
        spellings: dict[str, Any] = {}
        label_of = {
            cell: spellings.setdefault(key(cell), _tidy(cell))
            for cell, _ in counts.most_common()
            if cell is not None and key(cell)
        }
        #: The distinct labels, sorted.
        self.values = sorted(spellings.values())
        #: What was respelled as what, beyond spaces.
        self.respelled = {old: new for old, new in label_of.items() if _tidy(old) != new}
        self._code_by_key = {key(value): code for code, value in enumerate(self.values)}
        code_of = {cell: self._code_by_key.get(key(label_of.get(cell, "")), -1) for cell in counts}
        #: For each document its label's place in `values`, or -1 if it has none.
        self.codes = np.fromiter(map(code_of.__getitem__, cells), np.int32, len(cells))

    def cells(self) -> list[Any]:
        """Each document's label, or None."""
        return list(map([*self.values, None].__getitem__, self.codes.tolist()))

    def note_spellings(self, notes: Notes) -> None:
        """Say which spellings were taken as another."""
        for old, new in self.respelled.items():
            notes.add(f"Spellings of {self.name} taken as one label", f"{old!r} as {new!r}")

    def within(self, wanted: range) -> list[Any]:
        """The labels that are whole numbers in a range."""
        return [value for value in self.values if self._is_in(value, wanted)]

    def find(self, label: object) -> int | None:
        """A label's place in `values`, if it has one."""
        code = self._code_by_key.get(key(label))
        if code is None and isinstance(label, str):
            with suppress(ValueError):
                code = self._code_by_key.get(key(float(label)))
        return code

    def code(self, label: object) -> int:
        """The place in `values` of a label that must occur."""
        if (code := self.find(label)) is None:
            known = some_of(map(repr, self.values), 20) or "all missing"
            raise ValueError(f"no document has {self.name} {label!r}; the values are {known}")
        return code

    @staticmethod
    def _is_in(value: object, wanted: range) -> bool:
        spelled = key(value)
        return spelled.removeprefix("-").isdecimal() and int(spelled) in wanted


def _tidy(cell: Any) -> Any:
    return " ".join(cell.split()) if isinstance(cell, str) else cell
