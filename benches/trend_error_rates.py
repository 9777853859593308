"""How often a trend is found in real text that was dealt so that it has none."""

import argparse

import common
import numpy as np
from addresses import Addresses

import lexperm as lp

MEASURES = ["ttr", "yule_k", "mtld"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--words", type=int, help="test only a random choice of so many words")
    parser.add_argument("--rows", type=int, nargs="+", help="only these designs, counted from 0")
    given = parser.parse_args()
    common.describe_machine()
    addresses = Addresses.load(given.words)
    print(f"| Design | Any word significant, of {given.deals} deals | p < 0.01 | Interval covers |")
    for row, (name, deal) in enumerate(named := designs(addresses).items()):
        if given.rows is None or row in given.rows:
            rng = np.random.default_rng(0)
            shares = np.mean([outcome(*deal(rng)) for _ in range(given.deals)], axis=0)
            print(f"| {name} | {shares[0]:.1%} | {shares[1]:.2%} | {shares[2]:.1%} |", flush=True)
    if given.rows is None or len(named) in given.rows:
        richness(addresses, given.deals)


def outcome(counts, sizes, values, options):
    result = lp.trend_counts(counts, values, sizes=sizes, **options)
    columns = result.columns
    covers = (columns["factor_low"] <= 1) & (columns["factor_high"] >= 1)
    small = np.mean(columns["p"] < 0.01)
    return result.is_significant.any(), small, covers[columns["count"] >= 50].mean()


def excerpts(addresses, rng, shape):
    """Random years, and a stretch of each address whose length is the shape's of its year."""
    years, lengths = rng.permutation(addresses.years), addresses.lengths
    wanted = 1000 * shape((years - years.min()) / np.ptp(years)) * rng.uniform(0.7, 1.3, len(years))
    cut = np.minimum(wanted.astype(int), lengths)
    return addresses.corpus.offsets[:-1].astype(int) + rng.integers(lengths - cut + 1), cut, years


def designs(addresses):
    whole, years = addresses.whole(), addresses.years
    *pieces, piece_years = addresses.pieces(3000)
    president = np.unique(addresses.corpus.column("president"), return_inverse=True)[1]
    middles = np.bincount(president, years) / np.bincount(president)

    def drifting(shape, **options):
        def deal(rng):
            starts, lengths, dealt = excerpts(addresses, rng, shape)
            return addresses.count(starts, lengths), lengths, dealt, options

        return deal

    def among_presidents(rng):
        dealt = years + (rng.permutation(middles) - middles)[president]
        return *whole, dealt, {"cluster": president}

    def following(counted, years):
        def deal(rng):
            values = (years - years.mean()) / years.std() + rng.normal(size=len(years))
            return *counted, values, {"controls": {"year": years}}

        return deal

    def rising(factor):
        return lambda share: factor ** (share - 1)

    return {
        "Random years": lambda rng: (*whole, rng.permutation(years), {}),
        "Random log-normal values": lambda rng: (*whole, rng.lognormal(size=len(years)), {}),
        "Three random labels": lambda rng: (*whole, rng.integers(3, size=len(years)), {}),
        "Lengths rise 1.05 times, seldom enough for the guard": drifting(rising(1.05)),
        "Lengths rise 3 times": drifting(rising(3)),
        "Lengths rise 30 times": drifting(rising(30)),
        "Lengths rise 10 times and fall again": drifting(lambda x: 10 ** -abs(2 * x - 1)),
        "Lengths rise 3 times, presence": drifting(rising(3), statistic="presence"),
        "Lengths rise 30 times, presence": drifting(rising(30), statistic="presence"),
        "Lengths rise 30 times, rank": drifting(rising(30), statistic="rank"),
        "Years dealt among presidents, with cluster": among_presidents,
        "Values that follow the year, with controls": following(whole, years),
        "The same on 3,000 pieces": following(pieces, piece_years),
    }


def richness(addresses, deals):
    corpus, rng, alarms = addresses.corpus, np.random.default_rng(0), []
    words = np.array(corpus.vocabulary, object)
    for _ in range(deals):
        starts, lengths, years = excerpts(addresses, rng, lambda share: 10 ** (share - 1))
        texts = [words[corpus.tokens[a : a + n]] for a, n in zip(starts, lengths, strict=True)]
        dealt = lp.Corpus.from_tokens(map(list, texts), metadata={"year": years})
        results = (lp.richness_trend(dealt, "year", measure=m, page_size=50) for m in MEASURES)
        alarms.append([result.columns["p"].item() <= 0.05 for result in results])
    for measure, share in zip(MEASURES, np.mean(alarms, axis=0), strict=True):
        print(f"| Lengths rise 10 times, richness by {measure} | {share:.1%} | | |")


if __name__ == "__main__":
    main()
