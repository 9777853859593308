"""The result of comparing two corpora word by word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import plural
from lexperm.analyses.concordance import Concordance, Selection, Sort
from lexperm.analyses.keywords.keywords import Keywords, Tier
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import Index
from lexperm.corpora.sources import ROLES, distinct_names
from lexperm.counting.counts import Side
from lexperm.results import phrases
from lexperm.results.citations import Citations
from lexperm.text.tokenizer import Tokenizer

_TAILS = {
    "two-sided": "two-sided",
    "greater": "one-sided (more frequent in the target)",
    "less": "one-sided (less frequent in the target)",
}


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

    figures: ClassVar = {
        "keywords": "The leading words of each side. A dot further from 0 is a larger difference.",
        "volcano": "All words, by the size of their difference and the evidence for it. Chance "
        "explains the higher dots less easily.",
    }

    @property
    def sources(self) -> Sequence[object]:
        return self._sources

    @property
    def names(self) -> list[str]:
        """What to call the target and the reference."""
        return distinct_names([self.target.name, self.reference.name])

    def rows_of(self, role: str) -> NDArray[np.intp]:
        """The rows that favour the "target" or the "reference", if that side was tested."""
        is_tested = role != {"greater": "reference", "less": "target"}.get(self.options.alternative)
        return np.flatnonzero((self.columns["direction"] == role) & is_tested)

    def leading_rows(self, role: str, top: int) -> NDArray[np.intp]:
        """The first of those: confirmed words, then those significant by page, then the rest."""
        rows = self.rows_of(role)
        return rows[np.argsort(self.tiers[rows], kind="stable")[:top]]

    def concordance(
        self,
        word: str | int,
        *,
        width: int = Selection.width,
        sort: Sort = Selection.sort,
        sample: int | None = None,
        seed: int = Selection.seed,
    ) -> Concordance:
        """The lines of a word, or of the row with this number. See `lexperm.concordance`."""
        return Concordance.of(self, word, width=width, sort=sort, sample=sample, seed=seed)

    def indexes(self) -> list[Index]:
        named = zip(self.corpora or (), self.names, strict=False)
        sentences, marks = self.options.cross_sentences, self.options.cross_punctuation
        return [Index(corpus, name, sentences, cross_punctuation=marks) for corpus, name in named]

    def leading(self, top: int) -> NDArray[np.intp]:
        return np.concatenate([self.leading_rows(role, top) for role in ROLES])

    def standings(self) -> tuple[NDArray[np.integer], list[tuple[str, str]]]:
        is_target = self.columns["direction"] == "target"
        target, reference = (f"Significant, more in {name}" for name in self.names)
        choices = [("All", "01234"), ("Significant", "1234"), (target, "13"), (reference, "24")]
        if self.can_confirm:
            choices[1:1] = [("Confirmed", "12"), (f"Significant by {self.first_test} only", "34")]
        return self.is_significant * (2 - is_target + 2 * self.fails_by_document), choices

    @property
    def title(self) -> str:
        return "Keywords: " + " against ".join(self.names)

    def description(self) -> list[str]:
        null = phrases.on_null(self.options, self.unit)
        return [*map(self._describe_side, ROLES), self.describe_test(), null]

    def _describe_side(self, role: str) -> str:
        side: Side = getattr(self, role)
        text = (
            f"{role.capitalize()}: {side.name and side.name + ', '}{plural(side.tokens, 'token')}"
        )
        if side.documents is not None:
            text += f" in {plural(side.documents, 'document')}"
        if side.units is None or (self.unit == "document" and side.units == side.documents):
            return f"{text}."
        if side.documents is None or self.unit != "page":
            return f"{text}; {plural(side.units, self.unit)} tested."
        page_size = self.options.page_size
        text += f"; {plural(side.units, 'page')} of {page_size:,}"
        left = side.tokens - side.units * page_size
        return (
            f"{text}, with {plural(left, 'token')} left out of the shuffle." if left else f"{text}."
        )

    def describe_test(self) -> str:
        options = self.options
        tails = _TAILS[options.alternative]
        words = plural(len(self), self.noun)
        words += f" with at least {plural(options.min_count, 'token')}"
        if options.method == "asymptotic":
            return f"Test: {phrases.APPROXIMATIONS[options.method]}, {tails}, for {words}."
        test = phrases.APPROXIMATIONS.get(options.method, "permutation test")
        text = f"Test: {test} of {phrases.statistic(options, self.unit)}, {tails}, for {words}."
        if not options.is_permutation:
            return text
        sampled, shuffles = phrases.sampling(self.columns)
        is_guarded = np.any(self.columns.get("guarded", False))
        if not sampled:
            return f"{text} Every {'permutation ' * int(is_guarded)}p is exact."
        exact = f"exact for {len(self) - sampled:,} and " if sampled < len(self) else ""
        p = "The permutation p" if is_guarded else "p"
        drawn = f"{shuffles} shuffles, seed {options.seed}"
        return f"{text} {p} is {exact}sampled for {sampled:,} ({drawn})."

    def findings(self) -> list[str]:
        directions = self.columns["direction"][self.tiers == Tier.LEADING]
        target, reference = (f"{(directions == role).sum():,}" for role in ROLES)
        first, second = self.names
        shares = f"{target} more frequent in {first}, and {reference} in {second}"
        return self.state_findings(self.contrast, shares)

    @property
    def contrast(self) -> str:
        """Where the words differ."""
        return "between " + " and ".join(self.names)

    def printed_tables(self, top: int) -> list[str]:
        sides = zip(ROLES, self.names, strict=True)
        blocks = [self.lists(name, self.rows_of(role), top, "more") for role, name in sides]
        lists = (side.get(tier, "") for tier in Tier for side in blocks)
        return [*lists, self.make_up(self.leading(top))]

    def guide(self) -> list[str]:
        target, reference = self.names
        star = f"A word with * is significant by {self.first_test} only."
        return [
            f"Target and Reference are the counts in {target} and {reference}. A Log Ratio of 1 is "
            f"twice the rate in {target}, and -1 twice the rate in {reference}.",
            *self.bounds(),
            *[star] * bool(self.fails_by_document.any()),
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        yield phrases.compared(self.target, self.reference)
        yield phrases.tokenization(self.corpora[0].tokenizer if self.corpora else self.tokenizer)
        yield self.describe_units()
        yield from self.test_sentences(cite, len(self), self.unit)
        yield from self.check_sentences()
        if self.corpora and (self.has_p_documents or self.unit == "document"):
            yield phrases.copies(self.corpora, self.options)
        yield phrases.effect_sizes(self.columns, cite)

    def describe_units(self) -> str:
        target, reference, size = self.target, self.reference, self.options.page_size
        if target.units is None or reference.units is None:
            return ""
        numbers = f"{target.units:,} against {reference.units:,}"
        if self.unit != "page" or target.documents is None:
            kind = "row of the matrix of counts" if self.unit == "unit" else self.unit
            return f"The unit of analysis was the {kind} ({numbers})."
        within = " within each stratum" if self.options.held_fixed else ""
        left = target.tokens + reference.tokens - (target.units + reference.units) * size
        return (
            f"Each corpus's documents were joined{within} and cut into pages of {size:,} tokens "
            f"({numbers}), which left {plural(left, 'token')} on incomplete pages out of the test."
        )
