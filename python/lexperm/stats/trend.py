"""The test of a trend for many words: exactly, by the saddlepoint, or by sampling."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.stats import engine
from lexperm.stats.corrections import in_order_of
from lexperm.stats.options import Options
from lexperm.stats.problem import MOST_LISTED, Problem, Values, Words
from lexperm.stats.pvalues import Floats, PValues, p_of_tail, sampled_p
from lexperm.stats.testing import Facts, Tested
from lexperm.stats.trend_design import TrendDesign, unit_means
from lexperm.stats.variation import CONFIDENCE

ENGINE_BUDGET = 2e6
SEARCH_BUDGET = 2e6
"""The placements that a word may take where it would otherwise be sampled."""
_SHORT_SEARCH = 2e4
_MOST_LEVERAGE = 0.9
_METHODS = np.array(["exact", "saddlepoint"], dtype=object)


@dataclass(frozen=True)
class TrendProblem:
    """One test of many features' trends: the input of the core."""

    sums: Problem
    """Each unit's sum of its rows' scores."""
    documents: NDArray[np.uint64] | None
    """What to divide those by, unless it is the same for all units."""
    values: Values
    is_graded: bool = False

    @classmethod
    def of_words(cls, words: Words, design: TrendDesign, statistic: str) -> TrendProblem:
        if statistic in ("rank", "presence"):
            words = replace(words, scoring="rank" if statistic == "rank" else "presence")
        elif np.ptp(words.sizes):
            words = replace(words, scoring="rate")
        rows = design.groups.by_unit(np.ones_like(words.sizes))
        return cls(Problem(words, design.groups), rows if np.ptp(rows) else None, design.unrounded)

    def graded(self, design: TrendDesign) -> TrendProblem:
        """The same test of rounded scores and values."""
        sums, words = self.sums, self.sums.features
        if isinstance(words, Words) and words.scoring == "rate" and self.documents is None:
            sums = replace(sums, features=replace(words, scoring="graded_rate"))
        return TrendProblem(sums, self.documents, design.levels, is_graded=True)

    def select(self, rows: NDArray[np.intp]) -> TrendProblem:
        return replace(self, sums=self.sums.select(rows))


@dataclass(frozen=True, kw_only=True)
class TrendFacts(Facts):
    """What a test of trends did."""

    trend: TrendDesign
    is_graded: bool
    drift: float = 1.0
    """The factor by which lengths change with the value, if the guard was used, or else 1."""


@dataclass(frozen=True)
class Fits:
    """Each word's log-linear trend."""

    slope: Floats
    low: Floats
    high: Floats
    ln_guard: Floats
    """The tail of the tokens' mean value, on the side of the slope."""

    @classmethod
    def of(cls, words: Words, design: TrendDesign, threads: int | None) -> Fits:
        counts, sizes = Problem(words, design.groups), design.groups.by_unit(words.sizes)
        z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
        with Workers("Fitting", threads) as workers:
            return cls(*_core.trend_fits(counts, design.values, sizes, z, workers).reshape(-1, 4).T)


def test_trends(
    words: Words, design: TrendDesign, options: Options, name_of: Callable[[int], str], family: int
) -> tuple[Tested, Fits]:
    """Test and fit some words' counts, among so many that one correction will cover."""
    problem = TrendProblem.of_words(words, design, options.statistic)
    pvalues, facts = find_p(problem, design, options, len(words.columns), name_of, family)
    fits = Fits.of(words, design, options.threads)
    drift = design.drift(words.sizes)
    if options.match_lengths and drift > 1 + design.material(options.statistic):
        facts = replace(facts, drift=drift)
        _guard(pvalues, fits.ln_guard, fits.slope, options)
    if options.correction != "westfall-young":
        return Tested(pvalues, facts), fits
    draws = engine.draw_cap(options, 1)
    ln_min_p = _westfall_young(problem.graded(design), pvalues.ln_p, draws, options)
    return Tested(pvalues, replace(facts, min_p_draws=draws), ln_min_p), fits


def joined(parts: Sequence[Tested]) -> Tested:
    """One test of trends that was run on its words part by part."""
    whole = Tested.joined(parts)
    assert isinstance(whole.facts, TrendFacts)
    is_graded = any(isinstance(part.facts, TrendFacts) and part.facts.is_graded for part in parts)
    return replace(whole, facts=replace(whole.facts, is_graded=is_graded))


def test_scores(
    scores: Floats, sizes: NDArray[np.uint64], design: TrendDesign, options: Options
) -> tuple[PValues, TrendFacts, Floats]:
    """Test one number for each row. Also gives its least-squares slope and the interval's ends."""
    from scipy.special import stdtr, stdtrit

    means = unit_means(scores, design.groups)
    problem = TrendProblem(
        Problem(Values.of(means, len(means)), design.groups), None, design.unrounded
    )
    pvalues, facts = find_p(problem, design, options, 1, lambda _: "the measure", 1)

    # The standard error is the one known as HC3, which allows each unit a variance of its own.
    x, y, stratum_of = (
        design.centred(design.values),
        design.centred(means),
        design.groups.stratum_of,
    )
    slope, units = x @ y / (x @ x), np.bincount(stratum_of)
    leverage = np.minimum(1 / units[stratum_of] + x * x / (x @ x), _MOST_LEVERAGE)
    error = np.linalg.norm(x * (y - slope * x) / (1 - leverage)) / (x @ x)
    freedom = len(x) - len(units) - 1
    if (
        (drift := design.drift(sizes)) > 1 + design.material("mean_difference")
        and freedom
        and error
    ):
        tail = max(stdtr(freedom, -abs(slope) / error), sys.float_info.min)
        _guard(pvalues, np.log([tail]), np.array([slope]), options)
        facts = replace(facts, drift=drift)
    reach = stdtrit(freedom, (1 + CONFIDENCE) / 2) * error
    return pvalues, facts, np.array([slope, slope - reach, slope + reach])


def find_p(
    problem: TrendProblem,
    design: TrendDesign,
    options: Options,
    features: int,
    name_of: Callable[[int], str],
    family: int,
) -> tuple[PValues, TrendFacts]:
    """The p of each of so many features. `name_of` names one in an error."""
    found, left = np.empty((features, 4)), np.arange(features)
    for tried, ways in _attempts(problem, design, options):
        with Workers("Testing", options.threads) as workers:
            solved = _core.trend_tails(tried.select(left), options.alternative, ways, workers)
        found[left] = solved.reshape(len(left), -1)
        if not (left := left[np.isnan(found[left, 1])]).size:
            break
    if left.size and options.method == "exact":
        raise engine.out_of_reach(left, name_of)
    z, ln_p, ln_least, is_approximate = found.T.copy()
    methods = _METHODS[is_approximate.astype(np.intp)]
    pvalues = PValues(np.sign(z).astype(np.int8), ln_p, methods, {"z": z}, ln_least)

    def count_hits(rows: NDArray[np.intp], draws: range) -> NDArray[np.int64]:
        with Workers(f"Shuffling, up to {draws.stop:,}", options.threads) as workers:
            chosen = tried.select(rows)
            hits = _core.trend_hits(chosen, options.seed, draws.start, draws.stop, workers)
        return hits.view(np.int64).reshape(-1, 2)

    engine.sample(count_hits, left, engine.draw_cap(options, family), options, pvalues)
    most_draws = int(pvalues.draws.max())
    facts = TrendFacts(design.groups, family, most_draws, trend=design, is_graded=tried.is_graded)
    return pvalues, facts


def _guard(pvalues: PValues, ln_tails: Floats, slopes: Floats, options: Options) -> None:
    """Raise each p to that of a tail on the side of the slope, or to 1 if the test's differs."""
    side = {"greater": 1, "less": -1}.get(options.alternative, pvalues.sides)
    ln_guard = p_of_tail(ln_tails, options.sides, in_logs=True)
    # A test for one side only has a p above a half on the other, and keeps it.
    ln_other = 0.0 if options.sides == 2 else math.log(0.5)
    pvalues.raise_to(np.where(np.sign(slopes) == side, ln_guard, ln_other))


def _westfall_young(problem: TrendProblem, ln_p: Floats, draws: int, options: Options) -> Floats:
    with Workers("Correcting", options.threads) as workers:
        observed = (ln_p, options.alternative)
        hits = _core.trend_min_p_hits(problem, observed, options.seed, draws, workers)
    return in_order_of(ln_p, np.maximum(np.log(sampled_p(hits, draws, 1)), ln_p))


def _attempts(
    problem: TrendProblem, design: TrendDesign, options: Options
) -> list[tuple[TrendProblem, tuple[float, float, bool]]]:
    """The forms of the problem to try in turn, each for the features that still have no p.

    Each has the budgets of the exact engine and of the search, and whether the saddlepoint may
    be used. What the last one leaves is sampled in that form.
    """
    if options.method == "sample":
        return [(problem, (0.0, 0.0, False))]
    is_exact = options.method == "exact"
    budget = engine.EXACT_BUDGET if is_exact else ENGINE_BUDGET
    listable = MOST_LISTED[options.method]
    if design.has_few_units and design.ln_arrangements <= math.log(listable):
        return [(problem, (budget, math.inf, False))]
    if is_exact or design.has_few_units:
        return [(problem, (budget, SEARCH_BUDGET if is_exact else _SHORT_SEARCH, False))]
    attempts = [(problem.graded(design), (budget, SEARCH_BUDGET, True))]
    if problem.sums.scoring == "presence" and design.levels is not design.unrounded:
        attempts.insert(0, (problem, (budget, 0.0, False)))
    return attempts
