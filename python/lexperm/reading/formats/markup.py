"""The body text of TEI, other XML and HTML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html.entities import html5
from itertools import chain
from typing import NamedTuple
from xml.parsers import expat

from lexperm.reading.documents import Annotated, Text
from lexperm.reading.files.input import Input
from lexperm.reading.formats import word_elements
from lexperm.reading.formats.alternatives import Alternatives, local_name
from lexperm.reading.formats.disguises import HEAD, in_columns
from lexperm.reading.formats.gutenberg import without_boilerplate
from lexperm.reading.formats.plain_text import refuse
from lexperm.reading.formats.word_elements import Label, label_of, labelled
from lexperm.reading.parts import PART_LENGTH

DEEPEST_XML = 1000
_AT_A_BREAK = " \t\r\n\xa0-¬‐⸗\xad"
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")


@dataclass(frozen=True)
class _Elements:
    """What the elements of a markup language mean for its text. Any other parts two words."""

    #: These can stand inside a word.
    inline: frozenset[str]
    #: These end a sentence.
    blocks: frozenset[str]
    #: These hold nothing that a reader of the text sees.
    hidden: frozenset[str]

    @classmethod
    def of(cls, *names: str) -> _Elements:
        return cls(*(frozenset(group.split()) for group in names))


_IN_WORDS = (
    "abbr add addspan am anchor app b c caesura cb choice corr damage damagespan date del delspan "
    "distinct em emph ex expan foreign fw g gb handshift hi i lem m mentioned metamark milestone "
    "mod name num orgname orig pb persname placename ptr rb rdg redo ref reg restore retrace rhyme "
    "rs rt ruby secl seg sic socalled subst supplied surplus term unclear undo witdetail"
)
_BLOCKS = (
    "ab argument body byline castitem cell closer dateline div epigraph head item label lg note "
    "opener p row s salute signed sp speaker stage text trailer u"
)
_UNSEEN = (
    "teiheader standoff facsimile del fw figdesc desc rt metamark surplus listapp listwit "
    "witdetail binaryobject"
)
_XML = _Elements.of(_IN_WORDS, _BLOCKS, _UNSEEN)
# These names are common enough to mean something else in other XML.
_TEI = _Elements.of(
    f"{_IN_WORDS} title index interp interpgrp span spangrp fs",
    _BLOCKS,
    f"{_UNSEEN} index interp interpgrp span spangrp fs wit",
)
_HTML = _Elements.of(
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark nobr rb rp rt ruby s samp "
    "small span strike strong sub sup time tt u var wbr",
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td "
    "th tr ul",
    "title script style template noscript iframe svg rp rt",
)
_BODIES = ("body", "wtext", "stext")
_BY_ROOT = {"html": _HTML, "tei": _TEI, "tei.2": _TEI, "teicorpus": _TEI}


class _Open(NamedTuple):
    name: str
    id: str | None
    #: What the element's start and end each add to the text.
    edge: str
    is_hidden: bool
    is_in_body: bool
    #: What is known of the word that the element is, or is part of.
    label: Label | None = None


class _Collector:
    """Takes a parser's events and gathers the text of each document."""

    def __init__(self, source: Input) -> None:
        self._source = source
        self._dropped = {name.lower() for name in source.reading.drop_elements}
        self._seen: set[str] = set()
        self._elements = _HTML
        self._root = ""
        self.open = [_Open("", None, "", is_hidden=False, is_in_body=False)]
        self.finished: list[Text | Annotated] = []
        self._count = self._n_words = 0
        self._has_sentences = False
        self._pieces: list[str] = []
        self._fields: dict[str, list[str]] = {}
        self._has_body = self._is_joining = False
        #: The id of the element that ends a deletion of any extent.
        self._deleted_to = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name, parent = local_name(tag), self.open[-1]
        if not self._root:
            self._root = name
            self._elements = _BY_ROOT.get(name, _XML)
        if name in ("tei", "bncdoc") and "xml:id" in attributes:
            self._fields["id"] = [attributes["xml:id"]]
        if name == "delspan" and not parent.is_hidden and not self._deleted_to:
            self._deleted_to = attributes.get("spanTo", "").removeprefix("#")
        is_hidden = (
            self.drops(name, attributes)
            or parent.is_hidden
            or (name in self._elements.hidden and (name, parent.name) != ("del", "restore"))
            or (name == "am" and self._is_within("expan"))
            # Such an entry of an apparatus points at words that stand in the text.
            or (name == "app" and "from" in attributes)
        )
        edge = "\n\n" if name in self._elements.blocks else " "
        if parent.is_hidden or name in self._elements.inline:
            edge = ""
        if attributes.get("break") == "no" and not is_hidden:
            self._join_broken_word()
            edge = ""
        elif attributes.get("break") == "yes" and not is_hidden:
            edge, self._is_joining = edge or " ", False
        # A text that is quoted in a preface has a body of its own.
        is_body = name in _BODIES and not self._is_within("front", "back")
        if is_body and not self._has_body and not parent.is_hidden:
            self._has_body, self._pieces = True, []
        # Browsers show what follows the end of an HTML body as part of it.
        is_in_body = parent.is_in_body or is_body or self._elements is _HTML
        label = self._label(name, attributes) or parent.label
        self.open.append(_Open(name, attributes.get("xml:id"), edge, is_hidden, is_in_body, label))
        self._add_edge(edge)

    def data(self, text: str) -> None:
        element = self.open[-1]
        if element.is_hidden:
            self._describe(text)
        elif (element.is_in_body or not self._has_body) and not self._deleted_to:
            if self._is_joining:
                text = text.lstrip()
                self._is_joining = not text
            if element.name == "pre" or text.strip(" \t\r\n"):
                text = text if element.name == "pre" else _SPACES.sub(" ", text)
                self._pieces.append(labelled(text, element.label))
            elif text and element.name not in ("subst", "ruby"):
                self._add_edge(" ")

    def end(self, tag: str) -> None:
        element = self.open.pop()
        if element.id == self._deleted_to:
            self._deleted_to = ""
        self._add_edge(element.edge)
        if element.name == "tei" and self._root == "teicorpus":
            self._count += 1
            self._end_document(f"{self._source.file.name}:{self._count}")
        elif element.name == "teiheader" and self.open[-1].name == "teicorpus":
            self._begin_document()

    def close(self) -> None:
        name, notes = self._source.file.name, self._source.notes
        if not self._count:
            if not self._has_body and self._elements is not _HTML:
                notes.add("No body element, so all text in the elements was read", name)
            self._end_document(name)
        for selector in sorted(self._dropped - self._seen):
            notes.add(f"No element {selector!r} to leave out", name)

    def drops(self, name: str, attributes: Mapping[str, str]) -> bool:
        """Whether the user asked to leave this element out."""
        if not self._dropped:
            return False
        classes = (f".{word}" for word in attributes.get("class", "").lower().split())
        matches = self._dropped & {name, f"#{attributes.get('id', '').lower()}", *classes}
        self._seen |= matches
        return bool(matches)

    def _label(self, name: str, attributes: Mapping[str, str]) -> Label | None:
        """The BNC has `<c>` for a mark, where TEI has it for a letter."""
        self._has_sentences |= name == "s"
        is_word = name in ("w", "pc") or (name == "c" and "c5" in attributes)
        if not is_word or self._elements is _HTML:
            return None
        self._n_words += 1
        return Label.of(self._n_words, attributes)

    def _is_within(self, *names: str) -> bool:
        return any(element.name in names for element in self.open)

    def _add_edge(self, edge: str) -> None:
        if self._is_joining and edge == " ":
            return
        if self._pieces and self._pieces[-1] == " ":
            self._pieces[-1] = edge or " "
        elif edge and self._pieces and self._pieces[-1] != "\n\n":
            self._pieces.append(edge)

    def _join_broken_word(self) -> None:
        while self._pieces and not self._pieces[-1].strip(_AT_A_BREAK):
            self._pieces.pop()
        if self._pieces:
            last = self._pieces[-1]
            self._pieces[-1] = labelled(last.rstrip().rstrip(_AT_A_BREAK), label_of(last))
        self._is_joining = True

    def _describe(self, text: str) -> None:
        """Keep the titles and authors that a TEI header names."""
        names = [element.name for element in self.open[:8]]
        if "titlestmt" in names[:-1]:
            field = names[names.index("titlestmt") + 1]
            if field in ("title", "author") and "idno" not in names:
                self._fields.setdefault(field, []).append(text)

    def _begin_document(self) -> None:
        self._pieces, self._fields = [], {}
        self._has_body = self._is_joining = False

    def _end_document(self, name: str) -> None:
        if self._deleted_to:
            raise ValueError(
                f"{name} has a <delSpan> that ends at {self._deleted_to!r:.60}, but no later "
                "element has that xml:id"
            )
        fields = {field: " ".join(" ".join(texts).split()) for field, texts in self._fields.items()}
        if self._n_words and word_elements.are_words(self._pieces):
            sentences = word_elements.sentences(self._pieces, are_marked=self._has_sentences)
            self.finished.append(Annotated(name, sentences, fields))
        else:
            text = iter(["".join(self._pieces).strip()])
            blocks = without_boilerplate(text, name, self._source.notes)
            self.finished.append(Text(name, blocks, fields))
        self._begin_document()


def read_markup(source: Input) -> Iterator[Text | Annotated]:
    """The file as one document, or as one for each text of a `teiCorpus`."""
    collector, blocks = _Collector(source), source.blocks()
    first = next(blocks, "")
    if source.reading.format is None and source.file.format == "xml":
        refuse(source, in_columns([line.strip() for line in first[:HEAD].splitlines()[:-1]]))
    blocks = chain([first], blocks)
    parse = _parse_html if source.file.format == "html" else _parse_xml
    chunks = (b[at : at + PART_LENGTH] for b in blocks for at in range(0, len(b), PART_LENGTH))
    for _ in parse(source, chunks, collector):
        yield from collector.finished
        collector.finished.clear()


def _parse_html(source: Input, chunks: Iterator[str], collector: _Collector) -> Iterator[None]:
    from lxml.etree import HTMLParser

    # Without huge_tree, the parser drops long or deeply nested text and says nothing.
    parser = HTMLParser(target=collector, encoding="utf-8", no_network=True, huge_tree=True)
    parser.feed(b"<!DOCTYPE html>")
    for chunk in chunks:
        parser.feed(chunk.encode())
    parser.close()
    yield


def _parse_xml(source: Input, chunks: Iterator[str], collector: _Collector) -> Iterator[None]:
    """Expat itself opens no file or address, and limits what entities may expand to."""
    parser, target = expat.ParserCreate(), Alternatives(collector)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if target.depth >= DEEPEST_XML:
            problem = f"elements nest more than {DEEPEST_XML:,} deep, which is the limit"
            raise source.error(parser.CurrentLineNumber, problem)
        if tag == "xi:include" and not collector.open[-1].is_hidden:
            source.notes.add("Included files were not followed", source.file.name)
        target.start(tag, attributes)

    def undefined_entity(name: str, _: bool) -> None:
        if f"{name};" not in html5:
            raise source.error(parser.CurrentLineNumber, f"the entity &{name}; is not defined")
        target.data(html5[f"{name};"])

    def external_entity(*names: str | None) -> int:
        problem = f"an entity refers to {names[2]!r:.80}, and other files are never fetched"
        raise source.error(parser.CurrentLineNumber, problem)

    parser.buffer_text = True
    # With this, `&eacute;` from a DTD that is not at hand is no error of the parser's.
    parser.UseForeignDTD(True)
    parser.StartElementHandler = start
    parser.EndElementHandler = target.end
    parser.CharacterDataHandler = target.data
    parser.SkippedEntityHandler = undefined_entity
    parser.ExternalEntityRefHandler = external_entity
    try:
        # Blank lines before the declaration are against the standard, but not ambiguous.
        first = next(chunks, "")
        skipped_lines = first[: len(first) - len(first.lstrip())].count("\n")
        parser.Parse(first.lstrip())
        for chunk in chunks:
            yield
            parser.Parse(chunk)
        parser.Parse("", True)
    except expat.ExpatError as error:
        problem = f"the XML cannot be read: {expat.ErrorString(error.code)}"
        problem += "; if it is only text between tags, give the format 'sgml'"
        raise source.error(error.lineno + skipped_lines, problem) from None
    collector.close()
    yield
