"""Permutation tests by their definitions: every arrangement, in exact or long arithmetic."""

import itertools
from fractions import Fraction

import mpmath
import numpy as np
from scipy.stats import rankdata

mpmath.mp.dps = 40


def signed_g2(a, n1, b, n2):
    cells = [
        (a, a + b, n1),
        (b, a + b, n2),
        (n1 - a, n1 + n2 - a - b, n1),
        (n2 - b, n1 + n2 - a - b, n2),
    ]
    g2 = 2 * sum(o * mpmath.log(mpmath.mpf(o * (n1 + n2)) / (row * n)) for o, row, n in cells if o)
    return g2 if a * n2 >= b * n1 else -g2


def statistic(name, counts, sizes):
    """The statistic of one word, as a function of the rows' labels."""
    rates = [Fraction(count, size) for count, size in zip(counts, sizes, strict=True)]
    scores = {
        "mean_difference": rates,
        "g2": counts,
        "rank": [Fraction(rank) for rank in rankdata([sorted(set(rates)).index(r) for r in rates])],
        "presence": [Fraction(count > 0) for count in counts],
    }[name]

    def of(labels):
        a, n1, rows = (sum(itertools.compress(x, labels)) for x in (scores, sizes, labels))
        if name == "g2":
            return mpmath.nint(1e25 * signed_g2(a, n1, sum(scores) - a, sum(sizes) - n1))
        return a / rows - (sum(scores) - a) / (len(labels) - rows)

    return of


def arrangements(labels, strata=None, clusters=None):
    """Every labelling of the rows that keeps clusters whole and each stratum's target clusters."""
    strata, clusters = strata or [0] * len(labels), clusters or range(len(labels))
    choices = []
    for stratum in set(strata):
        own = {c: x for c, x, s in zip(clusters, labels, strata, strict=True) if s == stratum}
        choices.append(itertools.combinations(own, sum(own.values())))
    for choice in itertools.product(*choices):
        chosen = set(itertools.chain(*choice))
        yield [cluster in chosen for cluster in clusters]


def p_value(values, observed, alternative):
    upper = Fraction(sum(value >= observed for value in values), len(values))
    lower = Fraction(sum(value <= observed for value in values), len(values))
    return {"greater": upper, "less": lower, "two-sided": min(1, 2 * min(upper, lower))}[
        alternative
    ]


def p_of_each(sums, alternative="two-sided"):
    """The p of every arrangement (a row) for every word (a column), from their sums."""
    upper, lower = (rankdata(side * sums, "max", axis=0) / len(sums) for side in (-1, 1))
    two_sided = np.minimum(2 * np.minimum(upper, lower), 1)
    return {"greater": upper, "less": lower, "two-sided": two_sided}[alternative]


def bin_edges(values):
    """Each value cut to six significant bits: 32 bins to a doubling."""
    fractions, exponents = np.frexp(values)
    return np.ldexp(np.floor(fractions * 64) / 64, exponents)


def grades(values):
    """One word's grades, as docs/methods.md defines them."""
    held = np.sort(values[values > 0])[::-1]
    if not held.size:
        return np.zeros(len(values), int)
    low, high = values.min(), min(held[0], 2 * bin_edges(held[(len(held) - 1) // 10]))
    return np.floor((np.minimum(values, high) - low) * (31 / (high - low)) + 0.5).astype(int)


def by_word(result, column="p"):
    """A column of a `compare_counts` result, back in the order of the matrix."""
    return result.columns[column][result.columns["word"].astype(int).argsort()]
