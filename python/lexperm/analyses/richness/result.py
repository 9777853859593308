"""The result of comparing the lexical richness of two corpora."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from lexperm._base.wording import capitalized, listing, score, state_p
from lexperm.analyses.richness.options import RichnessOptions
from lexperm.analyses.richness.tables import (
    ON_INTERVAL,
    interval_sentence,
    of_difference,
    of_scores,
)
from lexperm.analyses.richness.testing import Allowances
from lexperm.analyses.two_samples import PermutationResult
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import ROLES
from lexperm.counting.counts import Side
from lexperm.results import fields, in_brief, phrases
from lexperm.results.cells import p_at
from lexperm.results.citations import Citations
from lexperm.results.display import Display, Field
from lexperm.results.names import as_heading
from lexperm.results.notes import caveat
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats.pvalues import Floats
from lexperm.stats.testing import Facts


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
    facts: Facts = field(metadata=NO_SETTING)
    check_facts: Facts | None = field(metadata=NO_SETTING)
    """What the test by document did, beside a test by page."""
    allowances: Allowances = field(metadata=NO_SETTING)

    figures: ClassVar = {
        "richness": "The scores of both corpora. Each box holds the middle half of them."
    }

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

    @property
    def title(self) -> str:
        return f"Lexical richness of {listing(self.names)}"

    def findings(self) -> list[str]:
        options, means = self.options, [self.mean_target, self.mean_reference]
        measure, (first, second) = f"The mean {options.formula.title}", self.names
        figures = f"{score(means[0])} against {score(means[1])}"
        p = state_p(*p_at(self.columns, "p", 0))
        within = f", {phrases.held_fixed(options.test)}" if options.test.held_fixed else ""
        figures = f"overall {figures}" if within else figures
        if self.pvalue > options.alpha:
            claim = {"greater": "higher", "less": "lower"}.get(options.alternative, "different")
            where = (
                f"in {first} than in {second}"
                if claim != "different"
                else f"in {first} and {second}"
            )
            found = f"{measure} is not significantly {claim} {where}{within} ({figures}; {p})."
            return [in_brief.joined(found, caveat(self.notes))]
        way = "higher" if self.direction == "target" else "lower"
        found = f"{measure} is {way} in {first} than in {second}{within} ({figures}; {p})."
        return [in_brief.joined(found, self._on_check() if self.unit == "page" else "")]

    def _on_check(self) -> str:
        """Whether the documents bear out a difference between the pages."""
        if self.p_documents is None:
            return "The documents are too few to confirm this, so a single one may be the cause."
        p = state_p(*p_at(self.columns, "p_documents", 0))
        if {self.direction, *self.columns["direction_documents"]} == set(ROLES):
            return f"But when whole documents are compared, the difference is reversed ({p})."
        if self.p_documents > self.options.alpha:
            return (
                "This is significant by page only, and not when whole documents are compared "
                f"({p}), so a few documents may be the cause."
            )
        return f"This is confirmed when whole documents are compared ({p})."

    @property
    def _has_check(self) -> bool:
        return self.unit == "page" and self.p_documents is not None

    def description(self) -> list[str]:
        test = self.options.test
        how = in_brief.test(test, "difference in means", f"{self.unit}s", self.names[0])
        ways, check = in_brief.p_values(self.columns, test), in_brief.CHECKED * self._has_check
        return [
            *in_brief.pair(self.names, self.target, self.reference),
            in_brief.joined(f"Test: {how}.", ways, check, in_brief.level(test, 1)),
            in_brief.null(test, self.unit),
        ]

    def tables(self, top: int | None = None) -> list[Display]:
        values = dict(zip(self.names, (self.values_target, self.values_reference), strict=True))
        tests = [f"{state_p(*p_at(self.columns, 'p', 0))} by {self.unit}"]
        if self._has_check:
            tests.append(f"{state_p(*p_at(self.columns, 'p_documents', 0))} by document")
        overall = "overall " * bool(self.options.test.held_fixed)
        found, *interval = (own.cells(np.arange(1))[0] for own in of_difference(self.columns))
        found += "".join(f", with a 95% interval of {ends}" for ends in interval)
        remarks = [f"The {overall}difference in means is {found} ({', '.join(tests)})."]
        scores = of_scores(self.title, values, self.corpora, self.options)
        return [replace(scores, remarks=remarks + [ON_INTERVAL] * len(interval))]

    def fields(self) -> list[Field]:
        columns = self.columns
        found = [fields.of_texts("Measure", [capitalized(self.options.formula.title)])]
        for role, name in self.parts.items():
            found.append(self.field(f"units_{role}", heading=f"{self.unit.capitalize()}s"))
            found.append(
                fields.of_numbers("Mean", columns[f"mean_{role}"], score, group=as_heading(name))
            )
        found += of_difference(columns)
        found.append(self.field("p", heading=f"p by {self.unit}"))
        return [*found, *[self.field("p_documents")] * self._has_check]

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, unit = self.options, self.unit
        yield phrases.compared(*self.labelled())
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield f"Lexical richness was measured as {options.described}."
        yield "No page crossed a document, and incomplete pages were left out."
        yield (
            f"We compared the scores of {self.target.units:,} against {self.reference.units:,} "
            f"{unit}s with {phrases.test(options.test, 'difference in means', cite)}."
        )
        yield phrases.strata([self.facts], options.test)
        yield phrases.null_hypothesis(options.test, unit)
        yield phrases.p_values(self.columns, options.test, cite)
        if unit == "document":
            yield from self.allowances.sentences()
        yield f"The significance level was {options.alpha:g}."
        if self.check_facts and self.p_documents is not None:
            outcome = "we also tested each document's mean score"
            yield phrases.check_by_document(self.check_facts, options.test, outcome)
            yield from self.allowances.sentences()
        if unit == "document" or self.p_documents is not None:
            yield phrases.copies(self.corpora, options.test)
        yield interval_sentence(self.columns, options)

    __str__ = Result.__repr__
