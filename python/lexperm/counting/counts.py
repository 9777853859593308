"""Counted words, wherever they come from: the one input of every test of words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lexperm.counting.aligned import alphabetical

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus
    from lexperm.corpora.queries import Search
    from lexperm.counting.histograms import Histograms
    from lexperm.counting.matrix import Matrix
    from lexperm.counting.options import UnitOptions
    from lexperm.counting.postings import Postings
    from lexperm.counting.units import Units
    from lexperm.text.tokenizer import Tokenizer

Numbers = NDArray[np.intp]
"""Places in a list of words, and so columns of a matrix."""


@dataclass(frozen=True)
class Side:
    """The target, the reference or another group of texts, in numbers."""

    name: str
    tokens: int
    documents: int | None = None
    """None for a matrix of counts or a word list."""
    units: int | None = None
    """The pages or documents in the test, if it has any."""

    @classmethod
    def of(cls, corpus: Corpus, units: int | None = None) -> Side:
        return cls(corpus.name, corpus.n_tokens, corpus.n_documents, units)


class Counts:
    """Each word's tokens in some groups of texts. A subclass adds what else its source can give."""

    words: Sequence[str] | NDArray[np.object_]
    sides: Sequence[Side]
    tokens: NDArray[np.int64]
    """A row for each side, and a column for each word."""
    ranges: NDArray[np.int64] | None = None
    """The same for the documents that hold a word, if the source had documents."""
    notes: Sequence[str] = ()
    """What reading and counting left out or guessed."""
    corpora: Sequence[Corpus] = ()
    """The texts, if the source has them."""
    tokenizer: Tokenizer | None = None
    """What made the tokens, where there are no texts."""
    search: Search | None = None
    """Finds what was counted, unless that is simply every token of each word."""

    def frequent(self, min_count: int) -> Numbers:
        """The words to test, alphabetically. The choice never looks at the labels."""
        numbers = self._with_tokens(min_count)
        _, [places] = alphabetical([[self.words[number] for number in numbers.tolist()]], None)
        return numbers[np.argsort(places)]

    def histograms(self, page_size: int, numbers: Numbers) -> Histograms | None:
        """These words' pages by count, if the source has running text."""
        return None

    def units(self, options: UnitOptions) -> Units | None:
        """The pages or documents to shuffle, if the source has kept them."""
        return None

    def matrix(self, units: Units) -> Matrix:
        """The counts of all words in these units."""
        raise NotImplementedError

    def columns(self, units: Units) -> Matrix | Postings:
        """The same in a form that gives some words at a time, which may take less memory."""
        return self.matrix(units)

    def _with_tokens(self, min_count: int) -> Numbers:
        # A sub-corpus's vocabulary has words that it never uses.
        return np.flatnonzero(self.tokens.sum(0) >= max(min_count, 1))
