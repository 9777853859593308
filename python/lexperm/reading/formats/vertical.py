"""One token a line, as from TreeTagger, CWB, Sketch Engine and the CoNLL tasks."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from lexperm.reading.documents import Annotated, Word
from lexperm.reading.files.input import Input
from lexperm.reading.formats.elements import attributes_of, unescape
from lexperm.reading.formats.sentences import (
    LONGEST_SENTENCE,
    SENTENCE_ENDS,
    Event,
    append,
    documents,
    glue,
    places,
)
from lexperm.reading.formats.tag_sets import column_names

_TAG = re.compile(r"""<(/?)([^\W\d][\w:.-]*+)(\s(?:[^<>"]|"[^"]*")*+|/)?>|<[!?].*>""")
_DECLARED_COLUMNS = re.compile(r"<!--\s*#vrt positional-attributes:(.*)-->")
_COLUMN_NAMES = {"word": "form", "pos": "tag"}
_NO_LEMMA = ("_", "<unknown>", "@card@", "@ord@")
_SAMPLE_LINES = 200
_TREETAGGER_COLUMNS = ("form", "tag", "lemma")
_DOCUMENT_START = "-DOCSTART-"


def read_vertical(source: Input) -> Iterator[Annotated]:
    """A document for each `<text>`, `<doc>` or `-DOCSTART-`."""
    return documents(source, _Vertical(source).events())


def usual_columns(rows: list[list[str]], *, has_tabs: bool) -> list[str]:
    """TreeTagger's. Between spaces, as in CoNLL's tasks, a third column holds no lemmas."""
    return list(_TREETAGGER_COLUMNS[: min(len(rows[0]), 3 if has_tabs else 2)])


class _Vertical:
    """Lines of tokens in columns, between lines that each hold one XML tag."""

    def __init__(self, source: Input) -> None:
        self._source = source
        self._declared: list[str] = []
        self._dropped = {name.lower() for name in source.reading.drop_elements}
        self._sentence: list[Word] = []
        #: For the form, the lemma and the tag, its column or -1. The first token settles them.
        self._places: list[int] = []
        self._separator: str | None = "\t"
        self._head: list[str] = []
        self._document_element: str | None = None
        self._has_sentence_tags = False
        self._dropped_depth = 0

    def events(self) -> Iterator[Event]:
        lines = self._source.short_lines()
        self._head = list(islice(lines, _SAMPLE_LINES))
        for number, line in enumerate(chain(self._head, lines), 1):
            line = line.strip(" \n")
            if not line.strip():
                yield from self._end_sentence()
            elif line[0] == "<" and (tag := _TAG.fullmatch(line.rstrip())):
                yield from self._follow(tag)
            elif line[0] == "-" and line.startswith(_DOCUMENT_START):
                yield from self._end_sentence()
                yield {}
            elif not self._dropped_depth and not (line[0] == "#" and _is_comment(line)):
                word = self._word(line, number)
                append(self._sentence, word)
                is_last = not self._has_sentence_tags and word.form in SENTENCE_ENDS
                if is_last or len(self._sentence) == LONGEST_SENTENCE:
                    yield from self._end_sentence()
        yield from self._end_sentence()

    def _follow(self, tag: re.Match[str]) -> Iterator[Event]:
        closes, name, attributes = tag.groups("")
        name = name.lower()
        if declared := _DECLARED_COLUMNS.match(tag[0]):
            self._declared = [_COLUMN_NAMES.get(name, name) for name in declared[1].split()]
        elif name in self._dropped and not attributes.endswith("/"):
            self._dropped_depth = max(0, self._dropped_depth + (-1 if closes else 1))
            yield from self._end_sentence()
        elif name == "g":
            glue(self._sentence)
        elif name in ("s", "sentence", "p", "paragraph", "head", "u", "text", "doc"):
            self._has_sentence_tags |= name in ("s", "sentence")
            yield from self._end_sentence()
            if name in ("text", "doc") and not closes and self._document_element in (None, name):
                self._document_element = name
                yield attributes_of(attributes)

    def _word(self, line: str, number: int) -> Word:
        if not self._places:
            self._settle_columns(line, number)
        cells = line.split(self._separator)
        if len(cells) <= max(self._places):
            needed = max(self._places) + 1
            raise self._source.error(number, f"expected {needed} columns, but found {len(cells)}")
        cells = [*(map(unescape, cells) if "&" in line else cells), ""]
        form, lemma, tag = [cells[place].strip() for place in self._places]
        return Word(form, "" if lemma in _NO_LEMMA else lemma, tag, tag, form + " ")

    def _settle_columns(self, line: str, number: int) -> None:
        has_tabs = "\t" in line or " " not in line
        self._separator = "\t" if has_tabs else None
        later = (row for row in map(str.strip, self._head[number:]) if is_token(row))
        rows = [row.split(self._separator) for row in [line, *later]]
        width = len(rows[0])
        if not has_tabs and any(len(row) != width for row in rows):
            raise self._source.error(
                number,
                "a vertical file has tabs between its columns, or else equally many columns "
                "between spaces in every line",
            )
        given = self._source.reading.columns or self._declared[:width]
        if not given and "form" in (found := column_names(rows))[1:]:
            problem = f"the first column holds no words; give the columns {','.join(found)!r}"
            raise self._source.error(number, problem)
        self._places = places(given or usual_columns(rows, has_tabs=has_tabs))

    def _end_sentence(self) -> Iterator[Event]:
        if self._sentence:
            sentence, self._sentence = self._sentence, []
            yield sentence


def _is_comment(line: str) -> bool:
    """Such as `# sent_id = 1`, which no row for the token `#` looks like."""
    return line.startswith("# ") and " = " in line and "\t" not in line


def is_token(line: str) -> bool:
    """Whether a line without white space around it is a row of cells."""
    return bool(line) and not (
        _TAG.fullmatch(line) or _is_comment(line) or line.startswith(_DOCUMENT_START)
    )
