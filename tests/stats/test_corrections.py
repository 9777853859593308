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
    p = oracles.p_of_each(sums, alternative)
    observed = p[(sums == labels @ counts).all(1)][0]
    order = np.argsort(observed)
    least_later = np.minimum.accumulate(p[:, order[::-1]], axis=1)[:, ::-1]
    adjusted = np.maximum.accumulate((least_later <= observed[order]).mean(0))[np.argsort(order)]
    return np.maximum(adjusted, observed)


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
    assert "below 0.1, and nothing can be significant" in note


def test_westfall_young_by_document_is_that_of_the_grades():
    rng, labels = np.random.default_rng(0), np.arange(14) < 6
    sizes, effect = rng.integers(500, 3000, 14), np.where(labels[:, None], [5] * 4 + [1] * 26, 1)
    counts = rng.binomial(sizes[:, None], np.geomspace(0.01, 0.0005, 30) * effect)
    grades = np.column_stack([oracles.grades(column / sizes) for column in counts.T])
    options = {"correction": "westfall-young", "match_lengths": False, "min_count": 0}
    result = lp.compare_counts(counts, labels, sizes=sizes, **options)
    expected = step_down_min_p(grades, labels, "two-sided", None)
    assert (expected <= 0.05).sum() == 4
    assert by_word(result, "p_adjusted")[:4] == pytest.approx(expected[:4])
    assert (by_word(result, "p_adjusted") >= expected - 1e-9).all()
    assert (np.diff(result.columns["p_adjusted"]) >= 0).all()


def test_westfall_young_refuses_a_statistic_that_is_no_sum():
    counts, options = [[1, 2], [3, 4], [5, 1]], {"statistic": "g2", "correction": "westfall-young"}
    with pytest.raises(ValueError, match="texts of unequal size"):
        lp.compare_counts(counts, [1, 0, 0], **options)


def holm_tarone(p, least):
    """Each step counts the words not yet passed that could give its p."""
    steps = np.array([q * ((p >= q) & (least <= q * (1 + 1e-9))).sum() for q in p])
    return np.array([min(1, steps[p <= q].max()) for q in p])


@pytest.mark.parametrize("seed", range(12))
def test_holm_tarone_matches_its_definition(seed):
    rng, alternative = np.random.default_rng(seed), ["two-sided", "greater", "less"][seed % 3]
    labels, strata = np.arange(14) < 5, [0, 1] * 7 if seed % 2 else None
    sizes = rng.choice([64, 128, 256], 14) if seed > 5 else np.full(14, 128)
    effect = np.where(labels[:, None], rng.choice([0.05, 1, 1, 8], 60), 1)
    counts = rng.poisson(rng.choice([0.1, 0.3, 3], 60) * effect)
    labellings = np.array(list(oracles.arrangements(labels.tolist(), strata)))
    p = oracles.p_of_each(labellings @ (counts / sizes[:, None]), alternative)
    expected = holm_tarone(p[(labellings == labels).all(1)][0], p.min(0))
    options = {"sizes": sizes, "alternative": alternative, "strata": strata, "min_count": 0}
    result = lp.compare_counts(counts, labels, match_lengths=False, **options)
    assert by_word(result, "p_adjusted") == pytest.approx(expected)


def test_holm_tarone_keeps_the_chance_of_any_false_word_in_every_arrangement():
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.choice([0.1, 0.3, 1], 80), (13, 80))
    p = oracles.p_of_each(np.array(list(oracles.arrangements([True] * 6 + [False] * 7))) @ counts)
    holm, tarone = (
        np.exp([adjust(np.log(row), correction, np.log(p.min(0))).min() for row in p])
        for correction in ("holm", "holm-tarone")
    )
    assert (tarone <= holm).all()
    assert (tarone <= 0.05).sum() > (holm <= 0.05).sum()
    for alpha in np.unique(tarone):
        assert (tarone <= alpha).mean() <= alpha + 1e-12


@pytest.mark.parametrize("options", [{"method": "sample"}, {"method": "t"}, {"statistic": "g2"}])
def test_holm_tarone_is_holm_where_the_least_p_is_unknown(options):
    counts = np.random.default_rng(0).poisson(0.3, (16, 20))
    counts[:8, 0] += 3
    options = options | {"sizes": 100 + np.arange(16) % 4, "n_resamples": 2000}
    tarone, holm = (
        by_word(
            lp.compare_counts(counts, np.arange(16) < 8, correction=name, **options), "p_adjusted"
        )
        for name in ("holm-tarone", "holm")
    )
    assert tarone.tolist() == holm.tolist()


def test_a_design_is_not_called_too_small_where_holm_tarone_lets_words_pass():
    counts = np.random.default_rng(0).poisson(0.1, (12, 500))
    counts[:, 0] = np.arange(12) < 6
    tarone, holm = (
        lp.compare_counts(counts, counts[:, 0], sizes=5000, correction=name)
        for name in ("holm-tarone", "holm")
    )
    assert (tarone.is_significant.sum(), holm.is_significant.sum()) == (1, 0)
    assert not tarone.notes
    assert "cannot go below" in holm.notes[0]


def test_holm_tarone_finds_more_of_the_paper_s_words_also_when_streamed(corpora):
    folders = corpora / "austen", corpora / "shakespeare"
    result = lp.compare(*map(lp.scan, folders))
    holm = adjust(result.columns["log10_p"] * np.log(10), "holm") <= np.log(0.05)
    assert result.is_significant.sum() >= 1.12 * holm.sum()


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
    assert "Leave n_resamples at 'auto'" in " ".join(fixed.notes)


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


def test_the_last_bit_of_a_tied_p_does_not_decide_westfall_and_young_s_order(corpora):
    options = {"unit": "document", "correction": "westfall-young", "n_resamples": 3000}
    columns = lp.compare(corpora / "austen", corpora / "shakespeare", **options).columns
    rows = [columns["word"].tolist().index(word) for word in ("fair", "induced")]
    assert np.ptp(columns["log10_p"][rows]) < 1e-12
    assert columns["p_adjusted"][rows] == pytest.approx([12 / 3001, 16 / 3001])
