"""Options, with their defaults and their checks. This module imports nothing heavy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypedDict, get_args

from lexperm._base.checks import check_choice, check_flag, check_share, check_threads, whole_number

Unit = Literal["page", "document"]
Statistic = Literal["mean_difference", "g2", "rank", "presence"]
Alternative = Literal["two-sided", "greater", "less"]
Method = Literal["auto", "exact", "sample", "t", "welch", "asymptotic"]
Correction = Literal["holm", "bonferroni", "bh", "by", "westfall-young", "none"]
Measure = Literal[
    "log_likelihood", "chi2", "pct_diff", "bic", "ell", "relative_risk", "odds_ratio",
    "simple_maths", "lrc", "dp", "p_interval",
]  # fmt: skip
RichnessName = Literal["ttr", "hapax", "yule_k", "mattr", "mtld"]
RichnessMeasure = RichnessName | Callable[[list[str]], float | None]

CHOICES: dict[str, tuple[str, ...]] = {
    "unit": get_args(Unit),
    "statistic": get_args(Statistic),
    "alternative": get_args(Alternative),
    "method": get_args(Method),
    "correction": get_args(Correction),
}
MEASURES: tuple[str, ...] = get_args(Measure)
RANKINGS = ("p", "g2", "log_ratio", *(name for name in MEASURES if name != "p_interval"))
RICHNESS: tuple[str, ...] = get_args(RichnessName)
PAGE_SIZES = (100, 250, 1_000, 10_000)
MOST_DRAWS = 10**12


class _TestKeywords(TypedDict, total=False):
    alternative: Alternative
    method: Method
    n_resamples: int | Literal["auto"]
    alpha: float
    seed: int
    threads: int | None


class _WordKeywords(_TestKeywords, total=False):
    statistic: Statistic
    correction: Correction
    match_lengths: bool
    min_count: int


class CountKeywords(_WordKeywords, total=False):
    """The keyword arguments that `compare` and `compare_counts` share. See `Options`."""

    unit: Unit
    measures: Sequence[Measure]
    rank_by: str


class SensitivityKeywords(_WordKeywords, total=False):
    """The keyword arguments that `sensitivity` shares with `compare`. See `Options`."""

    ngram: int
    cross_sentences: bool
    strata: str | None


class CorpusKeywords(CountKeywords, SensitivityKeywords, total=False):
    """The keyword arguments of `compare`. See `Options`."""

    page_size: int
    cluster: str | None


class RichnessKeywords(_TestKeywords, total=False):
    """The keyword arguments of `richness`. See `RichnessOptions`."""

    measure: RichnessMeasure
    window: int
    unit: Unit
    page_size: int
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
    cross_sentences: bool = False
    """Whether a phrase may run on into the next sentence."""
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
    """Whether to cut documents to matching lengths when the groups' lengths differ."""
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
        measures = (
            (self.measures,) if isinstance(self.measures, str) else tuple(self.measures or ())
        )
        for measure in measures:
            check_choice("measures", measure, MEASURES)
        object.__setattr__(self, "measures", measures)

        ranges = {"page_size": (1, 2**32 - 1), "ngram": (1, 100)}
        ranges |= {"min_count": (0, 2**63), "seed": (0, 2**64 - 1)}
        if self.n_resamples != "auto":
            ranges["n_resamples"] = (1, MOST_DRAWS)
        for name, (least, most) in ranges.items():
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least, most))
        object.__setattr__(self, "threads", check_threads(self.threads))
        check_share("alpha", self.alpha)
        check_flag("match_lengths", self.match_lengths)
        check_flag("cross_sentences", self.cross_sentences)
        if self.cross_sentences and self.ngram == 1:
            raise ValueError("cross_sentences is for phrases, so it needs an ngram of 2 or more")
        if self.correction == "westfall-young" and not self.is_permutation:
            raise ValueError(f"the Westfall-Young correction cannot follow method={self.method!r}")

    @property
    def sides(self) -> int:
        """The number of tails that p covers."""
        return 2 if self.alternative == "two-sided" else 1

    @property
    def tails(self) -> str:
        """`sides` in a word."""
        return "two-sided" if self.sides == 2 else "one-sided"

    @property
    def is_permutation(self) -> bool:
        """Whether p comes from shuffles and not from an approximation."""
        return self.method in ("auto", "exact", "sample")


@dataclass(frozen=True, kw_only=True)
class RichnessOptions:
    """How to measure and test richness. Fields without a comment are those of `Options`."""

    measure: RichnessMeasure = "ttr"
    """A name, or a function from a unit's tokens to a number, or to None where it has none."""
    window: int = 50
    """The tokens in a window of MATTR."""
    unit: Unit = Options.unit
    page_size: int = Options.page_size
    strata: str | None = None
    cluster: str | None = None
    alternative: Alternative = Options.alternative
    method: Method = Options.method
    n_resamples: int | Literal["auto"] = Options.n_resamples
    alpha: float = Options.alpha
    seed: int = Options.seed
    threads: int | None = None

    def __post_init__(self) -> None:
        if not callable(self.measure):
            check_choice("measure", self.measure, RICHNESS)
        object.__setattr__(self, "window", whole_number("window", self.window, 1, 2**32 - 1))
        for name in _SHARED_WITH_RICHNESS:
            object.__setattr__(self, name, getattr(self.test, name))
        check_tests_means(self.method)
        if self.measure != "mattr" and self.window != RichnessOptions.window:
            raise ValueError("window is for measure='mattr' only")
        if not self.has_pages and self.page_size != Options.page_size:
            raise ValueError(f"page_size has no effect on {self.name} of whole documents")

    @classmethod
    def like(cls, options: Options, measure: RichnessMeasure) -> RichnessOptions:
        """The test of a measure that matches a test of words."""
        return cls(measure=measure, **{key: getattr(options, key) for key in _SHARED_WITH_RICHNESS})

    @cached_property
    def test(self) -> Options:
        """The settings of the test itself."""
        return Options(**{name: getattr(self, name) for name in _SHARED_WITH_RICHNESS})

    @property
    def name(self) -> str:
        """The name of the measure, or of the user's function."""
        if isinstance(self.measure, str):
            return self.measure
        return str(getattr(self.measure, "__name__", type(self.measure).__name__))

    @property
    def has_pages(self) -> bool:
        """Whether pages are scored. Measures that fall with length need them in documents too."""
        return self.unit == "page" or self.measure in ("ttr", "hapax")


_SHARED_WITH_RICHNESS = sorted(RichnessKeywords.__optional_keys__ - {"measure", "window"})


def check_tests_means(method: Method) -> None:
    """Raise a ValueError for the method that cannot test a difference in means."""
    if method == "asymptotic":
        raise ValueError(
            "method='asymptotic' is the χ² test of word counts; method='t' tests means"
        )
