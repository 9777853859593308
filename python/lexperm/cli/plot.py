"""`lexperm plot`. Each plot takes the arguments and options of the analysis that it draws."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import click

import lexperm
from lexperm.cli.command import Analysis
from lexperm.cli.compare import compare
from lexperm.cli.options import Command, option, take
from lexperm.cli.output import ROWS, check_paths, saving
from lexperm.cli.richness import richness, sensitivity

plot = click.Group(
    "plot",
    help="""Draw a figure, as .png, .svg or .pdf.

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
    help="The .png, .svg or .pdf file to write.",
)
_NAMES = click.Option(["--names"], nargs=2, metavar="A B", help="What to call the two corpora.")
_WORD = click.Option(["--word"], required=True, help="The word, lemma or phrase.")


def _add(name: str, analysis: Analysis, help: str, *options: click.Option) -> None:
    """Add a command that runs an analysis and hands its result to the plot of this name."""

    def draw(paths: Sequence[str], **values: Any) -> None:
        from lexperm.plots.canvas import FIGURES, headless

        given = take(values, [*options, _NAMES])
        check_paths(paths, FIGURES)
        result = analysis.run(values)
        chosen = {key: value for key, value in given.items() if value is not None}
        figure = cache(lambda: getattr(lexperm.plots, name)(result, ax=headless(), **chosen))
        with saving(paths, lambda path: lexperm.plots.save(figure(), path)):
            click.echo(result.summary(0))

    params = [_OUTPUT, *options, _NAMES, *analysis.inputs]
    plot.add_command(Command(name, callback=draw, params=params, help=help))


def _top(help: str) -> click.Option:
    return option("top", **ROWS, help=help)


_add("keywords", compare, "The leading words of both sides.", _top("Words for each side."))
_add("volcano", compare, "Effect size against evidence.", _top("Named words for each side."))
_add(
    "null",
    compare,
    "A word's statistic under shuffling, and its observed value.",
    _WORD,
    click.Option(["--draws"], type=click.IntRange(1), metavar="N", help="The shuffles to draw."),
)
_add("dispersion", compare, "Where a word occurs in both corpora.", _WORD)
_add("richness", richness, "The richness of each page or document, as box plots.")
_add("sensitivity", sensitivity, "A grid of p for each page size.", _top("Words to show."))
