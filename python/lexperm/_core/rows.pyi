from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexperm._core.text import Texts

#: Starts a cell of `columns_of_records` that is a list or a truth value, in unchecked JSON.
RAW: str

#: Each row's line as a 64-bit integer, and the columns.
_Table: TypeAlias = tuple[bytes, list[Cells]]

class Cells:
    """A column of strings, in which an empty one is a missing value."""

    def __init__(self, cells: Sequence[str | None]) -> None: ...
    @staticmethod
    def from_arrow(offsets: NDArray[np.int64], data: NDArray[np.uint8]) -> Cells: ...
    def __len__(self) -> int: ...
    def __getitem__(self, row: int) -> str: ...
    def to_list(self) -> list[str | None]: ...
    def empty_rows(self) -> list[int]: ...
    def any_starts_with(self, start: str) -> bool: ...
    def texts(self) -> Texts: ...

class Grid:
    """Rows of any widths."""

    def __len__(self) -> int: ...
    def rows(self, start: int, stop: int) -> list[tuple[int, list[str]]]:
        """Each row with the line that it starts on."""
    def of_several_lines(self) -> list[int]:
        """The rows that have a line end in a cell."""
    def columns(self, first: int, header: list[str], odd: list[str]) -> _Table | None:
        """The rows from `first`, if all are regular and none has one of the `odd` cells."""

class Splitter:
    """Takes a CSV or TSV file block by block."""

    def __init__(self, separator: str, is_quoted: bool) -> None: ...
    def split(self, lines: str | bytes) -> tuple[Grid, bool]:
        """The rows that end in these whole lines, and False if text follows a closing mark."""
    def line(self) -> int:
        """The line on which the open row starts."""
    def is_in_quotes(self) -> bool: ...

def columns_of_records(lines: str | bytes, first_line: int) -> tuple[list[str], _Table] | None:
    """The fields' names and their cells, if each line is blank or a plain JSON object."""
