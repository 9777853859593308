"""Hands the text of files to the core's parsers, in rounds of bounded size."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.reading.files.decoding import as_utf8

#: A passage, or else a kind, a line and details.
Event = _core.Passage | tuple[str, int, Any]

ROUND_BYTES = 3 << 20
_MOST_FILES = 1024


class Pool:
    """The parsers that have text. When one is asked for its events, all read theirs."""

    def __init__(self, workers: Workers | None = None, layers: _core.Layers | None = None) -> None:
        self._workers = workers or Workers(None, 1)
        self._layers = layers
        self._waiting: list[_core.Parser] = []
        self._size = 0

    def has_room_after(self, n_files: int) -> bool:
        """Whether it holds all the text of so many files, and could take another."""
        return len(self._waiting) == n_files < _MOST_FILES and self._size < ROUND_BYTES

    def rounds(self, parser: _core.Parser, blocks: Iterator[str]) -> Iterator[list[Event]]:
        """The events of a text, round by round. The first round's text is fetched at once."""

        def later(is_over: bool) -> Iterator[list[Event]]:
            yield self._take(parser)
            while not is_over:
                is_over = self._feed(parser, blocks)
                yield self._take(parser)

        return later(self._feed(parser, blocks))

    def _feed(self, parser: _core.Parser, blocks: Iterator[str]) -> bool:
        """Whether the text is over."""
        size = 0
        while size < ROUND_BYTES and (block := next(blocks, None)) is not None:
            for text in [block] if block.isascii() else as_utf8(block):
                parser.add_text(text)
                size += len(text)
        if is_over := size < ROUND_BYTES:
            parser.end_text()
        self._waiting.append(parser)
        self._size += size
        return is_over

    def _take(self, parser: _core.Parser) -> list[Event]:
        if self._waiting:
            waiting, self._waiting, self._size = self._waiting, [], 0
            _core.parse(waiting, self._layers, self._workers)
        return parser.take()
