"""Parse trees in brackets, as in the Penn Treebank and the Penn historical corpora."""

import re
from collections.abc import Iterator

from lexperm.reading.documents import Annotated, Word
from lexperm.reading.files.input import Input
from lexperm.reading.formats.sentences import (
    LONGEST_SENTENCE,
    Event,
    append,
    documents,
    treebank_word,
)

DEEPEST_TREE = 1000
_PIECE = re.compile(r"[()]|[^\s()]+")
#: The labels of nodes that hold nothing of the text.
_SILENT = ("-NONE-", "-DFL-", "CODE", "ID", "METADATA")
_TRACE = re.compile(r"\*(\w*\*)?(-\d+)?")
_OUTSIDE = re.compile(r"\s*(\*x\*|<|#|;|\*COMMENT)")


def read_trees(source: Input) -> Iterator[Annotated]:
    """The file as one document, with each tree as a sentence."""
    return documents(source, _events(source))


def _events(source: Input) -> Iterator[Event]:
    labels: list[str] = []
    sentence: list[Word] = []
    #: The words since the last bracket, and whether that opened the node that they are in.
    forms: list[str] = []
    is_leaf, needs_label, start = False, False, 0
    for number, line in enumerate(source.short_lines(), 1):
        if not labels and _OUTSIDE.match(line):
            continue
        for piece in _PIECE.findall(line):
            if not labels and piece != "(":
                raise source.error(number, f"{piece!r:.40} stands outside the brackets of a tree")
            if piece not in "()":
                if needs_label:
                    labels[-1], needs_label = piece, False
                else:
                    forms.append(piece)
                continue
            if forms and not any(label in _SILENT for label in labels):
                _add(sentence, forms, labels[-1] if is_leaf and piece == ")" else "")
            forms, is_leaf, needs_label = [], piece == "(", piece == "("
            if is_leaf:
                start = start if labels else number
                labels.append("")
                if len(labels) > DEEPEST_TREE:
                    problem = f"brackets nest more than {DEEPEST_TREE:,} deep, which is the limit"
                    raise source.error(number, problem)
            else:
                labels.pop()
            if sentence and (not labels or len(sentence) >= LONGEST_SENTENCE):
                yield sentence
                sentence = []
    if labels:
        raise source.error(start, "the tree that starts here lacks a closing bracket")


def _add(sentence: list[Word], forms: list[str], label: str) -> None:
    """A label is a tag only where it has one word to itself."""
    for form in forms:
        if not _TRACE.fullmatch(form):
            append(sentence, treebank_word(form, label if len(forms) == 1 else ""))
