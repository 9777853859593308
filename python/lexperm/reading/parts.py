"""Cuts long text into parts, as UTF-8, that the core can tokenize one by one."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from lexperm import _core
from lexperm.reading.files.decoding import as_utf8

PART_LENGTH = 1 << 18


def parts(blocks: Iterable[str], *, whole_lines: bool = False) -> Iterator[bytes]:
    """The same text again, cut between words, and between lines where that is asked and can be."""
    rest = b""
    for block in chain.from_iterable(map(as_utf8, blocks)):
        text = rest + block
        *starts, _ = 0, *_core.part_ends(text, PART_LENGTH, whole_lines)
        yield from (text[start:end] for start, end in pairwise(starts))
        rest = text[starts[-1] :]
    yield rest
