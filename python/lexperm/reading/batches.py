"""Tokenizes documents into batches of bounded size, over one growing vocabulary."""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeGuard

from lexperm import _core
from lexperm._base.checks import check_threads
from lexperm._base.workers import Workers
from lexperm.reading.documents import Annotated, DocumentRows, Section, Text
from lexperm.reading.files.file import File, Opener
from lexperm.reading.files.input import Input
from lexperm.reading.formats.registry import sections
from lexperm.reading.garbled import check_words, signs
from lexperm.reading.layers import Layers, running_text
from lexperm.reading.metadata.catalog import Catalog, Entry
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading
from lexperm.reading.parts import PART_LENGTH, parts
from lexperm.text.tokenizer import Origin, Tokenizer, check_tokens

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BATCH_TOKENS = 1 << 20
_ROWS_AT_ONCE = 256
_SHORT_TEXT = 1 << 12
_HYPHENATED = (
    "Words that a hyphen breaks at the end of a line count as two, unless the option "
    "join_hyphens (--join-hyphens) joins them. There are many in"
)


@dataclass(frozen=True)
class Batch:
    """Consecutive tokens of a corpus. A long document runs through several batches."""

    tokens: NDArray[np.uint32]
    gaps: NDArray[np.uint8]
    #: For each document that ends here, how many of this batch's tokens precede its end.
    ends: NDArray[np.int64]
    #: The documents that were begun since the last batch.
    entries: list[Entry]
    #: The size of the vocabulary so far.
    n_words: int
    #: The share of the input that has been read, if that is known.
    done: float | None
    #: For each token of an annotation, its index in `Layers.analyses`.
    analyses: array[int]


class Reader:
    """One pass over a corpus. Its memory grows with the vocabulary, and not with the text."""

    def __init__(self, tokenizer: Tokenizer, threads: int | None = None) -> None:
        self.notes = Notes()
        self.layers = Layers(tokenizer)
        self._tokenizer = tokenizer
        self._workers = Workers(None, check_threads(threads))
        self._encoder = _core.Encoder(tokenizer.rules, None if tokenizer.keep_garbled else signs())
        self._origins: set[Origin] = set()
        self._entries: list[Entry] = []
        #: The entries with documents in the next batch, and how many of the first's came before.
        self._open: deque[Entry] = deque()
        self._n_ended = 0
        self._analyses = array("I")

    def read_files(self, files: Sequence[File], reading: Reading) -> Iterator[Batch]:
        """The batches of these files."""
        total, finished = sum(file.size for file in files), 0
        with Opener() as opener:
            for file in opener.reading_ahead(files):
                for index, section in enumerate(sections(Input(file, reading, opener, self.notes))):
                    for _ in self._add(section, Entry.of(section, file, index)):
                        if self._is_full():
                            yield self._take(min(1, (finished + opener.position) / (total or 1)))
                finished += file.size
        yield self._take(1)

    def read_sections(self, held: Iterable[Section]) -> Iterator[Batch]:
        """The batches of documents that stay in memory."""
        for section in held:
            for _ in self._add(section, Entry.of(section, section)):
                if self._is_full():
                    yield self._take(None)
        yield self._take(1)

    def read_tokens(self, documents: Iterable[Iterable[str]]) -> Iterator[Batch]:
        """The batches of documents that are lists of tokens."""
        self._origins.add("given")
        count = 0
        for count, tokens in enumerate(documents, 1):
            self._encoder.add_tokens(check_tokens(tokens, f"document {count - 1} is or has"))
            self._encoder.end_document()
            if self._is_full():
                yield self._take(None)
        self._entries.append(Entry("", range(count)))
        yield self._take(1)

    def vocabulary(self) -> list[str]:
        """The word for each number, once the reading is over."""
        self._encoder.forget_pieces()
        return self._encoder.vocabulary()

    def tokenizer(self) -> Tokenizer:
        """The settings, with the origin of the tokens that were read."""
        origin: Origin = "both" if len(self._origins) > 1 else next(iter(self._origins), "text")
        is_same = origin == self._tokenizer.origin
        return self._tokenizer if is_same else replace(self._tokenizer, origin=origin)

    def _is_full(self) -> bool:
        return self._encoder.waiting() >= BATCH_TOKENS

    def _take(self, done: float | None) -> Batch:
        self._encoder.encode(self._workers)
        self._open.extend(self._entries)
        self._report_seen()
        if self._tokenizer.rewrites and not self.layers.are_rewritten:
            self._encoder.rewrite(list(map(self._tokenizer.rewrite, self._encoder.new_forms())))
        entries, self._entries = self._entries, []
        analyses, self._analyses = self._analyses, array("I")
        batch = Batch(*self._encoder.take(), entries, self._encoder.n_words(), done, analyses)
        self._n_ended += len(batch.ends)
        while self._open and len(self._open[0]) <= self._n_ended:
            self._n_ended -= len(self._open.popleft())
        return batch

    def _report_seen(self) -> None:
        garbled, hyphenated = self._encoder.take_seen()
        if garbled is None and not hyphenated:
            return
        catalog = Catalog(list(self._open), Reading(), None)
        if garbled is not None:
            check_words(garbled[1], catalog.names[self._n_ended + garbled[0]])
        names = (catalog.find(self._n_ended + document)[0].name for document in hyphenated)
        for name in dict.fromkeys(names):
            self.notes.add(_HYPHENATED, name or "the texts")

    def _add(self, section: Section, entry: Entry) -> Iterator[None]:
        """Add a section, and pause after each short step."""
        self._entries.append(entry)
        if isinstance(section, Annotated):
            if self._tokenizer.layer != "text":
                self._origins.add("annotation")
                yield from self._add_annotated(section)
                return
            section = Text(section.name, running_text(section.sentences))
        self.layers.refuse_without_annotation(section.name)
        self._origins.add("text")
        if isinstance(section, DocumentRows):
            yield from self._add_rows(section)
        elif self._is_one_part(section.blocks):
            self._encoder.add_documents(section.blocks)
            yield
        else:
            yield from self._add_text(section.blocks, section.name)

    def _is_one_part(self, blocks: Iterable[str]) -> TypeGuard[list[str]]:
        """A short document needs no cutting, which saves much where files are many."""
        is_short = isinstance(blocks, list) and len(blocks) == 1 and len(blocks[0]) <= _SHORT_TEXT
        return is_short and self._tokenizer.tokenizer is None

    def _add_annotated(self, document: Annotated) -> Iterator[None]:
        for chosen in self.layers.choose(document):
            self._encoder.add_tokens(chosen.words, bytes(chosen.gaps))
            self._analyses.extend(chosen.analyses)
            yield
        self._encoder.end_document()

    def _add_rows(self, rows: DocumentRows) -> Iterator[None]:
        texts = rows.texts
        for start in range(0, len(texts), _ROWS_AT_ONCE):
            some = texts[start : start + _ROWS_AT_ONCE]
            if self._tokenizer.tokenizer is None and sum(map(len, some)) <= PART_LENGTH:
                self._encoder.add_documents(some)
                yield
            else:
                for text in some:
                    yield from self._add_text([text], rows.name)

    def _add_text(self, blocks: Iterable[str], name: str) -> Iterator[None]:
        if self._tokenizer.tokenizer is None:
            for part in parts(blocks, whole_lines=self._tokenizer.token_pattern is not None):
                self._encoder.add_text(part)
                yield
        else:
            text = "".join(blocks)
            if not self._tokenizer.keep_garbled:
                check_words(text, name)
            self._encoder.add_aligned(text, self._tokenizer.split(text))
        self._encoder.end_document()
        yield
