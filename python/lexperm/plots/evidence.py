"""The parts of plots that show how strong the evidence for each word is."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lexperm.analyses.keywords.keywords import Keywords
from lexperm.corpora.naming import ROLES
from lexperm.plots.canvas import MOST_VECTOR_DOTS, Key
from lexperm.plots.lettering import power_of_ten
from lexperm.plots.rows import dot
from lexperm.stats.pvalues import Floats


def tier_names(result: Keywords) -> tuple[str, str, str]:
    """What a key calls each `Tier`."""
    leading = "Confirmed" if result.can_confirm else f"Significant{by_test(result)}"
    return leading, f"Significant by {result.first_test} only", "Not significant"


def by_test(result: Keywords) -> str:
    """Such as " by page", if whole documents were to check that test."""
    return f" by {result.first_test}" * bool(result.check_facts)


def rests_on_zero(result: Keywords, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Which of these rows' words one side lacks."""
    counts = [result.columns[f"count_{role}"][rows] for role in ROLES]
    return np.asarray(np.min(counts, axis=0) == 0)


def cloud(ax: Axes, points: Floats, groups: Sequence[tuple[NDArray[np.bool_], str, str]]) -> Key:
    """Dots for each group's points, in its colour and under those of earlier groups."""
    key: Key = []
    size = 9 if len(points) > 50 else 24
    for layer, (is_shown, colour, meaning) in enumerate(groups):
        # Rare words share their figures, and one dot does for all of them.
        spots = np.unique(points[is_shown] @ [1, 1j])
        dots = ax.scatter(spots.real, spots.imag, size, colour, linewidths=0, clip_on=False)
        dots.set(rasterized=len(spots) > MOST_VECTOR_DOTS, zorder=2 - layer / 10, in_layout=False)
        key.append((dot(colour), f"{meaning} ({is_shown.sum():,})"))
    return key


def p_axis(ax: Axes, which: Literal["x", "y"], highest: float) -> None:
    """An axis of −log₁₀ p that is marked in p, and compressed if a few words dwarf all others."""
    highest, bend = max(highest, 2), 0.5 if highest > 50 else 1
    if bend < 1:
        scale = ax.set_xscale if which == "x" else ax.set_yscale
        scale("function", functions=(lambda y: np.sqrt(np.maximum(y, 0)), np.square))
    ticks = [0]
    for tick in (digit * 10**power for power in range(12) for digit in (1, 2, 5)):
        if tick <= highest and tick**bend - ticks[-1] ** bend > 0.09 * highest**bend:
            ticks.append(tick)
    if bend == 1:
        ticks = list(range(0, int(highest) + 1, next(n for n in (1, 2, 5, 10) if highest < 8 * n)))
    marks = [f"{10.0**-tick:g}" if tick < 4 else power_of_ten(-tick) for tick in ticks]
    ax.set(**{f"{which}ticks": ticks, f"{which}ticklabels": marks, f"{which}lim": (0, highest)})
