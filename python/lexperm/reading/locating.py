"""Finds a document's text again, and the place of each token in it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from lexperm.reading.documents import Annotated, DocumentRows, Section, Text
from lexperm.reading.files.file import File, Opener
from lexperm.reading.files.input import Input
from lexperm.reading.formats.registry import sections
from lexperm.reading.layers import Layers, running_text
from lexperm.reading.metadata.catalog import Catalog, Entry
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading
from lexperm.reading.parts import parts
from lexperm.text.tokenizer import Tokenizer

Located = tuple[str, "NDArray[np.int64]"]


class _Cursor:
    """Keeps its place in the last file, so that going through documents in order reads it once."""

    def __init__(self, reading: Reading, tokenizer: Tokenizer) -> None:
        self.lock = Lock()
        self.layers = Layers(tokenizer)
        self._reading = reading
        self._opener = Opener()
        self._last: tuple[Entry, Section, Iterator[tuple[int, Section]]] | None = None

    def section(self, entry: Entry) -> Section:
        file = entry.source
        if not isinstance(file, File):
            assert file is not None
            return file
        file.check_unchanged()
        last, self._last = self._last, None
        if last is not None and last[0] is entry:
            self._last = last
            return last[1]
        if last is not None and last[0].source is file and last[0].section < entry.section:
            rest = last[2]
        else:
            rest = enumerate(sections(Input(file, self._reading, self._opener, Notes())))
        for index, section in rest:
            if isinstance(section, Text):
                section = replace(section, blocks=["".join(section.blocks)])
            elif isinstance(section, Annotated):
                section = replace(section, passages=list(section.passages))
            if index == entry.section:
                self._last = entry, section, rest
                return section
        raise ValueError(f"{file.path} has changed since it was read; read the corpus again")


class Locator:
    """Serves any number of threads and forked processes."""

    def __init__(self, catalog: Catalog, tokenizer: Tokenizer) -> None:
        self._catalog = catalog
        self._tokenizer = tokenizer
        self._is_kept = cache(lambda form: tokenizer.rewrite(form) is not None)
        # A forked child must not move, or even close, the files that its parent has open.
        self._cursors: dict[int, _Cursor] = {}

    def __reduce__(self) -> tuple[type[Locator], tuple[Catalog, Tokenizer]]:
        return Locator, (self._catalog, self._tokenizer)

    def locate(self, document: int) -> Located:
        """A document's text, and for each token its first character and the one after its last."""
        entry, row = self._catalog.find(document)
        if (cursor := self._cursors.get(process := os.getpid())) is None:
            cursor = self._cursors[process] = _Cursor(self._catalog.reading, self._tokenizer)
        with cursor.lock:
            section = cursor.section(entry)
            if isinstance(section, Annotated) and self._tokenizer.layer != "text":
                return cursor.layers.locate(section)
        if isinstance(section, DocumentRows):
            return self._in_text(section.texts[row])
        if isinstance(section, Text):
            return self._in_text("".join(section.blocks))
        return self._in_text("".join(running_text(section)))

    def _in_text(self, text: str) -> Located:
        tokenizer, start, spans = self._tokenizer, 0, []
        cut = map(bytes.decode, parts([text], whole_lines=tokenizer.token_pattern is not None))
        for part in cut if tokenizer.tokenizer is None else [text]:
            found = tokenizer.spans(part) + start
            spans.append(self._kept(found, tokenizer.split(part)) if tokenizer.removes else found)
            start += len(part)
        return text, np.concatenate(spans)

    def _kept(self, spans: NDArray[np.int64], forms: Sequence[str]) -> NDArray[np.int64]:
        return spans.compress(np.fromiter(map(self._is_kept, forms), bool, len(forms)), axis=0)


def locate_words(words: Sequence[str]) -> Located:
    """The text and spans of a document that never was more than its tokens."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    ends = np.cumsum(lengths + 1) - 1
    return " ".join(words), np.column_stack([ends - lengths, ends])
