"""The plot of where words occur."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from rich.cells import cell_len

from lexperm.analyses.concordance.lookup import search_of, word_of
from lexperm.analyses.concordance.result import MOST_STRIPS, Concordance
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import Index, Positions
from lexperm.plots.canvas import DARK, INK, PALE, PALETTE, SMALL, drawing, legend, numbered
from lexperm.plots.lettering import NUMBERS, PERCENT, label, side_names
from lexperm.plots.rows import Chosen, each_of
from lexperm.reading.columns import cells_of
from lexperm.reading.files.listing import Source
from lexperm.results.names import brief, check_names
from lexperm.results.result import Result
from lexperm.results.words import WordResult
from lexperm.stats.pvalues import Floats

_BARS = 100
_MOST_NAMED, _MOST_SHADED, _MOST_MARKED = 12, 60, 500
_MOST_UNEQUAL = 5
"""Beside a corpus more than so many times as long, a corpus would be a sliver."""
# Heights, as shares of that of a strip's bars.
_TITLE, _FOOT = 0.55, 0.5
_LETTERS_ACROSS, _FEWEST_LETTERS = 88, 6


@dataclass(frozen=True)
class _Layout:
    """A corpus's documents in the order of the plot, joined into named parts."""

    index: Index
    shifts: Positions
    """How far each document has moved."""
    bounds: Positions
    names: Sequence[str]

    @classmethod
    def of(cls, index: Index, order_by: str | None) -> Self:
        """Each document is a part, or else each value of the column."""
        corpus = index.corpus
        if order_by is None:
            is_few = corpus.n_documents <= _MOST_NAMED
            names = [PurePosixPath(name).stem for name in corpus.names] if is_few else []
            return cls(index, np.zeros(corpus.n_documents, np.int64), corpus.offsets, names)
        cells = cells_of(corpus.column(order_by))
        values = sorted(set(cells), key=lambda value: (value is None, value))
        places = {value: place for place, value in enumerate(values)}
        parts, lengths = np.array([places[cell] for cell in cells]), np.diff(corpus.offsets)
        order, starts = np.argsort(parts, kind="stable"), np.empty_like(lengths)
        starts[order] = np.cumsum(lengths[order]) - lengths[order]
        bounds = np.r_[0, np.bincount(parts, lengths).cumsum()].astype(np.int64)
        names = ["unknown" if value is None else str(value).removesuffix(".0") for value in values]
        return cls(index, starts - corpus.offsets[:-1], bounds, names)

    def rates(self, positions: Positions, edges: Positions) -> Floats:
        """The occurrences per 1,000 tokens between these edges."""
        moved = positions + self.shifts[self.index.documents(positions)]
        return np.asarray(1000 * np.histogram(moved, edges)[0] / np.maximum(np.diff(edges), 1))


def dispersion(
    source: WordResult | Concordance | Corpus | Source,
    word: Chosen | None = None,
    *,
    order_by: str | None = None,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The rate of a word or query, or of each in a list, from the start to the end of each corpus.

    A word has one scale in all corpora. The documents stand in their own order, or in that of the
    metadata column `order_by`. A concordance needs no `word`.
    """
    if isinstance(source, Concordance):
        search, word = source.search(), source.word if word is None else word
    else:
        search = search_of(source)
    words = [word_of(source, each) for each in each_of("" if word is None else word)]
    indexes = search.indexes
    if isinstance(source, Result):
        names = side_names(source, names)
    else:
        names = check_names(names, 1) or brief([indexes[0].name])
    if not 0 < (strips := len(words) * len(indexes)) <= MOST_STRIPS:
        raise ValueError(
            f"this plot has a strip for each word in each corpus, and room for 1 to {MOST_STRIPS} "
            f"of them, not {strips:,}"
        )
    layouts = [_Layout.of(index, order_by) for index in indexes]
    found = [[own.starts for own in each] for each in search.find(list(map(search.query, words)))]
    sizes = [max(index.corpus.n_tokens, 1) for index in indexes]
    is_to_scale = max(sizes) <= _MOST_UNEQUAL * min(sizes)
    widths = [max(sizes) if is_to_scale else size for size in sizes]
    edges = [_edges(size, width) for size, width in zip(sizes, widths, strict=True)]
    rates = [
        [layout.rates(positions, cuts) for positions in each]
        for layout, each, cuts in zip(layouts, found, edges, strict=True)
    ]
    tops = [_round_up(max(map(np.max, across))) for across in zip(*rates, strict=True)]
    shown = [source] if isinstance(source, Result) else [index.corpus for index in indexes]
    depth = strips * (1 + _TITLE) + len(indexes) * _FOOT
    with drawing(ax, 0.6 + depth * (0.42 if strips > 2 else 0.6), of=shown) as ax:
        floor, ticks = 0.0, dict[float, str]()
        for side, layout in enumerate(layouts):
            colour, floors = PALETTE[side % 2 if len(indexes) == 2 else 0], []
            for number, top in enumerate(tops):
                floors.append(floor := floor - 1 - _TITLE)
                heights, across = floor + rates[side][number] / top, edges[side] / widths[side]
                ax.stairs(heights, across, baseline=floor, fill=True, color=colour, zorder=2)
                ax.hlines(floor, 0, across[-1], colors=INK, linewidth=0.6, zorder=3)
                title = f"“{label(words[number], 20)}” in "
                title += label(names[side], 46 - cell_len(title))
                spread = layout.index.spread(found[side][number])
                ax.text(0.005, floor + 1.1, f"{title}: {spread}", size=SMALL - 1, in_layout=False)
                ticks |= {floor: "0", floor + 1: NUMBERS(top)}
            _draw_parts(ax, layout.bounds / widths[side], layout.names, floors)
            floor -= _FOOT
        ax.set_yticks([*ticks], [*ticks.values()])
        ax.set(xlim=(0, 1), ylim=(floor, 0), ylabel="Per 1,000 tokens")
        ax.spines["left"].set_visible(False)
        _position_axis(ax, max(sizes) if is_to_scale else None, order_by)
        if any(len(layout.bounds) <= _MOST_MARKED for layout in layouts):
            start = f"Start of each {label(order_by, 50)}" if order_by else "Start of a document"
            legend(ax, [(Line2D([], [], color=DARK, marker="|", linestyle=""), start)])
    return ax


def _edges(tokens: int, width: int) -> Positions:
    """Equal slices of a corpus, each about a hundredth of `width`."""
    slices = min(max(round(_BARS * tokens / width), 1), tokens)
    return np.arange(slices + 1) * tokens // slices


def _round_up(rate: float) -> float:
    power = 10.0 ** np.floor(np.log10(rate or 1))
    return float(power * np.ceil((rate or 1) / power))


def _draw_parts(
    ax: Axes, bounds: NDArray[np.float64], names: Sequence[str], floors: Sequence[float]
) -> None:
    """Mark where each part starts in these strips, and name those for which there is room."""
    if len(bounds) <= _MOST_MARKED:
        ax.vlines(bounds[:-1], floors[-1] - 0.12, floors[-1], colors=DARK, linewidth=0.5)
    if len(bounds) <= _MOST_SHADED:
        shaded = list(zip(bounds[1::2], np.diff(bounds)[1::2], strict=False))
        for floor in floors:
            ax.broken_barh(shaded, (floor, 1), color=PALE, linewidth=0)
    free = 0.0
    for start, end, name in zip(bounds, bounds[1:], names, strict=False):
        room = int((end - start) * _LETTERS_ACROSS) - 1
        # A year may run on as on any axis, but a name would seem to be that of the next part.
        if not name[:1].isdigit() and room < min(cell_len(name), _FEWEST_LETTERS):
            continue
        name = label(name, max(room, 10) if name[:1].isdigit() else room)
        reach = start + (cell_len(name) + 1) / _LETTERS_ACROSS
        if free <= start and reach <= 1.01:
            ax.text(start, floors[-1] - 0.17, name, size=7, va="top", color=DARK, in_layout=False)
            free = reach


def _position_axis(ax: Axes, tokens: int | None, order_by: str | None) -> None:
    """An axis from 0 to 1, marked in tokens if all corpora are drawn to one scale."""
    if tokens is None:
        numbered(ax.xaxis, PERCENT)
    else:
        locator = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True)
        marks = [mark for mark in locator.tick_values(0, tokens) if mark <= tokens]
        ax.set_xticks([mark / tokens for mark in marks], list(map(NUMBERS, marks)))
    position = "Position in the corpus" + ", in tokens" * (tokens is not None)
    ax.set_xlabel(position + (f" (ordered by {label(order_by, 50)})" if order_by else ""))
