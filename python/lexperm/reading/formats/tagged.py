"""Running text such as CLAWS's `cat_NN1` or the Brown Corpus's `cat/nn`."""

import re
from collections.abc import Iterator

from lexperm.reading.documents import Annotated, Word
from lexperm.reading.files.input import Input
from lexperm.reading.formats.sentences import (
    LONGEST_SENTENCE,
    SENTENCE_ENDS,
    Event,
    append,
    documents,
    places,
    treebank_word,
)

SEPARATORS = "/_|"
_TAGGED = re.compile(r"(.+)[_/]([^_/]++)|(.+)\|([^|]++)")
_SPEAKER = re.compile(r"\s*[^\s/_|]+:\s")
_ELEMENT = re.compile(r"(?<!\S)</?[^\W\d][\w:.-]*+(?:\s[^<>]*+)?/?>|</[\w:.-]+>(?!\S)")
#: The brackets of chunks, the lines between paragraphs, and the marks that start a sentence.
_STRUCTURE = re.compile(r"\[[A-Z-]*|[A-Z-]*\]|={3,}|-{3,}|\^")


def read_tagged(source: Input) -> Iterator[Annotated]:
    """The file as one document."""
    return documents(source, _events(source))


def tokens_of(line: str) -> list[str]:
    """What should be tagged in a line: no speaker, element, bracket or Treebank's notice."""
    if line.startswith("*x*"):
        return []
    if speaker := _SPEAKER.match(line):
        line = line[speaker.end() :]
    tokens = (_ELEMENT.sub(" ", line) if "<" in line else line).split()
    return [token for token in tokens if "/" in token or not _STRUCTURE.fullmatch(token)]


def cut(token: str, width: int) -> list[str] | None:
    """So many parts of a token, between marks of one kind."""
    cuts = (token.rsplit(mark, width - 1) for mark in SEPARATORS)
    return next((parts for parts in cuts if len(parts) == width and all(parts)), None)


def _events(source: Input) -> Iterator[Event]:
    sentence: list[Word] = []
    columns = source.reading.columns
    wanted = places(columns)
    for number, line in enumerate(source.short_lines(), 1):
        for token in tokens_of(line):
            if not columns and (found := _TAGGED.fullmatch(token)):
                word = treebank_word(found[1] or found[3], found[2] or found[4])
            elif columns and (parts := cut(token, len(columns))):
                form, lemma, tag = ([*parts, ""][place] for place in wanted)
                word = treebank_word(form, tag, lemma)
            else:
                expected = "/".join(columns) or "word_TAG or word/TAG"
                problem = f"expected {expected}, not {token!r:.40}; tag it or take it out"
                raise source.error(number, problem)
            if word.tag != "-NONE-":
                append(sentence, word)
            if word.form in SENTENCE_ENDS or len(sentence) == LONGEST_SENTENCE:
                yield sentence
                sentence = []
        if line.isspace() and sentence:
            yield sentence
            sentence = []
    yield sentence
