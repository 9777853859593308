"""Keeps document length from passing for word frequency.

Short documents have more zeros, so labels are not exchangeable when one group's documents are
longer. Cutting both groups to the same distribution of lengths makes them so again.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm.counting.matrix import Matrix
from lexperm.stats.design import Design

_CENTRES_DIFFER_BELOW = 0.05
_SPREADS_DIFFER_BELOW = 0.01


def match_lengths(
    matrix: Matrix, sizes: NDArray[np.uint64], design: Design, seed: int
) -> tuple[Matrix, NDArray[np.uint64], Design]:
    """The rows as the test should see them: clusters cut to matching numbers, then to lengths."""
    cut, kept = sizes.copy(), _rows_of_matched_clusters(design, seed)
    cut[~kept] = 0
    groups = design.by_row(design.is_target)[kept], design.by_row(design.stratum_of)[kept]
    if (matched := matched_sizes(sizes[kept], *groups)) is not None:
        cut[kept] = matched
    if np.array_equal(cut, sizes):
        return matrix, sizes, design
    matrix = replace(matrix, counts=_core.thin(matrix, sizes, cut, seed))
    if design.cluster_of is not None:
        matrix, design = (
            matrix.without_empty_rows(kept),
            replace(design, cluster_of=design.cluster_of[kept]),
        )
    return matrix, cut[kept], design


def matched_sizes(
    sizes: NDArray[np.uint64], is_target: NDArray[np.bool_], stratum_of: NDArray[np.uint32]
) -> NDArray[np.uint64] | None:
    """Each size, cut to the other group's at the same quantile of the same stratum.

    None if rank tests find no difference in the centre or the spread of the groups' sizes.
    """
    if sizes.min() == sizes.max():
        return None
    ranks = centred_ranks(sizes, stratum_of)
    if (
        test_sum(ranks, is_target, stratum_of) >= _CENTRES_DIFFER_BELOW
        and test_sum(np.abs(ranks), is_target, stratum_of) >= _SPREADS_DIFFER_BELOW
    ):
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


def centred_ranks(sizes: NDArray[np.uint64], stratum_of: NDArray[np.uint32]) -> NDArray[np.int64]:
    """Twice the distance of each midrank from the mean rank, within its stratum."""
    key: NDArray[np.integer] = sizes
    if stratum_of.any():
        distinct, size_number = np.unique(sizes, return_inverse=True)
        key = stratum_of.astype(np.int64) * len(distinct) + size_number
    _, tie, tied = np.unique(key, return_inverse=True, return_counts=True)
    units = np.bincount(stratum_of)
    return np.asarray(
        (2 * np.cumsum(tied) - tied)[tie] - (2 * np.cumsum(units) - units)[stratum_of]
    )


def test_sum(
    ranks: NDArray[Any], is_target: NDArray[np.bool_], stratum_of: NDArray[np.uint32]
) -> float:
    """The two-sided p of the target's sum of doubled ranks, shuffled within strata."""
    n_target = np.count_nonzero(is_target)
    if n_target in (1, len(ranks) - 1) and not stratum_of.any():
        alone = ranks[is_target == (n_target == 1)]
        # One rank is uniform, so the normal approximation would never give a small p.
        return min(1.0, 2 * float(min((ranks >= alone).mean(), (ranks <= alone).mean())))
    units, targets = (_sums(own, stratum_of) for own in (np.ones_like(is_target), is_target))
    deviations = ranks - (_sums(ranks, stratum_of) / units).take(stratum_of)
    squares = _sums(deviations**2, stratum_of)
    variance = squares @ (targets * (units - targets) / (units * np.maximum(units - 1, 1)))
    excess = max(abs((deviations * is_target).sum()) - 1, 0)
    return math.erfc(excess / math.sqrt(2 * variance)) if variance else 1.0


def _sums(values: NDArray[Any], stratum_of: NDArray[np.uint32]) -> NDArray[np.float64]:
    """Each stratum's sum. Adding into one bin is several times slower than a plain sum."""
    if stratum_of.any():
        return np.bincount(stratum_of, weights=values).astype(np.float64)
    return np.array([values.sum(dtype=np.float64)])


def _rows_of_matched_clusters(design: Design, seed: int) -> NDArray[np.bool_]:
    """Which rows stay when clusters are cut at random to matching numbers of rows."""
    if (cluster_of := design.cluster_of) is None:
        return np.ones(len(design.is_target), bool)
    rows, kept = np.bincount(cluster_of), np.ones(len(cluster_of), bool)
    allowed = matched_sizes(rows.astype(np.uint64), design.is_target, design.stratum_of)
    if allowed is not None:
        # Raw output of a named generator, because NumPy's shuffles may change between releases.
        order = np.lexsort((np.random.PCG64(seed).random_raw(len(cluster_of)), cluster_of))
        place = np.arange(len(order)) - np.repeat(np.cumsum(rows) - rows, rows)
        kept[order] = place < np.repeat(allowed, rows)
    return kept
