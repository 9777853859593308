"""`lexperm compare` and `lexperm agreement`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.output import shows_result
from lexperm.cli.reading import Corpora, by_option, reading_options
from lexperm.cli.testing import test_options
from lexperm.stats.options import CHOICES, Options

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus
    from lexperm.corpora.word_list import WordList
    from lexperm.results.result import Result


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="TARGET REFERENCE")
@by_option
@click.option(
    "--word-list",
    type=click.Choice(["target", "reference", "both"]),
    help="This source is a list of words and counts; needs --method asymptotic.",
)
@click.option(
    "--list-tokens",
    type=click.IntRange(1),
    metavar="N",
    help="The size of the word list's corpus, if the list leaves out some words.",
)
@click.option(
    "--stream/--no-stream",
    default=None,
    help="Count the texts without keeping them.  [default: above 1 GB, if the options allow]",
)
@click.option(
    "--scheduler", metavar="ADDRESS", help="Share the work among a Dask cluster's workers."
)
@test_options()
@reading_options
@shows_result
def compare(
    sources: tuple[str, ...],
    by: str | None,
    word_list: str | None,
    list_tokens: int | None,
    stream: bool | None,
    scheduler: str | None,
    corpora: Corpora,
    **options: Any,
) -> Result:
    """Test every word for a difference between corpora.

    With three or more corpora, each is tested against the rest.

    \b
    lexperm compare austen/ shakespeare/ -o keywords.csv
    lexperm compare reviews.csv --text body --by party Democratic Republican
    lexperm compare austen/ bronte/ eliot/ --ngram 2
    lexperm compare austen/ list.txt --word-list reference --method asymptotic
    """
    settings = Options(**options)  # A wrong option should not wait for the reading.
    if list_tokens is not None and word_list not in ("target", "reference"):
        raise click.UsageError("--list-tokens needs --word-list target or reference.")
    if word_list is not None:
        from lexperm.analyses.keywords.lists import check_list_options

        check_list_options(settings)
        if by is not None or len(sources) != 2 or stream or scheduler:
            raise click.UsageError(
                "--word-list takes a target and a reference, and no --by, --stream or --scheduler."
            )
        target, reference = _read_with_lists(corpora, sources, word_list, list_tokens)
        return lexperm.compare(target, reference, **options)
    from lexperm.stats.dask import connect

    with connect(scheduler) as client:
        groups = _read_or_scan(corpora, sources, by, stream, settings)
        if len(groups) == 2:
            return lexperm.compare(*groups, client=client, **options)
        if client is not None:
            raise click.UsageError("--scheduler takes two corpora.")
        return lexperm.compare_groups(groups, **options)


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="TARGET REFERENCE")
@by_option
@click.option(
    "--against",
    type=click.Choice(CHOICES["method"]),
    default="t",
    show_default=True,
    help="The second method.",
)
@test_options(
    "unit", "page_size", "ngram", "cross_sentences", "statistic", "alternative", "method",
    "n_resamples", "correction", "match_lengths", "min_count", "alpha", "seed", "threads",
)  # fmt: skip
@reading_options
@shows_result
def agreement(
    sources: tuple[str, ...], by: str | None, against: str, corpora: Corpora, **options: Any
) -> Result:
    """Count the words on which two methods agree.

    \b
    lexperm agreement austen/ shakespeare/ --against t --correction none --alpha 0.01
    """
    both = [options, options | {"method": against}]
    for own in both:
        Options(**own)
    pair = corpora.two(sources, by)
    first, second = (lexperm.compare(*pair, **own) for own in both)
    return lexperm.agreement(first, second)


def _read_or_scan(
    corpora: Corpora,
    sources: tuple[str, ...],
    by: str | None,
    stream: bool | None,
    options: Options,
) -> list[Any]:
    from lexperm.analyses.keywords.streaming import is_worth_streaming

    if by is not None or len(sources) != 2 or corpora.given.keys() & {"where", "metadata"}:
        if stream:
            raise click.UsageError(
                "--stream takes two sources, and no --by, --where or --metadata."
            )
        return corpora.groups(sources, by)
    scans = [lexperm.scan(source, **corpora.options) for source in sources]
    is_streamed = is_worth_streaming(scans, options) if stream is None else stream
    return scans if is_streamed else [own.read(options.threads) for own in scans]


def _read_with_lists(
    corpora: Corpora, sources: tuple[str, ...], which: str, tokens: int | None
) -> list[Corpus | WordList]:
    # Beside a corpus, --encoding is the corpus's.
    encoding = corpora.given.get("encoding") if which == "both" else None
    if which == "both" and (unused := corpora.given.keys() - {"encoding"}):
        flag = min(unused).replace("_", "-")
        raise click.UsageError(f"Two word lists are compared as they are, without --{flag}.")
    return [
        lexperm.WordList.read(source, tokens=tokens, encoding=encoding)
        if which in (role, "both")
        else corpora.one(source)
        for role, source in zip(("target", "reference"), sources, strict=True)
    ]
