"""Plots of a whole comparison of two corpora."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lexperm._base.checks import whole_number
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.analyses.keywords.keywords import Tier
from lexperm.corpora.naming import ROLES
from lexperm.plots.canvas import (
    COLOURS,
    DARK,
    GREY,
    INK,
    LIGHT,
    Key,
    drawing,
    expect,
    legend,
    link,
    numbered,
)
from lexperm.plots.evidence import by_test, cloud, p_axis, rests_on_zero, tier_names
from lexperm.plots.labelling import name_points
from lexperm.plots.lettering import label, side_names
from lexperm.plots.rows import (
    MOST_ROWS,
    Chosen,
    arrows,
    chosen_rows,
    dot,
    estimate,
    height_of,
    sign,
    span,
    word_rows,
)
from lexperm.results.display import ZERO_COUNT
from lexperm.stats.variation import CONFIDENCE

_LOG_RATIO = "Log Ratio (each step of 1 doubles the ratio of the rates)"
_FILLS = {Tier.LEADING: "full", Tier.BY_PAGE_ONLY: "bottom", Tier.NOT_SIGNIFICANT: "none"}


def keywords(
    result: Comparison,
    *,
    top: int = 12,
    words: Chosen | None = None,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The Log Ratio of the first `top` words of each side, or of these `words`, with its interval.

    Confirmed words come first. A half-filled mark is significant by page only, and a hollow one is
    not significant. A dagger marks a word that one corpus lacks, whose interval has no outer end.
    """
    result = expect(result, Comparison, "compare")
    top, columns = whole_number("top", top, 1, MOST_ROWS), result.columns
    rows = _leading_in_order(result, top) if words is None else chosen_rows(result, words)
    blank, ends = np.full(len(result), np.nan), ("_low", "", "_high")
    values = np.column_stack([columns.get(f"log_ratio{end}", blank)[rows] for end in ends])
    is_absent = rests_on_zero(result, rows)
    tiers, sides = result.tiers[rows], side_names(result, names)
    with drawing(ax, height_of(len(rows)) + 0.15, of=[result]) as ax:
        ax.set_xlim(span(values))
        for place, effect in enumerate(values[:, 1]):
            colour = COLOURS["reference" if effect < 0 else "target"] if effect else DARK
            estimate(ax, place, values[place], colour, _FILLS[tiers[place]])
            if is_absent[place]:
                offset = np.sign(effect or 1) * 7, 1.5
                ax.annotate(
                    ZERO_COUNT,
                    (effect, place),
                    offset,
                    textcoords="offset points",
                    size=8,
                    ha="center",
                )
        ax.axvline(0, color=INK, linewidth=0.8)
        has_interval = np.isfinite(values[:, ::2]).any()
        ax.set_xlabel(
            _LOG_RATIO + (f",\nwith its {CONFIDENCE:.0%} interval" if has_interval else "")
        )
        numbered(ax.xaxis)
        word_rows(ax, columns["word"][rows])
        key: Key = [(dot(COLOURS[r]), f"More in {n}") for r, n in zip(ROLES, sides, strict=True)]
        key += [
            (dot(DARK, _FILLS[Tier(tier)]), meaning)
            for tier, meaning in enumerate(tier_names(result))
            if tier in tiers
        ]
        if is_absent.any():
            key.append((sign(ZERO_COUNT), "Absent from one corpus"))
        legend(ax, key + arrows(ax))
    return ax


def volcano(
    result: Comparison, *, top: int = 10, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Effect size against p for every word.

    The first `top` words of each side are named, and so are the `top` with the smallest p.
    """
    result = expect(result, Comparison, "compare")
    top, columns = whole_number("top", top, 0, MOST_ROWS), result.columns
    points = np.column_stack([columns["log_ratio"], -columns["log10_p"]])
    tiers, (leading, by_page, weak) = result.tiers, tier_names(result)
    groups = [
        ((tiers == Tier.LEADING) & (columns["direction"] == role), COLOURS[role], meaning)
        for role, name in zip(ROLES, side_names(result, names), strict=True)
        for meaning in [f"{leading}, more in {name}"]
    ]
    groups += [(tiers == Tier.BY_PAGE_ONLY, DARK, by_page)] * result.can_confirm
    groups += [(tiers == Tier.NOT_SIGNIFICANT, LIGHT, weak)]
    with drawing(ax, 4.8, of=[result]) as ax:
        key = cloud(ax, points, groups)
        if np.any(at_floor := columns.get("at_floor", False)):
            floor = points[at_floor, 1].max()
            line = ax.axhline(floor, color=GREY, linewidth=0.6, linestyle="--", zorder=0)
            key.append((line, "Smallest p that the shuffles can show"))
        reach = 1.15 * max(np.abs(points[:, 0]).max(), 0.5)
        ax.set(xlim=(-reach, reach), xlabel=_LOG_RATIO)
        numbered(ax.xaxis)
        ax.set_ylabel(f"p{by_test(result)}, before the correction")
        p_axis(ax, "y", 1.3 * points[:, 1].max())
        legend(ax, key)
    link(ax, columns["word"], *points.T)
    rows = np.union1d(result.leading(top), np.argsort(columns["log10_p"], kind="stable")[:top])
    rows = rows[np.argsort(columns["log10_p"][rows], kind="stable")]
    name_points(ax, [(label(columns["word"][row]), points[row]) for row in rows], points)
    return ax


def _leading_in_order(result: Comparison, top: int) -> NDArray[np.intp]:
    """From the target's largest effect to the reference's, with the weaker tiers in the middle."""
    effects, sides = result.columns["log_ratio"], (result.leading_rows(role, top) for role in ROLES)
    return np.concatenate(
        [
            side[np.lexsort([-effects[side], sign * result.tiers[side]])]
            for side, sign in zip(sides, (1, -1), strict=True)
        ]
    )
