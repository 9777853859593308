"""Where a command's result goes."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from lexperm.result import Result


def shows_result(command: Callable[..., Result]) -> Callable[..., None]:
    """Add `-o` and `--top` to a command that returns a result, and save or print that result.

    A terminal gets the summary. Another program gets every row, separated by tabs, and the
    summary goes to standard error; but once the rows are in a file, it gets the summary too.
    """

    @click.option(
        "-o",
        "--output",
        multiple=True,
        metavar="FILE",
        help="Save all rows; the extension sets the format.",
    )
    @click.option(
        "--top",
        type=click.IntRange(0),
        default=10,
        show_default=True,
        metavar="N",
        help="Rows in the summary.",
    )
    @wraps(command)
    def with_output(*arguments: Any, output: tuple[str, ...], top: int, **values: Any) -> None:
        from lexperm import saving

        paths = [saving.check_destination(path) for path in output]
        result = command(*arguments, **values)
        for path in paths:
            result.save(path)
        if paths or sys.stdout.isatty():
            click.echo(result.summary(top))
        else:
            click.echo(result.summary(0), err=True)
            saving.write_separated(result.columns, sys.stdout, "\t")

    return with_output
