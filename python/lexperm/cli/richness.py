"""`lexperm richness` and `lexperm sensitivity`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import lexperm
from lexperm.analyses.richness.options import RICHNESS, RichnessOptions
from lexperm.cli.command import Body, analysis
from lexperm.cli.options import NAMES, names
from lexperm.cli.reading import Corpora
from lexperm.stats.options import PAGE_SIZES

if TYPE_CHECKING:
    from lexperm.results.result import Result

_TEST = ("alternative", "method", "n_resamples", "alpha", "seed", "threads")


def measure_options(body: Body) -> Body:
    """Add the options that say how richness is measured."""
    measure = click.option(
        "--measure",
        type=click.Choice(RICHNESS),
        default=RichnessOptions.measure,
        show_default=True,
        help="The measure of richness; ttr is the type-token ratio.",
    )
    window = click.option(
        "--window",
        default=RichnessOptions.window,
        show_default=True,
        metavar="N",
        help="The tokens in a window of MATTR.",
    )
    return measure(window(body))


@analysis(
    "groups", "unit", "page_size", "strata", "controls", "cluster", "keep_copies", *_TEST,
    refuses=["asymptotic"],
)  # fmt: skip
@measure_options
def richness(corpora: Corpora, **options: Any) -> Result:
    """Test whether corpora differ in lexical richness.

    With three or more corpora, every pair is tested.

    \b
    lexperm richness austen/ shakespeare/
    lexperm richness austen/ shakespeare/ --measure mtld --unit document
    """
    return lexperm.richness(corpora.groups(), **options)


@analysis(
    "two", "ngram", "cross_sentences", "cross_punctuation", "strata", "controls", "statistic",
    "correction", "match_lengths", "min_count", "keep_copies", *_TEST,
    refuses=["asymptotic", "westfall-young"],
)  # fmt: skip
@click.option("--words", **NAMES, help="Test only these words or queries. With '', test no words.")
@click.option(
    "--richness",
    **NAMES,
    default=["ttr"],
    show_default=True,
    help=f"The measures to test: any of {', '.join(RICHNESS)}. With '', test no measure.",
)
@click.option(
    "--page-sizes",
    multiple=True,
    callback=lambda *given: [click.INT(size) for size in names(*given)],
    default=[",".join(map(str, PAGE_SIZES))],
    show_default=True,
    metavar="N,N",
    help="The page sizes to try, besides whole documents.",
)
def sensitivity(corpora: Corpora, **options: Any) -> Result:
    """Show which conclusions depend on the size of a page.

    \b
    lexperm sensitivity austen/ shakespeare/ --words woman,brother
    """
    source_of = click.get_current_context().get_parameter_source
    given = {key: options[key] for key in options if source_of(key) != ParameterSource.DEFAULT}
    return lexperm.sensitivity(*corpora.two(), **given)
