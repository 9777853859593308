"""Corrections for testing many words, on logarithms so that they hold below 1e-308."""

from __future__ import annotations

import math

import numpy as np

from lexperm.stats.options import Correction
from lexperm.stats.pvalues import Floats


def divisor(correction: Correction, tests: int) -> float:
    """A word passes on its own, whatever the others' p, if its p is at most alpha over this."""
    if correction == "by":
        return tests * float((1 / np.arange(1, tests + 1)).sum())
    # Westfall-Young adapts to the p-values that the words can reach, so it sets no fixed bar.
    return 1 if correction in ("none", "westfall-young") else tests


def adjust(ln_p: Floats, correction: Correction) -> Floats:
    """The logarithms of the adjusted p-values. Westfall-Young needs shuffles: see the engine."""
    tests = len(ln_p)
    if correction in ("none", "bonferroni"):
        return np.minimum(ln_p + math.log(divisor(correction, tests)), 0.0)
    order, ranks = np.argsort(ln_p), np.arange(1, tests + 1)
    if correction == "holm":
        ascending = np.maximum.accumulate(ln_p[order] + np.log(ranks[::-1]))
    else:
        scaled = ln_p[order] + np.log(divisor(correction, tests) / ranks)
        ascending = np.minimum.accumulate(scaled[::-1])[::-1]
    adjusted = np.empty_like(ln_p)
    adjusted[order] = np.minimum(ascending, 0.0)
    return adjusted
