"""The core's rows and their order, against Python, NumPy and the formats' own readers."""

import csv
import io
import json
import sys

import numpy as np
import openpyxl
import samples
from hypothesis import given, settings
from hypothesis import strategies as st

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.results.cells import cells
from lexperm.results.result import Result
from lexperm.results.tabulation import taken
from lexperm.results.writers import Excerpt
from lexperm.results.writers.separated import separated


def read_back(**columns):
    text = b"".join(separated(Excerpt.of(Result(columns)), ",", str)).decode()
    return list(csv.reader(io.StringIO(text, newline="")))[1:]


def test_numbers_are_written_as_python_writes_them():
    rng = np.random.default_rng(0)
    edges = [0.0, -0.0, 1e-4, 9.9e-5, 1e16, 9.9e15, 5e-324, np.inf, -np.inf, np.nan, 1.0]
    any_bits = rng.integers(0, 2**64, 9000, np.uint64).view(float)
    usual = rng.normal(size=9000) * 10.0 ** rng.integers(-7, 18, 9000)
    floats = np.repeat([*edges, *any_bits, *usual], 2)
    whole = np.ma.array(rng.integers(-(2**63), 2**63, len(floats)), mask=np.isnan(floats))
    expected = [
        ["", "", "FALSE"] if x != x else [repr(x), repr(n), "TRUE"]
        for x, n in zip(floats.tolist(), whole.tolist(), strict=True)
    ]
    assert read_back(x=floats, n=whole, is_number=~np.isnan(floats)) == expected


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.none() | st.text("aя ,;\"\n\r'=1")))
def test_any_text_reads_back(texts):
    rows = read_back(text=np.array(texts * 2, object), n=np.arange(2 * len(texts)))
    assert [text for text, _ in rows] == [text or "" for text in texts * 2]


def test_a_workbook_and_json_keep_every_value_in_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr("lexperm.results.writers._ROWS_AT_ONCE", 2)
    result = samples.comparison_of([" a b ", "a<b&c", '"', "007", "я"])
    result.save(tmp_path / "table.xlsx")
    result.save(tmp_path / "table.json")
    sheet = openpyxl.load_workbook(tmp_path / "table.xlsx", read_only=True)["Table"]
    header, *rows = sheet.iter_rows()
    assert [cell.value for cell in header] == result.table.columns
    assert rows[0][result.table.columns.index("p")].number_format.endswith(";0.0000")
    records = json.loads((tmp_path / "table.json").read_text("utf-8"))["rows"]
    for expected, row, record in zip(result.table.rows(), rows, records, strict=True):
        for found, endless in [([cell.value for cell in row], "∞"), (record.values(), "Infinity")]:
            spelled = {np.inf: endless, -np.inf: f"-{endless}"}
            assert list(found) == [spelled.get(value, value) for value in expected]


def test_rows_are_ordered_as_numpy_orders_them():
    values = [-np.inf, -1.5, -0.0, 0.0, 2.0, np.inf, np.nan, -np.nan]
    columns = list(np.random.default_rng(0).choice(values, (4, 40_000)))
    for threads in (1, 2):
        order = _core.order_rows(columns, Workers(None, threads))
        assert np.array_equal(order, np.lexsort(columns[::-1]))


def test_a_limit_that_rules_nothing_out_is_shown_as_endless():
    columns = {"log_ratio_low": np.array([-45.8, -26.04]), "g2": np.array([756.3, np.inf])}
    assert cells(columns, "log_ratio_low", slice(None)) == ["-∞", "-26.04"]
    assert cells(columns, "g2", slice(None)) == ["756.3", "∞"]


def test_words_are_taken_as_numpy_takes_them_and_are_freed_again():
    words = np.array([None, *(f"w{number}" for number in range(300))], object)
    rows = np.random.default_rng(0).integers(len(words), size=500)
    word = words[rows[0]]
    before = sys.getrefcount(word)
    assert taken(words[::-1], rows).tolist() == words[::-1][rows].tolist()
    assert taken(words, rows[:0]).tolist() == []
    assert sys.getrefcount(word) == before
