import itertools
from fractions import Fraction

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lexperm as lp
from lexperm.stats.pvalues import clopper_pearson


@pytest.mark.parametrize(
    ("x", "y", "alternative", "difference", "p"),
    [
        # Koplenig's three examples.
        ([70, 74, 72], [67, 69, 71], "greater", 3, 2 / 20),
        ([2, 2, 2, 2, 2], [1, 1, 1, 1, 1], "greater", 1, 1 / 252),
        ([1, 1, 1, 1, 6], [1, 1, 1, 1, 1], "greater", 1, 126 / 252),
        ([0.1, 0.2, 0.3], [0.3, 0.2, 0.1], "greater", 0, 0.7),
        ([1, 0, 0], [0, 0, 0], "greater", 1 / 3, 0.5),
        ([1, 0, 0], [0, 0, 0], "two-sided", 1 / 3, 1),
        ([3, 4], [0, 0, 0, 1, 1], "two-sided", 3.1, 2 / 21),
        ([0.0], [0.0], "two-sided", 0, 1),
        ([2**62 + 1, 2**62 + 2], [2**62, 2**62], "greater", 1.5, 1 / 6),
        ([2**63, 2**63 + 1], [2**63 - 2, 2**63 - 1], "greater", 2, 1 / 6),
        ([2**70 + 1, 2**70 + 2], [2**70, 2**70], "greater", 1.5, 1 / 6),
        ([1e300, 2e300], [-1e300, 0.5], "greater", 2e300, 1 / 6),
        ([3e-320, 2e-320], [1e-320, 0], "greater", 2e-320, 1 / 6),
        ([True, True], [False, False], "greater", 1, 1 / 6),
    ],
)
def test_known_answers(x, y, alternative, difference, p):
    result = lp.permutation_test(x, y, alternative=alternative)
    assert (result.statistic, result.pvalue) == pytest.approx((difference, p), rel=1e-12, abs=1e-15)
    assert result.method == "exact"
    assert result.pvalue_interval() == (result.pvalue, result.pvalue)


whole_numbers = st.lists(st.integers(-9, 9) | st.integers(-5000, 5000), min_size=1, max_size=7)


@given(whole_numbers, whole_numbers, st.sampled_from([1, 10, 3, 1000]), st.sampled_from([0, 10**6]))
def test_fractions_tie_as_they_would_without_rounding(x, y, denominator, offset):
    sums = [sum(chosen) for chosen in itertools.combinations(x + y, len(x))]
    x_real, y_real = ([float(offset + Fraction(v, denominator)) for v in own] for own in (x, y))
    for alternative in ("greater", "less", "two-sided"):
        expected = float(oracles.p_value(sums, sum(x), alternative))
        assert lp.permutation_test(x_real, y_real, alternative=alternative).pvalue == pytest.approx(
            expected
        )


def test_sampling_agrees_with_scipy():
    rng = np.random.default_rng(0)
    x, y = rng.lognormal(0.4, size=40), rng.lognormal(size=55)
    ours = lp.permutation_test(x, y)
    theirs = stats.permutation_test(
        (x, y), lambda x, y, axis: x.mean(axis) - y.mean(axis), n_resamples=50_000, rng=0
    )
    assert (ours.method, ours.draws) == ("sample", 100_000)
    assert ours.pvalue == 2 * (ours.hits + 1) / 100_001
    assert ours.statistic == pytest.approx(theirs.statistic)
    assert ours.pvalue == pytest.approx(theirs.pvalue, abs=0.012)
    low, high = ours.pvalue_interval()
    assert low < ours.pvalue < high


def test_sampled_ties_survive_rounding_in_large_samples():
    x, y = np.random.default_rng(1).integers(0, 4, (2, 300))
    whole, tenths = (lp.permutation_test(x / d, y / d, method="sample") for d in (1, 10))
    assert whole.hits == tenths.hits


def test_single_precision_does_not_blur_a_small_group_among_many():
    values = 1000 + np.random.default_rng(0).normal(size=200_010).astype(np.float32)
    assert lp.permutation_test(values[:10] + np.float32(1.5), values[10:], n_resamples=999).at_floor


def test_a_t_test_of_groups_that_do_not_vary_gives_the_exact_p():
    assert lp.permutation_test([1, 1], [0, 0], method="t").pvalue == pytest.approx(1 / 3)


def test_a_seed_gives_these_hits_in_every_release():
    x, y = np.arange(40) % 7, np.arange(50) % 6
    assert lp.permutation_test(x, y, method="sample", n_resamples=5000, seed=7).hits == 664
    assert lp.permutation_test(x[:6], y[:7], method="sample", n_resamples=5000).hits == 2083


def test_the_floor_is_marked():
    result = lp.permutation_test(np.arange(30) + 99.5, np.arange(30), n_resamples=999)
    assert (result.pvalue, result.at_floor) == (2 / 1000, True)
    assert "p ≤ 0.002" in str(result)


def test_koplenigs_intervals():
    low, high = clopper_pearson(np.array([9, 900]), np.array([1000, 100_000]), 0.95)
    assert low == pytest.approx([0.004123395660314189, 0.0084239384667936])
    assert high == pytest.approx([0.017015783070048987, 0.009604803881296625])


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([], {}, "at least one number"),
        ([[1, 2]], {}, "shape"),
        ([1, float("nan")], {}, "NaN"),
        ([1, None], {}, "missing"),
        ([2**62, 5], {}, "too far apart"),
        (np.ma.array([1, 999], mask=[0, 1]), {}, "masked"),
        (["a"], {}, "real numbers"),
        ([1], {"alternative": "bigger"}, "alternative must be one of"),
        ([1], {"n_resamples": 0}, "n_resamples must be"),
        (np.sqrt(np.arange(40)), {"method": "exact"}, "out of reach"),
    ],
)
def test_bad_input(x, options, message):
    with pytest.raises(ValueError, match=message):
        lp.permutation_test(x, np.arange(40), **options)
