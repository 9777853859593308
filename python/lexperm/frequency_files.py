"""Reads files of words and their counts: AntConc's lists, or any two columns."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from os import PathLike
from pathlib import Path

from lexperm.readers.decoding import decode, lines
from lexperm.readers.notes import Notes

_WORD_HEADINGS = ("word", "type", "item", "form", "token", "term", "lemma", "headword")
_COUNT_HEADINGS = ("freq", "frequency", "count", "occurrences", "tokens")
_SAMPLE = 1_000
_MOST_TITLE_LINES = 10
_DECLARATION = re.compile(r'"?#\s*(word types|word tokens|search \w+)\s*:\s*([\d,. ]*\d)', re.I)
# Counts are whole, so a mark before three digits can only group thousands.
_COUNT = re.compile(r"\+?(?:([1-9]\d{0,2}(?:[,.'’\s]\d{3})+)|(\d+)(?:[.,]0+)?)")
# R writes a round count as 1e+05.
_SCIENTIFIC = re.compile(r"\d(\.\d+)?[eE]\+\d\d")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_BROKEN_COUNT = re.compile(r"\d|^(nan|inf|n/?a|null|#.+[!?A])$", re.I)
_EXPECTED = "expected a word and its count, a whole number"

Row = tuple[int, list[str]]


def read_frequencies(
    path: str | PathLike[str], encoding: str | None, notes: Notes
) -> tuple[Counter[str], int | None]:
    """Each word's count, and the size of the corpus if the file declares it."""
    with Path(path).expanduser().open("rb") as stream:
        texts = list(lines(decode(stream.read, str(path), encoding, notes)))
    declared, numbered = None, []
    for number, line in enumerate(texts, 1):
        if found := _DECLARATION.match(line):
            declared = _count(found[2]) if found[1].lower() == "word tokens" else declared
        elif line.strip(" \t\n,;") and not re.match(r"# \D|sep=.$", line):
            numbered.append((number, line.rstrip("\n")))
    if not numbered:
        raise ValueError(f"{path} is empty: a word list has a word and its count on each line")
    separator = _separator([line for _, line in numbered[:_SAMPLE]])
    rows = [(number, _cells(line, separator)) for number, line in numbered]
    start, (word_at, count_at) = _layout(rows, str(path), notes)

    counts: Counter[str] = Counter()
    width = max(len(cells) for _, cells in rows[start : start + 1] or rows)
    for number, cells in rows[start:]:
        count = _count(cells[count_at]) if len(cells) > max(word_at, count_at) else None
        if count is None or (len(cells) > width == 2) or not cells[word_at]:
            if start and cells == rows[start - 1][1]:
                continue  # A heading that is repeated on each printed page.
            raise ValueError(f"{path}, line {number}: {_EXPECTED}, not {_shown((number, cells))}")
        is_total = cells[word_at].lower().rstrip(":") in ("total", "sum") and len(counts) > 2
        if is_total and number == rows[-1][0] and count == counts.total():
            notes.add("Taken as the total of a word list", f"{path}, line {number}")
        else:
            counts[cells[word_at]] += count
    return counts, declared


def _separator(sample: Sequence[str]) -> str | None:
    """The mark that most lines have, or None for white space."""
    bare = [_THOUSANDS.sub("", line) if " " in line.strip() else line for line in sample]
    marks = (mark for mark in "\t;|," if 2 * sum(mark in line for line in bare) > len(bare))
    return next(marks, None)


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return line.split()
    cells = line.split(separator)
    # A list of tokens may have a bare quotation mark as a word.
    if line.count('"') > 1:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _layout(rows: Sequence[Row], path: str, notes: Notes) -> tuple[int, tuple[int, int]]:
    """The first row of data, and the columns of the word and of its count."""
    for start, (_, cells) in enumerate(rows[:_MOST_TITLE_LINES], 1):
        headings = [cell.lower().rstrip(".:").removesuffix("s") for cell in cells]
        word_at, count_at = (
            [headings.index(stem) for name in names if (stem := name.removesuffix("s")) in headings]
            for names in (_WORD_HEADINGS, _COUNT_HEADINGS)
        )
        if word_at and count_at and word_at[0] != count_at[0]:
            return start, (word_at[0], count_at[0])

    shapes = ["".join(map(_kind, cells)) for _, cells in rows[:_SAMPLE]]
    usual = Counter(shape for shape in shapes if "9" in shape and "a" in shape).most_common(1)
    if not usual:
        raise ValueError(f"{path}, line {rows[0][0]}: {_EXPECTED}, not {_shown(rows[0])}")
    shape = usual[0][0]
    # A word and its count in either order; or a rank and then both, as in AntConc and CQPweb.
    if shape.replace(" ", "") not in ("a9", "9a", "99a", "9a9"):
        raise ValueError(
            f"{path} has several columns that may hold the words or their counts; head the right "
            "ones 'word' and 'count'"
        )
    titles = list(takewhile(_is_heading, rows[:_MOST_TITLE_LINES]))
    for row in titles:
        notes.add("Taken as a heading of a word list", f"{_shown(row)} in {path}")
    return len(titles), (shape.index("a"), shape.rindex("9"))


def _is_heading(row: Row) -> bool:
    """Whether a row is a title or the names of columns, and not a word with a broken count."""
    return len(row[1]) == 1 or not any(map(_BROKEN_COUNT.search, row[1]))


def _shown(row: Row) -> str:
    return f"{' '.join(row[1])!r:.60}"


def _kind(cell: str) -> str:
    return " " if not cell else "a" if _count(cell) is None else "9"


def _count(cell: str) -> int | None:
    if _SCIENTIFIC.fullmatch(cell):
        return int(float(cell)) if float(cell).is_integer() else None
    if not (found := _COUNT.fullmatch(cell)):
        return None
    return int(found[2] or re.sub(r"\D", "", found[1]))
