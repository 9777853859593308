"""Every format, with its extensions and its reader. This module imports nothing heavy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from lexperm.reading.notes import Notes

if TYPE_CHECKING:
    from lexperm.reading.documents import Section
    from lexperm.reading.files.file import File
    from lexperm.reading.files.input import Input


class Format(NamedTuple):
    """A kind of file."""

    #: A module of this package and its function, which takes an `Input` and yields sections. That
    #: of a table also takes the column of texts and the `Clues`, and yields chunks.
    reader: str
    extensions: str = ""
    is_table: bool = False
    #: Its reader hands the start of the file to `Input.pool` as soon as it is called.
    is_in_core: bool = False


FORMATS = {
    "text": Format("plain_text.read_text", "txt text md"),
    "csv": Format("delimited.read_chunks", "csv tsv tab", is_table=True),
    "jsonl": Format("records.read_chunks", "jsonl ndjson", is_table=True),
    "json": Format("records.read_chunks", "json", is_table=True),
    "parquet": Format("parquet.read_chunks", "parquet", is_table=True),
    "xlsx": Format("workbooks.read_chunks", "xlsx xlsm", is_table=True),
    "conllu": Format("conllu.read_conllu", "conllu conllup", is_in_core=True),
    "vertical": Format("vertical.read_vertical", "vrt vert tt", is_in_core=True),
    "tagged": Format("tagged.read_tagged", is_in_core=True),
    "bracketed": Format("bracketed.read_trees", "mrg ptb", is_in_core=True),
    "xml": Format("markup.read_xml", "xml tei", is_in_core=True),
    "html": Format("markup.read_html", "html htm xhtml"),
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
    try:
        found: Iterator[Section] = read(source)
    except (ValueError, OSError) as error:
        found = _failing(error)
    return _unless_binary(found, source) if source.file.is_doubtful else found


def sections_of_each(sources: Iterable[Input]) -> Iterator[tuple[File, Iterator[Section]]]:
    """The same for each file. Short files that the core parses are begun together, for its threads.

    Their notes and errors still come in the order of the files.
    """
    for is_in_core, run in groupby(sources, lambda source: FORMATS[source.file.format].is_in_core):
        if not is_in_core:
            yield from ((source.file, sections(source)) for source in run)
            continue
        while begun := list(_begin(run)):
            for source, notes, found in begun:
                source.notes.join(notes)
                yield source.file, found


def _begin(sources: Iterator[Input]) -> Iterator[tuple[Input, Notes, Iterator[Section]]]:
    """Each file with its reader's notes, until the pool has enough. Only the last stays open."""
    for count, source in enumerate(sources, 1):
        notes, source.notes = source.notes, Notes()
        yield source, notes, sections(source)
        if not source.pool.has_room_after(count):
            return


def _failing(error: Exception) -> Iterator[Section]:
    """A file that may have been begun early fails only when its turn comes."""
    yield from ()
    raise error


def _unless_binary(found: Iterator[Section], source: Input) -> Iterator[Section]:
    from lexperm.reading.files.decoding import NotTextError

    try:
        yield from found
    except NotTextError:
        source.notes.add("Skipped as files of other types", source.file.name)


@cache
def load(reader: str) -> Any:
    """A reader, whose module is imported only when a file needs it."""
    module, function = reader.split(".")
    return getattr(import_module(f"{__package__}.{module}"), function)
