"""Text between tags that need not be closed or have one root, as in TREC, Gigaword and Reuters."""

import re
from collections.abc import Iterator

from lexperm.reading.documents import Text
from lexperm.reading.files.input import Input
from lexperm.reading.formats.elements import attributes_of, unescape

TAG = re.compile(r"<!--(?s:.{0,4000}?)-->|<(/?)([^\s<>=\d/-][^\s<>/]*+)([^<>]{0,4000}+)>")
_DOCUMENTS = ("doc", "document", "reuters")
_BODIES = ("text", "body")
_INLINE = ("a", "b", "i", "em", "strong", "font", "span", "hi")
_BLOCKS = ("p", "s", "u", "head", "headline", "title", "dateline", "turn", "div", *_BODIES)
#: These describe a document even where it has no body.
_DESCRIPTIONS = ("docno", "docid", "dochdr", "header", "teiheader", "script", "style")
_LONGEST_FIELD = 200


def read_sgml(source: Input) -> Iterator[Text]:
    """A document for each `<DOC>`, or else for each `<text>`, or else the whole file."""
    text, name = source.whole_text(), source.file.name
    present = {tag[2].lower() for tag in TAG.finditer(text) if tag[2] and not tag[1]}
    dropped = {element.lower() for element in source.reading.drop_elements}
    for element in sorted(dropped - present):
        source.notes.add(f"No element {element!r} to leave out", name)
    element = next((element for element in (*_DOCUMENTS, "text") if element in present), "")
    if not element:
        yield Text(name, *_content(source, text, 0, len(text), dropped))
        return
    number, opened = 0, None
    for tag in TAG.finditer(text):
        if (tag[2] or "").lower() != element:
            continue
        if bool(tag[1]) != bool(opened):
            raise _unpaired(source, text, opened or tag)
        if opened:
            number += 1
            blocks, fields = _content(source, text, opened.end(), tag.start(), dropped)
            fields |= attributes_of(opened[3])
            yield Text(
                f"{name}:{fields.get('id') or fields.get('docno') or number}", blocks, fields
            )
        opened = None if opened else tag
    if opened:
        raise _unpaired(source, text, opened)


def _content(
    source: Input, text: str, start: int, end: int, dropped: set[str]
) -> tuple[list[str], dict[str, str]]:
    """The text, from within `<text>` or `<body>` if there is one, and the fields outside it."""
    tags = list(TAG.finditer(text, start, end))
    closed = {tag[2].lower() for tag in tags if tag[1]}
    hiding = closed.intersection([*dropped, *_DESCRIPTIONS])
    has_body = any((tag[2] or "").lower() in _BODIES for tag in tags)
    pieces: list[str] = []
    fields: dict[str, str] = {}
    hidden: list[re.Match[str]] = []
    bodies, last = 0, ""
    for tag in [*tags, None]:
        between = text[start : tag.start() if tag else end]
        if not hidden and (bodies or not has_body):
            pieces.append(between)
        elif last not in dropped and 0 < len(between.strip()) <= _LONGEST_FIELD and last:
            fields[last] = " ".join(f"{fields.get(last, '')} {unescape(between)}".split())
        if tag is None:
            break
        start, name = tag.end(), (tag[2] or "").lower()
        last = "" if tag[1] else name
        if name in hiding and not tag[3].endswith("/"):
            hidden = hidden[:-1] if tag[1] else [*hidden, tag]
        if name in _BODIES:
            bodies = max(0, bodies + (-1 if tag[1] else 1))
        pieces.append("" if name in _INLINE else "\n\n" if name in _BLOCKS else " ")
    if hidden:
        raise _unpaired(source, text, hidden[0])
    return [unescape("".join(pieces)).strip()], fields


def _unpaired(source: Input, text: str, tag: re.Match[str]) -> ValueError:
    problem = "closes nothing" if tag[1] else "is not closed"
    return source.error(text.count("\n", 0, tag.start()) + 1, f"<{tag[1]}{tag[2]}> {problem}")
