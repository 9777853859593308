"""Where a command's result goes."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from lexperm._base.wording import paragraphs, printable
from lexperm.cli.testing import names

if TYPE_CHECKING:
    from lexperm.results.result import Result

View = Callable[["Result"], None]

OPTIONS: dict[str, dict[str, Any]] = {
    "output": {
        "multiple": True,
        "metavar": "FILE",
        "help": "Save as .csv, .tsv, .xlsx, .json, .parquet, .md, .tex or an .html report.",
    },
    "head": {
        "type": click.IntRange(0),
        "metavar": "N",
        "help": "Save or pipe the first rows only.",
    },
    "select": {
        "multiple": True,
        "callback": names,
        "metavar": "A,B",
        "help": "Save or pipe these columns only.",
    },
    "top": {
        "type": click.IntRange(0),
        "default": 10,
        "show_default": True,
        "metavar": "N",
        "help": "Rows in the summary.",
    },
    "methods": {"is_flag": True, "help": "Add a paragraph for a paper's methods section."},
}


def shows_result(command: Callable[..., Result]) -> Callable[..., None]:
    """Add the `OPTIONS` to a command that returns a result, and save or print that result.

    A caller that passes a `view` in place of those options gets the result instead.
    """

    @wraps(command)
    def with_output(*arguments: Any, view: View | None = None, **values: Any) -> None:
        view = view or _saving_or_printing(**{name: values.pop(name) for name in OPTIONS})
        view(command(*arguments, **values))

    for name, settings in reversed(OPTIONS.items()):
        short = ["-o"] if name == "output" else []
        click.option(*short, f"--{name}", **settings)(with_output)
    return with_output


def _saving_or_printing(
    output: Sequence[str], head: int | None, select: Sequence[str], top: int, methods: bool
) -> View:
    """A terminal gets the summary, and so does any reader once the rows are in a file.

    Otherwise another program gets every row, separated by tabs, and the summary goes to standard
    error. The paths are checked at once, ahead of long work.
    """
    from lexperm.results import saving
    from lexperm.results.writers import Excerpt
    from lexperm.results.writers.separated import write_separated

    paths = [saving.check_destination(path) for path in output]

    def view(result: Result) -> None:
        excerpt = Excerpt.of(result, head, select)
        for path in paths:
            result.save(path, head=head, select=select)
        try:
            show(result, excerpt)
        except BrokenPipeError:
            # The reader has seen enough. What is still buffered must not fail again at exit.
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

    def show(result: Result, excerpt: Excerpt) -> None:
        is_piped = not paths and not sys.stdout.isatty()
        click.echo(result.summary(0 if is_piped else top), err=is_piped)
        if methods:
            click.echo(f"\n{paragraphs(result.methods().splitlines())}", err=is_piped)
        if is_piped:
            write_separated(excerpt, sys.stdout, "\t", printable)
            sys.stdout.flush()

    return view
