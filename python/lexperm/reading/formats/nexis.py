"""The articles that LexisNexis and Nexis Uni export as text."""

import re
from collections.abc import Iterator

from lexperm.reading.documents import Text
from lexperm.reading.files.input import Input

_START = re.compile(r"(?im)^[ \t]*(?:\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de) \d+)[ \t]*$")
_END = re.compile(r"(?m)^[ \t]*End of Document[ \t]*$")
_LABELS = (
    "byline section length dateline highlight load-date language publication-type document-type "
    "journal-code subject organization company ticker industry person geographic country state "
    "city graphic url source distribution type edition"
)
_NAMES = "|".join(spell(name) for name in _LABELS.split() for spell in (str.upper, str.title))
_FIELD = re.compile(rf"(?m)^({_NAMES}):[ \xa0]")
_LAST_ABOVE = ("length", "byline", "section", "dateline", "highlight")
_FIRST_BELOW = ("load-date", "language", "graphic", "publication-type")
_SECTIONS = ("Body", "Classification", "Graphic")


def read_articles(source: Input) -> Iterator[Text]:
    """A document for each article's body. Its labelled fields and heading are metadata."""
    text, name = source.whole_text(), source.file.name
    cover, *articles = _START.split(text)
    for number, article in enumerate(filter(str.strip, articles or _END.split(cover)), 1):
        body, fields = _parts([part.strip() for part in re.split(r"\n\s*\n", article.strip())])
        if "length" not in fields:
            raise ValueError(f"article {number} of {name} has no LENGTH, as those from Nexis have")
        yield Text(f"{name}:{number}", ["\n\n".join(body)], fields)


def _parts(paragraphs: list[str]) -> tuple[list[str], dict[str, str]]:
    """An article has a heading, fields, its body, more fields and a copyright notice."""
    heading: list[str] = []
    body: list[str] = []
    fields: dict[str, str] = {}
    is_below = False
    for paragraph in paragraphs:
        before, *pairs = _FIELD.split(paragraph)
        label = pairs[0].lower() if pairs and not before else ""
        is_below |= bool(body) and (label in _FIRST_BELOW or paragraph in _SECTIONS[1:])
        if pairs and (is_below or "length" not in fields or (not body and label in _LAST_ABOVE)):
            values = (" ".join(value.split()) for value in pairs[1::2])
            fields.update(zip(map(str.lower, pairs[::2]), values, strict=True))
            heading += [before] * (not body)
        elif not body and label in _FIRST_BELOW:
            is_below = True
        elif "length" not in fields:
            heading.append(paragraph)
        elif not is_below and paragraph not in _SECTIONS:
            body.append(paragraph)
    lines = (" ".join(part.split()) for part in heading)
    return body, {"heading": " / ".join(filter(None, lines)), **fields}
