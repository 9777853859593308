"""Whether a variant is chosen more and more often, or less and less."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from lexperm.analyses.alternation.choice import Choice, check_variants, count_choices, tabulate
from lexperm.analyses.pipeline import Trial
from lexperm.analyses.trend import sentences, variable
from lexperm.analyses.trend.variable import Variable
from lexperm.analyses.trend.words import read_dated
from lexperm.corpora.corpus import Corpus
from lexperm.counting.options import ColumnNames
from lexperm.counting.units import Units
from lexperm.reading.files.listing import Source
from lexperm.reading.word_lists.dictionaries import Categories
from lexperm.results import in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.provenance import NO_SETTING
from lexperm.stats import rules
from lexperm.stats.options import Correction, Method, Options, Resamples
from lexperm.stats.problem import Words
from lexperm.stats.trend import TrendFacts, test_trends
from lexperm.stats.trend_design import TrendDesign, ends

_ENDS = ("first", "last")


@dataclass(frozen=True, eq=False, repr=False)
class AlternationTrend(Choice):
    """A row for each variant, with its share in the first and the last fifth of the documents."""

    over: Variable
    units: Units = field(kw_only=True, metadata=NO_SETTING)
    """The documents that have an opportunity, in the order of the variable's values."""

    figures: ClassVar = {
        "alternation_trend": "Each variant's share in each period, with its interval."
    }

    @property
    def parts(self) -> dict[str, str]:
        return sentences.periods(self.over)

    @property
    def meanings(self) -> dict[str, str]:
        return super().meanings | {"count": sentences.on_periods(self.over, "document")}

    def change(self, direction: str) -> str:
        return f"{'more' if direction == 'rising' else 'less'} often as {self.over.name} increases"

    @property
    def no_change(self) -> str:
        return f"shows no significant trend over {self.over.name}"

    @property
    def title(self) -> str:
        return f"Alternation over {self.over.name} in {self.names[0]}"

    def settings(self) -> dict[str, object]:
        variable = {"over": self.over.name, "order": self.over.order}
        return self.settings_for(alternation_trend, variants=self.options.features, **variable)

    def description(self) -> list[str]:
        over, (texts,) = self.over, self.choices.sides
        size = f"{self.describe_matches(texts, len(over.values))}, over {over.described()}"
        test = sentences.on_shuffling(over, self.options, "document", "the variants' shares")
        return [
            in_brief.texts("Corpus", self.names[0], texts, size),
            self.on_test(test),
            sentences.on_null(over, self.options, "document"),
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        over, (facts,) = self.over, self.facts
        assert isinstance(facts, TrendFacts)
        texts = phrases.corpus(*self.labelled())
        yield f"We looked for a change in a choice over {over.described()} in {texts}."
        yield from self.on_counting()
        yield (
            f"We used a two-sided permutation test {cite('Koplenig 2019')} of the sum over "
            f"documents of the variant's share times {over.name}."
        )
        yield from sentences.on_test(self.tests, over, facts, self.options, "document", cite)
        yield sentences.on_guard(facts, over, "document", "the variant's", "matches")
        yield from self.on_shares(cite)


def alternation_trend(
    corpus: Corpus | Source,
    over: str,
    variants: Categories,
    *,
    order: Sequence[object] | None = None,
    cross_sentences: bool = Options.cross_sentences,
    cross_punctuation: bool = Options.cross_punctuation,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    correction: Correction = Options.correction,
    match_lengths: bool = Options.match_lengths,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> AlternationTrend:
    """Test whether a variant's share of the opportunities rises or falls over time.

    Args:
        corpus: A corpus or a path.
        over: A metadata column of numbers or dates. Documents without a value are left out.
        variants: Two or more words or queries, a dict of them by name, or a file as for `features`.
        order: The column's labels from the first to the last, if it holds labels.
        cross_sentences: Let a phrase run on into the next sentence.
        cross_punctuation: Let a phrase run on across a comma or another mark within a sentence.
        strata: Metadata columns. Values are shuffled only among documents that agree in them.
        controls: Metadata columns to hold fixed, which may be numeric. Strata are formed of them.
        cluster: A metadata column. Documents that agree in it count as one, with their means.
        keep_copies: Count identical documents one by one, and not only the first of them.
        method: "auto" is exact or uses the saddlepoint, and samples where it can do neither.
            "exact" and "sample" round nothing.
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: As in `compare`, for three or more variants. Two are one test.
        match_lengths: Keep a change in the number of opportunities from passing for one in the
            choice.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> result = alternation_trend(speeches, "year", ["must", "should"])
    >>> round(result.table["share_last"].sum(), 9)
    1.0
    """
    options = Options.of(locals(), unit="document", features=check_variants(variants))
    rules.check_for_trends(options)
    variable.check(order, None)
    dated, _, notes = read_dated(corpus, over, order, None, options)
    choices = count_choices([dated], options)
    every = replace(options, keep_copies=True)  # The choices leave copies out themselves.
    _, values, _ = read_dated(choices.corpora[0], over, order, None, every)
    trial = Trial.of(choices, options)
    units = Units.documents(choices.corpora, every, values.values)
    design = TrendDesign.of(values.values, units.strata, units.clusters, units.sizes)
    words = Words(choices.matrix(units), trial.numbers.astype(np.uintp), "count", units.sizes)
    tested, _ = test_trends(
        words, design, options, lambda row: repr(trial.words[row]), trial.family
    )
    facts = tested.facts
    assert isinstance(facts, TrendFacts)
    notes += sentences.notes(facts, values, options, "document", "number of matches in")
    parts = dict(zip(_ENDS, ends(values.values), strict=True))
    return AlternationTrend(
        tabulate(trial, units, parts, tested, sentences.DIRECTIONS),
        options,
        (dated,),
        (*choices.notes, *notes),
        values,
        units=units,
        facts=(facts,),
        counted=choices,
    )
