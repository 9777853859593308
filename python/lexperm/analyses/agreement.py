"""How often two tests of the same words come to the same conclusion."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lexperm._base.checks import check_flag, check_share
from lexperm._base.wording import plural, quoted
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import Search
from lexperm.results import fields, in_brief
from lexperm.results.citations import Citations
from lexperm.results.display import Block, Display, Field, Rows
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result

_OUTCOMES = ("both", "first only", "second only", "neither", "both, in opposite directions")
_DIFFERENCES = {1: "the first test only", 2: "the second test only", 4: "opposite directions"}


@dataclass(frozen=True, kw_only=True)
class AgreementOptions:
    """What counted as significant."""

    alpha: float
    adjusted: bool


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Result):
    """A row for each way in which two results can find a word significant, or not."""

    options: AgreementOptions
    first: Comparison
    second: Comparison
    rate: float
    """The share of the words in both results on which they agree."""
    disagreements: tuple[str, ...] = field(metadata=NO_SETTING)
    """The other words, in the order of the first result."""
    notes: tuple[str, ...]

    figures: ClassVar = {
        "agreement": "Each word's p in both tests. Words on the diagonal get the same p from both."
    }

    def leading_words(self, most: int) -> Sequence[str]:
        return self.disagreements[:most]

    def search(self) -> Search:
        return self.first.search()

    def by_word(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The shared words' rows in both results, and the row of this table that counts each."""
        return _outcomes(self.first, self.second, self.options)

    @property
    def corpora(self) -> tuple[Corpus, Corpus] | None:
        """Those of the first result."""
        return self.first.corpora

    @property
    def sources(self) -> Sequence[object]:
        return [*self.first.sources, *self.second.sources]

    @property
    def own_names(self) -> list[str]:
        return self.first.own_names

    def named(self, names: Iterable[str] | None) -> Self:
        if not (labels := super().named(names).labels):
            return self
        first, second = self.first.named(labels), self.second.named(labels)
        return replace(self, first=first, second=second, labels=labels)

    @property
    def title(self) -> str:
        return "Agreement of two tests of " + " against ".join(self.names)

    def findings(self) -> list[str]:
        words, differing = (
            plural(int(self.columns["words"].sum()), self.first.noun),
            self.disagreements,
        )
        if not differing:
            return [f"The two tests come to the same conclusion for all {words}."]
        return [
            f"The two tests come to the same conclusion for {self.rate:.2%} of {words}. They "
            f"differ on {quoted(differing)}."
        ]

    def description(self) -> list[str]:
        options = self.options
        corrections = {self.first.options.correction, self.second.options.correction}
        is_adjusted = options.adjusted and corrections != {"none"}
        return [
            *in_brief.pair(self.names, self.first.target, self.first.reference),
            f"First test: {self.first.describe_test()}",
            f"Second test: {self.second.describe_test()}",
            f"A result counts as significant if its {'adjusted' if is_adjusted else 'unadjusted'} "
            f"p is at most {options.alpha:g}.",
        ]

    def tables(self, top: int | None = None) -> list[Display]:
        (rows, outcomes), both = self.by_word(), (self.first, self.second)
        name = "p_adjusted" if self.options.adjusted else "p"
        columns = [_in_rows(self.first.field("word"), rows[0])]
        for result, own, test in zip(both, rows, ("First test", "Second test"), strict=True):
            columns.append(_in_rows(result.field(name, group=test, meaning=""), own))
        blocks = [
            Block(f"Significant in {where}", np.flatnonzero(outcomes == outcome))
            for outcome, where in _DIFFERENCES.items()
        ]
        differing = Display(
            f"The {self.first.noun}s on which the two tests differ", columns, blocks
        ).printed(top)
        return [*super().tables(), *[differing] * bool(self.disagreements)]

    def fields(self) -> list[Field]:
        return [
            self.field("significant_in"),
            self.field("words", heading=f"{self.first.noun.capitalize()}s"),
            fields.of_numbers("Share", self.columns["share"], ".2%"),
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, first = self.options, list(self.first.sentences(cite))
        yield from first
        if changed := [
            sentence for sentence in self.second.sentences(cite) if sentence not in first
        ]:
            yield " ".join(["A second analysis differed as follows.", *filter(None, changed)])
        yield (
            f"We counted the {self.first.noun}s on which the two analyses agreed, judged by "
            f"{'adjusted' if options.adjusted else 'unadjusted'} p at {options.alpha:g}."
        )


def agreement(
    first: Comparison, second: Comparison, *, alpha: float | None = None, adjusted: bool = True
) -> Agreement:
    """Cross-tabulate the words that two comparisons find significant, as in Koplenig's Table 4.

    Args:
        first: A result of `compare` or `compare_counts`.
        second: Another, of the same words.
        alpha: The significance level. By default it is the one that both results have.
        adjusted: Whether to judge by the adjusted p, as the results themselves do.

    >>> by_page, by_t = (lp.compare(democrats, republicans, method=m) for m in ("exact", "t"))
    >>> agreement(by_page, by_t, alpha=0.01, adjusted=False).rate > 0.9
    True
    """
    if not (isinstance(first, Comparison) and isinstance(second, Comparison)):
        raise ValueError("agreement takes two results of compare or compare_counts")
    if alpha is None and first.options.alpha != second.options.alpha:
        raise ValueError(
            "the two results have different levels of significance, so name one with alpha="
        )
    alpha = first.options.alpha if alpha is None else alpha
    check_share("alpha", alpha)
    check_flag("adjusted", adjusted)
    options = AgreementOptions(alpha=alpha, adjusted=adjusted)

    (rows, _), outcome = _outcomes(first, second, options)
    agrees = ~np.isin(outcome, [*_DIFFERENCES])
    words = np.bincount(outcome, minlength=len(_OUTCOMES))
    columns = {
        "significant_in": np.array(_OUTCOMES, dtype=object),
        "words": words,
        "share": words / len(rows),
    }
    notes: tuple[str, ...] = ()
    if unshared := len(first) + len(second) - 2 * len(rows):
        notes = (f"Left out for being in one result only: {plural(unshared, first.noun)}.",)
    differing = tuple(first.columns["word"][rows[~agrees]].tolist())
    return Agreement(
        columns, options, first, second, float(agrees.mean()), differing, notes, labels=first.labels
    )


def _in_rows(field: Field, rows: Rows) -> Field:
    """The field of a table that has only these rows."""

    def through(function: Callable[[Rows], Any]) -> Callable[[Rows], Any]:
        return lambda own: function(rows[own])

    marks = [replace(mark, is_on=through(mark.is_on)) for mark in field.marks]
    keys = through(field.keys) if field.keys else None
    return replace(field, cells=through(field.cells), keys=keys, marks=marks)


def _outcomes(
    first: Comparison, second: Comparison, options: AgreementOptions
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    rows = _shared_rows(first.columns["word"], second.columns["word"])
    a, b = _conclusions(first, options)[rows[0]], _conclusions(second, options)[rows[1]]
    return rows, np.where(a * b < 0, 4, 2 * (a == 0) + (b == 0))


def _shared_rows(first: NDArray[np.object_], second: NDArray[np.object_]) -> NDArray[np.intp]:
    """The rows of the words in both results, in the first and in the second."""
    places = {word: row for row, word in enumerate(second.tolist())}
    if len(places) < len(second) or len(set(first.tolist())) < len(first):
        raise ValueError("a result has two rows with the same word, so rows cannot be matched")
    pairs = [(row, places[word]) for row, word in enumerate(first.tolist()) if word in places]
    if not pairs:
        raise ValueError("the two results have no word in common")
    return np.array(pairs).T


def _conclusions(result: Comparison, options: AgreementOptions) -> NDArray[np.int64]:
    """1 where the target has significantly more, -1 where the reference has, and otherwise 0."""
    significant = result.columns["p_adjusted" if options.adjusted else "p"] <= options.alpha
    return np.asarray(significant * np.where(result.columns["direction"] == "reference", -1, 1))
