"""CoNLL-U, and CoNLL-U Plus, whose first line names its columns."""

from collections.abc import Iterator

from lexperm._core import Parser
from lexperm.reading.documents import Annotated
from lexperm.reading.files.input import Input
from lexperm.reading.formats.annotated import Problems, read_lines

_PROBLEMS: Problems = {
    "no form": lambda _: "none of the columns named here is FORM",
    "width": lambda widths: "CoNLL-U has {} fields between tabs, not {}".format(*widths),
    "id": lambda cell: f"{cell!r:.20} is not the number of a word",
}


def read_conllu(source: Input) -> Iterator[Annotated]:
    """A document for each `# newdoc`."""
    return read_lines(source, Parser.conllu(), _PROBLEMS)
