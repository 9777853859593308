"""Which of several corpora differ in lexical richness."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import capitalized, plural, score
from lexperm.analyses.pairs import brief_names, how_many_differ, pair_fields
from lexperm.analyses.richness.options import RichnessOptions
from lexperm.analyses.richness.result import Richness
from lexperm.analyses.richness.tables import interval_sentence, of_difference, of_scores
from lexperm.corpora.corpus import Corpus
from lexperm.results import fields, in_brief, phrases, tabulation
from lexperm.results.citations import Citations
from lexperm.results.columns import Table
from lexperm.results.display import Block, Display, Field
from lexperm.results.names import brief
from lexperm.results.notes import caveat, concerning
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats.corrections import adjust
from lexperm.stats.options import Options
from lexperm.stats.pvalues import Floats, PValues, from_logarithm

Pairs = Mapping[tuple[str, str], Richness]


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

    figures: ClassVar = {
        "richness": "The scores of each corpus. Each box holds the middle half of them.",
        "richness_pairs": "How far apart each pair of corpora is, and whether that is significant.",
    }

    @classmethod
    def of(
        cls, corpora: Sequence[Corpus], pairs: Pairs, notes: Sequence[str], labels: tuple[str, ...]
    ) -> GroupRichness:
        options, keys = next(iter(pairs.values())).options, brief_names(corpora)
        names = dict(zip(keys, labels or brief(keys), strict=True))
        own = {f"{names[a]} with {names[b]}": result.notes for (a, b), result in pairs.items()}
        notes = (*notes, *concerning(own))
        return cls(
            _table(pairs, _test(options)), options, tuple(corpora), notes, pairs, labels=labels
        )

    @property
    def title(self) -> str:
        return f"Lexical richness of each pair of {len(self.corpora):,} corpora"

    @property
    def values(self) -> dict[str, Floats]:
        """By the name of each corpus, the score of each of its units that has one."""
        first, *others = brief_names(self.corpora)
        values = {other: self.pairs[first, other].values_reference for other in others}
        return {first: self.pairs[first, others[0]].values_target} | values

    def findings(self) -> list[str]:
        means = dict(zip(self.names, (own.mean() for own in self.values.values()), strict=True))
        low, high = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
        found, measure = int(self.columns["confirmed"].sum()), self.options.formula.title
        by_page = int((self.columns["p_adjusted"] <= self.options.alpha).sum()) - found
        ends = (
            f"The mean is highest in {high} ({score(means[high])}) and lowest in {low} "
            f"({score(means[low])})."
        )
        if by_page and not self._has_check:
            return [
                f"{how_many_differ(by_page, len(self))} in {measure}. {ends} The documents are too "
                "few to confirm any difference, so a single one may be the cause."
            ]
        sentence = f"{how_many_differ(found, len(self))} in {measure}"
        if self._has_check and found + by_page:
            sentence += " both by page and when whole documents are compared"
        if by_page:
            others = plural(by_page, "other pair" if found else "pair")
            sentence += f". {others} {in_brief.are(by_page)} significant by page only"
        return [in_brief.joined(f"{sentence}.", caveat(self.notes) * (not found + by_page), ends)]

    @property
    def _has_check(self) -> bool:
        """Whether any pair's pages were checked by shuffling its documents."""
        return self.options.unit == "page" and not fields.is_blank(self.columns, "p_documents")

    def description(self) -> list[str]:
        test = _test(self.options)
        how = in_brief.test(test, "difference in means", f"{test.unit}s")
        ways, level = in_brief.p_values(self.columns, test), in_brief.level(test, len(self))
        return [
            in_brief.joined(
                f"Test: for each pair, {how}.", ways, in_brief.CHECKED * self._has_check, level
            ),
            in_brief.null(test, test.unit),
        ]

    def tables(self, top: int | None = None) -> list[Display]:
        values = dict(zip(self.names, self.values.values(), strict=True))
        measure = self.options.formula.title
        scores = of_scores(
            f"{capitalized(measure)} in each corpus", values, self.corpora, self.options
        )
        pairs = replace(self.display(), title=f"Differences in {measure}, from the largest")
        return [scores, pairs.printed(top)]

    def blocks(self) -> list[Block]:
        return [Block("", np.argsort(-np.abs(self.columns["difference"]), kind="stable"))]

    def fields(self) -> list[Field]:
        names = dict(zip(brief_names(self.corpora), self.names, strict=True))
        overall = "overall " * bool(self.options.test.held_fixed)
        meaning = f"The difference is the first corpus's {overall}mean minus the second's."
        found = [
            *pair_fields(self.columns, names),
            *of_difference(self.columns, meaning),
            self.field("p", heading="Unadjusted p", shown="with room"),
        ]
        if not self._has_check:
            return [*found, self.field("p_adjusted")]
        blank = "The p by document is blank where the documents are too few." * bool(
            np.isnan(self.columns["p_documents"]).any()
        )
        return [
            *found,
            self.field("p_adjusted", heading="By page", group="Adjusted p"),
            self.field(
                "p_documents_adjusted", heading="By document", group="Adjusted p", meaning=blank
            ),
        ]

    @property
    def meanings(self) -> dict[str, str]:
        return {"p_adjusted": in_brief.adjusted(_test(self.options), len(self))}

    def sentences(self, cite: Citations) -> Iterator[str]:
        test, results = _test(self.options), self.pairs.values()
        yield f"We compared each pair of {phrases.sides(self.labelled())}."
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield f"Lexical richness was measured as {self.options.described}."
        yield "No page crossed a document, and incomplete pages were left out."
        statistic = phrases.test(test, "difference in means", cite)
        yield f"We compared the scores of the {test.unit}s with {statistic}."
        yield phrases.strata_of_pairs(test)
        yield phrases.null_hypothesis(test, test.unit)
        yield phrases.p_values(self.columns, test, cite)
        yield phrases.correction(test, plural(len(self), "pair"), cite)
        if self._has_check:
            yield (
                "A difference counted as confirmed if it also passed that correction, in the same "
                "direction, when whole documents were shuffled."
            )
        yield phrases.copies(self.corpora, test)
        if any(result.allowances.is_graded for result in results):
            yield "Where that made p exact, the documents' means were rounded to equal steps."
        if any(result.allowances.has_guard for result in results):
            yield (
                "Where one corpus's means rested on less text, the p by document was the larger of "
                "the permutation p and that of a normal approximation which allows for this."
            )
        yield interval_sentence(self.columns, self.options)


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
    columns |= {
        name: gathered(name) for name in ("difference", "difference_low", "difference_high")
    }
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
