import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import by_word
from scipy import sparse

import lexperm as lp
from lexperm import _core
from lexperm.counting.units import page_spans
from lexperm.nulls import null_distribution

WORDS = np.array([f"w{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"])
FIRST_COLUMNS = (
    "word count_target count_reference per_million_target per_million_reference direction "
    "log_ratio g2 p log10_p p_adjusted method range_target range_reference p_documents"
)


def documents(seed, number, lengths=(20, 90)):
    rng = np.random.default_rng(seed)
    rates = rng.dirichlet(20 / np.arange(1, 27))
    return [rng.choice(WORDS, rng.integers(*lengths), p=rates).tolist() for _ in range(number)]


def count(units):
    return np.array([[unit.count(word) for word in WORDS] for unit in units])


def cut(texts, size):
    tokens = [token for text in texts for token in text]
    return [tokens[start : start + size] for start in range(0, len(tokens) - size + 1, size)]


def column(result, name):
    return dict(result.table["word", name].rows())


def prose(result):
    return " ".join(str(result).split())


def test_pages_join_documents_and_counts_use_every_token():
    a, b = documents(0, 9), documents(1, 12)
    result = lp.compare(lp.Corpus.from_tokens(a), lp.Corpus.from_tokens(b), page_size=37)
    pages = cut(a, 37) + cut(b, 37)
    by_hand = lp.compare_counts(
        count(pages), np.arange(len(pages)) < len(cut(a, 37)), WORDS, min_count=0
    )
    table, (n1, n2) = result.table, (count(a).sum(), count(b).sum())

    assert " ".join(table.columns).startswith(FIRST_COLUMNS)
    assert table["log10_p"].round(9).is_sorted()
    assert set(table["word"]) == set(WORDS[count(a + b).sum(0) >= 2])
    for row in table.rows(named=True):
        x, y = (count(own)[:, row["word"] == WORDS] for own in (a, b))
        assert row["p"] == column(by_hand, "p")[row["word"]]
        assert (row["count_target"], row["count_reference"]) == (x.sum(), y.sum())
        assert (row["range_target"], row["range_reference"]) == ((x > 0).sum(), (y > 0).sum())
        assert row["per_million_reference"] == pytest.approx(1e6 * y.sum() / n2)
        assert row["g2"] == lp.g2(x.sum(), n1, y.sum(), n2)
    assert f"left out {n1 % 37 + n2 % 37} tokens on incomplete pages" in prose(result)
    assert "Null hypothesis: any page" in prose(result)


@given(st.lists(st.tuples(st.integers(1, 12), st.booleans()), min_size=1), st.integers(1, 9))
def test_page_spans_match_cutting_each_group_by_hand(texts, size):
    lengths, groups = np.array(texts)[:, 0], np.cumsum(np.array(texts)[:, 1])
    ends = np.cumsum(lengths + 3)
    spans, page_groups = page_spans(np.column_stack([ends - lengths, ends]), groups, size)
    pages = [[] for _ in page_groups]
    for start, end, page in spans:
        pages[page] += range(start, end)
    ranges = [range(end - length, end) for end, length in zip(ends, lengths, strict=True)]
    expected = [
        (group, page)
        for group in np.unique(groups)
        for page in cut([ranges[i] for i in np.flatnonzero(groups == group)], size)
    ]
    assert list(zip(page_groups, pages, strict=True)) == expected


def test_pages_never_cross_a_stratum_and_move_only_within_it():
    a, b, genres = documents(2, 8), documents(3, 8), ["x", "Y ", "y", "x"] * 2
    corpora = [lp.Corpus.from_tokens(own, metadata={"genre": genres}) for own in (a, b)]
    rows = [
        (page, own is a, genre)
        for own in (a, b)
        for genre in "xy"
        for page in cut(
            [t for t, g in zip(own, genres, strict=True) if g.strip().lower() == genre], 30
        )
    ]
    pages, labels, strata = zip(*rows, strict=True)
    by_hand = lp.compare_counts(count(pages), labels, WORDS, strata=strata, min_count=0)
    result = lp.compare(*corpora, page_size=30, strata="genre")
    assert column(result, "p") == pytest.approx(
        {w: column(by_hand, "p")[w] for w in result.table["word"]}
    )
    assert "within each genre" in prose(result)


@pytest.mark.parametrize("statistic", ["mean_difference", "g2", "rank", "presence"])
def test_documents_clusters_and_p_documents(statistic):
    a, b, authors = documents(4, 7), documents(5, 7), "pppqrrs"
    corpora = [
        lp.Corpus.from_tokens(own, metadata={"author": [side + x for x in authors]})
        for own, side in [(a, "a"), (b, "b")]
    ]
    labels, options = np.arange(14) < 7, {"statistic": statistic, "match_lengths": False}
    by_document = column(lp.compare_counts(count(a + b), labels, WORDS, **options), "p")
    assert column(lp.compare(*corpora, unit="document", **options), "p") == by_document
    assert column(lp.compare(*corpora, page_size=20, **options), "p_documents") == by_document
    clusters = [*corpora[0].column("author"), *corpora[1].column("author")]
    by_cluster = column(
        lp.compare_counts(count(a + b), labels, WORDS, cluster=clusters, **options), "p"
    )
    assert (
        column(lp.compare(*corpora, unit="document", cluster="author", **options), "p")
        == by_cluster
    )


@pytest.mark.parametrize("statistic", ["mean_difference", "g2", "rank", "presence"])
@pytest.mark.parametrize("unit", ["page", "document"])
def test_a_null_distribution_is_that_of_the_test(statistic, unit):
    corpora = (
        lp.Corpus.from_tokens(documents(6, 20, (10, 40))),
        lp.Corpus.from_tokens(documents(7, 25)),
    )
    options = {"unit": unit, "page_size": 20, "statistic": statistic, "alternative": "greater"}
    result = lp.compare(*corpora, method="sample", n_resamples=3000, **options)
    values, observed, _ = null_distribution(result, "wd", 3000)
    assert (values >= observed - 1e-9).sum() == column(result, "hits")["wd"]
    if (statistic, unit) == ("mean_difference", "page"):
        rates = [
            count(cut(own, 20))[:, 3].mean() / 20
            for own in (documents(6, 20, (10, 40)), documents(7, 25))
        ]
        assert observed == pytest.approx(1e6 * (rates[0] - rates[1]))


def test_one_documents_word_is_marked():
    a = documents(8, 16, (100, 120))
    a[0] += ["darcy", "wa"] * 150
    result = lp.compare(lp.Corpus.from_tokens(a[:8]), lp.Corpus.from_tokens(a[8:]), page_size=10)
    assert column(result, "p_adjusted")["darcy"] < 1e-4
    assert column(result, "p_documents")["darcy"] == 1
    assert "darcy" in str(result).partition("by page only, and more frequent in the target")[2]
    assert re.search(r"[1-9]\d* (other )?words? (is|are) significant by page only", prose(result))


def test_designs_that_cannot_reach_alpha_say_so():
    three = [lp.Corpus.from_tokens(documents(seed, 3)) for seed in (0, 1)]
    by_page = lp.compare(*three, page_size=10)
    assert by_page.table["p_documents"].null_count() == len(by_page)
    assert "cannot go below 0.1, so no p by document is given" in prose(by_page)
    assert "3 against 3 documents, a two-sided p cannot go below 0.1" in prose(
        lp.compare(*three, unit="document")
    )

    counts = np.random.default_rng(0).poisson(2, (16, 2000))
    limited = prose(lp.compare_counts(counts, np.arange(16) < 8, unit="document"))
    assert "8 against 8 documents, a two-sided p cannot go below 0.00016" in limited
    assert "It would take 10 documents in each corpus" in limited
    assert "cannot" not in prose(lp.compare_counts(counts, np.arange(16) < 8, correction="none"))


def test_empty_documents_are_reported_and_left_out():
    corpus = lp.Corpus.from_texts(["a b", "", "!!!", "c d"], metadata={"side": list("AABB")})
    result = lp.compare(
        corpus.where(side="A"), corpus.where(side="B"), unit="document", min_count=1
    )
    assert column(result, "direction") == {
        "a": "target",
        "b": "target",
        "c": "reference",
        "d": "reference",
    }
    assert (result.target.units, result.reference.units) == (1, 1)
    assert "2 empty documents" in prose(result)

    counts = np.array([[0, 0], [3, 1], [2, 2], [0, 0], [0, 5], [1, 3]])
    padded = lp.compare_counts(counts, [1, 1, 1, 0, 0, 0])
    assert padded.table.equals(lp.compare_counts(counts[[1, 2, 4, 5]], [1, 1, 0, 0]).table)


def test_one_word_fills_both_corpora():
    corpora = lp.Corpus.from_texts(["x x x"]), lp.Corpus.from_texts(["x x"])
    for options in (
        {"page_size": 1},
        {"unit": "document"},
        {"unit": "document", "statistic": "g2"},
    ):
        assert lp.compare(*corpora, **options).table["g2", "p", "log_ratio"].row(0) == (0, 1, 0)


def test_log_ratio_of_absent_words():
    def row(a, n1, b, n2):
        return lp.compare_counts([[a], [b]], [1, 0], sizes=[n1, n2]).table.row(0, named=True)

    assert row(5, 100, 0, 200)["log_ratio"] == pytest.approx(4.321928)
    assert row(0, 1000, 3, 100_000).items() >= {"direction": "reference", "log_ratio": 0}.items()


@pytest.mark.parametrize(
    "form", [sparse.csr_array, sparse.coo_matrix, sparse.lil_array, np.float32, list]
)
def test_every_form_of_matrix_gives_the_same_table(form):
    counts, labels = count(documents(9, 12)), np.arange(12) < 5
    assert lp.compare_counts(form(counts), labels).table.equals(
        lp.compare_counts(counts, labels).table
    )


def test_duplicate_and_explicit_zero_entries_are_read_rightly_and_left_alone():
    counts = sparse.csc_array(([1, 0, 2, 4], [2, 1, 2, 0], [0, 4]), shape=(4, 1))
    expected = lp.compare_counts(
        [[4], [0], [3], [0]], [1, 1, 0, 0], sizes=9, statistic="presence"
    ).table
    assert lp.compare_counts(counts, [1, 1, 0, 0], sizes=9, statistic="presence").table.equals(
        expected
    )
    assert counts.indices.tolist() == [2, 1, 2, 0]


@pytest.mark.parametrize("statistic", ["mean_difference", "g2", "rank"])
def test_hits_depend_only_on_the_seed(statistic, monkeypatch):
    counts, labels = count(documents(10, 30, (10, 30)) + documents(10, 40)), np.arange(70) < 30

    def hits(**options):
        options |= {"statistic": statistic, "method": "sample", "n_resamples": 3001}
        return by_word(lp.compare_counts(counts, labels, **options), "hits").tolist()

    expected = hits(threads=1)
    for name in _core.instruction_sets():
        monkeypatch.setenv("LEXPERM_SIMD", name)
        assert hits(threads=3) == expected
    assert hits(seed=1) != expected


def test_a_word_does_not_hold_up_if_documents_favour_the_other_side():
    target = lp.Corpus.from_tokens([(["w"] + ["x"] * 249) * 400] + [["x"] * 2500] * 19)
    result = lp.compare(
        target, lp.Corpus.from_tokens([["w"] + ["x"] * 2499] * 20), statistic="presence"
    )
    row = result.table.row(0, named=True)
    assert (row["direction"], row["direction_documents"]) == ("target", "reference")
    assert row["p_documents"] < 1e-6
    assert result.fails_by_document[0]


def test_columns_are_named_by_a_frame_or_a_vocabulary():
    counts, labels = np.array([[9, 0], [8, 1], [0, 7]]), [1, 1, 0]
    expected = lp.compare_counts(counts, labels, ["a", "b"]).table
    assert lp.compare_counts(counts, labels, {"b": 1, "a": 0}).table.equals(expected)
    for frame in (pd.DataFrame(counts, columns=["a", "b"]), pl.DataFrame(counts, ["a", "b"])):
        assert lp.compare_counts(frame, labels).table.equals(expected)


def test_clusters_of_rows_are_taken_as_they_are_spelled():
    result = lp.compare_counts(
        [[1]] * 4 + [[0]] * 4, np.arange(8) < 4, sizes=9, cluster=list("aAbBcCdD")
    )
    assert result.table["p"][0] == pytest.approx(2 / 70)


def test_austen_against_shakespeare_by_document(corpora):
    result = lp.compare(corpora / "austen", corpora / "shakespeare", unit="document")
    assert all(column(result, "p_adjusted")[word] <= 0.05 for word in ("thou", "thy", "very"))
    assert column(result, "p")["darcy"] >= 2 * 8 / 52
    assert result.is_significant.sum() >= 550


def test_calibration_exposes_the_words_of_single_documents():
    texts = [text + [f"name{i}"] * 25 for i, text in enumerate(documents(12, 24, (150, 200)))]
    for text in texts:
        np.random.default_rng(0).shuffle(text)
    result = lp.calibrate(lp.Corpus.from_tokens(texts), splits=6, page_size=10)
    chi2, pages, by_document = result.table.rows(named=True)
    assert chi2["false_alarms"] > 0.4
    assert pages["family_wise_error"] == 1
    assert by_document["false_alarms"] < 0.06
    assert "dealt at random into halves 6 times" in prose(result)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"counts": [[1], [-1]]}, "negative"),
        ({"counts": [[1], [np.nan]]}, "NaN"),
        ({"counts": [[1], [np.inf]]}, "at most"),
        ({"counts": [[1], [2**32]]}, "at most"),
        ({"counts": [[1], [1.5]]}, "whole numbers"),
        ({"counts": [1, 2]}, "matrix"),
        ({"counts": [["a"], ["b"]]}, "real numbers"),
        ({"counts": [[0], [3]]}, "target is empty"),
        ({"is_target": [1, 0, 1]}, "each of the 2 rows, but has length 3"),
        ({"is_target": [1, 1]}, "all alike"),
        ({"is_target": ["a", "b"]}, "True and False"),
        ({"is_target": [2, 0]}, "True and False"),
        ({"words": ["a", "b"]}, "2 names for 1 column"),
        ({"is_target": pd.array([True, pd.NA])}, "True and False"),
        ({"strata": ["a", np.nan]}, "row 1 has no value"),
        ({"cluster": ["a", pd.NA]}, "row 1 has no value"),
        ({"sizes": pd.Series(["9", "9"])}, "real numbers"),
        ({"words": {"a": 1}}, "each column's number"),
        ({"sizes": 1}, "row 1 has a count above its size"),
        ({"sizes": [5, -5]}, "negative"),
        ({"min_count": 9}, "min_count"),
        ({"alpha": 1}, "alpha must be between"),
        ({"seed": -1}, "seed must be"),
        ({"threads": 0}, "threads must be"),
        ({"n_resamples": "many"}, "n_resamples must be"),
        ({"correction": "fdr"}, "correction must be one of"),
    ],
)
def test_bad_counts_name_the_cause(change, message):
    with pytest.raises(ValueError, match=message):
        lp.compare_counts(**{"counts": [[1], [2]], "is_target": [True, False]} | change)


def test_bad_corpora_name_the_cause(tmp_path):
    corpus = lp.Corpus.from_texts(["a b c a b c"], metadata={"author": ["x"]})
    with pytest.raises(FileNotFoundError, match="nowhere"):
        lp.compare(corpus, tmp_path / "nowhere")
    with pytest.raises(ValueError, match="reference corpus is empty"):
        lp.compare(corpus, lp.Corpus.from_texts(["1 2 3"]))
    with pytest.raises(ValueError, match="6 tokens, is shorter than one page of 250"):
        lp.compare(corpus, corpus)
    with pytest.raises(ValueError, match="page_size must be"):
        lp.compare(corpus, corpus, page_size=0)
    with pytest.raises(ValueError, match="needs unit='document'"):
        lp.compare(corpus, corpus, cluster="author")


def test_options_that_do_not_apply_are_refused():
    with pytest.raises(TypeError, match="page_size"):
        lp.compare_counts([[1], [2]], [True, False], page_size=5)
    with pytest.raises(TypeError, match="page_size"):
        lp.sensitivity("a", "b", page_size=5)
