"""Where a word or a phrase stands among a corpus's tokens."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.wording import plural, times
from lexperm.corpora.corpus import REMOVED, SENTENCE, Corpus

Positions = NDArray[np.intp]
SLICES = 100


class Index:
    """Looks words up in one corpus."""

    def __init__(self, corpus: Corpus, name: str, cross_sentences: bool = False) -> None:
        self.corpus = corpus
        self._breaks = REMOVED if cross_sentences else REMOVED | SENTENCE
        self.name = name
        self.numbers = {word: number for number, word in enumerate(corpus.vocabulary)}

    def find(self, phrases: Sequence[Sequence[str]]) -> list[Positions]:
        """For each run of terms, the tokens that start it where no break interrupts it."""
        is_known = [all(term in self.numbers for term in terms) for terms in phrases]
        firsts = list({self.numbers[terms[0]] for terms in compress(phrases, is_known)})
        places = _core.places(self.corpus.tokens, len(self.numbers), firsts)
        starts = dict(zip(firsts, places, strict=True))
        return [
            self._continuing(starts[self.numbers[terms[0]]], terms)
            if known
            else np.empty(0, np.intp)
            for terms, known in zip(phrases, is_known, strict=True)
        ]

    def _continuing(self, starts: Positions, terms: Sequence[str]) -> Positions:
        corpus = self.corpus
        if len(terms) > 1:
            starts = starts[starts + len(terms) <= corpus.offsets[self.documents(starts) + 1]]
        for step, term in enumerate(terms[1:], 1):
            is_next = corpus.tokens[starts + step] == self.numbers[term]
            starts = starts[is_next & (corpus.gaps[starts + step] & self._breaks == 0)]
        return starts

    def documents(self, positions: Positions) -> Positions:
        """The document of each token."""
        return np.searchsorted(self.corpus.offsets, positions, side="right") - 1

    def spread(self, positions: Positions) -> str:
        """Such as "374 times, in 1 of 8 documents"."""
        holding = np.count_nonzero(np.diff(np.searchsorted(positions, self.corpus.offsets)))
        documents = plural(self.corpus.n_documents, "document")
        return f"{times(len(positions))}, in {holding:,} of {documents}"

    def rates(self, positions: Positions) -> NDArray[np.float64]:
        """The occurrences per 1,000 tokens in each of up to `SLICES` equal slices of the corpus."""
        tokens = self.corpus.n_tokens
        slices = min(SLICES, tokens)
        edges = np.arange(slices + 1) * tokens // max(slices, 1)
        return np.asarray(1000 * np.diff(np.searchsorted(positions, edges)) / np.diff(edges))


def terms_of(word: str, indexes: Sequence[Index]) -> list[str]:
    """A word or phrase as the corpora count it: as it stands if they have it, or else tokenized."""
    tokenizer = indexes[0].corpus.tokenizer

    def is_known(form: str) -> bool:
        return any(form in index.numbers for index in indexes)

    def read(piece: str) -> list[str]:
        if known := next(filter(is_known, (piece, tokenizer.spell(piece))), None):
            return [known]
        forms = tokenizer.split(piece) if tokenizer.origin == "text" else [tokenizer.spell(piece)]
        terms = [form if is_known(form) else tokenizer.rewrite(form) for form in forms]
        if not terms or None in terms:
            raise ValueError(f"{piece!r} is not counted in this corpus: {tokenizer.describe()}")
        return list(filter(None, terms))

    # An annotation's token may hold a space.
    pieces = [word] if is_known(word) or is_known(tokenizer.spell(word)) else word.split()
    return [term for piece in pieces for term in read(piece)]
