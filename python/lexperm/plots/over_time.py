"""Plots of trends."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import NDArray

from lexperm._base.checks import whole_number
from lexperm._base.wording import capitalized, score
from lexperm.analyses.trend.result import Trend
from lexperm.analyses.trend.richness import RichnessTrend
from lexperm.analyses.trend.variable import Variable
from lexperm.plots.canvas import (
    BLUE,
    DARK,
    GREY,
    INK,
    MARKERS,
    MOST_VECTOR_DOTS,
    ORANGE,
    PALE,
    PALETTE,
    Key,
    drawing,
    expect,
    legend,
    link,
    numbered,
    round_ticks,
    tint,
)
from lexperm.plots.lettering import Numbers, label, minus, stated_p
from lexperm.plots.rows import (
    MOST_ROWS,
    Chosen,
    arrows,
    chosen_rows,
    dot,
    estimate,
    height_of,
    name_columns,
    span,
    word_rows,
)
from lexperm.stats.pvalues import Floats
from lexperm.stats.variation import CONFIDENCE

_WAYS = {"rising": BLUE, "falling": ORANGE}


def trend(
    result: Trend,
    words: Chosen | None = None,
    *,
    periods: int = 12,
    ax: Axes | None = None,
) -> Axes:
    """Some words' rates over the variable, each with its fitted trend and that trend's interval.

    `words` may hold queries or rows' numbers. The default is the first riser and faller.
    A dot is the rate in one of so many equally long `periods`, or with `periods=0` in one document.
    """
    result = expect(result, Trend, "trend")
    periods = whole_number("periods", periods, 0, 10_000)
    rows = result.leading(1) if words is None else chosen_rows(result, words, len(PALETTE))
    values, highest = result.over.values, 0.0
    dot_of = periods_of(values, periods)
    with drawing(ax, 3.7, of=[result]) as ax:
        entries: Key = []
        for row, colour, marker in zip(rows, PALETTE, MARKERS, strict=False):
            counts, sizes = result.counts_of(row)
            tokens = np.bincount(dot_of, sizes)
            rates = 1e6 * np.bincount(dot_of, counts) / tokens
            highest = max(highest, rates.max())
            middles = np.bincount(dot_of, values * sizes) / tokens
            ax.scatter(
                middles, rates, 22 if periods else 7,
                color=colour, marker=marker, linewidths=0, zorder=3, clip_on=False,
                rasterized=len(rates) > MOST_VECTOR_DOTS,
            )  # fmt: skip
            _draw_fit(ax, result, row, colour)
            word, factor = result.columns["word"][row], result.columns["factor"][row]
            link(ax, [word] * len(rates), middles, rates)
            change = f"×{score(factor)} {label(result.over.span, 60)}"
            entries.append((dot(colour, marker=marker), f"{label(word)} ({change})"))
        entries += [
            (dot(DARK), "Rate in a period" if dot_of.max() + 1 < len(values) else "A document"),
            (Patch(fc=PALE, ec=GREY), f"Fitted trend, {CONFIDENCE:.0%} interval"),
        ]
        # A fit may soar where there are no texts.
        top = min(max(ax.dataLim.y1, highest), 1.5 * highest)
        ax.set(ylim=(0, 1.05 * top or 1), ylabel="Per million tokens")
        value_axes(ax, result.over)
        legend(ax, entries)
    return ax


def trends(result: Trend, *, top: int = 12, ax: Axes | None = None) -> Axes:
    """The first `top` risers and fallers, each with its factor of change and the interval.

    A hollow dot is not significant. What is infinite runs to the edge.
    """
    result = expect(result, Trend, "trend")
    top, columns = whole_number("top", top, 1, MOST_ROWS), result.columns
    rows = result.leading(top)
    rows = rows[np.argsort(-columns["factor"][rows], kind="stable")]
    with np.errstate(divide="ignore"):
        logs = np.log10([columns[name][rows] for name in ("factor_low", "factor", "factor_high")])
    is_weak = ~result.is_significant[rows]
    with drawing(ax, height_of(len(rows)) + 0.15, of=[result]) as ax:
        ax.set_xlim(span(logs.T))
        # Without a significant direction, the test may lean one way and the factor the other.
        sides = np.where(logs[1] < 0, "falling", "rising")
        for place, way in enumerate(np.where(is_weak, sides, columns["direction"][rows])):
            estimate(ax, place, logs[:, place], _WAYS[way], "none" if is_weak[place] else "full")
        ax.axvline(0, color=INK, linewidth=0.8)
        ax.set_xlabel(
            f"Factor by which the rate changes {label(result.over.span, 60)},\n"
            f"with its {CONFIDENCE:.0%} interval"
        )
        ticks = _factor_ticks(*ax.get_xlim())
        ax.set_xticks(np.log10(ticks), [f"×{tick:g}" for tick in ticks])
        word_rows(ax, columns["word"][rows])
        entries: Key = [(dot(colour), way.capitalize()) for way, colour in _WAYS.items()]
        entries += [(dot(DARK, "none"), "Not significant")] * bool(is_weak.any())
        legend(ax, entries + arrows(ax))
    return ax


def richness_trend(result: RichnessTrend, *, ax: Axes | None = None) -> Axes:
    """Each document's score over the variable, and the fitted line."""
    result = expect(result, RichnessTrend, "richness_trend")
    over, scores, change = result.over, result.scores, result.columns["change"].item()
    ends = np.array([over.values.min(), over.values.max()])
    fitted = scores.mean() + change / over.per * (ends - over.values.mean())
    with drawing(ax, 3.4, of=[result]) as ax:
        is_many = len(scores) > MOST_VECTOR_DOTS
        size = 9 if len(scores) > 50 else 24
        dots = ax.scatter(over.values, scores, size, GREY, linewidths=0, rasterized=is_many)
        (line,) = ax.plot(ends, fitted, color=BLUE, linewidth=1.8)
        ax.set_ylabel(capitalized(label(result.options.formula.title, 60)))
        value_axes(ax, over)
        slope = f"{minus(f'{change:+.3g}')} {label(over.span, 60)}"
        legend(ax, [(dots, "A document"), (line, f"Fitted trend: {slope}, {stated_p(result)}")])
    return ax


def periods_of(values: Floats, periods: int) -> NDArray[np.intp]:
    """Each document's dot. With few distinct values, each of them is a period."""
    if not periods:
        return np.arange(len(values))
    if len(np.unique(values)) > periods:
        values = np.minimum((values - values.min()) / np.ptp(values) * periods // 1, periods - 1)
    return np.unique(values, return_inverse=True)[1]


def _draw_fit(ax: Axes, result: Trend, row: int, colour: str) -> None:
    """The curve with the row's slope that accounts for all its tokens, and a band about it."""
    over, (counts, sizes), slope = result.over, result.counts_of(row), result.columns["slope"][row]
    low, high = result.columns["factor_low"][row], result.columns["factor_high"][row]
    if not 0 < low <= high < np.inf:
        return
    peak = (slope * over.values).max()
    weights = sizes * np.exp(slope * over.values - peak)
    grid = np.linspace(over.values.min(), over.values.max(), 200)
    fitted = np.log(1e6 * counts.sum() / weights.sum()) + slope * grid - peak
    mean = np.average(over.values, weights=weights)
    variance = np.average((over.values - mean) ** 2, weights=weights)
    # The level's standard error is the slope's times the spread of the tokens' values.
    reach = np.log(high / low) / 2 / over.per * np.sqrt(variance + (grid - mean) ** 2)
    band = np.exp(np.minimum([fitted - reach, fitted + reach], np.log(1e7)))
    ax.plot(grid, np.exp(fitted), color=colour, linewidth=1.4)
    ax.fill_between(grid, *band, color=tint(colour, 0.18), linewidth=0, zorder=0)
    # Its edges show a band also where another covers it.
    ax.plot(grid, band.T, color=tint(colour, 0.5), linewidth=0.5, zorder=1)


def value_axes(ax: Axes, over: Variable) -> None:
    ax.set_xlabel(capitalized(label(over.name, 90)))
    numbered(ax.yaxis)
    if over.order is not None:
        name_columns(ax, [label(name, 60) for name in over.order])
    elif over.kind == "date" and np.ptp(over.values) < 7:
        ticks = np.linspace(over.values.min(), over.values.max(), 5)
        ax.set_xticks(ticks, list(map(over.spell, ticks)))
    else:
        numbered(ax.xaxis, Numbers(comma=""))


def _factor_ticks(low: float, high: float) -> list[float]:
    """Round factors between these two logarithms."""
    if high - low < 0.7:
        ticks = np.array(round_ticks().tick_values(10**low, 10**high))
    else:
        powers = np.arange(np.floor(low), high + 1)
        stride = np.ceil((high - low) / 7)
        digits = [1, 2, 5] if high - low < 2.5 else [1]
        ticks = np.outer(10 ** powers[powers % stride == 0], digits).ravel()
    return [float(tick) for tick in ticks if 10**low <= tick <= 10**high]
