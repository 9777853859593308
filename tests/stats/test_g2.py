import numpy as np
import oracles
import published
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexperm as lp


def test_dunnings_table_2():
    rows = published.rows("dunning-1993-table2")
    a, not_a, b, not_b, expected = (
        np.array([row[name] for row in rows])
        for name in ("k_ab", "k_a_notb", "k_nota_b", "k_nota_notb", "g2")
    )
    assert lp.g2(a, a + not_a, b, b + not_b) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("row", published.rows("mahout-g2"))
def test_mahouts_values(row):
    g2 = lp.g2(row["k11"], row["k11"] + row["k12"], row["k21"], row["k21"] + row["k22"])
    assert g2 == pytest.approx(row["g2"], abs=row["abs_tolerance"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ((5, 100, 0, 200), 11.1565967597),
        ((3, 3, 2, 2), 0),
        ((0, 3, 0, 2), 0),
        ((30, 5e9, 10, 5e9), 10.4649629153),
        ((1, 1e9, 3, 3e9), 0),
        ((2000, 100_000, 100, 100_000), 2125.39483051),
    ],
)
def test_known_values(cells, expected):
    assert type(lp.g2(*cells)) is float
    assert lp.g2(*cells) == pytest.approx(expected, rel=1e-10, abs=0)


@given(st.integers(1, 10**13), st.integers(1, 10**13), st.floats(0, 1), st.integers(-50, 50))
def test_nearly_equal_rates_keep_their_digits_at_any_size(n1, n2, rate, excess):
    a, b = min(max(int(rate * n1) + excess, 0), n1), int(rate * n2)
    expected = abs(float(oracles.signed_g2(a, n1, b, n2)))
    assert lp.g2(a, n1, b, n2) == pytest.approx(expected, rel=1e-12, abs=1e-25)


def test_arrays_broadcast():
    table = lp.g2([[1], [5]], 100, [0, 2, 9], 200)
    assert table.tolist() == [[lp.g2(a, 100, b, 200) for b in (0, 2, 9)] for a in (1, 5)]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ((-1, 5, 1, 5), "count_a .* negative"),
        ((1, 5, np.nan, 5), "count_b .* NaN"),
        ((6, 5, 1, 5), "count_a must be at most size_a"),
        ((0, 5, 0, 0), "size_b must be positive"),
    ],
)
def test_bad_input(cells, message):
    with pytest.raises(ValueError, match=message):
        lp.g2(*cells)
