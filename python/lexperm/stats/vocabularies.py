"""Tests a measure of two whole vocabularies, by shuffling units that all have one size."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.counting.matrix import Matrix
from lexperm.stats import engine
from lexperm.stats.design import Design
from lexperm.stats.options import Options
from lexperm.stats.problem import MOST_LISTED
from lexperm.stats.pvalues import Floats, PValues, p_of_tail, sampled_p, tested_tail

_DRAWS_AT_ONCE = 1 << 21
_ROUNDING = 1e-12
"""Sums that differ by less than this share of the most they could be are tied."""


@dataclass(frozen=True)
class Measured:
    """A measure that adds up one term for each word of a matrix, whose rows are the units."""

    matrix: Matrix
    design: Design
    measure: Literal["divergence", "types", "hapaxes"]
    """Jensen and Shannon's in bits, or the mean number in a sample of a side's units."""
    size: int
    """For the divergence the tokens of a unit, and otherwise the units of a sample."""
    is_contrast: bool = True
    """Whether the reference's types or hapaxes are taken from the target's."""

    @cached_property
    def terms(self) -> Floats:
        """What each word adds."""
        return _core.observed_terms(self)

    @cached_property
    def observed(self) -> float:
        return math.fsum(self.terms.tolist())

    def of(self, is_chosen: NDArray[np.bool_], size: int | None = None) -> Measured:
        """The types or hapaxes of these units alone, which any others may replace in a shuffle."""
        design = Design.of(is_chosen)
        return replace(self, design=design, size=size or self.size, is_contrast=False)

    def shuffled(self, seed: int | None, draws: range, threads: int | None) -> Iterator[Floats]:
        """The measure in these draws, part by part. Without a seed they are all arrangements."""
        for start in draws[::_DRAWS_AT_ONCE]:
            end = min(start + _DRAWS_AT_ONCE, draws.stop)
            with Workers(f"Shuffling, up to {end:,}", threads) as workers:
                values = _core.shuffled_terms(self, seed, start, end, workers)
            yield values

    def test(self, options: Options, family: int = 1) -> tuple[PValues, float]:
        """Its p, and its mean under shuffling, where a divergence counts as its square root.

        `family` is the number of p-values that one correction will cover.
        """
        seed, draws, cap = self._draws(options, family)
        is_divergence = self.measure == "divergence"
        slack = _ROUNDING * (1 if is_divergence else self.matrix.n_words)
        tails, total = np.zeros((2, 1), np.int64), 0.0
        while True:
            for values in self.shuffled(seed, draws, options.threads):
                tails[0] += np.count_nonzero(values >= self.observed - slack)
                tails[1] += np.count_nonzero(values <= self.observed + slack)
                total += (np.sqrt(np.maximum(values, 0)) if is_divergence else values).sum()
            hits = tested_tail(tails[0], tails[1], options.alternative)
            if hits[0] >= engine.ENOUGH_HITS or draws.stop >= cap:
                break
            draws = range(draws.stop, min(2 * draws.stop, cap))
        expected = float(total / draws.stop)
        # Strata may explain a difference, and what is left of it may lie on the other side.
        lead = self.observed - expected * (len(self.design.strata) > 1)
        side = np.array([(lead > slack) - (lead < -slack)], np.int8)
        if seed is None:
            pvalues = PValues(side, np.log(p_of_tail(hits / cap, options.sides)))
        else:
            pvalues = PValues(side, np.log(sampled_p(hits, draws.stop, options.sides)))
            pvalues.hits[:], pvalues.draws[:] = hits, draws.stop
        return pvalues, expected

    def _draws(self, options: Options, family: int) -> tuple[int | None, range, int]:
        """The seed, the first draws, and the most draws."""
        arrangements = self.design.arrangements
        if arrangements <= MOST_LISTED.get(options.method, 0):
            return None, range(arrangements), arrangements
        if options.method == "exact":
            raise ValueError(
                f"an exact p is out of reach: there are more than {MOST_LISTED['exact']:,} "
                "ways to deal these texts; method='auto' tries some of them at random"
            )
        cap = engine.draw_cap(options, family)
        first = engine.FIRST_DRAWS if options.n_resamples == "auto" else cap
        return options.seed, range(first), cap
