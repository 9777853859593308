"""The result of testing every word for a trend."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import listing, plural
from lexperm.analyses.concordance.result import Searchable
from lexperm.analyses.trend import sentences
from lexperm.analyses.trend.variable import Variable
from lexperm.corpora.corpus import Corpus
from lexperm.counting.counts import Numbers, Side
from lexperm.counting.matrix import Matrix
from lexperm.counting.postings import Postings
from lexperm.results import fields, in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Block, Field
from lexperm.results.notes import caveat
from lexperm.stats.trend import TrendFacts
from lexperm.stats.variation import CONFIDENCE

_WAYS = {"rising": "rise", "falling": "fall"}
_SCORES = {"mean_difference": "rate", "rank": "rank by rate", "presence": "presence"}


@dataclass(frozen=True, eq=False, repr=False)
class Trend(Searchable):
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
    def corpora(self) -> list[Corpus]:
        return [self.corpus] if self.corpus else []

    @property
    def own_names(self) -> list[str]:
        return [self.texts.name]

    @property
    def test(self) -> TrendFacts:
        (facts,) = self.facts
        assert isinstance(facts, TrendFacts)
        return facts

    def leading_rows(self, direction: str, top: int) -> NDArray[np.intp]:
        """The first rows that are "rising" or "falling", if that side was tested."""
        if direction == {"greater": "falling", "less": "rising"}.get(self.options.alternative):
            top = 0
        return np.flatnonzero(self.columns["direction"] == direction)[:top]

    def counts_of(self, row: int) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        """The count of a row's word in each document, and the documents' sizes."""
        by_word, numbers, sizes = self._counts
        matrix, column = by_word.of_words(numbers[[row]])
        own, counts = matrix.select(column), np.zeros(len(sizes), np.int64)
        np.add.at(counts, own.units, own.counts)
        return counts, sizes

    def leading(self, top: int) -> NDArray[np.intp]:
        return np.concatenate([self.leading_rows(way, top) for way in ("rising", "falling")])

    @property
    def title(self) -> str:
        return f"Trends over {self.over.name} in {self.names[0]}"

    def settings(self) -> dict[str, object]:
        from lexperm.analyses.trend.words import trend

        if self.corpus is None:
            return super().settings()
        return self.settings_for(
            trend, over=self.over.name, order=self.over.order, per=self.over.per
        )

    def description(self) -> list[str]:
        options, over, texts = self.options, self.over, self.texts
        size = f"{plural(texts.tokens, 'token')} in {plural(len(over.values), self.unit)}"
        test = sentences.on_shuffling(over, options, self.unit, _SCORES[options.statistic])
        return [
            in_brief.texts("Corpus", self.names[0], texts, f"{size}, over {over.described()}"),
            *self.on_phrases(),
            f"Test: for {in_brief.frequent(len(self), self.noun, options)}, {test}. "
            f"{in_brief.p_values(self.columns, options)} {in_brief.level(options, len(self))}",
            sentences.on_null(over, options, self.unit),
        ]

    def findings(self) -> list[str]:
        directions, noun = self.columns["direction"][self.is_significant], self.noun
        over = f"significantly over {self.over.name} in {self.names[0]}"
        sought = {"greater": "rises", "less": "falls"}.get(self.options.alternative, "changes")
        if not len(directions):
            return [in_brief.joined(f"No {noun} {sought} {over}.", caveat(self.notes, "change"))]
        if len(directions) == 1:
            (word,) = self.columns["word"][self.is_significant]
            others = f" No other {noun} {sought} significantly." * (len(self) > 1)
            return [f"The {noun} “{word}” {_WAYS.get(directions[0], 'change')}s {over}.{others}"]
        found = (
            f"{len(directions):,} of the {len(self):,} {noun}s {sought.removesuffix('s')} {over}"
        )
        counts = {verb: int((directions == way).sum()) for way, verb in _WAYS.items()}
        each = listing(f"{n:,} {verb}{'s' * (n == 1)}" for verb, n in counts.items())
        return [f"{found}: {each}." if self.options.sides == 2 else f"{found}."]

    def blocks(self) -> list[Block]:
        directions, passes = self.columns["direction"], self.is_significant
        found = [
            Block(f"Significantly {way}", np.flatnonzero(passes & (directions == way)))
            for way in _WAYS
        ]
        rest = np.flatnonzero(~passes | (directions == "neither"))
        is_aside = bool(passes.any() and not self.options.features)
        return [*found, Block("No significant trend", rest, is_aside)]

    def fields(self) -> list[Field]:
        names = "word", "count", "range", "per_million_first", "per_million_last", "factor"
        limits = self.field("factor_low"), self.field("factor_high")
        change = fields.interval(*limits, group=f"Change {self.over.span}")
        return [*map(self.field, names), change, *self.p_fields()]

    def field(self, name: str, /, **settings: Any) -> Field:
        if name.startswith("per_million"):
            period = sentences.periods(self.over)[name.removeprefix("per_million_")]
            meaning = sentences.on_periods(self.over, self.unit)
            settings = {"heading": period, "group": "Per million", "meaning": meaning} | settings
        if name != "factor":
            return super().field(name, **settings)
        field = super().field(name, **{"group": f"Change {self.over.span}"} | settings)
        slopes, why = self.columns["slope"], "since all its tokens lie at one end"
        return fields.on_zero(field, lambda rows: np.isinf(slopes[rows]), why)

    @property
    def meanings(self) -> dict[str, str]:
        return super().meanings | {
            "range": f"Range is the number of {self.unit}s that have the {self.noun}, out of "
            f"{len(self.over.values):,}.",
            "factor": f"The factor is what the rate is multiplied by {self.over.span}: 2 would "
            "be a doubling, and 0.5 a halving.",
        }

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, over, unit = self.options, self.over, self.unit
        texts = phrases.corpus(*self.labelled([self.texts]))
        yield f"We looked for trends over {over.described()} in {texts}."
        yield phrases.tokenization(self.corpus.tokenizer if self.corpus else None)
        yield phrases.copies(self.corpora, options)
        test = (
            f"a permutation test {cite('Koplenig 2019')}, {sentences.TAILS[options.alternative]}, "
            f"of the sum over {unit}s of the {self.noun}'s {_SCORES[options.statistic]} times "
            f"{over.name}"
        )
        yield from self.tested_with(test, len(self))
        yield from sentences.on_test(self.columns, over, self.test, options, unit, cite)
        yield sentences.on_guard(self.test, over, unit, f"the {self.noun}'s", "tokens")
        yield phrases.correction(options, len(self), cite)
        levels = ", with a level for each stratum" * (len(self.test.trend.groups.strata) > 1)
        yield (
            f"The change in rate {over.span} came from a log-linear fit to the counts{levels}, and "
            f"its {CONFIDENCE:.0%} interval from the likelihood, widened by the dispersion."
        )
