"""Running text with the places that no pair or phrase crosses, and corpora of phrases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.wording import plural
from lexperm._base.workers import Workers
from lexperm.corpora.corpus import Corpus, phrase_breaks
from lexperm.counting.aligned import Aligned
from lexperm.counting.matrix import LARGEST_COUNT
from lexperm.counting.options import UnitOptions

NO_PHRASE = 0
"""In a corpus of phrases, the token that stands where none starts, or only too rare a one."""


@dataclass(frozen=True)
class Running:
    """Corpora as one run of numbered tokens."""

    tokens: NDArray[np.uint32]
    breaks: NDArray[np.bool_]
    """Whether each token is cut off from the one before it."""
    words: int

    @classmethod
    def of(cls, aligned: Aligned, bits: int) -> Running:
        """The text, broken at each document and at each gap that has one of these bits."""
        if sum(corpus.n_tokens for corpus in aligned.corpora) >= LARGEST_COUNT:
            raise ValueError(f"pairs and phrases take fewer than {LARGEST_COUNT:,} tokens")
        tokens, breaks = [], []
        for corpus, columns in zip(aligned.corpora, aligned.columns, strict=True):
            tokens.append(columns[corpus.tokens])
            breaks.append((corpus.gaps & bits) != 0)
            breaks[-1][corpus.offsets[corpus.offsets < corpus.n_tokens]] = True
        if len(tokens) == 1:
            return cls(tokens[0], breaks[0], len(aligned.words))
        return cls(np.concatenate(tokens), np.concatenate(breaks), len(aligned.words))


def align(
    corpora: Sequence[Corpus], options: UnitOptions, min_count: int, threads: int | None
) -> Aligned:
    """The corpora over one list of words, or of the phrases that are frequent enough to test.

    A phrase takes the place of its first word, so pages and sizes are those of the words.
    """
    aligned = Aligned.of(corpora, threads)
    if options.ngram == 1:
        return aligned
    text = Running.of(aligned, phrase_breaks(options.cross_sentences, options.cross_punctuation))
    with Workers("Finding phrases", threads) as workers:
        tokens, starts = _core.number_phrases(text, options.ngram, min_count, workers)
    if not starts.size:
        raise ValueError(
            f"no phrase of {options.ngram} words occurs {plural(min_count or 1, 'time')}; "
            "choose a smaller ngram or min_count"
        )
    parts = (aligned.words[text.tokens[starts + place]].tolist() for place in range(options.ngram))
    phrases = ["", *map(" ".join, zip(*parts, strict=True))]
    each = np.split(tokens, np.cumsum([corpus.n_tokens for corpus in corpora[:-1]]))
    pairs = zip(corpora, each, strict=True)
    return Aligned.of(
        [replace(own, vocabulary=phrases, tokens=part) for own, part in pairs], threads
    )


def describe_limits(cross_sentences: bool, cross_punctuation: bool) -> str:
    """What pairs and phrases do not cross."""
    ends = "a document" if cross_sentences else "a sentence or document"
    marks = "" if cross_sentences or cross_punctuation else "punctuation, "
    return f"{marks}the end of {ends}, or a word or number that was left out"
