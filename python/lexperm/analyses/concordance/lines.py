"""Draws some of a word's matches, cuts their lines from the texts, and sorts them."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal, NamedTuple

import numpy as np

from lexperm.corpora.queries import (
    Index,
    Matches,
    Positions,
)
from lexperm.text.tokenizer import Tokenizer

Sort = Literal["position", "left", "word", "right"]
_ACCENT = re.compile("[\u0300-\u036f]")
_SORTER = Tokenizer(keep_numbers=True)


class Line(NamedTuple):
    """One occurrence. Joined, `left`, `word` and `right` are the text with single spaces."""

    document: str
    left: str
    word: str
    right: str


def draw(positions: Positions, most: int | None, seed: int) -> Positions:
    """A uniform sample in its first order. A larger one with the same seed contains it."""
    if most is None or len(positions) <= most:
        return positions
    # Raw output of a named generator, because NumPy's sampling may change between its releases.
    lots = np.random.PCG64(seed).random_raw(len(positions))
    return positions[np.sort(np.argpartition(lots, most)[:most])]


def draw_matches(matches: Matches, most: int | None, seed: int) -> Matches:
    """The matches that `draw` chooses."""
    return matches.where(draw(np.arange(len(matches.starts)), most, seed))


def read_lines(index: Index, starts: Positions, lengths: Positions, width: int) -> list[Line]:
    """The line for each run of tokens, from one reading of each document that has any."""
    corpus, documents = index.corpus, index.documents(starts)
    order = np.argsort(starts, kind="stable")
    lines = {}
    for rows in (
        np.split(order, np.flatnonzero(np.diff(documents[order])) + 1) if len(order) else ()
    ):
        document = int(documents[rows[0]])
        text, spans = corpus.locate(document)
        firsts = starts[rows] - corpus.offsets[document]
        places = np.column_stack([rows, spans[firsts, 0], spans[firsts + lengths[rows] - 1, 1]])
        for row, start, end in places.tolist():
            # Four times the width leaves room for the white space that is then dropped.
            left = _clip(text[max(start - 4 * width - 1, 0) : start][::-1], width)[::-1]
            right = _clip(text[end : end + 4 * width + 1], width)
            lines[row] = Line(
                corpus.names[document], left, " ".join(text[start:end].split()), right
            )
    return [lines[row] for row in range(len(starts))]


def _clip(context: str, width: int) -> str:
    """The start of a context, in whole words where the script has spaces."""
    text = (" " if context[:1].isspace() else "") + " ".join(context.split())
    if len(text) > width:
        last_space = text.rfind(" ", 0, width + 1)
        text = text[: last_space if last_space > width // 2 else width]
    return text.rstrip()


def sort_key(line: Line, sort: Sort) -> list[str]:
    """The words from the centre outwards, without their case, accents or punctuation."""
    text = {"left": line.left, "word": f"{line.word} {line.right}", "right": line.right}[sort]
    words = _SORTER.split(_ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return words[::-1] if sort == "left" else words
