"""The body text of TEI, other XML and HTML, which the core gathers from their tags and data."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from itertools import chain
from xml.parsers import expat

from lexperm._core import DEEPEST_XML, Parser, Passage
from lexperm.reading.documents import Annotated, Text
from lexperm.reading.files.input import Input
from lexperm.reading.formats.disguises import HEAD, in_columns
from lexperm.reading.formats.gutenberg import without_boilerplate
from lexperm.reading.formats.plain_text import refuse
from lexperm.reading.parsing import Event

_CHUNK_LENGTH = 1 << 18
#: What stands before the root, unless that has a DTD of its own to define entities and defaults.
_PLAIN_PROLOG = re.compile(
    r"""(?s)(?>[ \t\r\n]+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[<>"']|"[^"]*"|'[^']*')*+>)*+"""
    r"(?=<[A-Za-z])"
)
_STANDS_ALONE = re.compile(r"""standalone\s*=\s*["']yes""")
_NOTES = {
    "inclusion": "Included files were not followed",
    "no body": "No body element, so all text in the elements was read",
    "no element": "No element {!r} to leave out",
}


def read_html(source: Input) -> Iterator[Text | Annotated]:
    """The file as one document."""
    from lxml.etree import HTMLParser

    core = Parser.html(_dropped(source))
    # Without huge_tree, the parser drops long or deeply nested text and says nothing.
    parser = HTMLParser(target=core, encoding="utf-8", no_network=True, huge_tree=True)
    parser.feed(b"<!DOCTYPE html>")
    for chunk in _chunks(source.blocks()):
        parser.feed(chunk.encode())
    parser.close()
    yield from _documents(source, [core.take()])


def read_xml(source: Input) -> Iterator[Text | Annotated]:
    """The file as one document, or as one for each text of a `teiCorpus`.

    The core reads plain XML by itself. Expat reads what stands around the root, and goes on
    wherever the core stops, so it alone judges DTDs and faults.
    """
    blocks = source.blocks()
    first = next(blocks, "")
    if source.reading.format is None:
        refuse(source, in_columns([line.strip() for line in first[:HEAD].splitlines()[:-1]]))
    # Blank lines before the declaration are against the standard, but not ambiguous.
    text = first.lstrip()
    prolog = _PLAIN_PROLOG.match(text)
    stands_alone = prolog and _STANDS_ALONE.search(prolog[0])
    core = Parser.xml(
        _dropped(source), lambda entity: None if stands_alone else html5.get(entity[1:])
    )
    parser = _Expat(source, core, first.count("\n", 0, len(first) - len(text)))
    if prolog is None:
        return _documents(source, parser.read(chain([text], blocks)))
    parser.feed(prolog[0])
    rounds = source.pool.rounds(core, chain([text[prolog.end() :]], blocks))
    return _documents(source, parser.take_over(rounds, blocks))


def _dropped(source: Input) -> list[str]:
    return sorted({name.lower() for name in source.reading.drop_elements})


def _chunks(blocks: Iterable[str]) -> Iterator[str]:
    return (b[at : at + _CHUNK_LENGTH] for b in blocks for at in range(0, len(b), _CHUNK_LENGTH))


def _documents(source: Input, rounds: Iterable[list[Event]]) -> Iterator[Text | Annotated]:
    """A document comes whole in one round: its metadata, and then its text or its passages."""
    file = source.file.name
    for events in rounds:
        found: list[Text | Annotated] = []
        passages: list[Passage] = []
        for event in events:
            if isinstance(event, Passage):
                passages.append(event)
                continue
            kind, number, details = event
            if kind == "document":
                passages = []
                found.append(
                    Annotated(f"{file}:{number}" if number else file, passages, dict(details))
                )
            elif kind == "text":
                name, fields = found[-1].name, found[-1].fields
                found[-1] = Text(
                    name, without_boilerplate(iter([details]), name, source.notes), fields
                )
            elif kind == "open deletion":
                raise ValueError(
                    f"{found[-1].name} has a <delSpan> that ends at {details!r:.60}, but no later "
                    "element has that xml:id"
                )
            else:
                source.notes.add(_NOTES[kind].format(details), file)
        yield from found


class _Expat:
    """Expat itself opens no file or address, and limits what entities may expand to."""

    def __init__(self, source: Input, core: Parser, lines_skipped: int) -> None:
        self._source = source
        self._core = core
        self._lines_skipped = lines_skipped
        #: How many of the next start tags the core has had already.
        self._repeated = 0
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        # With this, `&eacute;` from a DTD that is not at hand is no error of the parser's.
        self._parser.UseForeignDTD(True)

    def take_over(
        self, rounds: Iterator[list[Event]], blocks: Iterator[str]
    ) -> Iterator[list[Event]]:
        """The core's rounds until it stops, and then those of the blocks that are left."""
        for events in rounds:
            if (rest := self._core.rest()) is None:
                yield events
                continue
            open_tags, lines, text = rest
            self._lines_skipped += lines
            if open_tags is None:
                for chunk in _chunks(chain(["<root/>", text], blocks)):
                    self.feed(chunk)
                self.feed("", is_last=True)
                yield events
            else:
                yield events
                self._repeated = open_tags.count("<")
                yield from self.read(chain([open_tags, text], blocks))
            return

    def read(self, blocks: Iterable[str]) -> Iterator[list[Event]]:
        """Pass the tags and data to the core, and give its events."""
        parser, core = self._parser, self._core
        parser.StartElementHandler = self._start
        parser.EndElementHandler = core.end
        parser.CharacterDataHandler = core.data
        parser.SkippedEntityHandler = self._undefined_entity
        parser.ExternalEntityRefHandler = self._external_entity
        for chunk in _chunks(blocks):
            yield core.take()
            self.feed(chunk)
        self.feed("", is_last=True)
        core.close()
        yield core.take()

    def feed(self, text: str, *, is_last: bool = False) -> None:
        try:
            self._parser.Parse(text, is_last)
        except expat.ExpatError as error:
            problem = f"the XML cannot be read: {expat.ErrorString(error.code)}"
            problem += "; if it is only text between tags, give the format 'sgml'"
            raise self._source.error(error.lineno + self._lines_skipped, problem) from None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._repeated:
            self._repeated -= 1
        elif self._core.depth() >= DEEPEST_XML:
            raise self._error(f"elements nest more than {DEEPEST_XML:,} deep, which is the limit")
        else:
            self._core.start(tag, attributes)

    def _undefined_entity(self, name: str, _: bool) -> None:
        if f"{name};" not in html5:
            raise self._error(f"the entity &{name}; is not defined")
        self._core.data(html5[f"{name};"])

    def _external_entity(self, *names: str | None) -> int:
        raise self._error(
            f"an entity refers to {names[2]!r:.80}, and other files are never fetched"
        )

    def _error(self, problem: str) -> ValueError:
        return self._source.error(self._parser.CurrentLineNumber + self._lines_skipped, problem)
