"""CoNLL-U, and CoNLL-U Plus, whose first line names its columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from lexperm.reading.documents import Annotated, Word
from lexperm.reading.files.input import Input
from lexperm.reading.formats.sentences import Event, documents

_USUAL_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_NEEDED_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "MISC")
_DECLARED_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_ID = re.compile(r"\d{1,9}(?:([-.])(\d{1,9}))?")
_COMMENT = re.compile(r"#\s*(?:(newdoc)(?:[\s_]+id)?|meta::([^\s=]+))\s*(?:=(.*))?")


def read_conllu(source: Input) -> Iterator[Annotated]:
    """A document for each `# newdoc`."""
    return documents(source, _events(source))


def _events(source: Input) -> Iterator[Event]:
    """Words are the lines with a whole number: no multiword token and no empty node.

    The tests hold this to the `conllu` package, which is three times slower, and lets rows
    with missing fields pass.
    """
    document: dict[str, str] | None = None
    sentence: list[Word] = []
    multiword, multiword_end = "", 0
    width, pick = _layout(_USUAL_COLUMNS)
    for number, line in enumerate(source.short_lines(), 1):
        line = line.strip()
        if not line:
            if sentence:
                yield sentence
            sentence, multiword_end = [], 0
        elif line[0] == "#" and line[1:2] != "\t":
            if comment := _COMMENT.fullmatch(line):
                is_new, attribute, value = comment.groups("")
                if is_new:
                    yield from _pending(sentence, document)
                    sentence, document = [], {"id": value.strip()} if value else {}
                elif document is not None:
                    document[attribute] = value.strip()
            elif declared := _DECLARED_COLUMNS.match(line):
                if "FORM" not in declared[1].upper().split():
                    raise source.error(number, "none of the columns named here is FORM")
                width, pick = _layout(declared[1])
        else:
            if document is not None:
                yield document
                document = None
            cells = line.split("\t")
            if len(cells) != width:
                problem = f"CoNLL-U has {width} fields between tabs, not {len(cells)}"
                raise source.error(number, problem)
            own_id, form, lemma, tag, fine_tag, misc = pick([*cells, "_", "1"])
            if not (identity := _ID.fullmatch(own_id)):
                raise source.error(number, f"{own_id!r:.20} is not the number of a word")
            surface = form if "SpaceAfter=No" in misc else form + " "
            if identity[1] == "-":
                multiword, multiword_end = surface, int(identity[2])
            elif identity[1] is None:
                if multiword_end and int(own_id) <= multiword_end:
                    surface, multiword = multiword, ""
                lemma, fine_tag = "" if lemma == "_" else lemma, "" if fine_tag == "_" else fine_tag
                sentence.append(
                    Word(form, lemma, fine_tag if tag == "_" else tag, fine_tag, surface)
                )
    yield from _pending(sentence, document)


def _layout(columns: str) -> tuple[int, Callable[[list[str]], Sequence[str]]]:
    """A row's width, and what picks the needed cells. Two more cells stand for absent ones."""
    names = columns.upper().split()
    found = {"ID": -1} | {name: place for place, name in enumerate(names)}
    return len(names), itemgetter(*(found.get(name, -2) for name in _NEEDED_COLUMNS))


def _pending(sentence: list[Word], document: dict[str, str] | None) -> Iterator[Event]:
    """A sentence with no blank line after it, and a document that has no words."""
    if sentence:
        yield sentence
    if document is not None:
        yield document
