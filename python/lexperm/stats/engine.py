"""Finds each feature's p: exactly, by listing the arrangements, or by sampling them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.counting.histograms import Histograms
from lexperm.stats import approximations, dask
from lexperm.stats.corrections import divisor, in_order_of
from lexperm.stats.design import Design
from lexperm.stats.options import MOST_DRAWS, Options
from lexperm.stats.problem import MOST_LISTED, Problem
from lexperm.stats.pvalues import Floats, PValues, p_of_tail, sampled_p, tested_tail

if TYPE_CHECKING:
    from distributed import Client

EXACT_BUDGET = 2e8
"""The work that one word's exact tail may take, in about one vector instruction each."""
RANK_BUDGET = 3e5
"""Ranks spread so widely that most words would take far longer exactly than sampled."""
FIRST_DRAWS = 100_000
ENOUGH_HITS = 10
_CAP_OVER_LEAST = 5
"""At the cap, a word with up to four hits still passes the correction."""


def find_p(
    problem: Problem,
    options: Options,
    name_of: Callable[[int], str],
    client: Client | None = None,
    family: int = 1,
) -> PValues:
    """The p of each feature. `name_of` names one in an error.

    `family` is the number of p-values that one correction will cover.
    """
    with Workers("Testing", options.threads) as workers:
        budget = _budget(problem, options)
        sides, (ln_p, ln_least) = _core.exact(problem, options.alternative, budget, workers)
        pvalues = PValues(sides, ln_p, ln_least=ln_least)
        if options.method in ("t", "welch"):
            return approximations.t_test(problem, pvalues.sides, options, workers)
    left = np.isnan(pvalues.ln_p).nonzero()[0]
    if not left.size:
        return pvalues

    arrangements = problem.design.arrangements
    if arrangements <= MOST_LISTED.get(options.method, 0):
        tails = _count_hits(problem.select(left), None, range(arrangements), options, client)
        hits = tested_tail(tails[:, 0], tails[:, 1], options.alternative)
        pvalues.ln_p[left] = np.log(p_of_tail(hits / arrangements, options.sides))
    elif options.method == "exact":
        raise out_of_reach(left, name_of)
    else:

        def count_hits(rows: NDArray[np.intp], draws: range) -> NDArray[np.int64]:
            return _count_hits(problem.select(rows), options.seed, draws, options, client)

        sample(count_hits, left, draw_cap(options, family), options, pvalues)
        if (tied := pvalues.at_floor.nonzero()[0]).size:
            with Workers("Ranking", options.threads) as workers:
                pvalues.standardized[tied] = _core.standardized(problem.select(tied), workers)
    return pvalues


def find_p_of_pages(histograms: Histograms, target: int, options: Options) -> PValues | None:
    """The exact page test, which needs no matrix. None if a word is past the budget."""
    pages = [histograms.pages[target], sum(histograms.pages) - histograms.pages[target]]
    sums = histograms.sums[target]
    with Workers("Testing", options.threads) as workers:
        sides, (ln_p, ln_least) = _core.exact_of_histograms(
            histograms.pooled, (sums, options.alternative), pages, EXACT_BUDGET, workers
        )
    return None if np.isnan(ln_p).any() else PValues(sides, ln_p, ln_least=ln_least)


def draw_cap(options: Options, tests: int) -> int:
    """The most shuffles that one of so many tests gets, fixed before any is drawn."""
    if options.n_resamples != "auto":
        return options.n_resamples
    least_that_passes = options.sides * divisor(options.correction, tests) / options.alpha
    return max(FIRST_DRAWS, math.ceil(min(_CAP_OVER_LEAST * least_that_passes, MOST_DRAWS)))


def min_p_draws(design: Design, options: Options) -> tuple[int | None, int]:
    """The seed and the number of Westfall-Young's draws. No seed means all arrangements."""
    if options.method != "sample" and design.arrangements <= MOST_LISTED["auto"]:
        return None, design.arrangements
    return options.seed, draw_cap(options, 1)


def westfall_young(problem: Problem, pvalues: PValues, options: Options) -> Floats:
    """The logarithms of the step-down min-P adjusted p-values."""
    if problem.statistic != "sum":
        raise ValueError(
            "the Westfall-Young correction cannot take clusters with unequal numbers of documents, "
            "or statistic='g2' on texts of unequal size; correction='holm-tarone' takes both"
        )
    # Every shuffle needs a tail, which only whole numbers give quickly.
    if has_rates := problem.scoring.endswith("rate"):
        problem = problem.graded()
    seed, draws = min_p_draws(problem.design, options)
    with Workers("Correcting", options.threads) as workers:
        ln_p = pvalues.ln_p
        if has_rates or pvalues.draws.any():
            _, (ln_p, _) = _core.exact(problem, options.alternative, EXACT_BUDGET, workers)
            ln_p = np.maximum(ln_p, pvalues.ln_guard)
        if np.isnan(ln_p).any():
            raise ValueError(
                "the Westfall-Young correction needs every word's exact p, and some would take "
                "too long; correction='holm-tarone' also takes a p that is estimated"
            )
        observed = (ln_p, options.alternative)
        hits = _core.min_p_hits(problem, observed, EXACT_BUDGET, seed, draws, workers)
    share = hits / draws if seed is None else sampled_p(hits, draws, 1)
    adjusted: Floats = np.maximum(np.log(share), pvalues.ln_p)
    # Grades may put the words in another order than their own p does.
    return in_order_of(pvalues.ln_p, adjusted) if has_rates else adjusted


def _budget(problem: Problem, options: Options) -> float:
    if options.method == "auto" and problem.scoring == "rank":
        return RANK_BUDGET
    return EXACT_BUDGET if options.method in ("auto", "exact") else 0.0


def out_of_reach(rows: NDArray[np.intp], name_of: Callable[[int], str]) -> ValueError:
    others = f" and {rows.size - 1:,} more" if rows.size > 1 else ""
    return ValueError(
        f"an exact p is out of reach for {name_of(int(rows[0]))}{others}: it would take too "
        "long; method='auto' finds a p for every word"
    )


def sample(
    count_hits: Callable[[NDArray[np.intp], range], NDArray[np.int64]],
    rows: NDArray[np.intp],
    cap: int,
    options: Options,
    pvalues: PValues,
) -> None:
    """Draw in growing stages, each only for the features that still have almost no hits."""
    draws = range(FIRST_DRAWS if options.n_resamples == "auto" else cap)
    tails = np.zeros((len(rows), 2), np.int64)
    while rows.size and draws:
        tails += count_hits(rows, draws)
        hits = tested_tail(tails[:, 0], tails[:, 1], options.alternative)
        pvalues.hits[rows], pvalues.draws[rows] = hits, draws.stop
        pvalues.ln_p[rows] = np.log(sampled_p(hits, draws.stop, options.sides))
        rows, tails = rows[hits < ENOUGH_HITS], tails[hits < ENOUGH_HITS]
        draws = range(draws.stop, min(2 * draws.stop, cap))


def _count_hits(
    problem: Problem, seed: int | None, draws: range, options: Options, client: Client | None
) -> NDArray[np.int64]:
    """For each feature, the draws at least as high as observed and those at most as high."""
    if client is not None:
        hits = dask.hits(client, problem, seed, draws)
    else:
        with Workers(f"Shuffling, up to {draws.stop:,}", options.threads) as workers:
            hits = _core.hits(problem, seed, draws.start, draws.stop, workers)
    return hits.view(np.int64).reshape(-1, 2)
