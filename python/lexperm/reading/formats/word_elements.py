"""XML that has a `<w>` for each word, as in the BNC and in annotated TEI."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lexperm.reading.documents import Word
from lexperm.reading.formats.sentences import LONGEST_SENTENCE, SENTENCE_ENDS, append, glue

#: Some texts mark only a word here and there, and others leave out only their headings.
_LEAST_SHARE = 0.5
_UNIVERSAL_TAG = re.compile(r"\bUPosTag=(\w+)")
_UNMARKED_TOKEN = re.compile(r"[^\s.,;:!?()\[\]\"“”]+|\S")


class Label(NamedTuple):
    """What an element says about its word. The number tells two like neighbours apart."""

    number: int
    lemma: str
    tag: str
    fine_tag: str

    @classmethod
    def of(cls, number: int, attributes: Mapping[str, str]) -> Label:
        def first(*names: str) -> str:
            return next(filter(None, map(attributes.get, names)), "").strip()

        fine_tag = first("c5", "xpos", "pos", "ana", "type").removeprefix("#")
        universal = _UNIVERSAL_TAG.search(first("msd"))
        tag = universal[1] if universal else first("upos", "pos") or fine_tag
        return cls(number, first("lemma", "hw", "lem"), tag, fine_tag)


class Labelled(str):
    """A piece of text from within a word's element."""

    label: Label


def labelled(text: str, label: Label | None) -> str:
    """The text, with its label if it has one."""
    if label is None:
        return text
    piece = Labelled(text)
    piece.label = label
    return piece


def label_of(piece: str) -> Label | None:
    """The label of a piece of text, if it has one."""
    return piece.label if isinstance(piece, Labelled) else None


def are_words(pieces: Sequence[str]) -> bool:
    """Whether most of a text stands in the elements of words."""
    inside = sum(len(piece.strip()) for piece in pieces if isinstance(piece, Labelled))
    return inside > _LEAST_SHARE * sum(len(piece.strip()) for piece in pieces)


def sentences(pieces: Sequence[str], *, are_marked: bool) -> Iterator[list[Word]]:
    """The words. Text outside their elements is cut at spaces and marks, and has no tags."""
    sentence: list[Word] = []
    for word in _words(pieces):
        if word is not None:
            append(sentence, word)
        is_last = word is None or (not are_marked and word.form in SENTENCE_ENDS)
        if sentence and (is_last or len(sentence) == LONGEST_SENTENCE):
            yield sentence
            sentence = []
    glue(sentence)
    yield sentence


def _words(pieces: Sequence[str]) -> Iterator[Word | None]:
    """None stands where a block ends."""
    for label, same in groupby(pieces, label_of):
        text = "".join(same)
        if label is not None:
            form = " ".join(text.split())
            yield Word(form, label.lemma, label.tag, label.fine_tag, form + " ")
        elif text != " ":
            for place, block in enumerate(text.split("\n\n")):
                yield from [None] * bool(place)
                yield from (Word(f, "", "", "", f + " ") for f in _UNMARKED_TOKEN.findall(block))
