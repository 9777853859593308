"""The text files of COCA and its kin, in which each text starts with `##` or `@@` and its id."""

import re
from collections.abc import Iterator

from lexperm.reading.documents import Text
from lexperm.reading.files.input import Input

_START = re.compile(r"(?:##|@@)(\d+)(?:\s|$)")
#: Paragraphs and headings, the words removed for copyright, speakers, and notes on a broadcast.
_BREAK = re.compile(r"(?<!\S)(?:<[ph]>|#|@(?: @)+|@![^\s@]*(?: :)?|@\([^()]{0,200}\))(?!\S) ?")
_BEFORE_CLITIC = re.compile(r"(?i) (?=(?:n't|'(?:s|ll|re|ve|d|m))(?!\S))")


def read_texts(source: Input) -> Iterator[Text]:
    """A document for each id, in which *did n't* is one word again."""
    lines = enumerate(source.short_lines(), 1)
    start = None
    for number, line in lines:
        if start := _START.match(line.lstrip()):
            break
        if line.split() not in ([], ["textID", "text"]):
            problem = f"expected ## or @@ and a text's id, not {line.strip()!r:.40}"
            raise source.error(number, problem)

    def body(first: str) -> Iterator[str]:
        nonlocal start
        yield _as_written(first)
        for _, line in lines:
            if start := _START.match(line.lstrip()):
                return
            yield _as_written(line)
        start = None

    while start:
        first = start.string[start.end() :]
        yield Text(f"{source.file.name}:{start[1]}", body(first), {"id": start[1]})


def _as_written(line: str) -> str:
    return _BEFORE_CLITIC.sub("", _BREAK.sub("\n\n", line.replace("\xa0", " ")))
