"""The interval of a difference in mean scores, from how much the scores vary between texts."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexperm.stats.pvalues import Floats
from lexperm.stats.variation import CONFIDENCE

FEWEST_TEXTS = 5
"""Fewer texts say too little about how they vary."""


def margin(scores: Sequence[Floats], texts: Sequence[NDArray[np.integer]]) -> float:
    """Half the interval of the difference between two sides' means, given each score's text.

    The variances are those of a jackknife that leaves out one text at a time. A few texts often
    miss the rare extreme ones, so Welch's interval is widened to Student's, which pools both sides.
    It is NaN where a side has too few texts to show how they vary.
    """
    from scipy.special import stdtrit

    variances, texts_worth = np.array(list(map(_jackknife, scores, texts))).T
    if not variances.sum() > 0:
        return math.nan
    freedoms = np.maximum(texts_worth - 1, 1)
    pooled = np.average(variances * texts_worth, weights=freedoms) * (1 / texts_worth).sum()
    of_welch = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    quantiles = stdtrit([of_welch, freedoms.sum()], (1 + CONFIDENCE) / 2)
    return float(max(quantiles * np.sqrt([variances.sum(), pooled])))


def _jackknife(scores: Floats, texts: NDArray[np.integer]) -> tuple[float, float]:
    """The variance of the mean, and how many texts of equal length these are worth."""
    _, text_of, sizes = np.unique(texts, return_inverse=True, return_counts=True)
    if len(sizes) < FEWEST_TEXTS:
        return math.nan, math.nan
    shifts = np.bincount(text_of, scores - scores.mean()) / (len(scores) - sizes)
    return (len(sizes) - 1) * shifts.var(), len(scores) ** 2 / np.square(sizes.astype(float)).sum()
