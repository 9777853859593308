"""`lexperm trend` and `lexperm richness-trend`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.command import analysis
from lexperm.cli.options import names
from lexperm.cli.reading import Corpora
from lexperm.cli.richness import measure_options
from lexperm.cli.streaming import scheduler_option, stream_option
from lexperm.stats.options import Options

if TYPE_CHECKING:
    from distributed import Client

    from lexperm.results.result import Result

_TEST = (
    "strata", "controls", "cluster", "keep_copies", "alternative", "method", "n_resamples",
    "alpha", "seed", "threads",
)  # fmt: skip
OF_TWO_GROUPS = ("t", "welch", "asymptotic", "g2")
"""The methods, and the statistic, that no trend takes."""
order_option = click.option(
    "--order",
    multiple=True,
    callback=lambda *given: names(*given) or None,
    metavar="A,B",
    help="The column's labels from the first to the last, if it holds labels.",
)
over_option = click.option(
    "--over", required=True, metavar="COLUMN", help="A column of numbers or dates."
)
_per_option = click.option(
    "--per",
    type=float,
    metavar="SPAN",
    help="State changes over this span, in years for dates.  [default: a round span]",
)


@analysis(
    "one", "features", "ngram", "cross_sentences", "cross_punctuation", "statistic", "correction",
    "match_lengths", "min_count", *_TEST, refuses=OF_TWO_GROUPS,
)  # fmt: skip
@over_option
@order_option
@_per_option
@stream_option
@scheduler_option
def trend(corpora: Corpora, stream: bool | None, client: Client | None, **options: Any) -> Result:
    """Test every word for a rise or a fall.

    --alternative greater looks for rises only, and less for falls.

    \b
    lexperm trend speeches/ --over year -o trends.html
    lexperm trend speeches/ --over year --cluster president
    lexperm trend essays.csv --text body --over level --order A2,B1,B2,C1
    """
    corpora.choose_streaming(stream, Options.of(options, unit="document"), client)
    return lexperm.trend(corpora.one(), **options)


@analysis("one", "page_size", *_TEST, name="richness-trend", refuses=OF_TWO_GROUPS)
@over_option
@order_option
@_per_option
@measure_options
def richness_trend(corpora: Corpora, **options: Any) -> Result:
    """Test whether lexical richness rises or falls.

    --alternative greater looks for a rise only, and less for a fall.

    \b
    lexperm richness-trend speeches/ --over year --measure mattr
    """
    return lexperm.richness_trend(corpora.one(), **options)
