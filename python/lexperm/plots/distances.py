"""Plots of the distances between corpora."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lexperm._base.checks import whole_number
from lexperm.analyses.vocabularies.carriers import leading_rows
from lexperm.analyses.vocabularies.distance import Distance
from lexperm.plots.canvas import BLUE, COLOURS, INK, PALE, drawing, expect, legend, numbered, tint
from lexperm.plots.grids import Cell, pairs_in, triangle, triangle_height
from lexperm.plots.lettering import PERCENT, side_names, stated_p
from lexperm.plots.rows import MOST_ROWS, height_of, name_rows, on_lines, word_rows
from lexperm.stats.pvalues import Floats


def distance(
    result: Distance, *, top: int = 12, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """For two corpora, the `top` words of each that carry the distance. For more, a heat map.

    The map has each distance's excess over shuffled texts, in the order of the dendrogram.
    """
    result, top = expect(result, Distance, "distance"), whole_number("top", top, 1, MOST_ROWS)
    names = side_names(result, names)
    return _carriers(result, top, names, ax) if len(names) == 2 else _heat_map(result, names, ax)


def dendrogram(
    result: Distance, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """A tree of the corpora, by average linkage of their distances' excess over shuffled texts.

    If each corpus is one document there is no excess, and the tree has the distances themselves.
    """
    result = expect(result, Distance, "distance")
    names, (gaps, meaning) = side_names(result, names), _gaps(result)
    tree = _tree(gaps)
    is_roomy = len(names) < 10
    with drawing(ax, height_of(len(names), 0.4 if is_roomy else 0.22), of=[result]) as ax:
        for places, heights in zip(tree["icoord"], tree["dcoord"], strict=True):
            # SciPy puts the leaves at 5, 15, 25 and so on.
            ax.plot(heights, (np.array(places) - 5) / 10, color=INK, linewidth=1)
        name_rows(ax, on_lines([names[leaf] for leaf in tree["leaves"]], 1 + is_roomy))
        ax.set_xlabel(meaning)
        ax.set_xlim(left=0)
        numbered(ax.xaxis)
    return ax


def _carriers(result: Distance, top: int, names: Sequence[str], ax: Axes | None) -> Axes:
    words, columns = result.carriers(), result.columns
    sides = leading_rows(words, top)
    rows = np.concatenate(sides)
    with drawing(ax, height_of(len(rows)) + 0.15, of=[result]) as ax:
        colours = np.repeat([*COLOURS.values()], [*map(len, sides)])
        ax.barh(range(len(rows)), words["share"][rows], height=0.72, color=colours.tolist())
        ax.set_xlabel(
            f"The word's share of the difference in vocabulary\n(distance "
            f"{columns['distance'][0]:.3f}, by chance {columns['expected'][0]:.3f}, "
            f"{stated_p(result)})"
        )
        numbered(ax.xaxis, PERCENT)
        word_rows(ax, words["word"][rows], guides=False)
        keys = zip(COLOURS.values(), names, strict=True)
        legend(ax, [(Patch(color=colour), f"More in {name}") for colour, name in keys])
    return ax


def _heat_map(result: Distance, names: Sequence[str], ax: Axes | None) -> Axes:
    gaps, meaning = _gaps(result)
    order = _tree(gaps)["leaves"]
    colours = [tint(BLUE, 0.25 + 0.75 * own / (gaps.max() or 1)) for own in gaps]
    colours = np.where(result.is_significant, colours, PALE).tolist()
    cells = [Cell(x, y, f"{gaps[row]:.2f}", colours[row]) for x, y, row in pairs_in(order)]
    with drawing(ax, triangle_height(names), of=[result]) as ax:
        triangle(ax, cells, [names[leaf] for leaf in order])
        ax.set_xlabel(meaning)
        key = {tint(BLUE, 0.7): "Significant (darker is further apart)", PALE: "Not significant"}
        legend(ax, [(Patch(fc=colour), text) for colour, text in key.items()])
    return ax


def _gaps(result: Distance) -> tuple[Floats, str]:
    """How far apart each pair is drawn, and what an axis calls that."""
    # Shuffling two single documents changes nothing, so their excess is always 0.
    if np.allclose(result.columns["excess"], 0):
        return result.columns["distance"], "Distance in vocabulary"
    beyond = "Distance in vocabulary, beyond what chance gives"
    return np.maximum(result.columns["excess"], 0), beyond


def _tree(gaps: Floats) -> Any:
    from scipy.cluster import hierarchy

    joins = hierarchy.linkage(gaps, "average", optimal_ordering=True)
    return hierarchy.dendrogram(joins, no_plot=True)
