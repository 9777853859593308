"""Chooses what to count in an annotation: forms, lemmas or tags, of some parts of speech."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from lexperm._core import REMOVED, SENTENCE
from lexperm.reading.documents import Annotated, Word
from lexperm.text.tokenizer import Tokenizer


class Chosen(NamedTuple):
    """The tokens of one sentence that count."""

    words: list[str]
    gaps: list[int]
    #: The index of each in the sentence.
    places: list[int]


class Layers:
    """Applies a tokenizer's settings to ready-cut tokens, deciding once for each type."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._gap_if_dropped = cache(tokenizer.rules.gap_if_dropped)
        self._spell = cache(tokenizer.spell)
        self._is_wanted = cache(self._matches_pos)

    def choose(self, document: Annotated) -> Iterator[Chosen]:
        """The tokens that count, for each sentence."""
        tokenizer = self._tokenizer
        if tokenizer.tokenizer is not None or tokenizer.token_pattern is not None:
            raise ValueError(
                f"{document.name} is already tokenized; choose the layer 'text' to tokenize it anew"
            )
        layer, pos, gap = tokenizer.layer, tokenizer.pos, 0
        seen, has_lemmas, has_tags = False, False, False
        for sentence in document.sentences:
            chosen = Chosen([], [], [])
            for place, (form, lemma, tag, fine_tag, _) in enumerate(sentence):
                if (left_behind := self._gap_if_dropped(form)) is not None:
                    gap |= left_behind
                elif not form:
                    continue
                elif pos and not (self._is_wanted(tag) or self._is_wanted(fine_tag)):
                    gap |= REMOVED
                else:
                    word = form if layer == "form" else lemma or form
                    chosen.words.append((tag or "_") if layer == "tag" else self._spell(word))
                    chosen.gaps.append(gap)
                    chosen.places.append(place)
                    gap = 0
            seen = seen or bool(sentence)
            has_lemmas = has_lemmas or any(word.lemma for word in sentence)
            has_tags = has_tags or any(word.tag for word in sentence)
            gap |= SENTENCE
            yield chosen
        if seen and layer == "lemma" and not has_lemmas:
            raise ValueError(f"{document.name} has no lemmas")
        if seen and (layer == "tag" or pos) and not has_tags:
            raise ValueError(f"{document.name} has no part-of-speech tags")

    def refuse_without_annotation(self, name: str) -> None:
        """Refuse settings that running text cannot meet."""
        if self._tokenizer.layer in ("lemma", "tag") or self._tokenizer.pos:
            raise ValueError(
                f"{name or 'the text'} is read as running text, which has no lemmas or tags to "
                "choose by; `lemmatize` finds lemmas for it"
            )

    def _matches_pos(self, tag: str) -> bool:
        tag = tag.casefold()
        return any(
            tag.startswith(wanted[:-1]) if wanted.endswith("*") else tag == wanted
            for wanted in map(str.casefold, self._tokenizer.pos)
        )


def running_text(sentences: Iterable[list[Word]]) -> Iterator[str]:
    """Each sentence as it was written, with a blank line after it."""
    for sentence in sentences:
        yield "".join(word.surface for word in sentence) + "\n\n"
