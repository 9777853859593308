"""The plots that each kind of result gets in its report."""

from __future__ import annotations

import io
import warnings
from base64 import b64encode
from collections.abc import Callable
from typing import TYPE_CHECKING

from lexperm import plots
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.analyses.richness.richness import Richness
from lexperm.analyses.sensitivity import Sensitivity
from lexperm.plots.canvas import headless, render
from lexperm.results.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FIGURES: dict[type[Result], list[tuple[Callable[..., Axes], str]]] = {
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


def figures(result: Result) -> str:
    """HTML that holds each plot as an image."""
    return "".join(_figure(result, *captioned) for captioned in _FIGURES.get(type(result), []))


def _figure(result: Result, plot: Callable[..., Axes], caption: str) -> str:
    svg = io.BytesIO()
    with warnings.catch_warnings():
        # The reader's browser draws the letters, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        render(plot(result, ax=headless()), svg, "svg", dpi=200)
    return (
        f'<figure><img src="data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}" '
        f'alt="{caption.partition(".")[0]}"><figcaption>{caption}</figcaption></figure>'
    )
