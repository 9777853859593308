"""`lexperm distance` and `lexperm productivity`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

import click

import lexperm
from lexperm.analyses.vocabularies.options import (
    Counted,
    DistanceOptions,
    PairCorrection,
    Per,
    ProductivityOptions,
    Shuffling,
)
from lexperm.cli.command import analysis
from lexperm.cli.reading import Corpora

if TYPE_CHECKING:
    from lexperm.results.result import Result

_TEST = ("strata", "controls", "cluster", "keep_copies", "n_resamples", "alpha", "seed", "threads")


def _choice(name: str, choices: Any, default: str, help: str) -> Callable[[Any], Any]:
    values = click.Choice(get_args(choices))
    return click.option(f"--{name}", type=values, default=default, show_default=True, help=help)


_STRETCH = click.option(
    "--stretch",
    type=int,
    metavar="N",
    help="The length to take from the start of each document.  [default: the length that nine "
    "documents in ten reach]",
)
_METHOD = _choice(
    "method",
    Shuffling,
    DistanceOptions.method,
    "How p is found. auto tries every shuffle if there are few.",
)


@analysis("groups", *_TEST)
@_STRETCH
@_METHOD
@_choice(
    "correction",
    PairCorrection,
    DistanceOptions.correction,
    "How p is adjusted for testing many pairs.",
)
def distance(corpora: Corpora, **options: Any) -> Result:
    """Test whether corpora differ at all, and by how much.

    With three or more corpora, every pair is tested.

    \b
    lexperm distance austen/ shakespeare/
    lexperm distance speeches/ --by president -o distances.html
    """
    return lexperm.distance(corpora.groups(), **options)


@analysis("two", "alternative", *_TEST)
@click.argument("query")
@_choice(
    "measure",
    Counted,
    ProductivityOptions.measure,
    "Count different words (types), or those that occur once (hapaxes).",
)
@_choice(
    "per", Per, ProductivityOptions.per, "Compare equally many tokens, or equally many matches."
)
@_STRETCH
@_METHOD
def productivity(corpora: Corpora, query: str, **options: Any) -> Result:
    """Test whether a query has more types in one corpus, in equally much text.

    \b
    lexperm productivity austen/ shakespeare/ "*ness"
    lexperm productivity letters/ --by gender f m "*ity" --measure hapaxes
    """
    return lexperm.productivity(*corpora.two(), query, **options)
