"""Word-frequency lists, which stand in for a corpus whose texts are not at hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from lexperm import _core
from lexperm._base.checks import whole_number
from lexperm.corpora.inputs import Inputs
from lexperm.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus

_MOST_TOKENS = 2**53


@dataclass(frozen=True, eq=False, repr=False)
class WordList:
    """Words with their counts, for `compare(..., method="asymptotic")`.

    >>> WordList({"the": 50, "cat": 3}, tokens=1000)
    <WordList: 2 words from 1,000 tokens>
    """

    counts: Mapping[str, int]
    tokens: int | None = field(default=None, kw_only=True)
    """The size of the corpus, if the list leaves out some of its words."""
    name: str = field(default="", kw_only=True)
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    inputs: Inputs = field(default_factory=Inputs, kw_only=True)

    def __post_init__(self) -> None:
        counts = dict(self.counts)
        for word, count in counts.items():
            if not isinstance(word, str):
                raise ValueError(f"the words of a word list must be strings, not {word!r}")
            if type(count) is not int or count < 0:
                counts[word] = whole_number(f"the count of {word!r}", count, 0, _MOST_TOKENS)
        object.__setattr__(self, "counts", counts)
        title, listed = self.name or "the word list", sum(counts.values())
        if not listed:
            raise ValueError(f"{title} has no word with a count above 0")
        if listed > _MOST_TOKENS:
            raise ValueError(f"the counts in {title} must sum to at most {_MOST_TOKENS:,}")
        if self.tokens is not None:
            size = whole_number(f"the tokens of {title}", self.tokens, listed, _MOST_TOKENS)
            object.__setattr__(self, "tokens", size)

    @classmethod
    def read(
        cls, path: str | PathLike[str], *, tokens: int | None = None, encoding: str | None = None
    ) -> WordList:
        """Read AntConc's word list, or a file with a column of words and one of counts."""
        from lexperm.reading.files.listing import one_file, stem
        from lexperm.reading.notes import Notes
        from lexperm.reading.word_lists.frequencies import read_frequencies

        notes = Notes()
        counts, size = read_frequencies(path, encoding, notes, tokens)
        name, inputs = stem(Path(path).name), Inputs([one_file(path).path])
        return cls(counts, tokens=size, name=name, notes=notes.sentences(), inputs=inputs)

    @classmethod
    def of(cls, corpus: Corpus) -> WordList:
        """The word list of a corpus."""
        words, counts, _ = _core.word_list(corpus.tokens, corpus.offsets, corpus.vocabulary)
        used = dict(zip(words, counts.tolist(), strict=True))
        return cls(used, name=corpus.name, notes=corpus.notes, inputs=corpus.inputs)

    @property
    def n_tokens(self) -> int:
        """The size of the corpus."""
        return self.tokens or sum(self.counts.values())

    @property
    def unlisted(self) -> int:
        """The tokens of words that the list leaves out."""
        return self.n_tokens - sum(self.counts.values())

    def tokenized(self, tokenizer: Tokenizer) -> WordList:
        """The list with its entries cut, spelled, merged and removed as a corpus's words were."""
        how = "respelled, split or removed to match the words of the corpus"
        return self._rewritten(lambda entry: _words(entry, tokenizer), how)

    def normalized(self) -> WordList:
        """The list with one spelling for what looks the same, such as ’ and '. Case is kept."""
        spell = Tokenizer(keep_case=True).spell
        return self._rewritten(lambda entry: [spell(entry)], "respelled, as with ' for ’")

    def _rewritten(self, words_of: Callable[[str], list[str]], how: str) -> WordList:
        counts: Counter[str] = Counter()
        changed = 0
        for entry, count in self.counts.items():
            words = words_of(entry)
            changed += words != [entry]
            for word in words:
                counts[word] += count
        if not changed:
            return self
        note = f"{changed:,} of the entries of {self.name or 'the word list'} were {how}."
        size = counts.total() + self.unlisted
        return replace(self, counts=counts, tokens=size, notes=(*self.notes, note))

    def __repr__(self) -> str:
        name = self.name and f" {self.name}"
        return f"<WordList{name}: {len(self.counts):,} words from {self.n_tokens:,} tokens>"


def _words(entry: str, tokenizer: Tokenizer) -> list[str]:
    if tokenizer.origin == "given" or tokenizer.layer == "tag":
        return [entry]
    if tokenizer.origin != "annotation":
        return tokenizer(entry)
    is_dropped = tokenizer.rules.gap_if_dropped(entry) is not None
    word = None if is_dropped else tokenizer.rewrite(tokenizer.spell(entry))
    return [] if word is None else [word]
