"""Strata of several columns, and those that controls form."""

from datetime import date, timedelta

import numpy as np
import pytest
from click.testing import CliRunner

import lexperm as lp
from lexperm.cli import main
from lexperm.counting.options import UnitOptions
from lexperm.counting.propensity import propensity
from lexperm.counting.strata import Metadata


def formed(outcome=None, cluster=None, **columns):
    cells = {name: list(values) for name, values in columns.items()}
    options = UnitOptions(controls=[name for name in cells if name != cluster], cluster=cluster)
    return Metadata(cells, str).groups(options, outcome)[0]


def confounded(documents=240):
    """A word that rises with the year, as one party does, and a word that is that party's own."""
    rng = np.random.default_rng(0)
    year, mode = rng.integers(1800, 2000, documents), rng.choice(["spoken", "written"], documents)
    is_left = rng.random(documents) < (year - 1780) / 240
    counts = rng.poisson([(year - 1800) / 10, 3 + 4 * is_left]).T
    texts = ["new " * new + "ours " * ours + "the " * (80 - new - ours) for new, ours in counts]
    party = np.where(is_left, "left", "right")
    return {"text": texts, "year": year, "mode": mode, "half": year // 100, "party": party}


def parties(table):
    metadata = {name: table[name] for name in table.keys() - {"text"}}
    return lp.Corpus.from_texts(table["text"], metadata=metadata).split("party")


def significant(result):
    return set(result.columns["word"][result.is_significant]) - {"the"}


@pytest.mark.parametrize("unit", ["page", "document"])
def test_several_strata_are_crossed(unit):
    table = confounded()
    table["both"] = np.strings.add(table["mode"], table["half"].astype(str))
    by_hand, crossed = (
        lp.compare(*parties(table), strata=strata, unit=unit)
        for strata in ("both", ["mode", "half"])
    )
    assert crossed.table.equals(by_hand.table)
    assert "within each mode and half," in " ".join(crossed.description())


@pytest.mark.parametrize("controls", ["year", ["year", "mode"]])
def test_a_control_removes_only_what_it_explains(controls):
    pair = parties(confounded())
    assert significant(lp.compare(*pair, unit="document")) == {"new", "ours"}
    result = lp.compare(*pair, unit="document", controls=controls)
    assert significant(result) == {"ours"}
    assert any("compared only within each: “" in note for note in result.notes)
    assert "with neighbouring values" in result.methods()
    again = lp.compare(*pair, **result.settings()["options"])
    assert again.table.equals(result.table)


def test_two_numeric_controls_become_one_propensity():
    table = confounded() | {"age": np.arange(240) % 50}
    result = lp.compare(*parties(table), unit="document", controls=["year", "age"])
    assert significant(result) == {"ours"}
    assert "fitted propensity" in result.methods()


def test_runs_are_of_neighbours_keep_ties_together_and_grow_in_number():
    rng, numbers = np.random.default_rng(0), []
    for documents in (20, 200, 2000):
        years = rng.integers(0, documents // 2, documents)
        strata = formed(year=years.tolist())
        spans = sorted((years[strata == s].min(), years[strata == s].max()) for s in set(strata))
        assert all(spans[i][1] < spans[i + 1][0] for i in range(len(spans) - 1))
        numbers.append(len(spans))
    assert numbers == [5, 22, 68]


def test_dates_are_numbers_in_any_spelling():
    days = [date(2020, 1, 1) + timedelta(day) for day in range(16)]
    assert formed(day=days).tolist() == formed(day=map(str, days)).tolist()
    assert formed(day=days)[0] == "day 2020-01-01 to 2020-01-04"
    months = [f"{2020 + month // 12}-{month % 12 + 1:02}" for month in range(16)]
    assert formed(month=months)[0] == "month 2020-01-01 to 2020-04-01"


def test_a_cluster_is_placed_by_its_mean():
    authors = np.arange(64) // 4
    strata = formed(cluster="author", author=authors.tolist(), year=range(64))
    assert (strata.reshape(4, 16) == strata[::16, None]).all()
    assert strata[0] == "year 1.5 to 13.5"


def test_the_propensity_is_the_maximum_of_the_penalized_likelihood():
    from scipy.optimize import minimize
    from scipy.special import expit

    rng = np.random.default_rng(0)
    first, second = rng.integers(0, 3, (2, 90))
    outcome = (rng.random(90) < expit(first - second)) * 1
    terms = np.hstack([np.eye(3)[first], np.eye(3)[second]])
    best = minimize(
        lambda w: np.logaddexp(0, terms @ w).sum() - outcome @ terms @ w + w @ w / 4, np.zeros(6)
    )
    ours = propensity(outcome, [first.astype(str), second.astype(str)], [])
    assert ours == pytest.approx(expit(terms @ best.x), abs=1e-4)


def test_the_share_of_text_that_cannot_be_compared_is_given():
    result = lp.compare_counts(
        [[1], [2], [3], [4]], [1, 0, 1, 1], sizes=[10, 10, 30, 50], strata=list("aabb")
    )
    assert any("so 80% of the data adds nothing" in note for note in result.notes)


def test_a_matrix_takes_controls_as_corpora_do():
    table = confounded()
    counts = [[text.split().count(word) for word in ("new", "ours")] for text in table["text"]]
    controls = {name: table[name] for name in ("year", "mode")}
    given = lp.compare_counts(
        counts, table["party"] == "left", ["new", "ours"], 80, controls=controls
    )
    read = lp.compare(*parties(table), unit="document", controls=["year", "mode"]).table
    assert given.table["p"].to_list() == pytest.approx(read.filter(read["word"] != "the")["p"])


def test_the_command_drops_no_repeated_column(tmp_path):
    import polars as pl

    pl.DataFrame(confounded()).write_csv(tmp_path / "a.csv")
    command = ["compare", str(tmp_path / "a.csv"), "--by", "party", "--unit", "document"]
    more = ["--strata", "half", "--strata", "mode", "--controls", "year"]
    ours = CliRunner().invoke(main, command + more)
    assert "To hold half, mode and year fixed" in " ".join(ours.stderr.split())


def test_a_missing_control_names_its_document():
    table = confounded(12)
    table["year"] = [None, *range(11)]
    with pytest.raises(ValueError, match=r"document \d has no value for year"):
        lp.compare(*parties(table), unit="document", controls="year")


def test_pandas_columns_are_matched_to_the_rows_by_their_index():
    import pandas as pd

    counts = pd.DataFrame({"a": [9, 8, 7, 6, 1, 2, 3, 0]}, index=list("stuvwxyz"))
    rows = pd.DataFrame(
        {"side": [1] * 4 + [0] * 4, "size": range(20, 28), "genre": list("ppqqppqq")}, counts.index
    )
    straight, shuffled = (
        lp.compare_counts(counts, by["side"], sizes=by["size"], strata=by["genre"]).table
        for by in (rows, rows.iloc[[4, 0, 6, 1, 2, 7, 3, 5]])
    )
    assert shuffled.equals(straight)
    assert straight["count_target"].item() == 30
