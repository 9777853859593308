"""Options, with their defaults and their checks. This module imports nothing heavy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, get_args

from lexperm._base.checks import check_choice, check_flag, check_share, check_threads, whole_number
from lexperm.counting.options import ColumnNames, Unit, UnitOptions
from lexperm.stats import rules

Statistic = Literal["mean_difference", "g2", "rank", "presence"]
Alternative = Literal["two-sided", "greater", "less"]
Method = Literal["auto", "exact", "sample", "t", "welch", "asymptotic"]
Correction = Literal["holm-tarone", "holm", "bonferroni", "bh", "by", "westfall-young", "none"]
Resamples = int | Literal["auto"]

CHOICES: dict[str, tuple[str, ...]] = {
    "unit": get_args(Unit),
    "statistic": get_args(Statistic),
    "alternative": get_args(Alternative),
    "method": get_args(Method),
    "correction": get_args(Correction),
}
PAGE_SIZES = (100, 250, 1_000, 10_000)
MOST_DRAWS = 10**12
_USUAL_COLUMNS = ("p", "g2", "log_ratio")


class FromArguments:
    """For a dataclass of options that an analysis takes one by one."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @classmethod
    def of(cls, arguments: Mapping[str, Any], **changes: Any) -> Self:
        """The options among a function's arguments, as `locals()` gives them, with any changes."""
        names = arguments.keys() & cls.__dataclass_fields__.keys()
        return cls(**{name: arguments[name] for name in names} | changes)


@dataclass(frozen=True, kw_only=True)
class Options(UnitOptions, FromArguments):
    """How to test, as `compare` explains. Every analysis checks its options by building these."""

    statistic: Statistic = "mean_difference"
    alternative: Alternative = "two-sided"
    method: Method = "auto"
    n_resamples: Resamples = "auto"
    correction: Correction = "holm-tarone"
    match_lengths: bool = True
    min_count: int = 2
    alpha: float = 0.05
    measures: Sequence[str] = ()
    rank_by: str = "p"
    seed: int = 0
    threads: int | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            check_choice(name, getattr(self, name), choices)
        for name in ("strata", "controls"):
            object.__setattr__(self, name, _checked_columns(name, getattr(self, name)))
        if self.features is not None:
            from lexperm.reading.word_lists.dictionaries import Dictionary

            object.__setattr__(self, "features", Dictionary.of(self.features))
        given = self.measures
        object.__setattr__(
            self, "measures", (given,) if isinstance(given, str) else (*(given or ()),)
        )
        if self.measures or self.rank_by not in _USUAL_COLUMNS:
            from lexperm.stats.measures import MEASURES

            rankings = [name for name, measure in MEASURES.items() if measure.strength]
            check_choice("rank_by", self.rank_by, [*_USUAL_COLUMNS, *rankings])
            for measure in self.measures:
                check_choice("measures", measure, list(MEASURES))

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
        check_flag("cross_punctuation", self.cross_punctuation)
        check_flag("keep_copies", self.keep_copies)
        rules.check(self)

    @property
    def wanted_measures(self) -> list[str]:
        """The optional columns: those asked for, and the one to rank by."""
        ranking = [] if self.rank_by in _USUAL_COLUMNS else [self.rank_by]
        return list(dict.fromkeys([*self.measures, *ranking]))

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


def _checked_columns(option: str, given: Any) -> ColumnNames:
    """One spelling for the same columns: None, one name, or a tuple of several."""
    names = list(given) if isinstance(given, list | tuple) else [] if given is None else [given]
    if not all(isinstance(name, str) for name in names):
        raise ValueError(f"{option} takes the names of metadata columns, not {given!r:.60}")
    distinct = tuple(dict.fromkeys(names))
    return distinct[0] if len(distinct) == 1 else distinct or None
