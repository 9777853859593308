"""Whether the two sides' texts differ in size by enough to mislead a permutation test."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm.stats.design import Design
from lexperm.stats.pvalues import Floats

MATERIAL = 0.05
"""The share by which one side's mean size must exceed the other's before it can mislead a test."""
_CENTRES_DIFFER_BELOW = 0.05
_OTHERWISE_DIFFER_BELOW = 0.01
_TOTALS_DIFFER_BELOW = 0.2
"""For G², which the sides' totals sway most."""


@dataclass(frozen=True)
class Imbalance:
    """How the sizes differ. Pairs are the target's mean and the reference's."""

    tokens: tuple[float, float] | None
    """The tokens in a row, if those differ in their mean or their spread."""
    rows: tuple[float, float] | None
    """The rows in a cluster, if those differ."""


def imbalance(sizes: NDArray[np.uint64], design: Design, statistic: str) -> Imbalance | None:
    """None where the sizes differ by no more than chance, or by too little to matter."""
    if design.cluster_of is None and sizes.min() == sizes.max():
        return None
    is_target, lengths = design.by_row(design.is_target), sizes.astype(float)
    least = material(math.sqrt(sum(1 / rows for rows in design.rows)), statistic)
    chance = _TOTALS_DIFFER_BELOW if statistic == "g2" else _OTHERWISE_DIFFER_BELOW
    tokens, rows, per_unit = None, None, design.by_unit(np.ones_like(sizes))
    means = [lengths]
    if design.cluster_of is not None:
        # Clusters whose documents differ only in the spread of their lengths differ in the second.
        inverses = np.bincount(design.cluster_of, weights=1 / lengths)
        means = [design.by_unit(sizes) / per_unit, per_unit / inverses]
    if sizes.min() < sizes.max() and any(differ(mean, design, least, chance) for mean in means):
        tokens = _means(lengths, is_target)
    if differ(per_unit.astype(float), design, 0, chance):
        rows = _means(per_unit, design.is_target)
    return Imbalance(tokens, rows) if tokens or rows else None


def material(error: float, statistic: str) -> float:
    """The least difference in length that matters. Very many texts can tell a smaller one.

    `error` is the standard error of a difference between the sides, in standard deviations.
    """
    if statistic in ("g2", "rank"):
        # Lengths break the ties between equal counts, however little they differ.
        return 0.0
    # Presence counts the zeros, which short texts have more of.
    return min(MATERIAL, (0.3 if statistic == "presence" else 3) * error)


def differ(
    sizes: Floats, design: Design, least: float = MATERIAL, chance: float = _OTHERWISE_DIFFER_BELOW
) -> bool:
    """Whether the units' sizes differ between the sides by more than `least`, and beyond chance.

    The mean size sets how often a word is present, and the mean inverse how much its rate varies.
    """
    if sizes.min() == sizes.max():
        return False
    strata = _Strata(design)
    if max(strata.log_ratio(sizes), strata.log_ratio(1 / sizes)) <= math.log1p(least) + 1e-12:
        return False
    if strata.p(sizes) < chance:
        return True
    ranks = centred_ranks(sizes, design.stratum_of)
    return strata.p(ranks, step=2) < _CENTRES_DIFFER_BELOW or any(
        min(strata.p(values), strata.p_of_any(values)) < _OTHERWISE_DIFFER_BELOW
        for values in (ranks, np.abs(ranks), sizes, 1 / sizes)
    )


def centred_ranks(sizes: Floats, stratum_of: NDArray[np.uint32]) -> NDArray[np.int64]:
    """Twice the distance of each midrank from the mean rank, within its stratum."""
    key: NDArray[Any] = sizes
    if stratum_of.any():
        distinct, size_number = np.unique(sizes, return_inverse=True)
        key = stratum_of.astype(np.int64) * len(distinct) + size_number
    _, tie, tied = np.unique(key, return_inverse=True, return_counts=True)
    units = np.bincount(stratum_of)
    return np.asarray(
        (2 * np.cumsum(tied) - tied)[tie] - (2 * np.cumsum(units) - units)[stratum_of]
    )


class _Strata:
    """Compares the sides within those strata that have both."""

    def __init__(self, design: Design) -> None:
        self._design = design
        units, targets = self._sums(np.ones_like(design.is_target)), self._sums(design.is_target)
        self._units, self._targets = units, targets
        self._weights = targets * (units - targets) / units
        self._has_both = self._weights > 0

    def log_ratio(self, values: Floats) -> float:
        """How far apart the sides' means are, whichever is the larger in each stratum."""
        is_target, has_both = self._design.is_target, self._has_both
        target = self._sums(values * is_target)[has_both] / self._targets[has_both]
        others = (self._units - self._targets)[has_both]
        reference = self._sums(values * ~is_target)[has_both] / others
        distances = np.abs(np.log(target / reference))
        return float(np.average(distances, weights=self._weights[has_both]))

    def p(self, values: NDArray[Any], step: float = 0) -> float:
        """The normal approximation to the two-sided p of the target's sum, which moves in steps."""
        excess, variance = self._moments(values)
        return _normal_p(max(abs(excess.sum()) - step / 2, 0), variance.sum())

    def p_of_any(self, values: NDArray[Any]) -> float:
        """The same for the most extreme stratum, since strata may differ in opposite directions."""
        excess, variance = self._moments(values)
        most = np.argmax(excess**2 / np.where(variance > 0, variance, np.inf))
        return _normal_p(excess[most], variance[most]) * int(self._has_both.sum())

    def _moments(self, values: NDArray[Any]) -> tuple[Floats, Floats]:
        deviations = values - (self._sums(values) / self._units).take(self._design.stratum_of)
        variance = self._sums(deviations**2) * self._weights / np.maximum(self._units - 1, 1)
        return self._sums(deviations * self._design.is_target) * self._has_both, variance

    def _sums(self, values: NDArray[Any]) -> Floats:
        """Each stratum's sum. Adding into one bin is several times slower than a plain sum."""
        if (stratum_of := self._design.stratum_of).any():
            return np.bincount(stratum_of, weights=values).astype(np.float64)
        return np.array([values.sum(dtype=np.float64)])


def _normal_p(excess: float, variance: float) -> float:
    return math.erfc(abs(excess) / math.sqrt(2 * variance)) if variance else 1.0


def _means(values: NDArray[Any], is_target: NDArray[np.bool_]) -> tuple[float, float]:
    return float(values[is_target].mean()), float(values[~is_target].mean())
