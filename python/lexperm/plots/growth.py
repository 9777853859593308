"""The plot of how a query's types or hapaxes grow."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from lexperm.analyses.vocabularies.productivity import Productivity
from lexperm.corpora.sources import ROLES
from lexperm.plots.canvas import (
    COLOURS,
    GREY,
    NUMBERS,
    drawing,
    expect,
    label,
    legend,
    round_ticks,
    side_names,
    typeset_p,
)
from lexperm.results.cells import p_at


def productivity(
    result: Productivity, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Each corpus's mean growth curve, over the band of random choices of texts from both.

    The dots mark the size at which the corpora were compared.
    """
    result = expect(result, Productivity, "productivity")
    options, curves, row = result.options, result.curves(), result.columns
    names = side_names(result.names, names)
    with drawing(ax, height=4, of=[result]) as ax:
        entries: list[tuple[Artist, str]] = []
        for role, name in zip(ROLES, names, strict=True):
            column, colour = f"{options.measure}_{role}", COLOURS[role]
            entries.append((ax.plot(curves["tokens"], curves[column], color=colour)[0], name))
            ax.plot(row["tokens"], row[column], "o", color=colour, markersize=5)
        band = ax.fill_between(
            curves["tokens"], curves["low"], curves["high"], color=GREY, alpha=0.3, linewidth=0
        )
        legend(ax, [*entries, (band, f"{100 * (1 - options.alpha):g}% of random choices")])
        p = typeset_p(*p_at(row, "p", 0), equals="= ")
        ax.set_xlabel(f"{options.per.capitalize()} (compared at {row['tokens'][0]:,}, p {p})")
        ax.set_ylabel(f"{options.measure.capitalize()} of {label(result.query)}")
        ax.set_xlim(left=0)
        ax.set_ylim(bottom=0)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set(major_formatter=NUMBERS, major_locator=round_ticks())
    return ax
