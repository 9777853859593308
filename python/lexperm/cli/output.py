"""Where a command's result goes."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TextIO

import click

from lexperm._base.wording import paragraphs, printable
from lexperm.cli.options import NAMES, option

if TYPE_CHECKING:
    from lexperm.corpora.inputs import Inputs
    from lexperm.results.result import Result

EXPECTED = (ValueError, OSError, ImportError, MemoryError)
"""The errors that come from the input or the machine, and need no traceback."""
_FORMATS = ".csv, .tsv, .xlsx, .json, .parquet, .docx, .md, .tex or an .html report"
ROWS: dict[str, Any] = {"type": click.IntRange(0), "metavar": "N"}
OPTIONS = [
    option("output", "-o", multiple=True, metavar="FILE", help=f"Save as {_FORMATS}."),
    option("head", **ROWS, help="Save or pipe the first rows only."),
    option("select", **NAMES, help="Save or pipe these columns only."),
    option(
        "top",
        **ROWS,
        default=10,
        show_default=True,
        help="The rows of each list in the summary, and if given, in .docx, .md and .tex tables.",
    ),
    option("methods", is_flag=True, help="Add a paragraph for a paper's methods section."),
]


@dataclass(frozen=True)
class Output:
    """The values of the `OPTIONS`."""

    output: Sequence[str]
    head: int | None
    select: Sequence[str]
    top: int
    methods: bool
    has_top: bool
    """Whether the user chose `top`."""

    def __post_init__(self) -> None:
        if sys.stdout is None and not self.output:
            raise OSError("standard output is closed; save the result with -o FILE")

    def show(self, result: Result) -> None:
        """A terminal gets the summary, and so does any reader once the rows are in a file.

        Otherwise another program gets every row, separated by tabs, and the summary goes to
        standard error.
        """
        from lexperm.results.saving import FOR_PAPERS
        from lexperm.results.writers import Excerpt
        from lexperm.results.writers.separated import separated

        is_piped = not self.output and not sys.stdout.isatty()
        unknown = [name for name in self.select if name not in result.columns]
        # A wrong name that only the finished work has shown must not cost that work.
        select = [] if unknown else self.select

        def save(path: str) -> None:
            has_top = self.has_top and self.top and path.lower().endswith(FOR_PAPERS)
            result.save(path, head=self.head, top=self.top if has_top else None, select=select)

        with saving(self.output, save):
            click.echo(result.summary(0 if is_piped else self.top), err=is_piped)
            if self.methods:
                click.echo(f"\n{paragraphs(result.methods().splitlines())}", err=is_piped)
            if is_piped:
                excerpt = Excerpt.of(result, self.head, select)
                for lines in separated(excerpt, "\t", printable):
                    sys.stdout.write(str(lines, "utf-8"))
                sys.stdout.flush()
        if unknown:
            raise ValueError(f"the table has no column {unknown[0]!r}, so --select was not applied")


def check_paths(
    paths: Sequence[str], extensions: Collection[str], inputs: Inputs | None = None
) -> None:
    """Refuse a path that cannot be saved to, and two that lead to one file."""
    from lexperm.results.saving import check_destination

    seen: dict[str, str] = {}
    for path in paths:
        # Many disks take names that differ only in case for one.
        file = str(check_destination(path, extensions, inputs).resolve()).casefold()
        if file in seen:
            raise ValueError(f"{seen[file]} and {path} name one file; give each output its own")
        seen[file] = path


@contextmanager
def saving(paths: Sequence[str], save: Callable[[str], None]) -> Iterator[None]:
    """Save to each path, and then run a block that prints. Failures wait until all was tried."""
    failures: list[Exception] = []
    for path in paths:
        try:
            save(path)
        except Exception as error:
            failures.append(error)
    try:
        yield
    except BrokenPipeError:
        # The reader has seen enough.
        if not failures:
            silence(sys.stderr)
        silence(sys.stdout)
    except OSError as error:
        failures.append(OSError(f"cannot write to standard output: {error.strerror}"))
    for failure in failures:
        if not isinstance(failure, EXPECTED):
            raise failure
    if failures:
        raise OSError("; ".join(dict.fromkeys(map(describe, failures))))


def describe(error: Exception) -> str:
    """The message for one of the `EXPECTED` errors."""
    if isinstance(error, MemoryError):
        return "there is not enough memory for this job"
    return printable(re.sub(r"^\[Errno \d+\] ", "", str(error)))


def silence(stream: TextIO | None) -> None:
    """Drop what a broken stream still holds, which would fail again as the process ends."""
    if stream is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
