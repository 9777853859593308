"""`lexperm concordance`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from lexperm.cli.command import analysis
from lexperm.cli.reading import Corpora

if TYPE_CHECKING:
    from lexperm.results.result import Result


@analysis(
    "one",
    "cross_punctuation",
    "threads",
    context_settings={"default_map": {"top": 50}, "show_default": True},
)
@click.argument("word")
@click.option("--width", default=40, metavar="N", help="Characters of context on each side.")
@click.option(
    "--sort",
    type=click.Choice(["position", "left", "word", "right"]),
    default="position",
    help="The order of the lines.",
)
@click.option("--sample", type=int, metavar="N", help="Choose this many lines at random.")
@click.option("--seed", default=0, metavar="N", help="The same seed gives the same lines.")
def concordance(corpora: Corpora, word: str, **options: Any) -> Result:
    """Show a word, a phrase or the matches of a query in their contexts.

    \b
    lexperm concordance austen/ brother --sort right
    lexperm concordance austen/ "*ness" --sort word
    lexperm concordance tagged/ "_ADJ {woman}"
    lexperm concordance austen/ "a great deal" --sample 50 -o lines.xlsx
    """
    from lexperm.analyses.concordance.result import Concordance

    del options["threads"]  # Only the reading uses them.
    return Concordance.of(corpora.one(), word, **options)
