"""CSV and TSV, for spreadsheets and for pipes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lexperm.results.writers import Excerpt
from lexperm.results.writers.rows import Layout

_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
# Also the separators that a spreadsheet in another locale would split at.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_NEEDS_QUOTES_IN_TSV = re.compile(r'["\t\r\n]')


def write_csv(excerpt: Excerpt, path: Path) -> None:
    _write_file(excerpt, path, ",")


def write_tsv(excerpt: Excerpt, path: Path) -> None:
    _write_file(excerpt, path, "\t")


def separated(
    excerpt: Excerpt, separator: str, defuse: Callable[[str], str]
) -> Iterator[memoryview]:
    """Whole lines in UTF-8, with text as `defuse` makes it safe for its reader."""
    layout = _Separated(separator, defuse)
    header = separator.join(map(layout.text, excerpt.names))
    yield memoryview(f"{header}\n".encode(errors="backslashreplace"))
    yield from layout.write(excerpt)


@dataclass
class _Separated(Layout):
    separator: str
    defuse: Callable[[str], str]
    line = (), "\n"
    truths = "FALSE", "TRUE"  # The one spelling that R, Excel, pandas and Polars all read.

    def text(self, text: str) -> str:
        text, needs_quotes = (
            self.defuse(text),
            _NEEDS_QUOTES_IN_TSV if self.separator == "\t" else _NEEDS_QUOTES,
        )
        return '"{}"'.format(text.replace('"', '""')) if needs_quotes.search(text) else text


def _write_file(excerpt: Excerpt, path: Path, separator: str) -> None:
    with path.open("wb") as file:
        file.writelines(separated(excerpt, separator, _never_a_formula))


def _never_a_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
