"""Plots of words that are ranked by one figure."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter

from lexperm._base.checks import whole_number
from lexperm._base.wording import times
from lexperm.analyses.collocations.result import Collocations
from lexperm.analyses.frequencies import Frequencies
from lexperm.plots.canvas import BLUE, DARK, SMALL, Words, drawing, expect, link, numbered
from lexperm.plots.lettering import NUMBERS, label, side_names
from lexperm.plots.rows import MOST_ROWS, height_of, word_rows
from lexperm.stats.pvalues import Floats

_MEASURES = {
    "g2": "Strength of the evidence (G²)",
    "pmi": "Pointwise mutual information",
    "log_dice": "logDice",
    "count": "Occurrences",
}


def collocations(
    result: Collocations,
    *,
    top: int = 20,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The first `top` pairs or collocates, by the measure that ranks them, each with its count."""
    result = expect(result, Collocations, "collocations or collocates")
    columns, node, measure = result.columns, result.options.word, result.options.rank_by
    # G² is large also for words that avoid each other.
    rows = np.flatnonzero(columns["attracted"] | (measure != "g2"))
    rows = rows[: whole_number("top", top, 1, MOST_ROWS)]
    counts = [times(count) for count in columns["count"][rows].tolist()]
    where = f"of neighbouring {result.noun}s" if node is None else f"near “{label(node)}”"
    with drawing(ax, height_of(len(rows)), of=[result]) as ax:
        _bars(ax, result.words(rows), columns[measure][rows], counts)
        ax.set_xlabel(f"{_MEASURES[measure]} {where} in {side_names(result, names)[0]}")
    return ax


def frequencies(
    result: Frequencies,
    *,
    top: int = 20,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The rates of the `top` most frequent words, each with its count."""
    result = expect(result, Frequencies, "frequencies")
    columns, rows = result.columns, slice(whole_number("top", top, 1, MOST_ROWS))
    counts = [times(count) for count in columns["count"][rows].tolist()]
    with drawing(ax, height_of(len(counts)), of=[result]) as ax:
        _bars(ax, columns["word"][rows], columns["per_million"][rows], counts)
        ax.set_xlabel(f"Per million tokens of {side_names(result, names)[0]}")
    return ax


def ranks(
    result: Frequencies, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Each word's count against its rank, on logarithmic axes, where Zipf's law is a line."""
    result = expect(result, Frequencies, "frequencies")
    counts = result.columns["count"]
    # The first and the last word of each count are enough to draw the curve.
    steps = np.diff(counts.astype(np.int64), prepend=0, append=0) != 0
    rows = np.flatnonzero(steps[:-1] | steps[1:])
    with drawing(ax, 3.6, of=[result]) as ax:
        ax.loglog(rows + 1, counts[rows], color=BLUE, marker="o", markersize=2, linewidth=1)
        link(ax, result.columns["word"][rows], rows + 1, counts[rows])
        ax.set(xlim=(0.8, 1.25 * max(len(counts), 10)), ylim=(0.8, 1.25 * counts.max(initial=10)))
        ax.set_xlabel(f"Rank of the {result.noun} in {side_names(result, names)[0]}")
        ax.set_ylabel("Occurrences")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set(major_formatter=lambda x, _: NUMBERS(x), minor_formatter=NullFormatter())
    return ax


def _bars(ax: Axes, words: Words, lengths: Floats, remarks: list[str]) -> None:
    bars = ax.barh(range(len(words)), lengths, height=0.72, color=BLUE)
    ax.bar_label(bars, remarks, padding=3, size=SMALL - 1, color=DARK)
    ax.margins(x=0.25)
    numbered(ax.xaxis)
    word_rows(ax, words, guides=False)
