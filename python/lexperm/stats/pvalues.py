"""P-values as logarithms, so that none underflows, and how each was found."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.checks import check_share

Floats = NDArray[np.float64]
DIRECTIONS = np.array(["neither", "target", "reference"], dtype=object)
"""The name of each side that `PValues.sides` numbers."""


@dataclass
class PValues:
    """One test's outcome for each feature."""

    sides: NDArray[np.int8]
    """1 where the statistic favours the target, -1 the reference, 0 neither."""
    ln_p: Floats
    method: str | NDArray[np.object_] = "exact"
    """How the features without draws were tested, all alike or each in its own way."""
    hits: NDArray[np.int64] = field(init=False)
    """The shuffles at least as extreme as the data, in the tail that p is taken from."""
    draws: NDArray[np.int64] = field(init=False)
    ln_guard: Floats = field(init=False)
    """The length guard's p, below which no p may go, or minus infinity."""
    guarded: NDArray[np.bool_] = field(init=False)
    """Where p is the guard's, which was larger than the test's own."""
    extra: dict[str, Floats] = field(default_factory=dict)
    """Further columns that the method gives."""
    ln_least: Floats = field(default_factory=lambda: np.empty(0))
    """The least ln p that any labels could give, or minus infinity where that is unknown."""
    standardized: Floats = field(default_factory=lambda: np.empty(0))
    """At the floor, the statistic's excess in standard deviations of the shuffles. Otherwise 0."""

    def __post_init__(self) -> None:
        if not self.ln_least.size:
            self.ln_least = np.full(len(self.ln_p), -np.inf)
        if not self.standardized.size:
            self.standardized = np.zeros(len(self.ln_p))
        self.hits = np.zeros(len(self.ln_p), np.int64)
        self.draws = np.zeros(len(self.ln_p), np.int64)
        self.ln_guard = np.full(len(self.ln_p), -np.inf)
        self.guarded = np.zeros(len(self.ln_p), bool)

    @classmethod
    def joined(cls, parts: Sequence[PValues]) -> PValues:
        """The outcomes of one test, which was run on its features part by part."""
        own = [vars(part) for part in parts]
        whole = copy(parts[0])
        for name, values in own[0].items():
            if isinstance(values, np.ndarray):
                setattr(whole, name, _joined([part[name] for part in own]))
        whole.extra = {name: _joined([part.extra[name] for part in parts]) for name in whole.extra}
        return whole

    def raise_to(self, ln_guard: Floats) -> int:
        """Take the guard's p where it is larger by more than rounding, and say how often."""
        self.ln_guard, self.guarded = ln_guard, ln_guard > self.ln_p + 1e-9
        self.ln_p = np.where(self.guarded, ln_guard, self.ln_p)
        return int(self.guarded.sum())

    @property
    def at_floor(self) -> NDArray[np.bool_]:
        """Where no shuffle was as extreme as the data."""
        return np.asarray((self.draws > 0) & (self.hits == 0) & ~self.guarded)

    def p(self, sides: int) -> Floats:
        p, sampled = from_logarithm(self.ln_p), np.flatnonzero((self.draws > 0) & ~self.guarded)
        if sampled.size:
            p[sampled] = sampled_p(self.hits[sampled], self.draws[sampled], sides)
        return p


def _joined(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Zeros that are never written take no memory, and an exact test has several such columns."""
    if parts[0].dtype != object and not any(part.any() for part in parts):
        return np.zeros(sum(map(len, parts)), parts[0].dtype)
    return np.concatenate(parts)


def from_logarithm(ln_p: Floats) -> Floats:
    """The p-values, which stop at the smallest normal float.

    One that is a short decimal but for rounding becomes that decimal: 1/20 must pass at 0.05.
    """
    p = np.maximum(np.exp(ln_p), sys.float_info.min)
    short = np.rint(p * 1e6) / 1e6
    return np.where(np.abs(p - short) <= 1e-12 * p, short, p)


def p_of_tail(tail: Any, sides: int, *, in_logs: bool = False) -> Floats:
    """A test's p from its tail. A two-sided p is twice the smaller tail, and at most 1."""
    p: Floats = (
        np.minimum(tail + math.log(sides), 0.0) if in_logs else np.minimum(tail * sides, 1.0)
    )
    return p


def tested_tail(upper: NDArray[Any], lower: NDArray[Any], alternative: str) -> NDArray[Any]:
    """The tail that p is taken from, as chances, logarithms or hits."""
    return {"greater": upper, "less": lower}.get(alternative, np.minimum(upper, lower))


def ln_p_of_tails(ln_upper: Floats, ln_lower: Floats, alternative: str) -> Floats:
    sides = 2 if alternative == "two-sided" else 1
    return p_of_tail(tested_tail(ln_upper, ln_lower, alternative), sides, in_logs=True)


def sampled_p(hits: Any, draws: Any, sides: int) -> Floats:
    """The data count as one more shuffle, so that p is valid and never 0."""
    return p_of_tail((hits + 1) / (draws + 1), sides)


def clopper_pearson(
    hits: NDArray[np.int64], draws: NDArray[np.int64], confidence: float
) -> tuple[Floats, Floats]:
    """The exact binomial confidence interval of hits / draws."""
    from scipy.special import betainccinv, betaincinv

    tail, misses = (1 - confidence) / 2, draws - hits
    low = betaincinv(np.maximum(hits, 1), misses + 1, tail)
    high = betainccinv(hits + 1, np.maximum(misses, 1), tail)
    return np.where(hits == 0, 0.0, low), np.where(misses == 0, 1.0, high)


def p_intervals(pvalues: PValues, sides: int, confidence: float) -> tuple[Floats, Floats]:
    """Where the p of all arrangements lies, given the draws. Without draws, that is p itself."""
    check_share("confidence", confidence)
    low, high, sampled = pvalues.p(sides), pvalues.p(sides), pvalues.draws > 0
    if sampled.any():
        bounds = clopper_pearson(pvalues.hits[sampled], pvalues.draws[sampled], confidence)
        least = np.exp(pvalues.ln_guard[sampled])
        low[sampled], high[sampled] = np.maximum(p_of_tail(np.array(bounds), sides), least)
    return low, high
