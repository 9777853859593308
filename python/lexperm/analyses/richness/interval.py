"""The interval of a difference in mean scores, from how much the scores vary between texts."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexperm.stats.pvalues import Floats
from lexperm.stats.variation import CONFIDENCE

FEWEST_TEXTS = 5
"""On real texts, intervals from 2 to 4 texts against many missed up to 23% of the time."""


def margin(scores: Sequence[Floats], texts: Sequence[NDArray[np.integer]]) -> float:
    """Half the interval of the difference between two sides' means, given each score's text.

    This is Welch's interval, with the variances of a jackknife that leaves out one text at a time.
    It is NaN where a side has too few texts to show how they vary.
    """
    from scipy.special import stdtrit

    variances, freedoms = np.array(list(map(_jackknife, scores, texts))).T
    if not variances.sum() > 0:
        return math.nan
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    return float(stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(variances.sum()))


def _jackknife(scores: Floats, texts: NDArray[np.integer]) -> tuple[float, float]:
    """The variance of the mean, and its degrees of freedom, of which unequal texts have fewer."""
    _, text_of, sizes = np.unique(texts, return_inverse=True, return_counts=True)
    if len(sizes) < FEWEST_TEXTS:
        return math.nan, math.nan
    shifts = np.bincount(text_of, scores - scores.mean()) / (len(scores) - sizes)
    effective = len(scores) ** 2 / np.square(sizes.astype(float)).sum()
    return (len(sizes) - 1) * shifts.var(), max(effective - 1, 1)
