from collections.abc import Iterator, Sequence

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

class Texts:
    """Texts that the core holds."""

    def __init__(self, strings: Iterator[str | bytes], bytes: int) -> None:
        """Take the next strings, until they have so many bytes."""
    def __len__(self) -> int: ...

class Screen:
    """Patterns for the signs of other formats, in a text's first `head` characters or anywhere."""

    def __init__(
        self, head: int, in_first_line: list[str], in_head: list[str], anywhere: list[str]
    ) -> None: ...

class Loader:
    """Reads files of UTF-8 that the screen clears, and that unpack to at most so many bytes."""

    def __init__(self, screen: Screen, most_bytes: int) -> None: ...
    def load(
        self, files: list[tuple[str, int, bool]], workers: Workers
    ) -> list[tuple[int, Texts | None]]:
        """From each file's path, its size and whether gzip packed it, to runs of so many files."""

def statuses(paths: list[str], workers: Workers) -> list[tuple[int, int, int, int] | None]:
    """Each regular file's size, nanosecond of change, device and number, where all are known."""

def is_prose(head: str) -> bool:
    """Whether the end of a text's head looks like prose or verse."""

def unify_lines(utf8: bytes) -> bytes:
    """Lines with a line feed for each end, and no byte-order mark at their start."""

def part_ends(utf8: bytes, length: int, whole_lines: bool) -> list[int]:
    """Where each part of at most so many bytes ends."""

class Encoder:
    """Takes documents part by part, and hands out numbered tokens batch by batch."""

    def __init__(self, rules: Rules, garbled: Garbled | None = None) -> None: ...
    def add_text(self, part: bytes) -> None: ...
    def add_documents(self, texts: Texts, length: int) -> None:
        """Add each text in parts of at most so many bytes, and end its document."""
    def add_tokens(self, tokens: Sequence[str], gaps: bytes | None = None) -> None: ...
    def add_aligned(self, text: str, tokens: Sequence[str]) -> None:
        """Add tokens as they are, with the gaps that the text shows between them."""
    def end_document(self) -> None: ...
    def waiting(self) -> int:
        """About how many tokens and document ends were added and not yet encoded."""
    def expect(self, bytes: int) -> None:
        """Make room in the next batch for the tokens of so much text."""
    def encode(self, most: int, workers: Workers) -> None:
        """Tokenize the text that was added, or about so many tokens of it."""
    def new_forms(self) -> list[str]: ...
    def rewrite(self, words: Sequence[str | None], workers: Workers) -> None:
        """Say what to count for each new form, after every `encode` or never."""
    def take_seen(self) -> tuple[tuple[int, str] | None, list[int]]:
        """The first garbled text with its document, and the documents with many broken words."""
    def take(self) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.int64]]:
        """The tokens, gaps and document ends since the last call."""
    def n_words(self) -> int: ...
    def n_documents(self) -> int:
        """How many have been encoded to their end."""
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
