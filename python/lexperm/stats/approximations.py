"""The t-tests and the χ² test, with logarithms that stay right in the far tail."""

import math
import sys

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.stats.options import Options
from lexperm.stats.problem import Problem
from lexperm.stats.pvalues import Floats, PValues, ln_p_of_tails


def chi_squared_test(signed_g2: Floats, options: Options) -> PValues:
    """G² against χ² with one degree of freedom, whose signed root is normal."""
    from scipy.special import log_ndtr

    z = np.copysign(np.sqrt(np.abs(signed_g2)), signed_g2)
    ln_p = ln_p_of_tails(log_ndtr(-z), log_ndtr(z), options.alternative)
    return PValues(np.sign(z).astype(np.int8), ln_p, "asymptotic")


def ln_upper_chi_squared(statistic: Floats, freedom: int) -> Floats:
    """ln P(χ² ≥ statistic)."""
    from scipy.special import gammaincc, gammaln

    shape, tail = freedom / 2, gammaincc(freedom / 2, statistic / 2)
    ln_tail: Floats = np.log(np.maximum(tail, sys.float_info.min))
    x = statistic[tail < 1e-290] / 2
    # The asymptotic series of the incomplete gamma function, whose terms fall by shape / x.
    term, series = np.ones_like(x), np.ones_like(x)
    for step in range(1, freedom // 2 + 10):
        term *= (shape - step) / x
        series += term
    ln_tail[tail < 1e-290] = (shape - 1) * np.log(x) - x - gammaln(shape) + np.log(series)
    return ln_tail


def t_test(
    problem: Problem, sides: NDArray[np.int8], options: Options, workers: Workers
) -> PValues:
    """Student's or Welch's test of the units' scores, with t and Pearson's r as columns."""
    design = problem.design
    if len(design.strata) > 1 or design.cluster_of is not None or problem.statistic == "g2":
        raise ValueError(
            f"method={options.method!r} takes no strata, no clusters and no G² of texts of unequal "
            "length; method='auto' does"
        )
    n, n_target = design.strata[0]
    units = np.array([[n_target], [n - n_target]])
    if n < 3 or (options.method == "welch" and units.min() < 2):
        raise ValueError(f"there are too few pages or documents for method={options.method!r}")
    means, squares = _core.moments(problem, workers).reshape(-1, 2, 2).T
    difference = np.where(sides == 0, 0.0, means[0] - means[1])

    with np.errstate(divide="ignore", invalid="ignore"):
        pooled = squares.sum(0) / (n - 2) * (1 / units).sum()
        r = np.nan_to_num(difference / np.sqrt(difference**2 + (n - 2) * pooled))
        variance, freedom = pooled, np.full(len(r), n - 2.0)
        if options.method == "welch":
            parts = squares / (units - 1) / units
            variance = parts.sum(0)
            freedom = np.nan_to_num(variance**2 / (parts**2 / (units - 1)).sum(0), nan=n - 2)
        t = np.where(difference == 0, 0.0, difference / np.sqrt(variance))
    # Where neither group varies t has no distribution, but one arrangement is the most extreme.
    ln_one = math.lgamma(n_target + 1) + math.lgamma(n - n_target + 1) - math.lgamma(n + 1)
    upper, lower = (np.where(x == np.inf, ln_one, _ln_upper_t(x, freedom)) for x in (t, -t))
    ln_p = ln_p_of_tails(upper, lower, options.alternative)
    # A constant column ties in every arrangement.
    ln_p[(difference == 0) & (variance == 0)] = 0.0
    return PValues(sides, ln_p, options.method, extra={"t": t, "r": r})


def _ln_upper_t(t: Floats, freedom: Floats) -> Floats:
    """ln P(T ≥ t)."""
    from scipy.special import betaln, stdtr

    tail = stdtr(freedom, -t)
    ln_tail: Floats = np.log(np.maximum(tail, sys.float_info.min))
    far = (tail < 1e-290) & np.isfinite(t)
    half, ratio = freedom[far] / 2, freedom[far] / t[far] ** 2
    # The incomplete beta function as 2F1(1/2, 1; half + 1; -ratio), whose terms fall by 1/t².
    series = np.cumprod([-(i + 0.5) * ratio / (half + i + 1) for i in range(8)], axis=0).sum(0)
    ln_density = -half * np.log1p(1 / ratio) + 0.5 * np.log1p(ratio) - betaln(half, 0.5)
    ln_tail[far] = ln_density - np.log(2 * half) + np.log1p(series)
    return ln_tail
