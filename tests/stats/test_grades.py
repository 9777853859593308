"""The exact test by document, against enumeration of the grades."""

import numpy as np
import oracles
import pytest
from oracles import by_word
from scipy import stats

import lexperm as lp
from lexperm.nulls import null_distribution
from lexperm.stats import problem

PLAIN = {"match_lengths": False, "min_count": 0}


def documents(rng, rows, words=12):
    """Counts of rare and frequent words in documents of unequal length, with one burst."""
    sizes = rng.integers(300, 3000, rows)
    counts = rng.binomial(sizes[:, None], np.geomspace(0.0002, 0.05, words))
    counts[0, words // 2] += 200
    return counts, sizes


def scores(name, rates, clusters, most_unrounded):
    """Each cluster's score for one word."""

    def summed(rates):
        if name == "rank":
            rates = 2 * stats.rankdata(rates) * (rates > 0) - ((rates == 0).sum() + 1) * (rates > 0)
        return np.bincount(clusters, rates)

    if len(set(clusters[rates > 0])) <= most_unrounded:
        return summed(rates)
    return oracles.grades(summed(oracles.bin_edges(rates) if name == "rank" else rates))


@pytest.mark.parametrize("name", ["mean_difference", "rank"])
@pytest.mark.parametrize("rows_in_cluster", [1, 5])
@pytest.mark.parametrize("n_strata", [1, 2, 4])
def test_exact_p_matches_enumeration_of_the_grades(name, rows_in_cluster, n_strata, monkeypatch):
    monkeypatch.setitem(problem.MOST_LISTED, "auto", 0)
    monkeypatch.setattr(problem, "_FEW_RANKS", 12)
    labels, strata = np.arange(16) < 5 + n_strata, np.arange(16) % n_strata
    clusters = np.repeat(np.arange(16), rows_in_cluster)
    counts, sizes = documents(np.random.default_rng(n_strata), len(clusters))
    labellings = np.array(list(oracles.arrangements(labels.tolist(), strata.tolist())))
    graded = np.column_stack([scores(name, column / sizes, clusters, 12) for column in counts.T])
    sums, observed = (labellings @ graded).round(13), (labellings == labels).all(1)
    options = {"statistic": name, "sizes": sizes, "strata": strata[clusters], "cluster": clusters}
    for alternative in ("greater", "less"):
        result = lp.compare_counts(
            counts, labels[clusters], alternative=alternative, **options, **PLAIN
        )
        assert set(result.columns["method"]) == {"exact"}
        expected = oracles.p_of_each(sums, alternative)[observed][0]
        assert by_word(result) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("name", ["mean_difference", "rank"])
@pytest.mark.parametrize("n_strata", [1, 6, 150])
def test_many_documents_need_no_seed_and_come_near_the_unrounded_p(name, n_strata):
    counts, sizes = documents(np.random.default_rng(0), 300)
    counts[0] = counts[1]
    labels, strata = np.arange(300) < 150, np.arange(300) % n_strata
    options = {"statistic": name, "sizes": sizes, "strata": strata, **PLAIN}
    first, second = (lp.compare_counts(counts, labels, seed=seed, **options) for seed in (0, 1))
    assert set(first.columns["method"]) == {"exact"}
    assert first.table.equals(second.table)
    assert "rounded to a scale from 0 to 31" in first.methods()
    sampled = lp.compare_counts(counts, labels, method="sample", n_resamples=20_000, **options)
    assert "rounded" not in sampled.methods()
    assert np.median(np.abs(by_word(first) - by_word(sampled))) < 0.04


def test_ranks_of_few_documents_are_not_rounded():
    counts, sizes = documents(np.random.default_rng(1), 40)
    result = lp.compare_counts(counts, np.arange(40) < 17, sizes=sizes, statistic="rank", **PLAIN)
    rates = counts[:, -1] / sizes
    expected = stats.mannwhitneyu(rates[:17], rates[17:], method="exact").pvalue
    assert by_word(result)[-1] == pytest.approx(expected, rel=1e-9)
    assert "rounded" not in result.methods()


def test_the_null_distribution_is_of_what_was_tested():
    rng = np.random.default_rng(2)
    counts, sizes = documents(rng, 40, 2)
    texts = [
        "rare " * rare + "usual " * usual + "other " * (size - rare - usual)
        for (rare, usual), size in zip(counts, sizes, strict=True)
    ]
    sides = lp.Corpus.from_texts(texts[:20]), lp.Corpus.from_texts(texts[20:])
    result = lp.compare(*sides, unit="document", alternative="greater", match_lengths=False)
    p = dict(zip(result.columns["word"], result.columns["p"], strict=True))
    for word, values, label in [
        ("rare", 1e6 * counts[:, 0] / sizes, "mean rate"),
        ("usual", oracles.grades(counts[:, 1] / sizes), "scaled from 0 to 31"),
    ]:
        null = null_distribution(result, word)
        assert label in null.label
        assert null.observed == pytest.approx(values[:20].mean() - values[20:].mean())
        assert (null.values >= null.observed - 1e-9).mean() == pytest.approx(p[word], abs=0.01)


@pytest.mark.parametrize("name", ["mean_difference", "g2"])
def test_words_at_a_sampled_floor_are_ranked_by_their_standardized_statistic(name):
    rng, labels = np.random.default_rng(3), np.arange(60) < 30
    sizes, strata = rng.integers(5000, 6000, 60), np.arange(60) % 2
    effect = np.where(labels[:, None], [1.5, 9, 0.2, 2, 4, 0.6], 1)
    counts = rng.binomial(sizes[:, None], [0.1, 0.0003, 0.002, 0.01, 0.003, 0.02] * effect)
    options = {"statistic": name, "method": "sample", "n_resamples": 500, "strata": strata}
    result = lp.compare_counts(counts, labels, sizes=sizes, **options, **PLAIN)
    assert result.columns["at_floor"].all()
    residuals = counts - np.outer(sizes, counts.sum(0) / sizes.sum())
    values = residuals if name == "g2" else counts / sizes[:, None]
    excess = labels @ values - values.sum(0) / 2
    deviation = np.sqrt(sum(values[strata == s].var(0, ddof=1) * 30 / 4 for s in (0, 1)))
    expected = np.argsort(-np.abs(excess / deviation)).tolist()
    assert result.columns["word"].astype(int).tolist() == expected
    assert expected != np.argsort(-by_word(result, "g2")).tolist()
