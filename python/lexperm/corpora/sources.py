"""Turns the corpora and paths that an analysis is given into comparable corpora."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lexperm.corpora.corpus import Corpus, as_corpus, check_comparable
from lexperm.corpora.word_list import WordList
from lexperm.counting.units import ROLES, roles

if TYPE_CHECKING:
    from lexperm.reading.files.listing import Source


def read_pair(
    target: Corpus | Source, reference: Corpus | Source, threads: int | None
) -> tuple[Corpus, Corpus]:
    """Two comparable corpora. A path is read with the other corpus's tokenizer."""
    first, second = read_all([target, reference], threads)
    return first, second


def read_all(sources: Sequence[Corpus | Source], threads: int | None) -> list[Corpus]:
    """Comparable corpora. A path is read with the tokenizer of the first that is already read."""
    if any(isinstance(source, WordList) for source in sources):
        raise ValueError("this analysis needs the texts, and a word list has none")
    like = next((given for given in sources if isinstance(given, Corpus)), None)
    corpora = [as_corpus(source, like=like, threads=threads) for source in sources]
    for role, corpus in zip(roles(corpora), corpora, strict=True):
        check_has_tokens(role, corpus.name, corpus.n_tokens)
    check_comparable(*corpora)
    return corpora


def check_has_tokens(role: str, name: str, tokens: int) -> None:
    if not tokens:
        name = f"{name} " if name and role in ROLES else ""
        raise ValueError(f"the {role} corpus {name}is empty: it has no words")
