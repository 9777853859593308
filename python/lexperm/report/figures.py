"""The plots that each kind of result gets in its report."""

import warnings
from base64 import b64encode

from lexperm import plots
from lexperm.plots.canvas import figure_of, headless
from lexperm.plots.files import render
from lexperm.results.result import Result


def figures(result: Result) -> str:
    """HTML that holds each plot as an image."""
    return "".join(_figure(result, *captioned) for captioned in result.figures.items())


def _figure(result: Result, name: str, caption: str) -> str:
    with warnings.catch_warnings():
        # The reader's browser draws the letters, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        svg = render(figure_of(getattr(plots, name)(result, ax=headless())), "svg", 200)
    return (
        f'<figure><img src="data:image/svg+xml;base64,{b64encode(svg).decode()}" '
        f'alt="{caption.partition(".")[0]}"><figcaption>{caption}</figcaption></figure>'
    )
