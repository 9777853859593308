"""The parts of plots that give each word, or each corpus, a row."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import CARETLEFT, CARETRIGHT
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from rich.cells import cell_len

from lexperm.analyses.concordance.lookup import rows_of
from lexperm.plots.canvas import DARK, GREY, INK, Key, Words, link
from lexperm.plots.lettering import label, labels, wrap
from lexperm.results.words import WordResult
from lexperm.stats.pvalues import Floats

Chosen = Sequence[str | int] | str | int
"""Words, queries or the numbers of rows, or one of those."""
MOST_ROWS = 200
_ARROWS = CARETLEFT, CARETRIGHT
_NAME_WIDTH = 26
_LETTERS_ACROSS = 56


def each_of(words: Chosen) -> list[str | int]:
    return list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]


def chosen_rows(result: WordResult, words: Chosen, most: int = MOST_ROWS) -> NDArray[np.intp]:
    """The rows of the words that a user asks for, in that order."""
    rows = list(dict.fromkeys(row for word in each_of(words) for row in rows_of(result, word)))
    if not 0 < len(rows) <= most:
        raise ValueError(f"this plot takes from 1 to {most:,} words, not {len(rows):,}")
    return np.array(rows)


def height_of(rows: int, each: float = 0.18) -> float:
    """The inches for so many rows and their axis."""
    return 0.7 + each * max(rows, 3)


def name_rows(ax: Axes, names: Sequence[str]) -> None:
    """Write the names beside the rows, from the top down."""
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(max(len(names), 1) - 0.4, -0.6)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)


def word_rows(ax: Axes, words: Words, guides: bool = True) -> None:
    """The same for words, whose rows then open them in the report. Call it after the drawing."""
    name_rows(ax, [label(word) for word in words])
    if guides:
        ax.grid(axis="y", color=GREY, linewidth=0.4, linestyle=":")
        ax.set_axisbelow(True)
    left, right = ax.get_xlim()
    for across in np.linspace(left - 0.1 * (right - left), right, 16):
        link(ax, words, across, np.arange(len(words)))


def name_columns(ax: Axes, names: Sequence[str]) -> None:
    """Write the names under the columns: upright if they fit, and otherwise slanted."""
    if upright := _upright(names):
        ax.set_xticks(range(len(names)), upright)
    else:
        slanted = on_lines(names, 2 if len(names) <= 6 else 1)
        angle, side = (45, "top") if len(names) <= 20 else (90, "center")
        ax.set_xticks(
            range(len(names)), slanted, rotation=angle, rotation_mode="anchor", ha="right", va=side
        )


def room_for(names: Sequence[str]) -> float:
    """The inches that these names of columns take beyond one line."""
    if upright := _upright(names):
        return 0.15 * max(name.count("\n") for name in upright)
    return 0.055 * min(max(map(cell_len, names)), _NAME_WIDTH)


def on_lines(names: Sequence[str], lines: int) -> list[str]:
    """Corpora's names for the side of a plot, each in the room of so many lines."""
    return [wrap(name, _NAME_WIDTH) for name in labels(names, (_NAME_WIDTH - 3) * lines + 3)]


def dot(colour: str, fill: str = "full", marker: str = "o") -> Line2D:
    """The mark of an estimate, for a key. Its `fill` is "full", "bottom" or "none"."""
    return Line2D([], [], **_style(colour, fill, marker))


def sign(text: str) -> Line2D:
    """The same for a sign such as a dagger."""
    outline = TextPath((0, 0), text, size=1)
    centred = outline.transformed(Affine2D().translate(-0.25, -0.33))
    # Snapped to whole pixels, a thin stroke may vanish.
    return Line2D([], [], color=INK, linestyle="", marker=centred, markersize=8, mew=0, snap=False)


def estimate(
    ax: Axes, place: float, values: Floats, colour: str, fill: str = "full", marker: str = "o"
) -> None:
    """A mark at the second value, and a line from the first to the third unless they are NaN.

    An arrow ends a line that goes on beyond the axes.
    """
    left, right = ax.get_xlim()
    low, value, high = np.clip(values, left, right)
    ax.hlines(place, low, high, colors=colour, linewidth=1.4)
    for is_open, end, arrow in zip(
        (values[0] < left, values[2] > right), (left, right), _ARROWS, strict=True
    ):
        if is_open:
            ax.plot(end, place, marker=arrow, color=colour, markersize=5, clip_on=False)
    ax.plot(value, place, zorder=3, clip_on=False, **_style(colour, fill, marker))


def arrows(ax: Axes) -> Key:
    """The entry of a key for the arrows of `estimate`, if it drew any."""
    if not any(line.get_marker() in _ARROWS for line in ax.lines):
        return []
    return [(dot(DARK, marker=">"), "The interval goes on")]


def span(values: Floats) -> tuple[float, float]:
    """Limits for these rows of `estimate`. They hold 0, but not all of a very wide interval."""
    is_finite = np.abs(values) < 100
    reach = 1.5 * np.abs(values[:, 1][is_finite[:, 1]]).max(initial=0) + 1
    finite = np.append(values[is_finite].clip(-reach, reach), 0)
    margin = 0.08 * np.ptp(finite) or 0.1
    return finite.min() - margin, finite.max() + margin


def _upright(names: Sequence[str]) -> list[str]:
    """The names on a few lines each, or nothing if that would break a word."""
    room = _LETTERS_ACROSS // len(names)
    longest = max(cell_len(word) for name in names for word in name.split(" "))
    fits = longest <= room and max(map(cell_len, names)) <= 4 * room
    return [wrap(name, room) for name in names] if fits else []


def _style(colour: str, fill: str, marker: str) -> dict[str, Any]:
    return {
        "color": colour,
        "linestyle": "",
        "marker": marker,
        "markersize": 5.5,
        "fillstyle": "full" if fill == "none" else fill,
        "markerfacecolor": "white" if fill == "none" else colour,
        "markerfacecoloralt": "white",
    }
