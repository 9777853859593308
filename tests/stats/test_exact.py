import csv
import math
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from oracles import by_word
from scipy import stats

import lexperm as lp
from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.counting.matrix import Matrix
from lexperm.stats import engine

with (Path(__file__).parents[1] / "data" / "exact-tails.csv").open() as file:
    TAILS = list(csv.DictReader(file))


@pytest.mark.parametrize("row", TAILS, ids=[row["kind"] for row in TAILS])
def test_reference_tails_fit_the_budget_and_match(row):
    classes = np.array([pair.split(":") for pair in row["histogram"].split()], np.uint32)
    values, pages = classes[classes[:, 0] > 0].T.copy()
    histogram = Matrix(np.array([0, len(values)], np.uintp), values, pages)
    drawn, sums = int(row["k"]), np.array([int(row["s"])])
    sides = [drawn, int(classes[:, 1].sum()) - drawn]
    for alternative in ("greater", "less"):
        _, (ln_p, _) = _core.exact_of_histograms(
            histogram, (sums, alternative), sides, engine.EXACT_BUDGET, Workers("")
        )
        expected = float(row[f"log10_p_{alternative}"])
        assert abs(ln_p[0] / math.log(10) - expected) <= 1e-9 * max(1, abs(expected))


def test_koplenigs_printed():
    counts = np.zeros((6771, 1), int)
    counts[[5, 900]] = 1
    result = lp.compare_counts(counts, np.arange(6771) < 3117, sizes=250, alternative="greater")
    assert result.table["p"][0] == pytest.approx(0.2118813682559233, rel=1e-13)
    assert result.table["method"][0] == "exact"


def test_presence_is_fishers_exact_test():
    rng = np.random.default_rng(1)
    sizes, labels = rng.integers(50, 500, 300), np.arange(300) < 110
    counts = rng.poisson(sizes[:, None] * np.geomspace(1e-4, 2e-2, 40) * (1 + labels[:, None]))
    result = lp.compare_counts(
        counts,
        labels,
        sizes=sizes,
        statistic="presence",
        alternative="greater",
        match_lengths=False,
        min_count=0,
    )
    held = counts > 0
    expected = stats.hypergeom.sf(held[labels].sum(0) - 1, 300, held.sum(0), 110)
    assert by_word(result) == pytest.approx(expected, rel=1e-10)
    assert set(result.table["method"]) == {"exact"}


def test_arrangements_past_64_bits():
    counts = np.repeat([[1], [0]], 35, axis=0)
    result = lp.compare_counts(counts, counts[:, 0], sizes=10)
    assert result.table["p"][0] == pytest.approx(float(Fraction(2, math.comb(70, 35))), rel=1e-12)


def test_a_word_past_the_budget_is_sampled_or_refused():
    rng = np.random.default_rng(2)
    counts = np.column_stack([rng.integers(0, 10**9, 60), rng.integers(0, 3, 60)])
    arguments = counts, np.arange(60) < 30, ["wide", "narrow"], 2 * 10**9
    table = lp.compare_counts(*arguments).table
    assert dict(table["word", "method"].rows()) == {"wide": "sample", "narrow": "exact"}
    with pytest.raises(ValueError, match=r"out of reach for 'wide'.*too long"):
        lp.compare_counts(*arguments, method="exact")


def test_the_papers_job_is_exact_and_sampling_agrees(corpora):
    pair = [lp.Corpus.read(corpora / name) for name in ("austen", "shakespeare")]
    exact = lp.compare(*pair, alternative="greater").table.sort("word")
    sampled = lp.compare(
        *pair, alternative="greater", method="sample", n_resamples=engine.FIRST_DRAWS
    )
    assert set(exact["method"]) == {"exact"}
    assert exact["log10_p"].min() < -700
    hits, p = sampled.table.sort("word")["hits"].to_numpy(), exact["p"].to_numpy()
    binomial = stats.binom(engine.FIRST_DRAWS, p)
    assert np.minimum(binomial.cdf(hits), binomial.sf(hits - 1)).min() > 1e-3 / len(p)
    varies = binomial.var() > 100
    z = (hits - binomial.mean())[varies] / binomial.std()[varies]
    assert abs(z.mean()) < 0.1
    assert z.std() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("targets", [1, 2, 3, 17, 18, 19])
def test_a_handful_of_documents_against_the_rest_equals_enumeration(targets):
    rng = np.random.default_rng(targets)
    counts, sizes = rng.poisson([0.9, 2, 30], (20, 3)), rng.choice([60, 90, 120], 20)
    result = lp.compare_counts(
        counts, np.arange(20) < targets, sizes=sizes, match_lengths=False, alternative="greater"
    )
    for word, p in zip(result.columns["word"], result.columns["p"], strict=True):
        rates = (counts[:, int(word)] * 360 // sizes).tolist()
        sums = np.array([sum(chosen) for chosen in combinations(rates, targets)])
        assert p == pytest.approx((sums >= sum(rates[:targets])).mean(), rel=1e-12)
