"""Whether two corpora differ in lexical richness."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from lexperm._base.wording import format_table, paragraphs, plural, some_of
from lexperm.analyses.keywords.comparison import Side
from lexperm.analyses.richness.scores import Scores
from lexperm.analyses.two_samples import PermutationResult, test_values
from lexperm.corpora.sources import read_pair
from lexperm.counting.units import ROLES, TooShortError, group_labels
from lexperm.results import notes, tabulation
from lexperm.results.cells import cells
from lexperm.results.result import Columns, Result
from lexperm.stats.design import Design
from lexperm.stats.engine import document_draws
from lexperm.stats.options import RichnessKeywords, RichnessOptions
from lexperm.stats.pvalues import Floats, PValues

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus
    from lexperm.reading.files.listing import Source

_NAMES = {
    "ttr": "type-token ratio",
    "hapax": "share of tokens whose word occurs once",
    "yule_k": "Yule's K (higher is more repetitive)",
    "mattr": "moving-average type-token ratio over {window:,} tokens",
    "mtld": "MTLD",
}
_UNDEFINED = {
    "yule_k": "of one token",
    "mattr": "shorter than the window of {window:,} tokens",
    "mtld": "without a repeated word",
}


@dataclass(frozen=True, eq=False, repr=False)
class Richness(Result, PermutationResult):
    """The test of one measure, as one row and as the attributes of a `PermutationResult`."""

    options: RichnessOptions
    corpora: tuple[Corpus, Corpus]
    target: Side
    reference: Side
    values_target: Floats
    """The score of each unit that has one, in order."""
    values_reference: Floats
    p_documents: float | None
    """p from shuffling whole documents, unless they are too few to reach alpha."""
    notes: tuple[str, ...]

    @property
    def measure(self) -> str:
        """The name of the measure, or of the user's function."""
        return self.options.name

    @property
    def unit(self) -> str:
        return self.options.unit

    @property
    def mean_target(self) -> float:
        return float(self.values_target.mean())

    @property
    def mean_reference(self) -> float:
        return float(self.values_reference.mean())

    def summary(self, top: int = 10) -> str:
        options = self.options
        rows = [
            [
                f"{role.capitalize()}{side.name and ': ' + side.name}",
                f"{side.tokens:,}",
                f"{len(values):,}",
                *(f"{figure(values):.5g}" for figure in (np.mean, np.median, np.min, np.max)),
            ]
            for role, side, values in [
                ("target", self.target, self.values_target),
                ("reference", self.reference, self.values_reference),
            ]
        ]
        header = ["", "tokens", f"{self.unit}s", "mean", "median", "least", "most"]
        findings = [f"Target minus reference: {PermutationResult.__str__(self)}."]
        if self.unit == "page" and self.p_documents is not None:
            findings.append(self._by_document())
        null = notes.on_null(options.test, self.unit)
        return "\n\n".join(
            [
                paragraphs([f"Measure: {describe_measure(options)}."]),
                format_table(header, rows),
                paragraphs([*findings, null, *(f"Note: {note}" for note in self.notes)]),
            ]
        )

    def _by_document(self) -> str:
        [p] = cells(self.columns, "p_documents", slice(1))
        relation = f"≤ {p[1:]}" if p.startswith("≤") else f"= {p}"
        is_reversed = {self.direction, *self.columns["direction_documents"]} == set(ROLES)
        side = ", but for the other side" if is_reversed else ""
        return f"When whole documents are shuffled, p {relation}{side}."

    __str__ = Result.__repr__


def richness(
    target: Corpus | Source, reference: Corpus | Source, **options: Unpack[RichnessKeywords]
) -> Richness:
    """Test whether two corpora, or two paths, differ in a measure of lexical richness.

    By default this is the type-token ratio of pages of 250 tokens, with an exact two-sided p.
    `RichnessOptions` has the rest.

        richness("austen/", "shakespeare/").pvalue
        richness(novels, plays, measure="mtld", unit="document")
        richness(novels, plays, measure=lambda words: sum(map(len, words)) / len(words))
    """
    settings = RichnessOptions(**options)
    corpora = read_pair(target, reference, settings.threads)
    scores = score_pair(corpora, settings)
    tested, design = test_scores(corpora, scores, settings)
    remarks = [*notes.on_corpora(corpora), *on_scores(corpora, scores, settings)]
    if design.smallest_p(settings.test.sides) > settings.alpha:
        remarks.append(f"{notes.on_floor(design, settings.test, settings.unit)}.")
    by_document: PValues | None = tested._pvalues
    if settings.unit == "page":
        by_document, remark = _test_documents(corpora, scores, settings)
        remarks += remark
    values = [own.values for own in scores]
    sides = [Side.of(corpus, len(own)) for corpus, own in zip(corpora, values, strict=True)]
    return Richness(
        **vars(tested),
        columns=_row(tested, values, by_document, settings),
        options=settings,
        corpora=corpora,
        target=sides[0],
        reference=sides[1],
        values_target=values[0],
        values_reference=values[1],
        p_documents=None if by_document is None else by_document.p(settings.test.sides).item(),
        notes=tuple(remarks),
    )


def score_pair(corpora: Sequence[Corpus], options: RichnessOptions) -> list[Scores]:
    """Each corpus's scores, or an error if one has none."""
    scores = [Scores.of(corpus, options) for corpus in corpora]
    for role, corpus, own in zip(ROLES, corpora, scores, strict=True):
        if own.documents.size:
            continue
        if options.has_pages and np.diff(corpus.offsets).max() < options.page_size:
            raise TooShortError(
                f"every document of the {role} corpus is shorter than one page of "
                f"{options.page_size:,} tokens, and for richness no page crosses a document; "
                "choose a smaller page_size, or unit='document' with 'yule_k', 'mattr' or 'mtld'"
            )
        raise TooShortError(
            f"{options.name} is undefined for every {options.unit} of the {role} corpus: it has "
            f"only {options.unit}s {_why_undefined(options)}"
        )
    return scores


def test_scores(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> tuple[PermutationResult, Design]:
    design = _design(corpora, scores, options)
    numerators = np.concatenate([own.numerators for own in scores])
    denominators = np.concatenate([own.denominators for own in scores])
    if denominators.min() < denominators.max():
        return test_values(numerators / denominators, design, options.test), design
    tested = test_values(numerators, design, options.test)
    return replace(tested, statistic=tested.statistic / float(denominators[0])), design


def describe_measure(options: RichnessOptions) -> str:
    measure = options.measure
    name = options.name if callable(measure) else _NAMES[measure].format(window=options.window)
    page = f"page of {plural(options.page_size, 'token')}"
    if options.unit == "page":
        where = f"on each {page}"
    else:
        where = f"as each document's mean per {page}" if options.has_pages else "in each document"
    return f"{name}, {where}"


def on_scores(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> Iterator[str]:
    """What has no score, and why."""
    for role, corpus, own in zip(ROLES, corpora, scores, strict=True):
        where = f"Not scored in the {role}"
        least = options.page_size if options.has_pages else 0
        lengths = np.diff(corpus.offsets)
        is_short = lengths[own.undefined] < least
        for documents, noun, reason in [
            (own.undefined[is_short], "document", "shorter than one page"),
            (own.undefined[~is_short], options.unit, _why_undefined(options)),
        ]:
            if documents.size:
                names = some_of(map(corpus.names.__getitem__, documents.tolist()), 5)
                source = "in " if noun == "page" else ""
                yield f"{where}: {plural(documents.size, noun)} {reason} ({source}{names})."
        if least and (ends := int((lengths[lengths >= least] % least).sum())):
            yield f"{where}: {plural(ends, 'token')} on the incomplete last pages of documents."


def _why_undefined(options: RichnessOptions) -> str:
    if callable(options.measure):
        return "for which the function gave no finite number"
    return _UNDEFINED.get(options.measure, "").format(window=options.window)


def _design(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> Design:
    documents = [own.documents for own in scores]
    is_target = np.repeat([True, False], [len(own) for own in documents])
    return Design.of(is_target, *group_labels(corpora, documents, options.test))


def _test_documents(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> tuple[PValues | None, list[str]]:
    """The test of each document's mean score, and what to say about it."""
    draws = document_draws(options.test, sum(corpus.n_documents for corpus in corpora))
    options = replace(options, method="auto", n_resamples=draws)
    tested, design = test_scores(corpora, [own.by_document() for own in scores], options)
    if reason := notes.on_too_few_documents(design, options.test):
        return None, [reason]
    return tested._pvalues, [notes.on_document_draws(draws)] if tested.draws else []


def _row(
    tested: PermutationResult,
    values: Sequence[Floats],
    by_document: PValues | None,
    options: RichnessOptions,
) -> Columns:
    row: dict[str, Any] = {
        "measure": options.name,
        "unit": options.unit,
        "units_target": len(values[0]),
        "units_reference": len(values[1]),
        "mean_target": values[0].mean(),
        "mean_reference": values[1].mean(),
        "difference": tested.statistic,
        "direction": tested.direction,
        "p": tested.pvalue,
        "log10_p": tested.log10_pvalue,
        "method": tested.method,
        **tabulation.by_document(by_document, 1, options.test),
    }
    if tested.t is not None:
        row |= {"t": tested.t, "r": tested.r}
    if tested.draws is not None:
        row |= {"hits": tested.hits, "draws": tested.draws, "at_floor": tested.at_floor}
    return {
        name: np.array(cell, object if isinstance(cell, str) else None, ndmin=1)
        for name, cell in row.items()
    }
