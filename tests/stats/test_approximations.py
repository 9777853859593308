import os
import subprocess
import sys
from pathlib import Path

import mpmath
import numpy as np
import published
import pytest
from click.testing import CliRunner
from scipy import stats

import lexperm as lp
from lexperm.cli import main
from lexperm.stats.approximations import ln_upper_chi_squared

ALTERNATIVES = ["two-sided", "greater", "less"]
CHECKED = published.rows("koplenig-2019-checked")


def inputs(row):
    pairs = (item.split("=") for item in row["inputs"].split() if "=" in item)
    return {name: int(value) for name, value in pairs}


def checked(prefix):
    return [row for row in CHECKED if row["quantity"].startswith(prefix)]


def in_column_order(result):
    return result.table.sort(result.table["word"].cast(int))


@pytest.mark.parametrize("alternative", ALTERNATIVES)
@pytest.mark.parametrize("method", ["t", "welch"])
@pytest.mark.parametrize("are_equal", [True, False])
@pytest.mark.parametrize("statistic", ["mean_difference", "rank", "presence"])
def test_t_tests_of_words_are_scipys(statistic, are_equal, method, alternative):
    rng = np.random.default_rng(0)
    counts, is_target = rng.poisson(np.linspace(0.3, 2.5, 12), (40, 12)), np.arange(40) % 3 == 0
    sizes = np.full(40, 100) if are_equal else rng.integers(50, 400, 40)
    rates = counts / sizes[:, None]
    scores = {"rank": stats.rankdata(rates, axis=0), "presence": 1.0 * (counts > 0)}.get(
        statistic, rates
    )
    options = {"method": method, "alternative": alternative, "statistic": statistic}
    table = in_column_order(
        lp.compare_counts(counts, is_target, sizes=sizes, match_lengths=False, **options)
    )
    x, y = scores[is_target], scores[~is_target]
    moments = [figure for own in (x, y) for figure in (own.mean(0), own.std(0, ddof=1), len(own))]
    expected = stats.ttest_ind_from_stats(*moments, method == "t", alternative)
    assert table["t"].to_numpy() == pytest.approx(expected.statistic, abs=1e-9)
    assert table["p"].to_numpy() == pytest.approx(expected.pvalue, rel=1e-9)
    r = [stats.pearsonr(column, is_target * 1.0).statistic for column in scores.T]
    assert table["r"].to_numpy() == pytest.approx(r, abs=1e-9)
    assert set(table["method"]) == {method}


@pytest.mark.parametrize("method", ["t", "welch"])
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e6, 1), (0, 1e-200), (0, 1e100)])
def test_t_tests_of_values_ignore_shift_and_scale(method, shift, scale):
    rng = np.random.default_rng(1)
    x, y = rng.normal(0.5, 2, 15), rng.normal(0, 1, 40)
    result = lp.permutation_test(x * scale + shift, y * scale + shift, method=method)
    expected = stats.ttest_ind(x, y, equal_var=method == "t")
    assert (result.t, result.pvalue) == pytest.approx((expected.statistic, expected.pvalue))


@pytest.mark.parametrize(
    ("n", "shift"), [(3000, 1.0), (3000, 1.13), (3000, 3), (200, 40), (40, 1e6)]
)
def test_the_far_tail_of_t(n, shift):
    rng = np.random.default_rng(2)
    result = lp.permutation_test(rng.normal(shift, 1, n), rng.normal(0, 1, n), method="t")
    freedom = mpmath.mpf(2 * n - 2)
    p = mpmath.betainc(freedom / 2, 0.5, 0, freedom / (freedom + result.t**2), regularized=True)
    assert result.log10_pvalue == pytest.approx(float(mpmath.log10(p)), rel=1e-10)
    assert result.pvalue > 0


@pytest.mark.parametrize("method", ["t", "welch"])
def test_groups_that_do_not_vary(method):
    assert lp.permutation_test([2, 2, 2], [2, 2], method=method).pvalue == 1
    apart = lp.permutation_test([2, 2, 2], [1, 1], method=method)
    assert (apart.t, apart.r) == (np.inf, 1)
    assert apart.pvalue == pytest.approx(2 / 10)  # One of the ten arrangements, on either side.


@pytest.mark.parametrize(("quantity", "method"), [("printed_exact", "exact"), ("printed_t", "t")])
def test_koplenigs_word_printed(quantity, method):
    (row,) = checked(quantity)
    x, y = (np.zeros(pages, int) for pages in inputs(row).values())
    x[:2] = 1
    result = lp.permutation_test(x, y, method=method, alternative="greater")
    assert result.pvalue == pytest.approx(row["recomputed"], rel=1e-10)
    assert result.pvalue == pytest.approx(row["published"], abs=1e-4)


@pytest.mark.parametrize("row", checked("pages"))
def test_koplenigs_numbers_of_pages(row):
    words, page_size = inputs(row).values()
    corpus = lp.Corpus.from_tokens([["a"] * words])
    assert lp.richness(corpus, corpus, page_size=page_size).target.units == row["published"]


@pytest.mark.parametrize("row", checked("clopper"))
def test_koplenigs_intervals(row):
    from lexperm.stats.pvalues import clopper_pearson

    low, high = clopper_pearson(*map(np.array, inputs(row).values()), 0.95)
    assert round(float(low if row["quantity"].endswith("low") else high), 4) == row["published"]


@pytest.mark.parametrize("row", published.rows("koplenig-2019-small-examples"))
def test_koplenigs_small_examples(row):
    x, y = ([int(count) for count in row[side].split()] for side in ("pages_a", "pages_b"))
    result = lp.permutation_test(x, y, alternative="greater")
    assert result.statistic == row["mean_difference"]
    assert result.pvalue == pytest.approx(row["at_least_as_large"] / row["arrangements"])


def test_the_asymptotic_p_in_the_far_tail():
    def row(**options):
        result = lp.compare_counts(
            [[2000], [100]], [1, 0], sizes=100_000, method="asymptotic", **options
        )
        return result.table.row(0, named=True)

    assert row()["g2"] == pytest.approx(2125.39483051, rel=1e-11)
    assert row()["log10_p"] == pytest.approx(-463.285607, abs=1e-6)
    assert row(alternative="greater")["log10_p"] == pytest.approx(row()["log10_p"] - np.log10(2))
    assert row(alternative="less")["p"] == 1


@pytest.mark.parametrize("freedom", [1, 2, 5, 44, 3001])
def test_the_tail_of_chi_squared(freedom):
    statistics = np.array([0, 0.5, 30, 1300, 1400, 1500, 4000, 7200, 1e4, 1e6])
    tails = [mpmath.gammainc(freedom / 2, x / 2, regularized=True) for x in statistics.tolist()]
    expected = [float(mpmath.log(tail)) for tail in tails]
    assert ln_upper_chi_squared(statistics, freedom) == pytest.approx(expected, rel=1e-10)


def test_the_agreement_table_counts_each_pair_of_conclusions():
    counts = np.random.default_rng(3).poisson(np.geomspace(0.02, 1, 400), (60, 400))
    counts[:20, ::3] *= 3
    exact, t = (
        lp.compare_counts(counts, np.arange(60) < 20, sizes=250, method=method, min_count=least)
        for method, least in [("exact", 2), ("t", 1)]
    )
    joined = exact.table.join(t.table, on="word", maintain_order="left")
    for column, options, alpha in [
        ("p", {"alpha": 0.1, "adjusted": False}, 0.1),
        ("p_adjusted", {}, 0.05),
    ]:
        a, b = joined[column] <= alpha, joined[f"{column}_right"] <= alpha
        result = lp.agreement(exact, t, **options)
        cells = [(a & b).sum(), (a & ~b).sum(), (~a & b).sum(), (~a & ~b).sum(), 0]
        assert result.table["words"].to_list() == cells
        assert result.rate == pytest.approx((a == b).mean())
        assert list(result.disagreements) == joined["word"].filter(a != b).to_list()
    assert f"{len(t) - len(exact)} words" in result.notes[0]


def test_opposite_findings_do_not_agree():
    counts, is_target = np.repeat([[9, 1], [1, 9]], 6, axis=0), np.arange(12) < 6
    first, second = lp.compare_counts(counts, is_target), lp.compare_counts(counts, ~is_target)
    assert lp.agreement(first, second).table["words"].to_list() == [0, 0, 0, 0, 2]
    with pytest.raises(ValueError, match="different levels"):
        lp.agreement(first, lp.compare_counts(counts, is_target, alpha=0.01))


def test_the_agreement_command(tmp_path):
    (tmp_path / "a.txt").write_text("x x x y " * 2 + "x x x x")
    (tmp_path / "b.txt").write_text("y y y x " * 2 + "y y y y")
    arguments = ["agreement", f"{tmp_path}/a.txt", f"{tmp_path}/b.txt", "--page-size", "4"]
    assert "second only\t2\t1.0" in CliRunner().invoke(main, arguments).stdout


def test_the_example_runs_koplenigs_analyses(tmp_path):
    rng = np.random.default_rng(4)
    for name, rate in [("a", 1.3), ("b", 1.35)]:
        words = ["w" + "abcdefghij"[n % 10] * (n % 31) for n in rng.zipf(rate, 12_000).tolist()]
        (tmp_path / f"{name}.txt").write_text(" ".join(words))
    script = Path(__file__).parents[2] / "examples" / "koplenig.py"
    command = [sys.executable, script, tmp_path / "a.txt", tmp_path / "b.txt", "--words", "wb"]
    run = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | {"PYTHONUTF8": "1"}
    )
    assert run.returncode == 0, run.stderr
    printed = next(line for line in run.stdout.splitlines() if line.startswith("'printed'")).split()
    assert (printed[-5], printed[-1]) == ("0.0629", "0.212")
    assert "Table 5" in run.stdout
