"""What a query finds in all the corpora of an analysis, and why it may find less than was meant."""

from collections import Counter
from collections.abc import Sequence

from lexperm._base.wording import plural, some_of
from lexperm.corpora.queries.index import Index
from lexperm.corpora.queries.query import Query, conditions_of
from lexperm.corpora.queries.syntax import parse_query
from lexperm.reading.tags import list_tags


def count_forms(queries: Sequence[Query], indexes: Sequence[Index]) -> list[Counter[str]]:
    """For each query, the words or phrases that it matches in these corpora, and how often."""
    totals = [Counter[str]() for _ in queries]
    for index in indexes:
        for total, matches in zip(totals, index.find(queries), strict=True):
            total.update(index.tally(matches))
    return totals


def whole_words(queries: Sequence[Query], indexes: Sequence[Index]) -> list[list[str]]:
    """For each query, the words or phrases that it stands for, most frequent first.

    These name rows of a table, so a query that matches only some tokens of a word is refused.
    """
    found = count_forms(queries, indexes)
    for query, counts in zip(queries, found, strict=True):
        if {condition.layer for condition in conditions_of(query.slots)} <= {"counted", "word"}:
            continue
        in_all = count_forms([parse_query(word, indexes) for word in counts], indexes)
        for (word, count), total in zip(counts.items(), in_all, strict=True):
            if count < total[word]:
                raise ValueError(
                    f"{query.text!r} matches only {count:,} of the {total[word]:,} occurrences of "
                    f"{word!r}, but whole words are tested here; read the corpora with a layer "
                    "that tells them apart, such as 'form_tag' or 'lemma_tag'"
                )
    return [sorted(counts, key=lambda word: (-counts[word], word)) for counts in found]


def notes_on_misses(query: Query, indexes: Sequence[Index]) -> list[str]:
    """Sentences on the parts of a query that fit nothing, and on documents that it cannot see."""
    conditions = conditions_of(query.slots)
    found = [index.resolve(conditions) for index in indexes]
    absent = [
        condition for condition in conditions if not any(len(types[condition]) for types in found)
    ]
    annotations = [index.corpus.annotation for index in indexes if index.corpus.annotation]
    notes = []
    if words := [f"“{condition.written}”" for condition in absent if condition.layer != "tag"]:
        notes.append(f"No word fits {some_of(words)}.")
    if tags := [f"“{condition.written}”" for condition in absent if condition.layer == "tag"]:
        seen = {tag for annotation in annotations for tag in annotation.tags}
        notes.append(f"No tag of the corpus fits {some_of(tags)}; {list_tags(seen)}.")
    for layer in sorted({condition.layer for condition in conditions}):
        if names := sorted(
            {name for annotation in annotations for name in annotation.lacking.get(layer, ())}
        ):
            documents = plural(len(names), "document")
            notes.append(f"There are no {layer}s in {documents}: {some_of(names)}.")
    return notes
