"""Cuts long text into parts that the core finishes in a moment."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

PART_LENGTH = 1 << 18
# Each ends at the last place of its kind, best first. No cut falls inside a run of white space,
# so that a blank line stays whole.
_CUTS = [
    re.compile(r"(?s).*[^ \t\r\n](?=[ \t]*[\r\n])"),
    re.compile(r"(?s).*[^ \t\r\n](?=[ \t])"),
    re.compile(r"(?s).*[。，、！？!?/()<>-]"),
]


def parts(blocks: Iterable[str], *, whole_lines: bool = False) -> Iterator[str]:
    """The same text again, cut between words, and between lines where that is asked and can be."""
    rest = ""
    for block in blocks:
        text, start = rest + block, 0
        while len(text) - start > PART_LENGTH:
            end = start + PART_LENGTH
            found = (cut.match(text, start, end) for cut in _CUTS[not whole_lines :])
            end = next((match.end() for match in found if match), end)
            yield text[start:end]
            start = end
        rest = text[start:]
    yield rest
