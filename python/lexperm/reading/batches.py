"""Tokenizes documents into batches of bounded size, over one growing vocabulary."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import TYPE_CHECKING

import numpy as np

from lexperm import _core
from lexperm._base.checks import check_threads
from lexperm._base.workers import Workers
from lexperm.reading import parts, plain_files
from lexperm.reading.documents import Annotated, DocumentRows, Section, Text
from lexperm.reading.files import decoding
from lexperm.reading.files.file import File, Opener
from lexperm.reading.files.input import Input
from lexperm.reading.formats.registry import sections_of_each
from lexperm.reading.garbled import check_words, signs
from lexperm.reading.layers import Layers, running_text
from lexperm.reading.metadata.catalog import Catalog, Entry, Listed
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading
from lexperm.reading.parsing import Pool
from lexperm.text.tokenizer import Origin, Tokenizer, check_tokens

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: About how many tokens a batch has for each thread.
BATCH_TOKENS = 1 << 20
_BYTES_AT_ONCE = 1 << 18
_PARTS_PER_THREAD = 16
#: A text of more characters becomes UTF-8 block by block.
_LONGEST_WHOLE = 1 << 22
#: The tables whose next rows can be split while the last ones are tokenized.
_SPLIT_BY_CORE = ("csv", "jsonl")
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
    entries: list[Listed]
    #: The size of the vocabulary so far.
    n_words: int
    #: The share of the input that has been read, if that is known.
    done: float | None
    #: For each token of an annotation, its index in `Layers.columns`.
    analyses: NDArray[np.uint32]


class Reader:
    """One pass over a corpus. Its memory grows with the vocabulary, and not with the text."""

    def __init__(self, tokenizer: Tokenizer, threads: int | None = None) -> None:
        self.notes = Notes()
        self.layers = Layers(tokenizer)
        self._tokenizer = tokenizer
        self._workers = Workers(None, check_threads(threads))
        self._encoder = _core.Encoder(tokenizer.rules, None if tokenizer.keep_garbled else signs())
        self._origins: set[Origin] = set()
        self._entries: list[Listed] = []
        #: Runs of entries, each with the number of its first document, that are not all encoded.
        self._open: deque[tuple[int, list[Listed]]] = deque()
        self._n_begun = 0
        self._hyphenated: list[str] = []
        self._batch_tokens = BATCH_TOKENS * self._workers.threads
        self._is_holding = False

    @property
    def threads(self) -> int:
        return self._workers.threads

    def hold(self) -> None:
        """Keep all tokens for the last batch, which spares the caller joining them."""
        self._is_holding = True

    def read_files(self, files: Sequence[File], reading: Reading) -> Iterator[Batch]:
        """The batches of these files."""
        total, finished = sum(file.size for file in files), 0
        if self._is_holding and not self._tokenizer.rewrites:
            self._encoder.expect(sum(file.size for file in files if file.format == "text"))
        is_ours = self._tokenizer.tokenizer is None
        runs = plain_files.runs(files, reading, self._workers) if is_ours else [(files, None)]
        with Opener() as opener:
            for some, texts in runs:
                steps = (
                    self._add_files(some, reading, opener)
                    if texts is None
                    else self._add_plain(some, texts)
                )
                for position in steps:
                    while self._is_full():
                        yield self._take(min(1, (finished + position) / (total or 1)))
                finished += sum(file.size for file in some)
        yield from self._last_batches()

    def read_sections(self, held: Iterable[Section]) -> Iterator[Batch]:
        """The batches of documents that stay in memory."""
        for section in held:
            for _ in self._add(section, Entry.of(section, section)):
                while self._is_full():
                    yield self._take(None)
        yield from self._last_batches()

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
        yield from self._last_batches()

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
        return self._encoder.waiting() >= self._batch_tokens

    def _last_batches(self) -> Iterator[Batch]:
        while self._is_full():
            yield self._take(1)
        self._is_holding = False
        last = self._take(1)
        for name in self._hyphenated:
            self.notes.add(_HYPHENATED, name or "the texts")
        yield last

    def _take(self, done: float | None) -> Batch:
        encoder = self._encoder
        encoder.encode(self._batch_tokens, self._workers)
        entries, self._entries = self._entries, []
        self._open.append((self._n_begun, entries))
        self._n_begun += sum(1 if isinstance(own, File) else len(own) for own in entries)
        self._report_seen()
        while len(self._open) > 1 and self._open[1][0] <= encoder.n_documents():
            self._open.popleft()
        if self._tokenizer.rewrites and not self.layers.are_rewritten:
            encoder.rewrite(list(map(self._tokenizer.rewrite, encoder.new_forms())), self._workers)
        nothing = np.empty(0, np.uint32), np.empty(0, np.uint8), np.empty(0, np.int64)
        arrays = nothing if self._is_holding else encoder.take()
        return Batch(*arrays, entries, encoder.n_words(), done, self.layers.take())

    def _report_seen(self) -> None:
        garbled, hyphenated = self._encoder.take_seen()
        if garbled is None and not hyphenated:
            return
        entries = chain.from_iterable(entries for _, entries in self._open)
        catalog, first = Catalog(list(entries), Reading(), None), self._open[0][0]
        if garbled is not None:
            check_words(garbled[1], catalog.names[garbled[0] - first])
        names = (catalog.find(document - first)[0].name for document in hyphenated)
        self._hyphenated += dict.fromkeys(names)

    def _add_files(self, files: Sequence[File], reading: Reading, opener: Opener) -> Iterator[int]:
        """Add files by their formats, and pause after each short step to give the bytes read."""
        finished, pool = 0, Pool(self._workers, self.layers.core)
        ahead = opener.reading_ahead(files)
        sources = (Input(file, reading, opener, self.notes, pool=pool) for file in ahead)
        for file, sections in sections_of_each(sources):
            if file.format in _SPLIT_BY_CORE and file.size > decoding.BLOCK_BYTES:
                sections = self._workers.ahead(sections, self.threads)
            for index, section in enumerate(sections):
                for _ in self._add(section, Entry.of(section, file, index)):
                    yield finished + opener.position
            finished += file.size

    def _add_plain(self, files: Sequence[File], texts: _core.Texts) -> Iterator[int]:
        """Add files that the core has read."""
        self.layers.refuse_without_annotation(files[0].name)
        self._origins.add("text")
        self._entries += files
        self._encoder.add_documents(texts, parts.PART_LENGTH)
        yield 0

    def _add(self, section: Section, entry: Entry) -> Iterator[None]:
        """Add a section, and pause after each short step."""
        self._entries.append(entry)
        is_plain_file = isinstance(entry.source, File) and entry.source.format == "text"
        if isinstance(section, Annotated):
            if self._tokenizer.layer != "text":
                self._origins.add("annotation")
                yield from self.layers.add(section, self._encoder)
                return
            section = Text(section.name, running_text(section))
        self.layers.refuse_without_annotation(section.name)
        self._origins.add("text")
        if isinstance(section, DocumentRows):
            yield from self._add_whole(section.texts, section.name)
        elif isinstance(section.blocks, list) and len(section.blocks) == 1:
            yield from self._add_whole(section.blocks, section.name)
        else:
            yield from self._add_text(section.blocks, section.name, reads_ahead=is_plain_file)

    def _add_whole(self, documents: Sequence[str] | _core.Cells, name: str) -> Iterator[None]:
        """Add documents that are in memory."""
        if isinstance(documents, _core.Cells):
            if self._tokenizer.tokenizer is None:
                self._encoder.add_documents(documents.texts(), parts.PART_LENGTH)
                yield
                return
            documents = [text or "" for text in documents.to_list()]
        longest = _LONGEST_WHOLE if self._tokenizer.tokenizer is None else -1
        if max(map(len, documents), default=0) <= longest:
            yield from self._add_short(iter(documents))
            return
        for is_short, alike in groupby(documents, lambda text: len(text) <= longest):
            if is_short:
                yield from self._add_short(alike)
            else:
                for text in alike:
                    yield from self._add_text([text], name)

    def _add_short(self, documents: Iterator[str]) -> Iterator[None]:
        while texts := _core.Texts(documents, _BYTES_AT_ONCE):
            self._encoder.add_documents(texts, parts.PART_LENGTH)
            yield

    def _add_text(
        self, blocks: Iterable[str], name: str, *, reads_ahead: bool = False
    ) -> Iterator[None]:
        """Add one document, block by block."""
        if self._tokenizer.tokenizer is None:
            cut = parts.parts(blocks, whole_lines=self._tokenizer.token_pattern is not None)
            if reads_ahead:
                cut = self._workers.ahead(cut, _PARTS_PER_THREAD * self.threads)
            for part in cut:
                self._encoder.add_text(part)
                yield
        else:
            text = "".join(blocks)
            if not self._tokenizer.keep_garbled:
                check_words(text, name)
            self._encoder.add_aligned(text, self._tokenizer.split(text))
        self._encoder.end_document()
        yield
