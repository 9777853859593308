from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm._core.text import Encoder, Garbled, Rules
from lexperm.reading.layers import Questions

DEEPEST_XML: int

class Passage:
    """Consecutive words of one document, with their lemmas and tags and the ends of sentences."""

    def __init__(self, sentence: Sequence[tuple[str, str, str, str, str]]) -> None:
        """A word is its form, lemma, tag and fine tag, and its text with any space after it."""
    def running_text(self) -> str:
        """Each sentence as it was written, with a blank line after it."""

class Parser:
    """Reads one file. Elements to leave out are given in lower case."""

    @staticmethod
    def tagged(columns: Sequence[str]) -> Parser: ...
    @staticmethod
    def bracketed() -> Parser: ...
    @staticmethod
    def conllu() -> Parser: ...
    @staticmethod
    def vertical(
        given: Sequence[str],
        usual: Sequence[Sequence[str]],
        dropped: Sequence[str],
        unescape: Callable[[str], str],
    ) -> Parser:
        """Unless columns are given or declared, they are `usual[has_tabs]`."""
    @staticmethod
    def xml(dropped: Sequence[str], meaning: Callable[[str], str | None]) -> Parser:
        """Its text starts at the root. It stops after that, or at whatever it cannot vouch for."""
    @staticmethod
    def html(dropped: Sequence[str]) -> Parser:
        """It takes no text, but only the tags and data that another parser finds."""
    def add_text(self, text: str | bytes) -> None: ...
    def end_text(self) -> None: ...
    def take(self) -> list[Passage | tuple[str, int, Any]]:
        """The events since the last call. One that is no passage has a kind, a line and details."""
    def rest(self) -> tuple[str | None, int, str] | None:
        """If it has stopped in XML: the open tags (None after the root), lines read, text left."""
    def depth(self) -> int: ...
    def start(self, tag: str, attributes: Mapping[str, str]) -> None: ...
    def data(self, text: str) -> None: ...
    def end(self, tag: str, /) -> None: ...
    def close(self) -> None: ...

def parse(parsers: Sequence[Parser], layers: Layers | None, workers: Workers) -> None:
    """Let each read the text that it has. With `layers`, no others may get their passages."""

def tagged_tokens(line: str) -> list[str]:
    """What should be tagged in a line: no speaker, element, bracket or Treebank's notice."""

def tagged_parts(token: str, width: int) -> list[str] | None:
    """So many parts of a token, between marks of one kind."""

def is_vertical_row(line: str) -> bool:
    """Whether a line without white space around it is a row of cells."""

class Layers:
    """Decides once for each distinct analysis what counts. It either adds or locates."""

    def __init__(self, layer: str, rules: Rules, garbled: Garbled | None) -> None: ...
    def add(self, passage: Passage, questions: Questions, encoder: Encoder) -> None: ...
    def end_document(self) -> tuple[bool, bool, bool]:
        """Whether the document had words, lemmas and tags."""
    def take(self) -> NDArray[np.uint32]:
        """The place in `columns` of each token since the last call."""
    def locate(
        self, passages: Sequence[Passage], questions: Questions
    ) -> tuple[str, NDArray[np.int64]]: ...
    def columns(self) -> list[list[str]]: ...
    def tags(self) -> list[list[str]]:
        """All tags, the wanted ones of numbers that were left out, and those of marks."""
