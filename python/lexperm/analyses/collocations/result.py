"""The result of ranking pairs or collocates."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import listing, plural, times
from lexperm.analyses.collocations.options import RANKINGS, PairOptions
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import Index, Search
from lexperm.counting.counts import Side
from lexperm.counting.opportunities import Windows
from lexperm.counting.phrases import describe_limits
from lexperm.results import fields, in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Block, Field
from lexperm.results.result import Result
from lexperm.stats.options import Options


@dataclass(frozen=True, eq=False, repr=False)
class Collocations(Result):
    """A row for each pair or collocate, by default from the most attracted to the most repelled."""

    options: PairOptions
    corpora: tuple[Corpus]
    total: int
    """The sum of each row's four counts: all pairs, or all tokens of other words."""
    notes: tuple[str, ...]

    figures: ClassVar = {"collocations": "The words that are most strongly associated."}

    def words(self, rows: NDArray[np.intp]) -> list[str]:
        """The collocates in these rows, or the pairs as phrases."""
        return list(
            map(" ".join, zip(*(self.columns[part][rows] for part in self._texts), strict=True))
        )

    def leading_words(self, most: int) -> list[str]:
        return self.words(np.arange(min(most, len(self))))

    def search(self) -> Search:
        options = self.options
        sentences, marks = options.cross_sentences, options.cross_punctuation
        index = Index(self.corpora[0], self.full_names[0], sentences, cross_punctuation=marks)
        if options.word is None or options.window is None:
            return Search([index])
        return Windows([index], options.word, options.window, options.collocate_pos, True)

    @property
    def title(self) -> str:
        word = self.options.word
        return f"{'Collocations' if word is None else f'Collocates of “{word}”'} in {self.names[0]}"

    @property
    def noun(self) -> str:
        """What the corpus's tokens are."""
        return phrases.noun(Options(), self.corpora[0].tokenizer)

    def findings(self) -> list[str]:
        options, attracted = self.options, int(self.columns["attracted"].sum())
        found = f"{plural(len(self), 'different pair')} of neighbouring {self.noun}s"
        where = f"in {self.names[0]}"
        if options.word is not None:
            found, where = plural(len(self), self.noun), f"near “{options.word}” {where}"
        occurs = "occurs" if len(self) == 1 else "occur"
        text = f"{found} {occurs} {where} at least {times(max(options.min_count, 1))}."
        if not len(self):
            return [text]
        leaders = listing(f"“{words}”" for words in self.words(np.arange(min(len(self), 3))))
        return [
            f"{text} Of these, {attracted:,} {in_brief.are(attracted)} more frequent than chance "
            f"would have it. Ranked by {RANKINGS[options.rank_by]}, the list starts with "
            f"{leaders}."
        ]

    @property
    def _texts(self) -> list[str]:
        return ["first", "second"] if self.options.word is None else ["word"]

    def description(self) -> list[str]:
        return [
            in_brief.texts("Corpus", self.names[0], Side.of(self.corpora[0])),
            self._describe_counting(),
            f"Null hypothesis: {self.noun}s follow each other independently. No text is written "
            "so, and p is not corrected for the number of tests, so read G² and p as a ranking.",
        ]

    def blocks(self) -> list[Block]:
        if self.options.rank_by != "g2":
            return super().blocks()
        attracted = self.columns["attracted"]
        return [
            Block("More frequent than expected", np.flatnonzero(attracted)),
            Block("No more frequent than expected", np.flatnonzero(~attracted), is_aside=True),
        ]

    def fields(self) -> list[Field]:
        headings = {
            "first": f"First {self.noun}",
            "second": f"Second {self.noun}",
            "word": "Collocate",
        }
        chance = "The expected count is what chance alone would give."
        pair = Field("Pair", self.words, align="left", shown="in the report")
        return [
            *[pair] * (self.options.word is None),
            *(self.field(name, heading=headings[name]) for name in self._texts),
            self.field("count"),
            fields.of_numbers("Expected", self.columns["expected"], ",.2f", meaning=chance),
            *map(self.field, ("g2", "pmi", "log_dice", "p_fisher")),
            *(
                self.field(name, shown="in the report")
                for name in ("attracted", "chi2", "chi2_applicable")
            ),
        ]

    @property
    def meanings(self) -> dict[str, str]:
        return {
            "g2": "G² measures the evidence for an association, and PMI (pointwise mutual "
            "information) and logDice its strength."
        }

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, corpus = self.options, phrases.corpus(*self.labelled())
        if options.window is None:
            limits = describe_limits(options.cross_sentences, options.cross_punctuation)
            yield (
                f"We counted the {plural(self.total, 'pair')} of neighbouring {self.noun}s in "
                f"{corpus}. No pair ran across {limits}."
            )
        else:
            yield f"In {corpus}, we counted the {self.noun}s{options.tagged} {options.reach}."
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield (
            f"The {len(self):,} distinct {self.noun if options.window else 'pair'}s found at least "
            f"{times(max(options.min_count, 1))} were scored by G² of their 2 × 2 tables "
            f"{cite('Dunning 1993')} and ranked by {RANKINGS[options.rank_by]}. "
            f"The null hypothesis was that {self.noun}s "
            "occur independently of each other; p-values are from Fisher's exact test and were "
            "not corrected."
        )

    def _describe_counting(self) -> str:
        options = self.options
        if options.window is None:
            limits = describe_limits(options.cross_sentences, options.cross_punctuation)
            return (
                f"Counted: {plural(self.total, 'pair')} of neighbours. None runs across {limits}."
            )
        return (
            f"Counted: the {self.noun}s{options.tagged} {options.reach}. Words that were left out "
            "take no place in a window."
        )
