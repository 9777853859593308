"""Documents from Python objects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lexperm._core import Passage
from lexperm.reading.columns import cells_of, is_frame
from lexperm.reading.documents import Annotated, DocumentRows
from lexperm.reading.notes import Notes


def text_sections(texts: Iterable[str | None], notes: Notes) -> Iterator[DocumentRows]:
    """The texts as one section of rows."""
    is_container = isinstance(texts, Iterable) and not is_frame(texts)
    if isinstance(texts, str | bytes | Mapping) or not is_container:
        raise ValueError(f"texts must be a list or column of strings, not a {type(texts).__name__}")
    listed = cells_of(texts)
    yield make_rows("", range(len(listed)), listed, notes)


def make_rows(name: str, numbers: Sequence[int], texts: list[Any], notes: Notes) -> DocumentRows:
    """Rows in which each missing text is an empty one, and noted."""
    if set(map(type, texts)) - {str}:
        prefix = name and f"{name}:"
        for index, text in enumerate(texts):
            if text is None:
                texts[index] = ""
                note_missing(name, [numbers[index]], notes)
            elif not isinstance(text, str):
                raise ValueError(f"text {prefix}{numbers[index]} is not a string: {text!r:.60}")
    return DocumentRows(name, numbers, texts)


def note_missing(name: str, numbers: Iterable[int], notes: Notes) -> None:
    """Note the rows that have no text."""
    for number in numbers:
        notes.add("Missing texts, kept as empty documents", f"{name and f'{name}:'}{number}")


def spacy_sections(documents: Iterable[Any]) -> Iterator[Annotated]:
    """One section for each spaCy `Doc`."""
    if hasattr(documents, "has_annotation"):
        documents = [documents]
    for number, document in enumerate(documents):
        if not hasattr(document, "has_annotation"):
            raise ValueError(f"document {number} is not a spaCy Doc: {document!r:.60}")
        yield Annotated(str(number), _Sentences(document))


@dataclass
class _Sentences:
    """The sentences of a `Doc`, made anew for each pass because the `Doc` is far more compact."""

    document: Any

    def __iter__(self) -> Iterator[Passage]:
        document = self.document
        for sentence in document.sents if document.has_annotation("SENT_START") else [document]:
            words = [
                (
                    word.text.strip(),
                    word.lemma_,
                    word.pos_ or word.tag_,
                    word.tag_,
                    word.text_with_ws,
                )
                for word in sentence
            ]
            yield Passage(words)
