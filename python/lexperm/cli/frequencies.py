"""`lexperm frequencies`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.command import analysis
from lexperm.cli.reading import Corpora

if TYPE_CHECKING:
    from lexperm.results.result import Result


@analysis("one", "threads")
@click.option(
    "--min-count",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    metavar="N",
    help="List only the words that occur at least this often.",
)
def frequencies(corpora: Corpora, **options: Any) -> Result:
    """List a corpus's words, and show what was read.

    \b
    lexperm frequencies austen/
    lexperm frequencies speeches/ --where party=Democratic -o words.xlsx
    """
    return lexperm.frequencies(corpora.one(), **options)
