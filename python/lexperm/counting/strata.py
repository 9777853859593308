"""Forms the strata within which documents are shuffled, from the columns that are held fixed.

Labels are crossed. A numeric control is cut into runs of neighbouring values. Where crossing would
leave too little to compare, the controls are replaced by one number, their fitted propensity.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm.counting.options import UnitOptions, column_names
from lexperm.counting.propensity import propensity
from lexperm.reading.dates import as_moment
from lexperm.reading.labels import key

Labels = NDArray[np.str_]
JOINT = "\n"
"""What stands between the parts of a stratum's name."""

_PROPENSITY = "Propensity"
_RUNS_PER_ROOT = 1.5
"""n documents are cut into this many times √n runs, so what is left of a drift fades as n grows."""
_SHORTEST_RUN = 4
_FEW_VALUES = 5
"""A control with no more values than this is a label, even if they are numbers."""


@dataclass(frozen=True)
class Metadata:
    """Some documents' values in the columns that a test names, and how to name a document."""

    columns: Mapping[str, list[Any]]
    """None stands for a missing value."""
    name_of: Callable[[int], str]
    spell: Callable[[object], str] = key
    """By default, two corpora's labels match despite their case and spaces."""

    def labels(self, column: str) -> Labels:
        labels = ["" if value is None else self.spell(value) for value in self.columns[column]]
        if "" in labels:
            raise ValueError(f"{self.name_of(labels.index(''))} has no value for {column}")
        return np.array(labels)

    def numbers(self, column: str) -> NDArray[Any] | None:
        """The column as numbers or dates, unless it holds labels."""
        values, is_many = self.columns[column], len(set(self.labels(column))) > _FEW_VALUES
        if is_many and all(isinstance(value, Real) for value in values):
            return np.array(values, np.float64)
        with suppress(TypeError, ValueError):
            if is_many:
                return np.array([as_moment(value).date() for value in values], "datetime64[D]")
        return None

    def groups(
        self, options: UnitOptions, outcome: NDArray[Any] | None
    ) -> tuple[Labels | None, Labels | None]:
        """Each document's stratum and cluster. `outcome` is what is shuffled, if it is a number."""
        clusters = None if options.cluster is None else self.labels(options.cluster)
        strata, controls = column_names(options.strata), column_names(options.controls)
        fixed = [self.labels(column) for column in strata]
        if controls:
            return _controlled(self, fixed, controls, clusters, outcome), clusters
        return _crossed(fixed) if fixed else None, clusters


def _controlled(
    metadata: Metadata,
    fixed: list[Labels],
    controls: tuple[str, ...],
    clusters: Labels | None,
    outcome: NDArray[Any] | None,
) -> Labels:
    """The strata that the controls form within the `fixed` labels."""
    numbers = {name: found for name in controls if (found := metadata.numbers(name)) is not None}
    labels = [metadata.labels(name) for name in controls if name not in numbers]
    # A cluster moves as one, so it is placed by its documents' mean.
    units = np.arange(len(metadata.columns[controls[0]])) if clusters is None else clusters
    unit_of = np.unique(units, return_inverse=True)[1]
    names = _crossed([*fixed, *labels], len(unit_of))
    for name, values in numbers.items():
        names = _cut(names, name, values, unit_of, 1 / len(numbers))
    if outcome is None or len(controls) == 1:
        return names
    if len(numbers) < 2 and _share_mixed(names, outcome) >= 0.5:
        return names
    fitted = propensity(outcome, labels, [*numbers.values()])
    return _cut(_crossed(fixed, len(unit_of)), _PROPENSITY, fitted, unit_of, 1)


def is_by_propensity(stratum: str) -> bool:
    return stratum.rpartition(JOINT)[2].startswith(_PROPENSITY)


def _crossed(columns: list[Labels], documents: int = 0) -> Labels:
    if not columns:
        return np.full(documents, "")
    return reduce(
        lambda first, second: np.strings.add(first, np.strings.add(JOINT, second)), columns
    )


def _cut(
    cells: Labels, name: str, values: NDArray[Any], unit_of: NDArray[np.intp], power: float
) -> Labels:
    """Each cell cut into about equally many units with neighbouring values. Ties stay together."""
    means = np.bincount(unit_of, values.astype(np.float64)) / np.bincount(unit_of)
    places, names = means[unit_of], np.empty(len(cells), object)
    order = np.lexsort([places, cells])
    for rows in np.split(order, np.flatnonzero(cells[order][1:] != cells[order][:-1]) + 1):
        ascending = np.sort(means[np.unique(unit_of[rows])])
        units = len(ascending)
        runs = min(math.ceil((_RUNS_PER_ROOT * units**0.5) ** power), units // _SHORTEST_RUN)
        # Midranks keep a value that many units share in a run of its own.
        ranks = sum(np.searchsorted(ascending, places[rows], side) for side in ("left", "right"))
        run_of = ranks * max(runs, 1) // (2 * units)
        for run in np.split(rows, np.flatnonzero(np.diff(run_of)) + 1):
            ends = dict.fromkeys(_spell(place, values.dtype) for place in places[run[[0, -1]]])
            names[run] = f"{cells[run[0]]}{JOINT}{name} {' to '.join(ends)}".lstrip(JOINT)
    return names.astype(str)


def _spell(place: float, dtype: np.dtype[Any]) -> str:
    return str(np.datetime64(int(place), "D")) if dtype.kind == "M" else f"{place:.15g}"


def _share_mixed(strata: Labels, outcome: NDArray[Any]) -> float:
    """The share of documents in strata where there is something to shuffle."""
    _, first, stratum_of = np.unique(strata, return_index=True, return_inverse=True)
    is_mixed = np.bincount(stratum_of, outcome != outcome[first][stratum_of]) > 0
    return float(is_mixed[stratum_of].mean())
