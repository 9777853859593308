"""What the annotated formats share: they give events, which become documents of sentences."""

import re
from collections.abc import Iterable, Iterator

from lexperm.reading.documents import Annotated, Word
from lexperm.reading.files.input import Input

#: A document's attributes, which start it, or one of its sentences.
Event = dict[str, str] | list[Word]

LONGEST_SENTENCE = 10_000
SENTENCE_ENDS = (".", "!", "?", "。")
_LEANS_LEFT = re.compile(r"(?i)[.,;:!?)\]]+|n['’]t|['’](s|ll|re|ve|d|m)")
#: How the Penn Treebank writes the brackets of the text itself.
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def documents(source: Input, events: Iterator[Event]) -> Iterator[Annotated]:
    """The documents of a file. One without marks for them is one document."""
    event: Event | None = next(events, [])

    def sentences() -> Iterator[list[Word]]:
        nonlocal event
        while isinstance(event, list):
            yield event
            event = next(events, None)

    number = 0
    while event is not None:
        number += 1
        name, fields = source.file.name, {}
        if isinstance(event, dict):
            fields, event = event, next(events, None)
            name += f":{fields.get('id') or number}"
        yield Annotated(name, sentences(), fields)


def places(columns: Iterable[str]) -> list[int]:
    """For the form, the lemma and the tag, its column or -1."""
    names = list(columns)
    return [names.index(name) if name in names else -1 for name in ("form", "lemma", "tag")]


def treebank_word(form: str, tag: str, lemma: str = "") -> Word:
    """A word without the Penn Treebank's escapes."""
    form = _BRACKETS.get(form) or form.replace("\\/", "/").replace("\\*", "*")
    return Word(form, lemma, tag, tag, form + " ")


def append(sentence: list[Word], word: Word) -> None:
    """Add a word, with no space before a closing mark or a clitic."""
    if _LEANS_LEFT.fullmatch(word.form):
        glue(sentence)
    sentence.append(word)


def glue(sentence: list[Word]) -> None:
    """Take the space from after the last word."""
    if sentence:
        sentence[-1] = sentence[-1]._replace(surface=sentence[-1].form)
