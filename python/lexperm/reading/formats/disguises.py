"""Recognizes other formats under the name of plain text, whose markup would count as words."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lexperm import _core
from lexperm.reading.formats.r_tables import QUOTED_NAMES
from lexperm.reading.formats.sgml import TAG
from lexperm.reading.formats.subtitles import TIMING
from lexperm.reading.formats.tag_sets import are_tags, column_names, tagged_columns
from lexperm.reading.formats.vertical import USUAL_COLUMNS
from lexperm.reading.formats.whatsapp import STAMP
from lexperm.reading.labels import key
from lexperm.reading.options import USUAL_TEXT_COLUMN

HEAD = 1 << 14
_MOSTLY = 0.8

#: Beginnings that no other text has. Each group is named after its format.
_SIGNATURE = re.compile(
    rf"\s*+(?:(?P<srt>\d+[ \t]*[\r\n]+{TIMING.pattern})|(?P<vtt>WEBVTT\s(?s:.*?){TIMING.pattern})"
    r"|(?P<chat>@(?:UTF8|Begin)[ \t]*[\r\n](?s:.*?)^@Participants:)"
    r'|(?P<wikiextractor><doc id="\d+" [^\r\n]*?\btitle="[^\r\n]*">[ \t]*[\r\n]+(?![^\r\n]*\t|<))'
    r"|(?P<coca>(?:textID\s+text\s+)?"
    r"(?:@@\d{3,}\s|##\d{3,}[^\S\r\n](?=[^\r\n]*[ \xa0][.,][ \xa0]))(?=(?s:.*?)[ \xa0][.,]\s))"
    r"|(?P<conllu>#\s*global\.columns\s*=))",
    re.MULTILINE,
)
_OPENING = re.compile(r"\s*+(?:[<({]|\u200e?\[?\d+[./-]\d)")
_XML = re.compile(r"(?i)\s*<(\?xml\s|tei(corpus|\.2)?[\s>]|bncDoc\s)")
_HTML = re.compile(r"(?is)\s*(<\?xml[^<>]*>\s*)?<(!doctype\s+html|html[\s>])")
#: Scraped prose has these, and the rules for words leave them out.
_STRAY_ELEMENTS = frozenset(
    re.findall(
        r"\w+",
        "a abbr b big blockquote br center cite code del div em font h1 h2 h3 h4 h5 h6 hr i img li "
        "ol p pre s small span strike strong sub sup table td th tr tt u ul",
    )
)
_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
_TREE = re.compile(r"(?m)^\s?\(\s*(?:\(\s*)?[A-Z][A-Z0-9=$-]*\s+[(\w]")
_PHRASE = re.compile(r"\((?:NP|VP|PP|IP|S|SBAR|ADJP)\b[A-Z0-9=-]*\s")
_TABBED = re.compile(r"[^ \t]+(\t[^ \t]*)+")
_CONLLU = re.compile(r"\d[\d.-]*(\t[^\t]*){9}")
_EXPORT = re.compile(
    r"\n(?:(?P<nexis>(?:LENGTH|Length):[ \xa0]\d+ \w+\s)|ProQuest document ID: |ER  -|ER\r?\n"
    r"|AB  - |[ \t]*WC[ \t]+[\d,]+ words\s)"
)
_NEXIS = re.compile(r"(?m)^(?:LOAD-DATE|Load-Date|BYLINE|Byline|SECTION|Section):|\d DOCUMENTS?\s")
_RECORDS = re.compile(r"(?m)^(?:Full text: |Abstract: |TY  - |PMID- |PT [JBS]\s|[ \t]*PD[ \t]+\d)")

#: For the core's screen: prose without any of these has neither a signature nor a disguise.
SIGNS_IN_FIRST_LINE = [r"\S[^\t]*\t", r'\A"[^"]*"[ ,;|]"', r"\r."]
SIGNS_IN_HEAD = [
    r"\A\s*(?:\d+[ \t]*[\r\n]|WEBVTT|textID|@(?:@|UTF8|Begin)|#(?:#\d|\s*global))",
    rf"\A{_OPENING.pattern}",
    _EXPORT.pattern.replace(r"\w", r"\S"),
]


class Disguise(NamedTuple):
    """What a file looks like, and what reads it right."""

    content: str
    remedy: str

    @classmethod
    def of(cls, content: str, format: str, columns: list[str] | None = None) -> Disguise:
        named = f" with the columns {','.join(columns)!r}" if columns else ""
        return cls(content, f"give the format {format!r}{named}")


def signed_format(head: str) -> str | None:
    """The format that a text's start leaves no doubt about."""
    found = _SIGNATURE.match(head)
    return found.lastgroup if found else None


def find_disguise(head: str, text_column: str | None) -> Disguise | None:
    """What else the start of a text looks like."""
    first = head[: head.find("\n")]
    if (text_column or "\t" in first or '"' in first) and _is_header(first, text_column):
        return Disguise.of("a table", "csv")
    if (label := _EXPORT.search(head)) and (export := _export(head, label)):
        return export
    if _core.is_prose(head) and not _OPENING.match(head):
        return None
    lines = head.splitlines()[: -1 if len(head) == HEAD else None]
    lines = [line for line in map(str.strip, lines) if line]
    return in_columns(lines) or next(_others(head, lines), None)


def in_columns(lines: list[str]) -> Disguise | None:
    """One token a line, in lines that have no white space around them."""
    lines = [line for line in lines if line[:1] not in "<#" and _core.is_vertical_row(line)]
    tabbed = list(filter(_TABBED.fullmatch, lines))
    has_tabs = len(tabbed) >= 0.9 * len(lines)
    rows = [line.split("\t") for line in tabbed] if has_tabs else list(map(str.split, lines))
    if len(rows) < 2 or min(map(len, rows)) < 2 or not (has_tabs or len(set(map(len, rows))) == 1):
        return None
    if all(map(_CONLLU.fullmatch, lines)):
        return Disguise.of("one token a line", "conllu")
    columns = column_names(rows)
    if "tag" not in columns and not (has_tabs and len(rows) >= 4):
        return None
    is_usual = columns == USUAL_COLUMNS[has_tabs][: len(columns)]
    return Disguise.of("one token a line", "vertical", None if is_usual else columns)


def _others(head: str, lines: list[str]) -> Iterator[Disguise]:
    if not lines:
        return
    if _HTML.match(head):
        yield Disguise.of("markup", "html")
    if _XML.match(head) and head.count("<?xml") < 2:
        yield Disguise.of("markup", "xml")
    if _is_json(lines[0]) or re.match(r'\s*\{"\w+": ?["\d].*"text": ?"', head[: 1 << 10]):
        yield Disguise.of("a table", "jsonl")
    messages = sum(": " in line for line in filter(STAMP.match, lines))
    if messages >= 2 and (STAMP.match(lines[0]) or messages > len(lines) / 3):
        yield Disguise.of("a chat from WhatsApp", "whatsapp")
    if _are_trees(head, lines):
        yield Disguise.of("parse trees", "bracketed")
    if sum(map(head.count, "/_|")) >= len(head.split()) / 4:
        for width in (3, 2):
            if parts := tagged_columns(lines, width):
                yield Disguise.of("words with their tags", "tagged", parts if width > 2 else None)
    if _is_sgml(head, lines):
        yield Disguise.of("markup", "sgml")


def _export(head: str, label: re.Match[str]) -> Disguise | None:
    if label["nexis"]:
        return Disguise.of("an export from Nexis", "nexis") if _NEXIS.search(head) else None
    remedy = "export the records as a table (.csv or .xlsx) and name its column of texts"
    return Disguise("an export with field labels", remedy) if _RECORDS.search(head) else None


def _is_header(line: str, text: str | None) -> bool:
    """Whether a line names the column of texts. Excel saves "Unicode Text" with tabs, as .txt."""
    if quoted := QUOTED_NAMES.fullmatch(line):
        cells = line.strip().split(f'"{quoted[1]}"')
    elif text is None and "\t" not in line.strip():
        return False
    else:
        cells = re.split(r"[\t\r]" if text is None else r"[\t\r,;|]", line)
    return len(cells) > 1 and key(text or USUAL_TEXT_COLUMN) in (key(c.strip('"')) for c in cells)


def _is_json(line: str) -> bool:
    with suppress(ValueError, RecursionError):
        return line.startswith("{") and USUAL_TEXT_COLUMN in json.loads(line)
    return False


def _are_trees(head: str, lines: list[str]) -> bool:
    bracketed = sum(line.startswith(("(", ")", "*x*", "<")) or line[-1] == ")" for line in lines)
    if bracketed < _MOSTLY * len(lines) or not _TREE.search(head):
        return False
    leaves = _LEAF.findall(head)
    return len(_PHRASE.findall(head)) >= 2 or are_tags(
        [tag for tag, _ in leaves], [form for _, form in leaves]
    )


def _is_sgml(head: str, lines: list[str]) -> bool:
    """Whether elements enclose the text, or most lines start with a tag."""
    starts = [tag for line in lines if (tag := TAG.match(line)) and _is_foreign(tag)]
    if not starts:
        return False
    closed = {tag[2].lower() for tag in TAG.finditer(head) if tag[1]}
    is_closed = any(tag[2].lower() in closed for tag in starts if not tag[1])
    is_first = starts[0].string is lines[0]
    is_document = is_first and starts[0][2].lower() in ("text", "doc", "!doctype")
    is_usual = len(starts) >= max(3, len(lines) / 2)
    return is_document or is_usual or (is_closed and (is_first or len(starts) > len(lines) / 3))


def _is_foreign(tag: re.Match[str]) -> bool:
    return bool(tag[2]) and tag[2].lower() not in _STRAY_ELEMENTS and "@" not in tag[2]
