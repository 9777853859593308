"""What several controls together predict of a document's side, or of its place in time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_RIDGE = 0.5
"""Keeps a label that stands on one side only from predicting that side with certainty."""
_STEPS = 12
_MOST_TERMS = 3_000
_MOST_KNOTS = 12


def propensity(
    outcome: NDArray[Any], labels: Sequence[NDArray[np.str_]], numbers: Sequence[NDArray[Any]]
) -> NDArray[np.float64]:
    """The fit of an additive logistic regression, with the outcome scaled to between 0 and 1.

    Each label has a term of its own, and each number a broken line.
    """
    from scipy import sparse
    from scipy.special import expit

    rows = np.arange(len(outcome))
    codes = (np.unique(column, return_inverse=True)[1] for column in labels)
    blocks = [sparse.csr_array((np.ones(len(rows)), (rows, code))) for code in codes]
    blocks += [sparse.csr_array(_broken_line(column.astype(np.float64))) for column in numbers]
    terms = sparse.hstack(blocks, "csr")
    if terms.shape[1] > _MOST_TERMS:
        raise ValueError(
            f"the controls have {terms.shape[1]:,} different labels, and at most {_MOST_TERMS:,} "
            "can be combined; give the column with the most labels as strata= instead"
        )
    shares = (outcome - outcome.min()) / (np.ptp(outcome) or 1)
    weights, fitted = np.zeros(terms.shape[1]), np.full(len(rows), 0.5)
    for _ in range(_STEPS):
        curvature = (terms.T @ terms.multiply((fitted * (1 - fitted))[:, None])).toarray()
        slope = terms.T @ (shares - fitted) - _RIDGE * weights
        weights += np.linalg.solve(curvature + _RIDGE * np.eye(len(weights)), slope)
        fitted = expit(terms @ weights)
    # The last digits differ between processors, and must not decide a document's stratum.
    return np.round(fitted, 4)


def _broken_line(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """A column for each knot, which rises to 1 there and falls to 0 at its neighbours."""
    number = min(2 + int(len(values) ** (1 / 3)), _MOST_KNOTS)
    knots = np.unique(np.quantile(values, np.linspace(0, 1, number)))
    return np.column_stack([np.interp(values, knots, peak) for peak in np.eye(len(knots))])
