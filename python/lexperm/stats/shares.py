"""The variants' shares, with intervals that allow for variation between texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.stats import binomial
from lexperm.stats.pvalues import Floats
from lexperm.stats.variation import CONFIDENCE, few_texts_allowance

_MOST_LEVERAGE = 0.9
"""A text that is nearly all of its part would otherwise get an endless weight."""


def shares(
    counts: NDArray[np.int64], parts: Sequence[NDArray[np.bool_]], clusters: NDArray[Any] | None
) -> Floats:
    """The share, its lower limit and its upper limit, by part of the documents and by variant.

    The interval is Korn and Graubard's: Clopper and Pearson's of the counts, divided by the design
    effect. A part that is one text shows no variation, and so has no interval.
    """
    texts = [_by_text(counts[rows], None if clusters is None else clusters[rows]) for rows in parts]
    hits = np.array([side_texts.sum(0) for side_texts in texts], float)
    misses = hits.sum(1, keepdims=True) - hits
    effects = np.array([_design_effect(side_texts) for side_texts in texts])
    # A part that always or never chooses a variant hides its variation, and borrows the others'.
    effects = np.where(hits * misses > 0, effects, effects.max(0))
    freedom = np.array(
        [[side_texts.sum() ** 2 / np.square(side_texts.sum(1)).sum() - 1] for side_texts in texts]
    )
    worth = effects * few_texts_allowance(np.maximum(freedom, 1))
    with Workers("Estimating") as workers:
        discounted = (hits / worth).ravel(), (misses / worth).ravel()
        limits = np.array(binomial.log_odds_limits(*discounted, CONFIDENCE, workers))
    with np.errstate(over="ignore"):
        limits = (1 / (1 + np.exp(-limits))).reshape(2, *hits.shape)
    limits[:, [len(side_texts) < 2 for side_texts in texts]] = np.nan
    return np.array([hits / (hits + misses), *limits])


def _by_text(counts: NDArray[np.int64], clusters: NDArray[Any] | None) -> Floats:
    if clusters is None:
        return counts.astype(float)
    names, text_of = np.unique(clusters, return_inverse=True)
    sums = np.zeros((len(names), counts.shape[1]))
    np.add.at(sums, text_of, counts)
    return sums


def _design_effect(counts: Floats) -> Floats:
    """The jackknife's variance of each share over the binomial's, and at least 1."""
    sizes, total = counts.sum(1, keepdims=True), counts.sum()
    share = counts.sum(0) / total
    residuals = (counts - share * sizes) / (1 - np.minimum(sizes / total, _MOST_LEVERAGE))
    variance = np.square(residuals).sum(0) * (len(counts) - 1) / len(counts)
    independent = total * share * (1 - share)
    return np.asarray(np.maximum(variance / np.where(independent > 0, independent, np.inf), 1))
