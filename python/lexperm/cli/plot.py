"""`lexperm plot`. Each plot takes the arguments and options of the analysis that it draws."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import click

import lexperm
from lexperm._base.checks import check_choice
from lexperm._base.wording import times
from lexperm.cli.alternation import alternation, alternation_trend
from lexperm.cli.calibrate import calibrate
from lexperm.cli.collocations import collocates, collocations, compare_collocates
from lexperm.cli.command import CORPUS_NAMES, Analysis, OfCorpora
from lexperm.cli.compare import agreement, compare
from lexperm.cli.concordance import concordance
from lexperm.cli.frequencies import frequencies
from lexperm.cli.options import NAMES, names, option, take
from lexperm.cli.output import saving
from lexperm.cli.reading import Corpora, Takes
from lexperm.cli.richness import richness, sensitivity
from lexperm.cli.trend import richness_trend, trend
from lexperm.cli.vocabularies import distance, productivity
from lexperm.stats.options import Options

plot = click.Group(
    "plot",
    help="""Draw a figure, as .png, .tiff, .svg, .pdf or .eps.

    \b
    lexperm plot keywords austen/ shakespeare/ -o keywords.pdf
    lexperm plot null austen/ shakespeare/ --word brother -o brother.png
    """,
)
_OUTPUT = click.Option(
    ["-o", "--output", "paths"],
    multiple=True,
    required=True,
    metavar="FILE",
    help="The .png, .tiff, .svg, .pdf or .eps file to write.",
)
_DPI = option(
    "dpi",
    type=click.IntRange(50, 1200),
    metavar="N",
    help="Dots per inch.  [default: 600 for TIFF, or else 300]",
)
_NAME = click.Option(
    ["--name", "names"],
    metavar="NAME",
    callback=lambda _context, _option, name: None if name is None else [name],
    help="What to call the corpus.",
)
_ORDER_BY = option("order_by", metavar="COLUMN", help="Order the documents by this metadata.")


def _add(
    name: str,
    analysis: Analysis,
    help: str,
    *options: click.Option,
    takes: Takes | None = None,
    draws: str | None = None,
    check: Callable[[Corpora, dict[str, Any], dict[str, Any]], None] | None = None,
) -> None:
    """Add a command that runs an analysis and hands its result to the plot that it `draws`.

    By default that has the same name. It may take fewer corpora than the analysis. Before the
    work, `check` gets them, with the options of the analysis and those of the plot.
    """
    corpora_taken = takes or analysis.takes

    def draw(paths: Sequence[str], dpi: int | None, **values: Any) -> None:
        from lexperm.plots.canvas import headless
        from lexperm.plots.files import FIGURES

        given = take(values, options)
        corpora = analysis.prepare(corpora_taken, values, paths, FIGURES)
        if check:
            check(corpora, values, given)
        result = analysis.body(corpora, **values)
        chosen = {key: value for key, value in given.items() if value is not None}
        figure = cache(
            lambda: getattr(lexperm.plots, draws or name)(result, ax=headless(), **chosen)
        )
        with saving(paths, lambda path: lexperm.plots.save(figure(), path, dpi=dpi)):
            click.echo(result.summary(0))

    named = [CORPUS_NAMES] * (corpora_taken != "one")
    params = [_OUTPUT, _DPI, *options, *named, *analysis.inputs]
    command = name.replace("_", "-")
    plot.add_command(
        OfCorpora(corpora_taken, name=command, callback=draw, params=params, help=help)
    )


def _top(help: str, least: int = 0) -> click.Option:
    return option("top", type=click.IntRange(least, 200), metavar="N", help=help)


def _words(help: str = "Show these words in place of the leading ones.") -> click.Option:
    return option("words", **NAMES | {"callback": lambda *given: names(*given) or None}, help=help)


def _keep_texts(values: dict[str, Any]) -> None:
    if values["stream"] or values["word_list"]:
        raise click.UsageError("This plot needs the texts, so it takes no --stream or --word-list.")
    values["stream"] = False


def _check_dispersion(corpora: Corpora, values: dict[str, Any], given: dict[str, Any]) -> None:
    from lexperm.corpora.queries import Index, parse_query

    _keep_texts(values)
    indexes = [Index(corpus, corpus.name) for corpus in corpora.groups()]
    for word in given["word"]:
        if word not in (values["features"] or ()):
            parse_query(word, indexes)
    for index in indexes if given["order_by"] else ():
        index.corpus.column(given["order_by"])


def _check_groups(corpora: Corpora, values: dict[str, Any], given: dict[str, Any]) -> None:
    if corpora.number() < 3:
        raise click.UsageError("This plot takes three or more corpora.")


def _check_null(corpora: Corpora, values: dict[str, Any], given: dict[str, Any]) -> None:
    from lexperm.corpora.queries import Index, parse_query

    _keep_texts(values)
    if not Options(method=values["method"]).is_permutation:
        raise click.UsageError(f"--method {values['method']} shuffles nothing to plot.")
    if values["features"]:
        check_choice("word", given["word"], list(values["features"]))
        return
    crosses = {name: values[name] for name in ("cross_sentences", "cross_punctuation")}
    searched = [Index(corpus, corpus.name, **crosses) for corpus in corpora.two()]
    query = parse_query(word := given["word"], searched)
    count = sum(len(index.find([query])[0].starts) for index in searched)
    if count < max(values["min_count"], 1):
        raise ValueError(f"{word!r} occurs {times(count)}, which is too seldom to be tested")


_add(
    "keywords",
    compare,
    "The leading words of both sides.",
    _top("Words for each side.", 1),
    _words(),
    takes="two",
)
_add(
    "volcano",
    compare,
    "Effect size against evidence.",
    _top("Named words for each side."),
    takes="two",
)
_add(
    "null",
    compare,
    "A word's statistic under shuffling, and its observed value.",
    option("word", required=True, help="The word, lemma or phrase."),
    option("draws", type=click.IntRange(1, 10**8), metavar="N", help="The shuffles to draw."),
    takes="two",
    check=_check_null,
)
_add(
    "dispersion",
    compare,
    "Where words occur in each corpus.\n\nFor a single corpus, use lexperm plot concordance.",
    option("word", required=True, multiple=True, help="A word or query. Repeat it for several."),
    _ORDER_BY,
    check=_check_dispersion,
)
_add(
    "groups",
    compare,
    "The leading words of three or more corpora.",
    _top("Words for each corpus.", 1),
    _words(),
    check=_check_groups,
)
_add(
    "concordance",
    concordance,
    "Where a word occurs in one corpus.",
    _ORDER_BY,
    _NAME,
    draws="dispersion",
)
_add("collocations", collocations, "The leading pairs of words.", _top("Pairs to show.", 1), _NAME)
_add(
    "collocates",
    collocates,
    "The leading collocates.",
    _top("Words to show.", 1),
    _NAME,
    draws="collocations",
)
_add("frequencies", frequencies, "The most frequent words.", _top("Words to show.", 1), _NAME)
_add("ranks", frequencies, "Each word's count against its rank.", _NAME)
_add("agreement", agreement, "Each word's p in one test against its p in another.")
_add("calibration", calibrate, "Each test's false alarms.", _NAME)
_add(
    "richness_pairs",
    richness,
    "The difference in richness of every pair of corpora.",
    check=_check_groups,
)
_add("richness", richness, "The richness of each page or document, as box plots.")
_add("sensitivity", sensitivity, "A grid of p for each page size.", _top("Words to show."))
_add("trends", trend, "The strongest risers and fallers.", _top("Words for each direction.", 1))
_add(
    "trend",
    trend,
    "Some words' rates over the variable, with their fitted trends.",
    _words("Up to six.  [default: the first riser and the first faller]"),
    option("periods", type=click.IntRange(0, 10_000), metavar="N", help="0 shows each document."),
)
_add("richness_trend", richness_trend, "Each document's richness over the variable.")
_add(
    "distance",
    distance,
    "The words that set two corpora apart, or a heat map of several.",
    _top("Words for each of two corpora.", 1),
)
_add("dendrogram", distance, "A tree of corpora, with the most alike joined first.")
_add("productivity", productivity, "How the types or hapaxes of a query grow with the text.")
_add("alternation", alternation, "Each variant's share in both corpora.")
_add(
    "alternation_trend",
    alternation_trend,
    "Each variant's share over the variable.",
    option("periods", type=click.IntRange(1, 1_000), metavar="N", help="By default 12."),
)
_add(
    "compare_collocates",
    compare_collocates,
    "The leading collocates of both sides.",
    _top("Words for each side.", 1),
    _words(),
    draws="keywords",
)
