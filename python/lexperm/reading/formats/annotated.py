"""What the annotated formats share: the core gives their events, which become documents."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any

from lexperm._core import Parser, Passage
from lexperm.reading.documents import Annotated
from lexperm.reading.files.input import Input
from lexperm.reading.formats.elements import attributes_of
from lexperm.reading.parsing import Event

#: For each kind of fault or doubt, a function from its details to the problem, if it is one.
Problems = Mapping[str, Callable[[Any], str | None]]


def read_lines(source: Input, parser: Parser, problems: Problems) -> Iterator[Annotated]:
    """The documents of a file. One without marks for them is one document."""
    rounds = source.pool.rounds(parser, source.blocks_of_short_lines())
    return _documents(source.file.name, _checked(source, chain.from_iterable(rounds), problems))


def _checked(
    source: Input, events: Iterator[Event], problems: Problems
) -> Iterator[Passage | dict[str, str]]:
    """The passages, and the metadata with which each document starts."""
    for event in events:
        if isinstance(event, Passage):
            yield event
            continue
        kind, line, details = event
        if kind == "document":
            yield dict(details)
        elif kind == "document tag":
            yield attributes_of(details)
        elif problem := problems[kind](details):
            raise source.error(line, problem)


def _documents(file: str, events: Iterator[Passage | dict[str, str]]) -> Iterator[Annotated]:
    event: Passage | dict[str, str] | None = next(events, None)
    if event is None:
        event = Passage([])

    def passages() -> Iterator[Passage]:
        nonlocal event
        while isinstance(event, Passage):
            yield event
            event = next(events, None)

    number = 0
    while event is not None:
        number += 1
        name, fields = file, {}
        if isinstance(event, dict):
            fields, event = event, next(events, None)
            name += f":{fields.get('id') or number}"
        yield Annotated(name, passages(), fields)
