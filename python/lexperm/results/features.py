"""Which words make up a result's features, and what its summary and methods say of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from lexperm._base.wording import listing, plural, some_of
from lexperm.corpora.naming import ROLES
from lexperm.corpora.queries import Search
from lexperm.results.display import Display, all_rows
from lexperm.results.fields import of_texts

if TYPE_CHECKING:
    import polars as pl

_SHOWN = 8
_MOST_SPELLED_OUT = 60
"""The most entries that a methods paragraph lists."""


def count_words(search: Search, name: str) -> list[Counter[str]]:
    """For each corpus, the words or phrases that a feature matched, and how often."""
    found = search.find([search.query(name)])
    return [index.tally(matches) for index, (matches,) in zip(search.indexes, found, strict=True)]


def word_table(search: Search, names: Sequence[str]) -> pl.DataFrame:
    """A row for each word of each feature, with its count in each corpus."""
    import polars as pl

    corpora = ROLES if len(search.indexes) == 2 else [index.name for index in search.indexes]
    headings, rows = [f"count_{name}" for name in corpora] if len(corpora) > 1 else ["count"], []
    for name in names:
        sides = count_words(search, name)
        rows += [(name, word, *(counted[word] for counted in sides)) for word, _ in _ranked(sides)]
    schema = {"feature": pl.String, "word": pl.String} | dict.fromkeys(headings, pl.Int64)
    return pl.DataFrame(rows, schema, orient="row")


def leading_words(sides: Sequence[Counter[str]], most: int = _SHOWN) -> str:
    """Such as "perhaps 120, maybe 31 and 4 more"."""
    return some_of((f"{word} {count:,}" for word, count in _ranked(sides)), most)


def make_up(search: Search, names: Sequence[str], noun: str) -> list[Display]:
    """A table of those features that are more than the word that names them, if there are any."""
    found = {}
    for name in names:
        sides = count_words(search, name)
        if {word.casefold() for counted in sides for word in counted} != {name.casefold()}:
            found[name] = leading_words(sides)
    fields = [
        of_texts(noun.capitalize(), list(found)),
        of_texts(
            "Commonest matches, with their counts in all texts", [*found.values()], wraps=True
        ),
    ]
    return [Display(f"What each {noun} matched", fields, all_rows(len(found)))] if found else []


def definitions(categories: Mapping[str, Sequence[str]], noun: str) -> Iterator[str]:
    """The methods paragraph's account of what was looked for."""
    if (entries := sum(map(len, categories.values()))) > _MOST_SPELLED_OUT:
        yield (
            f"The {plural(len(categories), noun)} had {entries:,} entries in all, which the "
            "saved settings list."
        )
        return
    spelled = (
        f"“{name}”"
        if list(entries) == [name]
        else f"{name} ({', '.join(f'“{e}”' for e in entries)})"
        for name, entries in categories.items()
    )
    yield f"The {noun}{'s were' if len(categories) > 1 else ' was'} {listing(spelled)}."


def _ranked(sides: Sequence[Counter[str]]) -> list[tuple[str, int]]:
    return sorted(sum(sides, Counter[str]()).items(), key=lambda pair: (-pair[1], pair[0]))
