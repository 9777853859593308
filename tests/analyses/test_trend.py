"""Trends as a user asks for them: the variable, the result, its views and the commands."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

import lexperm as lp
from lexperm import plots
from lexperm.analyses.concordance.lookup import rows_of
from lexperm.cli import main
from lexperm.plots.canvas import headless

YEARS = np.arange(1950, 2010)
STAGES = ["early", "middle", "late"]


def table():
    """Texts in which "new" rises, "old" falls, and the other words stay as they are."""
    rng, words = (
        np.random.default_rng(0),
        ["new", "old", "the", "sea", *(f"w{c}" for c in "abcdefgh")],
    )
    texts = []
    for share in np.linspace(0, 1, len(YEARS)):
        weights = np.array([1 + 9 * share, 10 - 9 * share, 30, *[6] * 9])
        texts.append(" ".join(rng.choice(words, rng.integers(280, 320), p=weights / weights.sum())))
    return pd.DataFrame(
        {
            "text": texts,
            "year": YEARS,
            "day": [f"{year}-01-01" for year in YEARS],
            "stage": np.repeat(STAGES, 20),
            "author": [f"a{n // 2}" for n in range(60)],
            "genre": ["x", "y"] * 30,
        }
    )


def corpus_of(frame):
    return lp.Corpus.from_texts(frame["text"], metadata=frame.drop(columns="text"))


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(table())


@pytest.fixture(scope="module")
def result(corpus):
    return lp.trend(corpus, "year")


def found(result):
    columns, passes = result.columns, result.is_significant
    return dict(zip(columns["word"][passes], columns["direction"][passes], strict=True))


def test_the_table_has_each_word_with_its_rates_at_both_ends(corpus, result):
    assert found(result) == {"new": "rising", "old": "falling"}
    row, texts = result.table.filter(word="new").row(0, named=True), table()["text"].str.split()
    assert row["count"] == texts.sum().count("new")
    assert row["range"] == sum("new" in text for text in texts)
    for name, end in [("first", texts[:12].sum()), ("last", texts[-12:].sum())]:
        assert row[f"per_million_{name}"] == pytest.approx(1e6 * end.count("new") / len(end))
    assert 1 < row["factor_low"] < row["factor"] < row["factor_high"]
    assert row["method"] == "saddlepoint"
    assert row["p"] < 1e-10
    assert result.table.equals(lp.trend(corpus, "year", seed=5, threads=1).table)


@pytest.mark.parametrize(
    "options",
    [
        {"strata": "genre"},
        {"strata": ["genre", "stage"], "correction": "none", "alpha": 1e-3},
        {"controls": "genre"},
        {"cluster": "author"},
        {"statistic": "rank"},
        {"method": "sample"},
        {"correction": "bh"},
        {"correction": "westfall-young", "n_resamples": 2000},
    ],
)
def test_the_options_of_a_comparison_apply(corpus, options):
    result = lp.trend(corpus, "year", **options)
    assert found(result) == {"new": "rising", "old": "falling"}
    assert "Null hypothesis" in result.summary()
    assert "null hypothesis" in result.methods()


def test_one_side_and_phrases(corpus):
    assert found(lp.trend(corpus, "year", alternative="less")) == {"old": "falling"}
    assert found(lp.trend(corpus, "year", ngram=2))["the new"] == "rising"


def test_a_control_takes_away_what_only_follows_it():
    frame = table()
    frame["price"] = YEARS + np.random.default_rng(1).normal(0, 10, 60)
    assert "new" in found(lp.trend(corpus_of(frame), "price"))
    controlled = lp.trend(corpus_of(frame), "price", controls="year")
    assert not found(controlled)
    assert "To hold year fixed" in controlled.summary()


def test_dates_are_counted_in_years(corpus, result):
    dated = lp.trend(corpus, "day")
    assert dated.over.described() == "day (1950-01-01 to 2009-01-01)"
    assert dated.over.span == "per 10 years"
    np.testing.assert_allclose(dated.columns["factor"][:2], result.columns["factor"][:2], 1e-4)
    counts, days = np.arange(6)[:, None], [date(2020, month, 1) for month in range(1, 7)]
    spellings = [days, np.array(days, "datetime64[ns]"), pd.Series(pd.to_datetime(days))]
    spellings += [[str(day)[:7] for day in days], [f"{day}T01:00+01:00" for day in days]]
    results = [lp.trend_counts(counts, values, sizes=99) for values in spellings]
    assert len({own.summary() for own in results}) == 1
    assert results[0].over.span == "per month"


def test_labels_are_equal_steps_and_unlisted_ones_are_left_out(corpus):
    staged = lp.trend(corpus, "stage", order=["Late", "middle", "early"])
    assert found(staged) == {"new": "falling", "old": "rising"}
    assert staged.over.span == "per step"
    fewer = lp.trend(corpus, "stage", order=["early", "late"])
    assert fewer.texts.documents == 40
    assert "20 documents with no stage among those listed" in fewer.notes[0]


def test_documents_without_a_value_are_named_and_left_out():
    frame = table().astype({"year": float})
    frame.loc[[3, 7], "year"], frame.loc[9, "text"] = np.nan, ""
    corpus = corpus_of(frame)
    result = lp.trend(corpus, "year", cluster="author")
    assert f"2 documents with no year (“{corpus.names[3]}”, “{corpus.names[7]}”)" in " ".join(
        result.notes
    )
    expected = lp.trend(corpus_of(frame.drop(index=[3, 7, 9])), "year", cluster="author")
    assert result.table.equals(expected.table)


def test_a_copy_counts_once_unless_it_is_kept(result):
    twice = corpus_of(pd.concat([table(), table()[:5]], ignore_index=True))
    once, kept = (lp.trend(twice, "year", keep_copies=keep) for keep in (False, True))
    assert once.table.equals(result.table)
    assert len(kept.over.values) == 65
    assert len(lp.richness_trend(twice, "year").scores) == 60


def test_rows_without_a_value_are_left_out_and_pandas_goes_by_its_index():
    counts = pd.DataFrame({"a": [9, 1, 2, 0, 4, 8], "b": [1, 5, 4, 0, 2, 1]}, index=list("uvwxyz"))
    values = pd.Series([None, 1, 2, 3, 4, 5], index=list("uvwxyz"))[::-1]
    result = lp.trend_counts(counts, values)
    assert result.table.equals(lp.trend_counts(counts.drop(index=["u", "x"]), [1, 2, 4, 5]).table)
    assert "1 row with no value (row 0)" in " ".join(result.notes)
    assert "p cannot go below 0.083" in result.summary()


@pytest.mark.parametrize(
    ("over", "options", "message"),
    [
        ("stage", {}, "holds labels.*order="),
        ("stage", {"order": ["early", "lat"]}, "no document has stage 'lat'"),
        ("stage", {"order": "early"}, "a list of two or more"),
        ("stage", {"order": ["early", "Early"]}, "each label once"),
        (STAGES, {}, "name of a metadata column"),
        ("yaer", {}, "no column 'yaer'"),
        ("year", {"per": 0}, "positive number"),
        ("year", {"strata": "year"}, "same value within each stratum"),
        ("year", {"cluster": "author", "strata": "genre"}, "more than one stratum"),
        ("year", {"statistic": "g2"}, "compares two groups"),
        ("year", {"method": "t"}, "compares two groups"),
        ("year", {"method": "exact"}, "out of reach"),
    ],
)
def test_bad_options_are_refused(corpus, over, options, message):
    with pytest.raises(ValueError, match=message):
        lp.trend(corpus, over, **options)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 1, 1], "same value"),
        ([1, 2], "each of the 3 rows"),
        ([1, 2, np.inf], "reaches inf"),
        ([None] * 3, "no document has a value"),
        (["1990", "1991", "n.d."], "holds numbers, but also 'n.d.'"),
        (["1990-01-01", "1991-01-01", "3/4/1992"], "holds dates, but also '3/4/1992'"),
    ],
)
def test_bad_values_are_refused(values, message):
    with pytest.raises(ValueError, match=message):
        lp.trend_counts([[1], [2], [3]], values, sizes=9)


def test_the_summary_the_methods_and_the_report_say_what_was_done(result, tmp_path):
    summary = " ".join(result.summary().split())
    assert (
        "2 of the 12 words change significantly over year in the corpus: 1 rises and 1" in summary
    )
    assert "1950 to 1961 1998 to 2009" in summary
    assert "any document could as well have had the year of any other" in summary
    assert "Skovgaard, I. M. (1987)" in result.methods()
    assert result.settings()["over"] == {"name": "year", "kind": "number", "order": None, "per": 10}
    assert len(result.concordance(0)) == result.columns["count"][0]
    result.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<figure>") == 2
    assert '"lines":[[' in page


@pytest.mark.parametrize("suffix", ["csv", "json", "xlsx", "md", "tex", "parquet", "html"])
def test_infinite_and_missing_factors_are_saved(suffix, tmp_path):
    counts = [[0, 3, 0], [0, 0, 0], [4, 0, 0]]
    lp.trend_counts(counts, [1, 2, 3], sizes=9, min_count=0).save(path := tmp_path / f"t.{suffix}")
    assert path.stat().st_size
    if suffix == "json":
        json.loads(path.read_text("utf-8"), parse_constant=pytest.fail)


def test_the_plot_of_a_word_shows_its_rates_and_a_fit_to_all_its_tokens(result):
    counts, sizes = result.counts_of(rows_of(result, "NEW")[0])
    ax = plots.trend(result, "new", periods=0, ax=headless())
    np.testing.assert_allclose(ax.collections[0].get_offsets(), np.c_[YEARS, 1e6 * counts / sizes])
    fitted = np.interp(YEARS, *ax.lines[0].get_data())
    assert fitted @ sizes / 1e6 == pytest.approx(counts.sum(), rel=1e-4)
    assert len(plots.trend(result, periods=6, ax=headless()).collections[0].get_offsets()) == 6
    with pytest.raises(ValueError, match="not among the words"):
        plots.trend(result, ["absent"], ax=headless())


def test_the_plot_of_the_leaders_shows_their_factors(result):
    ax = plots.trends(result, top=1, ax=headless())
    assert [text.get_text() for text in ax.get_yticklabels()] == ["new", "old"]
    factors = [result.columns["factor"][rows_of(result, word)[0]] for word in ("new", "old")]
    drawn = [10 ** line.get_xdata()[0] for line in ax.lines if line.get_marker() == "o"]
    np.testing.assert_allclose(drawn, factors)


def test_richness_that_falls_is_found_with_its_least_squares_slope():
    rng, words = np.random.default_rng(2), [a + b for a in "abcdefghijklmn" for b in "abcdefghij"]
    texts = [rng.choice(words[: 140 - n], 200).tolist() for n in range(60)]
    corpus = lp.Corpus.from_tokens([*texts, ["short"]], metadata={"year": range(1950, 2011)})
    result = lp.richness_trend(corpus, "year", page_size=100)
    scores = [(len(set(text[:100])) + len(set(text[100:]))) / 200 for text in texts]
    row = result.table.row(0, named=True)
    np.testing.assert_allclose(result.scores, scores)
    assert row["change"] == pytest.approx(10 * stats.linregress(YEARS, scores).slope)
    assert row["change_low"] < row["change"] < row["change_high"] < 0
    assert (row["direction"], row["documents"], row["p"] < 1e-6) == ("falling", 60, True)
    assert "ratio falls over year" in result.summary()
    assert "1 document without a full page" in result.notes[0]
    assert "type-token ratio" in result.methods()
    with pytest.raises(ValueError, match="smaller page_size"):
        lp.richness_trend(corpus, "year")


def test_the_trend_of_richness_in_few_documents_is_that_of_scipy():
    rng, years = np.random.default_rng(3), np.array([1, 2, 4, 8, 9, 15])
    texts = [rng.choice(list("abcdefghijklmnop"), 20).tolist() for _ in years]
    corpus = lp.Corpus.from_tokens(texts, metadata={"year": years})
    result = lp.richness_trend(corpus, "year", page_size=20)
    types = [len(set(text)) for text in texts]
    expected = stats.permutation_test([years], lambda x: x @ types, permutation_type="pairings")
    assert result.columns["p"].item() == pytest.approx(expected.pvalue)


def test_the_commands(tmp_path, monkeypatch, corpus):
    monkeypatch.chdir(tmp_path)
    table().to_csv("texts.csv", index=False)

    def run(command):
        outcome = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        assert outcome.exit_code == 0, outcome.stderr
        return outcome.stdout

    source = "texts.csv --text text --over"
    run(f"trend {source} stage --order early,middle,late --per 2 --strata genre -o t.csv")
    expected = lp.trend(corpus, "stage", order=STAGES, per=2, strata="genre")
    np.testing.assert_allclose(pd.read_csv("t.csv")["factor"], expected.columns["factor"])
    assert "mattr" in run(f"richness-trend {source} year --measure mattr")
    run(f"plot trend {source} day --words new,sea -o a.svg")
    run(f"plot trends {source} year --top 3 -o b.svg")
    run(f"plot richness-trend {source} year -o c.svg")
    assert "sea (×" in (tmp_path / "a.svg").read_text("utf-8")
    assert "Rising" in (tmp_path / "b.svg").read_text("utf-8")
    assert "A document" in (tmp_path / "c.svg").read_text("utf-8")
