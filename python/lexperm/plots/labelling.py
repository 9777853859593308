"""Names points so that no label covers another label, a leader line or a point."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from lexperm.plots.canvas import INK, figure_of
from lexperm.plots.lettering import make_plain

# All lengths are in typographic points.
_BESIDE = 2.0
_DISTANCES = (_BESIDE, 9, 15, 23, 33, 45, 60)
_ANGLES = (0, 180, 90, -90, 45, 135, -45, -135, 22, 158, 68, 112, -22, -158)
_MARGIN = 1.0
_DOT = 2.0
_LEADER = {"arrowstyle": "-", "color": "dimgrey", "lw": 0.4, "shrinkA": 0, "shrinkB": 1.5}
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}

Points = NDArray[np.complex128]


def name_points(
    ax: Axes, names: Iterable[tuple[str, NDArray[np.float64]]], points: NDArray[np.float64]
) -> None:
    """Label each (name, point) in turn, clear of all `points`. A name without room is left out."""
    texts = [
        ax.annotate(name, (x, y), (0, 0), textcoords="offset points", ha="center", va="center")
        for name, (x, y) in names
    ]
    make_plain(texts)
    for text in texts:
        text.set(fontsize=8, color=INK, in_layout=False, bbox=_BACKING)
    figure = figure_of(ax)
    figure.draw_without_rendering()
    scale = figure.dpi / 72
    # To the nearest typographic point, a million words are a few thousand dots.
    dots = np.unique(np.round(ax.transData.transform(points) / scale) @ [1, 1j])
    room = _Room(Bbox(ax.bbox.get_points() / scale), dots)
    for text in texts:
        anchor = ax.transData.transform(text.xy) / scale
        half = np.array(text.get_window_extent().size) / scale / 2 + _MARGIN
        for may_cross, distance, angle in product(
            (False, True), _DISTANCES, map(math.radians, _ANGLES)
        ):
            towards = np.array([math.cos(angle), math.sin(angle)])
            offset = towards * distance + half * np.round(towards * 1.3)
            box = Bbox([anchor + offset - half, anchor + offset + half])
            leader = (anchor + np.outer(np.arange(2 * _DOT, distance), towards)) @ [1, 1j]
            if room.take(box, complex(*anchor), leader, may_cross):
                text.set_position(tuple(offset))
                if leader.size:
                    end = tuple(towards * distance)
                    ax.annotate("", text.xy, end, textcoords="offset points", arrowprops=_LEADER)
                break
        else:
            text.remove()


@dataclass
class _Room:
    """The axes, and what is already in them."""

    frame: Bbox
    dots: Points
    boxes: list[Bbox] = field(default_factory=list)
    leaders: Points = field(default_factory=lambda: np.empty(0, np.complex128))

    def take(self, box: Bbox, anchor: complex, leader: Points, may_cross: bool) -> bool:
        """Claim the place, if a label there hides nothing and can only mean its own dot.

        In a crowd, a leader line has no way out unless it `may_cross` other dots.
        """
        others = self.dots[np.abs(self.dots - anchor) > 1]
        in_the_way = self.leaders if may_cross else np.r_[others, self.leaders]
        clearance = _DOT if leader.size else 2 * _BESIDE
        if (
            not (self.frame.contains(*box.min) and self.frame.contains(*box.max))
            or box.padded(_MARGIN).count_overlaps(self.boxes)
            or _covers(box.padded(clearance), others)
            or _covers(box, self.leaders)
            or any(_covers(other, leader) for other in self.boxes)
            or (np.abs(leader[:, None] - in_the_way) < _DOT).any()
        ):
            return False
        self.boxes.append(box)
        self.leaders = np.concatenate([self.leaders, leader])
        return True


def _covers(box: Bbox, points: Points) -> bool:
    x, y = points.real, points.imag
    return bool(((box.x0 < x) & (x < box.x1) & (box.y0 < y) & (y < box.y1)).any())
