"""Words' counts, pooled over strata and discounted for how much their rates vary between texts.

A text is a unit of the design: a row of the matrix, or a cluster of rows.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.counting.matrix import Matrix
from lexperm.stats import binomial
from lexperm.stats.design import Design
from lexperm.stats.pvalues import Floats

CONFIDENCE = 0.95
_T_OVER_NORMAL = (0.8110, 1.3040, 1.4401, 1.2104, 1.0)
"""Student's quantile over the normal one at that level, in powers of 1 / degrees of freedom."""


@dataclass(frozen=True)
class Variation:
    """For each word, the one binomial that has the ratio, variance and skewness of all strata."""

    target: Floats
    """Its tokens in the target, which without strata are the word's own."""
    reference: Floats
    log_odds: Floats
    """Of a token's being the target's, if the rates are equal."""
    dispersion: Floats
    """How many tokens are worth one independent token."""
    freedom: float
    """The degrees of freedom of a dispersion: 0 for one text against one."""
    has_strata: bool

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        columns: NDArray[np.intp],
        sizes: NDArray[np.uint64],
        design: Design,
        threads: int | None,
    ) -> Variation:
        """The variation in these columns of a matrix whose rows have these sizes."""
        cell_of = (2 * design.stratum_of + ~design.is_target).astype(np.uint32)
        lengths, order = design.by_unit(sizes).astype(float), np.argsort(cell_of, kind="stable")
        texts = design.by_row(np.argsort(order).astype(np.uint32)), lengths[order], cell_of[order]
        with Workers("Counting", threads) as workers:
            found = _core.variation(matrix, columns.astype(np.uintp), texts, workers)
        target, reference, log_odds, *dispersions = found.reshape(-1, 5).T.copy()
        concentrations, share = _weigh(lengths, cell_of)
        dispersion = _join(dispersions, (target, reference), log_odds, concentrations)
        freedom, has_strata = _freedom(concentrations, share), bool(design.stratum_of.any())
        return cls(target, reference, log_odds, dispersion, freedom, has_strata)

    @classmethod
    def joined(cls, parts: Sequence[Variation]) -> Variation:
        """The variation in one design of words that were taken part by part."""
        names = "target", "reference", "log_odds", "dispersion"
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in names
        }
        return replace(parts[0], **arrays)

    def ln_tails(self, is_upper: NDArray[np.bool_], workers: Workers) -> Floats:
        """The chance of so many tokens in the target, or else of so many in the reference."""
        hits = np.where(is_upper, self.target, self.reference) / self.dispersion
        misses = np.where(is_upper, self.reference, self.target) / self.dispersion
        log_odds = np.where(is_upper, self.log_odds, -self.log_odds)
        return binomial.ln_tail(hits, misses, log_odds, workers)

    def log_ratio(self) -> Floats:
        """Mantel and Haenszel's ratio of rates, with Log Ratio's half token for an absent word."""
        target, reference = (
            np.where(counted > 0, counted, 0.5) for counted in (self.target, self.reference)
        )
        ratio = (np.log(target / reference) - self.log_odds) / np.log(2)
        excess = self.target - self.reference * np.exp(self.log_odds)
        return np.where(np.sign(ratio) == np.sign(excess), ratio, 0.0)

    def log_ratio_limits(self, workers: Workers) -> tuple[Floats, Floats]:
        """Clopper and Pearson's interval of the discounted counts; NaN if nothing can vary."""
        if not self.freedom:
            return np.full(len(self.target), np.nan), np.full(len(self.target), np.nan)
        # Rounding by under 1% lets rare words share the work.
        fraction, exponent = np.frexp(self.dispersion)
        dispersion = np.ldexp(np.rint(128 * fraction) / 128, exponent)
        worth = dispersion * few_texts_allowance(self.freedom)
        counts = self.target / worth, self.reference / worth
        low, high = binomial.log_odds_limits(*counts, CONFIDENCE, workers)
        return (low - self.log_odds) / np.log(2), (high - self.log_odds) / np.log(2)


def few_texts_allowance(freedom: float | Floats) -> Floats:
    """Korn and Graubard's factor for a dispersion that has so many degrees of freedom."""
    return np.asarray(np.polyval(_T_OVER_NORMAL, 1 / freedom) ** 2)


def _weigh(lengths: Floats, cell_of: NDArray[np.uint32]) -> tuple[list[float], float]:
    """Each side's sum of its texts' squared shares, and the target's share of the tokens."""
    cells = np.bincount(cell_of, weights=lengths, minlength=int(cell_of.max() | 1) + 1)
    other_share = cells[cell_of ^ 1] / (cells[cell_of] + cells[cell_of ^ 1])
    weights, side_of = lengths * other_share, cell_of % 2
    totals = np.bincount(side_of, weights=weights)
    concentrations = np.bincount(side_of, weights=weights**2) / totals**2
    share = (weights * other_share)[side_of == 1].sum() / totals[1]
    return concentrations.tolist(), float(share)


def _join(
    dispersions: list[Floats],
    tokens: tuple[Floats, Floats],
    log_odds: Floats,
    concentrations: list[float],
) -> Floats:
    """One dispersion for both sides: the larger of its mean over tokens and over the variance."""
    odds = np.exp(log_odds)
    # A side of few texts hides its variation, so it borrows the other's, which grows with length.
    longer = odds * concentrations[0] / concentrations[1]
    borrowed = 1 + (dispersions[1] - 1) * longer, 1 + (dispersions[0] - 1) / longer
    target, reference = (
        seen + hidden * np.maximum(other - seen, 0)
        for seen, other, hidden in zip(dispersions, borrowed, concentrations, strict=True)
    )
    total = tokens[0] + tokens[1]
    share = tokens[0] / np.where(total > 0, total, 1)
    over_tokens = dispersions[1] + share * (dispersions[0] - dispersions[1])
    return np.asarray(np.maximum(over_tokens, (target + odds * reference) / (1 + odds)))


def _freedom(concentrations: list[float], share: float) -> float:
    """Welch's degrees of freedom. A side that is about one text borrows the other's."""
    of_sides = [1 / concentration - 1 for concentration in concentrations]
    if max(of_sides) < 1e-9:
        return 0.0
    target, reference = (freedom if freedom > 0.5 else max(*of_sides, 1) for freedom in of_sides)
    return max(1 / ((1 - share) ** 2 / target + share**2 / reference), 1.0)
