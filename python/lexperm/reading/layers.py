"""Chooses what to count in an annotation: forms, lemmas or tags, of some parts of speech."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from lexperm._core import REMOVED, SENTENCE
from lexperm.reading.documents import Annotated, Word
from lexperm.reading.garbled import check_words
from lexperm.reading.tags import Tags, is_among
from lexperm.text.tokenizer import Tokenizer

_WITH_LEMMAS = ("lemma", "lemma_tag")
_WITH_TAGS = ("tag", "form_tag", "lemma_tag")


class Analysis(NamedTuple):
    """Every layer of a token that counts."""

    #: What the vocabulary has for it.
    counted: str
    #: The same without the tag that the layers "form_tag" and "lemma_tag" add.
    word: str
    form: str
    #: The form, where the lemma is missing.
    lemma: str
    tag: str
    fine_tag: str


class Chosen(NamedTuple):
    """The tokens of one sentence that count."""

    words: list[str]
    gaps: list[int]
    #: The index of each in the sentence.
    places: list[int]
    #: The index of each in `Layers.analyses`.
    analyses: list[int]


class Layers:
    """Applies a tokenizer's settings to ready-cut tokens, deciding once for each type."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.analyses: list[Analysis] = []
        self.tags = Tags()
        #: For "lemma" and "tag", the documents that have words but none of these.
        self.lacking: dict[str, list[str]] = {"lemma": [], "tag": []}
        #: The documents that have words.
        self.n_documents = 0
        #: Whether the chosen words are final, or have yet to go through `Tokenizer.rewrite`.
        self.are_rewritten = tokenizer.layer in _WITH_TAGS
        self._tokenizer = tokenizer
        # Stop words and the least length are about words, also where tags are counted.
        of_words = replace(tokenizer, layer="form") if tokenizer.layer == "tag" else tokenizer
        self._spell = cache(of_words.spell)
        self._rewrite = cache(of_words.rewrite)
        self._is_wanted = cache(lambda tag: is_among(tag, tokenizer.pos))
        self._decided: dict[tuple[str, ...], tuple[str, int] | int] = {}

    def choose(self, document: Annotated) -> Iterator[Chosen]:
        """The tokens that count, for each sentence."""
        tokenizer = self._tokenizer
        if tokenizer.tokenizer is not None or tokenizer.token_pattern is not None:
            raise ValueError(
                f"{document.name} is already tokenized; choose the layer 'text' to tokenize it anew"
            )
        decided, gap = self._decided, 0
        seen, has_lemmas, has_tags = False, False, False
        for sentence in document.sentences:
            chosen = Chosen([], [], [], [])
            for place, word in enumerate(sentence):
                if (decision := decided.get(key := word[:4])) is None:
                    if not tokenizer.keep_garbled:
                        check_words(word.form, document.name)
                    decision = decided[key] = self._decide(word)
                if isinstance(decision, int):
                    gap |= decision
                else:
                    chosen.words.append(decision[0])
                    chosen.analyses.append(decision[1])
                    chosen.gaps.append(gap)
                    chosen.places.append(place)
                    gap = 0
            seen = seen or bool(sentence)
            has_lemmas = has_lemmas or any(word.lemma for word in sentence)
            has_tags = has_tags or any(word.tag for word in sentence)
            gap |= SENTENCE
            yield chosen
        self.n_documents += seen
        if seen and not has_lemmas:
            self.lacking["lemma"].append(document.name)
            if tokenizer.layer in _WITH_LEMMAS:
                raise ValueError(f"{document.name} has no lemmas")
        if seen and not has_tags:
            self.lacking["tag"].append(document.name)
            if tokenizer.layer in _WITH_TAGS or tokenizer.pos:
                raise ValueError(f"{document.name} has no part-of-speech tags")

    def refuse_without_annotation(self, name: str) -> None:
        """Refuse settings that running text cannot meet."""
        if self._tokenizer.layer in _WITH_LEMMAS + _WITH_TAGS or self._tokenizer.pos:
            raise ValueError(
                f"{name or 'the text'} is read as running text, which has no lemmas or tags to "
                "choose by; `lemmatize` finds lemmas for it"
            )

    def _decide(self, token: Word) -> tuple[str, int] | int:
        """The word to encode and the number of its analysis, or else the gap that it leaves."""
        tokenizer, layer = self._tokenizer, self._tokenizer.layer
        tags = [tag for tag in (token.tag, token.fine_tag) if tag]
        self.tags.seen.update(tags)
        wanted = list(filter(self._is_wanted, tags))
        gap = tokenizer.rules.gap_if_dropped(token.form)
        is_number = gap == REMOVED
        if gap is not None and not (is_number and layer == "tag"):
            (self.tags.of_numbers if is_number else self.tags.of_marks).update(wanted)
            return gap
        if not token.form:
            return 0
        if tokenizer.pos and not wanted:
            return REMOVED
        form, lemma = self._spell(token.form), self._spell(token.lemma or token.form)
        spelled = lemma if layer in _WITH_LEMMAS else form
        if (word := self._rewrite(spelled)) is None:
            return REMOVED
        if layer == "tag":
            counted = word = tokenizer.normalize(token.tag or "_")
        else:
            counted = f"{word}_{token.tag}" if layer in _WITH_TAGS else word
        self.analyses.append(Analysis(counted, word, form, lemma, token.tag, token.fine_tag))
        return counted if self.are_rewritten else spelled, len(self.analyses) - 1


def running_text(sentences: Iterable[list[Word]]) -> Iterator[str]:
    """Each sentence as it was written, with a blank line after it."""
    for sentence in sentences:
        yield "".join(word.surface for word in sentence) + "\n\n"
