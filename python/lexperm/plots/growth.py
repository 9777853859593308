"""The plot of how a query's types or hapaxes grow."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from lexperm.analyses.vocabularies.productivity import Productivity
from lexperm.corpora.naming import ROLES
from lexperm.plots.canvas import COLOURS, GREY, Key, drawing, expect, legend, numbered, tint
from lexperm.plots.lettering import PERCENT, label, side_names, stated_p
from lexperm.plots.rows import dot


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
        for role, name, dashes in zip(ROLES, names, ("-", "--"), strict=True):
            column, colour = f"{options.measure}_{role}", COLOURS[role]
            (curve,) = ax.plot(curves["tokens"], curves[column], dashes, color=colour)
            entries.append((curve, name))
            ax.plot(row["tokens"], row[column], "o", color=colour, markersize=5)
        band = ax.fill_between(
            curves["tokens"], curves["low"], curves["high"], color=tint(GREY, 0.3), linewidth=0
        )
        entries += [
            (band, f"{PERCENT(1 - options.alpha)} of random choices of texts"),
            (dot(GREY), f"Compared at {row['tokens'][0]:,} {options.per}, {stated_p(result)}"),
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
