"""Chooses documents by their metadata: by labels, comparisons and ranges."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexperm.reading.labels import Labels, key

_ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_SIGNS = ">=|<=|!=|>|<"
_CONDITION = re.compile(rf"(?s)\s*(.+?)\s*({_SIGNS}|=)(.*)")
_SIGNED = re.compile(rf"(?s)\s*({_SIGNS})(.*)")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?")
_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_BOUND = f"{_DATE.pattern}|{_NUMBER.pattern}"
_RANGE = re.compile(rf"\s*(?=.*\d)({_BOUND})?\s*\.\.\s*({_BOUND})?\s*")


class Comparison(NamedTuple):
    """Such as `>=1900`. It is never taken for a label."""

    sign: str
    value: str


class _Term(NamedTuple):
    """Some labels, or else all values within some bounds."""

    name: str
    labels: Iterable[object] = ()
    bounds: tuple[Comparison, ...] = ()


def parse(conditions: Iterable[str]) -> list[tuple[str, object]]:
    """Each column with what is wanted of it. Values after `=` in one column are alternatives."""
    equal: dict[str, tuple[str, list[str]]] = {}
    compared: list[tuple[str, object]] = []
    for condition in conditions:
        if not (found := isinstance(condition, str) and _CONDITION.fullmatch(condition)):
            raise ValueError(
                f"where takes COLUMN=VALUE or a comparison like year>=1900, not {condition!r:.60}"
            )
        column, sign, value = found.groups()
        if sign == "=":
            equal.setdefault(key(column), (column, []))[1].append(value)
        else:
            compared.append((column, Comparison(sign, value.strip())))
    return [*equal.values(), *compared]


@dataclass
class Choice:
    """What is wanted of one column: any of its terms."""

    labels: Labels
    terms: list[_Term]

    @classmethod
    def of(cls, labels: Labels, wanted: object) -> Choice:
        """From a label, a range, a comparison, several between commas, or a list of these."""
        return cls(labels, list(_terms(labels, wanted)))

    @property
    def name(self) -> str:
        """Such as "party=Whig,Republican" or "year>=1900"."""
        if len(self.terms) == 1:
            return self.labels.name + self.terms[0].name
        return f"{self.labels.name}={','.join(term.name.removeprefix('=') for term in self.terms)}"

    @property
    def compares(self) -> bool:
        """Whether it needs the values to be numbers or dates."""
        return any(term.bounds for term in self.terms)

    def codes(self, among: NDArray[np.bool_] | None = None) -> list[int]:
        """The places of the chosen labels. Only those `among` some documents are compared."""
        labels = self.labels
        chosen = {labels.code(label) for term in self.terms for label in term.labels}
        if self.compares:
            present = np.unique(labels.codes if among is None else labels.codes[among])
            for code in present[present >= 0].tolist():
                for bounds in (term.bounds for term in self.terms if term.bounds):
                    if all(self._meets(labels.values[code], bound) for bound in bounds):
                        chosen.add(code)
        return sorted(chosen)

    def _meets(self, label: object, bound: Comparison) -> bool:
        """A date is compared only as far as the bound goes, so `<=2020-03` has all of March."""
        value, holds = key(label), _ORDERS[bound.sign]
        if _DATE.match(value) and re.fullmatch(rf"{_DATE.pattern}|\d{{4}}", bound.value):
            return bool(holds(value[: len(bound.value)], bound.value))
        if _NUMBER.fullmatch(value) and _NUMBER.fullmatch(bound.value):
            return bool(holds(_number(value), _number(bound.value)))
        raise ValueError(
            f"{self.labels.name} has the value {label!r:.40}, which cannot be compared with "
            f"{bound.value}: both must be numbers, or dates such as 2020-03-31. Correct it, or "
            f"leave it out with the condition '{self.labels.name}!={label!s:.40}'"
        )


def _terms(labels: Labels, wanted: Any) -> Iterator[_Term]:
    if isinstance(wanted, Comparison):
        yield _compared(labels, wanted)
    elif isinstance(wanted, range):
        yield _Term(f"={wanted.start}..{wanted.stop - 1}", labels.within(wanted))
    elif isinstance(wanted, str):
        yield from _written(labels, wanted)
    elif isinstance(wanted, Iterable) and not isinstance(wanted, str):
        for item in wanted:
            yield from _terms(labels, item)
    else:
        yield _label(labels, wanted)


def _written(labels: Labels, text: str) -> Iterator[_Term]:
    """A text that is a label means that label, whatever signs it has."""
    if (ends := _RANGE.fullmatch(text)) and text not in labels.values:
        pairs = zip((">=", "<="), ends.groups(""), strict=True)
        bounds = tuple(Comparison(sign, end) for sign, end in pairs if end)
        yield _Term("={}..{}".format(*ends.groups("")), bounds=bounds)
    elif labels.find(text) is not None:
        yield _label(labels, text)
    elif "," in text and not text.startswith("!="):
        yield from _terms(labels, text.split(","))
    elif signed := _SIGNED.fullmatch(text):
        yield _compared(labels, Comparison(signed[1], signed[2].strip()))
    else:
        yield _label(labels, text)


def _label(labels: Labels, label: object) -> _Term:
    return _Term(f"={labels.values[labels.code(label)]}", [label])


def _compared(labels: Labels, comparison: Comparison) -> _Term:
    sign, value = comparison
    if sign == "!=":
        unwanted = set(Choice.of(labels, value).codes())
        others = [label for code, label in enumerate(labels.values) if code not in unwanted]
        return _Term(sign + value, others)
    if not re.fullmatch(_BOUND, value):
        raise ValueError(f"{labels.name}{sign} needs a number or a date, not {value!r:.40}")
    return _Term(sign + value, bounds=(comparison,))


def _number(text: str) -> float:
    """Ids are too long for floats."""
    return int(text) if text.isdecimal() else float(text)
