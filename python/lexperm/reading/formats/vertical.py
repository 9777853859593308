"""One token a line, as from TreeTagger, CWB, Sketch Engine and the CoNLL tasks."""

from collections.abc import Iterator
from functools import partial

from lexperm._core import Parser
from lexperm.reading.documents import Annotated
from lexperm.reading.files.input import Input
from lexperm.reading.formats.annotated import Problems, read_lines
from lexperm.reading.formats.elements import unescape
from lexperm.reading.formats.tag_sets import column_names

#: Between spaces, as in CoNLL's tasks, a third column holds no lemmas. Between tabs, the order is
#: TreeTagger's.
USUAL_COLUMNS = (["form", "tag"], ["form", "tag", "lemma"])


def read_vertical(source: Input) -> Iterator[Annotated]:
    """A document for each `<text>`, `<doc>` or `-DOCSTART-`."""
    dropped = [name.lower() for name in source.reading.drop_elements]
    parser = Parser.vertical(source.reading.columns, USUAL_COLUMNS, dropped, unescape)
    return read_lines(source, parser, {**_PROBLEMS, "rows": partial(_check_order, source)})


def _check_order(source: Input, rows: list[list[str]]) -> str | None:
    """Misplaced words are a problem. Misplaced lemmas get a note, as the words count right."""
    if "form" in (found := column_names(rows))[1:]:
        return f"the first column holds no words; give the columns {','.join(found)!r}"
    if found[:2] == ["form", "lemma"]:
        topic = (
            "The second column was read as tags, but seems to hold lemmas; if it does, give the "
            f"columns {','.join(found)!r} for"
        )
        source.notes.add(topic, source.file.name)
    return None


_PROBLEMS: Problems = {
    "width": lambda widths: "expected {} columns, but found {}".format(*widths),
    "ragged": lambda _: (
        "a vertical file has tabs between its columns, or else equally many columns between "
        "spaces in every line"
    ),
}
