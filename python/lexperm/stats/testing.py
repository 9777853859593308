"""One test of many words, with a record of what it did, and the correction over such tests."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lexperm.counting.counts import Numbers
from lexperm.counting.matrix import Matrix
from lexperm.stats import corrections, engine
from lexperm.stats.design import Design
from lexperm.stats.guard import Guard, guard_words
from lexperm.stats.lengths import imbalance
from lexperm.stats.options import Options
from lexperm.stats.problem import Problem
from lexperm.stats.pvalues import Floats, PValues, sampled_p
from lexperm.stats.variation import Variation

if TYPE_CHECKING:
    from distributed import Client

_TIE, _FAR = 1e-9, 100
"""A difference between logarithms of p that is only rounding, and one that dwarfs a correction."""


@dataclass(frozen=True)
class Facts:
    """What a test did. Notes and the methods paragraph are written from this."""

    design: Design | None
    """None for a test without units."""
    family: int
    """The number of p-values that one correction covers."""
    most_draws: int = 0
    """The shuffles of the word that got the most, or 0 if no p is sampled."""
    min_p_draws: int = 0
    """The random shuffles of Westfall and Young's correction."""
    guard: Guard | None = None
    """What the length guard did, if the texts' sizes called for it."""
    graded_above: int | None = None
    """The rates or ranks of a word in more than so many units were rounded to grades."""
    tarone_rivals: int | None = None
    """How many p-values of the family could be as small as the design allows."""

    def is_blind(self, options: Options) -> bool:
        """Whether the units are too few for any p to reach alpha, even without a correction."""
        return self.design is not None and self.design.smallest_p(options.sides) > options.alpha

    @property
    def rivals(self) -> int:
        """The number of p-values that count against the smallest that the design allows."""
        return self.tarone_rivals or self.family


@dataclass(frozen=True)
class Tested:
    """The words of one target against all other units."""

    pvalues: PValues
    facts: Facts
    ln_min_p: Floats | None = None
    """The adjusted p of Westfall and Young, which only the test's own shuffles can give."""
    variation: Variation | None = None
    """How the words vary between the units, if those were at hand."""

    @classmethod
    def joined(cls, parts: Sequence[Tested]) -> Tested:
        """One test that was run on its words part by part."""
        if len(parts) == 1:
            return parts[0]
        facts = max((part.facts for part in parts), key=lambda facts: facts.most_draws)
        pvalues = PValues.joined([part.pvalues for part in parts])
        if facts.guard:
            facts = replace(facts, guard=replace(facts.guard, decided=int(pvalues.guarded.sum())))
        variations = [part.variation for part in parts if part.variation]
        return cls(pvalues, facts, variation=Variation.joined(variations) if variations else None)


def test_matrix(
    matrix: Matrix,
    numbers: Numbers,
    sizes: NDArray[np.uint64],
    design: Design,
    options: Options,
    *,
    family: int,
    name_of: Callable[[int], str],
    client: Client | None = None,
) -> Tested:
    """Test these columns of a matrix whose rows have these sizes."""
    problem = Problem.of_words(matrix, numbers, sizes, design, options)
    pvalues = engine.find_p(problem, options, name_of, client, family)
    variation, guard = Variation.of(matrix, numbers, sizes, design, options.threads), None
    if options.match_lengths and (unlike := imbalance(sizes, design, options.statistic)):
        guard = guard_words(pvalues, variation, unlike, options)
    ln_min_p, min_p_draws = None, 0
    if options.correction == "westfall-young":
        ln_min_p = engine.westfall_young(problem, pvalues, options)
        seed, draws = engine.min_p_draws(design, options)
        min_p_draws = 0 if seed is None else draws
    most_draws = int(pvalues.draws.max())
    facts = Facts(design, family, most_draws, min_p_draws, guard, problem.graded_above)
    return Tested(pvalues, facts, ln_min_p, variation)


def correct(tests: Sequence[Tested], options: Options) -> list[Floats]:
    """Each test's adjusted ln p, from one correction over all of them."""
    if min_p := [test.ln_min_p for test in tests if test.ln_min_p is not None]:
        # Each test has shuffles of its own, so Bonferroni's bound joins their corrections.
        return [np.minimum(ln_p + np.log(len(tests)), 0.0) for ln_p in min_p]
    ln_p = np.concatenate([test.pvalues.ln_p for test in tests])
    ln_least = np.concatenate([test.pvalues.ln_least for test in tests])
    return np.split(corrections.adjust(ln_p, options.correction, ln_least), len(tests))


def rests_on_floor(
    tests: Sequence[Tested], adjusted: Sequence[Floats], options: Options
) -> list[NDArray[np.bool_]]:
    """Where an adjusted p is only a bound, because more shuffles might have made it smaller."""
    if tests[0].ln_min_p is not None:
        # Westfall and Young's adjusted p stops at its own floor, or at that of the word's p.
        bounds = []
        for test, ln_p in zip(tests, adjusted, strict=True):
            floor = np.where(test.pvalues.at_floor, test.pvalues.ln_p, -np.inf)
            if draws := test.facts.min_p_draws:
                floor = np.maximum(floor, np.log(sampled_p(0, draws, 1)))
            bounds.append((ln_p < 0) & (ln_p <= floor + np.log(len(tests)) + _TIE))
        return bounds
    if not any(test.pvalues.at_floor.any() for test in tests):
        return [test.pvalues.at_floor for test in tests]
    lowered = [
        replace(
            test,
            pvalues=replace(test.pvalues, ln_p=test.pvalues.ln_p - _FAR * test.pvalues.at_floor),
        )
        for test in tests
    ]
    pairs = zip(adjusted, correct(lowered, options), strict=True)
    return [(ln_p < 0) & (ln_lowered < ln_p - _TIE) for ln_p, ln_lowered in pairs]


def with_rivals(tests: Sequence[Tested], options: Options) -> list[Tested]:
    """The tests that one correction covers, each knowing how many p-values count against it."""
    if options.correction != "holm-tarone":
        return list(tests)
    ln_least = np.concatenate([test.pvalues.ln_least for test in tests])
    designs = [test.facts.design for test in tests]
    floors = [design.smallest_p(options.sides) if design else 1.0 for design in designs]
    # No word may be able to reach the floor, and then those that come nearest count.
    rivals = corrections.reaching(ln_least, np.maximum(np.log(floors), ln_least.min()))
    return [
        replace(test, facts=replace(test.facts, tarone_rivals=int(words)))
        for test, words in zip(tests, rivals, strict=True)
    ]
