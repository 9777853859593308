"""Keyness measures of a word's counts in two corpora. `MEASURES` lists the optional ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm.counting.matrix import Matrix
from lexperm.stats.g2 import g2_table, signed_g2
from lexperm.stats.pvalues import Floats, clopper_pearson


@dataclass(frozen=True)
class Spread:
    """A row of words' counts for each of any number of corpora, and a column of their sizes."""

    counts: NDArray[Any]
    sizes: NDArray[Any]

    def g2(self) -> Floats:
        """G² of each word, and of all other words, across the corpora."""
        return np.asarray(g2_table(np.array([self.counts, self.sizes - self.counts]).T))

    def log_likelihood(self) -> Floats:
        """Rayson and Garside's form, with only the word's own cells."""
        from scipy.special import kl_div

        cells = np.asarray(kl_div(self.counts, self._expected()), np.float64)
        return np.asarray(np.maximum(2 * cells.sum(0), 0.0))

    def bic(self) -> Floats:
        """Wilson's approximate Bayes factor."""
        return np.asarray(self.log_likelihood() - (len(self.sizes) - 1) * np.log(self.sizes.sum()))

    def ell(self) -> Floats:
        """Johnston, Berry and Mielke's effect size for log-likelihood."""
        with np.errstate(divide="ignore"):
            scale = self.sizes.sum() * np.log(self._expected().min(0))
        return _quotient(self.log_likelihood(), scale)

    def _expected(self) -> Floats:
        return np.asarray(self.counts.sum(0) / self.sizes.sum() * self.sizes)


@dataclass(frozen=True)
class Keyness:
    """Counts `a` in `n1` tokens against `b` in `n2`. Each method is named for its column."""

    a: NDArray[Any]
    n1: Any
    b: NDArray[Any]
    n2: Any
    alpha: float = 0.05

    def g2(self) -> Floats:
        """Negative where the target's rate is the lower."""
        return signed_g2(self.a, self.n1, self.b, self.n2)

    def log_ratio(self) -> Floats:
        """Hardie's Log Ratio, or 0 where counting an absent word as 0.5 would reverse its sign."""
        ratio = np.log2(np.maximum(self.a, 0.5) / self.n1 / (np.maximum(self.b, 0.5) / self.n2))
        return np.where(np.sign(ratio) == np.sign(self._excess()), ratio, 0.0)

    def chi2(self) -> Floats:
        """Pearson's χ² without Yates's correction."""
        size = self.n1 + self.n2
        rate = (self.a + self.b) / size
        variance = rate * (1 - rate) * size / self.n1 / self.n2
        return np.asarray(self._excess() ** 2 / np.where(variance > 0, variance, 1.0))

    def pct_diff(self) -> Floats:
        """Gabrielatos and Marchi's %DIFF, with their 1e-18 for a rate of 0."""
        return np.asarray(100 * self._excess() / np.where(self.b > 0, self.b / self.n2, 1e-18))

    def relative_risk(self) -> Floats:
        return _quotient(self.a / self.n1, self.b / self.n2)

    def odds_ratio(self) -> Floats:
        return _quotient(1.0 * self.a * (self.n2 - self.b), 1.0 * self.b * (self.n1 - self.a))

    def simple_maths(self) -> Floats:
        """Kilgarriff's ratio of rates per million, each plus 1."""
        return np.asarray((1e6 * self.a / self.n1 + 1) / (1e6 * self.b / self.n2 + 1))

    def lrc(self) -> Floats:
        """Evert's conservative Log Ratio, at level alpha over the number of words."""
        shares = np.array(clopper_pearson(self.a, self.a + self.b, 1 - self.alpha / len(self.a)))
        with np.errstate(divide="ignore"):
            low, high = np.log2(self.n2 / self.n1 * shares / (1 - shares))
        return np.asarray(np.maximum(low, 0.0) + np.minimum(high, 0.0))

    def spread(self) -> Spread:
        return Spread(np.array([self.a, self.b]), np.array([[self.n1], [self.n2]]))

    def _excess(self) -> Floats:
        return np.asarray(self.a / self.n1 - self.b / self.n2)


@dataclass(frozen=True)
class Measure:
    """An optional column, which `measures=` and `rank_by=` name."""

    of_two: Callable[[Keyness], Floats] | None = None
    of_all: Callable[[Spread], Floats] | None = None
    """In place of `of_two`, for a measure that takes any number of corpora."""
    heading: str | None = None
    decimals: int | None = None
    strength: Callable[[Floats], Floats] | None = np.abs
    """What ranks a word higher, on either side."""


def _from_one(ratios: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.abs(np.log(ratios))


def _from_equal(percentages: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.abs(np.log1p(np.maximum(percentages / 100, -1)))


MEASURES = {
    "log_likelihood": Measure(of_all=Spread.log_likelihood, decimals=1),
    "chi2": Measure(Keyness.chi2, heading="χ²", decimals=1),
    "pct_diff": Measure(Keyness.pct_diff, heading="%DIFF", decimals=1, strength=_from_equal),
    "bic": Measure(of_all=Spread.bic, heading="BIC", decimals=1, strength=np.positive),
    "ell": Measure(of_all=Spread.ell, heading="ELL", strength=np.positive),
    "relative_risk": Measure(Keyness.relative_risk, strength=_from_one),
    "odds_ratio": Measure(Keyness.odds_ratio, strength=_from_one),
    "simple_maths": Measure(Keyness.simple_maths, strength=_from_one),
    "lrc": Measure(Keyness.lrc, heading="LRC", decimals=2),
    # These two need more than the totals: the documents, and the shuffles.
    "dp": Measure(strength=np.negative),
    "p_interval": Measure(strength=None),
}


def _quotient(numerator: Floats, denominator: Floats) -> Floats:
    """Infinite where only the denominator is 0, and NaN, which tables show as null, for 0 / 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return numerator / denominator


def dispersion(matrix: Matrix, sizes: NDArray[np.uint64], rows: NDArray[np.bool_]) -> Floats:
    """Gries's DP of each word over the chosen rows, or NaN for a word that is not in them."""
    word = matrix.words_of_entries()
    counts = matrix.counts * rows[matrix.units]
    totals = np.bincount(word, weights=counts, minlength=matrix.n_words)
    # Both sets of shares sum to 1, so half of all distances is the sum of the positive ones.
    excess = counts / np.maximum(totals, 1)[word] - (sizes / sizes[rows].sum())[matrix.units]
    above = np.bincount(word, weights=np.maximum(excess, 0), minlength=matrix.n_words)
    return np.where(totals > 0, above, np.nan)
