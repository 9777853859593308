"""The permutation test of two samples of any numbers."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexperm._base.wording import Prose, plural, score, state_p
from lexperm.counting.matrix import as_numbers
from lexperm.results import fields, phrases
from lexperm.results.display import Display, all_rows
from lexperm.stats import engine, rules
from lexperm.stats.design import Design
from lexperm.stats.options import Alternative, Method, Options, Resamples
from lexperm.stats.problem import Problem
from lexperm.stats.pvalues import DIRECTIONS, PValues, p_intervals

# Checking the options anew would take longer than a small test.
_options = lru_cache(maxsize=64, typed=True)(Options)


@dataclass(frozen=True)
class PermutationResult:
    """The outcome of testing one difference in means."""

    statistic: float
    """mean(x) - mean(y)."""
    pvalue: float
    log10_pvalue: float
    """Right also where `pvalue` has stopped at the smallest normal float."""
    method: str
    """How p was found: "exact", "sample", "t" or "welch"."""
    alternative: Alternative
    hits: int | None
    """For a sampled p, the shuffles at least as extreme as the data in the tested tail."""
    draws: int | None
    t: float | None
    """For the t-tests, with Pearson's r."""
    r: float | None
    _pvalues: PValues = field(repr=False, compare=False)

    @property
    def direction(self) -> str:
        """The side that the test favours: "target" (x), "reference" (y) or "neither"."""
        return str(DIRECTIONS[self._pvalues.sides[0]])

    @property
    def at_floor(self) -> bool:
        """Whether no shuffle was as extreme as the data, so that the true p may be far smaller."""
        return bool(self._pvalues.at_floor[0])

    def pvalue_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """The Clopper-Pearson interval of a sampled p. Any other p is both of its ends."""
        sides = 2 if self.alternative == "two-sided" else 1
        low, high = p_intervals(self._pvalues, sides, confidence)
        return float(low[0]), float(high[0])

    def findings(self) -> list[str]:
        """What was found, in a sentence."""
        way = "higher" if self.statistic > 0 else "lower"
        found = f"is {abs(self.statistic):.6g} {way} than" if self.statistic else "is the same as"
        p = state_p(self.log10_pvalue, self.at_floor)
        how = phrases.APPROXIMATIONS.get(self.method, "exact permutation test")
        if self.draws is not None:
            how = f"estimated from {plural(self.draws, 'shuffle')}"
        tails = "two-sided" if self.alternative == "two-sided" else "one-sided"
        return [f"The mean of the first sample {found} that of the second ({p}, {tails}, {how})."]

    def tables(self, top: int | None = None) -> list[Display]:
        """The same as a table with one row."""
        values = {"p": self.pvalue, "log10_p": self.log10_pvalue, "at_floor": self.at_floor}
        columns = [
            fields.of_numbers("Difference in means", [self.statistic], score),
            fields.of_column({name: np.array([value]) for name, value in values.items()}, "p"),
        ]
        return [Display("Two samples", columns, all_rows(1))]

    def __str__(self) -> str:
        return str(Prose(*self.findings()))


def permutation_test(
    x: ArrayLike,
    y: ArrayLike,
    *,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    seed: int = Options.seed,
    threads: int | None = Options.threads,
) -> PermutationResult:
    """Test mean(x) - mean(y) by shuffling the values between the two samples.

    p is exact for integers, for values in equal steps such as counts divided by one page size, and
    wherever the arrangements are few. It is sampled otherwise.

    Args:
        x: The first sample.
        y: The second.
        alternative: "two-sided", "greater" (x has the higher mean) or "less".
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t" and "welch".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> permutation_test([70, 74, 72], [67, 69, 71], alternative="greater").pvalue
    0.1
    """
    options = _options(
        alternative=alternative, method=method, n_resamples=n_resamples, seed=seed, threads=threads
    )
    x, y = _sample("x", x), _sample("y", y)
    # NumPy would join signed and unsigned 64-bit integers as floats.
    are_integers = x.dtype != y.dtype and "f" not in (x.dtype.kind, y.dtype.kind)
    values = np.concatenate([x, y], dtype=object if are_integers else None)
    if values.dtype == object and "f" in (x.dtype.kind, y.dtype.kind):
        values = as_numbers("x and y", values)
    return test_values(values, Design.of(np.arange(len(values)) < len(x)), options)


def test_values(values: NDArray[Any], design: Design, options: Options) -> PermutationResult:
    """Test the difference in mean of one finite value for each row of any design."""
    rules.check_for_means(options.method)
    problem = Problem.of_values(values, design)
    pvalues = engine.find_p(problem, options, lambda _: "these values")
    is_target, is_sampled = design.by_row(design.is_target), bool(pvalues.draws[0])
    x, y = values[is_target].tolist(), values[~is_target].tolist()
    t, r = (pvalues.extra[name].item() for name in "tr") if pvalues.extra else (None, None)
    return PermutationResult(
        statistic=_difference_in_means(x, y),
        pvalue=pvalues.p(options.sides).item(),
        log10_pvalue=pvalues.ln_p.item() / math.log(10),
        method="sample" if is_sampled else str(pvalues.method),
        alternative=options.alternative,
        hits=int(pvalues.hits[0]) if is_sampled else None,
        draws=int(pvalues.draws[0]) if is_sampled else None,
        t=t,
        r=r,
        _pvalues=pvalues,
    )


def _difference_in_means(x: list[Any], y: list[Any]) -> float:
    if isinstance(x[0], int):
        return float((sum(x) * len(y) - sum(y) * len(x)) / (len(x) * len(y)))
    return math.fsum(value / len(x) for value in x) - math.fsum(value / len(y) for value in y)


def _sample(name: str, values: ArrayLike) -> NDArray[Any]:
    array = np.asanyarray(values)
    if array.dtype != object or not all(isinstance(value, int) for value in array.flat):
        array = as_numbers(name, array)
    if array.ndim != 1 or not array.size:
        raise ValueError(
            f"{name} must be a list of at least one number, not of shape {array.shape}"
        )
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"{name} must not hold NaN, missing or infinite values")
    return array
