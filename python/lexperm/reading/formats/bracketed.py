"""Parse trees in brackets, as in the Penn Treebank and the Penn historical corpora."""

from collections.abc import Iterator

from lexperm._core import Parser
from lexperm.reading.documents import Annotated
from lexperm.reading.files.input import Input
from lexperm.reading.formats.annotated import Problems, read_lines

_PROBLEMS: Problems = {
    "outside tree": lambda piece: f"{piece!r:.40} stands outside the brackets of a tree",
    "depth": lambda limit: f"brackets nest more than {limit:,} deep, which is the limit",
    "open tree": lambda _: "the tree that starts here lacks a closing bracket",
}


def read_trees(source: Input) -> Iterator[Annotated]:
    """The file as one document, with each tree as a sentence."""
    return read_lines(source, Parser.bracketed(), _PROBLEMS)
