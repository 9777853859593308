"""Where a command's result goes."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from lexperm._base.wording import paragraphs, printable
from lexperm.cli.options import NAMES, option

if TYPE_CHECKING:
    from lexperm.results.result import Result

_FORMATS = ".csv, .tsv, .xlsx, .json, .parquet, .md, .tex or an .html report"
ROWS: dict[str, Any] = {"type": click.IntRange(0), "metavar": "N"}
OPTIONS = [
    option("output", "-o", multiple=True, metavar="FILE", help=f"Save as {_FORMATS}."),
    option("head", **ROWS, help="Save or pipe the first rows only."),
    option("select", **NAMES, help="Save or pipe these columns only."),
    option("top", **ROWS, default=10, show_default=True, help="Rows in the summary."),
    option("methods", is_flag=True, help="Add a paragraph for a paper's methods section."),
]


@dataclass(frozen=True)
class Output:
    """The values of the `OPTIONS`. The paths are checked at once, ahead of long work."""

    output: Sequence[str]
    head: int | None
    select: Sequence[str]
    top: int
    methods: bool

    def __post_init__(self) -> None:
        from lexperm.results.saving import check_destination

        for path in self.output:
            check_destination(path)

    def show(self, result: Result) -> None:
        """A terminal gets the summary, and so does any reader once the rows are in a file.

        Otherwise another program gets every row, separated by tabs, and the summary goes to
        standard error.
        """
        from lexperm.results.writers import Excerpt
        from lexperm.results.writers.separated import write_separated

        excerpt = Excerpt.of(result, self.head, self.select)
        for path in self.output:
            result.save(path, head=self.head, select=self.select)
        is_piped = not self.output and not sys.stdout.isatty()
        try:
            click.echo(result.summary(0 if is_piped else self.top), err=is_piped)
            if self.methods:
                click.echo(f"\n{paragraphs(result.methods().splitlines())}", err=is_piped)
            if is_piped:
                write_separated(excerpt, sys.stdout, "\t", printable)
                sys.stdout.flush()
        except BrokenPipeError:
            # The reader has seen enough. What is still buffered must not fail again at exit.
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
