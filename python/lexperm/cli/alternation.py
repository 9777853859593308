"""`lexperm alternation` and `lexperm alternation-trend`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.command import analysis
from lexperm.cli.dictionaries import DICTIONARY
from lexperm.cli.reading import Corpora
from lexperm.cli.trend import OF_TWO_GROUPS, order_option, over_option

if TYPE_CHECKING:
    from lexperm.results.result import Result

_TEST = (
    "cross_sentences", "cross_punctuation", "strata", "controls", "cluster", "keep_copies",
    "method", "n_resamples", "correction", "match_lengths", "alpha", "seed", "threads",
)  # fmt: skip
_variants = click.option(
    "--variants",
    required=True,
    **DICTIONARY,
    help="Two or more words or queries. Repeat it with NAME=A,B for named ones, or give a file.",
)


@analysis("two", *_TEST, refuses=["asymptotic"])
@_variants
def alternation(corpora: Corpora, **options: Any) -> Result:
    """Test which variant each corpus prefers.

    \b
    lexperm alternation austen/ shakespeare/ --variants shall,will
    lexperm alternation a/ b/ --variants "full=do not,did not" --variants "short=don't,didn't"
    """
    return lexperm.alternation(*corpora.two(), **options)


@analysis("one", *_TEST, name="alternation-trend", refuses=OF_TWO_GROUPS)
@over_option
@order_option
@_variants
def alternation_trend(corpora: Corpora, **options: Any) -> Result:
    """Test whether a variant's share rises or falls.

    \b
    lexperm alternation-trend speeches/ --over year --variants shall,will
    """
    return lexperm.alternation_trend(corpora.one(), **options)
