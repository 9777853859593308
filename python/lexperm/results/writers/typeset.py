"""What the tables for papers share: numbers as a typesetter sets them, and a table's width."""

import re
import textwrap
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lexperm._base.wording import cell_width
from lexperm.results.display import Block, Display, Field

_ROWS_AT_ONCE = 50_000
_ROWS_MEASURED = 200
_LINES_ON_A_PAGE = 46
_WIDEST_WRAPPED = 60
_HEADING = 16
_BEYOND_A_DIGIT = dict.fromkeys(" ,.'[]fijlrt", -0.4) | dict.fromkeys("-×≤∞%mw", 0.5)
_POWER = re.compile(r"e\+?(-?\d+)$")
_IN_PROSE = re.compile(r"((?<![^ (])p(?![^\s.,])|(?<=[=≤]\s\d\.\d)e-\d+)")
_NEGATIVE = re.compile(r"(?<=[ \[(])-(?=\d)")
_RELATION = re.compile(r"(?<=\bp) ([=≤]) ")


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
    prose = _RELATION.sub(lambda found: unbroken(found[0]), _NEGATIVE.sub("−", prose))
    for number, piece in enumerate(_IN_PROSE.split(prose)):
        if number % 2 == 0:
            yield "plain", piece
        elif piece == "p":
            yield "italic", piece
        else:
            yield "plain", unbroken(" × 10")
            yield "raised", piece.replace("e-", "−")


def unbroken(number: str) -> str:
    """A number with true minus signs, which stays on one line."""
    return number.replace("-", "−").replace(" ", "\N{NO-BREAK SPACE}")


def lines(display: Display, block: Block) -> Iterator[tuple[str, ...]]:
    """A block's cells, few enough at a time that their text takes little memory."""
    for start in range(0, len(block.rows), _ROWS_AT_ONCE):
        yield from display.lines(block.rows[start : start + _ROWS_AT_ONCE])


def is_short(display: Display) -> bool:
    """Whether the table and its note surely fit on one page."""
    each = 3 if any(field.wraps for field in display.fields) else 1
    return each * len(display) + 1.5 * len(display.blocks) <= _LINES_ON_A_PAGE


def widths(display: Display, *, is_roomy: bool = False) -> list[float]:
    """About how many digits wide each column is, if running text is wrapped.

    Headings break at every space, unless the page `is_roomy`.
    """
    found = []
    for field in display.fields:
        texts = {text for own in display.blocks for text in field.cells(own.rows[:_ROWS_MEASURED])}
        cells = (_number_width(text, field) if field.keys else _width(text) for text in texts)
        heading = textwrap.wrap(field.heading, _HEADING if is_roomy else 1, break_long_words=False)
        widest = max([*cells, *map(_width, heading)], default=1)
        found.append(min(widest, _WIDEST_WRAPPED) if field.wraps else widest)
    return found


def _width(text: str) -> float:
    return cell_width(text) + sum(_BEYOND_A_DIGIT.get(char, char.isupper() / 2) for char in text)


def _number_width(text: str, field: Field) -> float:
    digits, exponent, mark = Number.of(text, field)
    return _width(digits + (exponent and " × 10") + mark) + 0.7 * _width(exponent)
