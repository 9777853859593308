"""What a comparison of two corpora and one of several groups share: which words lead, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import plural
from lexperm.analyses.concordance.result import Searchable
from lexperm.corpora.naming import ROLES
from lexperm.results import fields, in_brief, phrases
from lexperm.results.columns import column
from lexperm.results.display import Block, Display, Field, Rows
from lexperm.results.lengths import guarding
from lexperm.results.notes import caveat
from lexperm.stats.corrections import divisor

_LIMITS = "log_ratio_low", "log_ratio_high"


class Tier(IntEnum):
    """How far a word's difference can be trusted."""

    LEADING = 0
    """Confirmed, or significant where nothing can be confirmed."""
    BY_PAGE_ONLY = 1
    NOT_SIGNIFICANT = 2


@dataclass(frozen=True, eq=False, repr=False)
class Keywords(Searchable):
    """Words that were tested between sides, and where they were tested by page, by document too."""

    @cached_property
    def has_p_documents(self) -> bool:
        """Whether whole documents were shuffled as a check on another test."""
        return bool(self.check_facts) and not fields.is_blank(self.columns, "p_documents")

    @property
    def _has_check(self) -> bool:
        """Whether documents were to confirm another test, even if they turned out too few."""
        return bool(self.check_facts) and "confirmed" in self.columns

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
    def heading(self) -> str:
        """Such as "Keywords" or "Key tags"."""
        return "Keywords" if self.noun == "word" else f"Key {self.noun}s"

    def for_people(self) -> Self:
        if not self.can_confirm:
            return self
        order = np.argsort(self.tiers, kind="stable")
        return replace(self, columns={name: cells[order] for name, cells in self.columns.items()})

    def state_findings(self, where: str, shares: str) -> list[str]:
        """The findings, given where words differ and how the leading ones fall to the sides."""
        noun, first, (leading, by_page) = self.noun, self.first_test, self.distinct_words()
        found = f"{plural(leading, noun)} {'differs' if leading == 1 else 'differ'}"
        how = f": {shares}."
        none = in_brief.joined(
            f"No {noun} differs significantly {where}.", caveat(getattr(self, "notes", ()))
        )
        if not self.can_confirm:
            found = f"{found} significantly {where}{how}"
            too_few = (
                f"The documents are too few to confirm any {noun}, so these results are by {first} "
                "alone, and a single document may be the cause of a difference."
            )
            return [found, *[too_few] * self._has_check] if leading else [none]
        if not (
            leading or by_page or (self.columns["p_documents_adjusted"] <= self.options.alpha).any()
        ):
            return [none]
        both = f"significant both by {first} and when whole documents are compared"
        they = "This difference is" if leading == 1 else "These differences are"
        findings = [
            f"{found} {where}{how} {they} confirmed, which means {both}."
            if leading
            else f"No {noun} is confirmed to differ {where}: none is {both}."
        ]
        if by_page:
            findings.append(
                f"{plural(by_page, f'other {noun}' if leading else noun)} {in_brief.are(by_page)} "
                f"significant by {first} only. Such a {noun} differs between these bodies of text, "
                "but a few documents may be the cause, or there may be too few to confirm it."
            )
        return findings

    def distinct_words(self) -> tuple[int, int]:
        """How many words lead, and how many others are significant by page only."""
        words = self.columns["word"]
        leading, by_page = (set(words[self.tiers == tier].tolist()) for tier in list(Tier)[:2])
        return len(leading), len(by_page - leading)

    def describe_test(self, target: str | None = None) -> str:
        """The test in brief, as a sentence. `target` is what a one-sided test looks for more in."""
        options, unit = self.options, self.shuffled
        test = in_brief.test(
            options,
            phrases.statistic(options, unit),
            in_brief.units(options, unit),
            target or self.names[0],
        )
        return f"for {in_brief.frequent(self.words_tested, self.noun, options)}, {test}."

    @property
    def shuffled(self) -> str:
        """The noun for what the test shuffles."""
        return self.options.unit

    @property
    def words_tested(self) -> int:
        return len(self)

    def on_test(self, opening: str) -> str:
        """The summary's paragraph on the test."""
        check = in_brief.CHECKED * self.can_confirm
        if self.has_p_documents and not self.can_confirm:
            check = "Whole documents were shuffled too, but are too few to pass the correction."
        ways = in_brief.p_values(self.columns, self.options)
        return in_brief.joined(opening, ways, check, in_brief.level(self.options, len(self)))

    def tiered(self, sides: Mapping[str, Rows], asides: Mapping[str, Rows]) -> list[Block]:
        """A block for each tier of each side, by a title such as "more frequent in A"."""
        lead = f"Significant by {self.first_test}, and" if self._has_check else "Significantly"
        lead = "Confirmed, and" if self.can_confirm else lead
        by_page = f"Significant by {self.first_test} only, and"
        openings = dict(zip(Tier, (lead, by_page, "Not significant, but"), strict=True))
        # Weaker tiers are shown where there is nothing better, or where two sides leave room.
        usual = Tier.BY_PAGE_ONLY if len(sides) <= 2 else Tier.LEADING
        # Someone who names a feature wants to see it, whatever became of it.
        usual = Tier.NOT_SIGNIFICANT if self.options.features else usual
        blocks, best_of_all = [], self.tiers.min(initial=Tier.NOT_SIGNIFICANT)
        for tier, opening in openings.items():
            for title, rows in (*sides.items(), *asides.items()):
                tiers = self.tiers[rows]
                best = tiers.min(initial=tier) if len(sides) <= 2 else best_of_all
                is_shown = title in sides and tier <= max(usual, best)
                blocks.append(Block(f"{opening} {title}", rows[tiers == tier], not is_shown))
        return blocks

    def tables(self, top: int | None = None) -> list[Display]:
        main, *others = super().tables(top)
        rows = np.concatenate([np.empty(0, np.intp), *(block.rows for block in main.blocks)])
        return [replace(main, remarks=list(self._remarks(rows))), *others]

    def _remarks(self, rows: Rows) -> Iterator[str]:
        """What would puzzle a reader of these rows."""
        target, reference = (self.columns[f"per_million_{role}"][rows] for role in ROLES)
        opposite = np.where(target < reference, *ROLES)
        if ((self.columns["direction"][rows] == opposite) & (target != reference)).any():
            within = f", {phrases.held_fixed(self.options)}" if self.options.held_fixed else ""
            yield (
                "Where the rates point the other way, that is because they pool all tokens, while "
                f"the test compares {self.shuffled}s{within}."
            )
        ends = (self.columns[name][rows] for name in _LIMITS if name in self.columns)
        if any((np.abs(limits) >= column(_LIMITS[0]).endless).any() for limits in ends):
            yield "∞ means that the texts set no limit to the difference on that side."

    def fields(self) -> list[Field]:
        columns, measures = self.columns, self.options.wanted_measures
        found = [self.field("word")]
        for role in self.parts:
            found.append(self.field(f"count_{role}", shown="with room"))
            names = (f"{name}_{role}" for name in ("per_million", "range", "dp"))
            found += [self.field(name) for name in names if name in columns]
        found.append(self.field("log_ratio"))
        if not fields.is_blank(columns, "log_ratio_low"):
            ends = map(self.field, _LIMITS)
            meaning = "Its interval allows for variation between texts, and need not agree with p."
            found.append(fields.interval(*ends, meaning=meaning))
        found.append(
            self.field("g2", shown="always" if self.options.rank_by == "g2" else "with room")
        )
        asked = [*measures, *(["p_low", "p_high"] if "p_interval" in measures else [])]
        return [*found, *(self.field(name) for name in asked if name in columns), *self.p_fields()]

    def field(self, name: str, /, **settings: Any) -> Field:
        field = super().field(name, **settings)
        if name != "log_ratio":
            return field
        target, reference = (self.columns[f"count_{role}"] for role in self.parts)
        why = "which was taken as 0.5, so its size says little"
        return fields.on_zero(field, lambda rows: (target[rows] == 0) | (reference[rows] == 0), why)

    def p_fields(self) -> list[Field]:
        if not self.can_confirm:
            names = ["p_documents"] * self.has_p_documents
            return [*super().p_fields(), *(self.field(own, shown="in the report") for own in names)]
        group = "Adjusted p" if self.is_corrected else "p"
        first = f"By {self.first_test.removeprefix('the ')}"
        return [
            self.field("p", heading="Unadjusted p", shown="in the report"),
            self.field("p_adjusted", heading=first, group=group),
            self.field("p_documents_adjusted", heading="By document", group=group),
            self.field("confirmed", shown="in the report"),
        ]

    @property
    def meanings(self) -> dict[str, str]:
        target, reference = self.parts.values()
        within = phrases.held_fixed(self.options) if "log_ratio_crude" in self.columns else ""
        pooled = within and f" It compares texts {within}, while the rates are overall."
        return super().meanings | {
            "range": f"Range is the number of documents that have the {self.noun}.",
            "g2": "G² is the log-likelihood statistic.",
            "dp": "DP runs from 0, for an even spread over the documents, towards 1.",
            "log_ratio": f"A Log Ratio of 1 means twice the rate in {target}, and -1 twice the "
            f"rate in {reference}.{pooled}",
            "p_documents_adjusted": f"A {self.noun} is confirmed if it is significant both by "
            f"{self.first_test} and by document.",
        }

    def check_sentences(self) -> Iterator[str]:
        """The part of the methods paragraph on the check by document."""
        if not self.has_p_documents:
            return
        facts = max(self.check_facts, key=lambda facts: facts.most_draws)
        yield phrases.check_by_document(facts, self.options, f"we also tested each {self.noun}")
        yield phrases.grading(self.check_facts, self.options, self.noun)
        yield guarding(self.check_facts, "this check")
        if self.can_confirm:
            yield (
                f"A {self.noun} counted as confirmed if it was significant in both tests, after "
                "the correction in each, and both found it more frequent in the same corpus."
            )
