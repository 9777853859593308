"""Running text such as CLAWS's `cat_NN1` or the Brown Corpus's `cat/nn`."""

from collections.abc import Iterator

from lexperm._core import Parser
from lexperm.reading.documents import Annotated
from lexperm.reading.files.input import Input
from lexperm.reading.formats.annotated import Problems, read_lines


def read_tagged(source: Input) -> Iterator[Annotated]:
    """The file as one document."""
    columns = source.reading.columns
    expected = "/".join(columns) or "word_TAG or word/TAG"
    problems: Problems = {
        "untagged": lambda token: f"expected {expected}, not {token!r:.40}; tag it or take it out"
    }
    return read_lines(source, Parser.tagged(columns), problems)
