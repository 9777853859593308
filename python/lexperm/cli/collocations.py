"""`lexperm collocations` and `lexperm collocates`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.output import shows_result
from lexperm.cli.reading import Corpora, reading_options
from lexperm.cli.testing import test_options
from lexperm.stats.options import Options

if TYPE_CHECKING:
    from lexperm.results.result import Result

_min_count = click.option(
    "--min-count",
    type=click.IntRange(0),
    default=Options.min_count,
    show_default=True,
    metavar="N",
    help="List only what occurs together this often.",
)


def _window(text: str) -> int | tuple[int, int]:
    left, comma, right = text.partition(",")
    try:
        return (int(left), int(right)) if comma else int(left)
    except ValueError:
        raise ValueError(f"{text!r} is neither a number nor two, such as 3,0") from None


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="CORPUS")
@_min_count
@test_options("cross_sentences", "threads")
@reading_options
@shows_result
def collocations(sources: tuple[str, ...], corpora: Corpora, **options: Any) -> Result:
    """Rank the pairs of neighbouring words by G².

    \b
    lexperm collocations austen/ --min-count 5 -o pairs.csv
    """
    return lexperm.collocations(corpora.one(sources), **options)


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="CORPUS")
@click.argument("word")
@click.option(
    "--window",
    type=_window,
    default="5",
    show_default=True,
    metavar="N|LEFT,RIGHT",
    help="The tokens on each side of the word.",
)
@_min_count
@test_options("cross_sentences", "threads")
@reading_options
@shows_result
def collocates(sources: tuple[str, ...], word: str, corpora: Corpora, **options: Any) -> Result:
    """Rank the words near one word by G².

    \b
    lexperm collocates austen/ brother --window 3,0
    """
    return lexperm.collocates(corpora.one(sources), word, **options)
