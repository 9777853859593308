"""The trend job: every word of the State of the Union addresses, by year.

Given the two folders of the large job, it also times a trend there against the test by document.
"""

import argparse
import warnings

import common
import numpy as np
from addresses import Addresses
from common import DRAWS, report, seconds

import lexperm as lp

BASELINE_DRAWS = 5120
PEER_DRAWS = 200
BATCH = 256


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", metavar="TARGET REFERENCE")
    folders = parser.parse_args().folders
    common.describe_machine()
    if folders:
        large_job(folders)
    else:
        trend_job()


def trend_job():
    addresses = Addresses.load()
    (counts, sizes), years = addresses.whole(), addresses.years
    print(f"{counts.shape[0]:,} addresses, {counts.shape[1]:,} words, {counts.nnz:,} entries")
    rates = (counts.toarray() / sizes[:, None]).astype(np.float32)

    def with_numpy():
        values, rng = (years - years.mean()).astype(np.float32), np.random.default_rng(0)
        observed, hits = values @ rates, np.zeros((2, rates.shape[1]), np.int64)
        tie = 1e-5 * np.abs(values).max() * rates.max(0)
        low, high = observed - tie, observed + tie
        for _ in range(BASELINE_DRAWS // BATCH):
            shuffled = rng.permuted(np.tile(values, (BATCH, 1)), axis=1) @ rates
            hits[0] += (shuffled >= low).sum(0, dtype=np.int16)
            hits[1] += (shuffled <= high).sum(0, dtype=np.int16)
        return hits

    def ours(**options):
        result = lp.trend_counts(counts, years, sizes=sizes, threads=1, **options)
        assert result.table.height == rates.shape[1]
        return result

    sampled = {"method": "sample", "n_resamples": DRAWS}
    common.check_agreement(ours(match_lengths=False, **sampled), with_numpy(), BASELINE_DRAWS)
    numpy = seconds(with_numpy, 3) * DRAWS / BASELINE_DRAWS
    default, shuffling = seconds(ours), seconds(lambda: ours(**sampled), 2)
    report(f"default, against NumPy ({numpy:.1f} s, scaled)", default, numpy, 25)
    report("sampled, against NumPy", shuffling, numpy, 3)
    whole = seconds(lambda: lp.trend(addresses.corpus, "year", threads=1).table)
    report("default, from the corpus and so with counting", whole, numpy, 25)

    peer = with_nilearn(rates, years)
    report(f"default, against nilearn ({peer:.0f} s, scaled)", default, peer)
    report("sampled, against nilearn", shuffling, peer)


def with_nilearn(rates, years):
    """Its p-values are of the largest t, so they are not ours. Its setting up is not timed."""
    from nilearn.mass_univariate import permuted_ols

    def run(draws):
        with warnings.catch_warnings(action="ignore"):
            permuted_ols(years[:, None], rates, n_perm=draws, random_state=0, n_jobs=1)

    few, many = (seconds(lambda n=n: run(n), 2) for n in (1, PEER_DRAWS + 1))
    return (many - few) * DRAWS / PEER_DRAWS


def large_job(folders):
    corpus = lp.Corpus.read(folders)
    years = np.random.default_rng(0).integers(1800, 2000, corpus.n_documents)
    dated = lp.Corpus.read(folders, metadata={"file": corpus.names, "year": years})
    del corpus
    sides = dated.split("folder")
    by_document = seconds(lambda: lp.compare(*sides, unit="document").table, 1)
    trend = seconds(lambda: lp.trend(dated, "year").table, 1)
    report(f"trend, against the test by document ({by_document:.1f} s)", trend, by_document, 0.5)


if __name__ == "__main__":
    main()
