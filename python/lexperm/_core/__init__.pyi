import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm._core.annotated import *  # noqa: F403
from lexperm._core.postings import *  # noqa: F403
from lexperm._core.queries import *  # noqa: F403
from lexperm._core.rows import *  # noqa: F403
from lexperm._core.table import *  # noqa: F403
from lexperm._core.text import *  # noqa: F403
from lexperm._core.trend import *  # noqa: F403
from lexperm._core.variation import *  # noqa: F403
from lexperm._core.vocabulary import *  # noqa: F403
from lexperm.counting.matrix import Matrix
from lexperm.counting.phrases import Running
from lexperm.stats.problem import Problem

__version__: str

def margins(matrix: Matrix, is_target: NDArray[np.bool_], workers: Workers) -> NDArray[np.uint64]:
    """For each word in turn, its tokens in the target and the reference, then its units in each."""

def fixed_point(
    values: NDArray[np.float64], epsilon: float, moved: int
) -> tuple[NDArray[np.uint64], int]:
    """Scores with the same test as the values, and the slack within which their sums tie."""

def signed_g2(cells: list[NDArray[np.float64]]) -> NDArray[np.float64]:
    """G² of count and size against count and size, negative where the first rate is lower."""

def instruction_sets() -> list[str]:
    """The values that LEXPERM_SIMD may take on this processor, the default first."""

def exact(
    problem: Problem, alternative: str, budget: float, workers: Workers
) -> tuple[NDArray[np.int8], list[NDArray[np.float64]]]:
    """Each word's side; then its exact ln p (NaN past the budget) and its least ln p, if known."""

def exact_of_histograms(
    histograms: Matrix,
    observed: tuple[NDArray[np.int64], str],
    pages: list[int],
    budget: float,
    workers: Workers,
) -> tuple[NDArray[np.int8], list[NDArray[np.float64]]]:
    """As `exact`, from each word's pages by count, its sum in the target, and each side's pages."""

def hits(
    problem: Problem, seed: int | None, start: int, end: int, workers: Workers
) -> NDArray[np.uint64]:
    """For each word in turn, the draws at least and at most as high as observed.

    Without a seed, the draws are the arrangements in order.
    """

def min_p_hits(
    problem: Problem,
    observed: tuple[NDArray[np.float64], str],
    budget: float,
    seed: int | None,
    draws: int,
    workers: Workers,
) -> NDArray[np.uint64]:
    """Each word's Westfall-Young hits, given the exact ln p and their alternative."""

def standardized(problem: Problem, workers: Workers) -> NDArray[np.float64]:
    """Each word's excess over its expectation, in standard deviations of the shuffles."""

def sums(
    problem: Problem, seed: int, draws: int, workers: Workers
) -> tuple[NDArray[np.uint64], int, int]:
    """The first feature's sum in the target for each draw, then as observed, then in all units."""

def moments(problem: Problem, workers: Workers) -> NDArray[np.float64]:
    """For each word and side in turn, the mean score and the sum of squares about it."""

def measure_spans(
    tokens: NDArray[np.uint32],
    words: int,
    spans: NDArray[np.uintp],
    measure: str,
    window: int,
    workers: Workers,
) -> NDArray[np.float64]:
    """The numerator of a measure of richness, for each row of (first token, end)."""

def count_pairs(text: Running, workers: Workers) -> list[NDArray[np.uint32]]:
    """The first word, second word and count of each distinct pair, ordered by their words."""

def number_phrases(
    text: Running, length: int, min_count: int, workers: Workers
) -> list[NDArray[np.uint32]]:
    """The phrase that starts at each token, from 1, or else 0; and where each phrase occurs."""

def rank_tables(
    tables: list[NDArray[np.uint32]], total: int, workers: Workers
) -> tuple[NDArray[np.uint32], NDArray[np.float64], NDArray[np.float64]]:
    """Rank counts with two margins each: the order, then by rank signed G² and Fisher's ln p."""
