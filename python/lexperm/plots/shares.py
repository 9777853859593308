"""Plots of an alternation."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from lexperm._base.checks import whole_number
from lexperm.analyses.alternation.between import Alternation
from lexperm.analyses.alternation.over_time import AlternationTrend
from lexperm.corpora.naming import ROLES
from lexperm.plots.canvas import COLOURS, DARK, MARKERS, PALETTE, Key, drawing, expect, legend, link
from lexperm.plots.lettering import PERCENT, label, side_names
from lexperm.plots.over_time import periods_of, value_axes
from lexperm.plots.rows import dot, estimate, height_of, word_rows
from lexperm.stats.shares import shares
from lexperm.stats.variation import CONFIDENCE

_SHARE, _INTERVAL = "Share of the variants", f", with its {CONFIDENCE:.0%} interval"


def alternation(
    result: Alternation, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Each variant's share of the opportunities in both corpora, with its interval."""
    result = expect(result, Alternation, "alternation")
    columns = result.columns
    sides = zip(ROLES, side_names(result, names), (-0.14, 0.14), MARKERS, strict=False)
    has_interval = any(np.isfinite(columns[f"share_{role}_low"]).any() for role in ROLES)
    with drawing(ax, height_of(len(result), 0.42), of=[result]) as ax:
        ax.set(xlim=(0, 1), xlabel=_SHARE + _INTERVAL * has_interval)
        entries: Key = []
        for role, name, shift, marker in sides:
            values = [columns[f"share_{role}{end}"] for end in ("_low", "", "_high")]
            for place, own in enumerate(np.column_stack(values)):
                estimate(ax, place + shift, own, COLOURS[role], marker=marker)
            entries.append((dot(COLOURS[role], marker=marker), name))
        ax.xaxis.set_major_formatter(PERCENT)
        word_rows(ax, columns["word"])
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
    # Side by side, no variant's interval hides another's.
    shifts = 0.006 * np.ptp(values) * (np.arange(len(result)) - (len(result) - 1) / 2)
    styles = zip(result.columns["word"], found.T, shifts, cycle(PALETTE), cycle(MARKERS))
    with drawing(ax, 3.7, of=[result]) as ax:
        entries: Key = []
        for word, rows, shift, colour, marker in styles:
            places, (share, low, high) = middles + shift, rows.T
            ax.vlines(places, low, high, colors=colour, linewidth=1)
            (line,) = ax.plot(places, share, color=colour, marker=marker, ms=4, clip_on=False)
            entries.append((line, label(word)))
            link(ax, [word] * len(share), places, share)
        has_interval = ~np.isnan(found[1])
        ax.set(ylim=(0, 1), ylabel=_SHARE + _INTERVAL * bool(has_interval.any()))
        value_axes(ax, result.over)
        ax.yaxis.set_major_formatter(PERCENT)
        if has_interval.any() and not has_interval.all():
            entries.append((dot(DARK), "No vertical line: too few texts for an interval"))
        legend(ax, entries)
    return ax
