"""From bytes to text, in blocks of bounded size."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from io import IncrementalNewlineDecoder, StringIO

from lexperm.readers.notes import Notes

BLOCK_BYTES = 1 << 22
# In every encoding of text, a character starts at such a byte if its position divides by four.
_CHARACTER_START = re.compile(rb"(?s)(?:.{4})*(?=[\x00-\x2f][^\xdc-\xdf])")
_SIGNATURES = {b"%PDF-": "a PDF", b"{\\rtf": "an RTF document"}


class NotTextError(ValueError):
    """A file holds something other than text."""


def decode(
    read: Callable[[int], bytes],
    name: str,
    encoding: str | None,
    notes: Notes,
    *,
    is_html: bool = False,
) -> Iterator[str]:
    """The text of a file without its byte-order mark."""
    blocks = _byte_blocks(read, name)
    texts = (
        _guessed(blocks, name, notes, is_html)
        if encoding is None
        else _known(blocks, name, encoding)
    )
    for text in texts:
        if "\0" in text:
            raise NotTextError(
                f"{name} is a binary file, not text. If it is UTF-16 without a byte-order mark, "
                "give the encoding 'utf-16-le' or 'utf-16-be'"
            )
        yield text.removeprefix("\ufeff")


def lines(blocks: Iterable[str]) -> Iterator[str]:
    """The lines of a text, whichever way they end, each with one line feed at its end."""
    newlines = IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    for block in blocks:
        whole, newline, rest = newlines.decode(block).rpartition("\n")
        if newline:
            yield from StringIO("".join([*unfinished, whole, newline]))
            unfinished.clear()
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield last + "\n"


def _byte_blocks(read: Callable[[int], bytes], name: str) -> Iterator[bytes]:
    block = read(BLOCK_BYTES)
    for signature, kind in _SIGNATURES.items():
        if block.startswith(signature):
            raise NotTextError(f"{name} is {kind}; save its text as a .txt file")
    while len(block) >= BLOCK_BYTES and (following := read(BLOCK_BYTES)):
        cut = _last_character_start(block)
        yield block[:cut]
        block = block[cut:] + following
    if block:
        yield block


def _last_character_start(block: bytes) -> int:
    for size in (1 << 8, 1 << 16):
        if found := _CHARACTER_START.match(block, (len(block) - size) // 4 * 4):
            return found.end()
    # Text with no space or line end for so long is Chinese or Japanese in UTF-8, if anything.
    starts = (at for at in range(len(block) // 4 * 4 - 4, 0, -4) if block[at] & 0xC0 != 0x80)
    return next(starts, len(block))


def _guessed(blocks: Iterable[bytes], name: str, notes: Notes, is_html: bool) -> Iterator[str]:
    from bs4 import UnicodeDammit

    settled: list[str] = []
    for block in blocks:
        if block in (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            continue
        decoded = UnicodeDammit(block, settled, user_encodings=["utf-8"], is_html=is_html)
        encoding = decoded.original_encoding or "unknown"
        if encoding != "utf-8":
            settled = [encoding]
        text = decoded.unicode_markup or ""
        if not encoding.startswith("utf"):
            if b"\0" in block:
                text = "\0"
            elif decoded.detector.declared_encoding is None:
                notes.add("Not Unicode, so the encoding was guessed", f"{name} ({encoding})")
        yield text


def _known(blocks: Iterable[bytes], name: str, encoding: str) -> Iterator[str]:
    line = 1
    try:
        for text in codecs.iterdecode(blocks, encoding):
            line += text.count("\n")
            yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        raise ValueError(f"{name}, line {line}: the text is not in {encoding}") from None
