"""Plots of a whole comparison."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lexperm._base.checks import whole_number
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.analyses.keywords.keywords import Tier
from lexperm.corpora.sources import ROLES
from lexperm.plots.canvas import (
    COLOURS,
    GREY,
    INK,
    NUMBERS,
    drawing,
    expect,
    label,
    legend,
    round_ticks,
    side_names,
)
from lexperm.plots.labelling import name_points

_LOG_RATIO = "Log Ratio (log₂ of the ratio of rates)"


def keywords(
    result: Comparison, *, top: int = 12, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """The first `top` words of each side, as bars of their Log Ratio.

    Confirmed words come first. A hatched bar is significant by page only, and a hollow one
    is not significant.
    """
    result = expect(result, Comparison, "compare")
    top, effects = whole_number("top", top, 1, 200), result.columns["log_ratio"]
    sides = [result.leading_rows(role, top) for role in ROLES]
    rows = np.concatenate(
        [
            side[np.lexsort([-effects[side], sign * result.tiers[side]])]
            for side, sign in zip(sides, (1, -1), strict=True)
        ]
    )
    is_weak, is_bursty = ~result.is_significant[rows], result.fails_by_document[rows]
    meanings = _meanings(result, names)
    with drawing(ax, height=1.3 + 0.17 * max(len(rows), 4), of=[result]) as ax:
        for place, row in enumerate(rows.tolist()):
            style = _bar(
                COLOURS[result.columns["direction"][row]], is_weak[place], is_bursty[place]
            )
            ax.barh(place, effects[row], height=0.72, **style)
        ax.set_yticks(range(len(rows)), [label(word) for word in result.columns["word"][rows]])
        ax.set(xlabel=_LOG_RATIO, ylim=(max(len(rows), 1) - 0.3, -0.7))
        ax.xaxis.set(major_formatter=NUMBERS, major_locator=round_ticks())
        ax.use_sticky_edges = False
        ax.axvline(0, color=INK, linewidth=0.8)
        ax.spines["left"].set_visible(False)
        ax.tick_params(axis="y", length=0)
        ax.grid(axis="y", color=GREY, linewidth=0.4, linestyle=":")
        ax.set_axisbelow(True)
        entries: list[tuple[Artist, str]] = [
            (Patch(color=COLOURS[role]), meanings[role]) for role in ROLES
        ]
        if is_bursty.any():
            entries.append(
                (Patch(**_bar("dimgrey", False, True)), f"Significant by {result.first_test} only")
            )
        if is_weak.any():
            entries.append((Patch(**_bar("dimgrey", True, False)), "Not significant"))
        legend(ax, entries)
    return ax


def volcano(
    result: Comparison, *, top: int = 10, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Effect size against evidence for every word, with the first `top` of each side named."""
    result = expect(result, Comparison, "compare")
    top, columns = whole_number("top", top, 0, 200), result.columns
    points = np.column_stack([columns["log_ratio"], -columns["log10_p"]])
    tiers, highest = result.tiers, points[:, 1].max()
    meanings = _meanings(result, names)
    with drawing(ax, height=5.3, of=[result]) as ax:
        entries: list[tuple[Artist, str]] = []
        groups = [
            (
                (tiers == Tier.LEADING) & (columns["direction"] == role),
                COLOURS[role],
                meanings[role],
            )
            for role in ROLES
        ]
        if result.can_confirm:
            by_page = f"Significant by {result.first_test} only"
            groups.append((tiers == Tier.BY_PAGE_ONLY, "dimgrey", by_page))
        groups.append((tiers == Tier.NOT_SIGNIFICANT, "lightgrey", "Not significant"))
        for layer, (is_shown, colour, meaning) in enumerate(groups):
            # Rare words share their figures, and one dot does for all of them.
            spots = np.unique(points[is_shown] @ [1, 1j])
            dots = ax.scatter(spots.real, spots.imag, s=9, color=colour, linewidths=0)
            dots.set(rasterized=len(spots) > 500, zorder=2 - max(layer - 1, 0) / 4)
            entries.append((dots, f"{meaning} ({is_shown.sum():,})"))
        if np.any(at_floor := columns.get("at_floor", False)):
            floor = points[at_floor, 1].max()
            line = ax.axhline(floor, color=GREY, linewidth=0.6, linestyle="--", zorder=0)
            entries.append((line, "Limit of a sampled p"))
        reach = 1.15 * max(np.abs(points[:, 0]).max(), 0.5)
        ax.set(xlim=(-reach, reach), xlabel=_LOG_RATIO)
        ax.xaxis.set(major_formatter=NUMBERS, major_locator=round_ticks())
        _evidence_axis(ax, 1.3 * highest)
        legend(ax, entries)
    rows = np.sort(np.concatenate([result.leading_rows(role, top) for role in ROLES]))
    name_points(ax, [(label(columns["word"][row]), points[row]) for row in rows], points)
    return ax


def _evidence_axis(ax: Axes, highest: float) -> None:
    """A y axis of −log₁₀ p, compressed where a few words would dwarf all others."""
    is_wide = highest > 50
    if is_wide:
        ax.set_yscale("function", functions=(lambda y: np.sqrt(np.maximum(y, 0)), np.square))
        ticks = [0]
        for tick in (digit * 10**power for power in range(12) for digit in (1, 2, 5)):
            if tick <= highest and tick**0.5 - ticks[-1] ** 0.5 > 0.06 * highest**0.5:
                ticks.append(tick)
        ax.set_yticks(ticks)
    ax.set_ylim(0, max(highest, 2))
    ax.set_ylabel("Evidence, −log₁₀ p" + (" (square-root scale)" if is_wide else ""))
    ax.yaxis.set_major_formatter(NUMBERS)


def _bar(colour: str, is_weak: bool, is_bursty: bool) -> dict[str, Any]:
    return {
        "facecolor": "white" if is_weak or is_bursty else colour,
        "edgecolor": colour,
        "hatch": "/////" if is_bursty else None,
        "linewidth": 0.8,
    }


def _meanings(result: Comparison, names: Sequence[str] | None) -> dict[str, str]:
    sides = side_names(result.names, names)
    more = "Confirmed, more" if result.can_confirm else "More"
    return {role: f"{more} in {name}" for role, name in zip(ROLES, sides, strict=True)}
