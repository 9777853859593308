"""How to get documents out of files. This module imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from lexperm.reading.formats.registry import FORMATS
from lexperm.reading.metadata.names import name_pattern

USUAL_TEXT_COLUMN = "text"


class FileOptions(TypedDict, total=False):
    """The keywords that choose a `Reading`, which explains them."""

    format: str | None
    encoding: str | None
    text: str | None
    sheet: str | None
    columns: Sequence[str]
    drop_elements: Sequence[str]
    name_pattern: str | None


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The settings that turn files into documents.

    Attributes:
        format: The format of every file, whatever its extension.
        encoding: The encoding of every file, in place of the one that it appears to have.
        text: The column of a table that holds the texts.
        sheet: The sheet of a workbook.
        columns: What the columns of a vertical file hold: "form", "tag", "lemma" or another name.
        drop_elements: The XML or HTML elements to leave out, such as "speaker" and "stage".
        name_pattern: The metadata in each file's path, such as "{genre}/{year}-{author}".
    """

    format: str | None = None
    encoding: str | None = None
    text: str | None = None
    sheet: str | None = None
    columns: Sequence[str] = ()
    drop_elements: Sequence[str] = ()
    name_pattern: str | None = None

    def __post_init__(self) -> None:
        if self.format is not None and self.format not in FORMATS:
            allowed = ", ".join(FORMATS)
            raise ValueError(f"format must be one of {allowed}, not {self.format!r}")
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
            except LookupError:
                raise ValueError(f"encoding={self.encoding!r} is not a known encoding") from None
        for name in ("columns", "drop_elements"):
            names = getattr(self, name)
            object.__setattr__(self, name, (names,) if isinstance(names, str) else tuple(names))
        if self.name_pattern is not None:
            name_pattern(self.name_pattern)
        if self.columns and "form" not in self.columns:
            raise ValueError(f"columns must name the one that holds the 'form': {self.columns}")
