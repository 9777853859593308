import math
from collections import Counter
from functools import partial
from itertools import pairwise

import numpy as np
import published
import pytest
from click.testing import CliRunner
from hypothesis import assume, given
from hypothesis import strategies as st

import lexperm as lp
from lexperm.cli import main

CELLS = ["count", "count_first_only", "count_second_only", "count_neither"]
DOCUMENTS = st.lists(st.lists(st.sampled_from("abcde"), max_size=30), min_size=1, max_size=4)


def pairs_of(*texts, stop_words=(), **options):
    corpus = lp.Corpus.from_texts(texts, stop_words=stop_words)
    table = lp.collocations(corpus, **{"min_count": 1} | options).table
    return {f"{row['first']} {row['second']}": row for row in table.rows(named=True)}


def scores(a, b, c, d):
    """Every measure of a 2 × 2 table, from its definition."""
    n, first, second = a + b + c + d, a + b, a + c
    expected = [row * column / n for row in (first, c + d) for column in (second, b + d)]
    cells = list(zip((a, b, c, d), expected, strict=True))
    ways = sum(math.comb(first, k) * math.comb(n - first, second - k) for k in range(a, second + 1))
    return {
        "g2": 2 * sum(o * math.log(o / e) for o, e in cells if o),
        "attracted": a * d > b * c,
        "expected": expected[0],
        "chi2": sum((o - e) ** 2 / e for o, e in cells if e),
        "chi2_applicable": min(expected) >= 5,
        "log10_p_fisher": math.log10(ways) - math.log10(math.comb(n, second)),
        "p_fisher": ways / math.comb(n, second),
        "pmi": math.log2(a / expected[0]),
    }


def row_with_table(a, b, c, d):
    """The row of the pair (x, y) in a corpus of two-word documents that has this table."""
    documents = [["x", "y"]] * a + [["x", "z"]] * b + [["z", "y"]] * c + [["z"] * (d + 1)]
    table = lp.collocations(lp.Corpus.from_tokens(documents), min_count=1).table
    return table.filter(first="x", second="y").row(0, named=True)


def published_rows(name):
    for row in published.rows(name):
        cells = [int(row[key]) for key in ("k_ab", "k_a_notb", "k_nota_b", "k_nota_notb")]
        yield row, row_with_table(*cells)


@given(DOCUMENTS)
def test_every_column_follows_its_definition(documents):
    assume(any(documents))
    counts = Counter(pair for document in documents for pair in pairwise(document))
    rows = lp.collocations(lp.Corpus.from_tokens(documents), min_count=1).table.rows(named=True)
    assert {(row["first"], row["second"]): row["count"] for row in rows} == counts
    for row in rows:
        first = sum(n for pair, n in counts.items() if pair[0] == row["first"])
        second = sum(n for pair, n in counts.items() if pair[1] == row["second"])
        a = row["count"]
        cells = [a, first - a, second - a, counts.total() - first - second + a]
        expected = scores(*cells) | {"log_dice": 14 + math.log2(2 * a / (first + second))}
        assert [row[name] for name in CELLS] == cells
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-10)
    keys = [(-r["g2"] if r["attracted"] else r["g2"], r["first"], r["second"]) for r in rows]
    assert keys == sorted(keys)


@pytest.mark.parametrize(
    "cells", [(900, 100, 300, 9000), (3, 900, 800, 4000), (60, 500, 400, 3500)]
)
def test_fishers_p_is_right_in_every_tail(cells):
    expected = scores(*cells)["log10_p_fisher"]
    assert row_with_table(*cells)["log10_p_fisher"] == pytest.approx(expected, abs=1e-9)


def test_dunnings_table_2():
    for printed, row in published_rows("dunning-1993-table2"):
        assert row["g2"] == pytest.approx(printed["g2"], abs=0.005)


@pytest.mark.parametrize(("table", "is_applicable"), [(3, False), (4, True)])
def test_dunnings_tables_of_chi_squared(table, is_applicable):
    for printed, row in published_rows(f"dunning-1993-table{table}"):
        assert row["chi2"] == pytest.approx(printed["chi2"], abs=0.005)
        assert row["chi2_applicable"] == is_applicable


def test_a_repeated_word_has_positional_margins():
    row = pairs_of("go go go stop stop go go")["go go"]
    assert [row[name] for name in CELLS] == [3, 1, 1, 1]
    assert row["g2"] == pytest.approx(0.366900140348, rel=1e-11)


def test_pairs_stop_at_documents_removed_words_and_sentences():
    assert pairs_of("red fox", "", "blue hen", cross_sentences=True).keys() == {
        "red fox",
        "blue hen",
    }
    assert pairs_of("a cup of tea", stop_words=["of"], cross_sentences=True).keys() == {"a cup"}
    assert pairs_of("Go home. Mr. Darcy, stay").keys() == {"go home", "mr darcy"}
    assert "home stay" in pairs_of("Go home. Stay", cross_sentences=True)


def test_min_count_changes_no_table():
    text = "a b a b c a b d"
    assert pairs_of(text, min_count=2) == {"a b": pairs_of(text)["a b"]}


def test_a_corpus_without_pairs_gives_an_empty_table():
    result = lp.collocations(lp.Corpus.from_texts(["one", "two"]))
    assert (result.table.height, result.total) == (0, 0)
    assert "0 different pairs" in str(result)
    with pytest.raises(ValueError, match="it has no words"):
        lp.collocations(lp.Corpus.from_texts(["!"]))


def test_the_the_is_not_among_the_collocations(corpora):
    result = lp.collocations(lp.Corpus.read([corpora / "austen", corpora / "shakespeare"]))
    table = result.table.with_row_index()
    row = table.filter(first="the", second="the").row(0, named=True)
    assert not row["attracted"]
    assert row["g2"] > 3000
    assert row["index"] > table.height - 20


@given(DOCUMENTS, st.integers(0, 4), st.integers(1, 4), st.booleans())
def test_collocates_count_each_token_in_a_window_once(documents, left, right, is_mirrored):
    left, right = (right, left) if is_mirrored else (left, right)
    documents = [*documents, ["a"]]
    near, totals = Counter(), Counter(word for document in documents for word in document)
    for document in documents:
        for at, word in enumerate(document):
            near[word] += word != "a" and "a" in document[max(at - right, 0) : at + left + 1]
    corpus = lp.Corpus.from_tokens(documents)
    rows = lp.collocates(corpus, "a", window=(left, right), min_count=1).table.rows(named=True)
    assert {row["word"]: row["count"] for row in rows} == +near
    for row in rows:
        a, total = row["count"], totals[row["word"]]
        cells = [a, near.total() - a, total - a]
        expected = scores(*cells, totals.total() - totals["a"] - sum(cells))
        expected["log_dice"] = 14 + math.log2(2 * a / (totals["a"] + total))
        assert [row["count"], row["count_others_near"], row["count_elsewhere"]] == cells
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-10)


def test_a_window_stays_in_its_sentence_but_passes_removed_words():
    corpus = lp.Corpus.from_texts(["Stop. A cup of tea. Go"], stop_words=["of"])
    assert set(lp.collocates(corpus, "Cup", min_count=1).table["word"]) == {"a", "tea"}
    assert len(lp.collocates(corpus, "cup", min_count=1, cross_sentences=True)) == 4


@pytest.mark.parametrize(
    ("word", "options", "message"),
    [
        ("dog", {}, "does not have the word 'dog'"),
        ("cat", {"rank_by": "mi"}, "rank_by must be one of"),
        ("cat", {"window": 0}, "at least one token"),
        ("cat", {"window": (1, -1)}, "window must be a whole number"),
        ("cat", {"min_count": 1.5}, "min_count must be a whole number"),
    ],
)
def test_bad_queries_are_named(word, options, message):
    corpus = lp.Corpus.from_texts(["the cat", "the dog"], metadata={"n": [1, 2]}).where(n=1)
    with pytest.raises(ValueError, match=message):
        lp.collocates(corpus, word, **options)


def test_threads_change_nothing():
    words = np.random.default_rng(0).zipf(1.3, 200_000) % 5000
    corpus = lp.Corpus.from_tokens([list(map(str, words))])
    one, many = (lp.collocations(corpus, min_count=1, threads=n).table for n in (1, 3))
    assert one.equals(many)


def test_counting_stops_on_ctrl_c(monkeypatch):
    def interrupt(workers, done):
        raise KeyboardInterrupt

    corpus = lp.Corpus.from_texts(["one two one two"])
    monkeypatch.setattr("lexperm._base.workers.Workers.report", interrupt)
    for work in (
        lambda: lp.collocations(corpus),
        lambda: lp.collocates(corpus, "one"),
        lambda: lp.compare(corpus, corpus, ngram=2, method="asymptotic"),
    ):
        with pytest.raises(KeyboardInterrupt):
            work()


def test_the_commands_print_every_row(tmp_path):
    (path := tmp_path / "text.txt").write_text("Strong tea, strong tea and weak beer.")
    pairs = CliRunner().invoke(main, ["collocations", str(path)]).stdout.splitlines()
    assert [line.split("\t")[:3] for line in pairs] == [
        ["first", "second", "count"],
        ["strong", "tea", "2"],
    ]
    near = CliRunner().invoke(main, ["collocates", str(path), "tea", "--window", "1,0"]).stdout
    assert [line.split("\t")[:2] for line in near.splitlines()[1:]] == [["strong", "2"]]


@pytest.mark.parametrize("measure", ["pmi", "log_dice", "count"])
def test_rank_by_changes_only_the_order(measure):
    corpus = lp.Corpus.from_tokens([list(map(str, np.random.default_rng(0).zipf(1.5, 3000) % 40))])
    for rank in (partial(lp.collocations, corpus), partial(lp.collocates, corpus, "3 1")):
        by_g2, rows = rank().table.rows(named=True), rank(rank_by=measure).table.rows(named=True)
        assert rows == sorted(by_g2, key=lambda row: -round(row[measure], 12)) != by_g2
