"""What a comparison of two corpora and one of several groups share: which words lead, and why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import plural
from lexperm.results import phrases
from lexperm.results.cells import is_bound
from lexperm.results.lengths import guarding
from lexperm.results.words import WordResult
from lexperm.stats.corrections import divisor


class Tier(IntEnum):
    """How far a word's difference can be trusted."""

    LEADING = 0
    """Confirmed, or significant where nothing can be confirmed."""
    BY_PAGE_ONLY = 1
    NOT_SIGNIFICANT = 2


@dataclass(frozen=True, eq=False, repr=False)
class Keywords(WordResult):
    """Words that were tested between sides, and where they were tested by page, by document too."""

    @cached_property
    def has_p_documents(self) -> bool:
        """Whether whole documents were shuffled as a check on another test."""
        is_missing = np.isnan(self.columns.get("p_documents", np.nan)).all()
        return bool(self.check_facts) and not is_missing

    @cached_property
    def can_confirm(self) -> bool:
        """Whether the documents are enough for a word to pass the correction."""
        options = self.options
        return self.has_p_documents and (
            bool(self.columns["confirmed"].any())
            or any(
                facts.design.smallest_p(options.sides) * divisor(options.correction, facts.rivals)
                <= options.alpha
                for facts in self.check_facts
                if facts.design
            )
        )

    @property
    def fails_by_document(self) -> NDArray[np.bool_]:
        """Which rows are significant by page, but are not confirmed though they could have been."""
        if not self.can_confirm:
            return np.zeros(len(self), bool)
        return np.asarray(self.is_significant & ~self.columns["confirmed"])

    @cached_property
    def tiers(self) -> NDArray[np.intp]:
        """Each row's `Tier`."""
        return np.where(self.is_significant, self.fails_by_document, Tier.NOT_SIGNIFICANT)

    @property
    def first_test(self) -> str:
        """What the documents check, after "by"."""
        return "the χ² test" if self.options.method == "asymptotic" else "page"

    @property
    def main_columns(self) -> list[str]:
        shown = {"p_documents_adjusted", "confirmed"} if self.can_confirm else {"p_documents"}
        hidden = {"direction", "p_documents", "p_documents_adjusted", "confirmed"}
        hidden -= shown if self.has_p_documents else set()
        if np.isnan(self.columns.get("log_ratio_low", np.nan)).all():
            hidden |= {"log_ratio_low", "log_ratio_high"}
        return [name for name in super().main_columns if name not in hidden]

    def for_people(self) -> Self:
        if not self.can_confirm:
            return self
        order = np.argsort(self.tiers, kind="stable")
        return replace(self, columns={name: cells[order] for name, cells in self.columns.items()})

    def state_findings(self, what: str, shares: str) -> list[str]:
        """The findings, given what the leading words do and how they fall to the sides."""
        options, (leading, by_page, _) = self.options, np.bincount(self.tiers, minlength=3)
        noun, first = self.noun, self.first_test
        level = f"at {options.alpha:g} with {phrases.CORRECTIONS[options.correction].name}"
        found = (
            f"{plural(leading, noun)} {'differs' if leading == 1 else 'differ'} {what}: {shares}."
        )
        if not self.can_confirm:
            found = f"{found} This is significant {level}."
            none = f"No {noun} differs significantly {what}, {level}."
            return [found if leading else none, *self._on_too_few_documents()]
        both = f"significant {level} both by {first} and from document to document"
        found = f"{found} {'It is' if leading == 1 else 'They are'} confirmed, that is, {both}."
        findings = [
            found if leading else f"No {noun} is confirmed to differ {what}: none is {both}."
        ]
        if by_page:
            findings.append(
                f"{plural(by_page, f'other {noun}' if leading else noun)} "
                f"{'is' if by_page == 1 else 'are'} significant by {first} only. Such a {noun} "
                "differs between these bodies of text, but a few documents may be the cause."
            )
        return findings

    def _on_too_few_documents(self) -> list[str]:
        if not self.check_facts or "confirmed" not in self.columns:
            return []
        return [
            f"The documents are too few to confirm any {self.noun}, so these results are by "
            f"{self.first_test} alone, and a single document may be the cause of a difference."
        ]

    def lists(self, name: str, rows: NDArray[np.intp], top: int, more: str) -> dict[Tier, str]:
        """For each tier, a table of the first of these rows, which all favour one side."""
        titles = {
            Tier.LEADING: f"{more.capitalize()} frequent in {name}",
            Tier.BY_PAGE_ONLY: f"By {self.first_test} only, {more} frequent in {name}",
            Tier.NOT_SIGNIFICANT: f"Not significant, but {more} frequent in {name}",
        }
        has_findings = self.tiers[rows].min(initial=Tier.NOT_SIGNIFICANT) < Tier.NOT_SIGNIFICANT
        # Someone who names a feature wants to see it, whatever became of it.
        if has_findings and not self.options.features:
            del titles[Tier.NOT_SIGNIFICANT]
        return {
            tier: self.leaders(title, rows[self.tiers[rows] == tier][:top], self._headings)
            for tier, title in titles.items()
        }

    @cached_property
    def _headings(self) -> dict[str, str]:
        sides = ("group", "rest") if "group" in self.columns else ("target", "reference")
        headings = dict(zip(("count_target", "count_reference"), sides, strict=True))
        headings |= {"log_ratio": "log ratio", "g2": "G²", "p": "p", "p_adjusted": "adjusted"}
        if self.can_confirm:
            headings["p_documents_adjusted"] = "by document"
        if (rank_by := self.options.rank_by) in self.columns:
            headings.setdefault(rank_by, rank_by)
        return headings

    def legend(self) -> list[str]:
        lines = []
        if self.can_confirm:
            lines.append(
                f"“Adjusted” is p by {self.first_test} after the correction for testing many "
                f"{self.noun}s, and “by document” is the same when whole documents are shuffled."
            )
        return [*lines, *self.bounds()]

    def bounds(self) -> list[str]:
        """What the sign before a p means, if any has it."""
        lines = []
        shown = self.columns.keys() & {"p", "p_adjusted", "p_documents_adjusted"}
        if any(is_bound(self.columns, name, slice(None)).any() for name in shown):
            lines.append(
                "≤ marks a p that may be far smaller, because none of the random shuffles gave so "
                "large a difference."
            )
        return lines

    def check_sentences(self) -> Iterator[str]:
        """The part of the methods paragraph on the check by document."""
        if not self.has_p_documents:
            return
        facts = max(self.check_facts, key=lambda facts: facts.most_draws)
        yield phrases.check_by_document(facts, self.options, f"each {self.noun} also got a p")
        yield phrases.grading(self.check_facts, self.options)
        yield guarding(self.check_facts, "this check")
        if self.can_confirm:
            yield (
                f"A {self.noun} counted as confirmed if it was significant in both tests, after "
                "the correction in each, for the same side."
            )
