"""What every format is turned into before it is tokenized."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lexperm.reading.columns import SeriesByName


@dataclass
class Text:
    """One document of running text, in blocks that may be cut anywhere and read only once."""

    name: str
    blocks: Iterable[str]
    fields: Mapping[str, str] = field(default_factory=dict)


class Word(NamedTuple):
    """A token of an annotation. Missing values are empty."""

    form: str
    lemma: str
    tag: str
    #: The language's own tag, where `tag` is a universal one.
    fine_tag: str
    #: The token as the running text shows it, with any space that follows. The later parts of a
    #: contraction such as French "du" have none, and share the first part's.
    surface: str


@dataclass
class Annotated:
    """One document that is already cut into sentences and tokens, which can be read only once."""

    name: str
    sentences: Iterable[list[Word]]
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass
class DocumentRows:
    """Many documents, each named by `name` and its number."""

    name: str
    numbers: Sequence[int]
    texts: Sequence[str]
    table: SeriesByName | None = None


Section = Text | Annotated | DocumentRows
