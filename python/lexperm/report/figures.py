"""The plots that each kind of result gets in its report."""

from __future__ import annotations

from collections.abc import Callable

from matplotlib.axes import Axes

from lexperm import plots
from lexperm.comparison import Comparison
from lexperm.diversity import Richness
from lexperm.result import Result
from lexperm.robustness import Sensitivity

Captioned = tuple[Callable[..., Axes], str]

_FIGURES: dict[type[Result], list[Captioned]] = {
    Comparison: [
        (plots.keywords, "The leading words of each side. Longer bars are larger differences."),
        (
            plots.volcano,
            "Effect size against evidence. Each dot is a word, and chance explains the higher "
            "ones less easily.",
        ),
    ],
    Richness: [
        (plots.richness, "The scores of both corpora. Each box holds the middle half of them.")
    ],
    Sensitivity: [
        (plots.sensitivity, "How conclusions depend on the unit. Colour marks the significant.")
    ],
}


def figures(result: Result) -> list[Captioned]:
    return [each for kind, own in _FIGURES.items() if isinstance(result, kind) for each in own]
