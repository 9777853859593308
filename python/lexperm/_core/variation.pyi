import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.counting.matrix import Matrix

def variation(
    matrix: Matrix,
    columns: NDArray[np.uintp],
    texts: tuple[NDArray[np.uint32], NDArray[np.float64], NDArray[np.uint32]],
    workers: Workers,
) -> NDArray[np.float64]:
    """For each column in turn: both sides' tokens, the target's log odds, and both dispersions.

    `texts` has each row's text, and each text's size and cell. Cells never fall.
    """

def ln_binomial_tail(arguments: list[NDArray[np.float64]], workers: Workers) -> NDArray[np.float64]:
    """ln P(at least so many hits), from the hits, the misses and a hit's log odds."""

def least_log_odds(arguments: list[NDArray[np.float64]], workers: Workers) -> NDArray[np.float64]:
    """Clopper and Pearson's lower limit, from the hits, the misses and the tail beyond it."""
