import numpy as np
import oracles
import pytest
from oracles import by_word
from scipy import stats

import lexperm as lp
from lexperm.stats import engine
from lexperm.stats.corrections import adjust


def by_definition(p, correction):
    m = len(p)
    if correction == "bonferroni":
        return np.minimum(p * m, 1)
    if correction == "holm":
        return [min(1, max(q * (p >= q).sum() for q in p[p <= own])) for own in p]
    return stats.false_discovery_control(p, method=correction)


@pytest.mark.parametrize("correction", ["holm", "bonferroni", "bh", "by"])
def test_corrections_match_their_definitions_also_below_the_smallest_float(correction):
    p = np.random.default_rng(0).choice(np.geomspace(1e-6, 1, 40), 90)
    assert np.exp(adjust(np.log(p), correction)) == pytest.approx(by_definition(p, correction))
    tiny = np.log(by_definition(p * 1e-9, correction)) - 5000
    assert adjust(np.log(p * 1e-9) - 5000, correction) == pytest.approx(tiny, rel=1e-14)


def test_a_p_of_exactly_alpha_is_significant():
    counts = [[5], [6], [7], [0], [1], [2]]
    result = lp.compare_counts(counts, np.arange(6) < 3, sizes=10, alternative="greater")
    assert result.table["p_adjusted"][0] == 0.05


def step_down_min_p(counts, labels, alternative, strata):
    sums = np.array(list(oracles.arrangements(labels.tolist(), strata))) @ counts
    upper, lower = (stats.rankdata(side * sums, "max", axis=0) for side in (-1, 1))
    two_sided = np.minimum(2 * np.minimum(upper, lower), len(sums))
    p = {"greater": upper, "less": lower, "two-sided": two_sided}[alternative]
    observed = p[(sums == labels @ counts).all(1)][0]
    order = np.argsort(observed)
    least_later = np.minimum.accumulate(p[:, order[::-1]], axis=1)[:, ::-1]
    adjusted = np.maximum.accumulate((least_later <= observed[order]).mean(0))[np.argsort(order)]
    return np.maximum(adjusted, observed / len(sums))


@pytest.mark.parametrize("seed", range(12))
def test_westfall_young_matches_its_definition(seed):
    rng = np.random.default_rng(seed)
    words, alternative = [3, 25, 400, 400][seed % 4], ["two-sided", "greater", "less"][seed % 3]
    labels, strata = np.arange(14) < 6, [0, 1] * 7 if seed > 7 else None
    effect = np.where(labels[:, None], rng.choice([0.05, 1, 1, 1, 8], words), 1)
    counts = rng.poisson(rng.choice([0.2, 1, 6], words) * effect)
    expected = step_down_min_p(counts, labels, alternative, strata)
    options = {"sizes": 100, "alternative": alternative, "strata": strata, "min_count": 0}
    for method, tolerance in [("auto", 1e-9), ("sample", 0.012)]:
        result = lp.compare_counts(
            counts, labels, correction="westfall-young", method=method, **options
        )
        adjusted = by_word(result, "p_adjusted")
        is_worked_out = expected < 0.98
        assert adjusted[is_worked_out] == pytest.approx(expected[is_worked_out], abs=tolerance)
        assert (adjusted >= expected - tolerance).all()


def test_westfall_young_with_a_constant_column():
    counts = np.array([[2, 2, 2, 2, 2, 2], [5, 6, 7, 0, 1, 2]]).T
    result = lp.compare_counts(counts, np.arange(6) < 3, sizes=10, correction="westfall-young")
    assert by_word(result, "p_adjusted").tolist() == [1, 0.1]


def test_westfall_young_states_its_shuffles_and_its_floor():
    counts = np.random.default_rng(0).poisson(2, (60, 5))
    options = {"sizes": 50, "correction": "westfall-young", "n_resamples": 9}
    (note,) = lp.compare_counts(counts, np.arange(60) < 30, **options).notes
    assert "9 shuffles (seed 0)" in note
    assert "floor of 0.1, and no word can be significant" in note


def test_westfall_young_refuses_unequal_units():
    with pytest.raises(ValueError, match="units of equal size"):
        lp.compare_counts([[1, 2], [3, 4], [5, 1]], [1, 0, 0], correction="westfall-young")


@pytest.mark.parametrize("method", ["auto", "sample"])
def test_ten_against_ten_documents_can_pass_the_correction(method):
    counts = np.random.default_rng(0).poisson(3, (20, 1000))
    counts[:, 0] = np.arange(20) < 10
    result = lp.compare_counts(counts, counts[:, 0], sizes=5000, method=method)
    assert result.table["word"][0] == "0"
    assert result.table["p_adjusted"][0] <= 0.05
    if method == "auto":
        assert result.table["p"][0] == pytest.approx(2 / 184756)


def test_only_words_with_almost_no_hits_draw_on_and_no_further_than_the_cap():
    counts = np.random.default_rng(1).poisson(3, (60, 5000))
    counts[:30, 0] += 9
    arguments = counts, np.arange(60) < 30, None, 100
    result = lp.compare_counts(*arguments, method="sample")
    table = result.table
    assert (
        table.row(0, named=True).items() >= {"word": "0", "draws": 10**6, "at_floor": True}.items()
    )
    assert table["p_adjusted"][0] <= 0.05
    assert (table["draws"] > 100_000).sum() < 10
    assert ((table["hits"] >= engine.ENOUGH_HITS) | (table["draws"] == 10**6)).all()
    assert "≤" in str(result)

    fixed = lp.compare_counts(*arguments, method="sample", n_resamples=100_000)
    assert set(fixed.table["draws"]) == {100_000}
    assert not fixed.is_significant.any()
    assert "n_resamples='auto' draws enough" in " ".join(fixed.notes)


def test_the_stopping_rule_keeps_p_valid_at_every_level(monkeypatch):
    """With a first stage of 50 draws, most of the levels below fall in the later stages."""
    monkeypatch.setattr(engine, "FIRST_DRAWS", 50)
    rng, labels, sizes = np.random.default_rng(2), np.arange(40) < 15, np.arange(40) + 10**6
    p = [
        lp.compare_counts(
            rng.integers(0, 10**5, (40, 100)), rng.permutation(labels), sizes=sizes,
            method="sample", match_lengths=False, seed=seed, threads=1,
        ).columns["p"]
        for seed in range(400)
    ]  # fmt: skip
    for level in (0.0005, 0.002, 0.01, 0.05, 0.2, 0.5):
        shares = (np.array(p) <= level).mean(1)
        error = 3.5 * shares.std() / np.sqrt(len(shares))
        assert 0.6 * level - error < shares.mean() < level + error
