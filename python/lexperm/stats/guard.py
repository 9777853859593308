"""Keeps a difference in the texts' lengths from passing for one in their words or scores.

Texts of unlike length are not exchangeable: short ones have more zeros and noisier rates. There p
is the larger of the permutation p and that of an approximate test which allows for length. A
larger p cannot break the permutation test's own guarantee, and no text is thrown away.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.stats.lengths import Imbalance
from lexperm.stats.options import Options
from lexperm.stats.pvalues import PValues, p_of_tail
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


def _tested_sides(pvalues: PValues, options: Options) -> NDArray[np.int8]:
    """The guard takes the test's own tail, so p is 1 where the two favour different sides."""
    side = {"greater": 1, "less": -1}.get(options.alternative)
    return pvalues.sides if side is None else np.full_like(pvalues.sides, side)
