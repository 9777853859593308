"""The look that all plots share.

Nothing is transparent, so that a figure is the same in EPS, which has no transparency.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import Formatter, MaxNLocator
from matplotlib.transforms import blended_transform_factory
from numpy.typing import ArrayLike, NDArray

from lexperm.plots.lettering import NUMBERS, make_plain, wrap

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus
    from lexperm.corpora.inputs import Inputs
    from lexperm.results.result import Result

# Okabe and Ito's colours. The first two also differ in lightness, and markers tell the rest apart.
PALETTE = BLUE, ORANGE, *_ = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"
MARKERS = "osD^vP"
COLOURS = {"target": BLUE, "reference": ORANGE}
INK, DARK, GREY, LIGHT, PALE = "#222222", "#696969", "#a0a0a0", "#c4c4c4", "#eeeeee"
WIDTH = 6.0
SMALL = 9
MOST_VECTOR_DOTS = 500

_OURS = "lexperm"
_KEY_CHARACTERS = 64

Kind = TypeVar("Kind")
Words = Sequence[str] | NDArray[np.object_]
Key = list[tuple[Artist, str]]


class Spots(NamedTuple):
    """Where some words stand in a plot, in the coordinates of its data."""

    words: Words
    points: NDArray[np.float64]


@dataclass
class Contents:
    """What is known of a figure's plots."""

    inputs: list[Inputs] = field(default_factory=list)
    """The files that they were made from, which `save` will not replace."""
    spots: list[Spots] = field(default_factory=list)


_CONTENTS: WeakKeyDictionary[Figure, Contents] = WeakKeyDictionary()


@contextmanager
def drawing(ax: Axes | None, height: float, *, of: Sequence[Result | Corpus]) -> Iterator[Axes]:
    """Axes for a plot `of` these. What is drawn is plain text, in fonts that have its letters."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot(gid=_OURS)
    if _is_ours(ax):
        figure_of(ax).set_size_inches(WIDTH, height)
    contents_of(ax).inputs.extend(shown.inputs for shown in of)
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=SMALL)
    yield ax
    make_plain(ax.findobj(Text))
    beside = max((text.get_window_extent().width for text in ax.get_yticklabels()), default=0)
    dpi = figure_of(ax).dpi
    _fit(ax.xaxis.label, (WIDTH - 0.5) * dpi - beside)
    _fit(ax.yaxis.label, (height - 0.6) * dpi)


def headless() -> Axes:
    """Axes that need no display, and that a plot gives the size it needs."""
    return Figure(layout="constrained").add_subplot(gid=_OURS)


def figure_of(ax: Axes) -> Figure:
    return ax.figure.figure


def contents_of(ax: Axes) -> Contents:
    return _CONTENTS.setdefault(figure_of(ax), Contents())


def link(ax: Axes, words: Words, x: ArrayLike, y: ArrayLike) -> None:
    """Let these points open their words in the report."""
    contents_of(ax).spots.append(Spots(words, np.column_stack(np.broadcast_arrays(x, y))))


def legend(ax: Axes, entries: Key) -> None:
    """A key above the axes, where it hides nothing, in as many columns as fit."""
    figure = figure_of(ax)
    frame: Axes | Figure = figure if _is_ours(ax) else ax
    across = figure.transFigure if _is_ours(ax) else ax.transAxes
    for rows in range(1, len(entries) + 1):
        # Older releases of matplotlib drop an entry whose label starts with an underscore.
        key = ax.legend(
            [artist for artist, _ in entries],
            [""] * len(entries),
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            bbox_transform=blended_transform_factory(across, ax.transAxes),
            ncols=-(-len(entries) // rows),
            frameon=False,
            fontsize=SMALL,
            handlelength=1.5,
            handletextpad=0.5,
            labelspacing=0.3,
            columnspacing=1.2,
        )
        for place, (_, text) in zip(key.get_texts(), entries, strict=True):
            place.set_text(wrap(text, _KEY_CHARACTERS))
        make_plain(key.get_texts())
        if (extent := key.get_window_extent()).width < 0.96 * frame.bbox.width:
            break
    if _is_ours(ax):
        figure.set_figheight(figure.get_figheight() + extent.height / figure.dpi)


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def round_ticks() -> MaxNLocator:
    return MaxNLocator(6, steps=[1, 2, 5, 10], min_n_ticks=3)


def numbered(axis: Axis, formatter: Formatter = NUMBERS) -> None:
    """Mark an axis at round numbers."""
    axis.set(major_formatter=formatter, major_locator=round_ticks())


def expect(result: object, kind: type[Kind], analysis: str) -> Kind:
    if not isinstance(result, kind):
        raise ValueError(f"this plot takes the result of {analysis}, not {type(result).__name__}")
    return result


def _fit(label: Text, room: float) -> None:
    """Wrap an axis's label until it is no longer than the axis."""
    lines = label.get_text().split("\n")
    label.set_fontsize(SMALL)
    for width in range(90, 20, -6):
        if max(label.get_window_extent().size) > room:
            label.set_text("\n".join(wrap(line, width) for line in lines))


def _is_ours(ax: Axes) -> bool:
    return ax.get_gid() == _OURS
