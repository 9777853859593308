"""The `cats.txt` of NLTK's corpora: a file's name and its categories on each line."""

from typing import Any

from lexperm.reading.files.input import Input

FORMAT = "categories"


def read_rows(source: Input) -> list[list[str]]:
    """The cells of each line, between white space or commas."""
    return [cells for line in source.short_lines() if (cells := line.replace(",", " ").split())]


def read_categories(source: Input) -> dict[str, list[Any]]:
    """The columns `file` and `category`. Where files have several, each also gets a column."""
    rows = read_rows(source)
    table: dict[str, list[Any]] = {
        "file": [row[0] for row in rows],
        "category": [" ".join(row[1:]) or None for row in rows],
    }
    if any(len(row) > 2 for row in rows):
        for name in sorted({name for row in rows for name in row[1:]} - table.keys()):
            table[name] = ["yes" if name in row[1:] else "no" for row in rows]
    return table
