import math

import numpy as np
import pytest
from scipy import special, stats

from lexperm._base.workers import Workers
from lexperm.counting.matrix import Matrix
from lexperm.stats import binomial
from lexperm.stats.design import Design
from lexperm.stats.variation import Variation

WORKERS = Workers(None, 2)


def vary(counts, sizes, is_target, strata=None, clusters=None, threads=2):
    matrix, _ = Matrix.from_array(counts)
    design = Design.of(np.asarray(is_target), strata, clusters)
    return Variation.of(matrix, np.arange(matrix.n_words), np.uint64(sizes), design, threads)


def bursty(rng, sizes, words=300):
    rates = rng.gamma(1.0, 1.0, (len(sizes), words)) * np.geomspace(2e-4, 2e-2, words)
    return rng.poisson(rates * sizes[:, None])


def test_tails_and_limits_are_scipys():
    rng = np.random.default_rng(0)
    hits, misses = np.exp(rng.uniform(-3, 13, (2, 3000)))
    misses[:300] = 0
    log_odds = np.log(hits / (misses + 1)) + rng.normal(0, 3, 3000) / np.sqrt(1 + hits)
    expected = special.betainc(hits, misses + 1, special.expit(log_odds))
    found = binomial.ln_tail(hits, misses, log_odds, WORKERS)
    assert np.exp(found) == pytest.approx(expected, rel=1e-6)

    low, high = binomial.log_odds_limits(hits, misses, 0.95, WORKERS)
    assert special.betainc(hits, misses + 1, special.expit(low)) == pytest.approx(0.025, rel=1e-5)
    assert np.isposinf(high[:300]).all()
    beyond = special.betainc(misses, hits + 1, special.expit(-high))
    assert beyond[300:] == pytest.approx(0.025, rel=1e-5)


def test_a_tail_far_below_the_smallest_float_equals_big_integers():
    ways = sum(math.comb(5000, hits) * 9 ** (5000 - hits) for hits in range(4000, 5001))
    expected = math.log(ways) - 5000 * math.log(10)
    assert binomial.ln_tail(4000, 1000, -math.log(9), WORKERS) == pytest.approx(expected, rel=1e-12)
    assert binomial.ln_tail(0, 5, 0.0, WORKERS) == 0


def plain_dispersions(counts, sizes, is_target, strata):
    """Each side's dispersion from every text's residual."""

    def squares(tokens, lengths):
        shares = lengths / lengths.sum()
        residuals = tokens - np.outer(shares, tokens.sum(0))
        return ((residuals / (1 - np.minimum(shares, 0.9))[:, None]) ** 2).sum(0), shares @ shares

    for side in (is_target, ~is_target):
        weights = np.array(
            [sizes[(strata == s) & ~side].sum() / sizes[strata == s].sum() for s in strata]
        )
        weighted, concentration = squares(
            (counts * weights[:, None])[side], (sizes * weights)[side]
        )
        independent = np.maximum(weights[side] ** 2 @ counts[side], 1e-300)
        overall, within = weighted / independent, 0
        for cell in (side & (strata == stratum) for stratum in set(strata[side])):
            own, hidden = squares(counts[cell], sizes[cell])
            blend = (1 - hidden) * own + hidden * overall * counts[cell].sum(0)
            within += weights[cell][0] ** 2 * blend
        yield np.maximum(np.minimum(overall, within / independent), 1), concentration


@pytest.mark.parametrize("n_strata", [1, 3, 12])
def test_the_dispersion_equals_its_slow_twin(n_strata):
    rng = np.random.default_rng(n_strata)
    is_target, strata = rng.random(30) < 0.3, rng.integers(n_strata, size=30)
    sizes = rng.integers(200, 900, 30) * np.where(is_target, 6, 1)
    counts = bursty(rng, sizes)
    found = vary(counts, sizes, is_target, strata)
    (first, hidden_1), (second, hidden_2) = plain_dispersions(counts, sizes, is_target, strata)
    share = special.expit(found.log_odds)
    longer = share * hidden_1 / ((1 - share) * hidden_2)
    target = np.maximum(first, (1 - hidden_1) * first + hidden_1 * (1 + (second - 1) * longer))
    other = np.maximum(second, (1 - hidden_2) * second + hidden_2 * (1 + (first - 1) / longer))
    tokens = np.maximum(found.target + found.reference, 1e-300)
    over_tokens = (found.target * first + found.reference * second) / tokens
    expected = np.maximum(over_tokens, (1 - share) * target + share * other)
    assert found.dispersion == pytest.approx(expected)
    assert found.dispersion.max() > 10


def test_strata_give_the_ratio_of_mantel_and_haenszel_and_the_variance_of_greenland_and_robins():
    rng = np.random.default_rng(1)
    sizes = rng.integers(1000, 30_000, (2, 5))
    (a, b), (n, m) = (counts := rng.integers(1, 60, (2, 5))), sizes
    found = vary(counts.reshape(-1, 1), sizes.ravel(), np.arange(10) < 5, np.arange(10) % 5)
    above, below = (a * m / (n + m)).sum(), (b * n / (n + m)).sum()
    assert found.log_ratio() == pytest.approx(np.log2(above / below))
    variance = (n * m * (a + b) / (n + m) ** 2).sum() / above / below
    assert 1 / found.target + 1 / found.reference == pytest.approx(variance)


def test_a_cluster_is_one_text_on_any_number_of_threads():
    rng = np.random.default_rng(2)
    clusters, sizes = rng.permutation(60) % 12, rng.integers(100, 900, 60)
    counts, merge = bursty(rng, sizes, 900), np.arange(12)[:, None] == clusters
    merged = vary(merge @ counts, merge @ sizes, np.arange(12) % 3 == 0, threads=1)
    found = vary(counts, sizes, clusters % 3 == 0, clusters=clusters)
    assert found.dispersion.tolist() == merged.dispersion.tolist()
    assert found.freedom == merged.freedom


def test_the_interval_of_an_even_word_is_clopper_and_pearsons_widened_by_students_t():
    found = vary(np.repeat([[3], [1]], 10, axis=0), np.full(20, 500), np.arange(20) < 10)
    assert (found.dispersion, found.freedom) == (1, pytest.approx(18))
    worth = (stats.t.ppf(0.975, 18) / stats.norm.ppf(0.975)) ** 2
    a, b = 30 / worth, 10 / worth
    shares = stats.beta.ppf(0.025, a, b + 1), stats.beta.ppf(0.975, a + 1, b)
    limits = np.concatenate(found.log_ratio_limits(WORKERS))
    assert limits == pytest.approx(special.logit(shares) / np.log(2), rel=1e-4)


def test_one_text_against_one_has_no_interval():
    found = vary(np.array([[30], [10]]), [500, 700], [True, False])
    assert np.isnan(found.log_ratio_limits(WORKERS)).all()
