"""The measures of richness, and the options of their test. This module imports nothing heavy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lexperm._base.checks import check_choice, whole_number
from lexperm._base.wording import plural
from lexperm.counting.options import ColumnNames, Unit
from lexperm.stats import rules
from lexperm.stats.options import Alternative, FromArguments, Method, Options, Resamples

RichnessMeasure = str | Callable[[list[str]], float | None]
_LONGEST_SCRAP = 50


@dataclass(frozen=True)
class Formula:
    """A measure whose numerator the core counts, in whole numbers if it can."""

    title: str
    description: str
    denominator: Callable[[Any, int], Any] = lambda tokens, window: tokens
    undefined: str = ""
    """The units that have no score."""
    falls_with_length: bool = False


RICHNESS = {
    "ttr": Formula("type-token ratio", "the type-token ratio", falls_with_length=True),
    "hapax": Formula(
        "share of hapaxes", "the share of tokens whose word occurs once", falls_with_length=True
    ),
    "yule_k": Formula(
        "Yule's K",
        "Yule's K (higher is more repetitive)",
        lambda tokens, _: (tokens > 1) * tokens**2 / 10_000,
        "of one token",
    ),
    "mattr": Formula(
        "MATTR",
        "the moving-average type-token ratio over {window:,} tokens",
        lambda tokens, window: window * (tokens - window + 1),
        "shorter than the window of {window:,} tokens",
    ),
    "mtld": Formula(
        "MTLD",
        "the measure of textual lexical diversity (MTLD)",
        lambda tokens, _: tokens**0,
        "without a repeated word",
    ),
}


@dataclass(frozen=True, kw_only=True)
class RichnessOptions(FromArguments):
    """How to measure and test richness, as `richness` explains."""

    measure: RichnessMeasure = "ttr"
    window: int = 50
    unit: Unit = Options.unit
    page_size: int = Options.page_size
    strata: ColumnNames = None
    controls: ColumnNames = None
    cluster: str | None = None
    keep_copies: bool = False
    alternative: Alternative = Options.alternative
    method: Method = Options.method
    n_resamples: Resamples = Options.n_resamples
    alpha: float = Options.alpha
    seed: int = Options.seed
    threads: int | None = None

    def __post_init__(self) -> None:
        if not callable(self.measure):
            check_choice("measure", self.measure, list(RICHNESS))
        object.__setattr__(self, "window", whole_number("window", self.window, 1, 2**32 - 1))
        rules.check_for_means(self.method)
        for name in vars(self.test).keys() & vars(self).keys():
            object.__setattr__(self, name, getattr(self.test, name))
        if self.measure != "mattr" and self.window != RichnessOptions.window:
            raise ValueError("window is for measure='mattr' only")

    @cached_property
    def test(self) -> Options:
        """The settings of the test itself."""
        return Options.of(vars(self))

    @property
    def name(self) -> str:
        """The name of the measure, or of the user's function."""
        if isinstance(self.measure, str):
            return self.measure
        return str(getattr(self.measure, "__name__", type(self.measure).__name__))

    @property
    def formula(self) -> Formula:
        if isinstance(self.measure, str):
            return RICHNESS[self.measure]
        undefined = "for which the function gave no finite number"
        return Formula(self.name, "{name}", lambda tokens, _: tokens**0, undefined)

    @property
    def described(self) -> str:
        """What is measured, and on what."""
        name = self.formula.description.format(window=self.window, name=self.name)
        page = f"page of {plural(self.page_size, 'token')}"
        where = f"on each {page}" if self.unit == "page" else f"as each document's mean per {page}"
        return f"{name}, {where}"

    def fitted(self, sides: Sequence[Sequence[int]]) -> RichnessOptions:
        """These options with pages that are short enough for documents of these lengths.

        A few scraps are left out so as not to shorten every page, unless a side has nothing else.
        """
        if self.unit == "page" or self.formula.falls_with_length:
            return self
        least = self.window if self.measure == "mattr" else 1 if callable(self.measure) else 2
        if not (usable := sorted(length for side in sides for length in side if length >= least)):
            return replace(self, page_size=min(least, self.page_size))
        scrap = min(_LONGEST_SCRAP, usable[len(usable) // 10])
        if min(map(max, sides)) < scrap:
            scrap = least
        shortest = next(length for length in usable if length >= scrap)
        return replace(self, page_size=min(shortest, self.page_size))
