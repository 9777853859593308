"""How far the saddlepoint's log10 p is from that of the same graded scores, found in other ways.

The reference is exact where the exact engine or a search gives it, as for presence at any depth.
Otherwise it is sampled, and counts only with at least 200 hits, whose own error is about 0.03.
"""

import common
import numpy as np
from addresses import Addresses

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.counting.matrix import Matrix
from lexperm.stats import trend
from lexperm.stats.problem import Words
from lexperm.stats.trend_design import TrendDesign

WORDS = 1500
DRAWS = 200_000
ENOUGH_HITS = 200


def main():
    addresses, rng = Addresses.load(WORDS), np.random.default_rng(0)
    (counts, sizes), years = addresses.whole(), addresses.years
    place = np.arange(len(years))

    def some(number, values=None):
        rows = np.sort(rng.choice(place, number, replace=False))
        return counts[rows], sizes[rows], years[rows] if values is None else values

    def skewed(number):
        return np.sort(rng.lognormal(0, 1, number))

    many = addresses.pieces(5000)
    designs = {
        "30 addresses by year": some(30),
        "30 addresses, log-normal values": some(30, skewed(30)),
        "60 addresses, 3 labels": some(60, place[:60] // 20 * 1.0),
        "237 addresses by year": (counts, sizes, years),
        "237 addresses, 5 labels": (counts, sizes, place // 48 * 1.0),
        "237 addresses, log-normal values": (counts, sizes, skewed(len(years))),
        "237 addresses, one year of 4000": (counts, sizes, np.append(years[:-1], 4000)),
        "237 addresses in 24 strata": (counts, sizes, years, place % 24),
        "237 addresses in 79 strata": (counts, sizes, years, place % 79),
        "5,000 pieces by year": many,
        "5,000 pieces, log-normal values": (*many[:2], skewed(5000)),
    }
    print("| Design | Scores | Sampled | Checked | Least p | Within 0.1 | Most too small |")
    for name, design in designs.items():
        for statistic in ("mean_difference", "presence"):
            print(f"| {name} | {statistic} | {' | '.join(check(statistic, *design))} |", flush=True)


def check(statistic, counts, sizes, values, strata=None):
    sizes, tested = sizes.astype(np.uint64), np.flatnonzero(counts.sum(0) >= 2)
    design = TrendDesign.of(values, strata, None, sizes)
    words = Words(Matrix.from_array(counts)[0], tested.astype(np.uintp), "count", sizes)
    problem = trend.TrendProblem.of_words(words, design, statistic).graded(design)
    with Workers("Testing", None) as workers:

        def tails(problem, *ways):
            return _core.trend_tails(problem, "two-sided", ways, workers).reshape(-1, 4).T

        _, ln_p, _, is_approximate = tails(problem, 0, trend.SEARCH_BUDGET, True)
        rows = np.flatnonzero(is_approximate)
        truth = tails(problem.select(rows), 1e9, 5e4, False)[1]
        left = np.flatnonzero(np.isnan(truth))
        hits = _core.trend_hits(problem.select(rows[left]), 0, 0, DRAWS, workers)
    hits = hits.reshape(-1, 2).min(1)
    truth[left[hits >= ENOUGH_HITS]] = np.log(np.minimum(2 * hits[hits >= ENOUGH_HITS] / DRAWS, 1))
    errors = ((ln_p[rows] - truth) / np.log(10))[~np.isnan(truth)]
    return [
        f"{np.isnan(ln_p).mean():.1%}",
        f"{len(errors):,}",
        f"1e{np.nanmin(truth) / np.log(10):.0f}",
        f"{np.mean(np.abs(errors) <= 0.1):.1%}",
        f"{-errors.min():.2f}",
    ]


if __name__ == "__main__":
    common.describe_machine()
    main()
