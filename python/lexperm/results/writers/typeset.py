"""What the tables for papers share: numbers as a typesetter sets them, and a table's width."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lexperm._base.wording import cell_width
from lexperm.results.display import Block, Display, Field

_ROWS_AT_ONCE = 50_000
_ROWS_MEASURED = 200
_WIDEST_WRAPPED = 60
_POWER = re.compile(r"e\+?(-?\d+)$")
_IN_PROSE = re.compile(r"((?<![^ (])p(?![^ .,])|(?<=[=≤] \d\.\d)e-\d+)")
_NEGATIVE = re.compile(r"(?<= )-(?=\d)")


class Number(NamedTuple):
    """Such as "≤2.0e-5*", in the parts that are set differently."""

    digits: str
    exponent: str
    mark: str

    @classmethod
    def of(cls, text: str, field: Field) -> "Number":
        bare = text.rstrip(field.trailing)
        digits, exponent, *_ = *_POWER.split(bare), ""
        return cls(digits, exponent and str(int(exponent)), text[len(bare) :])


def pieces(prose: str) -> Iterator[tuple[Literal["plain", "italic", "raised"], str]]:
    """A heading or a caption, with p in italics and its powers of ten raised."""
    for number, piece in enumerate(_IN_PROSE.split(_NEGATIVE.sub("−", prose))):
        if number % 2 == 0:
            yield "plain", piece
        elif piece == "p":
            yield "italic", piece
        else:
            yield "plain", " × 10"
            yield "raised", piece.replace("e-", "−")


def lines(display: Display, block: Block) -> Iterator[tuple[str, ...]]:
    """A block's cells, few enough at a time that their text takes little memory."""
    for start in range(0, len(block.rows), _ROWS_AT_ONCE):
        yield from display.lines(block.rows[start : start + _ROWS_AT_ONCE])


def widths(display: Display) -> list[int]:
    """About how many characters each column needs, if headings and running text are wrapped."""
    found = []
    for field in display.fields:
        texts = [text for own in display.blocks for text in field.cells(own.rows[:_ROWS_MEASURED])]
        # "e" becomes " × 10", with a small exponent.
        cells = (cell_width(text) + 3 * bool(field.keys and _POWER.search(text)) for text in texts)
        widest = max([*cells, *map(cell_width, field.heading.split())])
        found.append(min(widest, _WIDEST_WRAPPED) if field.wraps else widest)
    return found
