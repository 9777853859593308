from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.counting.postings import Block

_Arrays = tuple[NDArray[np.uintp], NDArray[np.uint32], NDArray[np.uint32]]

BAND: int
"""The columns whose entries stand together in a block."""
LEFT_OUT: int
"""The row of a unit that `gather` leaves out."""

def alphabetical(
    vocabularies: Sequence[Sequence[str]], workers: Workers
) -> tuple[NDArray[np.object_], NDArray[np.uint32]]:
    """The distinct words in the order of `sorted`, and the place among them of each given one."""

def post(
    tokens: NDArray[np.uint32],
    columns: NDArray[np.uint32],
    words: int,
    spans: NDArray[np.uint64],
    workers: Workers,
) -> list[Block]:
    """The postings of rows of (first token, end, unit)."""

def gather(
    blocks: Sequence[Block], words: int, row_of: NDArray[np.uint32], workers: Workers
) -> _Arrays:
    """The arrays of the `Matrix` of these postings."""

class Totals:
    """Adds postings up, for so many words."""

    def __init__(self, words: int) -> None: ...
    def add(self, blocks: Sequence[Block], workers: Workers) -> None: ...
    def write(self, tokens: NDArray[np.int64], ranges: NDArray[np.int64]) -> None:
        """Put each word's tokens and its number of units into these arrays."""

class Repeats:
    """Records the words that pages hold more than once."""

    def add(
        self, tokens: NDArray[np.uint32], columns: NDArray[np.uint32], size: int, workers: Workers
    ) -> None: ...
    def histograms(
        self, columns: NDArray[np.uintp], tokens: NDArray[np.int64], workers: Workers
    ) -> _Arrays:
        """For columns with so many tokens, a `Matrix` of their numbers of pages by count."""
