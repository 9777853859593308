"""`lexperm collocations`, `lexperm collocates` and `lexperm compare-collocates`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.command import analysis
from lexperm.cli.options import NAMES
from lexperm.cli.reading import Corpora
from lexperm.stats.options import Options

if TYPE_CHECKING:
    from lexperm.results.result import Result

_min_count = click.option(
    "--min-count",
    type=click.IntRange(0),
    default=Options.min_count,
    show_default=True,
    metavar="N",
    help="List only what occurs together at least this often.",
)


_rank_by = click.option(
    "--rank-by",
    type=click.Choice(["g2", "pmi", "log_dice", "count"]),
    default="g2",
    show_default=True,
    help="The measure that orders the rows.",
)


def _window(text: str) -> int | tuple[int, int]:
    left, comma, right = text.partition(",")
    try:
        return (int(left), int(right)) if comma else int(left)
    except ValueError:
        raise ValueError(f"{text!r} is neither a number nor two, such as 3,0") from None


@analysis("one", "cross_sentences", "cross_punctuation", "threads")
@_min_count
@_rank_by
def collocations(corpora: Corpora, **options: Any) -> Result:
    """Rank the pairs of neighbouring words by G².

    \b
    lexperm collocations austen/ --min-count 5 -o pairs.csv
    """
    return lexperm.collocations(corpora.one(), **options)


_reach = click.option(
    "--window",
    type=_window,
    default="5",
    show_default=True,
    metavar="N|LEFT,RIGHT",
    help="The tokens on each side of the word.",
)
_collocate_pos = click.option(
    "--collocate-pos", **NAMES, help="List only collocates with these tags, such as ADJ or 'JJ*'."
)


@analysis("one", "cross_sentences", "threads")
@click.argument("word")
@_reach
@_collocate_pos
@_min_count
@_rank_by
def collocates(corpora: Corpora, word: str, **options: Any) -> Result:
    """Rank the words near a word, a phrase or the matches of a query.

    \b
    lexperm collocates austen/ brother --window 3,0
    lexperm collocates tagged/ "young {woman}" --collocate-pos ADJ --rank-by log_dice
    """
    return lexperm.collocates(corpora.one(), word, **options)


@analysis(
    "two", "cross_sentences", "strata", "controls", "cluster", "statistic", "alternative", "method",
    "n_resamples", "correction", "match_lengths", "min_count", "alpha", "measures", "rank_by",
    "keep_copies", "seed", "threads", name="compare-collocates",
)  # fmt: skip
@click.argument("word")
@_reach
@_collocate_pos
def compare_collocates(corpora: Corpora, word: str, **options: Any) -> Result:
    """Test which words stand near a word more in one corpus.

    The word comes last, also after the values of --by.

    \b
    lexperm compare-collocates austen/ shakespeare/ woman --window 3
    lexperm compare-collocates speeches/ --by party Democratic Republican "tax|taxes"
    """
    return lexperm.compare_collocates(*corpora.two(), word, **options)
