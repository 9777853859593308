"""Every format, with its extensions and its reader. This module imports nothing heavy."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, cast

if TYPE_CHECKING:
    from lexperm.reading.documents import Section
    from lexperm.reading.files.input import Input


class Format(NamedTuple):
    """A kind of file."""

    #: A module of this package and its function, which takes an `Input` and yields sections. That
    #: of a table also takes the column of texts and the `Clues`, and yields chunks.
    reader: str
    extensions: str = ""
    is_table: bool = False


FORMATS = {
    "text": Format("plain_text.read_text", "txt text md"),
    "csv": Format("delimited.read_chunks", "csv tsv tab", is_table=True),
    "jsonl": Format("records.read_chunks", "jsonl ndjson", is_table=True),
    "json": Format("records.read_chunks", "json", is_table=True),
    "parquet": Format("parquet.read_chunks", "parquet", is_table=True),
    "xlsx": Format("workbooks.read_chunks", "xlsx xlsm", is_table=True),
    "conllu": Format("annotations.read_annotations", "conllu"),
    "vertical": Format("annotations.read_annotations", "vrt vert tt"),
    "tagged": Format("annotations.read_annotations"),
    "xml": Format("markup.read_markup", "xml tei"),
    "html": Format("markup.read_markup", "html htm xhtml"),
}
BY_EXTENSION = {end: name for name, format in FORMATS.items() for end in format.extensions.split()}
TABLE_FORMATS = {name for name, format in FORMATS.items() if format.is_table}


def sections(source: Input) -> Iterator[Section]:
    """The documents of a file. Each must be read to its end before the next is asked for."""
    format = FORMATS[source.file.format]
    read = load("tables.read_rows" if format.is_table else format.reader)
    return cast("Iterator[Section]", read(source))


@cache
def load(reader: str) -> Any:
    """A reader, whose module is imported only when a file needs it."""
    module, function = reader.split(".")
    return getattr(import_module(f"{__package__}.{module}"), function)
