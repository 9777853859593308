"""The p of a difference in type-token ratio, from the pages' values, against SciPy's shuffles."""

import common
import numpy as np
from common import DRAWS, report, seconds
from scipy import stats

import lexperm as lp

CHECKING_DRAWS = 5_000


def with_scipy(x, y, draws):
    def difference(x, y, axis):
        return x.mean(axis) - y.mean(axis)

    options = {"vectorized": True, "n_resamples": draws, "batch": 256, "rng": 0}
    return stats.permutation_test((x, y), difference, alternative="greater", **options).pvalue


def with_lexperm(x, y, **options):
    return lp.permutation_test(x, y, alternative="greater", threads=1, **options)


def check_agreement(x, y):
    """The real p may be far below what shuffles resolve, so a random deal is checked too."""
    dealt = np.split(np.random.default_rng(0).permutation(np.concatenate([x, y])), [len(x)])
    for pair in ((x, y), dealt):
        ours, theirs = with_lexperm(*pair).pvalue, with_scipy(*pair, CHECKING_DRAWS)
        error = np.sqrt(ours * (1 - ours) / CHECKING_DRAWS) + 1 / CHECKING_DRAWS
        assert abs(ours - theirs) < 5 * error, f"{ours} against SciPy's {theirs}"


def main():
    corpora = [lp.Corpus.read(path) for path in common.folders(__doc__)]
    common.describe_machine()
    result = lp.richness(*corpora)
    x, y = sorted((result.values_target, result.values_reference), key=np.mean, reverse=True)
    check_agreement(x, y)
    print(f"{len(x):,} against {len(y):,} pages: {with_lexperm(x, y)}")
    scipy = seconds(lambda: with_scipy(x, y, DRAWS), 1)
    report(f"scipy.stats.permutation_test, {DRAWS:,} shuffles", scipy)
    report("lexperm, by default", seconds(lambda: with_lexperm(x, y)), scipy, 100)
    sampled = seconds(lambda: with_lexperm(x, y, method="sample", n_resamples=DRAWS))
    report(f"lexperm, {DRAWS:,} shuffles", sampled, scipy, 100)
    whole = seconds(lambda: lp.richness(*corpora, threads=1))
    report("lexperm.richness, from tokens, with p_documents", whole, scipy)


if __name__ == "__main__":
    main()
