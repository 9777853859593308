"""The plot of one word under shuffling."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from lexperm._base.wording import capitalized, plural, some_of
from lexperm.analyses.concordance.lookup import rows_of, search_of
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.analyses.keywords.nulls import null_distribution
from lexperm.plots.canvas import BLUE, GREY, drawing, expect, legend, numbered
from lexperm.plots.lettering import PERCENT, label, side_names, stated_p
from lexperm.stats.pvalues import Floats

_BINS = 60


def null(
    result: Comparison,
    word: str | int,
    *,
    draws: int = 100_000,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A word's statistic in `draws` shuffles of the test that was run, and its observed value.

    The p in the key is the table's. `word` may be a row's number.
    """
    result = expect(result, Comparison, "compare")
    if not result.options.is_permutation:
        raise ValueError(
            f"method={result.options.method!r} shuffles nothing, so it has no such plot"
        )
    search_of(result)  # Refuses a result whose texts are not at hand.
    rows = rows_of(result, word)
    if len(rows) > 1:
        words = some_of(map(repr, result.columns["word"][rows]))
        raise ValueError(f"this plot shows one word, but {word!r} matches {words}")
    word = result.columns["word"][rows[0]]
    values, observed, statistic = null_distribution(result, word, draws)
    sides = " minus ".join(side_names(result, names))
    with drawing(ax, 3.2, of=[result]) as ax:
        centres, widths, counts = _histogram(values)
        bars = ax.bar(centres, counts / len(values), widths, color=GREY, linewidth=0)
        line = ax.axvline(observed, color=BLUE, linewidth=1.8)
        ax.set(xlabel=f"{capitalized(statistic)}\n({sides})", ylabel="Share of the shuffles")
        ax.use_sticky_edges = False
        ax.set_ylim(bottom=0)
        numbered(ax.xaxis)
        numbered(ax.yaxis, PERCENT)
        moved = f"each {result.options.cluster}" if result.options.cluster else f"{result.unit}s"
        legend(
            ax,
            [
                (bars[0], f"{plural(len(values), 'shuffle')} of {label(moved)}"),
                (line, f"Observed for “{label(word)}”, {stated_p(result, row=rows[0])}"),
            ],
        )
    return ax


def _histogram(values: Floats) -> tuple[Floats, float, Floats]:
    """Centres, width and counts of bins.

    Counts on equal pages give evenly spaced values. Each bin then takes the same number of them,
    or else the bars would show a comb that is not there.
    """
    low, span = values.min(), np.ptp(values)
    gaps = np.diff(np.unique(values))
    step = gaps[gaps > 1e-9 * span].min() if span else max(abs(low), 1) / _BINS
    per_bin = max(np.ceil(span / step / _BINS), 1)
    width = step * per_bin
    counts = np.bincount(((values - low + step / 2) // width).astype(np.intp)).astype(float)
    return low - step / 2 + width * (np.arange(len(counts)) + 0.5), 0.9 * width, counts
