"""Whether lexical richness rises or falls in a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from lexperm._base.wording import capitalized, left_out, plural, quoted, score, state_p
from lexperm.analyses.richness.options import RichnessMeasure, RichnessOptions
from lexperm.analyses.richness.scores import Scores
from lexperm.analyses.trend import sentences, variable
from lexperm.analyses.trend.variable import Variable
from lexperm.analyses.trend.words import read_dated
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import notes_on
from lexperm.counting.counts import Side
from lexperm.counting.options import ColumnNames
from lexperm.counting.units import TooShortError, filled_documents, group_labels
from lexperm.reading.files.listing import Source
from lexperm.results import fields, in_brief, phrases, tabulation
from lexperm.results.cells import p_at
from lexperm.results.citations import Citations
from lexperm.results.display import Field
from lexperm.results.notes import caveat
from lexperm.results.result import Result
from lexperm.stats import rules
from lexperm.stats.options import Alternative, Method, Options, Resamples
from lexperm.stats.pvalues import Floats
from lexperm.stats.trend import TrendFacts, test_scores
from lexperm.stats.trend_design import TrendDesign, ends


@dataclass(frozen=True, eq=False, repr=False)
class RichnessTrend(Result):
    """The trend of one measure, as one row."""

    options: RichnessOptions
    over: Variable
    corpus: Corpus
    scores: Floats
    """The score of each document that has one. `over.values` has those documents' values."""
    notes: tuple[str, ...]
    _facts: TrendFacts

    figures: ClassVar = {"richness_trend": "Each document's score, with the fitted line."}

    @property
    def sources(self) -> list[Corpus]:
        return [self.corpus]

    @property
    def title(self) -> str:
        return f"Lexical richness over {self.over.name} in {self.names[0]}"

    @property
    def measure(self) -> str:
        """What was measured, in words."""
        return replace(self.options, unit="document").described

    def description(self) -> list[str]:
        over, options = self.over, self.options.test
        size = f"{plural(len(self.scores), 'scored document')}, over {over.described()}"
        return [
            in_brief.texts("Corpus", self.names[0], Side.of(self.corpus), size),
            f"Measure: {self.measure}.",
            f"Test: {sentences.on_shuffling(over, options, 'document', 'the scores')}. "
            f"{in_brief.p_values(self.columns, options)} {in_brief.level(options, 1)}",
            sentences.on_null(over, options, "document"),
        ]

    def findings(self) -> list[str]:
        row, over = {name: cells.item() for name, cells in self.columns.items()}, self.over
        first, last = sentences.periods(over).values()
        sought = {"greater": "rise", "less": "fall"}.get(self.options.alternative, "trend")
        verdict, too_few = f"shows no significant {sought}", caveat(self.notes, "change")
        if row["p"] <= self.options.alpha:
            verdict, too_few = "rises" if row["direction"] == "rising" else "falls", ""
        found = (
            f"The mean {self.options.formula.title} {verdict} over {over.name} in {self.names[0]} "
            f"({state_p(*p_at(self.columns, 'p', 0))}). It is {score(row['mean_first'])} in "
            f"{first}, and {score(row['mean_last'])} in {last}."
        )
        return [in_brief.joined(found, too_few)]

    def fields(self) -> list[Field]:
        columns, change = self.columns, f"Change {self.over.span}"
        periods = sentences.on_periods(self.over, "document")
        low, high = (
            fields.of_numbers("", columns[f"change_{end}"], score) for end in ("low", "high")
        )
        return [
            fields.of_texts("Measure", [capitalized(self.options.formula.title)]),
            self.field("documents"),
            *(
                fields.of_numbers(
                    period, columns[f"mean_{end}"], score, group="Mean", meaning=periods
                )
                for end, period in sentences.periods(self.over).items()
            ),
            fields.of_numbers("Estimate", columns["change"], score, group=change),
            fields.interval(low, high, group=change),
            self.field("p"),
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        over, options, facts = self.over, self.options.test, self._facts
        yield (
            f"We looked for a trend over {over.described()} in {phrases.corpus(*self.labelled())}."
        )
        yield phrases.tokenization(self.corpus.tokenizer)
        yield phrases.copies(self.sources, options)
        yield f"Lexical richness was measured as {self.measure}, without incomplete pages."
        yield (
            f"We used a permutation test {cite('Koplenig 2019')}, "
            f"{sentences.TAILS[options.alternative]}, of the sum of score times {over.name} over "
            f"{plural(len(self.scores), 'document')}."
        )
        yield from sentences.on_test(self.columns, over, facts, options, "document", cite)
        if facts.drift > 1:
            yield (
                f"Because lengths changed with {over.name}, p was the larger of the permutation p "
                "and that of a t-test of the slope."
            )
        yield (
            f"The change {over.span} was the least-squares slope, with a standard error that "
            f"allows for unequal variances. The significance level was {options.alpha:g}."
        )


def richness_trend(
    corpus: Corpus | Source,
    over: str,
    *,
    order: Sequence[object] | None = None,
    per: float | None = None,
    measure: RichnessMeasure = RichnessOptions.measure,
    window: int = RichnessOptions.window,
    page_size: int = Options.page_size,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> RichnessTrend:
    """Test whether a measure of lexical richness rises or falls, as `trend` does for words.

    A document's score is the mean of its pages' scores, so that its length does not decide it.

    Args:
        corpus: A corpus or a path.
        over: A metadata column of numbers or dates. Documents without a value are left out.
        order: The column's labels from the first to the last, if it holds labels.
        per: The span over which the change is stated, in years for dates. By default a round one.
        measure: "ttr", "hapax", "yule_k", "mattr", "mtld" or a function, as in `richness`.
        window: The tokens in a window of MATTR.
        page_size: The tokens on a page.
        strata: Metadata columns. Values are shuffled only among documents that agree in them.
        controls: Metadata columns to hold fixed, which may be numeric. Strata are formed of them.
        cluster: A metadata column. Documents that agree in it count as one, with their means.
        keep_copies: Count identical documents one by one, and not only the first of them.
        alternative: "two-sided", "greater" (rising) or "less" (falling).
        method: "auto", "exact" or "sample", as in `trend`.
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> round(richness_trend(speeches, "year").table["mean_first"].item(), 1)
    0.6
    """
    settings = RichnessOptions.of(locals())
    options = replace(settings.test, correction="none")
    rules.check_for_trends(options)
    variable.check(order, per)
    dated, values, notes = read_dated(corpus, over, order, per, options)
    scored = Scores.of(dated, settings).without_copies(dated, settings)
    filled = filled_documents(dated, keep_copies)[0]
    if np.unique(scored.documents).size < 2:
        raise TooShortError(
            f"fewer than two documents have a page of {plural(settings.page_size, 'token')} with "
            f"a score for {settings.name}; choose a smaller page_size"
        )
    scored = scored.by_document()
    has_score = np.isin(filled, scored.documents)
    if names := [dated.names[document] for document in filled[~has_score].tolist()]:
        what = f"{plural(len(names), 'document')} without a full page that has a score"
        notes.append(left_out(f"{what} ({quoted(names, 5)})"))
    values = replace(values, values=values.values[has_score])
    sizes = np.diff(dated.offsets)[scored.documents].astype(np.uint64)
    groups = group_labels([dated], [scored.documents], options, values.values)
    design = TrendDesign.of(values.values, *groups, sizes)
    pvalues, facts, line = test_scores(scored.values, sizes, design, options)

    first, last = ends(values.values)
    row: dict[str, Any] = {"documents": len(sizes)}
    row |= {"mean_first": scored.values[first].mean(), "mean_last": scored.values[last].mean()}
    row |= dict(zip(("change", "change_low", "change_high"), values.per * line, strict=True))
    tested = tabulation.outcomes(pvalues, pvalues.ln_p, options)
    columns = {"measure": np.array([settings.name], object)}
    columns |= {name: np.array([cell]) for name, cell in row.items()}
    columns |= {name: cells for name, cells in tested.items() if "adjusted" not in name}
    columns["direction"] = sentences.DIRECTIONS[pvalues.sides]
    notes = [
        *notes_on([dated], keep_copies),
        *notes,
        *sentences.notes(facts, values, options, "document"),
    ]
    return RichnessTrend(columns, settings, values, dated, scored.values, tuple(notes), facts)
