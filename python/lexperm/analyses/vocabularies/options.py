"""The options of the tests of whole vocabularies. This module imports nothing heavy."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from lexperm._base.checks import check_choice, whole_number
from lexperm.counting.options import ColumnNames
from lexperm.stats.options import Alternative, FromArguments, Options, Resamples

Shuffling = Literal["auto", "exact", "sample"]
PairCorrection = Literal["holm-tarone", "holm", "bonferroni", "bh", "by", "none"]
Counted = Literal["types", "hapaxes"]
Per = Literal["tokens", "matches"]


@dataclass(frozen=True, kw_only=True)
class StretchOptions(FromArguments):
    """How to cut documents to one length, and how to shuffle them."""

    stretch: int | None = None
    strata: ColumnNames = None
    controls: ColumnNames = None
    cluster: str | None = None
    keep_copies: bool = False
    method: Shuffling = "auto"
    n_resamples: Resamples = Options.n_resamples
    alpha: float = Options.alpha
    seed: int = Options.seed
    threads: int | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, get_args(Shuffling))
        if self.stretch is not None:
            object.__setattr__(self, "stretch", whole_number("stretch", self.stretch, 1, 2**32 - 1))
        for name in vars(self.test).keys() & vars(self).keys():
            object.__setattr__(self, name, getattr(self.test, name))

    @cached_property
    def test(self) -> Options:
        """The settings of the test itself. By default only a large value is evidence."""
        return Options.of({"alternative": "greater"} | vars(self), unit="document")


@dataclass(frozen=True, kw_only=True)
class DistanceOptions(StretchOptions):
    """As `distance` explains."""

    correction: PairCorrection = "holm-tarone"

    def __post_init__(self) -> None:
        check_choice("correction", self.correction, get_args(PairCorrection))
        super().__post_init__()


@dataclass(frozen=True, kw_only=True)
class ProductivityOptions(StretchOptions):
    """As `productivity` explains."""

    measure: Counted = "types"
    per: Per = "tokens"
    alternative: Alternative = Options.alternative

    def __post_init__(self) -> None:
        check_choice("measure", self.measure, get_args(Counted))
        check_choice("per", self.per, get_args(Per))
        super().__post_init__()
