"""Corrections for testing many words, on logarithms so that they hold below 1e-308."""

import math

import numpy as np
from numpy.typing import NDArray

from lexperm.stats.options import Correction
from lexperm.stats.pvalues import Floats

_TIE = 1e-8
"""Logarithms of p this close, relative to their size, are the same p."""


def divisor(correction: Correction, tests: int) -> float:
    """A word passes on its own, whatever the others' p, if its p is at most alpha over this."""
    if correction == "by":
        return tests * float((1 / np.arange(1, tests + 1)).sum())
    # Westfall-Young adapts to the p-values that the words can reach, so it sets no fixed bar.
    return 1 if correction in ("none", "westfall-young") else tests


def reaching(ln_least: Floats, ln_p: Floats) -> NDArray[np.intp]:
    """For each p, how many words could get one so small. A near miss counts, which is safe."""
    return np.searchsorted(np.sort(ln_least), ln_p + _TIE * (1 - ln_p), "right")


def in_order_of(ln_p: Floats, adjusted: Floats) -> Floats:
    """The adjusted values, raised so that a larger p never has a smaller one.

    Two p-values tie if they differ only by the way in which each was found.
    """
    distinct, places = np.unique(ln_p, return_inverse=True)
    ranks = np.cumsum(np.diff(distinct, prepend=distinct[0]) > _TIE * (1 - distinct))[places]
    order, raised = np.lexsort([adjusted, ranks]), np.empty_like(adjusted)
    raised[order] = np.maximum.accumulate(adjusted[order])
    return raised


def adjust(ln_p: Floats, correction: Correction, ln_least: Floats | None = None) -> Floats:
    """The logarithms of the adjusted p-values. Westfall-Young needs shuffles: see the engine.

    `ln_least` has each word's least possible ln p. Without it, Holm-Tarone is Holm's correction.
    """
    tests = len(ln_p)
    if correction in ("none", "bonferroni"):
        return np.minimum(ln_p + math.log(divisor(correction, tests)), 0.0)
    if correction != "holm-tarone":
        ln_least = None
    elif ln_least is not None:
        # A word that had to be sampled can fall below its least p by chance.
        ln_p = np.where(ln_least > ln_p + _TIE * (1 - ln_p), ln_least, ln_p)
    order, ranks = np.argsort(ln_p), np.arange(1, tests + 1)
    if correction in ("holm", "holm-tarone"):
        rivals = tests if ln_least is None else reaching(ln_least, ln_p[order])
        ascending = np.maximum.accumulate(ln_p[order] + np.log(rivals - ranks + 1))
    else:
        scaled = ln_p[order] + np.log(divisor(correction, tests) / ranks)
        ascending = np.minimum.accumulate(scaled[::-1])[::-1]
    adjusted = np.empty_like(ln_p)
    adjusted[order] = np.minimum(ascending, 0.0)
    return adjusted
