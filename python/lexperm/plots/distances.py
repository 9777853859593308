"""Plots of the distances between corpora."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lexperm._base.checks import whole_number
from lexperm.analyses.vocabularies.distance import Distance, leading_rows
from lexperm.plots.canvas import (
    COLOURS,
    INK,
    NUMBERS,
    SMALL,
    drawing,
    expect,
    figure_of,
    label,
    legend,
    round_ticks,
    side_names,
    typeset_p,
)
from lexperm.results.cells import p_at
from lexperm.stats.pvalues import Floats

_EXCESS = "Distance beyond that of shuffled texts"
_MOST_LABELLED = 10


def distance(
    result: Distance, *, top: int = 12, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """For two corpora, the `top` words of each that carry the distance. For more, a heat map.

    The map's cells give the distance, with a star where it is significant. Their colour is its
    excess over shuffled texts, and the corpora stand in the order of the dendrogram.
    """
    result, top = expect(result, Distance, "distance"), whole_number("top", top, 1, 200)
    names = side_names(result.names, names)
    return _carriers(result, top, names, ax) if len(names) == 2 else _heat_map(result, names, ax)


def dendrogram(
    result: Distance, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """A tree of the corpora, by average linkage of their distances' excess over shuffled texts."""
    result = expect(result, Distance, "distance")
    names, tree = side_names(result.names, names), _tree(result)
    with drawing(ax, height=1 + 0.22 * max(len(names), 5), of=[result]) as ax:
        for places, heights in zip(tree["icoord"], tree["dcoord"], strict=True):
            # SciPy puts the leaves at 5, 15, 25 and so on.
            ax.plot(heights, (np.array(places) - 5) / 10, color=INK, linewidth=1)
        ax.set_yticks(range(len(names)), [names[leaf] for leaf in tree["leaves"]])
        ax.set(xlabel=_EXCESS, ylim=(len(names) - 0.5, -0.5))
        ax.set_xlim(left=0)
        ax.xaxis.set(major_formatter=NUMBERS, major_locator=round_ticks())
        ax.spines["left"].set_visible(False)
        ax.tick_params(axis="y", length=0)
    return ax


def _carriers(result: Distance, top: int, names: Sequence[str], ax: Axes | None) -> Axes:
    words, columns = result.carriers(), result.columns
    sides = leading_rows(words, top)
    rows = np.concatenate(sides)
    with drawing(ax, height=1.5 + 0.17 * max(len(rows), 4), of=[result]) as ax:
        colours = np.repeat([*COLOURS.values()], [*map(len, sides)])
        ax.barh(range(len(rows)), words["share"][rows], height=0.72, color=colours.tolist())
        ax.set_yticks(range(len(rows)), [label(word) for word in words["word"][rows]])
        ax.set_ylim(max(len(rows), 1) - 0.3, -0.7)
        ax.set_xlabel(
            f"Share of the squared distance\n(distance {columns['distance'][0]:.3f}, shuffled "
            f"texts {columns['expected'][0]:.3f}, p {typeset_p(*p_at(columns, 'p', 0), '= ')})"
        )
        ax.xaxis.set(
            major_formatter=lambda share, _: f"{100 * share:.6g}%", major_locator=round_ticks()
        )
        ax.tick_params(axis="y", length=0)
        keys = zip(COLOURS.values(), names, strict=True)
        legend(ax, [(Patch(color=colour), f"More in {name}") for colour, name in keys])
    return ax


def _heat_map(result: Distance, names: Sequence[str], ax: Axes | None) -> Axes:
    order, groups = _tree(result)["leaves"], len(names)
    row_of = np.zeros((groups, groups), np.intp)
    row_of[np.triu_indices(groups, 1)] = np.arange(len(result))
    row_of = (row_of + row_of.T)[np.ix_(order, order)]
    excess = np.ma.array(_excess(result)[row_of], mask=np.eye(groups, dtype=bool))
    darkest, size = excess.max() or 1, min(SMALL, 250 / groups)
    with drawing(ax, height=min(3 + 0.25 * groups, 5.6), of=[result]) as ax:
        image = ax.imshow(excess, cmap="Blues", vmin=0, vmax=darkest, aspect="auto")
        for y, x in np.argwhere(~excess.mask).tolist():
            row = row_of[y, x]
            text = f"{result.columns['distance'][row]:.2f}" if groups <= _MOST_LABELLED else ""
            if text := text + "*" * bool(result.is_significant[row]):
                colour = "white" if excess[y, x] > 0.6 * darkest else INK
                ax.text(x, y, text, ha="center", va="center", size=size - 1, color=colour)
        ordered = [names[leaf] for leaf in order]
        ax.set_xticks(range(groups), ordered, rotation=45, ha="right", rotation_mode="anchor")
        ax.set_yticks(range(groups), ordered)
        ax.set_title(f"* Significant at {result.options.alpha:g}", size=SMALL, loc="right")
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0, labelsize=size)
        figure_of(ax).colorbar(image, ax=ax, label=_EXCESS).ax.tick_params(labelsize=SMALL)
    return ax


def _excess(result: Distance) -> Floats:
    return np.maximum(result.columns["excess"], 0)


def _tree(result: Distance) -> Any:
    from scipy.cluster import hierarchy

    joins = hierarchy.linkage(_excess(result), "average", optimal_ordering=True)
    return hierarchy.dendrogram(joins, no_plot=True)
