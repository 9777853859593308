"""Chooses what to count in an annotation: forms, lemmas or tags, of some parts of speech."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING

from lexperm import _core
from lexperm.reading.documents import Annotated
from lexperm.reading.garbled import check_words, signs
from lexperm.reading.tags import Tags, is_among
from lexperm.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_WITH_LEMMAS = ("lemma", "lemma_tag")
_WITH_TAGS = ("tag", "form_tag", "lemma_tag")
_COLUMNS = ("counted", "word", "form", "lemma", "tag", "fine_tag")


@dataclass
class Questions:
    """What the core asks about each distinct analysis. None stands for an option not in use."""

    is_wanted: Callable[[str], bool] | None
    rewrite: Callable[[str], str | None] | None
    tag_as_word: Callable[[str], str]
    #: The name of the document that is being read.
    name: str = ""

    def check_garbled(self, form: str) -> None:
        check_words(form, self.name)


class Layers:
    """Applies a tokenizer's settings to ready-cut tokens."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        #: For "lemma" and "tag", the documents that have words but none of these.
        self.lacking: dict[str, list[str]] = {"lemma": [], "tag": []}
        #: The documents that have words.
        self.n_documents = 0
        #: Whether the chosen words are final, or have yet to go through `Tokenizer.rewrite`.
        self.are_rewritten = tokenizer.layer in _WITH_TAGS
        garbled = None if tokenizer.keep_garbled else signs()
        self.core = _core.Layers(tokenizer.layer, tokenizer.rules, garbled)
        self._tokenizer = tokenizer
        self._tags = Tags()
        # Stop words and the least length are about words, also where tags are counted.
        of_words = replace(tokenizer, layer="form") if tokenizer.layer == "tag" else tokenizer
        self._questions = Questions(
            partial(is_among, pos=tokenizer.pos) if tokenizer.pos else None,
            of_words.rewrite if of_words.rewrites else None,
            cache(tokenizer.normalize),
        )

    def add(self, document: Annotated, encoder: _core.Encoder) -> Iterator[None]:
        """Give the encoder the tokens that count, and pause after each short step."""
        tokenizer, name = self._tokenizer, document.name
        if tokenizer.tokenizer is not None or tokenizer.token_pattern is not None:
            raise ValueError(
                f"{name} is already tokenized; choose the layer 'text' to tokenize it anew"
            )
        self._questions.name = name
        for passage in document.passages:
            self.core.add(passage, self._questions, encoder)
            yield
        encoder.end_document()
        has_words, has_lemmas, has_tags = self.core.end_document()
        self.n_documents += has_words
        if has_words and not has_lemmas:
            self.lacking["lemma"].append(name)
            if tokenizer.layer in _WITH_LEMMAS:
                raise ValueError(f"{name} has no lemmas")
        if has_words and not has_tags:
            self.lacking["tag"].append(name)
            if tokenizer.layer in _WITH_TAGS or tokenizer.pos:
                raise ValueError(f"{name} has no part-of-speech tags")

    def take(self) -> NDArray[np.uint32]:
        """The place in `columns` of each token that was added since the last call."""
        return self.core.take()

    def locate(self, document: Annotated) -> tuple[str, NDArray[np.int64]]:
        """The document's text, and the span in it of each token that counts."""
        self._questions.name = document.name
        return self.core.locate(list(document.passages), self._questions)

    def columns(self) -> dict[str, list[str]]:
        """Every layer of each analysis that counts.

        "counted" is what the vocabulary has for it, and "word" is the same without the tag that
        the layers "form_tag" and "lemma_tag" add. "lemma" has the form where the lemma is missing.
        """
        return dict(zip(_COLUMNS, self.core.columns(), strict=True))

    @property
    def tags(self) -> Tags:
        """The tags that were met so far, with any that were merged into these."""
        self._tags.merge(Tags(*map(set, self.core.tags())))
        return self._tags

    def refuse_without_annotation(self, name: str) -> None:
        """Refuse settings that running text cannot meet."""
        if self._tokenizer.layer in _WITH_LEMMAS + _WITH_TAGS or self._tokenizer.pos:
            raise ValueError(
                f"{name or 'the text'} is read as running text, which has no lemmas or tags to "
                "choose by; `lemmatize` finds lemmas for it"
            )


def running_text(document: Annotated) -> Iterator[str]:
    """Each sentence as it was written, with a blank line after it."""
    return (passage.running_text() for passage in document.passages)
