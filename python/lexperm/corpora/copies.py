"""Finds documents that are word for word the same, and so are no independent evidence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import plural, some_of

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
            yield (
                f"The {role} corpus has {plural(len(repeated), 'text')} more than once, in "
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
    documents = [np.flatnonzero(np.diff(corpus.offsets) >= LEAST_TOKENS) for corpus in corpora]
    marks = np.concatenate(list(map(_marks, corpora, documents)))
    _, kinds, counts = np.unique(marks, return_inverse=True, return_counts=True)
    sides = np.repeat(range(len(corpora)), list(map(len, documents)))
    places = np.column_stack([sides, np.concatenate(documents)])
    groups: dict[bytes, Group] = {}
    for side, document in places[counts[kinds] > 1].tolist():
        corpus = corpora[side]
        tokens = corpus.tokens[corpus.offsets[document] : corpus.offsets[document + 1]].tolist()
        if len(set(tokens)) >= LEAST_WORDS:
            text = "\0".join(map(corpus.vocabulary.__getitem__, tokens))
            groups.setdefault(blake2b(text.encode()).digest(), []).append((side, document))
    return [group for group in groups.values() if len(group) > 1]


def _marks(corpus: Corpus, documents: NDArray[np.intp]) -> NDArray[np.uint64]:
    """For each document, a hash of its length and of a few of its words."""
    starts = corpus.offsets[documents]
    last = corpus.offsets[documents + 1] - starts - 1
    probes = [corpus.tokens[starts + last * probe // (_PROBES - 1)] for probe in range(_PROBES)]
    used = np.flatnonzero(np.bincount(np.concatenate(probes)))
    hashes = np.zeros(len(corpus.vocabulary), np.int64)
    hashes[used] = [hash(corpus.vocabulary[word]) for word in used.tolist()]
    marks = last.astype(np.uint64)
    for words in probes:
        marks = marks * _MIXER + hashes[words].view(np.uint64)
    return marks
