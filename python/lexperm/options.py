"""The options of a test, with their defaults and their checks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, TypedDict, get_args

Unit = Literal["page", "document"]
Statistic = Literal["mean_difference", "g2", "rank", "presence"]
Alternative = Literal["two-sided", "greater", "less"]
Method = Literal["auto", "exact", "sample", "t", "welch", "asymptotic"]
Correction = Literal["holm", "bonferroni", "bh", "by", "westfall-young", "none"]
Measure = Literal[
    "log_likelihood", "chi2", "pct_diff", "bic", "ell", "relative_risk", "odds_ratio",
    "simple_maths", "lrc", "dp", "p_interval",
]  # fmt: skip

CHOICES: dict[str, tuple[str, ...]] = {
    "unit": get_args(Unit),
    "statistic": get_args(Statistic),
    "alternative": get_args(Alternative),
    "method": get_args(Method),
    "correction": get_args(Correction),
}
MEASURES: tuple[str, ...] = get_args(Measure)
RANKINGS = ("p", "g2", "log_ratio", *(name for name in MEASURES if name != "p_interval"))
MOST_DRAWS = 10**12


class CountKeywords(TypedDict, total=False):
    """The keyword arguments that `compare` and `compare_counts` share. See `Options`."""

    unit: Unit
    statistic: Statistic
    alternative: Alternative
    method: Method
    n_resamples: int | Literal["auto"]
    correction: Correction
    match_lengths: bool
    min_count: int
    alpha: float
    measures: Sequence[Measure]
    rank_by: str
    seed: int
    threads: int | None


class CorpusKeywords(CountKeywords, total=False):
    """The keyword arguments of `compare`. See `Options`."""

    page_size: int
    ngram: int
    strata: str | None
    cluster: str | None


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to compare. Every analysis checks its options by building one of these."""

    unit: Unit = "page"
    """What is shuffled."""
    page_size: int = 250
    """The tokens on a page."""
    ngram: int = 1
    """The words in a phrase."""
    strata: str | None = None
    """A metadata column. Units are shuffled only among those with the same value."""
    cluster: str | None = None
    """A metadata column. Documents with the same value move together."""
    statistic: Statistic = "mean_difference"
    alternative: Alternative = "two-sided"
    """With "greater", words are tested for being more frequent in the target."""
    method: Method = "auto"
    """With "auto", p is exact wherever that is affordable and sampled elsewhere."""
    n_resamples: int | Literal["auto"] = "auto"
    """With "auto", 100,000 shuffles, then more for the words that have almost no hits."""
    correction: Correction = "holm"
    match_lengths: bool = True
    """Whether to cut documents to matching lengths when one group's are longer."""
    min_count: int = 2
    """The fewest tokens, in both corpora together, of a word that is tested."""
    alpha: float = 0.05
    measures: Sequence[Measure] = ()
    """Further columns for the table."""
    rank_by: str = "p"
    seed: int = 0
    threads: int | None = None
    """By default, one for each core."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            check_choice(name, getattr(self, name), choices)
        check_choice("rank_by", self.rank_by, RANKINGS)
        measures = (self.measures,) if isinstance(self.measures, str) else tuple(self.measures)
        for measure in measures:
            check_choice("measures", measure, MEASURES)
        object.__setattr__(self, "measures", measures)

        ranges = {"page_size": (1, 2**32 - 1), "ngram": (1, 100)}
        ranges |= {"min_count": (0, 2**63), "seed": (0, 2**64 - 1)}
        if self.threads is not None:
            ranges["threads"] = (1, 1024)
        if self.n_resamples != "auto":
            ranges["n_resamples"] = (1, MOST_DRAWS)
        for name, (least, most) in ranges.items():
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least, most))
        check_share("alpha", self.alpha)
        if self.match_lengths not in (True, False):
            raise ValueError(f"match_lengths must be True or False, not {self.match_lengths!r}")
        if self.correction == "westfall-young" and not self.is_permutation:
            raise ValueError(f"the Westfall-Young correction cannot follow method={self.method!r}")

    @property
    def sides(self) -> int:
        """The number of tails that p covers."""
        return 2 if self.alternative == "two-sided" else 1

    @property
    def is_permutation(self) -> bool:
        """Whether p comes from shuffles and not from an approximation."""
        return self.method in ("auto", "exact", "sample")


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    """Raise a ValueError that lists the choices, unless `value` is one."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_share(name: str, value: object) -> None:
    """Raise a ValueError unless `value` is strictly between 0 and 1."""
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise ValueError(f"{name} must be between 0 and 1, not {value!r}")


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """`value` as an int, or a ValueError that gives the range."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)
