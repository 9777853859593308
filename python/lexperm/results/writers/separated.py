"""CSV and TSV, for spreadsheets and for pipes."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from lexperm.results.cells import spell_each
from lexperm.results.writers import Excerpt, open_text

_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
# Also the separators that a spreadsheet in another locale would split at.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_NEEDS_QUOTES_IN_TSV = re.compile(r'["\t\r\n]')


def write_csv(excerpt: Excerpt, path: Path) -> None:
    _write_file(excerpt, path, ",")


def write_tsv(excerpt: Excerpt, path: Path) -> None:
    _write_file(excerpt, path, "\t")


def write_separated(
    excerpt: Excerpt, file: TextIO, separator: str, defuse: Callable[[str], str]
) -> None:
    """Write numbers with every digit, and text as `defuse` makes it safe for its reader."""
    needs_quotes = (_NEEDS_QUOTES_IN_TSV if separator == "\t" else _NEEDS_QUOTES).search

    def field(text: str | None) -> str:
        text = defuse(text or "")
        return '"{}"'.format(text.replace('"', '""')) if needs_quotes(text) else text

    def fields(name: str, rows: slice) -> list[str]:
        values = excerpt.columns[name][rows]
        if values.dtype != object:
            return spell_each(values, _truth if values.dtype == bool else repr)
        texts = values.tolist()
        return list(map({text: field(text) for text in set(texts)}.__getitem__, texts))

    file.write(separator.join(map(field, excerpt.names)) + "\n")
    for rows in excerpt.batches():
        lines = zip(*(fields(name, rows) for name in excerpt.names), strict=True)
        file.write("\n".join(map(separator.join, lines)) + "\n")


def _write_file(excerpt: Excerpt, path: Path, separator: str) -> None:
    with open_text(path) as file:
        write_separated(excerpt, file, separator, _never_a_formula)


def _truth(value: bool) -> str:
    """The one spelling that R, Excel, pandas and Polars all read."""
    return "TRUE" if value else "FALSE"


def _never_a_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
