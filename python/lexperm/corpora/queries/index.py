"""Where the matches of queries stand among a corpus's tokens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.wording import plural, times
from lexperm._base.workers import Workers
from lexperm.corpora.corpus import PUNCTUATION, SENTENCE, Corpus, phrase_breaks
from lexperm.corpora.queries.query import Condition, Query, Slot, conditions_of
from lexperm.reading.tags import is_among

Positions = NDArray[np.int64]
Types = NDArray[np.uint32]
SLICES = 100


class Matches(NamedTuple):
    """The first token and the number of tokens of each match, in the order of the corpus."""

    starts: Positions
    lengths: Positions

    def where(self, chosen: NDArray[np.bool_] | NDArray[np.intp]) -> Matches:
        return Matches(self.starts[chosen], self.lengths[chosen])


class Searched(NamedTuple):
    """A corpus as the core searches it. No match crosses a gap with any of the bits `breaks`."""

    tokens: Types
    gaps: NDArray[np.uint8]
    breaks: int
    offsets: NDArray[np.int64]


class Index:
    """Looks queries up in one corpus. A match stops at punctuation and at a removed word.

    Queries are resolved on the types: the vocabulary, or an annotation's distinct analyses.
    """

    def __init__(
        self,
        corpus: Corpus,
        name: str,
        cross_sentences: bool = False,
        threads: int | None = None,
        *,
        cross_punctuation: bool = False,
    ) -> None:
        self.corpus = corpus
        self.name = name
        self._threads = threads
        breaks = phrase_breaks(cross_sentences, cross_punctuation)
        tokens = (corpus.annotation or corpus).tokens
        self._searched = Searched(tokens, corpus.gaps, breaks, corpus.offsets)
        self._resolved: dict[Condition, Types] = {}

    @cached_property
    def words(self) -> frozenset[str]:
        """The vocabulary."""
        return frozenset(self.corpus.vocabulary)

    def cross_punctuation(self) -> None:
        """Let matches run on across the marks within a sentence."""
        self._searched = self._searched._replace(breaks=self._searched.breaks & ~PUNCTUATION)

    def find(self, queries: Sequence[Query], *, overlaps: bool = True) -> list[Matches]:
        """Each query's longest match at each token, unless it lies within an earlier match.

        Without `overlaps` the search goes on after a match, so no token is in two of one query.
        """
        matcher = self._matcher(queries, overlaps)
        with Workers("Searching", self._threads) as workers:
            bounds, found = matcher.find(self._searched, workers)
        rows = found.reshape(-1, 2)
        return [Matches(*rows[first:end].T) for first, end in pairwise(bounds.tolist())]

    def count(
        self, queries: Sequence[Query], spans: NDArray[np.uint64], *, overlaps: bool = False
    ) -> tuple[NDArray[np.uintp], NDArray[np.uint32], NDArray[np.uint32]]:
        """The arrays of a `Matrix` with a column for each query, from what `find` would give.

        `spans` has rows of (first token, end, unit), in order in all three. A match belongs to
        the span of its first token.
        """
        matcher, spans = self._matcher(queries, overlaps), np.ascontiguousarray(spans, np.uint64)
        with Workers("Searching", self._threads) as workers:
            bounds, entries = matcher.count(self._searched, spans, workers)
        return bounds, entries[::2].copy(), entries[1::2].copy()

    def forms(self, matches: Matches) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct words or phrases that matched, as they are counted, and each match's one."""
        tokens, vocabulary = self.corpus.tokens, self.corpus.vocabulary
        forms: list[str] = []
        numbers = np.empty(len(matches.starts), np.intp)
        for length in np.unique(matches.lengths).tolist():
            is_own = matches.lengths == length
            starts = matches.starts[is_own]
            form_numbers = np.zeros(len(starts), np.intp)
            for step in range(length):
                longer = form_numbers * len(vocabulary) + tokens[starts + step]
                _, firsts, form_numbers = np.unique(longer, return_index=True, return_inverse=True)
            numbers[is_own] = len(forms) + form_numbers
            rows = tokens[starts[firsts, None] + np.arange(length)].tolist()
            forms += [" ".join(map(vocabulary.__getitem__, row)) for row in rows]
        return forms, numbers

    def tally(self, matches: Matches) -> Counter[str]:
        """How often each of the `forms` matched. Single words, the usual case, need no sorting."""
        is_word, vocabulary = matches.lengths == 1, self.corpus.vocabulary
        counts = np.bincount(self.corpus.tokens[matches.starts[is_word]])
        found = Counter({vocabulary[word]: int(counts[word]) for word in np.flatnonzero(counts)})
        phrases, numbers = self.forms(matches.where(~is_word))
        found.update(dict(zip(phrases, np.bincount(numbers).tolist(), strict=True)))
        return found

    def windows(
        self, matches: Matches, window: tuple[int, int]
    ) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each token, whether it is within (left, right) of a match, and whether in one.

        No token is both. A window ends with its sentence, but passes over marks and removed words.
        """
        searched = self._searched._replace(breaks=self._searched.breaks & SENTENCE)
        rows = np.ascontiguousarray(np.column_stack(matches))
        near, inside = _core.mark_windows(searched, rows, window)
        return near, inside

    def has_tag(self, pos: Sequence[str]) -> NDArray[np.bool_]:
        """For each token, whether it has one of these tags, which are given as for reading."""
        annotation = self.corpus.annotation
        if annotation is None or not annotation.has("tag"):
            raise ValueError(f"{self.name} has no part-of-speech tags")
        is_wanted = cache(lambda tag: bool(tag) and is_among(tag, pos))
        tags = zip(annotation.layers["tag"], annotation.layers["fine_tag"], strict=True)
        return np.array([any(map(is_wanted, both)) for both in tags], bool)[annotation.tokens]

    def resolve(self, conditions: Iterable[Condition]) -> dict[Condition, Types]:
        """The types that meet each condition, in rising order, from one pass over each layer."""
        conditions, new = list(conditions), dict[str, list[Condition]]()
        for condition in conditions:
            if condition not in self._resolved:
                layer = condition.layer if self.corpus.annotation else "word"
                new.setdefault(layer, []).append(condition)
        for name, resolved in new.items():
            columns = [self._fitting(words, resolved) for words in self._columns(name)]
            for condition, *found in zip(resolved, *columns, strict=True):
                self._resolved[condition] = reduce(np.union1d, found)
        return {condition: self._resolved[condition] for condition in conditions}

    def documents(self, positions: Positions) -> NDArray[np.intp]:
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

    def _matcher(self, queries: Sequence[Query], overlaps: bool) -> _core.Matcher:
        numbers: dict[Slot, int] = {}
        categories = [
            [
                [numbers.setdefault(slot, len(numbers)) for slot in phrase]
                for phrase in query.phrases
            ]
            for query in queries
        ]
        types = self.resolve(conditions_of(numbers))
        slots = [
            _union([reduce(_common, map(types.__getitem__, together)) for together in slot])
            for slot in numbers
        ]
        return _core.Matcher(len(self._columns("word")[0]), slots, categories, overlaps)

    def _columns(self, layer: str) -> list[Sequence[str]]:
        """Each type's value in a layer. A type has two tags."""
        annotation = self.corpus.annotation
        if annotation is None:
            return [self.corpus.vocabulary]
        if layer == "tag":
            return [
                list(map(str.casefold, annotation.layers[layer])) for layer in ("tag", "fine_tag")
            ]
        return [annotation.layers[layer]]

    def _fitting(self, words: Sequence[str], conditions: list[Condition]) -> list[Types]:
        with Workers("Searching", self._threads) as workers:
            bounds, found = _core.match_words(
                words, [condition.pattern for condition in conditions], workers
            )
        return [found[first:end] for first, end in pairwise(bounds.tolist())]


def _union(sets: list[Types]) -> Types:
    return sets[0] if len(sets) == 1 else np.unique(np.concatenate(sets))


def _common(first: Types, second: Types) -> Types:
    """The members of both, at a cost that the smaller decides: a word has few, a tag very many."""
    few, many = sorted((first, second), key=len)
    return few.compress(many.take(np.searchsorted(many, few), mode="clip") == few)
