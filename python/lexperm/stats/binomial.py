"""Tails and confidence limits of binomial counts that need not be whole numbers."""

import numpy as np
from numpy.typing import ArrayLike

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.stats.pvalues import Floats


def ln_tail(hits: ArrayLike, misses: ArrayLike, log_odds: ArrayLike, workers: Workers) -> Floats:
    """ln P(at least `hits` of `hits + misses`), where a hit has these log odds."""
    return _core.ln_binomial_tail(_alike(hits, misses, log_odds), workers)


def log_odds_limits(
    hits: ArrayLike, misses: ArrayLike, confidence: float, workers: Workers
) -> tuple[Floats, Floats]:
    """Clopper and Pearson's interval, which is endless on the side of a count of 0."""
    tail = (1 - confidence) / 2
    low = _core.least_log_odds(_alike(hits, misses, tail), workers)
    return low, -_core.least_log_odds(_alike(misses, hits, tail), workers)


def _alike(*values: ArrayLike) -> list[Floats]:
    return list(np.broadcast_arrays(*(np.atleast_1d(np.asarray(value, float)) for value in values)))
