"""What the words of a query mean in some corpora, which were all read with the same settings."""

from collections.abc import Sequence

from lexperm.corpora.queries.index import Index
from lexperm.corpora.queries.query import Layer


class UncountedError(ValueError):
    """A query names a word that the corpus's settings leave out, such as a stop word."""


class Lexicon:
    """The words and layers of all the corpora, so that a query means the same in each."""

    def __init__(self, indexes: Sequence[Index]) -> None:
        self._indexes = indexes
        self._tokenizer = indexes[0].corpus.tokenizer

    def as_it_stands(self, text: str) -> str | None:
        """The corpora's word that this text is, but for its case and Unicode form."""
        return next(filter(self._is_known, (text, self._tokenizer.spell(text))), None)

    def read(self, text: str) -> list[str]:
        """Text without wildcards as the corpora count it: tokenized, and perhaps lemmatized."""
        tokenizer = self._tokenizer
        if (known := self.as_it_stands(text)) is not None:
            return [known]
        if tokenizer.origin == "annotation" and not tokenizer.keep_punctuation:
            text = text.rstrip(",;:") or text
        forms = tokenizer.split(text) if tokenizer.origin == "text" else [tokenizer.spell(text)]
        words = [form if self._is_known(form) else tokenizer.rewrite(form) for form in forms]
        if not words or None in words:
            raise UncountedError(f"{text!r} is not counted in this corpus: {tokenizer.describe()}")
        return [word for word in words if word is not None]

    def spell(self, text: str, layer: Layer) -> str:
        """Letters in the case and Unicode form of a layer."""
        if layer == "tag":
            return text.casefold()
        return (self._tokenizer if layer == "word" else self._tokenizer.rules).spell(text)

    def ignores_case(self, layer: Layer) -> bool:
        return self.spell("A", layer) != "A"

    @property
    def counts_tags(self) -> bool:
        """Whether the vocabulary holds tags in place of words."""
        return self._tokenizer.layer == "tag"

    @property
    def underscore_is_letter(self) -> bool:
        """Whether words may hold underscores, and there are no tags for one to introduce."""
        rules = self._tokenizer
        is_cut_there = rules.origin == "text" and not (
            rules.keep_underscores or rules.tokenizer or rules.token_pattern
        )
        return not is_cut_there and not any(_has(index, "tag") for index in self._indexes)

    def layer_for(self, wanted: Layer) -> Layer:
        """The layer that holds the forms, lemmas or tags, or else an error with the remedy."""
        lacking = next((index for index in self._indexes if not _has(index, wanted)), None)
        if lacking is None:
            return wanted
        if wanted == ("form" if self._tokenizer.lemmatize is None else "lemma"):
            return "word"
        remedies = {
            "form": "keeps only lemmas; read it without lemmatize to look for forms",
            "lemma": "has no lemmas; read it with lemmatize, or from annotated files only",
            "tag": "has no part-of-speech tags; read it from annotated files only",
        }
        raise ValueError(f"{lacking.name} {remedies[wanted]}")

    def _is_known(self, word: str) -> bool:
        return any(word in index.words for index in self._indexes)


def _has(index: Index, layer: Layer) -> bool:
    annotation = index.corpus.annotation
    return annotation is not None and annotation.has(layer)
