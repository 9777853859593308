"""Plots of words that are ranked by one figure."""

import numpy as np
from matplotlib.axes import Axes

from lexperm._base.checks import whole_number
from lexperm._base.wording import times
from lexperm.analyses.collocations import Collocations
from lexperm.plots.canvas import BLUE, DARK, SMALL, drawing, expect, numbered
from lexperm.plots.lettering import label, side_names
from lexperm.plots.rows import MOST_ROWS, height_of, word_rows

_MEASURES = {
    "g2": "Strength of the evidence (G²)",
    "pmi": "Pointwise mutual information",
    "log_dice": "logDice",
    "count": "Occurrences",
}


def collocations(result: Collocations, *, top: int = 20, ax: Axes | None = None) -> Axes:
    """The first `top` pairs or collocates, by the measure that ranks them, each with its count."""
    result = expect(result, Collocations, "collocations or collocates")
    columns, node, measure = result.columns, result.options.word, result.options.rank_by
    # G² is large also for words that avoid each other.
    rows = np.flatnonzero(columns["attracted"] | (measure != "g2"))
    rows = rows[: whole_number("top", top, 1, MOST_ROWS)]
    with drawing(ax, height_of(len(rows)), of=[result]) as ax:
        bars = ax.barh(range(len(rows)), columns[measure][rows], height=0.72, color=BLUE)
        counts = [times(count) for count in columns["count"][rows].tolist()]
        ax.bar_label(bars, counts, padding=3, size=SMALL - 1, color=DARK)
        ax.margins(x=0.2)
        where = "of neighbouring words" if node is None else f"of words near “{label(node)}”"
        (corpus,) = side_names([result.corpora[0].name], None)
        ax.set_xlabel(f"{_MEASURES[measure]} {where} in {corpus}")
        numbered(ax.xaxis)
        word_rows(ax, result.words(rows), guides=False)
    return ax
