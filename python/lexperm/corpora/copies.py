"""Finds documents that are word for word the same, and so are no independent evidence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import plural, some_of
from lexperm.corpora import spool

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus

#: Two people may well write the same few words, such as "Thank you, Mr. Speaker".
LEAST_TOKENS = 20
LEAST_WORDS = 10
_PROBES = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Group = list[tuple[int, int]]
"""The corpus and the document of each copy of one text, in order."""


def is_copy(corpus: Corpus) -> NDArray[np.bool_]:
    """For each document, whether it repeats an earlier one."""
    found = np.zeros(corpus.n_documents, bool)
    found[[document for group in _groups([corpus]) for _, document in group[1:]]] = True
    return found


def notes_on_copies(
    corpora: Sequence[Corpus], roles: Sequence[str], keep_copies: bool
) -> Iterator[str]:
    """Sentences that name the texts which one corpus repeats, and those which several share."""
    groups = _groups(corpora)
    outcome = "Every copy counts." if keep_copies else "A test by document counts each text once."
    for side, (corpus, role) in enumerate(zip(corpora, roles, strict=True)):
        by_side = ([document for of, document in group if of == side] for group in groups)
        if repeated := [documents for documents in by_side if len(documents) > 1]:
            names = (f"({some_of((corpus.names[i] for i in one), 12)})" for one in repeated)
            whose = f"The {role} corpus" if len(corpora) > 1 else "The corpus"
            yield (
                f"{whose} has {plural(len(repeated), 'text')} more than once, in "
                f"{sum(map(len, repeated)):,} documents: {some_of(names, 5)}. {outcome}"
            )
    if shared := [(group[0], group[-1]) for group in groups if group[0][0] != group[-1][0]]:
        where = "both corpora" if len(corpora) == 2 else "more than one corpus"
        pairs = (
            " and ".join(f"{corpora[side].names[at]} ({roles[side]})" for side, at in pair)
            for pair in shared
        )
        yield (
            f"The same text stands in {where}, and counts in each, in "
            f"{plural(len(shared), 'case')}: {some_of(pairs, 3)}."
        )


def _groups(corpora: Sequence[Corpus]) -> list[Group]:
    """The texts that occur more than once. Only those that agree in a few places are read whole."""
    prints = [_KNOWN.get(own) or _KNOWN.setdefault(own, _Prints.of(own)) for own in corpora]
    marks = np.concatenate([own.marks for own in prints])
    _, kinds, counts = np.unique(marks, return_inverse=True, return_counts=True)
    is_alike = np.split(counts[kinds] > 1, np.cumsum([len(own.marks) for own in prints]))
    groups: dict[bytes, Group] = {}
    for side, (corpus, own) in enumerate(zip(corpora, prints, strict=True)):
        alike = own.documents[is_alike[side]].tolist()
        own.digests.update(_digests(corpus, [one for one in alike if one not in own.digests]))
        for document in alike:
            if digest := own.digests[document]:
                groups.setdefault(digest, []).append((side, document))
    return [group for group in groups.values() if len(group) > 1]


@dataclass(frozen=True)
class _Prints:
    """What tells the documents of a corpus apart, if they are long enough to count as copies."""

    documents: NDArray[np.intp]
    marks: NDArray[np.uint64]
    """For each of them, a hash of its length and of a few of its words."""
    digests: dict[int, bytes | None]
    """The hashes of all their words, as far as they were needed."""

    @classmethod
    def of(cls, corpus: Corpus) -> _Prints:
        documents = np.flatnonzero(np.diff(corpus.offsets) >= LEAST_TOKENS)
        starts = corpus.offsets[documents]
        last = corpus.offsets[documents + 1] - starts - 1
        places = starts[:, None] + last[:, None] * np.arange(_PROBES) // (_PROBES - 1)
        words = _Hashes(corpus.vocabulary).of(spool.take(corpus.tokens, places.ravel()))
        marks = last.astype(np.uint64)
        for probe in words.reshape(places.shape).T:
            marks = marks * _MIXER + probe
        return cls(documents, marks, {})


_KNOWN = WeakKeyDictionary["Corpus", _Prints]()
"""The notes, the test and the methods paragraph all ask about the same corpora."""


def _digests(corpus: Corpus, documents: Sequence[int]) -> Iterator[tuple[int, bytes | None]]:
    """Each document with the hash of its words, or with None if too few of them differ."""
    hashes = _Hashes(corpus.vocabulary)
    for document in documents:
        digest, words = blake2b(), set[int]()
        for part in spool.in_turn(corpus.tokens[slice(*corpus.offsets[document : document + 2])]):
            digest.update(hashes.of(part).data)
            for tokens in (part[: LEAST_WORDS * LEAST_WORDS], part):
                words.update(tokens.tolist() if len(words) < LEAST_WORDS else ())
        yield document, digest.digest() if len(words) >= LEAST_WORDS else None


class _Hashes:
    """Numbers for words that are the same in any vocabulary, found as they are needed."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._vocabulary, self._hashes = vocabulary, np.zeros(len(vocabulary), np.int64)

    def of(self, tokens: NDArray[np.uint32]) -> NDArray[np.uint64]:
        found = self._hashes[tokens]
        if not found.all():
            new = np.unique(tokens[found == 0])
            self._hashes[new] = [hash(self._vocabulary[word]) for word in new.tolist()]
            found = self._hashes[tokens]
        return found.view(np.uint64)
