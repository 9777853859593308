"""A table as people read it: columns under headings, rows in blocks, and a caption.

The summary, the tables for papers and the report all show these. Cells are spelled on demand, so a
table of millions of rows costs nothing until some of them are shown.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]

# Each mark has this one meaning in every table, plot and report.
SIGNIFICANT = "*"
ZERO_COUNT = "†"
"""The effect rests on a count of zero."""
BOUND = "≤"
"""The true p may be smaller."""


@dataclass(frozen=True)
class Mark:
    """A sign in some cells of a field."""

    sign: str
    meaning: str
    """A sentence for the caption, which has it only if the sign is shown."""
    is_on: Callable[[Rows], NDArray[np.bool_]]


@dataclass(frozen=True)
class Field:
    """One column. Its cells are plain text, which each format must escape."""

    heading: str
    cells: Callable[[Rows], list[str]]
    """The text of these rows, with any mark. A missing value is blank."""
    keys: Callable[[Rows], NDArray[np.float64]] | None = None
    """The numbers that sort these rows, with NaN for a blank. None for a column of text."""
    group: str = ""
    """A heading above this and its like neighbours, such as the name of a corpus."""
    meaning: str = ""
    """A sentence for the caption. Several fields may share one."""
    marks: Sequence[Mark] = ()
    align: Literal["left", "center", "right"] = "right"
    wraps: bool = False
    """Whether the cells are running text, which may take several lines."""
    longest: int | None = None
    """The characters at which a terminal cuts a cell."""
    shown: Literal["always", "with room", "in the report"] = "always"
    """The summary drops fields "with room" from the last on, until it fits a terminal. Those
    "in the report" repeat the titles of the blocks, or are too wide for a page."""

    @property
    def trailing(self) -> str:
        """The signs that may follow a number."""
        return "".join(mark.sign for mark in self.marks if mark.sign != BOUND)

    @property
    def full_heading(self) -> str:
        """The heading with its group, for a format that has one row of headings."""
        return f"{self.group}: {self.heading}" if self.group else self.heading


@dataclass(frozen=True)
class Block:
    """Rows that belong together, such as the words of one side."""

    title: str
    rows: Rows
    is_aside: bool = False
    """Whether a table of the leading rows leaves it out."""
    total: int = 0
    """How many rows there were, if some were cut."""

    @property
    def heading(self) -> str:
        """The title, and how much was cut."""
        if self.total <= len(self.rows):
            return self.title
        part = f"first {len(self.rows):,} of {self.total:,}"
        return f"{self.title} ({part})" if self.title else f"The {part} rows"

    def keep(self, rows: Rows) -> Block:
        return replace(self, rows=rows, total=max(self.total, len(self.rows)))


@dataclass(frozen=True)
class Display:
    """A table for people."""

    title: str
    fields: Sequence[Field]
    blocks: Sequence[Block]
    remarks: Sequence[str] = ()
    """Sentences that close the caption."""

    def __len__(self) -> int:
        return sum(len(block.rows) for block in self.blocks)

    @property
    def caption(self) -> str:
        """What the headings mean, and the marks in these rows."""
        marks = (
            mark.meaning
            for field in self.fields
            for mark in field.marks
            if any(mark.is_on(block.rows).any() for block in self.blocks)
        )
        sentences = [*(field.meaning for field in self.fields), *self.remarks, *marks]
        return " ".join(filter(None, dict.fromkeys(sentences)))

    @property
    def groups(self) -> list[tuple[str, range]]:
        """The upper row of headings, each with the places of its fields. It may be all blank."""
        names = [field.group for field in self.fields]
        starts = [
            at for at, name in enumerate(names) if not (at and name and name == names[at - 1])
        ]
        ends = [*starts[1:], len(names)]
        return [(names[start], range(start, end)) for start, end in zip(starts, ends, strict=True)]

    def lines(self, rows: Rows) -> list[tuple[str, ...]]:
        """The cells of these rows."""
        return list(zip(*(field.cells(rows) for field in self.fields), strict=True))

    def printed(self, top: int | None = None) -> Display:
        """The table for a page or a terminal, with at most `top` rows in each block."""
        fields = [field for field in self.fields if field.shown != "in the report"]
        blocks = (own.keep(own.rows[:top]) for own in self.blocks if not (top and own.is_aside))
        return replace(self, fields=fields, blocks=[block for block in blocks if block.rows.size])

    def head(self, count: int) -> Display:
        """Only the rows whose numbers are below `count`, each in its block."""
        return replace(self, blocks=[own.keep(own.rows[own.rows < count]) for own in self.blocks])


def all_rows(count: int) -> list[Block]:
    """One block without a title."""
    return [Block("", np.arange(count))]
