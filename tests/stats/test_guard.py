import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lexperm as lp
from lexperm.stats.design import Design
from lexperm.stats.lengths import _Strata, centred_ranks, imbalance

STATISTICS = ["mean_difference", "g2", "rank", "presence"]
HALVES = np.arange(40) < 20


def by_word(result, name):
    return result.columns[name][np.argsort(result.columns["word"].astype(int))]


def prose(result):
    return " ".join(result.summary().split())


def unlike(sizes, is_target=HALVES, statistic="mean_difference", **groups):
    return imbalance(np.uint64(sizes), Design.of(is_target, **groups), statistic)


def zipf_counts(sizes, words=600):
    rates = 1 / np.arange(1, words + 1) ** 1.3
    return np.random.default_rng(0).multinomial(sizes, rates / rates.sum())


@given(st.lists(st.integers(1, 9), min_size=2), st.lists(st.integers(1, 12), min_size=2))
def test_the_rank_test_of_lengths_is_mann_whitneys(x, y):
    design = Design.of(np.arange(len(x + y)) < len(x))
    expected = stats.mannwhitneyu(x, y, method="asymptotic").pvalue if len(set(x + y)) > 1 else 1
    ranks = centred_ranks(np.array(x + y, float), design.stratum_of)
    assert _Strata(design).p(ranks, step=2) == pytest.approx(expected)


def test_lengths_must_differ_materially_and_beyond_chance():
    assert unlike(np.where(HALVES, 1000, 1055)).tokens == (1000, 1055)
    assert unlike(np.where(HALVES, 1000, 1045)) is None
    assert unlike(np.where(HALVES, 1000, 1060), statistic="presence")
    assert unlike(np.where(HALVES, 1000, 1040), statistic="presence") is None
    assert unlike(np.where(HALVES, 1000, 1001), statistic="rank")
    varied = np.tile(np.geomspace(100, 10_000, 20), 2) * np.where(HALVES, 1, 1.3)
    assert unlike(varied) is None
    assert unlike(varied, strata=np.arange(40) % 20)
    many = np.arange(4000) < 2000
    assert unlike(np.where(many, 1000, 1020), many, "presence")


def test_the_least_difference_in_length_does_not_break_the_ties_of_g2():
    counts = np.isin(np.arange(40), [0, 1])[:, None] * 1
    options = {"sizes": np.where(HALVES, 999, 1000), "statistic": "g2", "n_resamples": 999}
    assert lp.compare_counts(counts, HALVES, match_lengths=False, **options).columns["p"] < 0.01
    assert lp.compare_counts(counts, HALVES, **options).columns["p"] > 0.4


def test_lengths_that_differ_in_opposite_directions_in_two_strata_do_not_cancel():
    strata = np.arange(40) % 2
    assert unlike(np.where(strata == HALVES, 100, 900), strata=strata)
    assert unlike(np.where(strata, 100, 900), strata=strata) is None


def test_clusters_may_differ_only_in_the_spread_of_their_documents():
    sizes = [100, 1900] * 10 + [1000] * 20
    assert unlike(sizes, clusters=np.arange(40) // 2).tokens == (1000, 1000)


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_without_bursts_the_guard_is_the_binomial_test(alternative):
    sizes = np.where(HALVES, 1000, 4000)
    counts = np.where(HALVES[:, None], [1, 0, 1, 2], [0, 1, 5, 2])
    options = {"sizes": sizes, "alternative": alternative, "statistic": "presence"}
    plain = lp.compare_counts(counts, HALVES, match_lengths=False, **options)
    guarded = lp.compare_counts(counts, HALVES, **options)
    law, tokens = stats.binom(counts.sum(0), 0.2), counts[HALVES].sum(0)
    tails = {"greater": law.sf(tokens - 1), "less": law.cdf(tokens)}
    guard = tails.get(alternative, 2 * np.minimum(*tails.values()))
    expected = np.minimum(np.maximum(guard, by_word(plain, "p")), 1)
    assert by_word(guarded, "p") == pytest.approx(expected)
    assert (by_word(guarded, "guarded") == (expected > 1.000001 * by_word(plain, "p"))).all()
    assert not plain.columns["guarded"].any()


def test_p_is_one_where_presence_and_rate_favour_different_sides():
    counts = np.where(HALVES, np.arange(40) % 4 == 0, 1)[:, None] * np.where(HALVES, 9, 1)[:, None]
    options = {"sizes": np.where(HALVES, 100, 3000), "statistic": "presence"}
    assert lp.compare_counts(counts, HALVES, match_lengths=False, **options).columns["p"] < 1e-6
    assert lp.compare_counts(counts, HALVES, **options).columns["p"] == 1


@pytest.mark.parametrize("statistic", STATISTICS)
def test_length_does_not_pass_for_frequency(statistic):
    rng, labels = np.random.default_rng(11), np.arange(100) < 20
    sizes = np.where(labels, 1, 12) * rng.integers(300, 600, 100)
    rates = np.geomspace(2e-5, 3e-3, 1500) * rng.gamma(2, 0.5, (100, 1500))
    counts = rng.binomial(sizes[:, None], rates)
    options = {"sizes": sizes, "statistic": statistic, "n_resamples": 2000}
    guarded = lp.compare_counts(counts, labels, **options)
    plain = lp.compare_counts(counts, labels, match_lengths=False, **options)
    assert (guarded.columns["p"] < 0.01).mean() < 0.015
    assert (by_word(guarded, "p") >= by_word(plain, "p")).all()
    assert np.log10(guarded.columns["p"]) == pytest.approx(guarded.columns["log10_p"])
    assert not (guarded.columns["at_floor"] & guarded.columns["guarded"]).any()
    decided = guarded.columns["guarded"].sum()
    assert f"allows for this. That raised {decided:,} p-values" in prose(guarded)
    assert "p-values are exact." not in prose(guarded)
    assert "approximate" not in prose(plain)
    if statistic != "g2":
        assert (plain.columns["p"] < 0.01).mean() > 0.02


@pytest.mark.parametrize("statistic", STATISTICS)
@pytest.mark.parametrize(
    ("sizes", "targets", "clusters", "said"),
    [
        ([50_000, *range(600, 1400, 2)], 1, None, "whether that is unusual among the other 400"),
        ([50] * 20 + [1950] * 20 + [*range(920, 1080)], 40, None, "lengths are spread"),
        ([500] * 820, 20, [*range(20), *np.repeat(range(20, 60), 20)], "1.0 against 20.0"),
        ([500] * 204, 160, [*np.repeat(range(8), 20), *range(8, 52)], "20.0 against 1.0"),
    ],
    ids=["one long text", "another spread", "small clusters", "large clusters"],
)
def test_no_difference_in_size_passes_for_frequency(statistic, sizes, targets, clusters, said):
    options = {"statistic": statistic, "cluster": clusters, "n_resamples": 2000}
    result = lp.compare_counts(zipf_counts(sizes), np.arange(len(sizes)) < targets, **options)
    assert (result.columns["p"] < 0.01).mean() < 0.016
    assert said in prose(result)


@pytest.mark.parametrize("method", ["auto", "sample"])
def test_westfall_young_adjusts_the_guarded_p(method):
    counts = zipf_counts(np.where(HALVES, 200, 5000), 200)
    counts[HALVES, 150] += 3
    options = {"statistic": "presence", "correction": "westfall-young", "n_resamples": 999}
    counts[~HALVES, 150] = 0
    result = lp.compare_counts(counts, HALVES, method=method, **options)
    assert result.columns["word"][result.is_significant].tolist() == ["150"]
    plain = lp.compare_counts(counts, HALVES, method=method, match_lengths=False, **options)
    assert plain.is_significant.sum() > 50


def test_under_strata_the_ratio_agrees_with_the_test():
    strata = np.repeat([0, 1, 0, 1], [15, 5, 5, 15])
    counts = np.repeat([2, 24, 1, 12], [15, 5, 5, 15])[:, None]
    result = lp.compare_counts(counts, HALVES, sizes=1000, strata=strata)
    [row] = result.table.to_dicts()
    assert (row["direction"], row["log_ratio"]) == ("target", pytest.approx(1))
    assert row["log_ratio_crude"] == pytest.approx(np.log2(150 / 185))
    assert 0 < row["log_ratio_low"] < 1 < row["log_ratio_high"]
    assert "Mantel and Haenszel" in result.methods()
    assert "log_ratio_crude" not in lp.compare_counts(counts, HALVES, sizes=1000).columns


def test_the_interval_covers_bursty_words_and_holds_the_ratio():
    rng = np.random.default_rng(3)
    sizes = rng.integers(500, 5000, 40)
    rates = np.geomspace(1e-5, 1e-2, 1000) * rng.gamma(0.5, 2, (40, 1000))
    counts = rng.poisson(sizes[:, None] * rates * np.where(HALVES, 2, 1)[:, None])
    columns = lp.compare_counts(counts, HALVES, sizes=sizes, method="asymptotic").columns
    low, ratio, high = (columns[f"log_ratio{end}"] for end in ("_low", "", "_high"))
    assert ((low <= ratio) & (ratio <= high)).all()
    is_frequent = columns["count_target"] + columns["count_reference"] >= 50
    assert 0.94 < ((low < 1) & (high > 1))[is_frequent].mean() < 0.995


@pytest.mark.parametrize("documents", [2, 7])
def test_the_interval_is_the_same_by_page_and_by_document(documents, monkeypatch):
    rng, words = np.random.default_rng(0), [f"w{number}" for number in range(300)]
    corpora = [
        lp.Corpus.from_tokens(rng.choice(words, length + n).tolist() for n in range(documents))
        for length in (300, 900)
    ]
    expected = lp.compare(*corpora, unit="document").table.sort("word")
    monkeypatch.setattr("lexperm.counting.postings.PART_ENTRIES", 20)
    pages = lp.compare(*corpora)
    assert expected["log_ratio_low"].null_count() == 0
    assert pages.table.sort("word")["log_ratio_low"].equals(expected["log_ratio_low"])
    if documents == 7:
        assert pages.table.sort("word")["p_documents"].equals(expected["p"])
        assert f"raised {expected['guarded'].sum()} p-values" in prose(pages)
