"""Looks the same words up in all the corpora of an analysis."""

from collections.abc import Sequence
from copy import copy
from typing import Self

from lexperm.corpora.queries.index import Index, Matches
from lexperm.corpora.queries.query import Query
from lexperm.corpora.queries.syntax import parse_query


class Search:
    """Finds what a user asks for. An analysis whose rows are not plain words has its own."""

    def __init__(self, indexes: Sequence[Index]) -> None:
        self.indexes = indexes

    def across_punctuation(self) -> Self:
        """The same search, in which a phrase may run on across the marks within a sentence."""
        wider = copy(self)
        wider.indexes = list(map(copy, self.indexes))
        for index in wider.indexes:
            index.cross_punctuation()
        return wider

    def query(self, text: str) -> Query:
        """What a query, or the name of a row, stands for."""
        return parse_query(text, self.indexes)

    def find(self, queries: Sequence[Query]) -> list[list[Matches]]:
        """For each corpus, the matches of each query."""
        return [index.find(queries) for index in self.indexes]
