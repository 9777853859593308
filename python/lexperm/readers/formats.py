"""Hands each file to the reader of its format."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from lexperm.readers.decoding import decode
from lexperm.readers.documents import Section, Text
from lexperm.readers.files import File, Opener
from lexperm.readers.notes import Notes
from lexperm.readers.options import Reading


@dataclass
class Input:
    """One file, with all that its reader needs."""

    file: File
    reading: Reading
    opener: Opener
    notes: Notes

    def blocks(self) -> Iterator[str]:
        """The file's text from its start."""
        with self.opener.open(self.file) as read:
            yield from decode(read, self.file.name, self.reading.encoding, self.notes)


def sections(source: Input) -> Iterator[Section]:
    """The documents of a file. Each must be read to its end before the next is asked for."""
    yield Text(source.file.name, source.blocks())
