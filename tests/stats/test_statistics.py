"""Every statistic, with strata and clusters, against brute force."""

import numpy as np
import oracles
import pytest
from oracles import by_word

import lexperm as lp

STATISTICS = ["mean_difference", "g2", "rank", "presence"]


def random_case(rng):
    """A few clusters of rows, with many ties and mirror images."""
    units = int(rng.integers(4, 10))
    rows_in = rng.integers(1, 4, units) if rng.random() < 0.5 else np.ones(units, int)
    clusters = np.repeat(np.arange(units), rows_in)
    labels = np.concatenate([[True, False], rng.random(units - 2) < 0.4])[clusters]
    strata = np.concatenate([[0, 0], rng.integers(0, 2, units - 2) * (rng.random() < 0.5)])[
        clusters
    ]
    sizes = rng.choice([[60], [30, 60, 90], [17, 1000, 333, 58]][rng.integers(3)], len(clusters))
    counts = rng.binomial(sizes[:, None], [0.003, 0.02, 0.1, 0.6])
    counts = np.column_stack([counts, sizes // 10, sizes])
    return counts, labels, sizes, strata.tolist(), clusters.tolist()


@pytest.mark.parametrize("name", STATISTICS)
@pytest.mark.parametrize("seed", range(25))
def test_exact_and_sampled_p_match_enumeration(name, seed):
    counts, labels, sizes, strata, clusters = random_case(np.random.default_rng(seed))
    alternative = ["two-sided", "greater", "less"][seed % 3]
    labellings = list(oracles.arrangements(labels.tolist(), strata, clusters))
    expected = []
    for column in counts.T.tolist():
        of = oracles.statistic(name, column, sizes.tolist())
        expected.append(
            float(oracles.p_value(list(map(of, labellings)), of(labels.tolist()), alternative))
        )

    options = {"statistic": name, "alternative": alternative, "strata": strata, "cluster": clusters}
    options |= {"sizes": sizes, "match_lengths": False, "min_count": 0}
    exact = lp.compare_counts(counts, labels, **options)
    assert by_word(exact) == pytest.approx(expected, rel=1e-9)
    assert set(exact.table["method"]) == {"exact"}
    sampled = lp.compare_counts(counts, labels, method="sample", n_resamples=40_000, **options)
    assert by_word(sampled) == pytest.approx(expected, abs=0.022)


@pytest.mark.parametrize("name", STATISTICS)
def test_listing_the_arrangements_of_many_documents(name):
    rng = np.random.default_rng(5)
    sizes, labels = rng.choice([100, 200, 350], 15), np.arange(15) < 3
    counts = rng.binomial(sizes[:, None], [0.01, 0.05, 0.3])
    result = lp.compare_counts(counts, labels, sizes=sizes, statistic=name, match_lengths=False)
    for column, p in zip(counts.T.tolist(), by_word(result), strict=True):
        of = oracles.statistic(name, column, sizes.tolist())
        values = list(map(of, oracles.arrangements(labels.tolist())))
        assert p == pytest.approx(float(oracles.p_value(values, of(labels.tolist()), "two-sided")))


@pytest.mark.parametrize("name", ["mean_difference", "rank", "presence"])
def test_rare_words_are_exact_among_countless_arrangements(name):
    rng = np.random.default_rng(6)
    sizes, labels, strata = rng.integers(50, 500, 120), np.arange(120) % 3 == 0, np.arange(120) % 2
    counts = rng.poisson(0.04, (120, 30))
    options = {"sizes": sizes, "statistic": name, "strata": strata, "min_count": 0}
    exact = lp.compare_counts(counts, labels, **options)
    sampled = lp.compare_counts(counts, labels, method="sample", n_resamples=200_000, **options)
    assert set(exact.table["method"]) == {"exact"}
    assert by_word(exact) == pytest.approx(by_word(sampled), abs=0.01)


@pytest.mark.parametrize("name", ["mean_difference", "g2"])
def test_one_bursty_document(name):
    counts = np.array([[40, 0, 0, 0, 0, 0, 0, 0], [10, 10, 10, 10, 0, 0, 0, 0]]).T
    result = lp.compare_counts(counts, np.arange(8) < 4, sizes=1000, statistic=name)
    assert by_word(result) == pytest.approx([1, 2 / 70])
    assert by_word(result, "g2") == pytest.approx([55.65, 55.65], abs=0.005)


def test_direction_follows_the_tested_statistic():
    # One long document makes the pooled rate higher in the target, and the mean rate lower.
    counts, sizes = [[500], [0], [0], [3], [3], [3]], [10_000, 100, 100, 100, 100, 100]
    directions = [
        lp.compare_counts(counts, np.arange(6) < 3, sizes=sizes, statistic=name).table["direction"][
            0
        ]
        for name in ("mean_difference", "g2")
    ]
    assert directions == ["reference", "target"]


def test_impossible_designs_name_the_cause():
    counts, labels = np.ones((4, 1), int), [1, 1, 0, 0]
    with pytest.raises(ValueError, match="cluster 'b' has documents in both corpora"):
        lp.compare_counts(counts, labels, cluster=list("abbc"))
    with pytest.raises(ValueError, match="cluster 'a' has documents in more than one stratum"):
        lp.compare_counts(counts, labels, cluster=list("aabc"), strata=[1, 2, 1, 2])
    with pytest.raises(ValueError, match="no stratum has texts of both"):
        lp.compare_counts(counts, labels, strata=labels)
    with pytest.raises(ValueError, match="row 2 has no value for stratum"):
        lp.compare_counts(counts, labels, strata=[1, 2, None, 2])
