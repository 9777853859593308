"""Turns the corpora and paths that an analysis is given into comparable corpora."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np

from lexperm import _core
from lexperm._base.wording import left_out, plural
from lexperm.corpora.copies import notes_on_copies
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import ROLES, distinct_names, roles, told_apart, with_names
from lexperm.corpora.scan import Scan, read_each, scan
from lexperm.corpora.word_list import WordList
from lexperm.reading.columns import is_frame
from lexperm.reading.files.listing import Source

_SAMPLE = 1 << 20
"""The tokens that suffice to tell a word list from a text."""


def as_corpus(source: Corpus | Scan | Source, *, threads: int | None = None) -> Corpus:
    """A corpus as it is, or the one at a path."""
    (named,) = named_all([source], threads)
    return named.read(threads) if isinstance(named, Scan) else named


def named_all(
    sources: Sequence[Corpus | Scan | Source], threads: int | None
) -> list[Corpus | Scan]:
    """The sources, with each path listed. It takes the tokenizer of the first that has one."""
    check_has_texts(sources)
    like = next((given.tokenizer for given in sources if isinstance(given, Corpus | Scan)), None)
    return [
        source
        if isinstance(source, Corpus | Scan)
        else (Corpus.read if is_frame(source) else scan)(source, tokenizer=like, threads=threads)
        for source in sources
    ]


def check_comparable(*corpora: Corpus | Scan) -> None:
    """Refuse corpora that were tokenized differently, and name the difference."""
    for number, other in enumerate(corpora[1:], 2):
        first = corpora[0]
        if differences := first.tokenizer.differences(other.tokenizer):
            origins = {first.tokenizer.origin, other.tokenizer.origin}
            is_mixed = len(origins) > 1 and "given" not in origins
            advice = "the layer 'text'" if is_mixed else "the same settings"
            raise ValueError(
                f"{first.name or 'corpus 1'} and {other.name or f'corpus {number}'} were tokenized "
                f"differently: {'; '.join(differences)}. Read both with {advice}"
            )


def read_pair(
    target: Corpus | Source, reference: Corpus | Source, threads: int | None
) -> tuple[Corpus, Corpus]:
    """Two comparable corpora. A path is read with the other corpus's tokenizer."""
    first, second = read_all([target, reference], threads)
    return first, second


def read_all(
    sources: Sequence[Corpus | Scan | Source],
    threads: int | None,
    read: Callable[[Scan, int | None], Corpus] = Scan.read,
) -> list[Corpus]:
    """Comparable corpora, from any sources."""
    named = named_all(sources, threads)
    made = iter(read_each([given for given in named if isinstance(given, Scan)], read, threads))
    corpora = [next(made) if isinstance(given, Scan) else given for given in named]
    for role, corpus in zip(roles(corpora), corpora, strict=True):
        check_has_tokens(role, corpus.name, corpus.n_tokens)
    check_comparable(*corpora)
    return told_apart(corpora)


def read_groups(corpora: Any, by: str | None, threads: int | None, least: int) -> list[Corpus]:
    """The corpora of a list or a dict, or the parts of one split `by`, with names that differ."""
    if by is not None:
        if isinstance(corpora, Mapping) or (
            isinstance(corpora, Sequence) and any(isinstance(group, Corpus) for group in corpora)
        ):
            raise ValueError("by= splits one corpus, not several")
        corpora = as_corpus(corpora, threads=threads).split(by)
    elif isinstance(corpora, Corpus | str | PathLike):
        raise ValueError("give a list of corpora, or one corpus and a column to split it by=")
    sources = list(corpora.values() if isinstance(corpora, Mapping) else corpora)
    if len(sources) < least:
        needed = "three" if least == 3 else "two"
        advice = "; compare takes two" * (len(sources) == 2)
        raise ValueError(f"there must be {needed} or more groups, not {len(sources)}{advice}")
    groups = read_all(sources, threads)
    if isinstance(corpora, Mapping):
        return with_names(groups, distinct_names(list(map(str, corpora))))
    return with_names(groups, distinct_names([group.name for group in groups]))


def check_has_texts(sources: Sequence[object]) -> None:
    if any(isinstance(source, WordList) for source in sources):
        raise ValueError("this analysis needs the texts, and a word list has none")


def notes_on(corpora: Sequence[Corpus], keep_copies: bool = False) -> list[str]:
    """What reading left out or guessed, and which texts are there twice."""
    notes = list(dict.fromkeys(note for corpus in corpora for note in corpus.notes))
    notes += on_empty(sum(int((np.diff(c.offsets) == 0).sum()) for c in corpora), "document")
    notes += notes_on_copies(corpora, roles(corpora), keep_copies)
    return notes + [
        f"{corpus.name or 'A corpus'} was read as running text, but has a number or a removed word "
        "beside nearly every word. If it is a word list, use WordList.read or --word-list."
        for corpus in corpora
        if corpus.n_documents == 1 and (corpus.gaps[:_SAMPLE] & _core.REMOVED != 0).mean() > 0.9
    ]


def on_empty(number: int, noun: str) -> list[str]:
    return [left_out(plural(number, f"empty {noun}"))] if number else []


def check_has_tokens(role: str, name: str, tokens: int) -> None:
    if not tokens:
        name = f"{name} " if name and role in ROLES else ""
        raise ValueError(f"the {role} corpus {name}is empty: it has no words")
