from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.corpora.queries.index import Searched

def regex_fault(source: str) -> tuple[int, str] | None:
    """The character at which a regular expression is malformed, and why."""

def match_words(
    words: Sequence[str], patterns: Sequence[str | Sequence[str]], workers: Workers
) -> tuple[NDArray[np.uintp], NDArray[np.uint32]]:
    """The bounds of each pattern's list, and the rising numbers of the words that fit it.

    A pattern is a regular expression, or some wildcards with `?`, `*` and a backslash to escape.
    """

class Matcher:
    """Categories of phrases. A phrase lists places in `slots`, each of which lists words."""

    def __init__(
        self,
        words: int,
        slots: Sequence[NDArray[np.uint32]],
        categories: Sequence[Sequence[Sequence[int]]],
        overlaps: bool,
    ) -> None: ...
    def find(
        self, corpus: Searched, workers: Workers
    ) -> tuple[NDArray[np.uintp], NDArray[np.int64]]:
        """The bounds of each category's matches, and each one's first token and length in turn."""
    def count(
        self, corpus: Searched, spans: NDArray[np.uint64], workers: Workers
    ) -> tuple[NDArray[np.uintp], NDArray[np.uint32]]:
        """The bounds of each category's entries, and each one's unit and count in turn."""

def mark_windows(
    corpus: Searched, matches: NDArray[np.int64], window: tuple[int, int]
) -> list[NDArray[np.bool_]]:
    """For each token, whether it is near a row of (first token, length), and whether inside one."""
