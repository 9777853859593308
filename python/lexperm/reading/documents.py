"""What every format is turned into before it is tokenized."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from lexperm._core import Cells, Passage
from lexperm.reading.columns import Column


@dataclass
class Text:
    """One document of running text, in blocks that may be cut anywhere and read only once."""

    name: str
    blocks: Iterable[str]
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Annotated:
    """One document that is already cut into sentences and tokens, which can be read only once."""

    name: str
    passages: Iterable[Passage]
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass
class DocumentRows:
    """Many documents, each named by `name` and its number."""

    name: str
    numbers: Sequence[int]
    texts: Sequence[str] | Cells
    table: dict[str, Column] | None = None


Section = Text | Annotated | DocumentRows
