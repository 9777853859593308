"""From the word that a user names to a search of the corpora, or to the rows of a result."""

from __future__ import annotations

from numbers import Integral
from typing import TYPE_CHECKING

from lexperm._base.checks import whole_number
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import (
    Index,
    Search,
    parse_query,
    whole_words,
)
from lexperm.corpora.sources import as_corpus
from lexperm.results.result import Result
from lexperm.results.words import WordResult

if TYPE_CHECKING:
    from lexperm.reading.files.listing import Source


def search_of(source: Result | Corpus | Source) -> Search:
    """A search of one corpus, or of all those of a result."""
    if not isinstance(source, Result):
        corpus = as_corpus(source)
        return Search([Index(corpus, corpus.name or "the corpus")])
    if isinstance(source, WordResult) and source.indexes():
        return source.search()
    if source.sources and all(isinstance(corpus, Corpus) for corpus in source.sources):
        raise ValueError(
            "this result has no lines of its own; look the word up in one of its corpora"
        )
    raise ValueError("this result holds only counts; read the corpus, and look the word up there")


def word_of(source: object, word: str | int) -> str:
    """The word that was given, or the one in a comparison's row with this number."""
    if isinstance(source, WordResult) and isinstance(word, Integral):
        return str(source.columns["word"][whole_number("the row", word, 0, len(source) - 1)])
    if not isinstance(word, str) or not word.strip():
        raise ValueError(f"the word to look for must be some text, not {word!r}")
    return word


def rows_of(result: WordResult, word: str | int) -> list[int]:
    """The rows of the words that a query matches, or the row with this number."""
    word, searched = word_of(result, word), result.indexes()
    matched = {word}
    if searched and not result.options.features:
        matched = set(whole_words([parse_query(word, searched)], searched)[0])
    rows = [row for row, tested in enumerate(result.columns["word"]) if tested in matched]
    if not rows:
        raise ValueError(f"{word!r} is not among the {result.noun}s that were tested")
    return rows
