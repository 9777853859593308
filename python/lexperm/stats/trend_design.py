"""The values that a trend is tested over, and the shuffles that its null hypothesis allows."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm.stats import lengths
from lexperm.stats.design import Design
from lexperm.stats.problem import Values
from lexperm.stats.pvalues import Floats

LEVELS = 32
"""The most distinct values that the saddlepoint is given in one stratum."""
FEWEST_UNITS = 30
"""With fewer units the saddlepoint is not accurate enough."""
_FINEST = 2**16
"""The most steps between the lowest level and the highest."""
_END_SHARE = 0.2


@dataclass(frozen=True)
class TrendDesign:
    """The units that are shuffled, with their values. A cluster has the mean of its rows'."""

    values: Floats
    groups: Design
    """The strata and the clusters. Its targets are the units above their stratum's lowest value,
    so a stratum has both sides if it has anything to shuffle."""

    @classmethod
    def of(
        cls,
        values: Floats,
        strata: NDArray[Any] | None,
        clusters: NDArray[Any] | None,
        sizes: NDArray[np.uint64],
    ) -> TrendDesign:
        """The design of rows with these values, and these names of strata and clusters."""
        groups = Design.grouped(np.zeros(len(values), bool), strata, clusters, sizes)
        design = cls(unit_means(values, groups), groups)
        if not design.offsets.any():
            units = "documents" if clusters is None else "clusters"
            where = "" if strata is None else " within each stratum"
            raise ValueError(
                f"all {units} have the same value{where}, so there is no trend to test"
            )
        return cls(design.values, replace(groups, is_target=design.offsets > 0))

    @cached_property
    def offsets(self) -> Floats:
        """Each unit's value, less the lowest in its stratum."""
        stratum_of = self.groups.stratum_of
        lowest = np.full(stratum_of.max() + 1, np.inf)
        np.minimum.at(lowest, stratum_of, self.values)
        return np.asarray(self.values - lowest[stratum_of])

    @cached_property
    def is_movable(self) -> NDArray[np.bool_]:
        """Which units are in a stratum with more than one value."""
        stratum_of = self.groups.stratum_of
        return np.asarray(np.bincount(stratum_of, self.offsets)[stratum_of] > 0)

    @property
    def has_few_units(self) -> bool:
        """Whether the units are too few for the saddlepoint. Each further stratum costs one."""
        strata = len(np.unique(self.groups.stratum_of[self.is_movable]))
        return int(self.is_movable.sum()) - (strata - 1) < FEWEST_UNITS

    @cached_property
    def ln_arrangements(self) -> float:
        """The logarithm of the number of different ways to deal the values."""
        ties = self._ties(self.values)[1]
        units = np.bincount(self.groups.stratum_of)
        return sum(map(math.lgamma, units + 1.0)) - sum(map(math.lgamma, ties[ties > 1] + 1.0))

    @cached_property
    def unrounded(self) -> Values:
        return Values.of(self.values, len(self.values))

    @cached_property
    def levels(self) -> Values:
        """The values as whole numbers, on the finest scale that leaves few enough distinct ones.

        The steps are equal, so skewed values and outliers keep their distances.
        """

        def fits(levels: NDArray[Any]) -> bool:
            return bool(np.bincount(self._ties(levels)[0]).max() <= LEVELS)

        whole = self.unrounded
        if not whole.slack and whole.scores.max() <= _FINEST and fits(whole.scores):
            return whole
        shares, steps = self.offsets / self.offsets.max(), LEVELS - 1
        while (finer := round(1.2 * steps)) <= _FINEST and fits(np.rint(shares * finer)):
            steps = finer
        return Values(np.rint(shares * steps).astype(np.uint64), 0)

    def centred(self, of_units: Floats) -> Floats:
        """A number of each unit, less the mean in its stratum."""
        stratum_of = self.groups.stratum_of
        means = np.bincount(stratum_of, of_units) / np.bincount(stratum_of)
        return np.asarray(of_units - means[stratum_of])

    def drift(self, sizes: NDArray[np.uint64]) -> float:
        """By what factor the lengths of the rows or of the clusters change with the value.

        Typical lengths are taken at the low end, at the high end and in all, so that lengths
        which rise and fall again count too.
        """
        centred = self.centred(self.values)
        weights = np.maximum(-centred, 0), np.maximum(centred, 0), self.is_movable
        logs = np.log(self.groups.by_unit(sizes)), unit_means(np.log(sizes), self.groups)
        typical = [
            [np.average(self.centred(side_logs), weights=w) for w in weights] for side_logs in logs
        ]
        return float(np.exp(np.ptp(typical, axis=1).max()))

    def material(self, statistic: str) -> float:
        """The least drift in length, as a share, that can mislead the test."""
        return lengths.material(2 / math.sqrt(len(self.values)), statistic)

    def _ties(self, values: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The stratum and the size of each set of units that share a stratum and a value."""
        ranks = np.unique(values, return_inverse=True)[1]
        keys = self.groups.stratum_of.astype(np.intp) * len(values) + ranks
        distinct, sizes = np.unique(keys, return_counts=True)
        return distinct // len(values), sizes


def unit_means(of_rows: Floats, groups: Design) -> Floats:
    """A number of each row, averaged in each unit."""
    if (cluster_of := groups.cluster_of) is None:
        return of_rows
    # Measured from a row of the cluster, a value that all its rows share comes back unchanged.
    one = np.empty(len(groups.stratum_of))
    one[cluster_of] = of_rows
    return np.asarray(
        one + np.bincount(cluster_of, of_rows - one[cluster_of]) / np.bincount(cluster_of)
    )


def ends(values: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The first and the last fifth of the rows, with any that tie with them. They never overlap."""
    ordered, rows = np.sort(values), math.ceil(_END_SHARE * len(values))
    low, high = ordered[rows - 1], ordered[-rows]
    if low < high:
        return values <= low, values >= high
    if low == ordered[0]:
        return values <= low, values > low
    return values < low, values > low if low < ordered[-1] else values >= low
