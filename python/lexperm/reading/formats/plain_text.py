"""Plain text, and the check that it is not another format under that name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from lexperm.reading.documents import Text
from lexperm.reading.files.decoding import NotTextError
from lexperm.reading.files.input import Input
from lexperm.reading.formats.gutenberg import without_boilerplate
from lexperm.reading.formats.r_tables import QUOTED_NAMES
from lexperm.reading.labels import key
from lexperm.reading.options import USUAL_TEXT_COLUMN

_HEAD = 1 << 14
_MARKUP_START = re.compile(r"(?i)\s*<(\?xml\s|!doctype\s+html|(html|tei|text|doc)[\s>])")
_TAGGED_START = re.compile(r"(?:\s*+[^\s_/]++[_/][^\s_/]{1,12}+\s){8}")
_COLUMNS = re.compile(r"[^ \t]+(\t[^ \t]*)+")


def read_text(source: Input) -> Iterator[Text]:
    """The file as one document."""
    name = source.file.name
    try:
        blocks = checked_blocks(source)
    except NotTextError:
        if not source.file.is_doubtful:
            raise
        source.notes.add("Skipped as files of other types", name)
    else:
        yield Text(name, without_boilerplate(blocks, name, source.notes))


def checked_blocks(source: Input) -> Iterator[str]:
    """The text, unless its extension would have tags or lemmas counted as words."""
    blocks = source.blocks()
    first = next(blocks, "")
    if source.reading.format is None:
        head, is_text = first[:_HEAD], source.file.format == "text"
        if is_text and _is_header(head.partition("\n")[0], source.reading.text):
            raise _looks_like(source, "a table", "'csv'")
        if source.file.format != "html" and _has_columns(head):
            raise _looks_like(source, "one token a line", "'vertical' or 'conllu'")
        if is_text and _MARKUP_START.match(head):
            raise _looks_like(source, "markup", "'xml' or 'html'")
        if is_text and _TAGGED_START.match(head):
            raise _looks_like(source, "words with their tags", "'tagged'")
    return chain([first], blocks)


def _is_header(line: str, text: str | None) -> bool:
    """Whether a line names the column of texts. Excel saves "Unicode Text" with tabs, as .txt."""
    if quoted := QUOTED_NAMES.fullmatch(line):
        cells = line.strip().split(f'"{quoted[1]}"')
    elif text is None and "\t" not in line.strip():
        return False
    else:
        cells = re.split(r"[\t\r]" if text is None else r"[\t\r,;|]", line)
    return len(cells) > 1 and key(text or USUAL_TEXT_COLUMN) in (key(c.strip('"')) for c in cells)


def _has_columns(head: str) -> bool:
    if head.count("\t") < 5:
        return False
    rows = [line for line in map(str.strip, head.splitlines()[:-1]) if line and line[0] not in "<#"]
    return len(rows) >= 4 and sum(map(bool, map(_COLUMNS.fullmatch, rows))) >= 0.9 * len(rows)


def _looks_like(source: Input, content: str, formats: str) -> ValueError:
    return ValueError(
        f"{source.file.name} looks like {content}; give the format {formats}, "
        f"or {source.file.format!r} to count all that it holds"
    )
