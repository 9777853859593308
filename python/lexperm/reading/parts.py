"""Cuts long text into parts, as UTF-8, that the core can tokenize one by one."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from lexperm.reading.files.decoding import as_utf8

PART_LENGTH = 1 << 18
# Each ends at the last place of its kind, best first. No cut falls inside a run of white space,
# so that a blank line stays whole, and none inside a character.
_CUTS = [
    re.compile(rb"(?s).*[^ \t\r\n](?=[ \t]*[\r\n])"),
    re.compile(rb"(?s).*[^ \t\r\n](?=[ \t])"),
    re.compile("(?s).*(?:。|，|、|！|？|[!?/()<>-])".encode()),
    re.compile(rb"(?s).+(?=[^\x80-\xbf])"),
]
# What the next line may complete: an open tag, or a word broken by a hyphen.
_UNFINISHED = re.compile(r"(?:(?:<|&lt;)[^<>]*|-|\xad|‐|¬|⸗)\Z".encode())
_LONGEST_TAG = 1 << 10


def parts(blocks: Iterable[str], *, whole_lines: bool = False) -> Iterator[bytes]:
    """The same text again, cut between words, and between lines where that is asked and can be."""
    rest = b""
    for block in chain.from_iterable(map(as_utf8, blocks)):
        text, start = rest + block, 0
        while len(text) - start > PART_LENGTH:
            end = _cut(text, start, start + PART_LENGTH, whole_lines)
            while not whole_lines and (before := _before_unfinished(text, start, end)):
                end = before
            yield text[start:end]
            start = end
        rest = text[start:]
    yield rest


def _cut(text: bytes, start: int, limit: int, whole_lines: bool) -> int:
    found = (cut.match(text, start, limit) for cut in _CUTS[not whole_lines :])
    return next(match.end() for match in found if match)


def _before_unfinished(text: bytes, start: int, end: int) -> int | None:
    """A cut a little earlier, if the one at `end` would part a tag or a broken word."""
    unfinished = _UNFINISHED.search(text, max(end - _LONGEST_TAG, start), end)
    earlier = unfinished and _CUTS[1].match(text, start + PART_LENGTH // 2, unfinished.start())
    return earlier.end() if earlier else None
