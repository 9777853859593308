"""The look that all plots share, and their way into files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import IO, TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator

from lexperm._base.wording import format_p, plural, printable, shorten
from lexperm.corpora.inputs import Inputs
from lexperm.results.saving import check_destination, replacing

if TYPE_CHECKING:
    from pathlib import Path

    from lexperm.corpora.corpus import Corpus
    from lexperm.results.result import Result

# Okabe and Ito's blue and orange, which also differ in lightness.
COLOURS = {"target": "#0072b2", "reference": "#e69f00"}
INK, GREY, PALE = "#222222", "#a0a0a0", "#eeeeee"
FIGURES = (".png", ".svg", ".pdf")
WIDTH = 6.0
SMALL = 9
NUMBERS = FuncFormatter(lambda value, _: f"{round(value, 12):z,.10g}".replace("-", "−"))
PERCENT = FuncFormatter(lambda share, _: f"{NUMBERS(100 * share)}%")

_OURS = "lexperm"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_KEY_CHARACTERS = 82
_INPUTS: WeakKeyDictionary[Figure, list[Inputs]] = WeakKeyDictionary()

Kind = TypeVar("Kind")


@contextmanager
def drawing(ax: Axes | None, height: float, *, of: Sequence[Result | Corpus]) -> Iterator[Axes]:
    """Axes for a plot. What is drawn on them is plain text, in fonts that have its letters.

    `of` is what the plot shows, whose files `save` will not replace.
    """
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
        ax.set_gid(_OURS)
    if ax.get_gid() == _OURS:
        figure_of(ax).set_size_inches(WIDTH, height)
    _INPUTS.setdefault(figure_of(ax), []).extend(shown.inputs for shown in of)
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=SMALL)
    yield ax
    make_plain(ax.findobj(Text))


def headless() -> Axes:
    """Axes that need no display, and that a plot gives the size it needs."""
    return Figure(layout="constrained").add_subplot(gid=_OURS)


def figure_of(ax: Axes) -> Figure:
    return ax.figure.figure


def label(text: str, most: int = 30) -> str:
    """A user's word or name, as it fits a plot."""
    return shorten(printable(text), most)


def side_names(corpora: Sequence[str], given: Sequence[str] | None) -> list[str]:
    """What to call the corpora: as the user says, or by their names without a shared "column="."""
    if given is None:
        columns = {name.partition("=")[0] for name in corpora}
        is_split = len(columns) == 1 and all(name.count("=") == 1 for name in corpora)
        return [label(name.partition("=")[2] if is_split else name) for name in corpora]
    if isinstance(given, str) or len(given) != len(corpora):
        raise ValueError(f"names takes a list of {plural(len(corpora), 'name')}, not {given!r}")
    return [label(str(name), 60) for name in given]


def legend(ax: Axes, entries: Sequence[tuple[Artist, str]]) -> None:
    """A key above the axes, where it hides nothing."""
    widths = [len(text) + 4 for _, text in entries]
    columns = len(entries) if sum(widths) < _KEY_CHARACTERS else 1
    if columns == 1 and max(widths[:2]) + max(widths[2:], default=np.inf) < _KEY_CHARACTERS:
        columns = 2
    # Older releases of matplotlib drop an entry whose label starts with an underscore.
    key = ax.legend(
        [artist for artist, _ in entries],
        [""] * len(entries),
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=columns,
        frameon=False,
        fontsize=SMALL,
        handlelength=1.2,
        handletextpad=0.5,
        columnspacing=1.2,
    )
    for place, (_, text) in zip(key.get_texts(), entries, strict=True):
        place.set_text(text)


def typeset_p(log10_p: float, is_bound: bool, equals: str = "") -> str:
    """Such as "≤ 2.0 × 10⁻⁵". A p that is no bound follows `equals`."""
    digits = format_p(log10_p, lambda power: f" × 10{str(power).translate(_SUPERSCRIPTS)}")
    return ("≤ " if is_bound else equals) + digits


def round_ticks() -> MaxNLocator:
    return MaxNLocator(7, steps=[1, 2, 5, 10])


def make_plain(texts: Sequence[Text]) -> None:
    """Keep mathtext and TeX from reading the texts, and find fonts for other scripts."""
    families = _families({char for text in texts for char in text.get_text()})
    for text in filter(Text.get_text, texts):
        text.set_usetex(False)
        if "$" in text.get_text():
            text.set_parse_math(False)
        if families:
            text.set_fontfamily([*text.get_fontfamily(), *families])


def expect(result: object, kind: type[Kind], analysis: str) -> Kind:
    if not isinstance(result, kind):
        raise ValueError(f"this plot takes the result of {analysis}, not {type(result).__name__}")
    return result


def save(ax: Axes, path: str | PathLike[str]) -> None:
    """Write the figure that holds these axes as .png (300 dpi), .svg or .pdf."""
    path = check_destination(path, FIGURES, Inputs.join(_INPUTS.get(figure_of(ax), ())))
    with replacing(path) as draft:
        render(ax, draft, draft.suffix[1:])


def render(ax: Axes, file: Path | IO[bytes], format: str, dpi: int = 300) -> None:
    # Publishers refuse Type 3 fonts. Without a date, the same plot is the same file.
    undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    with mpl.rc_context({"pdf.fonttype": 42, "svg.fonttype": "none", "svg.hashsalt": _OURS}):
        figure_of(ax).savefig(file, format=format, dpi=dpi, metadata=undated.get(format))


def _families(characters: set[str]) -> list[str]:
    """Installed fonts for the characters that the default font lacks."""

    def lacking(path: str, codes: set[int]) -> set[int]:
        font = font_manager.get_font(path)
        return {code for code in codes if not font.get_char_index(code)}

    codes = {ord(char) for char in characters if not char.isspace()}
    missing = lacking(font_manager.findfont(font_manager.FontProperties()), codes)
    families = []
    for entry in sorted(font_manager.fontManager.ttflist, key=lambda entry: entry.name):
        is_regular = entry.style == "normal" and entry.weight == 400
        # This font has a placeholder for every character.
        if missing and is_regular and not entry.name.startswith("Last Resort"):
            if (rest := lacking(entry.fname, missing)) != missing:
                families.append(entry.name)
            missing = rest
    return families
