"""Which of several corpora differ in lexical richness."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import format_table, listing, plural, some_of
from lexperm.analyses.pairs import brief_names
from lexperm.analyses.richness.options import RichnessOptions
from lexperm.counting.counts import Side
from lexperm.results import phrases, tabulation
from lexperm.results.cells import cells
from lexperm.results.citations import Citations
from lexperm.results.columns import Table
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats.corrections import adjust
from lexperm.stats.options import Options
from lexperm.stats.pvalues import Floats, PValues, from_logarithm

if TYPE_CHECKING:
    from lexperm.analyses.richness.richness import Richness
    from lexperm.corpora.corpus import Corpus

Pairs = Mapping[tuple[str, str], "Richness"]
_MOST_PAIR_NOTES = 6


@dataclass(frozen=True, eq=False, repr=False)
class GroupRichness(Result):
    """A row for each pair of corpora, with Holm's correction over all pairs.

    `direction` calls the first corpus of a pair the target. A pair is `confirmed` if it passes the
    correction by document too, for the same side.
    """

    options: RichnessOptions
    corpora: tuple[Corpus, ...]
    notes: tuple[str, ...]
    pairs: Pairs = field(metadata=NO_SETTING)
    """Each pair's own result, by the names of its first and second corpus."""
    measured: str = field(metadata=NO_SETTING)
    """The measure, in words."""

    figures: ClassVar = {
        "richness": "The scores of each corpus. Each box holds the middle half of them.",
        "richness_pairs": "How far apart each pair of corpora is, and whether that is significant.",
    }

    @classmethod
    def of(
        cls, corpora: Sequence[Corpus], pairs: Pairs, measured: str, notes: Sequence[str]
    ) -> GroupRichness:
        options = next(iter(pairs.values())).options
        notes = (*notes, *_on_pairs(pairs))
        return cls(_table(pairs, _test(options)), options, tuple(corpora), notes, pairs, measured)

    @property
    def values(self) -> dict[str, Floats]:
        """By the name of each corpus, the score of each of its units that has one."""
        first, *others = brief_names(self.corpora)
        values = {other: self.pairs[first, other].values_reference for other in others}
        return {first: self.pairs[first, others[0]].values_target} | values

    def findings(self) -> list[str]:
        means = {name: float(values.mean()) for name, values in self.values.items()}
        low, high = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
        found = int(self.columns["confirmed"].sum())
        sentence = (
            f"Of the {len(self):,} pairs of corpora, {f'{found:,}' if found else 'none'} "
            f"{'differ' if found > 1 else 'differs'} significantly in {self.options.name}"
        )
        if self.options.unit == "page":
            by_page = int((self.columns["p_adjusted"] <= self.options.alpha).sum())
            sentence += f" both by page and by document ({by_page:,} by page alone)"
        return [
            f"{sentence}. The mean is highest in {high} ({means[high]:.4g}) and lowest in {low} "
            f"({means[low]:.4g})."
        ]

    def description(self) -> list[str]:
        test = _test(self.options)
        return [
            f"Measure: {self.measured}.",
            phrases.on_null(test, test.unit),
            f"{phrases.level(test)} for {len(self):,} pairs.",
        ]

    def printed_tables(self, top: int) -> list[str]:
        if not top:
            return []
        means = (
            [name, f"{len(values):,}", f"{values.mean():.5g}", f"{np.median(values):.5g}"]
            for name, values in self.values.items()
        )
        headings = {name: name for name in ("first", "second", "difference", "p")}
        headings["p_adjusted"] = "adjusted"
        if self.options.unit == "page":
            headings["p_documents_adjusted"] = "adjusted, by document"
        rows = np.argsort(-np.abs(self.columns["difference"]), kind="stable")[:top]
        body = zip(*(cells(self.columns, name, rows) for name in headings), strict=True)
        title = f"The {plural(top, 'pair')} furthest apart:\n" if top < len(self) else ""
        return [
            format_table(["", f"{self.options.unit}s", "mean", "median"], means),
            title + format_table([*headings.values()], body, left=2),
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        test, results = _test(self.options), self.pairs.values()
        yield f"We compared each pair of {listing(phrases.side(Side.of(c)) for c in self.corpora)}."
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield f"Lexical richness was measured as {self.measured}."
        yield "No page crossed a document, and incomplete pages were left out."
        statistic = phrases.test(test, "the difference in means", cite)
        yield f"We compared the scores of the {test.unit}s with {statistic}."
        yield phrases.null_hypothesis(test, test.unit)
        yield phrases.p_values(self.columns, test, cite)
        yield phrases.correction(test, plural(len(self), "pair"), cite)
        if test.unit == "page":
            yield (
                "A difference counted as confirmed if it also passed that correction, for the same "
                "side, when whole documents were shuffled."
            )
        yield phrases.copies(self.corpora, test)
        if any(result.allowances.is_graded for result in results):
            yield "Where that made p exact, the documents' means were rounded to equal steps."
        if any(result.allowances.has_guard for result in results):
            yield (
                "Where one side's means rested on less text, the p by document was the larger of "
                "the test's own p and that of a normal approximation which allows for this."
            )


def _test(options: RichnessOptions) -> Options:
    return replace(options.test, correction="holm")


def _table(pairs: Pairs, options: Options) -> Table:
    results = list(pairs.values())

    def gathered(name: str) -> NDArray[Any]:
        return np.concatenate([result.columns[name] for result in results])

    columns: dict[str, Any] = dict(
        zip(("first", "second"), np.array([*pairs], object).T, strict=True)
    )
    for name in ("units", "mean"):
        columns[f"{name}_first"] = gathered(f"{name}_target")
        columns[f"{name}_second"] = gathered(f"{name}_reference")
    columns["difference"] = gathered("difference")
    pvalues = PValues.joined([result._pvalues for result in results])
    columns |= tabulation.outcomes(pvalues, adjust(pvalues.ln_p, options.correction), options)
    columns |= {name: gathered(name) for name in ("method", "guarded")}
    for name in ("p_documents", "direction_documents", "at_floor_documents"):
        columns[name] = gathered(name)
    # A pair with too few documents to be tested still counts in the correction.
    is_untested = np.isnan(columns["p_documents"])
    ln_p = np.log(np.where(is_untested, 1, columns["p_documents"]))
    adjusted = np.where(is_untested, np.nan, from_logarithm(adjust(ln_p, options.correction)))
    columns["p_documents_adjusted"] = adjusted
    columns["at_floor_documents_adjusted"] = columns["at_floor_documents"] & (adjusted < 1)
    passes = np.maximum(columns["p_adjusted"], adjusted) <= options.alpha
    return columns | {
        "confirmed": passes & (columns["direction"] == columns["direction_documents"])
    }


def _on_pairs(pairs: Pairs) -> Iterator[str]:
    """The notes of single pairs, of which the most widely shared come first."""
    whose: dict[str, list[str]] = {}
    for (first, second), result in pairs.items():
        for note in result.notes:
            whose.setdefault(note, []).append(f"{first} with {second}")
    for note, names in sorted(whose.items(), key=lambda item: -len(item[1]))[:_MOST_PAIR_NOTES]:
        yield note if len(names) == len(pairs) else f"For {some_of(names, 3)}: {note}"
    if (more := len(whose) - _MOST_PAIR_NOTES) > 0:
        yield f"Single pairs have {plural(more, 'more note')}. Test a pair alone to see its own."
