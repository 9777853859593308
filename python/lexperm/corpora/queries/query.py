"""What a query asks for, once its text is read: some phrases, each of a fixed number of slots."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

#: The layers of an `Annotation`. Here "tag" is either of a token's two tags.
Layer = Literal["counted", "word", "form", "lemma", "tag"]
#: A regular expression, or wildcards of which one must fit. These have `?`, `*` and `\` to escape.
Pattern = str | tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Condition:
    """What one layer of a token must be."""

    layer: Layer
    pattern: Pattern
    #: The part of the query that asks for it.
    written: str = field(compare=False)


#: One token, which must meet all the conditions of any one of these alternatives.
Slot = tuple[tuple[Condition, ...], ...]
Phrase = tuple[Slot, ...]


@dataclass(frozen=True)
class Query:
    """Phrases, any of which is a match. Make one with `parse_query`."""

    text: str
    phrases: tuple[Phrase, ...]
    #: Its parts that look like wildcards or alternatives, but are words of the corpus.
    as_they_stand: tuple[str, ...] = ()

    @classmethod
    def any_of(cls, name: str, queries: Iterable[Query]) -> Query:
        """A category, which matches once wherever one or more of its queries do."""
        queries = list(queries)
        phrases = tuple(phrase for query in queries for phrase in query.phrases)
        return cls(name, phrases, tuple(word for query in queries for word in query.as_they_stand))

    @property
    def notes(self) -> list[str]:
        """Sentences on how it was read, where its author may have meant something else."""
        return [
            f"“{word}” was taken as it stands, because the corpus has such a word. Write "
            f"“({word})” to have it read as a query."
            for word in dict.fromkeys(self.as_they_stand)
        ]

    @property
    def slots(self) -> list[Slot]:
        """Its distinct slots."""
        return list(dict.fromkeys(slot for phrase in self.phrases for slot in phrase))


def conditions_of(slots: Iterable[Slot]) -> list[Condition]:
    """The distinct conditions of some slots."""
    return list(dict.fromkeys(one for slot in slots for together in slot for one in together))


def escape(text: str) -> str:
    """The wildcard that only this text fits."""
    return text.replace("\\", "\\\\").replace("*", "\\*").replace("?", "\\?")
