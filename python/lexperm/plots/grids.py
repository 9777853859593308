"""Plots that are tables of coloured cells. In all of them, grey is not significant."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch, Rectangle
from numpy.typing import NDArray

from lexperm._base.checks import whole_number
from lexperm.analyses.keywords.groups import MOST_PLOTTED, GroupComparison
from lexperm.analyses.keywords.keywords import Tier
from lexperm.analyses.richness.groups import GroupRichness
from lexperm.analyses.sensitivity.result import Sensitivity
from lexperm.corpora.naming import ROLES
from lexperm.plots.canvas import (
    COLOURS,
    DARK,
    INK,
    PALE,
    SMALL,
    Key,
    drawing,
    expect,
    legend,
    link,
    tint,
)
from lexperm.plots.evidence import rests_on_zero, tier_names
from lexperm.plots.lettering import label, minus, side_names, typeset_p
from lexperm.plots.rows import (
    MOST_ROWS,
    Chosen,
    chosen_rows,
    height_of,
    name_columns,
    name_rows,
    on_lines,
    room_for,
)
from lexperm.results.cells import p_at
from lexperm.results.display import ZERO_COUNT

_TINTS = {role: tint(colour, 0.45) for role, colour in COLOURS.items()}
_MOST_WITH_TEXT = 14


class Cell(NamedTuple):
    column: int
    row: int
    text: str
    colour: str = PALE
    is_hollow: bool = False

    @property
    def style(self) -> dict[str, Any]:
        return {"fc": "white" if self.is_hollow else self.colour, "ec": self.colour}


def groups(
    result: GroupComparison,
    *,
    top: int | None = None,
    words: Chosen | None = None,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The Log Ratio in every group of each group's first `top` words, or of these `words`.

    By default there are about 30 words in all.
    """
    result = expect(result, GroupComparison, "compare_groups")
    columns, own = result.columns, [group.name for group in result.groups]
    if len(own) > MOST_PLOTTED:
        raise ValueError(f"this plot takes at most {MOST_PLOTTED} groups, not {len(own):,}")
    top = whole_number("top", max(30 // len(own), 1) if top is None else top, 1, MOST_ROWS)
    chosen = result.leading(top) if words is None else chosen_rows(result, words, 50 * len(own))
    places = {word: place for place, word in enumerate(dict.fromkeys(columns["word"][chosen]))}
    rows = np.flatnonzero([word in places for word in columns["word"].tolist()])
    effects, tiers = columns["log_ratio"][rows], result.tiers[rows]
    is_absent = rests_on_zero(result, rows)
    cells = [
        _signed_cell(
            own.index(columns["group"][row]), places[columns["word"][row]],
            minus(f"{effect:z.1f}") + ZERO_COUNT * int(absent), effect / 5, tier,
        )
        for row, effect, tier, absent in zip(rows, effects, tiers, is_absent, strict=True)
    ]  # fmt: skip
    names = side_names(result, names)
    with drawing(ax, height_of(len(places), 0.2) + room_for(names), of=[result]) as ax:
        grid(ax, cells, names, [label(word) for word in places])
        link(ax, columns["word"][rows], *np.array([cell[:2] for cell in cells]).reshape(-1, 2).T)
        if len(own) > _MOST_WITH_TEXT:
            remark = " (darker is larger)"
        else:
            zero = f"\n{ZERO_COUNT} Absent from one side, and counted as 0.5 there"
            remark = zero if is_absent.any() else ""
        ax.set_xlabel(f"Log Ratio of each group against the rest{remark}")
        meanings = "More than in the rest", "Less than in the rest"
        legend(ax, _signed_key(meanings, tier_names(result), tiers))
    return ax


def richness_pairs(
    result: GroupRichness, *, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """The difference in richness of every pair of corpora, from the highest mean to the lowest."""
    result = expect(result, GroupRichness, "richness with three or more corpora")
    columns, means = result.columns, [values.mean() for values in result.values.values()]
    order, names = np.argsort(means, kind="stable")[::-1], side_names(result, names)
    is_significant = columns["p_adjusted"] <= result.options.alpha
    tiers = np.where(is_significant, ~columns["confirmed"], Tier.NOT_SIGNIFICANT)
    gaps = np.abs(columns["difference"])
    widest = gaps.max() or 1
    decimals = max(int(np.ceil(-np.log10(widest))) + 1, 0)
    cells = [
        _signed_cell(column, place, f"{gaps[row]:.{decimals}f}", -gaps[row] / widest, tiers[row])
        for column, place, row in pairs_in(order.tolist())
    ]
    with drawing(ax, triangle_height(names), of=[result]) as ax:
        triangle(ax, cells, [names[number] for number in order])
        ax.set_xlabel(f"Difference in the mean {label(result.options.formula.title, 60)}")
        leading = "Confirmed" if result.options.unit == "page" else "Significant"
        standings = leading, "Significant by page only", "Not significant"
        legend(ax, _signed_key(("", "Lower in the row than in the column"), standings, tiers))
    return ax


def sensitivity(
    result: Sensitivity, *, top: int = 8, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """A grid of p for each unit, coloured where it is significant after the correction.

    It has the measures, the first `top` words, and the first `top` that depend on the unit.
    """
    result = expect(result, Sensitivity, "sensitivity")
    columns, units = result.columns, result.units
    names = side_names(result, names)
    features = result.leading_features(whole_number("top", top, 0, MOST_ROWS))
    cells, titles = [], []
    for place, rows in enumerate(features):
        tested = {units.index(columns["unit"][row]): row for row in rows}
        for column in range(len(units)):
            if (row := tested.get(column)) is None:
                cells.append(Cell(column, place, "not tested", DARK, is_hollow=True))
            else:
                colour = _TINTS.get(columns["direction"][row], PALE)
                p = typeset_p(*p_at(columns, "p", row))
                cells.append(
                    Cell(column, place, p, colour if columns["significant"][row] else PALE)
                )
        (title,) = result.field("feature").cells(rows[:1])
        titles.append(label(title))
    with drawing(ax, height_of(len(features), 0.25) + 0.3, of=[result]) as ax:
        ways = [f"Pages of {int(unit):,}" if unit.isdigit() else "Documents" for unit in units]
        grid(ax, cells, ways, titles)
        for cell in cells:
            if columns["kind"][first := features[cell.row][0]] == "word":
                link(ax, [columns["feature"][first]], cell.column, cell.row)
        ax.set_xlabel("What was shuffled (each cell is p before the correction)")
        key: Key = [
            (Patch(fc=_TINTS[role]), f"Higher in {name}")
            for role, name in zip(ROLES, names, strict=True)
        ]
        corrected = " after the correction" * (result.options.correction != "none")
        key.append((Patch(fc=PALE), f"Not significant{corrected}"))
        if any(cell.is_hollow for cell in cells):
            key.append((Patch(fc="white", ec=DARK), "Too little text to test"))
        legend(ax, key)
    return ax


def grid(ax: Axes, cells: Sequence[Cell], across: Sequence[str], down: Sequence[str]) -> None:
    """Draw the cells, with their text if there is room for it, and name the columns and rows."""
    tiles = [Rectangle((c.column - 0.46, c.row - 0.43), 0.92, 0.86, **c.style) for c in cells]
    ax.add_collection(PatchCollection(tiles, match_original=True))
    size = min(SMALL, 300 / len(across))
    for cell in cells if len(across) <= _MOST_WITH_TEXT else ():
        is_dark = np.dot(to_rgb(cell.style["fc"]), [0.3, 0.6, 0.1]) < 0.5
        ax.text(
            cell.column, cell.row, cell.text, ha="center", va="center_baseline",
            size=8 if len(across) < 9 else 7, color="white" if is_dark else INK, in_layout=False,
        )  # fmt: skip
    name_rows(ax, down)
    name_columns(ax, across)
    ax.set_xlim(-0.5, len(across) - 0.5)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0, labelsize=size)


def pairs_in(order: Sequence[int]) -> Iterable[tuple[int, int, int]]:
    """For corpora in this order, each pair's column and row in a `triangle`, and its number."""
    numbers = np.zeros((len(order), len(order)), np.intp)
    numbers[np.triu_indices(len(order), 1)] = np.arange(len(order) * (len(order) - 1) // 2)
    numbers = (numbers + numbers.T)[np.ix_(order, order)]
    return ((x, y - 1, numbers[y, x]) for y in range(len(order)) for x in range(y))


def triangle(ax: Axes, cells: Sequence[Cell], names: Sequence[str]) -> None:
    """A grid that has each pair of corpora once."""
    grid(ax, cells, names[:-1], on_lines(names[1:], 2 if len(names) < 10 else 1))


def triangle_height(names: Sequence[str]) -> float:
    return min(height_of(len(names) - 1, 0.42), 4.6) + room_for(names)


def _signed_cell(column: int, row: int, text: str, strength: float, tier: int) -> Cell:
    """A difference, whose colour deepens until `strength` is 1 or -1."""
    if tier == Tier.NOT_SIGNIFICANT:
        return Cell(column, row, text)
    colour, is_hollow = COLOURS["target" if strength > 0 else "reference"], tier != Tier.LEADING
    shade = colour if is_hollow else tint(colour, 0.3 + 0.7 * min(abs(strength), 1))
    return Cell(column, row, text, shade, is_hollow)


def _signed_key(meanings: Sequence[str], standings: Sequence[str], tiers: NDArray[np.intp]) -> Key:
    leading, by_page, weak = standings
    key: Key = [
        (Patch(fc=tint(colour, 0.7)), f"{meaning} ({leading.lower()})")
        for colour, meaning in zip(COLOURS.values(), meanings, strict=True)
        if meaning
    ]
    if Tier.BY_PAGE_ONLY in tiers:
        key.append((Patch(fc="white", ec=DARK), by_page))
    return [*key, (Patch(fc=PALE), weak)]
