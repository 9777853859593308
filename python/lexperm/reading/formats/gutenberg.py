"""Removes what Project Gutenberg puts before and after a book."""

import re
from collections.abc import Iterator
from itertools import chain

from lexperm.reading.notes import Notes

_LONGEST_HEADER = 1 << 16
_LONGEST_MARK = 1 << 10
# The second form of each mark is that of books from before about 2003.
_START = re.compile(
    r"(?i)\*\*\* ?START OF (TH(E|IS) )?PROJECT GUTENBERG([^*]{0,300}\*\*\*|[^\r\n]*)"
    r"|\*END\*? ?THE SMALL PRINT[^\r\n]*"
)
_CREDITS = re.compile(
    r"\s*(Produced|(This )?[Ee]-?(text|[Bb]ook) (was )?(prepared|produced)) by "
    r"[^\r\n]*((\r\n|\r|\n)[^\r\n]*\S[^\r\n]*){0,5}"
)
_END = re.compile(
    r"\*\*\* ?(?i:END OF (TH(E|IS) )?PROJECT GUTENBERG)"
    r"|End of (?i:(th(e|is) )?Project Gutenberg('s|’s| E-?(book|text)))"
)
#: How each form of `_START` begins, for the core's screen.
SIGN = r"\*(?i:\*\* ?START|END)"


def has_boilerplate(text: str) -> bool:
    """Whether a text starts with Project Gutenberg's header."""
    head = text[:_LONGEST_HEADER]
    return "*" in head and bool(_START.search(head))


def without_boilerplate(blocks: Iterator[str], name: str, notes: Notes) -> Iterator[str]:
    """The text between the marks that start and end a book, or all of it if it has none."""
    text = next(blocks, "")
    if not has_boilerplate(text):
        return chain([text], blocks)
    notes.add("Project Gutenberg's header and licence removed", name)
    return _books(text, blocks)


def _books(text: str, blocks: Iterator[str]) -> Iterator[str]:
    # One file may hold several books, and a mark may lie across two blocks.
    is_in_book = False
    while True:
        following = next(blocks, None)
        certain = len(text) if following is None else max(0, len(text) - _LONGEST_MARK)
        at = 0
        while (
            mark := (_END if is_in_book else _START).search(text, at)
        ) and mark.start() < certain:
            if is_in_book:
                yield text[at : mark.start()]
            credits = None if is_in_book else _CREDITS.match(text, mark.end())
            at, is_in_book = (credits or mark).end(), not is_in_book
        if is_in_book:
            yield text[at:certain]
        if following is None:
            return
        text = text[max(at, certain) :] + following
