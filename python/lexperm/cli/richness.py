"""`lexperm richness` and `lexperm sensitivity`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import lexperm
from lexperm.cli.output import shows_result
from lexperm.cli.reading import Corpora, by_option, reading_options
from lexperm.cli.testing import names, test_options
from lexperm.stats.options import PAGE_SIZES, RICHNESS, Options, RichnessOptions

if TYPE_CHECKING:
    from lexperm.results.result import Result

_TEST = ("alternative", "method", "n_resamples", "alpha", "seed", "threads")


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="TARGET REFERENCE")
@by_option
@click.option(
    "--measure",
    type=click.Choice(RICHNESS),
    default=RichnessOptions.measure,
    show_default=True,
    help="What to measure in each unit.",
)
@click.option(
    "--window",
    default=RichnessOptions.window,
    show_default=True,
    metavar="N",
    help="The tokens in a window of MATTR.",
)
@test_options("unit", "page_size", "strata", "cluster", *_TEST)
@reading_options
@shows_result
def richness(sources: tuple[str, ...], by: str | None, corpora: Corpora, **options: Any) -> Result:
    """Test whether two corpora differ in lexical richness.

    \b
    lexperm richness austen/ shakespeare/
    lexperm richness austen/ shakespeare/ --measure mtld --unit document
    """
    RichnessOptions(**options)  # A wrong option should not wait for the reading.
    return lexperm.richness(*corpora.two(sources, by), **options)


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="TARGET REFERENCE")
@by_option
@click.option(
    "--words", multiple=True, callback=names, metavar="A,B", help="Test only these, or none if ''."
)
@click.option(
    "--richness",
    multiple=True,
    callback=names,
    default=["ttr"],
    show_default=True,
    metavar="A,B",
    help=f"Any of {', '.join(RICHNESS)}, or none if ''.",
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
@test_options(
    "ngram", "cross_sentences", "strata", "statistic", "correction", "match_lengths", "min_count",
    *_TEST,
)  # fmt: skip
@reading_options
@shows_result
def sensitivity(
    sources: tuple[str, ...], by: str | None, corpora: Corpora, **options: Any
) -> Result:
    """Show which conclusions depend on the size of a page.

    \b
    lexperm sensitivity austen/ shakespeare/ --words woman,brother
    """
    source_of = click.get_current_context().get_parameter_source
    given = {key: own for key, own in options.items() if source_of(key) != ParameterSource.DEFAULT}
    Options(**{key: given[key] for key in given.keys() - {"words", "richness", "page_sizes"}})
    return lexperm.sensitivity(*corpora.two(sources, by), **given)
