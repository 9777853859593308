"""The result of comparing two corpora word by word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import listing, plural
from lexperm.analyses.keywords.keywords import Keywords, Tier
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import ROLES
from lexperm.counting.counts import Side
from lexperm.results import in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Block, Rows
from lexperm.text.tokenizer import Tokenizer

_FEW = 12
"""So many rows all fit into the first figure."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Keywords):
    """A row for each word, with the strongest evidence first."""

    target: Side
    reference: Side
    unit: str
    """The noun for a row of counts: "page", "document", or "unit" where that is not known."""
    notes: tuple[str, ...]
    """Sentences on what was left out or changed, and on what the test cannot show."""
    corpora: tuple[Corpus, Corpus] | None = None
    """The target and the reference, where they are in memory."""
    tokenizer: Tokenizer | None = None
    """What made the tokens of corpora that are not in memory."""
    _sources: Sequence[object] = field(default=(), kw_only=True)

    @property
    def figures(self) -> dict[str, str]:  # type: ignore[override]
        nouns = f"{self.noun}s"
        captions = {
            "keywords": f"The leading {nouns} of each side. A dot further from 0 is a larger "
            "difference.",
            "volcano": f"All {nouns}, by the size of their difference and the evidence for it. "
            "Chance explains the higher dots less easily.",
        }
        return captions if len(self) > _FEW else {"keywords": captions["keywords"]}

    @property
    def sources(self) -> Sequence[object]:
        return self._sources

    @property
    def own_names(self) -> list[str]:
        return [self.target.name, self.reference.name]

    @property
    def made_by(self) -> Tokenizer | None:
        return self.corpora[0].tokenizer if self.corpora else self.tokenizer

    @property
    def shuffled(self) -> str:
        return "row" if self.unit == "unit" else self.unit

    def rows_of(self, role: str) -> NDArray[np.intp]:
        """The rows that favour the "target" or the "reference", if that side was tested."""
        is_tested = role != {"greater": "reference", "less": "target"}.get(self.options.alternative)
        return np.flatnonzero(self._favours[role] & is_tested)

    @cached_property
    def _favours(self) -> dict[str, NDArray[np.bool_]]:
        """For each side, which rows favour it. Comparing a million strings is worth doing once."""
        return {role: self.columns["direction"] == role for role in ROLES}

    def leading_rows(self, role: str, top: int) -> NDArray[np.intp]:
        """The first of those: confirmed words, then those significant by page, then the rest."""
        rows = self.rows_of(role)
        return rows[np.argsort(self.tiers[rows], kind="stable")[:top]]

    def leading(self, top: int) -> NDArray[np.intp]:
        return np.concatenate([self.leading_rows(role, top) for role in ROLES])

    @property
    def title(self) -> str:
        return f"{self.heading} in {listing(self.names)}"

    def description(self) -> list[str]:
        return [
            *in_brief.pair(self.names, self.target, self.reference),
            *self.on_phrases(),
            self.on_test(in_brief.joined(f"Test: {self.describe_test()}", self._on_units())),
            in_brief.null(self.options, self.shuffled),
        ]

    def _on_units(self) -> str:
        """How many pages or documents were in the test, unless that is plain."""
        sides = self.target, self.reference
        if any(side.units is None for side in sides) or (
            self.unit == "document" and all(side.units == side.documents for side in sides)
        ):
            return ""
        numbers = f"There were {sides[0].units:,} against {sides[1].units:,} {self.shuffled}s"
        if not (left := self._left_out):
            return f"{numbers}."
        return f"{numbers}, which left out {plural(left, 'token')} on incomplete pages."

    @property
    def _left_out(self) -> int:
        """The tokens that no page holds."""
        if self.unit != "page" or self.target.documents is None:
            return 0
        sides, size = (self.target, self.reference), self.options.page_size
        return sum(side.tokens - (side.units or 0) * size for side in sides)

    def findings(self) -> list[str]:
        directions = self.columns["direction"][self.tiers == Tier.LEADING]
        shares = {
            f"in {name}": int((directions == role).sum()) for role, name in self.parts.items()
        }
        first, *others = self.state_findings(
            self.contrast, in_brief.shares(shares, "more frequent")
        )
        return [in_brief.joined(first, in_brief.one_sided(self.options, self.names)), *others]

    @property
    def contrast(self) -> str:
        """Where the words differ."""
        return "between " + " and ".join(self.names)

    def blocks(self) -> list[Block]:
        tested, others = dict[str, Rows](), dict[str, Rows]()
        for role, name in self.parts.items():
            sides = tested if self.rows_of(role).size else others
            sides[f"more frequent in {name}"] = np.flatnonzero(self._favours[role])
        target, reference = self._favours.values()
        others["equally frequent"] = np.flatnonzero(~(target | reference))
        return self.tiered(tested, others)

    @property
    def meanings(self) -> dict[str, str]:
        found = super().meanings
        if self.target.documents and self.reference.documents:
            of = f"of {self.target.documents:,} in {self.names[0]} and {self.reference.documents:,}"
            found["range"] = f"{found['range'].removesuffix('.')}, out {of} in {self.names[1]}."
        return found

    def sentences(self, cite: Citations) -> Iterator[str]:
        yield phrases.compared(*self.labelled([self.target, self.reference]))
        yield phrases.tokenization(self.made_by)
        yield self.describe_units()
        yield from self.test_sentences(cite, len(self), self.shuffled)
        yield from self.check_sentences()
        if self.corpora and (self.has_p_documents or self.unit == "document"):
            yield phrases.copies(self.corpora, self.options)
        yield phrases.effect_sizes(self.columns, cite)

    def _on_clusters(self) -> str:
        design = self.facts[0].design if self.options.cluster else None
        if design is None:
            return ""
        sides = int(design.is_target.sum()), int((~design.is_target).sum())
        return (
            f", and those of one {self.options.cluster} were shuffled together ({sides[0]:,} "
            f"against {plural(sides[1], 'cluster')})"
        )

    def describe_units(self) -> str:
        target, reference, size = self.target, self.reference, self.options.page_size
        if target.units is None or reference.units is None:
            return ""
        numbers = f"{target.units:,} against {reference.units:,}"
        if self.unit != "page" or target.documents is None:
            kind = "row of the matrix of counts" if self.unit == "unit" else self.unit
            return f"The unit of analysis was the {kind} ({numbers}){self._on_clusters()}."
        within = " within each stratum" if self.options.held_fixed else ""
        return (
            f"Each corpus's documents were joined{within} and cut into pages of {size:,} tokens "
            f"({numbers} pages), which left {plural(self._left_out, 'token')} on incomplete pages "
            "out of the test."
        )
