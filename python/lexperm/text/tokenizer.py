"""What counts as a word: every setting that two corpora must share to be compared."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from lexperm import _core
from lexperm._base.checks import check_choice
from lexperm._base.wording import plural
from lexperm.text.lemmas import Lemmatize, Lemmatizer, name_of, steps
from lexperm.text.options import TOKEN_CHOICES, Apostrophes, Layer, Normalization, WordRules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Origin = Literal["text", "annotation", "both", "given"]
Splitter = Callable[[str], Iterable[str]]


class TokenOptions(TypedDict, total=False):
    """The keywords that choose a `Tokenizer`, which explains them."""

    tokenizer: Tokenizer | Splitter | None
    token_pattern: str | None
    keep_case: bool
    keep_numbers: bool
    keep_punctuation: bool
    keep_emoji: bool
    keep_urls: bool
    keep_underscores: bool
    keep_garbled: bool
    join_hyphens: bool
    word_rules: WordRules
    apostrophes: Apostrophes
    normalization: Normalization
    language: str | None
    min_length: int
    stop_words: Iterable[str] | PathLike[str]
    lemmatize: Lemmatize | None
    layer: Layer
    pos: Iterable[str]


_SPELLING = ("keep_case", "apostrophes", "normalization", "language", "word_rules")
_CUTTING = (
    "keep_numbers",
    "keep_punctuation",
    "keep_emoji",
    "keep_urls",
    "keep_underscores",
    "join_hyphens",
)
_ORIGINS = {
    "text": "words cut from running text",
    "annotation": "the tokens of an annotation",
    "both": "words cut from running text and the tokens of an annotation",
    "given": "tokens taken as given",
}


@dataclass(frozen=True, kw_only=True)
class Tokenizer:
    """The settings that turn text into tokens. Calling it on a text gives the tokens.

    >>> Tokenizer(stop_words=["of"])("A _cup_ of tea, 2 o’clock")
    ['a', 'cup', 'tea', "o'clock"]

    Attributes:
        tokenizer: A function from a text to its tokens, which are taken as they are.
        token_pattern: A regular expression whose matches in each line are the tokens.
        keep_case: Do not put words in lower case.
        keep_numbers: Count tokens that have digits but no letter.
        keep_punctuation: Count tokens that have neither, such as marks and emoji.
        keep_emoji: Count emoji and emoticons, even where other marks are dropped.
        keep_urls: Count each URL and e-mail address as a word.
        keep_underscores: Let underscores join words.
        keep_garbled: Count words that an earlier conversion garbled, and do not refuse them.
        join_hyphens: Join the words that a hyphen breaks at the end of a line.
        word_rules: "extended" also knows HTML, addresses, @names, #tags and variants of letters.
            "unicode" cuts at Unicode's word boundaries and does nothing else.
        apostrophes: "unify" reads ’ as ', "split" cuts words there, "keep" does neither.
        normalization: The Unicode normal form.
        language: A two-letter code, for languages with their own rules of case, such as "tr".
        min_length: Remove words with fewer characters.
        stop_words: Remove these words, and words that have them as their lemma. In a function that
            reads texts, this may be a file.
        lemmatize: A language code for simplemma, a mapping or a function from form to lemma,
            or a list of these in which the first that knows a word decides.
        layer: What to count in annotated input: "form", "lemma", "tag", or a word with its tag,
            "form_tag" or "lemma_tag". "text" tokenizes its running text afresh.
        pos: Count only these parts of speech in annotated input; `*` matches any ending.
        origin: Where the tokens came from. Reading a corpus sets it.
    """

    tokenizer: Splitter | None = None
    token_pattern: str | None = None
    keep_case: bool = False
    keep_numbers: bool = False
    keep_punctuation: bool = False
    keep_emoji: bool = False
    keep_urls: bool = False
    keep_underscores: bool = False
    keep_garbled: bool = field(default=False, compare=False)
    join_hyphens: bool = False
    word_rules: WordRules = "extended"
    apostrophes: Apostrophes = "unify"
    normalization: Normalization = "nfc"
    language: str | None = None
    min_length: int = 1
    stop_words: Iterable[str] = ()
    lemmatize: Lemmatize | None = field(default=None, hash=False)
    layer: Layer = "form"
    pos: Iterable[str] = ()
    origin: Origin = "text"

    def __post_init__(self) -> None:
        if "tr" in steps(self.lemmatize) and self.language is None and self.tokenizer is None:
            object.__setattr__(self, "language", "tr")
        self._check()
        pos = [self.pos] if isinstance(self.pos, str) else self.pos
        object.__setattr__(self, "pos", tuple(sorted(set(pos))))
        stop_words = {self.spell(word) for word in check_tokens(self.stop_words, "stop_words has")}
        object.__setattr__(self, "stop_words", frozenset(stop_words))
        _ = self.rules, self._lemmatizer  # Both refuse bad settings.

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Tokenizer:
        """The tokenizer that the keywords of `TokenOptions` ask for."""
        others = {name: value for name, value in options.items() if name != "tokenizer"}
        base = options.get("tokenizer")
        if not isinstance(base, Tokenizer):
            return cls(tokenizer=base, **others)
        return replace(base, origin="text", **others)

    def __call__(self, text: str) -> list[str]:
        words = map(self.rewrite, self.split(text))
        return [word for word in words if word is not None]

    def split(self, text: str) -> list[str]:
        """The forms in a text, before stop words and lemmas."""
        if self.tokenizer is None:
            return self.rules.words(text)
        return check_tokens(self.tokenizer(text), f"tokenizer={name_of(self.tokenizer)} returned")

    def spans(self, text: str) -> NDArray[np.int64]:
        """For each form that `split` finds, its first character and the one after its last."""
        if self.tokenizer is None:
            return self.rules.spans(text)
        return _core.align(text, self.split(text))

    def spell(self, word: str) -> str:
        """A word in the case and Unicode form that this tokenizer gives its tokens."""
        return word if self._is_verbatim else self.rules.spell(word)

    def normalize(self, word: str) -> str:
        """A user's query word as the vocabulary has it: spelled alike, and lemmatized."""
        return self._lemmatizer(self.spell(word))

    def rewrite(self, form: str) -> str | None:
        """The word that counts for a form, or None if it is removed."""
        if len(form) < self.min_length or form in self.stop_words:
            return None
        lemma = self._lemmatizer(form)
        return None if lemma in self.stop_words else lemma

    @property
    def removes(self) -> bool:
        """Whether `rewrite` may remove a form."""
        return bool(self.stop_words) or self.min_length > 1

    @property
    def rewrites(self) -> bool:
        """Whether `rewrite` may remove or change a form."""
        return self.removes or self.lemmatize is not None

    @cached_property
    def rules(self) -> _core.Rules:
        """The settings as the core holds them."""
        return _core.Rules(self)

    def settings(self) -> dict[str, Any]:
        """Every setting in a form that JSON can hold. A function is given by its name."""
        return {item.name: getattr(self, item.name) for item in fields(self)} | {
            "tokenizer": None if self.tokenizer is None else name_of(self.tokenizer),
            "stop_words": sorted(self.stop_words),
            "lemmatize": self._lemmatizer.describe() or None,
            "pos": list(self.pos),
        }

    def describe(self) -> str:
        """A phrase for a methods section, such as "words cut at Unicode word boundaries, ..."."""
        phrases = [self._describe_cutting()]
        if not self._is_verbatim:
            phrases += self._describe_spelling()
        if self.pos:
            phrases.append(f"only {' and '.join(self.pos)}")
        if self.lemmatize is not None:
            phrases.append(f"lemmatized with {self._lemmatizer.describe()}")
        if self.min_length > 1:
            phrases.append(f"without words of fewer than {self.min_length} characters")
        if self.keep_garbled:
            phrases.append("with any garbled words kept")
        if count := len(list(self.stop_words)):
            phrases.append(f"without {plural(count, 'stop word')}")
        return ", ".join(phrases)

    def differences(self, other: Tokenizer) -> list[str]:
        """A phrase for each setting in which the two differ."""
        mine, theirs = self.settings(), other.settings()
        are_forms = {self.layer, other.layer} <= {"form", "text"}
        harmless = {"keep_garbled", "layer"} if are_forms else {"keep_garbled"}
        phrases = []
        for name in mine:
            if getattr(self, name) == getattr(other, name) or name in harmless:
                continue
            if name == "origin":
                phrases.append(f"{_ORIGINS[self.origin]} against {_ORIGINS[other.origin]}")
            elif name == "stop_words":
                word = min(set(self.stop_words) ^ set(other.stop_words))
                phrases.append(f"stop_words, of which only one list has {word!r}")
            elif mine[name] == theirs[name]:
                phrases.append(f"{name}, two different ones that are both {mine[name]}")
            else:
                phrases.append(f"{name}={mine[name]!r} against {theirs[name]!r}")
        return phrases

    def __getstate__(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self)}

    @property
    def _is_verbatim(self) -> bool:
        return self.tokenizer is not None or self.origin == "given" or self.layer == "tag"

    @cached_property
    def _lemmatizer(self) -> Lemmatizer:
        return Lemmatizer(self.lemmatize, self.spell)

    def _check(self) -> None:
        for name, choices in TOKEN_CHOICES.items():
            check_choice(name, getattr(self, name), choices)
        if not isinstance(self.min_length, int) or self.min_length < 1:
            raise ValueError(f"min_length must be a whole number from 1, not {self.min_length!r}")
        if self.language is not None and not re.fullmatch("[a-z]{2}", self.language):
            raise ValueError(f"language must be two small letters like 'tr', not {self.language!r}")
        if isinstance(self.stop_words, str) or not isinstance(self.stop_words, Iterable):
            raise ValueError(f"stop_words must be a list of words, not {self.stop_words!r}")
        if not isinstance(self.token_pattern, str | None):
            raise ValueError(f"token_pattern must be a string, not {self.token_pattern!r}")
        for name in ("keep_case", "keep_garbled", *_CUTTING):
            if not isinstance(value := getattr(self, name), bool):
                raise ValueError(f"{name} must be True or False, not {value!r}")
        if self.tokenizer is not None:
            if not callable(self.tokenizer):
                raise ValueError(f"tokenizer must be a function, not {self.tokenizer!r}")
            self._refuse(("token_pattern", *_SPELLING, *_CUTTING), beside="a tokenizer function")
        if self.token_pattern is not None:
            self._refuse(_CUTTING, beside="token_pattern")
        if self.word_rules == "unicode":
            self._refuse(["keep_urls"], beside="word_rules='unicode'")

    def _refuse(self, names: Iterable[str], beside: str) -> None:
        for name in names:
            if getattr(self, name) != getattr(Tokenizer, name):
                raise ValueError(f"{name} has no effect beside {beside}, which decides the tokens")

    def _describe_cutting(self) -> str:
        if self.origin == "annotation":
            counted = f"the annotation's {self.layer.replace('_', 's with their ')}s"
            is_tag_of_word = self.layer == "tag" and not self.keep_punctuation
            return f"{counted} of words and numbers" if is_tag_of_word else counted
        if self.origin != "text":
            return _ORIGINS[self.origin]
        if self.tokenizer is not None:
            return f"tokens from {name_of(self.tokenizer)}"
        if self.token_pattern is not None:
            return f"matches of the pattern {self.token_pattern}"
        if self.word_rules == "unicode":
            return "words cut at Unicode word boundaries alone"
        return "words cut at Unicode word boundaries (HTML removed, @names and #tags whole)"

    def _describe_spelling(self) -> list[str]:
        casing = f"in lower case ({self.language})" if self.language else "in lower case"
        phrases = ["with case kept" if self.keep_case else casing]
        if self.normalization != "nfc":
            phrases.append("in NFKC" if self.normalization == "nfkc" else "not normalized")
        if self.apostrophes != "unify":
            phrases.append("split at apostrophes" if self.apostrophes == "split" else "with ’ kept")
        if self.keep_underscores:
            phrases.append("with underscores kept")
        if self.join_hyphens:
            phrases.append("joined across hyphens at line ends")
        return phrases if self.token_pattern is not None else phrases + self._describe_kinds()

    def _describe_kinds(self) -> list[str]:
        kinds = {"numbers": self.keep_numbers, "punctuation": self.keep_punctuation}
        if self.word_rules == "extended":
            kinds = {"URLs": self.keep_urls} | kinds
        kept = ["URLs"] * self.keep_urls + ["emoji and emoticons"] * self.keep_emoji
        phrases = [f"with {kind}" for kind in kept]
        if dropped := [kind for kind, is_kept in kinds.items() if not is_kept]:
            listed = " or ".join(filter(None, [", ".join(dropped[:-1]), dropped[-1]]))
            return [*phrases, f"without {listed}"]
        return [*phrases, "with numbers and punctuation"]


def check_tokens(tokens: Iterable[str], source: str) -> list[str]:
    """The tokens as a list, or an error that starts with `source`."""
    if isinstance(tokens, str | bytes) or not isinstance(tokens, Iterable):
        raise ValueError(f"{source} {tokens!r:.40}, which is not a list of tokens")
    tokens = list(tokens)
    for kind in set(map(type, tokens)):
        if not issubclass(kind, str):
            raise ValueError(f"{source} a token of type {kind.__name__}; tokens must be strings")
    return tokens
