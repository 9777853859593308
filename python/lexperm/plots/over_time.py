"""Plots of trends."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter
from numpy.typing import NDArray

from lexperm._base.checks import whole_number
from lexperm.analyses.concordance import rows_of
from lexperm.analyses.trend.result import Trend
from lexperm.analyses.trend.richness import RichnessTrend
from lexperm.analyses.trend.variable import Variable
from lexperm.plots.canvas import (
    COLOURS,
    GREY,
    INK,
    NUMBERS,
    PALE,
    drawing,
    expect,
    label,
    legend,
    round_ticks,
    typeset_p,
)
from lexperm.results.cells import p_at
from lexperm.stats.pvalues import Floats

_WAYS = {"rising": COLOURS["target"], "falling": COLOURS["reference"]}
# The rest of Okabe and Ito's colours. Markers tell the words apart in grey.
PALETTE = [*COLOURS.values(), "#009e73", "#cc79a7", "#d55e00", "#56b4e9"]
MARKERS = "osD^vP"
_MOST_VECTOR_DOTS = 500


def trend(
    result: Trend,
    words: Sequence[str | int] | str | None = None,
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
    chosen = [words] if isinstance(words, str | int) else words
    rows = result.leading(1).tolist()
    if chosen is not None:
        rows = list(dict.fromkeys(row for word in chosen for row in rows_of(result, word)))
    if chosen is not None and not 0 < len(rows) <= len(PALETTE):
        raise ValueError(f"this plot takes from 1 to {len(PALETTE)} words, not {len(rows)}")
    values, highest = result.over.values, 0.0
    dot_of = periods_of(values, periods)
    with drawing(ax, height=4.0, of=[result]) as ax:
        entries: list[tuple[Artist, str]] = []
        for row, colour, marker in zip(rows, PALETTE, MARKERS, strict=False):
            counts, sizes = result.counts_of(row)
            tokens = np.bincount(dot_of, sizes)
            rates = 1e6 * np.bincount(dot_of, counts) / tokens
            highest = max(highest, rates.max())
            dots = ax.scatter(
                np.bincount(dot_of, values * sizes) / tokens, rates, 22 if periods else 7,
                color=colour, marker=marker, linewidths=0, zorder=3, clip_on=False,
                rasterized=len(rates) > _MOST_VECTOR_DOTS,
            )  # fmt: skip
            _draw_fit(ax, result, row, colour)
            word, factor = result.columns["word"][row], result.columns["factor"][row]
            entries.append((dots, f"{label(word, 20)} (×{factor:.3g})"))
        entries.append(
            (Patch(color=PALE, ec=GREY), f"Fit and interval (× {label(result.over.span)})")
        )
        ax.set(ylim=(0, 1.1 * highest or 1), ylabel="Per million tokens")
        value_axes(ax, result.over)
        legend(ax, entries)
    return ax


def trends(result: Trend, *, top: int = 12, ax: Axes | None = None) -> Axes:
    """The first `top` risers and fallers, each with its factor of change and the interval.

    A hollow dot is not significant. What is infinite runs to the edge.
    """
    result = expect(result, Trend, "trend")
    top, columns = whole_number("top", top, 1, 200), result.columns
    rows = result.leading(top)
    rows = rows[np.argsort(-columns["factor"][rows], kind="stable")]
    with np.errstate(divide="ignore"):
        logs = np.log10([columns[name][rows] for name in ("factor_low", "factor", "factor_high")])
    finite = np.append(logs[np.abs(logs) < 100], 0)
    margin = 0.08 * np.ptp(finite) or 0.1
    limits = finite.min() - margin, finite.max() + margin
    lows, factors, highs = logs.clip(*limits)
    colours = np.array([_WAYS[way] for way in columns["direction"][rows]], object)
    is_weak, places = ~result.is_significant[rows], np.arange(len(rows))
    with drawing(ax, height=1.3 + 0.17 * max(len(rows), 4), of=[result]) as ax:
        ax.hlines(places, lows, highs, colors=list(colours), linewidth=1.4)
        fills = list(np.where(is_weak, "white", colours))
        ax.scatter(factors, places, 24, fills, edgecolors=list(colours), zorder=3, clip_on=False)
        ax.axvline(0, color=INK, linewidth=0.8)
        ax.set_yticks(places, [label(word) for word in columns["word"][rows]])
        ax.set(xlim=limits, ylim=(max(len(rows), 1) - 0.3, -0.7))
        ax.set_xlabel(f"Factor by which the rate changes {label(result.over.span, 40)}")
        ticks = _factor_ticks(*limits)
        ax.set_xticks(np.log10(ticks), [f"×{tick:g}" for tick in ticks])
        ax.spines["left"].set_visible(False)
        ax.tick_params(axis="y", length=0)
        ax.grid(axis="y", color=GREY, linewidth=0.4, linestyle=":")
        ax.set_axisbelow(True)
        entries: list[tuple[Artist, str]] = [
            (Line2D([], [], color=colour, marker="o"), way.capitalize())
            for way, colour in _WAYS.items()
        ]
        if is_weak.any():
            hollow = Line2D([], [], color="dimgrey", marker="o", markerfacecolor="white")
            entries.append((hollow, "Not significant"))
        legend(ax, entries)
    return ax


def richness_trend(result: RichnessTrend, *, ax: Axes | None = None) -> Axes:
    """Each document's score over the variable, and the fitted line."""
    result = expect(result, RichnessTrend, "richness_trend")
    over, scores, change = result.over, result.scores, result.columns["change"].item()
    ends = np.array([over.values.min(), over.values.max()])
    fitted = scores.mean() + change / over.per * (ends - over.values.mean())
    p = typeset_p(*p_at(result.columns, "p", 0), equals="= ")
    with drawing(ax, height=3.6, of=[result]) as ax:
        is_many = len(scores) > _MOST_VECTOR_DOTS
        dots = ax.scatter(over.values, scores, 9, GREY, linewidths=0, rasterized=is_many)
        (line,) = ax.plot(ends, fitted, color=COLOURS["target"], linewidth=1.8)
        ax.set_ylabel(label(result.options.name))
        value_axes(ax, over)
        legend(ax, [(dots, "Documents"), (line, f"{change:+.3g} {label(over.span, 40)}, p {p}")])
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
    ax.fill_between(grid, *band, color=colour, alpha=0.18, linewidth=0)


def value_axes(ax: Axes, over: Variable) -> None:
    ax.set_xlabel(label(over.name))
    ax.yaxis.set(major_formatter=NUMBERS, major_locator=round_ticks())
    if over.order is not None:
        ax.set_xticks(range(len(over.order)), [label(name, 14) for name in over.order])
    elif over.kind == "date" and np.ptp(over.values) < 7:
        ticks = np.linspace(over.values.min(), over.values.max(), 5)
        ax.set_xticks(ticks, list(map(over.spell, ticks)))
    else:
        plain = FuncFormatter(lambda value, _: NUMBERS(value).replace(",", ""))
        ax.xaxis.set(major_formatter=plain, major_locator=round_ticks())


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
