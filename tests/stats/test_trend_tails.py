"""The p of a trend against published tables, enumeration and shuffles; its fit against SciPy."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy import optimize, stats

import lexperm as lp
from lexperm import _core

PLAIN = {"match_lengths": False, "min_count": 0}


def by_word(result, name="p"):
    return result.columns[name][np.argsort(result.columns["word"].astype(int))]


def subjects(values, cases, others):
    """A row for each subject: whether it is a case, and its value."""
    is_case = np.repeat([1, 0], [sum(cases), sum(others)])
    return is_case[:, None], np.concatenate([np.repeat(values, cases), np.repeat(values, others)])


@pytest.mark.parametrize("statistic", ["mean_difference", "presence"])
def test_the_tables_of_the_statxact_manual(statistic):
    options = {"sizes": 1, "alternative": "greater", "statistic": statistic}
    counts, values = subjects(range(5), [48, 38, 5, 1, 1], [17066, 14464, 788, 126, 37])
    alcohol = lp.trend_counts(counts, values, **options).columns
    assert alcohol["p"].item() == pytest.approx(0.104557705693, rel=1e-9)

    cases = [[0, 0, 0, 1], [0, 1, 0, 1], [1, 1, 1, 2]]
    others = [[7, 10, 6, 8], [11, 9, 13, 14], [29, 26, 28, 20]]
    parts = [subjects([0, 1, 5, 50], *stratum) for stratum in zip(cases, others, strict=True)]
    counts, values = map(np.concatenate, zip(*parts, strict=True))
    strata = np.repeat(range(3), [len(part[1]) for part in parts])
    tumours = lp.trend_counts(counts, values, strata=strata, **options).columns
    assert tumours["p"].item() == pytest.approx(0.065097795472, rel=1e-9)
    assert alcohol["method"].item() == tumours["method"].item() == "exact"


def scores_of(counts, sizes, statistic):
    rates = counts / sizes[:, None]
    return {
        "mean_difference": rates,
        "presence": counts > 0,
        "rank": stats.rankdata(rates, axis=0),
    }[statistic] * 1.0


def listed(scores, values, strata):
    """Both tails, and every shuffle's sums."""
    groups = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    orders = [np.concatenate(parts) for parts in product(*map(permutations, groups))]
    sums = values[orders] @ scores[np.concatenate(groups)]
    observed = values @ scores
    return (sums >= observed - 1e-10).mean(0), (sums <= observed + 1e-10).mean(0)


@pytest.mark.parametrize("statistic", ["mean_difference", "presence", "rank"])
@pytest.mark.parametrize("seed", range(6))
def test_small_designs_equal_enumeration(statistic, seed):
    rng = np.random.default_rng(seed)
    counts, sizes = rng.poisson(rng.uniform(0, 4, 30), (7, 30)), rng.choice([100, 200, 300], 7)
    values = [rng.normal(size=7), np.array([0.1, 0.2, 0.3, 0.3, 0.4, 0.6, 0.7])][seed % 2]
    strata = np.arange(7) % (1 + seed % 3)
    upper, lower = listed(scores_of(counts, sizes, statistic), values, strata)
    both = np.minimum(2 * np.minimum(upper, lower), 1)
    for alternative, expected in [("greater", upper), ("less", lower), ("two-sided", both)]:
        options = {"strata": strata, "statistic": statistic, "alternative": alternative}
        result = lp.trend_counts(counts, values, sizes=sizes, **options, **PLAIN)
        assert set(result.columns["method"]) == {"exact"}
        np.testing.assert_allclose(by_word(result), expected, rtol=1e-9)


@pytest.mark.parametrize("statistic", ["mean_difference", "presence", "rank"])
def test_a_cluster_counts_once_with_its_means(statistic):
    rng = np.random.default_rng(1)
    cluster = np.repeat(range(6), [1, 4, 2, 2, 3, 6])
    counts, sizes = rng.poisson(1.0, (18, 30)), rng.choice([100, 200], 18)
    values = rng.integers(1900, 2000, 18)
    means = (cluster == np.arange(6)[:, None]) / np.bincount(cluster)[:, None]
    upper, _ = listed(means @ scores_of(counts, sizes, statistic), means @ values, np.zeros(6))
    options = {"cluster": cluster, "statistic": statistic, "alternative": "greater"}
    result = lp.trend_counts(counts, values, sizes=sizes, **options, **PLAIN)
    np.testing.assert_allclose(by_word(result), upper, rtol=1e-9)


def test_presence_is_exact_on_unrounded_years_far_into_the_tail():
    rng, years = np.random.default_rng(2), np.arange(1800, 1950)
    held = rng.random((150, 4)) < np.linspace(0, 1, 150)[:, None] ** np.array([0.1, 1, 3, 20])
    result = lp.trend_counts(held * 1, years, sizes=9, statistic="presence", **PLAIN)
    expected = [lp.permutation_test(years[rows], years[~rows]).log10_pvalue for rows in held.T]
    np.testing.assert_allclose(by_word(result, "log10_p"), expected, rtol=1e-8)
    assert min(expected) < -12


def trending(rng, documents, words=40):
    slopes, place = rng.normal(0, 0.5, words), np.linspace(-1, 1, documents)[:, None]
    return rng.poisson(rng.uniform(0.05, 3, words) * np.exp(slopes * place))


@pytest.mark.parametrize("strata", [1, 8])
@pytest.mark.parametrize(
    "values", [np.arange(96) // 4, np.arange(96) // 32, 2 ** (np.arange(96) // 12)]
)
def test_the_saddlepoint_agrees_with_shuffles(values, strata):
    # Small counts in equal documents, and few whole values, are not rounded.
    counts = trending(np.random.default_rng(3), 96)
    options = {"sizes": 500, "strata": np.arange(96) % strata, **PLAIN}
    found = lp.trend_counts(counts, values, **options)
    sampled = lp.trend_counts(counts, values, method="sample", n_resamples=200_000, **options)
    assert (found.columns["method"] == "saddlepoint").sum() > 30
    assert set(sampled.columns["method"]) == {"sample"}
    errors = by_word(found, "log10_p") - by_word(sampled, "log10_p")
    assert np.abs(errors[by_word(sampled) > 2e-3]).max() < 0.1


def test_a_lumpy_sum_is_not_left_to_the_saddlepoint():
    rng, values = np.random.default_rng(4), np.append(np.arange(99) % 20, 2000)
    counts = rng.poisson(0.15, (100, 60)) * rng.integers(1, 4, (100, 60))
    found = lp.trend_counts(counts, values, sizes=500, **PLAIN)
    sampled = lp.trend_counts(counts, values, sizes=500, method="sample", seed=1, **PLAIN)
    assert "sample" in found.columns["method"]
    errors = by_word(found, "log10_p") - by_word(sampled, "log10_p")
    assert np.abs(errors[by_word(sampled) > 2e-3]).max() < 0.15


def test_shuffles_are_the_same_on_any_threads_and_instruction_set(monkeypatch):
    rng = np.random.default_rng(5)
    counts, sizes, values = trending(rng, 50), rng.integers(200, 400, 50), rng.normal(size=50)

    def run(**options):
        sampled = {"method": "sample", "n_resamples": 3000, "correction": "westfall-young"}
        results = (
            lp.trend_counts(counts, values, sizes=sizes, **o, **options) for o in ({}, sampled)
        )
        return [by_word(own, name).tolist() for own in results for name in ("p", "p_adjusted")]

    expected = run(threads=1)
    for name in _core.instruction_sets():
        monkeypatch.setenv("LEXPERM_SIMD", name)
        assert run(threads=3) == expected
    reseeded = run(seed=1)
    assert reseeded[:2] == expected[:2]
    assert reseeded[2] != expected[2]


def test_westfall_young_pays_nothing_for_copies_of_a_word_and_in_full_for_unrelated_ones():
    rng, values = np.random.default_rng(6), np.arange(120) // 4
    word = rng.poisson(2 * np.exp(np.linspace(-0.3, 0.3, 120)))[:, None]
    options = {"sizes": 500, "correction": "westfall-young", "n_resamples": 100_000}
    copies = lp.trend_counts(np.tile(word, 20), values, **options).columns
    assert 1e-3 < copies["p"][0] < 0.02
    np.testing.assert_allclose(copies["p_adjusted"], copies["p"], rtol=0.3)
    unrelated = lp.trend_counts(np.hstack([word, rng.poisson(2, (120, 19))]), values, **options)
    p, adjusted = unrelated.columns["p"], unrelated.columns["p_adjusted"]
    assert adjusted[0] == pytest.approx(1 - (1 - p[0]) ** 20, rel=0.15)
    assert (np.diff(adjusted) >= 0).all()


@pytest.mark.parametrize("strata", [1, 3])
def test_the_slope_is_that_of_poisson_regression(strata):
    rng = np.random.default_rng(7)
    values, sizes = np.sort(rng.uniform(1800, 2000, 60)), rng.integers(500, 3000, 60)
    counts, stratum = trending(rng, 60, 8) + (np.arange(60) == 30)[:, None], np.arange(60) % strata
    result = lp.trend_counts(counts, values, sizes=sizes, strata=stratum, per=25)
    for word, slope in zip(counts.T, by_word(result, "slope"), strict=True):

        def score(b, word=word):
            weights = sizes * np.exp(b * (values - 1900))
            means = np.bincount(stratum, weights * values) / np.bincount(stratum, weights)
            return word @ (values - means[stratum])

        assert slope == pytest.approx(optimize.brentq(score, -1, 1, xtol=1e-14), rel=1e-7)
    np.testing.assert_allclose(result.columns["factor"], np.exp(25 * result.columns["slope"]))


def test_the_interval_covers_the_slope_of_bursty_words():
    rng, values = np.random.default_rng(8), np.arange(100)
    sizes = rng.integers(500, 5000, 100)
    rates = 0.002 * np.exp(0.01 * values)[:, None] * rng.gamma(1, 1, (100, 1000))
    columns = lp.trend_counts(rng.poisson(rates * sizes[:, None]), values, sizes=sizes).columns
    covers = (columns["factor_low"] < np.exp(0.1)) & (np.exp(0.1) < columns["factor_high"])
    assert 0.93 < covers.mean() < 0.99


def test_a_word_at_one_end_only_has_a_limit_on_one_side():
    columns = lp.trend_counts([[0], [0], [0], [9]], [1, 2, 3, 4], sizes=100).columns
    assert columns["factor"].item() == columns["factor_high"].item() == np.inf
    # Nine independent tokens all have the last of four values with this chance, at a factor of f.
    f = columns["factor_low"].item()
    deviance = -2 * 9 * np.log(f**3 / (1 + f + f**2 + f**3))
    assert deviance == pytest.approx(stats.chi2.isf(0.05, 1), rel=1e-6)


@pytest.mark.parametrize("statistic", ["mean_difference", "presence", "rank"])
def test_the_guard_keeps_growing_documents_from_passing_for_a_trend(statistic):
    rng, sizes = np.random.default_rng(9), np.geomspace(50, 5000, 400).astype(int)
    counts = rng.poisson(np.outer(sizes, np.geomspace(1e-5, 1e-3, 300)))
    counts[:, -1] = rng.poisson(sizes * np.geomspace(1e-3, 2e-2, 400))
    plain, guarded = (
        lp.trend_counts(counts, range(400), sizes=sizes, statistic=statistic, match_lengths=match)
        for match in (False, True)
    )
    assert plain.is_significant.sum() > (1 if statistic == "mean_difference" else 100)
    assert guarded.columns["word"][guarded.is_significant].tolist() == ["299"]
    assert (by_word(guarded) >= by_word(plain)).all()
    assert "a second, approximate test" in guarded.notes[0]
    assert "the larger of the permutation p" in guarded.methods()
    assert "the larger of the permutation p" not in plain.methods()
