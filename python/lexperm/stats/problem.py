"""Translates a statistic and a design into what the engines add up and compare."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm.counting.matrix import LARGEST_COUNT, Matrix
from lexperm.stats.design import Design
from lexperm.stats.options import Options

Contrast = Literal["sum", "mean_difference", "g2"]
MOST_LISTED = {"auto": 250_000, "exact": 50_000_000}
"""The most arrangements that each method will list one by one."""
_FEW_RATES = 12
"""The units of a word whose every subset the core can weigh, so that its rates need no grades."""
_FEW_RANKS = 64
"""The same for ranks, whose subsets can be counted as long as their sums lie close together."""
_LARGEST_TOTAL = 2**60
_EPSILONS = {2: 2.0**-10, 4: 2.0**-23}
"""The precision of floats that are shorter than the core's, by their bytes."""


@dataclass(frozen=True)
class Words:
    """Columns of a count matrix, and how a count becomes a score."""

    matrix: Matrix
    columns: NDArray[np.uintp]
    scoring: Literal["count", "presence", "rate", "rank", "graded_rate", "graded_rank"]
    sizes: NDArray[np.uint64]
    most_unrounded: int = 0
    """A word in at most so many units keeps its rates or ranks where the others get grades."""


@dataclass(frozen=True)
class Values:
    """One feature with a score for each unit. Sums within `slack` of each other are tied."""

    scores: NDArray[np.uint64]
    slack: int

    @classmethod
    def of(cls, values: NDArray[Any], moved: int) -> Values:
        """Finite numbers, of which two arrangements label at most `moved` differently."""
        if values.dtype.kind == "f":
            epsilon = _EPSILONS.get(values.itemsize, sys.float_info.epsilon)
            return cls(*_core.fixed_point(values.astype(np.float64), epsilon, moved))
        least, most = values.item(values.argmin()), values.item(values.argmax())
        if (most - least) * len(values) >= _LARGEST_TOTAL:
            raise ValueError(
                f"integers from {least:,} to {most:,} are too far apart to be summed exactly; "
                "as floats, they are compared to 15 digits"
            )
        if values.dtype == object:
            return cls((values - least).astype(np.uint64), 0)
        # Unsigned subtraction wraps around to the right difference for integers of any width.
        return cls(values.astype(np.uint64) - np.uint64(least % 2**64), 0)


@dataclass(frozen=True)
class Problem:
    """One test of many features: the input of every engine."""

    features: Words | Values
    design: Design
    statistic: Contrast = "sum"
    """The target's sum of scores, unless shuffles also change the target's weight."""
    weights: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))
    """Each unit's documents for a mean difference, or its tokens for G²."""

    @classmethod
    def of_words(
        cls,
        matrix: Matrix,
        columns: NDArray[np.intp],
        sizes: NDArray[np.uint64],
        design: Design,
        options: Options,
    ) -> Problem:
        """The test of some columns of `matrix`, whose rows have these sizes."""
        words = Words(matrix, columns.astype(np.uintp), "count", sizes)
        if options.statistic in ("rank", "presence"):
            words = replace(words, scoring=options.statistic)
        elif options.statistic == "mean_difference" and not _all_equal(sizes):
            words = replace(words, scoring="rate")
        problem = cls(words, design)

        weights = design.by_unit(sizes if options.statistic == "g2" else np.ones_like(sizes))
        if _all_equal(weights):
            return problem._within_exact_reach(options)
        if options.statistic != "g2":
            return replace(problem, statistic="mean_difference", weights=weights)
        if (
            sizes.sum() > LARGEST_COUNT
            and matrix.totals(np.ones(len(sizes), bool), options.threads).max() > LARGEST_COUNT
        ):
            raise ValueError(f"statistic='g2' takes at most {LARGEST_COUNT:,} tokens of one word")
        return replace(problem, statistic="g2", weights=weights)

    @classmethod
    def of_values(cls, values: NDArray[Any], design: Design) -> Problem:
        """The test of the difference in mean of one value for each row."""
        if design.cluster_of is None:
            targets = np.count_nonzero(design.is_target)
            return cls(Values.of(values, 2 * int(min(targets, len(values) - targets))), design)
        feature = Values.of(values, len(values))
        scores = np.zeros(len(design.is_target), np.uint64)
        np.add.at(scores, design.cluster_of, feature.scores)
        rows = design.by_unit(np.ones(len(values), np.uint64))
        statistic: Contrast = "sum" if _all_equal(rows) else "mean_difference"
        return cls(replace(feature, scores=scores), design, statistic, rows)

    def _within_exact_reach(self, options: Options) -> Problem:
        """The test with grades in place of the rates or ranks that would have to be sampled."""
        words, design = self.features, self.design
        assert isinstance(words, Words)
        if design.arrangements <= MOST_LISTED.get(options.method, math.inf):
            return self
        if words.scoring == "rate":
            return self.graded(_FEW_RATES)
        if words.scoring == "rank" and options.method == "auto" and not _all_equal(words.sizes):
            is_plain = len(design.strata) == 1 and design.cluster_of is None
            return self.graded(
                _FEW_RANKS if is_plain or len(words.sizes) <= _FEW_RANKS else _FEW_RATES
            )
        return self

    def graded(self, most_unrounded: int = 0) -> Problem:
        """The same test with the rates or ranks of each word rounded to small whole numbers."""
        assert isinstance(self.features, Words)
        words = replace(
            self.features,
            scoring="graded_rank" if self.scoring.endswith("rank") else "graded_rate",
            most_unrounded=most_unrounded,
        )
        return replace(self, features=words)

    @property
    def graded_above(self) -> int | None:
        """The number of units above which a word gets grades. None if no word can."""
        if isinstance(words := self.features, Values) or not words.scoring.startswith("graded"):
            return None
        return words.most_unrounded if words.most_unrounded < len(self.design.is_target) else None

    def select(self, rows: NDArray[np.intp]) -> Problem:
        """The same test of only some features."""
        if isinstance(self.features, Values):
            return self
        return replace(self, features=replace(self.features, columns=self.features.columns[rows]))

    def compact(self) -> Problem:
        """The same test without the matrix's other columns, to be sent to another machine."""
        if isinstance(words := self.features, Values):
            return self
        matrix, columns = (
            words.matrix.select(words.columns),
            np.arange(len(words.columns), dtype=np.uintp),
        )
        return replace(self, features=replace(words, matrix=matrix, columns=columns))

    @property
    def scoring(self) -> str:
        if isinstance(self.features, Words):
            return self.features.scoring
        return "rate" if self.features.slack else "count"


def _all_equal(values: NDArray[np.uint64]) -> bool:
    return bool(values.min() == values.max())
