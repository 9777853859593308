import math

import mpmath
import numpy as np
import published
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lexperm as lp
from lexperm.stats.measures import MEASURES

RANKINGS = ["p", "g2", "log_ratio", *(name for name in MEASURES if name != "p_interval")]


def row_of(a, n1, b, n2, **options):
    result = lp.compare_counts([[a], [b]], [1, 0], sizes=[n1, n2], method="asymptotic", **options)
    return result.table.row(0, named=True)


def exact_g2(table):
    with mpmath.workdps(60):
        rows, columns, total = (
            list(map(sum, table)),
            list(map(sum, zip(*table, strict=True))),
            sum(map(sum, table)),
        )
        terms = [
            cell * mpmath.log(mpmath.mpf(cell) * total / rows[i] / columns[j])
            for i, row in enumerate(table)
            for j, cell in enumerate(row)
            if cell
        ]
        return float(2 * mpmath.fsum(terms))


@pytest.mark.parametrize("row", published.rows("rayson-two-corpora"))
def test_raysons_spreadsheet(row):
    ours = row_of(row["freq1"], row["size1"], row["freq2"], row["size2"], measures=MEASURES)
    ours["ll_two_cell"] = ours["log_likelihood"]
    for name in list(row)[4:]:
        expected = math.inf if row[name] is None else row[name]
        assert ours[name] == pytest.approx(expected, rel=1e-11, abs=1e-12), name


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        (
            (7, 1000, 2, 1000),
            (2.95449418451, 0.0856390997, 2.94193766704, 2.790334, 1.807355, 3.498751, 0),
        ),
        (
            (12, 1000, 0, 3000),
            (33.3796080939, 7.58147516e-9, 33.2710646669, 36.108325, 6.169925, 12001, 3.059319),
        ),
        (
            (600, 10000, 400, 10000),
            (42.3763291394, 7.52958381e-11, 40.2710271014, 42.105263, 0.584963, 1.499988, 0.400026),
        ),
    ],
)
def test_other_tools_definitions(counts, expected):
    row = row_of(*counts, measures=MEASURES)
    assert [row[name] for name in ("g2", "p", "log_likelihood")] == pytest.approx(
        expected[:3], rel=1e-9, abs=0
    )
    rounded = [row[name] for name in ("chi2", "log_ratio", "simple_maths", "lrc")]
    assert rounded == pytest.approx(expected[3:], abs=5e-7)


def test_lrc_is_corrected_for_the_number_of_words():
    counts, sizes = [[40, 2, 9], [5, 70, 9]], [1000, 3000]
    result = lp.compare_counts(counts, [1, 0], sizes=sizes, method="asymptotic", measures=["lrc"])
    low = stats.binomtest(40, 45).proportion_ci(1 - 0.05 / 3).low
    high = stats.binomtest(2, 72).proportion_ci(1 - 0.05 / 3).high
    expected = [math.log2(3 * share / (1 - share)) for share in (low, high)]
    assert result.table.sort("word")["lrc"].to_list() == pytest.approx([*expected, 0])


def test_dp_is_half_the_distance_between_shares():
    counts = np.random.default_rng(0).poisson(1.5, (9, 20)) * (np.arange(9) + 1)[:, None]
    counts[:4, 0] = 0
    table = lp.compare_counts(counts, np.arange(9) < 4, measures=["dp"]).table
    table = table.sort(table["word"].cast(int))
    for name, own in [("dp_target", counts[:4, 1:]), ("dp_reference", counts[4:, 1:])]:
        sizes = (counts[:4] if name == "dp_target" else counts[4:]).sum(1, keepdims=True)
        expected = np.abs(own / own.sum(0) - sizes / sizes.sum()).sum(0) / 2
        assert table[name][1:].to_numpy() == pytest.approx(expected)
    assert table["dp_target"][0] is None


@pytest.mark.parametrize("rank_by", RANKINGS)
def test_a_table_can_be_ranked_by_any_measure(rank_by):
    rng = np.random.default_rng(1)
    counts = rng.poisson(rng.gamma(2, 30, (2, 40)).repeat(4, axis=0))
    table = lp.compare_counts(counts, np.arange(8) < 4, rank_by=rank_by).table
    if rank_by == "dp":
        own = np.where(table["direction"] == "target", table["dp_target"], table["dp_reference"])
        strength = -own
    else:
        values = table[rank_by].to_numpy()
        if rank_by in ("relative_risk", "odds_ratio", "simple_maths", "pct_diff"):
            ratios = 1 + values / 100 if rank_by == "pct_diff" else values
            strength = np.maximum(ratios, 1 / ratios)
        else:
            strength = {"p": -values, "bic": values, "ell": values}.get(rank_by, np.abs(values))
    assert (np.diff(strength) <= 1e-12).all()
    assert strength[0] > strength[-1]


@pytest.mark.parametrize("rank_by", RANKINGS)
@pytest.mark.parametrize("counts", [[[3], [2]], [[3, 0, 0], [0, 2, 0]]])
def test_words_that_fill_or_miss_a_corpus_raise_no_warning(counts, rank_by):
    result = lp.compare_counts(counts, [1, 0], min_count=0, measures=MEASURES, rank_by=rank_by)
    assert result.table["p"].to_list() == [1] * len(counts[0])
    assert result.table["chi2"].null_count() == result.table["lrc"].null_count() == 0


@pytest.mark.parametrize("row", published.rows("mahout-g2"))
def test_mahouts_tables(row):
    table = [[row["k11"], row["k12"]], [row["k21"], row["k22"]]]
    assert lp.g2_table(table) == pytest.approx(row["g2"], abs=row["abs_tolerance"])


@given(st.integers(2, 5), st.integers(2, 5), st.data())
def test_the_multinomial_g2_is_right_to_the_last_digits(n_rows, n_columns, data):
    cell = st.integers(0, 3) | st.integers(0, 10**12)
    table = [[data.draw(cell) for _ in range(n_columns)] for _ in range(n_rows)]
    assert lp.g2_table(table) == pytest.approx(exact_g2(table), rel=1e-11, abs=1e-30)


def test_tables_can_be_stacked():
    tables = np.random.default_rng(2).integers(1, 50, (6, 3, 4))
    expected = [stats.chi2_contingency(own, lambda_="log-likelihood").statistic for own in tables]
    assert lp.g2_table(tables) == pytest.approx(expected)


@pytest.mark.parametrize("table", [[1, 2], [[1, 2]], [[1, 2], [3, -1]], [[1, 2], [3, math.nan]]])
def test_bad_tables_are_refused(table):
    with pytest.raises(ValueError, match="table must"):
        lp.g2_table(table)
