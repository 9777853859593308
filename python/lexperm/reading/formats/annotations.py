"""CoNLL-U, the vertical files of TreeTagger, CWB and Sketch Engine, and words with tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import unescape

from lexperm.reading.documents import Annotated, Word
from lexperm.reading.files.input import Input

#: A document's attributes, which start it, or one of its sentences.
_Event = dict[str, str] | list[Word]

_LONGEST_SENTENCE = 10_000
_CONLLU_FIELDS = 10
_CONLLU_ID = re.compile(r"\d{1,9}(?:([-.])(\d{1,9}))?")
_CONLLU_COMMENT = re.compile(r"#\s*(?:(newdoc)(?:[\s_]+id)?|meta::([^\s=]+))\s*(?:=(.*))?")

_TAGGED = re.compile(r"(.+)[_/]([^_/]++)")
_SENTENCE_ENDS = (".", "!", "?", "。")

_TAG = re.compile(r"""<(/?)([^\W\d][\w:.-]*+)(\s(?:[^<>"]|"[^"]*")*+|/)?>|<[!?].*>""")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&#?\w+;")
_DECLARED_COLUMNS = re.compile(r"<!--\s*#vrt positional-attributes:(.*)-->")
_COLUMN_NAMES = {"word": "form", "pos": "tag"}
_TREETAGGER_COLUMNS = ("form", "tag", "lemma")
_NO_LEMMA = ("_", "<unknown>", "@card@", "@ord@")
_LEANS_LEFT = re.compile(r"(?i)[.,;:!?)\]]+|n['’]t|['’](s|ll|re|ve|d|m)")


def read_annotations(source: Input) -> Iterator[Annotated]:
    """The documents of a file. One without marks for them is one document."""
    parse = {"conllu": _conllu, "tagged": _tagged}.get(source.file.format)
    events = parse(source) if parse else _Vertical(source).events()
    event: _Event | None = next(events, [])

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


def _conllu(source: Input) -> Iterator[_Event]:
    """Words are the lines with a whole number: no multiword token and no empty node.

    The tests hold this to the `conllu` package, which is three times slower, and lets rows
    with missing fields pass.
    """
    document: dict[str, str] | None = None
    sentence: list[Word] = []
    multiword, multiword_end = "", 0
    for number, line in enumerate(source.lines(), 1):
        line = line.strip()
        if not line:
            if sentence:
                yield sentence
            sentence, multiword_end = [], 0
        elif line[0] == "#":
            if comment := _CONLLU_COMMENT.fullmatch(line):
                is_new, attribute, value = comment.groups("")
                if is_new:
                    yield from _pending(sentence, document)
                    sentence, document = [], {"id": value.strip()} if value else {}
                elif document is not None:
                    document[attribute] = value.strip()
        else:
            if document is not None:
                yield document
                document = None
            cells = line.split("\t")
            if len(cells) != _CONLLU_FIELDS:
                raise source.error(number, f"CoNLL-U has 10 fields between tabs, not {len(cells)}")
            if not (identity := _CONLLU_ID.fullmatch(cells[0])):
                raise source.error(number, f"{cells[0]!r:.20} is not the number of a word")
            _, form, lemma, tag, fine_tag = cells[:5]
            surface = form if "SpaceAfter=No" in cells[9] else form + " "
            if identity[1] == "-":
                multiword, multiword_end = surface, int(identity[2])
            elif identity[1] is None:
                if multiword_end and int(cells[0]) <= multiword_end:
                    surface, multiword = multiword, ""
                lemma, fine_tag = "" if lemma == "_" else lemma, "" if fine_tag == "_" else fine_tag
                sentence.append(
                    Word(form, lemma, fine_tag if tag == "_" else tag, fine_tag, surface)
                )
    yield from _pending(sentence, document)


def _pending(sentence: list[Word], document: dict[str, str] | None) -> Iterator[_Event]:
    """A sentence with no blank line after it, and a document that has no words."""
    if sentence:
        yield sentence
    if document is not None:
        yield document


def _tagged(source: Input) -> Iterator[_Event]:
    """Running text such as CLAWS's `cat_NN1` or the Brown Corpus's `cat/nn`."""
    sentence: list[Word] = []
    for number, line in enumerate(source.lines(), 1):
        for token in line.split():
            if not (found := _TAGGED.fullmatch(token)):
                raise source.error(number, f"expected word_TAG or word/TAG, not {token!r:.40}")
            form, tag = found.groups()
            _append(sentence, Word(form, "", tag, tag, form + " "))
            if form in _SENTENCE_ENDS or len(sentence) == _LONGEST_SENTENCE:
                yield sentence
                sentence = []
        if line.isspace() and sentence:
            yield sentence
            sentence = []
    yield sentence


class _Vertical:
    """Lines of tokens in columns, between lines that each hold one XML tag."""

    def __init__(self, source: Input) -> None:
        self._source = source
        self._columns = source.reading.columns or _TREETAGGER_COLUMNS
        self._dropped = {name.lower() for name in source.reading.drop_elements}
        self._sentence: list[Word] = []
        #: For the form, the lemma and the tag, its column or -1. The first token settles them.
        self._places: list[int] = []
        self._document_element: str | None = None
        self._has_sentence_tags = False
        self._dropped_depth = 0

    def events(self) -> Iterator[_Event]:
        for number, line in enumerate(self._source.lines(), 1):
            line = line.strip(" \n")
            if not line.strip():
                yield from self._end_sentence()
            elif line[0] == "<" and (tag := _TAG.fullmatch(line.rstrip())):
                yield from self._follow(tag)
            elif not self._dropped_depth:
                word = self._word(line, number)
                _append(self._sentence, word)
                is_last = not self._has_sentence_tags and word.form in _SENTENCE_ENDS
                if is_last or len(self._sentence) == _LONGEST_SENTENCE:
                    yield from self._end_sentence()
        yield from self._end_sentence()

    def _follow(self, tag: re.Match[str]) -> Iterator[_Event]:
        closes, name, attributes = tag.groups("")
        name = name.lower()
        if (declared := _DECLARED_COLUMNS.match(tag[0])) and not self._source.reading.columns:
            self._columns = [_COLUMN_NAMES.get(name, name) for name in declared[1].split()]
        elif name in self._dropped and not attributes.endswith("/"):
            self._dropped_depth = max(0, self._dropped_depth + (-1 if closes else 1))
            yield from self._end_sentence()
        elif name == "g":
            _glue(self._sentence)
        elif name in ("s", "sentence", "p", "paragraph", "head", "u", "text", "doc"):
            self._has_sentence_tags |= name in ("s", "sentence")
            yield from self._end_sentence()
            if name in ("text", "doc") and not closes and self._document_element in (None, name):
                self._document_element = name
                pairs = _ATTRIBUTE.findall(attributes)
                yield {attribute: _unescape("".join(value)) for attribute, *value in pairs}

    def _word(self, line: str, number: int) -> Word:
        cells = (_unescape(line) if "&" in line else line).split("\t")
        if not self._places:
            if len(cells) == 1 and " " in line:
                raise self._source.error(number, "a vertical file has tabs between its columns")
            names = list(
                self._columns if self._source.reading.columns else self._columns[: len(cells)]
            )
            self._places = [names.index(n) if n in names else -1 for n in ("form", "lemma", "tag")]
        if len(cells) <= max(self._places):
            needed = max(self._places) + 1
            raise self._source.error(number, f"expected {needed} columns, but found {len(cells)}")
        cells.append("")
        form, lemma, tag = [cells[place].strip() for place in self._places]
        return Word(form, "" if lemma in _NO_LEMMA else lemma, tag, tag, form + " ")

    def _end_sentence(self) -> Iterator[_Event]:
        if self._sentence:
            sentence, self._sentence = self._sentence, []
            yield sentence


def _append(sentence: list[Word], word: Word) -> None:
    """Add a word, with no space before a closing mark or a clitic."""
    if _LEANS_LEFT.fullmatch(word.form):
        _glue(sentence)
    sentence.append(word)


def _glue(sentence: list[Word]) -> None:
    """Take the space from after the last word."""
    if sentence:
        sentence[-1] = sentence[-1]._replace(surface=sentence[-1].form)


def _unescape(text: str) -> str:
    """Only with its semicolon is `&copy` an entity."""
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)
