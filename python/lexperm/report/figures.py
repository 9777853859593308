"""A result's plots in its report, and where their words stand in them."""

from __future__ import annotations

import warnings
from base64 import b64encode
from typing import TYPE_CHECKING, Any

import numpy as np

from lexperm import plots
from lexperm.plots.canvas import contents_of, figure_of, headless
from lexperm.plots.files import render
from lexperm.plots.lettering import label
from lexperm.report import plain, text_of
from lexperm.results.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GRID = 4
"""Of the words within so many thousandths of a figure, the first stands for all."""


def figures(result: Result) -> tuple[str, list[dict[str, Any]]]:
    """HTML that holds each plot as an image, and each one's spots."""
    parts, spots = [], []
    for name, caption in result.figures.items():
        with warnings.catch_warnings():
            # The reader's browser draws the letters, with its own fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            ax = getattr(plots, name)(result, ax=headless())
            image = b64encode(render(figure_of(ax), "svg", 200)).decode()
        spots.append(_spots(ax))
        hint = " Click on a word or its mark to look it up." * bool(spots[-1]["words"])
        parts.append(
            f'<figure><div class="frame"><img src="data:image/svg+xml;base64,{image}" '
            f'alt="{text_of(caption.partition(".")[0])}"></div>'
            f"<figcaption>{text_of(caption)}{hint}</figcaption></figure>"
        )
    return "".join(parts), spots


def _spots(ax: Axes) -> dict[str, Any]:
    """The words of a drawn plot, with their places in thousandths from its top left corner.

    Those that are "named" have a label beside their point.
    """
    spots = contents_of(ax).spots
    words = [word for own in spots for word in own.words]
    points = np.concatenate([np.empty((0, 2)), *(own.points for own in spots)])
    shares = (ax.transData - figure_of(ax).transFigure).transform(points)
    x, y = np.nan_to_num([1000 * shares[:, 0], 1000 * (1 - shares[:, 1])]).clip(0, 1000).round()
    kept = np.sort(np.unique(x // _GRID * 1000 + y // _GRID, return_index=True)[1])
    written = {text.get_text() for text in ax.texts}
    return {
        "named": [words[spot] for spot in kept if label(words[spot]) in written],
        "words": [plain(words[spot]) for spot in kept],
        "x": x[kept].astype(int).tolist(),
        "y": y[kept].astype(int).tolist(),
    }
