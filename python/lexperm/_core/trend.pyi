import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.stats.problem import Problem
from lexperm.stats.trend import TrendProblem

def trend_tails(
    problem: TrendProblem, alternative: str, ways: tuple[float, float, bool], workers: Workers
) -> NDArray[np.float64]:
    """For each word in turn: z, ln p or NaN, its least ln p, and 1 if p is the saddlepoint's.

    `ways` has the budgets of the engine and of the search, and whether to use the saddlepoint.
    """

def trend_hits(
    problem: TrendProblem, seed: int, start: int, end: int, workers: Workers
) -> NDArray[np.uint64]:
    """For each word in turn, the draws at least and at most as high as observed."""

def trend_min_p_hits(
    problem: TrendProblem,
    observed: tuple[NDArray[np.float64], str],
    seed: int,
    draws: int,
    workers: Workers,
) -> NDArray[np.uint64]:
    """Each word's Westfall-Young hits, given the observed ln p and their alternative."""

def trend_fits(
    counts: Problem,
    values: NDArray[np.float64],
    sizes: NDArray[np.uint64],
    z: float,
    workers: Workers,
) -> NDArray[np.float64]:
    """For each word in turn: its slope, the ends of its interval, and the guard's ln tail."""
