"""`lexperm compare` and `lexperm agreement`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.command import analysis
from lexperm.cli.reading import Corpora
from lexperm.cli.streaming import scheduler_option, stream_option
from lexperm.cli.testing import TEST_OPTIONS
from lexperm.stats import rules
from lexperm.stats.options import CHOICES, Options

if TYPE_CHECKING:
    from distributed import Client

    from lexperm.corpora.corpus import Corpus
    from lexperm.corpora.word_list import WordList
    from lexperm.results.result import Result


@analysis("groups", *TEST_OPTIONS)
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
@stream_option
@scheduler_option
def compare(
    corpora: Corpora,
    word_list: str | None,
    list_tokens: int | None,
    stream: bool | None,
    client: Client | None,
    names: list[str] | None = None,
    **options: Any,
) -> Result:
    """Test every word for a difference between corpora.

    With three or more corpora, each is tested against the rest.

    \b
    lexperm compare austen/ shakespeare/ -o keywords.csv
    lexperm compare reviews.csv --text body --by party Democratic Republican
    lexperm compare austen/ bronte/ eliot/ --ngram 2
    lexperm compare austen/ shakespeare/ --features '*ness' --features 'self=i,me,my'
    lexperm compare austen/ list.txt --word-list reference --method asymptotic
    """
    settings = Options(**options)
    if list_tokens is not None and word_list not in ("target", "reference"):
        raise click.UsageError("--list-tokens needs --word-list target or reference.")
    if word_list is not None:
        rules.check_for_lists(settings)
        if corpora.by is not None or len(corpora.sources) != 2 or stream or client:
            raise click.UsageError(
                "--word-list takes a target and a reference, and no --by, --stream or --scheduler."
            )
        target, reference = _read_with_lists(corpora, word_list, list_tokens)
        return lexperm.compare(target, reference, names=names, **options)
    corpora.choose_streaming(stream, settings, client)
    groups = corpora.groups()
    if len(groups) == 2:
        return lexperm.compare(groups[0], groups[1], names=names, client=client, **options)
    if client is not None:
        raise click.UsageError("--scheduler takes two corpora.")
    return lexperm.compare_groups(groups, names=names, **options)


@analysis(
    "two", "unit", "page_size", "ngram", "cross_sentences", "cross_punctuation", "statistic",
    "alternative", "method", "n_resamples", "correction", "match_lengths", "min_count", "alpha",
    "seed", "threads",
)  # fmt: skip
@click.option(
    "--against",
    type=click.Choice(CHOICES["method"]),
    default="t",
    show_default=True,
    help="The second method.",
)
def agreement(corpora: Corpora, against: str, names: list[str] | None, **options: Any) -> Result:
    """Count the words on which two methods agree.

    \b
    lexperm agreement austen/ shakespeare/ --against t --correction none --alpha 0.01
    """
    others: dict[str, Any] = options | {"method": against}
    Options(**others)  # The rehearsal ends within the first comparison.
    pair = corpora.two()
    first, second = (lexperm.compare(*pair, names=names, **own) for own in (options, others))
    return lexperm.agreement(first, second)


def _read_with_lists(corpora: Corpora, which: str, tokens: int | None) -> list[Corpus | WordList]:
    # Beside a corpus, a single --encoding is the corpus's.
    has_own = which == "both" or "," in corpora.given.get("encoding", "")
    if which == "both" and (unused := corpora.given.keys() - {"encoding"}):
        flag = min(unused).replace("_", "-")
        raise click.UsageError(f"Two word lists are compared as they are, without --{flag}.")
    are_lists = [which in (role, "both") for role in ("target", "reference")]
    if corpora.stand_ins:
        pairs = zip(are_lists, corpora.stand_ins, strict=True)
        return [lexperm.WordList.of(corpus) if is_list else corpus for is_list, corpus in pairs]
    return [
        lexperm.WordList.read(
            source, tokens=tokens, encoding=scan.reading.encoding if has_own else None
        )
        if is_list
        else corpora.read(scan, corpora.threads)
        for is_list, source, scan in zip(are_lists, corpora.sources, corpora.scans, strict=True)
    ]
