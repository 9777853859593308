from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.text.tokenizer import Tokenizer

SENTENCE: int
REMOVED: int
PUNCTUATION: int

class Rules:
    """What a token is, before stop words and lemmas."""

    def __init__(self, settings: Tokenizer) -> None: ...
    def words(self, text: str) -> list[str]: ...
    def spans(self, text: str) -> NDArray[np.int64]:
        """The first character of each token and the one after its last."""
    def spell(self, word: str) -> str:
        """The word in the normal form and case of tokens."""
    def gap_if_dropped(self, form: str) -> int | None:
        """None if such a token counts, or else the gap bits that it leaves behind."""

class Garbled:
    """A pattern for the words that `Encoder.take_seen` is to report."""

    def __init__(self, pattern: str) -> None: ...

class Encoder:
    """Takes documents part by part, and hands out numbered tokens batch by batch."""

    def __init__(self, rules: Rules, garbled: Garbled | None = None) -> None: ...
    def add_text(self, utf8: bytes) -> None: ...
    def add_documents(self, texts: Sequence[str]) -> None:
        """Add each text and end its document."""
    def add_tokens(self, tokens: Sequence[str], gaps: bytes | None = None) -> None: ...
    def add_aligned(self, text: str, tokens: Sequence[str]) -> None:
        """Add tokens as they are, with the gaps that the text shows between them."""
    def end_document(self) -> None: ...
    def waiting(self) -> int:
        """About how many tokens and document ends the next batch holds so far."""
    def encode(self, workers: Workers) -> None:
        """Tokenize the text that was added, as `new_forms` and `take` need."""
    def new_forms(self) -> list[str]: ...
    def rewrite(self, words: Sequence[str | None]) -> None:
        """Say what to count for each new form, before every `take` or never."""
    def take_seen(self) -> tuple[tuple[int, str] | None, list[int]]:
        """The first garbled text with its document, and the documents with many broken words.

        Documents are numbered from the first that the next `take` gives.
        """
    def take(self) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.int64]]:
        """The tokens, gaps and document ends since the last call."""
    def n_words(self) -> int: ...
    def vocabulary(self) -> list[str]: ...
    def forget_pieces(self) -> None:
        """Free the cache of tokenized pieces."""

class Vocabulary:
    """Numbers distinct words in the order of their first appearance."""

    def number(self, words: list[str]) -> NDArray[np.uint32]: ...

def align(text: str, tokens: Sequence[str]) -> NDArray[np.int64]:
    """The span of each token in the text, empty where the text does not show it."""

def word_list(
    tokens: NDArray[np.uint32], offsets: NDArray[np.int64], vocabulary: Sequence[str]
) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The words that occur, their counts and their ranges, most frequent first."""
