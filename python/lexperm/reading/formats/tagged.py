"""Running text such as CLAWS's `cat_NN1` or the Brown Corpus's `cat/nn`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from lexperm._core import Parser
from lexperm.reading.documents import Annotated
from lexperm.reading.files.input import Input
from lexperm.reading.formats.annotated import Problems, read_lines
from lexperm.reading.formats.tag_sets import tagged_columns

_HEAD = 1 << 9


def read_tagged(source: Input) -> Iterator[Annotated]:
    """The file as one document."""
    columns, blocks = source.reading.columns, source.blocks()
    first = next(blocks, "")
    if not columns and (parts := _three_parts(first[:_HEAD])):
        raise ValueError(
            f"the tokens of {source.file.name} have three parts, and not just a word and its tag; "
            f"give the columns {','.join(parts)!r}"
        )
    expected = "/".join(columns) or "word_TAG or word/TAG"
    problems: Problems = {
        "untagged": lambda token: f"expected {expected}, not {token!r:.40}; tag it or take it out"
    }
    source = replace(source, begun=chain([first], blocks))
    return read_lines(source, Parser.tagged(columns), problems)


def _three_parts(head: str) -> list[str] | None:
    """Counting the marks spares most files the closer look."""
    has_many_marks = max(map(head.count, "/_|")) > 1.5 * len(head.split())
    return tagged_columns(head.splitlines(), 3) if has_many_marks else None
