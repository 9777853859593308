"""The plot of how a query's types or hapaxes grow."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from lexperm.analyses.vocabularies.productivity import Productivity
from lexperm.corpora.sources import ROLES
from lexperm.plots.canvas import COLOURS, GREY, Key, drawing, expect, legend, numbered, tint
from lexperm.plots.lettering import PERCENT, label, side_names, typeset_p
from lexperm.plots.rows import dot
from lexperm.results.cells import p_at


def productivity(
    result: Productivity, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Each corpus's mean growth curve, over the band of random choices of texts from both.

    The dots mark the size at which the corpora were compared.
    """
    result = expect(result, Productivity, "productivity")
    options, curves, row = result.options, result.curves(), result.columns
    names = side_names(result, names)
    with drawing(ax, 3.7, of=[result]) as ax:
        entries: Key = []
        for role, name in zip(ROLES, names, strict=True):
            column, colour = f"{options.measure}_{role}", COLOURS[role]
            entries.append((ax.plot(curves["tokens"], curves[column], color=colour)[0], name))
            ax.plot(row["tokens"], row[column], "o", color=colour, markersize=5)
        band = ax.fill_between(
            curves["tokens"], curves["low"], curves["high"], color=tint(GREY, 0.3), linewidth=0
        )
        p = typeset_p(*p_at(row, "p", 0), equals="= ")
        entries += [
            (band, f"{PERCENT(1 - options.alpha)} of random choices of texts"),
            (dot(GREY), f"Compared at {row['tokens'][0]:,} {options.per}, p {p}"),
        ]
        legend(ax, entries)
        ax.set_xlabel("Tokens of text" if options.per == "tokens" else "Matches")
        what = "Different words" if options.measure == "types" else "Words used only once"
        ax.set_ylabel(f"{what} that match “{label(result.query)}”")
        ax.set_xlim(left=0)
        ax.set_ylim(bottom=0)
        numbered(ax.xaxis)
        numbered(ax.yaxis)
    return ax
