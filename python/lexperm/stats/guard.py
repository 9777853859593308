"""Keeps a difference in the texts' lengths from passing for one in their words or scores.

Texts of unlike length are not exchangeable: short ones have more zeros and noisier rates. There p
is the larger of the permutation p and that of an approximate test which allows for length. A
larger p cannot break the permutation test's own guarantee, and no text is thrown away.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.stats.design import Design
from lexperm.stats.lengths import Imbalance
from lexperm.stats.options import Options
from lexperm.stats.pvalues import Floats, PValues, p_of_tail
from lexperm.stats.variation import Variation


@dataclass(frozen=True)
class Guard:
    """Why the guard was needed, and what it did."""

    imbalance: Imbalance
    decided: int
    """The p-values that are the guard's, because it gave the larger."""


def guard_words(
    pvalues: PValues, variation: Variation, imbalance: Imbalance, options: Options
) -> Guard:
    """Raise each p to that of the binomial test of the word's discounted tokens."""
    with Workers("Testing", options.threads) as workers:
        ln_tails = variation.ln_tails(_tested_sides(pvalues, options) > 0, workers)
    return Guard(imbalance, pvalues.raise_to(p_of_tail(ln_tails, options.sides, in_logs=True)))


def guard_means(
    pvalues: PValues, means: Floats, noise: Floats, design: Design, options: Options
) -> bool:
    """Raise the p of rows' means, of which some are noisier, to that of a normal test.

    `noise` is the variance that each owes to its length. Says whether the guard was needed.
    """
    from scipy.special import log_ndtr

    unit_of = design.by_row(np.arange(len(design.is_target)))
    rows, stratum_of = np.bincount(unit_of), design.stratum_of
    between_rows = max(variance_within(means, unit_of) - noise.mean(), 0)
    unit_means = np.bincount(unit_of, weights=means) / rows
    unit_noise = np.bincount(unit_of, weights=noise + between_rows) / rows**2
    between_units = max(variance_within(unit_means, stratum_of) - unit_noise.mean(), 0)
    variances = between_units + unit_noise

    shares = np.bincount(stratum_of, rows * design.is_target) / np.bincount(stratum_of, rows)
    contrast = rows * (design.is_target - shares[stratum_of])
    variance = contrast**2 @ variances
    # Shuffling gives every unit the mean variance, which is safe where that is clearly too much.
    is_safe = design.cluster_of is None and variance < 0.9 * variances.mean() * contrast @ contrast
    if is_safe or not variance:
        return False
    z = _tested_sides(pvalues, options) * (contrast @ unit_means) / np.sqrt(variance)
    pvalues.raise_to(p_of_tail(log_ndtr(-z), options.sides, in_logs=True))
    return True


def variance_within(values: Floats, group_of: NDArray[np.integer]) -> float:
    """The pooled variance about each group's own mean, or 0 if no group has two values."""
    members = np.bincount(group_of)
    residuals = values - (np.bincount(group_of, values) / np.maximum(members, 1))[group_of]
    return float(residuals @ residuals / max(len(values) - np.count_nonzero(members), 1))


def _tested_sides(pvalues: PValues, options: Options) -> NDArray[np.int8]:
    """The guard takes the test's own tail, so p is 1 where the two favour different sides."""
    side = {"greater": 1, "less": -1}.get(options.alternative)
    return pvalues.sides if side is None else np.full_like(pvalues.sides, side)
