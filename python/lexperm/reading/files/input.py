"""One file, with all that the reader of its format needs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO

from lexperm.reading.files.decoding import BLOCK_BYTES, decode, lines
from lexperm.reading.files.file import File, Opener
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading


@dataclass
class Input:
    """Each method reads the file from its start."""

    file: File
    reading: Reading
    opener: Opener
    notes: Notes

    def blocks(self) -> Iterator[str]:
        """The text, in blocks that may be cut anywhere."""
        with self.opener.open(self.file) as read:
            is_html = self.file.format == "html"
            yield from decode(
                read, self.file.name, self.reading.encoding, self.notes, is_html=is_html
            )

    def lines(self) -> Iterator[str]:
        """The text, line by line."""
        return lines(self.blocks())

    def content(self) -> BytesIO:
        """All the bytes, for formats that are not read from front to back."""
        content = BytesIO()
        with self.opener.open(self.file) as read:
            while block := read(BLOCK_BYTES):
                content.write(block)
        content.seek(0)
        return content

    def error(self, line: int, problem: str) -> ValueError:
        """An error that names the file and the line."""
        return ValueError(f"{self.file.name}, line {line}: {problem}")
