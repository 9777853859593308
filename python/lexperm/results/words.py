"""What all results with a tested row for each word share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.checks import check_choice
from lexperm._base.wording import plural, times
from lexperm.corpora.inputs import Inputs
from lexperm.corpora.queries import Index, Search
from lexperm.counting.counts import Counts
from lexperm.counting.phrases import describe_limits
from lexperm.results import features, in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Display, Field
from lexperm.results.lengths import guarding
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats.options import Options
from lexperm.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    import polars as pl

    from lexperm.stats.testing import Facts


@dataclass(frozen=True, eq=False, repr=False)
class WordResult(Result):
    """A row for each word, with the strongest evidence first."""

    options: Options
    facts: tuple[Facts, ...] = field(default=(), kw_only=True, metadata=NO_SETTING)
    """What the test of each target did."""
    check_facts: tuple[Facts, ...] = field(default=(), kw_only=True, metadata=NO_SETTING)
    """The same for the test by document that goes with a test by page."""
    counted: Counts | None = field(default=None, kw_only=True, metadata=NO_SETTING)
    """The counts, where they have a search of their own."""

    @property
    def is_significant(self) -> NDArray[np.bool_]:
        """Which rows have an adjusted p of at most alpha."""
        return self.columns["p_adjusted"] <= self.options.alpha

    @property
    def is_corrected(self) -> bool:
        """Whether the adjusted p is anything other than p."""
        return self.options.correction != "none" and len(self) > 1

    @property
    def noun(self) -> str:
        return phrases.noun(self.options, self.made_by)

    @property
    def made_by(self) -> Tokenizer | None:
        """What made the tokens, if that is known."""
        return next((own.tokenizer for own in self.sources if hasattr(own, "tokenizer")), None)

    def indexes(self) -> list[Index]:
        """The corpora in which to look a row's word up, if they are in memory."""
        named = zip(getattr(self, "corpora", None) or (), self.full_names, strict=False)
        sentences, marks = self.options.cross_sentences, self.options.cross_punctuation
        return [
            Index(corpus, name, sentences, self.options.threads, cross_punctuation=marks)
            for corpus, name in named
        ]

    def search(self) -> Search:
        return (self.counted and self.counted.search) or Search(self.indexes())

    def matches(self, feature: str | None = None) -> pl.DataFrame:
        """The words and phrases that make up a feature, or each of them, with their counts."""
        if self.options.features is None:
            raise ValueError("this result's rows are single words, so it has no features to show")
        names = list(self.options.features)
        if feature is not None:
            check_choice(self.noun, feature, names)
        return features.word_table(self.search(), names if feature is None else [feature])

    def tables(self, top: int | None = None) -> list[Display]:
        (main,) = super().tables(top)
        if not self.options.features:
            return [main]
        names = dict.fromkeys(
            name for own in main.blocks for name in self.columns["word"][own.rows]
        )
        return [main, *features.make_up(self.search(), list(names), self.noun)]

    def field(self, name: str, /, **settings: Any) -> Field:
        usual = {"heading": self.noun.capitalize()} if name == "word" else {}
        return super().field(name, **usual | settings)

    @property
    def meanings(self) -> dict[str, str]:
        adjusted = in_brief.adjusted(self.options, len(self))
        return {"p_adjusted": adjusted} if self.is_corrected else {}

    def p_fields(self) -> list[Field]:
        """p and the adjusted p, or only p if they are the same."""
        if not self.is_corrected:
            return [self.field("p")]
        return [self.field("p", shown="with room"), self.field("p_adjusted")]

    def on_phrases(self) -> list[str]:
        """What the summary says of counting sequences."""
        options = self.options
        if options.ngram == 1:
            return []
        limits = describe_limits(options.cross_sentences, options.cross_punctuation)
        return [f"Counted: {self._sequences}. None runs across {limits}."]

    @property
    def _sequences(self) -> str:
        parts = "tag" if self.noun.startswith("tag") else "word"
        return f"{'sequences' if parts == 'tag' else 'phrases'} of {self.options.ngram} {parts}s"

    @property
    def inputs(self) -> Inputs:
        dictionary = self.options.features
        return Inputs.join([super().inputs, Inputs(dictionary.files if dictionary else ())])

    def leading(self, top: int) -> NDArray[np.intp]:
        """The first rows of each kind, such as those of each side."""
        return np.arange(min(top, len(self)))

    def leading_words(self, most: int) -> list[str]:
        rows = self.leading(max(most // max(len(self.own_names), 2), 1))
        return list(self.columns["word"][rows[:most]])

    def test_sentences(
        self, cite: Citations, words: int, unit: str, sides: str = "either corpus"
    ) -> Iterator[str]:
        """The part of the methods paragraph on the test of so many words."""
        options = self.options
        yield from self.tested_with(
            phrases.test(options, phrases.statistic(options, unit), cite), words
        )
        yield phrases.strata(self.facts, options)
        yield phrases.null_hypothesis(options, unit, sides)
        yield phrases.grading(self.facts, options, self.noun)
        yield phrases.p_values(self.columns, options, cite)
        yield guarding(self.facts, "the test")
        yield phrases.correction(options, len(self), cite)

    def tested_with(self, test: str, words: int) -> Iterator[str]:
        """The sentences that say which words were given this test."""
        options = self.options
        what = f"{words:,} {self._sequences}" if options.ngram > 1 else plural(words, self.noun)
        if options.min_count:
            what += f" that occurred at least {times(options.min_count)} in all,"
        yield f"We tested the {what} with {test}."
        if options.features:
            yield from features.definitions(options.features, self.noun)
            yield f"A token counted at most once for each {self.noun}, and a phrase as one match."
        if options.ngram > 1:
            limits = describe_limits(options.cross_sentences, options.cross_punctuation)
            yield f"No {self.noun} ran across {limits}."
