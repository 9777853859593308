"""A figure's way into the files that publishers ask for."""

import io
import re
from contextlib import ExitStack
from os import PathLike
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FaceFlags
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from PIL import Image

from lexperm._base.checks import whole_number
from lexperm.corpora.inputs import Inputs
from lexperm.plots.canvas import contents_of, figure_of
from lexperm.plots.lettering import runs_left
from lexperm.results.saving import check_destination, replacing

FIGURES = (".png", ".tif", ".tiff", ".svg", ".pdf", ".eps")
_FOR_PRINT = "pdf", "eps"
# Publishers refuse Type 3 fonts. Without a date or a random name, the same plot is the same file.
_SETTINGS: Any = {
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "lexperm",
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def save(ax: Axes, path: str | PathLike[str], *, dpi: int | None = None) -> None:
    """Write the figure that holds these axes as .png, .tiff, .svg, .pdf or .eps.

    Args:
        ax: What a plot returned.
        path: The file, whose extension sets the format.
        dpi: The dots per inch: by default 600 for TIFF, and otherwise 300. In SVG and PDF only
            dense clouds of points are made of dots, and in EPS nothing is.
    """
    path = check_destination(path, FIGURES, Inputs.join(contents_of(ax).inputs))
    format = path.suffix.lower()[1:]
    usual = 600 if format.startswith("tif") else 300
    dpi = usual if dpi is None else whole_number("dpi", dpi, 50, 1200)
    with replacing(path) as draft:
        draft.write_bytes(render(figure_of(ax), format, dpi))


def render(figure: Figure, format: str, dpi: int) -> bytes:
    if format.startswith("tif"):
        return _tiff(figure, dpi)
    with ExitStack() as undo:
        for text in filter(_needs_outlines, figure.findobj(Text) if format in _FOR_PRINT else ()):
            undo.callback(text.set_path_effects, text.get_path_effects())
            text.set_path_effects([Normal()])
        return _eps(figure) if format == "eps" else _as_it_is(figure, format, dpi)


def _as_it_is(figure: Figure, format: str, dpi: int) -> bytes:
    file = io.BytesIO()
    with mpl.rc_context(_SETTINGS):
        figure.savefig(file, format=format, dpi=dpi, metadata=_UNDATED.get(format))
    return file.getvalue()


def _tiff(figure: Figure, dpi: int) -> bytes:
    """Compressed without loss, and flattened on white: journals refuse an alpha channel."""
    file, drawn = io.BytesIO(), Image.open(io.BytesIO(_as_it_is(figure, "png", dpi)))
    flat = Image.new("RGB", drawn.size, "white")
    flat.paste(drawn, mask=drawn)
    flat.save(file, "TIFF", compression="tiff_lzw", dpi=(dpi, dpi))
    return file.getvalue()


def _eps(figure: Figure) -> bytes:
    """All in vectors, because an image in PostScript is opaque and would hide what is under it."""
    with ExitStack() as undo:
        for image in figure.findobj(Artist.get_rasterized):
            undo.callback(image.set_rasterized, True)
            image.set_rasterized(False)
        return re.sub(rb"%%CreationDate: .*\n", b"", _as_it_is(figure, "eps", 300), count=1)


def _needs_outlines(text: Text) -> bool:
    """Whether matplotlib would embed it badly.

    Many Chinese fonts have no names for their glyphs, which leaves blanks in EPS, and make a
    malformed PDF. Arabic words get gaps between their letters.
    """
    paths = (findfont(FontProperties(family=[family])) for family in text.get_fontfamily())
    is_nameless = any(FaceFlags.GLYPH_NAMES not in get_font(path).face_flags for path in paths)
    return is_nameless or runs_left(text.get_text())
