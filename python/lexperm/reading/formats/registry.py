"""Every format, with its extensions and its reader. This module imports nothing heavy."""

from __future__ import annotations

from collections.abc import Callable, Iterator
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
    "conllu": Format("conllu.read_conllu", "conllu conllup"),
    "vertical": Format("vertical.read_vertical", "vrt vert tt"),
    "tagged": Format("tagged.read_tagged"),
    "bracketed": Format("bracketed.read_trees", "mrg ptb"),
    "xml": Format("markup.read_markup", "xml tei"),
    "html": Format("markup.read_markup", "html htm xhtml"),
    "sgml": Format("sgml.read_sgml", "sgml sgm"),
    "docx": Format("word.read_document", "docx"),
    "pdf": Format("pdf.read_pdf", "pdf"),
    "srt": Format("subtitles.read_subtitles", "srt"),
    "vtt": Format("subtitles.read_subtitles", "vtt"),
    "chat": Format("chat.read_transcript", "cha"),
    "whatsapp": Format("whatsapp.read_chat"),
    "coca": Format("coca.read_texts"),
    "wikiextractor": Format("wikiextractor.read_articles"),
    "nexis": Format("nexis.read_articles"),
}
BY_EXTENSION = {end: name for name, format in FORMATS.items() for end in format.extensions.split()}
TABLE_FORMATS = {name for name, format in FORMATS.items() if format.is_table}


def sections(source: Input) -> Iterator[Section]:
    """The documents of a file. Each must be read to its end before the next is asked for."""
    format = FORMATS[source.file.format]
    read = load("tables.read_rows" if format.is_table else format.reader)
    if source.file.is_doubtful:
        return _unless_binary(read, source)
    return cast("Iterator[Section]", read(source))


def _unless_binary(read: Callable[[Input], Iterator[Section]], source: Input) -> Iterator[Section]:
    from lexperm.reading.files.decoding import NotTextError

    try:
        yield from read(source)
    except NotTextError:
        source.notes.add("Skipped as files of other types", source.file.name)


@cache
def load(reader: str) -> Any:
    """A reader, whose module is imported only when a file needs it."""
    module, function = reader.split(".")
    return getattr(import_module(f"{__package__}.{module}"), function)
