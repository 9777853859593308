"""One file, with all that the reader of its format needs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from math import inf

from lexperm.reading.files.decoding import BLOCK_BYTES, decode, lines
from lexperm.reading.files.file import File, Opener
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading
from lexperm.reading.parsing import Pool

#: The most characters, and the most bytes of a Word or PDF file, that are held at once.
LONGEST_TEXT = 100_000_000
LARGEST_DOCUMENT = 500_000_000


@dataclass
class Input:
    """Each method reads the file from its start."""

    file: File
    reading: Reading
    opener: Opener
    notes: Notes
    #: The blocks of a file that has been looked into, because a pipe cannot be opened again.
    begun: Iterator[str] | None = None
    pool: Pool = field(default_factory=Pool)

    def blocks(self) -> Iterator[str]:
        """The text, in blocks that may be cut anywhere."""
        return self.begun or self._decoded()

    def lines(self) -> Iterator[str]:
        """The text, line by line."""
        return lines(self.blocks())

    def short_lines(self) -> Iterator[str]:
        """The same, but a line beyond the limit is refused before it fills the memory."""
        return lines(self.blocks_of_short_lines())

    def blocks_of_short_lines(self) -> Iterator[str]:
        """The text in blocks, with the same refusal."""
        length = 0
        for block in self.blocks():
            length = len(block) + (0 if "\n" in block or "\r" in block else length)
            if length > LONGEST_TEXT:
                raise self._beyond(f"{LONGEST_TEXT:,} characters in one line")
            yield block

    def whole_text(self) -> str:
        """All the text, with line feeds, if it is within the limit."""
        blocks, length = [], 0
        for block in self.blocks():
            blocks.append(block)
            if (length := length + len(block)) > LONGEST_TEXT:
                raise self._beyond(f"{LONGEST_TEXT:,} characters")
        return "".join(lines(blocks))

    def content(self, most: float = inf) -> BytesIO:
        """All the bytes, for formats that are not read from front to back."""
        content = BytesIO()
        with self.opener.open(self.file) as read:
            while block := read(BLOCK_BYTES):
                content.write(block)
                if content.tell() > most:
                    raise self._beyond(f"{most:,} bytes")
        content.seek(0)
        return content

    def error(self, line: int, problem: str) -> ValueError:
        """An error that names the file and the line."""
        return ValueError(f"{self.file.name}, line {line}: {problem}")

    def _decoded(self) -> Iterator[str]:
        with self.opener.open(self.file) as read:
            is_html = self.file.format == "html"
            yield from decode(
                read, self.file.name, self.reading.encoding, self.notes, is_html=is_html
            )

    def _beyond(self, limit: str) -> ValueError:
        return ValueError(
            f"{self.file.name} has over {limit}, which is the limit for the format "
            f"{self.file.format!r}; split it"
        )
