"""Plots of an alternation."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from lexperm._base.checks import whole_number
from lexperm.analyses.alternation.between import Alternation
from lexperm.analyses.alternation.over_time import AlternationTrend
from lexperm.corpora.sources import ROLES
from lexperm.plots.canvas import COLOURS, GREY, PERCENT, drawing, expect, label, legend, side_names
from lexperm.plots.over_time import MARKERS, PALETTE, periods_of, value_axes
from lexperm.stats.shares import shares
from lexperm.stats.variation import CONFIDENCE


def alternation(
    result: Alternation, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Each variant's share of the opportunities in both corpora, with its interval."""
    result = expect(result, Alternation, "alternation")
    columns, places = result.columns, np.arange(len(result))
    sides = zip(ROLES, side_names(result.names, names), (-0.14, 0.14), MARKERS, strict=False)
    with drawing(ax, height=1.3 + 0.45 * len(result), of=[result]) as ax:
        entries: list[tuple[Artist, str]] = []
        for role, name, shift, marker in sides:
            share, low, high = (columns[f"share_{role}{end}"] for end in ("", "_low", "_high"))
            ax.hlines(places + shift, low, high, colors=COLOURS[role], linewidth=1.4)
            dots = ax.scatter(
                share, places + shift, 28, COLOURS[role], marker=marker, zorder=3, clip_on=False
            )
            entries.append((dots, name))
        ax.set_yticks(places, [label(word) for word in columns["word"]])
        ax.set(xlim=(0, 1), ylim=(len(result) - 0.5, -0.5))
        ax.set_xlabel(f"Share of the opportunities, with its {CONFIDENCE:.0%} interval")
        ax.xaxis.set_major_formatter(PERCENT)
        ax.spines["left"].set_visible(False)
        ax.tick_params(axis="y", length=0)
        ax.grid(axis="x", color=GREY, linewidth=0.4, linestyle=":")
        ax.set_axisbelow(True)
        legend(ax, entries)
    return ax


def alternation_trend(
    result: AlternationTrend, *, periods: int = 12, ax: Axes | None = None
) -> Axes:
    """Each variant's share in so many equally long `periods`, with its interval."""
    result = expect(result, AlternationTrend, "alternation_trend")
    values, units, choices = result.over.values, result.units, result.choices
    period_of = periods_of(values, whole_number("periods", periods, 1, 1_000))
    parts = [period_of == period for period in range(period_of.max() + 1)]
    found = shares(choices.by_unit(units)[:, choices.rows], parts, units.clusters)
    middles = np.bincount(period_of, values * units.sizes) / np.bincount(period_of, units.sizes)
    styles = zip(result.columns["word"], found.T, cycle(PALETTE), cycle(MARKERS))
    with drawing(ax, height=4.0, of=[result]) as ax:
        entries: list[tuple[Artist, str]] = []
        for word, rows, colour, marker in styles:
            share, low, high = rows.T
            ax.vlines(middles, low, high, colors=colour, linewidth=1, alpha=0.6)
            (line,) = ax.plot(middles, share, color=colour, marker=marker, ms=4, clip_on=False)
            entries.append((line, label(word, 20)))
        ax.set(ylim=(0, 1), ylabel=f"Share, with its {CONFIDENCE:.0%} interval")
        value_axes(ax, result.over)
        ax.yaxis.set_major_formatter(PERCENT)
        legend(ax, entries)
    return ax
