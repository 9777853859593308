"""Files of stop words and of lemmas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from lexperm.readers.decoding import decode, lines
from lexperm.readers.notes import Notes


def read_stop_words(path: str) -> list[str]:
    """The words in a file, between white space, commas or semicolons."""
    return [word for _, line in _lines(path) for word in _cells(line, r"[\s,;]+")]


def read_lemma_list(path: str) -> dict[str, str]:
    """The lemma of each form, from lines such as `went go`, or `go -> goes, went` as in AntConc."""
    lemmas: dict[str, str] = {}
    for number, line in _lines(path):
        lemma, arrow, forms = line.partition("->")
        if arrow:
            lemmas |= dict.fromkeys(_cells(forms, r"[\s,;]+"), lemma.strip())
        elif len(cells := _cells(line, r"[\s,;]+")) == 2:
            lemmas[cells[0]] = cells[1]
        elif cells:
            raise ValueError(
                f"{path}, line {number}: expected a form and its lemma, not {line!r:.60}"
            )
    return lemmas


def _lines(path: str) -> Iterator[tuple[int, str]]:
    """The numbered lines without comments, which start at `# ` or, in Snowball's lists, at `|`."""
    with Path(path).expanduser().open("rb") as stream:
        for number, line in enumerate(lines(decode(stream.read, path, None, Notes())), 1):
            yield number, re.sub(r"(#\s|\|).*", "", line).strip()


def _cells(line: str, separator: str) -> list[str]:
    return [word for cell in re.split(separator, line) if (word := cell.strip('"'))]
