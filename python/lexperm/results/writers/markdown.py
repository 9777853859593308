"""Markdown tables. That format has no spanning cells, so each block is a table of its own."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexperm._base.wording import printable
from lexperm.results.display import SIGNIFICANT, Display, all_rows
from lexperm.results.writers import Excerpt, open_text
from lexperm.results.writers.typeset import lines

_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$^@{}]|:(?! )|(?<=www)\.")
_RULES = {"left": ":--", "center": ":-:", "right": "--:"}


def write_markdown(excerpt: Excerpt, path: Path) -> None:
    with open_text(path) as file:
        for number, display in enumerate(excerpt.tables()):
            file.write("\n" * bool(number))
            file.writelines(_table(display))


def _table(display: Display) -> Iterator[str]:
    fields = display.fields
    spellings = [_number if field.keys else _text for field in fields]
    yield f"**{_text(display.title).strip()}**\n"
    for block in display.blocks or all_rows(0):
        yield f"\n*{_text(block.heading).strip()}*\n\n" if block.heading else "\n"
        yield _row(
            f"{_text(field.group)}: {_text(field.heading)}".removeprefix(": ") for field in fields
        )
        yield _row(_RULES[field.align] for field in fields)
        for line in lines(display, block):
            yield _row(spell(cell) for spell, cell in zip(spellings, line, strict=True))
    if caption := display.caption:
        yield f"\n*Note.* {_text(caption)}\n"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(text))


def _number(text: str) -> str:
    return text.replace(SIGNIFICANT, f"\\{SIGNIFICANT}")
