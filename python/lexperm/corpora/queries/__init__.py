"""The one query language, which serves wherever a word is asked for.

`syntax` turns a user's text into a `Query`, and asks `lexicon` what its words mean in the corpora.
An `Index` of one corpus then finds or counts the matches of many queries in one pass.
"""

from lexperm.corpora.queries.findings import count_forms, notes_on_misses, whole_words
from lexperm.corpora.queries.index import Index, Matches, Positions
from lexperm.corpora.queries.lexicon import UncountedError
from lexperm.corpora.queries.query import Query
from lexperm.corpora.queries.search import Search
from lexperm.corpora.queries.syntax import parse_query

__all__ = [
    "Index", "Matches", "Positions", "Query", "Search", "UncountedError", "count_forms",
    "notes_on_misses", "parse_query", "whole_words",
]  # fmt: skip
