"""Keeps document length from passing for word frequency.

Short documents have more zeros, so labels are not exchangeable when one group's documents are
longer. Cutting both groups to the same distribution of lengths makes them so again.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

_LENGTHS_DIFFER_BELOW = 0.05


def matched_sizes(
    sizes: NDArray[np.uint64], is_target: NDArray[np.bool_], stratum_of: NDArray[np.uint32]
) -> NDArray[np.uint64] | None:
    """Each size, cut to the other group's at the same quantile of the same stratum.

    None if a rank test finds no difference between the groups' sizes.
    """
    if rank_test(sizes, is_target, stratum_of) >= _LENGTHS_DIFFER_BELOW:
        return None
    group = 2 * stratum_of.astype(np.intp) + is_target
    order = np.lexsort((sizes, group))
    group, ascending = group[order], sizes[order]
    members = np.bincount(group, minlength=(group[-1] | 1) + 1)
    starts = np.cumsum(members) - members
    quantile = (np.arange(len(order)) - starts[group] + 0.5) / members[group]
    other = np.where(members[group ^ 1] > 0, group ^ 1, group)
    counterpart = starts[other] + (quantile * members[other]).astype(np.intp)
    cut = np.empty_like(sizes)
    cut[order] = np.minimum(ascending, ascending[counterpart])
    return cut


def rank_test(
    sizes: NDArray[np.uint64], is_target: NDArray[np.bool_], stratum_of: NDArray[np.uint32]
) -> float:
    """The two-sided p of the rank sums within strata, by the normal approximation."""
    distinct, size_number = np.unique(sizes, return_inverse=True)
    key = stratum_of.astype(np.int64) * len(distinct) + size_number
    _, tie, tied = np.unique(key, return_inverse=True, return_counts=True)
    units, targets = np.bincount(stratum_of), np.bincount(stratum_of, weights=is_target)
    # Twice the distance of each midrank from its stratum's mean rank.
    ranks = (2 * np.cumsum(tied) - tied)[tie] - (2 * np.cumsum(units) - units)[stratum_of]
    squares = np.bincount(stratum_of, weights=np.square(ranks, dtype=np.float64))
    variance = squares @ (targets * (units - targets) / (units * np.maximum(units - 1, 1)))
    excess = max(abs(int(ranks[is_target].sum())) - 1, 0)
    return math.erfc(excess / math.sqrt(2 * variance)) if variance else 1.0
