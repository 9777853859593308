"""The plot of lexical richness."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lexperm._base.wording import capitalized, plural
from lexperm.analyses.richness.groups import GroupRichness
from lexperm.analyses.richness.result import Richness
from lexperm.plots.canvas import (
    BLUE,
    DARK,
    INK,
    ORANGE,
    Key,
    drawing,
    expect,
    legend,
    numbered,
    tint,
)
from lexperm.plots.lettering import label, side_names, stated_p
from lexperm.plots.rows import height_of, name_rows, on_lines


def richness(
    result: Richness | GroupRichness, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """The scores of each corpus's units as box plots, with the means that were tested.

    Whiskers reach the last score within 1.5 interquartile ranges of the box.
    """
    if isinstance(result, GroupRichness):
        scores = [*result.values.values()]
        colours, means = [BLUE] * len(scores), "Mean"
    else:
        result = expect(result, Richness, "richness")
        scores, colours = [result.values_target, result.values_reference], [BLUE, ORANGE]
        p = f"{stated_p(result)} by {result.unit}"
        if result.unit == "page" and result.p_documents is not None:
            p += f", {stated_p(result, 'p_documents')} by document"
        means = f"Mean ({p})"
    is_roomy = len(scores) < 9
    rows = [
        name + ("\n" if is_roomy else " ") + f"({plural(len(values), result.options.unit)})"
        for name, values in zip(
            on_lines(side_names(result, names), 1 + is_roomy), scores, strict=True
        )
    ]
    with drawing(ax, height_of(len(scores), 0.6 if is_roomy else 0.24) + 0.15, of=[result]) as ax:
        parts = ax.boxplot(
            scores,
            positions=range(len(scores)),
            widths=0.55,
            patch_artist=True,
            showmeans=True,
            medianprops={"color": INK},
            meanprops={"marker": "D", "markersize": 4.5, "mfc": "white", "mec": INK},
            flierprops={"markersize": 2.5, "mfc": DARK, "mec": "none"},
            orientation="horizontal",
        )
        for box, colour in zip(parts["boxes"], colours, strict=True):
            box.set_facecolor(tint(colour, 0.45))
        name_rows(ax, rows)
        ax.set_xlabel(capitalized(label(result.options.described.removeprefix("the "), 120)))
        numbered(ax.xaxis)
        half = Patch(fc="white", ec=INK), "Middle half of the scores, with the median"
        key: Key = [half, (parts["means"][0], means)]
        if any(len(dots.get_xdata()) for dots in parts["fliers"]):
            key.append((parts["fliers"][0], "More than 1.5 box lengths from the box"))
        legend(ax, key)
    return ax
