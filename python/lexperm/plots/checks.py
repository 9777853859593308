"""Plots that set tests against each other."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from lexperm._base.wording import plural
from lexperm.analyses.agreement import Agreement
from lexperm.analyses.calibration import Calibration
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.plots.canvas import (
    BLUE,
    DARK,
    GREY,
    INK,
    LIGHT,
    ORANGE,
    PALETTE,
    SMALL,
    Key,
    drawing,
    expect,
    legend,
    link,
    numbered,
)
from lexperm.plots.evidence import cloud, p_axis
from lexperm.plots.lettering import PERCENT, side_names
from lexperm.plots.rows import height_of, name_rows
from lexperm.results import phrases

_TESTS = "The χ² test", "The test by page", "The test by document"
_OUTCOMES = {
    # By the rows of the result's table, from the top layer of dots down.
    4: (PALETTE[4], "Significant in opposite directions"),
    1: (BLUE, "Significant in the first only"),
    2: (ORANGE, "Significant in the second only"),
    0: (DARK, "Significant in both"),
    3: (LIGHT, "Significant in neither"),
}


def calibration(
    result: Calibration, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Each test's false alarms between random halves of a corpus, beside the level it promises."""
    result = expect(result, Calibration, "calibrate")
    alpha, places = result.options.alpha, np.arange(len(result))
    figures = [
        ("false_alarms", -0.19, BLUE, f"Words with p ≤ {alpha:g} before the correction"),
        ("family_wise_error", 0.19, ORANGE, "Splits with a significant word after the correction"),
    ]
    with drawing(ax, height_of(len(result), 0.55) + 0.15, of=[result]) as ax:
        key: Key = []
        for name, shift, colour, meaning in figures:
            bars = ax.barh(places + shift, result.columns[name], height=0.36, color=colour)
            for place, share in zip(places + shift, result.columns[name], strict=True):
                end = max(share, alpha), place  # Clear of the dashed line.
                ax.annotate(
                    f"{share:.1%}", end, (3, 0), textcoords="offset points",
                    size=SMALL - 1, va="center",
                )  # fmt: skip
            key.append((bars[0], meaning))
        line = ax.axvline(alpha, color=INK, linewidth=0.8, linestyle="--")
        name_rows(ax, _TESTS)
        ax.margins(x=0.15)
        ax.set_xlim(left=0)
        (corpus,) = side_names(result, names)
        ax.set_xlabel(f"False alarms in {plural(result.splits, 'random split')} of {corpus}")
        numbered(ax.xaxis, PERCENT)
        legend(
            ax, [*key, (line, f"The most that a sound test gives on average ({PERCENT(alpha)})")]
        )
    return ax


def agreement(result: Agreement, *, ax: Axes | None = None) -> Axes:
    """Each word's p in one test against its p in the other, coloured by where it is significant."""
    result = expect(result, Agreement, "agreement")
    both, (rows, outcomes) = (result.first, result.second), result.by_word()
    points = np.column_stack(
        [-r.columns["log10_p"][own] for r, own in zip(both, rows, strict=True)]
    )
    groups = [(outcomes == n, *look) for n, look in _OUTCOMES.items() if n < 4 or n in outcomes]
    highest = 1.05 * points.max()
    with drawing(ax, 5.0, of=[result]) as ax:
        key = cloud(ax, points, groups)
        (line,) = ax.plot(*[np.linspace(0, highest, 2)] * 2, color=GREY, linewidth=0.6, zorder=0)
        p_axis(ax, "x", highest)
        p_axis(ax, "y", highest)
        ax.set_xlabel(f"p in the first test ({_test_of(result.first)})")
        ax.set_ylabel(f"p in the second test ({_test_of(result.second)})")
        legend(ax, [*key, (line, "The same p")])
    link(ax, result.first.columns["word"][rows[0]], *points.T)
    return ax


def _test_of(result: Comparison) -> str:
    options = result.options
    test = phrases.APPROXIMATIONS.get(options.method, "permutation test")
    return test if options.method == "asymptotic" else f"{test} by {result.unit}"
