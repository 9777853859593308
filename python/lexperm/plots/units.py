"""Plots of richness, and of how conclusions depend on the unit."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch, Rectangle

from lexperm._base.checks import whole_number
from lexperm._base.wording import plural
from lexperm.analyses.richness.groups import GroupRichness
from lexperm.analyses.richness.richness import Richness, describe_measure
from lexperm.analyses.sensitivity import Sensitivity
from lexperm.corpora.sources import ROLES, distinct_names
from lexperm.plots.canvas import (
    COLOURS,
    INK,
    NUMBERS,
    PALE,
    drawing,
    expect,
    label,
    legend,
    side_names,
    typeset_p,
)
from lexperm.results.cells import p_at
from lexperm.stats.pvalues import Floats

_TINTS = {role: to_rgba(colour, 0.45) for role, colour in COLOURS.items()}


def richness(
    result: Richness | GroupRichness, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """The scores of each corpus's units as box plots, with the means that were tested.

    Whiskers reach the last score within 1.5 interquartile ranges of the box.
    """
    if isinstance(result, GroupRichness):
        return _richness_of_groups(result, names, ax)
    result = expect(result, Richness, "richness")
    scores, names = [result.values_target, result.values_reference], _names(result, names)
    measure = label(describe_measure(result.options), 100)
    with drawing(ax, height=3.8, of=[result]) as ax:
        parts = _boxes(ax, scores)
        for box, role in zip(parts["boxes"], ROLES, strict=True):
            box.set_facecolor(_TINTS[role])
        sizes = (plural(len(side), result.unit) for side in scores)
        ax.set_xticks(
            [1, 2], [f"{name}\n({size})" for name, size in zip(names, sizes, strict=True)]
        )
        ax.set_ylabel(fill(measure[0].upper() + measure[1:], 36))
        ax.yaxis.set_major_formatter(NUMBERS)
        p = typeset_p(*p_at(result.columns, "p", 0), equals="= ")
        means = f"Means {result.mean_target:.4g} and {result.mean_reference:.4g}, p {p}"
        legend(ax, [(parts["means"][0], means)])
    return ax


def _richness_of_groups(
    result: GroupRichness, names: Sequence[str] | None, ax: Axes | None
) -> Axes:
    values, measure = result.values, label(result.measured, 100)
    names = side_names([*values], names)
    with drawing(ax, height=4.2, of=[result]) as ax:
        parts = _boxes(ax, [*values.values()])
        for box in parts["boxes"]:
            box.set_facecolor(_TINTS["target"])
        ax.set_xticks(range(1, len(names) + 1), names, rotation=45, ha="right")
        ax.set_ylabel(fill(measure[0].upper() + measure[1:], 36))
        ax.yaxis.set_major_formatter(NUMBERS)
        legend(ax, [(parts["means"][0], "Mean")])
    return ax


def _boxes(ax: Axes, scores: Sequence[Floats]) -> dict[str, Any]:
    return ax.boxplot(
        scores,
        widths=0.45,
        patch_artist=True,
        showmeans=True,
        medianprops={"color": INK},
        meanprops={"marker": "D", "markersize": 5, "mfc": "white", "mec": INK},
        flierprops={"markersize": 2.5, "mfc": "dimgrey", "mec": "none"},
    )


def sensitivity(
    result: Sensitivity, *, top: int = 8, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """A grid of p for each unit, coloured where it is significant after the correction.

    It has the measures, the first `top` words, and the first `top` that depend on the unit.
    """
    result = expect(result, Sensitivity, "sensitivity")
    columns, names = result.columns, _names(result, names)
    features = result.leading_features(whole_number("top", top, 0, 200))
    with drawing(ax, height=1.3 + 0.25 * max(len(features), 2), of=[result]) as ax:
        for place, rows in enumerate(features):
            for row in rows:
                p = typeset_p(*p_at(columns, "p", row))
                x = result.units.index(columns["unit"][row])
                side = columns["direction"][row] if columns["significant"][row] else None
                corner = (x - 0.5, place - 0.5)
                ax.add_patch(Rectangle(corner, 1, 1, fc=_TINTS.get(side or "", PALE), ec="white"))
                ax.text(x, place, p, ha="center", va="center", size=8, color=INK)
        firsts = [(columns["feature"][rows[0]], columns["kind"][rows[0]]) for rows in features]
        titles = [label(name) + ("" if kind == "word" else f" ({kind})") for name, kind in firsts]
        ax.set_yticks(range(len(features)), titles)
        units = [f"{int(unit):,}" if unit.isdigit() else "Documents" for unit in result.units]
        ax.set_xticks(range(len(units)), units)
        ax.set(xlim=(-0.5, len(units) - 0.5), ylim=(max(len(features), 1) - 0.5, -0.5))
        ax.set_xlabel("Tokens on a page (each cell is an unadjusted p)")
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
        key = [(_TINTS[role], f"More in {name}") for role, name in zip(ROLES, names, strict=True)]
        corrected = "" if result.options.correction == "none" else " after correction"
        key.append((to_rgba(PALE), f"Not significant{corrected}"))
        legend(ax, [(Patch(facecolor=colour), meaning) for colour, meaning in key])
    return ax


def _names(result: Richness | Sensitivity, given: Sequence[str] | None) -> list[str]:
    return side_names(distinct_names([corpus.name for corpus in result.corpora]), given)
