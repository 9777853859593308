"""Turns numbers, dates or ordered labels into the values that a trend is tested over."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import left_out, plural, quoted, some_of
from lexperm.reading.columns import cells_of
from lexperm.reading.dates import as_moment
from lexperm.reading.labels import key
from lexperm.stats.pvalues import Floats

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_YEAR = timedelta(days=365.2425)
_SHORT_SPANS = {"month": 1 / 12, "day": timedelta(days=1) / _YEAR}
_LARGEST = 1e100


@dataclass(frozen=True)
class Variable:
    """What a trend is tested over. Dates are counted in years, and labels in steps from 0."""

    name: str
    kind: Literal["number", "date", "label"]
    order: tuple[str, ...] | None
    per: float
    """The span over which effects are stated."""
    values: Floats = field(repr=False)
    """The value of each document that has one."""

    @classmethod
    def of(
        cls,
        name: str,
        cells: NDArray[Any],
        is_filled: NDArray[np.bool_],
        order: Sequence[object] | None,
        per: float | None,
    ) -> tuple[Variable, NDArray[np.bool_]]:
        """The variable of these documents' cells, and which of them have a token and a value."""
        kind: Literal["number", "date", "label"]
        if cells.dtype.kind == "M":
            cells = cells.astype("datetime64[us]")
        if order is not None:
            kind, values = "label", _each(cells, _steps(name, cells, order))
        elif cells.dtype.kind in "biuf":
            kind, values = "number", cells.astype(np.float64)
        else:
            kind, values = _numbers_or_dates(name, cells)
        has_value = is_filled & ~np.isnan(values)
        values = values[has_value]
        if not values.size:
            raise ValueError(f"no document has a value for {name}")
        if (largest := np.abs(values).max()) > _LARGEST:
            raise ValueError(f"{name} must lie within {_LARGEST:g} of 0, but reaches {largest:g}")
        if not np.ptp(values):
            raise ValueError(f"all documents have the same {name}, so there is no trend to test")
        labels = None if order is None else tuple(map(str, order))
        per = _round_span(kind, float(np.ptp(values))) if per is None else float(per)
        return cls(name, kind, labels, per, values), has_value

    @property
    def span(self) -> str:
        """Such as "per 10 years"."""
        number = f"{self.per:,.10g}"
        if self.kind == "date" and self.per in _SHORT_SPANS.values():
            return "per " + next(noun for noun, years in _SHORT_SPANS.items() if years == self.per)
        if self.kind == "label" or self.kind == "date" or key(self.name) == "year":
            noun = "step" if self.kind == "label" else "year"
            return f"per {noun}" if self.per == 1 else f"per {number} {noun}s"
        return f"per increase of {number} in {self.name}"

    def spell(self, value: float) -> str:
        """A value as the user gave it."""
        if self.order is not None:
            return self.order[round(value)]
        if self.kind == "date":
            moment = _EPOCH + (value - _EPOCH.year) * _YEAR + timedelta(seconds=0.5)
            return moment.date().isoformat()
        return f"{value:z.10g}"

    def stretch(self, values: Floats) -> str:
        """Such as "1790 to 1836"."""
        return " to ".join(dict.fromkeys(map(self.spell, (values.min(), values.max()))))

    def described(self) -> str:
        """Such as "year (1790 to 2026)"."""
        if self.order is None:
            return f"{self.name} ({self.stretch(self.values)})"
        return f"{self.name} ({some_of(self.order, 12)}, taken as equal steps)"

    def on_missing(self, names: Sequence[str], noun: str = "document") -> list[str]:
        """A note on the documents of these names, which were left out."""
        listed = quoted(names) if noun == "document" else some_of(names)
        what = f"no {self.name}" + (" among those listed" if self.order else "")
        return [left_out(f"{plural(len(names), noun)} with {what} ({listed})")] if names else []


def check(order: Sequence[object] | None, per: float | None) -> None:
    """Refuse an `order` or a `per` that no documents could make right."""
    if per is not None and not (isinstance(per, Real) and 0 < per < math.inf):
        raise ValueError(f"per must be a positive number, not {per!r}")
    if order is None:
        return
    if isinstance(order, str) or not isinstance(order, Sequence | np.ndarray) or len(order) < 2:
        raise ValueError(f"order takes a list of two or more labels, not {order!r}")
    if len(set(map(key, order))) < len(order):
        raise ValueError(f"order must name each label once, but is {some_of([list(order)])}")


def _each(cells: NDArray[Any], convert: Callable[[Any], float]) -> Floats:
    return np.array([math.nan if _is_blank(cell) else convert(cell) for cell in cells_of(cells)])


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _steps(name: str, cells: NDArray[Any], order: Sequence[object]) -> Callable[[Any], float]:
    steps = {key(label): float(step) for step, label in enumerate(order)}
    found = {key(cell): cell for cell in cells_of(cells) if not _is_blank(cell)}
    if absent := [label for label in order if key(label) not in found]:
        known = some_of(map(repr, found.values()), 20) or "all missing"
        raise ValueError(f"no document has {name} {absent[0]!r}; the values are {known}")
    return lambda cell: steps.get(key(cell), math.nan)


def _numbers_or_dates(name: str, cells: NDArray[Any]) -> tuple[Literal["number", "date"], Floats]:
    given = [cell for cell in cells_of(cells) if not _is_blank(cell)]
    numbers, dates = ([cell for cell in given if _takes(f, cell)] for f in (float, _in_years))
    if len(numbers) == len(given):
        return "number", _each(cells, float)
    if len(dates) == len(given):
        return "date", _each(cells, _in_years)
    if not (numbers or dates):
        raise ValueError(
            f"{name} holds labels, such as {some_of(map(repr, given), 5):.200}, and a trend needs "
            "numbers or dates such as 1999-12-31; order= takes labels, from the first to the last"
        )
    kind, convert = ("numbers", float) if len(numbers) > len(dates) else ("dates", _in_years)
    strays = (f"{cell!r:.60}" for cell in given if not _takes(convert, cell))
    raise ValueError(
        f"{name} holds {kind}, but also {some_of(strays, 5)}; correct those, or leave them "
        "blank to leave their documents out"
    )


def _takes(convert: Callable[[Any], float], cell: object) -> bool:
    with suppress(TypeError, ValueError, OverflowError):
        convert(cell)
        return True
    return False


def _in_years(cell: Any) -> float:
    moment = as_moment(cell)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return _EPOCH.year + (moment - _EPOCH) / _YEAR


def _round_span(kind: str, whole: float) -> float:
    """A round span that fits at least three times into the whole range."""
    if kind == "label":
        return 1.0
    if kind == "date" and whole < 3:
        return _SHORT_SPANS["month" if whole >= 1 / 4 else "day"]
    # The values 1, 2 and 3 are better spoken of in steps of 1 than of 0.1.
    return 1.0 if 1 <= whole < 3 else 10.0 ** math.floor(math.log10(whole / 3))
