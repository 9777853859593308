"""A table for people as aligned plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from lexperm._base.wording import WIDTH, cell_width, paragraphs, printable, shorten
from lexperm.results.display import Display, Field

_GAP = "  "
_WIDEST = WIDTH + 4
_LEAST_WRAPPED = 30


def as_text(display: Display, *, has_title: bool) -> str:
    """Each block under its title and the headings, and then the caption."""
    layout = _Layout(display)
    spare = [field.heading for field in display.fields if field.shown == "with room"]
    while layout.width > _WIDEST and spare:
        dropped, fields = spare.pop(), layout.display.fields
        kept = [own for own in fields if own.shown == "always" or own.heading != dropped]
        layout = _Layout(replace(display, fields=kept))
    parts, title = [], [display.title] * has_title
    for block, lines in zip(display.blocks, layout.blocks, strict=True):
        titles = [paragraphs([text]) for text in [*title, block.heading] if text]
        parts.append("\n".join([*titles, *layout.header(), *map(layout.line, lines)]))
        title = []
    return "\n\n".join(filter(None, [*parts, paragraphs([layout.display.caption])]))


class _Layout:
    """The cells of all blocks, and the widths that they share."""

    def __init__(self, display: Display) -> None:
        self.display, fields = display, display.fields
        self.headings = [printable(field.heading) for field in fields]
        self.blocks = [
            [list(map(_fitted, line, fields)) for line in display.lines(block.rows)]
            for block in display.blocks
        ]
        lines = [line for block in self.blocks for line in block]
        for place, field in enumerate(fields):
            _make_room_for_mark(field, place, lines)
        self.widths = [max(map(cell_width, own)) for own in zip(self.headings, *lines, strict=True)]
        self.groups = [self._fit(name, places) for name, places in display.groups]
        if fields[-1].wraps:
            room = WIDTH - self._span(range(len(fields) - 1)) - len(_GAP)
            self.widths[-1] = min(self.widths[-1], max(room, _LEAST_WRAPPED))
        self.width = self._span(range(len(fields)))

    def header(self) -> list[str]:
        depth = max(len(lines) for lines, _ in self.groups)
        columns = []
        for lines, places in self.groups:
            width = self._span(places)
            *upper, last = [""] * (depth + 1 - len(lines)) + lines
            ruled = _padded(f" {last} ", width, "center", "-") if last else " " * width
            columns.append([*(_padded(text, width, "center") for text in upper), ruled][1:])
        above = [_GAP.join(parts).rstrip() for parts in zip(*columns, strict=True)]
        return [*above, self.line(self.headings)]

    def line(self, cells: Sequence[str]) -> str:
        fields = self.display.fields
        aligned = list(map(_padded, cells, self.widths, (field.align for field in fields)))
        if fields[-1].wraps:
            indent = "\n" + " " * (self.width - self.widths[-1])
            aligned[-1] = indent.join(_wrapped(cells[-1], self.widths[-1]))
        return _GAP.join(aligned).rstrip()

    def _fit(self, name: str, places: range) -> tuple[list[str], range]:
        """A group's heading in lines. Its first column grows if one of them is too long."""
        lines = _wrapped(printable(name), max(self._span(places) - 4, 20))
        lacking = max((cell_width(line) + 4 for line in lines), default=0) - self._span(places)
        self.widths[places.start] += max(lacking, 0)
        return lines, places

    def _span(self, places: range) -> int:
        return sum(self.widths[place] + len(_GAP) for place in places) - len(_GAP)


def _fitted(cell: str, field: Field) -> str:
    return printable(shorten(cell, field.longest) if field.longest else cell)


def _make_room_for_mark(field: Field, place: int, lines: list[list[str]]) -> None:
    """Keep digits under digits where some numbers end in a mark."""
    signs = tuple(field.trailing)
    if any(line[place].endswith(signs) for line in lines):
        for line in lines:
            line[place] += "" if line[place].endswith(signs) else " "


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_on_hyphens=False, break_long_words=False)


def _padded(text: str, width: int, align: str, filler: str = " ") -> str:
    lacking = max(width - cell_width(text), 0)
    before = {"left": 0, "center": lacking // 2, "right": lacking}[align]
    return filler * before + text + filler * (lacking - before)
