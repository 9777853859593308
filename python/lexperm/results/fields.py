"""Makes the fields of a table for people, from a result's columns or from any values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexperm.results.cells import alignment, cells, is_bound, magnitudes, spell_each
from lexperm.results.columns import Table, heading, is_p
from lexperm.results.display import BOUND, ZERO_COUNT, Field, Mark, Rows

_BOUND = (
    f"{BOUND} marks an upper limit: the true p may be far smaller, because it lies beyond what the "
    "shuffles can measure."
)


def of_column(columns: Table, name: str, /, **settings: Any) -> Field:
    """A column, rounded as its schema says. `settings` are those of a `Field`."""
    field = Field(
        heading(name),
        partial(cells, columns, name),
        None if columns[name].dtype == object else partial(magnitudes, columns, name),
        marks=[Mark(BOUND, _BOUND, partial(is_bound, columns, name))] * is_p(columns, name),
        align=alignment(columns, name),
    )
    return replace(field, **settings)


def of_numbers(
    title: str, values: ArrayLike, spell: str | Callable[[Any], str] = ",", **settings: Any
) -> Field:
    """Numbers in a format such as ".1%", or as a function spells them. NaN is blank."""
    array = np.asarray(values)
    spelled = f"{{:{spell}}}".format if isinstance(spell, str) else spell
    return Field(
        title,
        lambda rows: spell_each(array[rows], spelled),
        lambda rows: array[rows].astype(float),
        **settings,
    )


def of_texts(title: str, texts: Sequence[str] | NDArray[np.object_], **settings: Any) -> Field:
    return of_column({"text": np.asarray(texts, object)}, "text", heading=title, **settings)


def of_names(title: str, keys: NDArray[Any], names: Mapping[Any, str], **settings: Any) -> Field:
    """What people call each of these keys."""
    return Field(
        title, lambda rows: [names[key] for key in keys[rows].tolist()], align="left", **settings
    )


def interval(low: Field, high: Field, **settings: Any) -> Field:
    """Both ends in one cell, such as "[1.20, 3.40]"."""

    def joined(rows: Rows) -> list[str]:
        ends = zip(low.cells(rows), high.cells(rows), strict=True)
        return [f"[{first}, {last}]" if first and last else "" for first, last in ends]

    return Field("95% interval", joined, low.keys, **settings)


def is_blank(columns: Table, name: str) -> bool:
    """Whether a table lacks this column of numbers, or any value in it."""
    return bool(np.isnan(columns.get(name, np.nan)).all())


def marked(field: Field, mark: Mark) -> Field:
    """The field with this sign after some of its cells."""

    def signed(rows: Rows) -> list[str]:
        pairs = zip(field.cells(rows), mark.is_on(rows).tolist(), strict=True)
        return [text + mark.sign if is_on and text else text for text, is_on in pairs]

    return replace(field, cells=signed, marks=[*field.marks, mark])


def on_zero(field: Field, is_on: Callable[[Rows], NDArray[np.bool_]], why: str) -> Field:
    """The field of an effect, marked where it rests on a count of zero."""
    meaning = f"{ZERO_COUNT} marks a figure that rests on a count of zero, {why}."
    return marked(field, Mark(ZERO_COUNT, meaning, is_on))
