"""Plain text, unless it is another format under that name."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from lexperm.reading.documents import Section, Text
from lexperm.reading.files.input import Input
from lexperm.reading.formats.disguises import HEAD, Disguise, find_disguise, signed_format
from lexperm.reading.formats.gutenberg import has_boilerplate, without_boilerplate
from lexperm.reading.formats.registry import sections


def read_text(source: Input) -> Iterator[Section]:
    """The file as one document."""
    blocks, name = source.blocks(), source.file.name
    first = next(blocks, "")
    following = next(blocks, None)
    blocks = iter([first]) if following is None else chain([first, following], blocks)
    if source.reading.format is None:
        head = first[:HEAD]
        if "\n" not in head:
            head = head.replace("\r", "\n")
        if format := signed_format(head):
            source.notes.add(f"Read in the format {format!r}, which their first lines show", name)
            return sections(replace(source, file=source.file._replace(format=format), begun=blocks))
        refuse(source, find_disguise(head, source.reading.text))
    if following is None and not has_boilerplate(first):
        return iter([Text(name, [first])])
    return iter([Text(name, without_boilerplate(blocks, name, source.notes))])


def refuse(source: Input, disguise: Disguise | None) -> None:
    """Refuse a file that has a disguise."""
    if disguise is not None:
        raise ValueError(
            f"{source.file.name} looks like {disguise.content}; {disguise.remedy}, or give the "
            f"format {source.file.format!r} to count all that it holds"
        )
