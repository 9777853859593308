"""Cuts long text into parts, as UTF-8, that the core can tokenize one by one."""

from __future__ import annotations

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


def parts(blocks: Iterable[str], *, whole_lines: bool = False) -> Iterator[bytes]:
    """The same text again, cut between words, and between lines where that is asked and can be."""
    rest = b""
    for block in chain.from_iterable(map(as_utf8, blocks)):
        text, start = rest + block, 0
        while len(text) - start > PART_LENGTH:
            found = (
                cut.match(text, start, start + PART_LENGTH) for cut in _CUTS[not whole_lines :]
            )
            end = next(match.end() for match in found if match)
            yield text[start:end]
            start = end
        rest = text[start:]
    yield rest
