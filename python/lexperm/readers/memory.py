"""Documents from Python objects."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from lexperm.readers.documents import Rows
from lexperm.readers.labels import is_missing
from lexperm.readers.notes import Notes


def text_sections(texts: Iterable[str | None], notes: Notes) -> Iterator[Rows]:
    """The texts as one section of rows."""
    is_container = isinstance(texts, Iterable) and not hasattr(texts, "columns")
    if isinstance(texts, str | bytes | Mapping) or not is_container:
        raise ValueError(f"texts must be a list or column of strings, not a {type(texts).__name__}")
    listed = list(texts)
    yield make_rows("", range(len(listed)), listed, notes)


def make_rows(name: str, numbers: Sequence[int], texts: list[Any], notes: Notes) -> Rows:
    """Rows in which each missing text is an empty one, and noted."""
    if set(map(type, texts)) - {str}:
        prefix = name and f"{name}:"
        for index, text in enumerate(texts):
            if is_missing(text):
                texts[index] = ""
                notes.add("Missing texts, kept as empty documents", f"{prefix}{numbers[index]}")
            elif not isinstance(text, str):
                raise ValueError(f"text {prefix}{numbers[index]} is not a string: {text!r:.60}")
    return Rows(name, numbers, texts)
