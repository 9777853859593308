"""One word's statistic under shuffling, as a comparison's own test saw it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexperm import _core
from lexperm._base.checks import whole_number
from lexperm._base.workers import Workers
from lexperm.counting.texts import Texts
from lexperm.stats.design import Design
from lexperm.stats.g2 import signed_g2
from lexperm.stats.problem import Problem, Values, Words
from lexperm.stats.pvalues import Floats

if TYPE_CHECKING:
    from lexperm.analyses.keywords.comparison import Comparison


class Null(NamedTuple):
    values: Floats
    """The statistic in each shuffle."""
    observed: float
    label: str


def null_distribution(result: Comparison, word: str, draws: int = 100_000) -> Null:
    """The statistic of `word` in the first `draws` shuffles of the result's seed."""
    options, draws = result.options, whole_number("draws", draws, 1, 10**8)
    if result.corpora is None:
        raise ValueError("a null distribution needs a result of corpora that are in memory")
    counts = result.counted or Texts(result.corpora, options, options.min_count, options.threads)
    if word not in counts.words:
        raise ValueError(f"{word!r} is in neither corpus")
    units, column = counts.units(options), np.array([list(counts.words).index(word)])
    assert units is not None
    design = Design.of(units.side_of == 0, units.strata, units.clusters)
    problem = Problem.of_words(counts.matrix(units), column, units.sizes, design, options)
    words = problem.features
    assert isinstance(words, Words)

    def both_sides(features: Words | Values) -> tuple[Floats, Floats]:
        """The target's sum and the reference's, as observed and then in each shuffle."""
        with Workers("Shuffling", options.threads) as workers:
            sums, observed, total = _core.sums(
                replace(problem, features=features), options.seed, draws, workers
            )
        sums = np.insert(sums, 0, observed)
        return sums.astype(np.float64), (np.uint64(total) - sums).astype(np.float64)

    weights = words.sizes if options.statistic == "g2" else np.ones_like(words.sizes)
    weights = problem.design.by_unit(weights)
    if is_graded := _is_graded(problem, words):
        weights = np.ones_like(weights)
    (a, b), (n1, n2) = both_sides(words), both_sides(Values(weights, 0))
    if options.statistic == "g2":
        values, label = signed_g2(a, n1, b, n2), "signed G²"
    elif is_graded:
        scores = "ranks" if options.statistic == "rank" else "rates"
        values, label = (
            a / n1 - b / n2,
            f"difference in the mean of the {scores}, scaled from 0 to 31",
        )
    else:
        scale, label = _scale(words, a[0] + b[0], options.unit)
        values = scale * (a / n1 - b / n2)
    return Null(values[1:], float(values[0]), label)


def _is_graded(problem: Problem, words: Words) -> bool:
    """Whether the one word of `words` is in so many units that the test is of its grades."""
    column, design = words.matrix.select(words.columns), problem.design
    units = design.by_row(np.arange(len(design.is_target)))[column.units[column.counts > 0]]
    return problem.graded_above is not None and len(np.unique(units)) > problem.graded_above


def _scale(words: Words, total_score: float, unit: str) -> tuple[float, str]:
    """What turns a difference in the engine's scores into the statistic, and its name."""
    if words.scoring == "presence":
        return 1.0, f"difference in the share of {unit}s with the word"
    if words.scoring.endswith("rank"):
        return 0.5, "difference in mean rank"
    column = words.matrix.select(words.columns)
    rates = column.counts / words.sizes[column.units]
    return 1e6 * rates.sum() / max(total_score, 1), "difference in mean rate per million"
