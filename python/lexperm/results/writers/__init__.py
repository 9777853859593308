"""The file formats of a table. Each writer takes an `Excerpt` and a path."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TextIO

from lexperm._base.checks import check_choice, whole_number

if TYPE_CHECKING:
    from pathlib import Path

    from lexperm.results.columns import Table
    from lexperm.results.display import Display
    from lexperm.results.result import Result

_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Excerpt:
    """The first `length` rows of a result, and the columns that the user chose, if any."""

    result: Result
    length: int
    select: Sequence[str] = ()
    top: int | None = None
    """The most rows in each block of a table for people."""
    has_head: bool = False

    @classmethod
    def of(
        cls,
        result: Result,
        head: int | None = None,
        select: Sequence[str] | None = None,
        top: int | None = None,
    ) -> Excerpt:
        names = [select] if isinstance(select, str) else list(dict.fromkeys(select or ()))
        for name in names:
            check_choice("select", name, list(result.columns))
        most = len(result) if head is None else whole_number("head", head, 0, 2**63)
        top = None if top is None else whole_number("top", top, 1, 2**63)
        return cls(result, min(most, len(result)), names, top, head is not None)

    @property
    def columns(self) -> Table:
        return self.result.columns

    @property
    def threads(self) -> int | None:
        """As many as the analysis was allowed."""
        return getattr(getattr(self.result, "options", None), "threads", None)

    @property
    def names(self) -> list[str]:
        """The columns for a program to read."""
        return list(self.select or self.columns)

    def display(self) -> Display:
        """These rows and columns for a person to read."""
        display = self.result.display().head(self.length)
        chosen = [self.result.field(name) for name in self.select]
        return replace(display, fields=chosen) if chosen else display

    def tables(self, usual_top: int | None = None) -> list[Display]:
        """The tables for a paper. `usual_top` applies unless the user has chosen the rows."""
        top = self.top if self.top or self.has_head else usual_top
        is_chosen = self.select or self.length < len(self.result)
        return [self.display().printed(top)] if is_chosen else self.result.tables(top)

    def batches(self) -> Iterator[slice]:
        """The rows, few enough at a time that their text takes little memory."""
        for start in range(0, self.length, _ROWS_AT_ONCE):
            yield slice(start, min(start + _ROWS_AT_ONCE, self.length))


def open_text(path: Path) -> TextIO:
    """A file to write, which spells out the bytes of a file name that are no Unicode."""
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
