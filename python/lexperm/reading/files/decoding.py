"""From bytes to text, in blocks of bounded size."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from io import StringIO
from itertools import chain
from typing import TYPE_CHECKING

from lexperm import _core
from lexperm.reading.garbled import check_code_page, check_escapes
from lexperm.reading.notes import Notes

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

BLOCK_BYTES = 1 << 22
# In every encoding of text, a character starts at such a byte if its position divides by four.
_CHARACTER_START = re.compile(rb"(?s)(?:.{4})*(?=[\x00-\x2f][^\xdc-\xdf])")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_HEAD_BYTES = 1 << 12
_CONTROLS = bytes([*range(0x00, 0x09), *range(0x10, 0x1A)])
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"PK\3\4": "a Word or OpenDocument file, or another kind of zip archive",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Word or Excel file",
}
#: For the core's screen. The other signatures are no UTF-8, or have control characters.
SIGN_OF_OTHER_FILES = r"\A(?:%PDF-|\{\\rtf)"


class NotTextError(ValueError):
    """A file holds something other than text."""


class _FromUtf8(str):
    """Text that keeps its bytes, because encoding Cyrillic again costs a sixth of the reading."""

    utf8: bytes


def as_utf8(text: str) -> Iterable[bytes]:
    """In blocks of bounded size. Half an emoji, as in a truncated post, becomes a question mark."""
    if isinstance(text, _FromUtf8):
        return [text.utf8]
    step = BLOCK_BYTES // 4
    return (text[at : at + step].encode(errors="replace") for at in range(0, len(text), step))


def decode(
    read: Callable[[int], bytes],
    name: str,
    encoding: str | None,
    notes: Notes,
    *,
    is_html: bool = False,
) -> Iterator[str]:
    """The text of a file without its byte-order mark."""
    first = read(BLOCK_BYTES)
    _check_is_text(first[:_HEAD_BYTES], name, encoding)
    blocks = _byte_blocks(first, read)
    texts = _known(blocks, name, encoding) if encoding else _guessed(blocks, name, notes, is_html)
    return (text[1:] if text.startswith("\ufeff") else text for text in texts)


def lines(blocks: Iterable[str]) -> Iterator[str]:
    """The lines of a text, whichever way they end, each with one line feed at its end."""
    return lines_of(whole_lines(blocks))


def whole_lines(blocks: Iterable[str]) -> Iterator[bytes]:
    """The same lines as UTF-8, many at a time."""
    unfinished: list[bytes | memoryview] = []
    for block in chain.from_iterable(map(as_utf8, blocks)):
        # A line feed may follow a last carriage return.
        feed = block.rfind(b"\n")
        if end := max(feed, block.rfind(b"\r", feed + 1, -1)) + 1:
            yield _core.unify_lines(b"".join([*unfinished, memoryview(block)[:end]]))
            unfinished.clear()
        unfinished.append(block[end:])
    if last := b"".join(unfinished).removesuffix(b"\r"):
        yield _core.unify_lines(last + b"\r")


def lines_of(blocks: Iterable[bytes]) -> Iterator[str]:
    """Each line in blocks of whole lines."""
    return chain.from_iterable(StringIO(block.decode()) for block in blocks)


def first_lines(blocks: Iterator[bytes], count: int) -> tuple[list[str], Iterator[bytes]]:
    """At most so many lines from blocks of whole lines, and the blocks of the rest."""
    head: list[str] = []
    for block in blocks:
        *found, rest = block.split(b"\n", count - len(head))
        head += [f"{line.decode()}\n" for line in found]
        if len(head) == count:
            return head, chain([rest], blocks)
    return head, blocks


def _check_is_text(head: bytes, name: str, encoding: str | None) -> None:
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise NotTextError(f"{name} is {kind}; save its text as .txt, or its table as .csv")
    if head[257:265] in (b"ustar\x0000", b"ustar  \0"):
        raise NotTextError(f"{name} is a tar archive; unpack it first")
    is_wide = len("  ".encode(encoding)) >= 4 if encoding else head.startswith(_WIDE_MARKS)
    # Scraped text has a stray control character now and then. Binary data has one in twelve.
    controls = len(head) - len(head.translate(None, _CONTROLS))
    if controls > len(head) / 100 and not is_wide:
        raise NotTextError(
            f"{name} is a binary file, not text. If it is UTF-16 without a byte-order mark, "
            "give the encoding 'utf-16-le' or 'utf-16-be'"
        )


def _byte_blocks(block: bytes, read: Callable[[int], bytes]) -> Iterator[bytes]:
    rest = b""
    while len(block) >= BLOCK_BYTES and (following := read(BLOCK_BYTES)):
        cut = _last_character_start(block)
        yield rest + memoryview(block)[:cut]
        rest, block = block[cut:], following
    if block:
        yield rest + block


def _last_character_start(block: bytes) -> int:
    for size in (1 << 8, 1 << 16):
        if found := _CHARACTER_START.match(block, (len(block) - size) // 4 * 4):
            return found.end()
    # Text with no space or line end for so long is Chinese or Japanese in UTF-8, if anything.
    starts = (at for at in range(len(block) // 4 * 4 - 4, 0, -4) if block[at] & 0xC0 != 0x80)
    return next(starts, len(block))


def _guessed(blocks: Iterable[bytes], name: str, notes: Notes, is_html: bool) -> Iterator[str]:
    from bs4 import UnicodeDammit

    likely = ["utf-8"]
    for block in blocks:
        if block in (codecs.BOM_UTF8, *_WIDE_MARKS):
            continue
        decoded = UnicodeDammit(block, user_encodings=likely, is_html=is_html)
        encoding = decoded.original_encoding or "utf-8"
        # Only the first block has the byte-order mark.
        if encoding.startswith(("utf-16", "utf-32")):
            likely = [encoding]
        elif encoding != "utf-8":
            likely = ["utf-8", encoding]
            _report_legacy(decoded, name, notes)
            check_code_page(block, encoding, name)
        text = decoded.unicode_markup or ""
        check_escapes(text, name)
        if decoded.contains_replacement_characters:
            notes.add("Bytes that are no characters were left out", name)
        elif encoding == "utf-8" and not text.isascii():
            text = _FromUtf8(text)
            text.utf8 = decoded.markup
        if is_html and codecs.lookup(encoding).name == "iso8859-1":
            text = block.decode("windows-1252", "replace")  # As the HTML standard demands.
        yield text


def _report_legacy(decoded: UnicodeDammit, name: str, notes: Notes) -> None:
    """Note a code page, or refuse one that the library took against its own evidence."""
    found, encoding = decoded.detector, decoded.original_encoding
    claims = (found.sniffed_encoding, found.declared_encoding, found.chardet_encoding)
    if unicode := next(
        (claim for claim in claims if (claim or "").lower().startswith("utf")), None
    ):
        raise ValueError(
            f"{name} claims or appears to be in {unicode}, but has bytes that are not. Give the "
            f"encoding {unicode!r} to find their line, or else the encoding that it is in"
        )
    how = "declared" if encoding == found.declared_encoding else "guessed"
    text = decoded.unicode_markup or ""
    # A wrong guess shows in the first word that depends on it.
    at = beyond.start() if (beyond := _NOT_ASCII.search(text)) else 0
    start = re.split(r"[\W\d]", text[max(at - 12, 0) : at])[-1]
    example = start + re.split(r"[\0-@]", text[at : at + 12])[0]
    notes.add(
        f"Not Unicode, so read in the encoding that was {how}",
        f"{name} ({encoding}, as in {example!r})",
    )


def _known(blocks: Iterable[bytes], name: str, encoding: str) -> Iterator[str]:
    line = 1
    try:
        for text in codecs.iterdecode(blocks, encoding):
            line += text.count("\n")
            yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        raise ValueError(
            f"{name}, line {line}: the text is not in {encoding}. Correct that line, or give the "
            "encoding that the file is in"
        ) from None
