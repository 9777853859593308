"""The result of testing every word for a trend."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import plural
from lexperm.analyses.concordance import Concordance, Selection, Sort
from lexperm.analyses.trend import sentences
from lexperm.analyses.trend.variable import Variable
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import Index
from lexperm.counting.counts import Numbers, Side
from lexperm.counting.matrix import Matrix
from lexperm.counting.postings import Postings
from lexperm.results import phrases
from lexperm.results.citations import Citations
from lexperm.results.words import WordResult
from lexperm.stats.trend import CONFIDENCE, TrendFacts
from lexperm.stats.trend_design import ends

_SCORES = {"mean_difference": "rate", "rank": "rank by rate", "presence": "presence"}


@dataclass(frozen=True, eq=False, repr=False)
class Trend(WordResult):
    """A row for each word, with the strongest evidence first."""

    over: Variable
    texts: Side
    unit: str
    """The noun for a row of counts: "document", or "row" for a user's matrix."""
    notes: tuple[str, ...]
    """Sentences on what was left out or changed, and on what the test cannot show."""
    corpus: Corpus | None = None
    """The documents that were tested, where they are in memory."""
    _counts: tuple[Matrix | Postings, Numbers, NDArray[np.uint64]] = field(kw_only=True)
    """The counts, their column for each row of the table, and the documents' sizes."""

    figures: ClassVar = {
        "trends": "The leading risers and fallers, with the interval of each one's change.",
        "trend": "The rates of the first riser and the first faller, with their fitted trends.",
    }

    @property
    def sources(self) -> list[Corpus]:
        return [self.corpus] if self.corpus else []

    @property
    def test(self) -> TrendFacts:
        (facts,) = self.facts
        assert isinstance(facts, TrendFacts)
        return facts

    @property
    def main_columns(self) -> list[str]:
        return [name for name in super().main_columns if name not in ("direction", "z")]

    def leading_rows(self, direction: str, top: int) -> NDArray[np.intp]:
        """The first rows that are "rising" or "falling", if that side was tested."""
        if direction == {"greater": "falling", "less": "rising"}.get(self.options.alternative):
            top = 0
        return np.flatnonzero(self.columns["direction"] == direction)[:top]

    def counts_of(self, row: int) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        """The count of a row's word in each document, and the documents' sizes."""
        by_word, numbers, sizes = self._counts
        [(matrix, column)] = by_word.parts(numbers[[row]])
        own, counts = matrix.select(column), np.zeros(len(sizes), np.int64)
        np.add.at(counts, own.units, own.counts)
        return counts, sizes

    def concordance(
        self,
        word: str | int,
        *,
        width: int = Selection.width,
        sort: Sort = Selection.sort,
        sample: int | None = None,
        seed: int = Selection.seed,
    ) -> Concordance:
        """The lines of a word, or of the row with this number. See `lexperm.concordance`."""
        return Concordance.of(self, word, width=width, sort=sort, sample=sample, seed=seed)

    def indexes(self) -> list[Index]:
        name = self.texts.name or "the corpus"
        across, marks = self.options.cross_sentences, self.options.cross_punctuation
        return [Index(corpus, name, across, cross_punctuation=marks) for corpus in self.sources]

    def leading(self, top: int) -> NDArray[np.intp]:
        return np.concatenate([self.leading_rows(way, top) for way in ("rising", "falling")])

    def standings(self) -> tuple[NDArray[np.integer], list[tuple[str, str]]]:
        choices = [("All", "012"), ("Significant", "12")]
        choices += [("Significant, rising", "1"), ("Significant, falling", "2")]
        return self.is_significant * (2 - (self.columns["direction"] == "rising")), choices

    @property
    def title(self) -> str:
        return f"Trends over {self.over.name}" + (self.texts.name and f": {self.texts.name}")

    def settings(self) -> dict[str, object]:
        from lexperm.analyses.trend.words import trend

        if self.corpus is None:
            return super().settings()
        return self.settings_for(
            trend, over=self.over.name, order=self.over.order, per=self.over.per
        )

    def description(self) -> list[str]:
        texts, options, over = self.texts, self.options, self.over
        size = f"{plural(texts.tokens, 'token')} in {plural(len(over.values), self.unit)}"
        moved = f"{self.unit}s"
        if options.cluster:
            moved = f"{len(self.test.trend.values):,} clusters, one for each {options.cluster}"
        return [
            f"Corpus: {texts.name and texts.name + ', '}{size}, over {over.described()}.",
            f"Test: a trend in each {self.noun}'s {_SCORES[options.statistic]}, "
            f"{sentences.TAILS[options.alternative]}, by shuffling {over.name} between {moved}. "
            f"{sentences.on_ways(self.columns)}.",
            sentences.on_null(over, options, self.unit),
        ]

    def findings(self) -> list[str]:
        directions = self.columns["direction"][self.is_significant]
        text = (
            f"{phrases.level(self.options)}: {len(directions):,} of {plural(len(self), self.noun)}"
        )
        each = (f"{(directions == way).sum():,} {way}" for way in ("rising", "falling"))
        return [f"{text}, {' and '.join(each)}." if len(directions) else f"{text}."]

    def printed_tables(self, top: int) -> list[str]:
        headings = {"count": "count", "per_million_first": "first", "per_million_last": "last"}
        headings |= {"factor": "factor", "factor_low": "low", "factor_high": "high"}
        headings |= {"p": "p", "p_adjusted": "adjusted"}
        lists = [
            self.leaders(
                way.capitalize() + remark, rows[self.is_significant[rows] == passes], headings
            )
            for passes, remark in [(True, ""), (False, ", but not significant")]
            for way in ("rising", "falling")
            for rows in [self.leading_rows(way, top)]
        ]
        return [*lists, self.make_up(self.leading(top))]

    def legend(self) -> list[str]:
        first, last = (self.over.stretch(self.over.values[end]) for end in ends(self.over.values))
        lines = [
            f"First and last are the rates per million tokens in {first} and in {last}. The factor "
            f"is what the rate is multiplied by {self.over.span}, and low to high is its "
            f"{CONFIDENCE:.0%} interval."
        ]
        if at_floor := int(self.columns["at_floor"].sum()):
            lines.append(
                "≤ No shuffle was as extreme, so the true p may be smaller "
                f"({plural(at_floor, self.noun)})."
            )
        return lines

    def guide(self) -> list[str]:
        return self.legend()

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, over, unit = self.options, self.over, self.unit
        texts = phrases.side(self.texts, "the corpus")
        yield f"We looked for trends over {over.described()} in {texts}."
        yield phrases.tokenization(self.corpus.tokenizer if self.corpus else None)
        yield phrases.copies(self.sources, options)
        test = (
            f"a permutation test {cite('Koplenig 2019')}, {sentences.TAILS[options.alternative]}, "
            f"of the sum over {unit}s of the {self.noun}'s {_SCORES[options.statistic]} times "
            f"{over.name}"
        )
        yield from self.tested_with(test, len(self))
        yield from sentences.on_test(self.columns, over, self.test, options, unit, cite)
        if self.test.drift > 1:
            yield (
                f"Because lengths changed with {over.name}, each p was the larger of the "
                f"permutation p and that of a length guard: an approximate test of the mean "
                f"{over.name} of the {self.noun}'s tokens against that of all tokens, with their "
                f"number divided by their dispersion between {unit}s."
            )
        yield phrases.correction(options, plural(len(self), "test"), cite)
        levels = ", with a level for each stratum" * (len(self.test.trend.groups.strata) > 1)
        yield (
            f"The change in rate {over.span} came from a log-linear fit to the counts{levels}, and "
            f"its {CONFIDENCE:.0%} interval from the likelihood, widened by the dispersion."
        )
