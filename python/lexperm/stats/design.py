"""Which rows are the target's, and which shuffles the null hypothesis allows."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm.stats.pvalues import p_of_tail

# More arrangements than this change nothing that lexperm decides or says.
_COUNTLESS = 10**30
_SPANS_STRATA = (
    "in more than one stratum, so it cannot move as one. Only a numeric column in controls= may "
    "vary within a cluster. Leave out the other column, or keep one of its labels with where"
)


@dataclass(frozen=True)
class Design:
    """The units that are shuffled: the rows of a matrix, or clusters of them."""

    is_target: NDArray[np.bool_]
    stratum_of: NDArray[np.uint32]
    cluster_of: NDArray[np.uint32] | None = None
    """Each row's unit, unless the rows are the units."""
    stratum_tokens: Mapping[str, int] = field(default_factory=dict)
    """The name of each stratum in turn, and its tokens, or its rows if their sizes are unknown."""

    @classmethod
    def of(
        cls,
        is_target: NDArray[np.bool_],
        strata: NDArray[Any] | None = None,
        clusters: NDArray[Any] | None = None,
        sizes: NDArray[np.uint64] | None = None,
    ) -> Design:
        """The design of rows with these labels, and these names of strata and clusters."""
        design = cls.grouped(is_target, strata, clusters, sizes)
        if strata is not None and design.arrangements == 1:
            raise ValueError("no stratum has texts of both corpora, so nothing can be shuffled")
        return design

    @classmethod
    def grouped(
        cls,
        is_target: NDArray[np.bool_],
        strata: NDArray[Any] | None,
        clusters: NDArray[Any] | None,
        sizes: NDArray[np.uint64] | None,
    ) -> Design:
        """The same, whether or not it leaves anything to shuffle."""
        stratum_of, tokens = np.zeros(len(is_target), np.uint32), {}
        if strata is not None:
            first_row, stratum_of = _number(strata)
            sums = np.bincount(stratum_of, sizes).astype(int).tolist()
            tokens = dict(zip(strata[first_row].tolist(), sums, strict=True))
        design = cls(is_target, stratum_of, None, tokens)
        if clusters is not None:
            first_row, cluster_of = _number(clusters)
            for values, problem in [
                (
                    is_target,
                    "in both corpora, so it cannot move as one; strata= compares within it",
                ),
                (stratum_of, _SPANS_STRATA),
            ]:
                if (strays := clusters[values != values[first_row][cluster_of]]).size:
                    raise ValueError(f"the cluster {str(strays[0])!r} has documents {problem}")
            design = cls(is_target[first_row], stratum_of[first_row], cluster_of, tokens)
        return design

    def by_row(self, of_units: NDArray[Any]) -> NDArray[Any]:
        """A value of each unit, given to each of its rows."""
        return of_units if self.cluster_of is None else of_units[self.cluster_of]

    def by_unit(self, of_rows: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """A number of each row, summed in each unit."""
        if self.cluster_of is None:
            return of_rows
        return np.bincount(self.cluster_of, weights=of_rows).astype(np.uint64)

    @property
    def rows(self) -> tuple[int, int]:
        """The pages or documents of the target, and of the reference."""
        is_target = self.by_row(self.is_target)
        return int(is_target.sum()), int((~is_target).sum())

    @cached_property
    def strata(self) -> list[tuple[int, int]]:
        """Each stratum's number of units, and of the target's units."""
        units = np.bincount(self.stratum_of)
        targets = np.bincount(self.stratum_of[self.is_target], minlength=len(units))
        return list(zip(units.tolist(), targets.tolist(), strict=True))

    @cached_property
    def arrangements(self) -> int:
        """How many ways there are to deal the labels, counted up to a bound that is never near."""
        ways = 1
        for units, targets in self.strata:
            ways = min(ways * math.comb(units, min(targets, units - targets, 100)), _COUNTLESS)
        return ways

    def smallest_p(self, sides: int) -> float:
        """The p of a word whose observed arrangement is the most extreme of all."""
        return float(p_of_tail(1 / self.arrangements, sides))


def _number(names: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """The first row with each distinct name, and each row's number among those names."""
    _, first_row, numbers = np.unique(names, return_index=True, return_inverse=True)
    return first_row, numbers.astype(np.uint32)
