import cProfile
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import click
import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from lexperm.cli import reading as cli_reading
from lexperm.corpora.corpus import (
    PUNCTUATION,
    SENTENCE,
    Corpus,
    ReadOptions,
    split_options,
)
from lexperm.corpora.sources import as_corpus, read_all
from lexperm.reading.batches import BATCH_TOKENS, Reader
from lexperm.reading.files.listing import list_files

PARTIES = {
    "Party ": ["Whig", " whig", "Tory", None, "Whig"],
    "year": [1801, 1802, 1803, 1804, 1805],
}


@pytest.fixture
def speeches():
    return Corpus.from_texts(["a b", "c", "d. e", "f", "g"], metadata=PARTIES)


def documents(corpus):
    words = [corpus.vocabulary[token] for token in corpus.tokens]
    return [words[a:b] for a, b in zip(corpus.offsets, corpus.offsets[1:], strict=False)]


@given(st.lists(st.lists(st.sampled_from(["a", "B", "", "é", "1 2"]))))
def test_tokens_are_taken_as_they_are_and_counted(given_documents):
    corpus = Corpus.from_tokens(iter(given_documents))
    assert documents(corpus) == given_documents
    counts = Counter(word for document in given_documents for word in document)
    ranges = Counter(word for document in given_documents for word in set(document))
    rows = [(word, counts[word], ranges[word]) for word in counts]
    assert corpus.frequencies().rows() == sorted(rows, key=lambda row: (-row[1], row[0]))
    for index, document in enumerate(given_documents):
        text, spans = corpus.locate(index)
        assert [text[start:end] for start, end in spans] == document


def test_labels_stay_with_empty_documents():
    corpus = Corpus.from_texts(["a b", "", "!!!", "c d"], metadata={"side": list("AABB")})
    assert [documents(side) for side in corpus.split("side")] == [
        [["a", "b"], []],
        [[], ["c", "d"]],
    ]


@pytest.mark.parametrize("column", [list, pd.Series, pl.Series, iter])
def test_words_that_look_missing_are_words(column):
    corpus = Corpus.from_texts(column(["null nan NA none true", None]))
    assert documents(corpus) == [["null", "nan", "na", "none", "true"], []]
    assert corpus.notes == ("Missing texts, kept as empty documents: 1.",)


def test_where_forgives_case_and_spaces(speeches):
    whigs = speeches.where(party="WHIG")
    assert documents(whigs) == [["a", "b"], ["c"], ["g"]]
    assert (whigs.name, whigs.names) == ("Party=Whig", ["0", "1", "4"])
    assert whigs.frequencies()["word"].to_list() == ["a", "b", "c", "g"]
    assert whigs.notes == (
        "Spellings of Party taken as one label: ' whig' as 'Whig'.",
        "Documents left out for having no Party: 1.",
    )
    assert speeches.column("party").tolist() == ["Whig", "Whig", "Tory", None, "Whig"]


def test_split_forgives_typing_and_names_the_values_that_it_leaves_out():
    corpus = Corpus.from_texts(list("abcde"), metadata={"p": ["Ab", "Ab.", "Ａb", "Cd", "Cdd"]})
    first, second = corpus.split("p", ["ab", "cd"])
    assert (first.n_documents, second.n_documents) == (3, 1)
    assert "Other values of p, left out: 'Cdd'." in second.notes


@pytest.mark.parametrize("length", [2, 200])
def test_split_gives_what_where_gives(length):
    labels = ["b", None, "a", "B", "c", "a", "b"]
    texts = [f"w{number} x. " * (number % 3 * length) for number in range(len(labels))]
    corpus = Corpus.from_texts(texts, metadata={"p": labels})
    for part, numbers in zip(corpus.split("p"), [[2, 5], [0, 3, 6], [4]], strict=True):
        alone, same = Corpus.from_texts(texts[n] for n in numbers), corpus.where(p=part.name[2:])
        assert documents(part) == documents(alone)
        assert part.gaps.tolist() == alone.gaps.tolist()
        assert (part.name, part.names, part.notes) == (same.name, same.names, same.notes)


def test_split_does_work_in_proportion_to_its_groups():
    def calls(groups):
        labels = [spelling for n in range(2 * groups) for spelling in (f"g{n}", f"G{n}")]
        corpus = Corpus.from_tokens([["a"]] * len(labels), metadata={"g": labels})
        with cProfile.Profile() as profile:
            parts = corpus.split("g", labels[: 2 * groups : 2])
        assert all(part.notes[0] is parts[0].notes[0] for part in parts)
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(30) < calls(300) < 11 * calls(30)


def test_where_takes_several_values_and_can_be_repeated(speeches):
    chosen = speeches.where(year=range(1802, 1900)).where(
        party=["Tory", "Whig"], year=["1803", 1805.0]
    )
    assert documents(chosen) == [["d", "e"], ["g"]]
    assert chosen.gaps.tolist() == [0, SENTENCE | PUNCTUATION, 0]
    assert chosen.metadata["year"].to_list() == [1803, 1805]
    assert chosen.locate(1)[0] == "g"


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_metadata_comes_in_any_frame(frame):
    metadata = frame({"n": np.array([1.5, np.nan]), "kind": ["x", "y"]})
    assert Corpus.from_tokens([["a"], ["b"]], metadata=metadata).where(n=1.5).names == ["0"]


def test_numpy_dates_stay_dates():
    dates = np.array(["2020-01-02"], "datetime64[ns]")
    assert Corpus.from_texts(["a"], metadata={"date": dates}).column("date") == dates


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda c: c.where(colour="red"), "no column 'colour'; its columns are 'Party ', 'year'"),
        (lambda c: c.where(party="Green"), "the values are 'Tory', 'Whig'"),
        (lambda c: c.where(party="Tory", year=1801), "no document has Party=Tory and year=1801"),
        (lambda c: c.split("party", ["Whig", "whig"]), "must differ"),
        (lambda c: Corpus.from_texts("one text"), "list or column of strings"),
        (lambda c: Corpus.from_texts([b"bytes"]), "text 0 is not a string"),
        (lambda c: Corpus.from_texts(["a"], metadata={"x": [1, 2]}), "2 rows for 1 documents"),
        (lambda c: Corpus.from_texts(["a"], metadata={"x": [1], "y": []}), "differ in length"),
        (lambda c: Corpus.from_tokens(["a b"]), "not a list of tokens"),
    ],
)
def test_bad_input_names_its_cause(speeches, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(speeches)


def test_a_file_is_located_until_it_changes(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("“Crème,” said _Mr._ Darcy’s 2 dogs.", "utf-8")
    corpus = Corpus.read(path, stop_words=["said"])
    text, spans = corpus.locate(0)
    assert [text[start:end] for start, end in spans] == ["Crème", "Mr", "Darcy’s", "dogs"]
    assert pickle.loads(pickle.dumps(corpus)).locate(0)[0] == text
    path.write_text("Other words, just as many")
    with pytest.raises(ValueError, match=r"a\.txt has changed"):
        corpus.locate(0)


def test_a_path_can_be_read_like_another_corpus(tmp_path):
    (tmp_path / "a.txt").write_text("The Cat")
    cased = Corpus.from_texts(["x"], keep_case=True)
    assert as_corpus(cased) is cased
    assert as_corpus(tmp_path).vocabulary == ["the", "cat"]
    assert read_all([tmp_path, cased], 1)[0].vocabulary == ["The", "Cat"]


def test_batches_are_bounded_and_their_inputs_can_be_pickled(tmp_path):
    (tmp_path / "a.txt").write_text("ab cd " * 600_000)
    (tmp_path / "b.txt").write_text("ef")
    reading, tokenizer = split_options({"stop_words": ["cd"]})
    job = list_files(tmp_path, reading).files, reading, tokenizer
    files, reading, tokenizer = pickle.loads(pickle.dumps(job))
    reader = Reader(tokenizer)
    batches = list(reader.read_files(files, reading))
    assert max(len(batch.tokens) for batch in batches) < BATCH_TOKENS
    assert np.concatenate([batch.tokens for batch in batches]).tolist() == [0] * 600_000 + [1]
    assert reader.vocabulary() == ["ab", "ef"]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_threads_and_bytes_give_the_corpus_of_one_thread_and_strings(tmp_path, mark):
    rng = np.random.default_rng(0)
    forms = np.array(
        [f"сло{'в' * (n % 40)}о{n}" for n in range(30_000)] + ["Да.", "\n\n", "7"] * 900
    )
    texts = [" ".join(rng.choice(forms, length)) for length in [60_000, 0, 3, *[900] * 50]]
    for number, text in enumerate(texts):
        (tmp_path / f"{number:02}.txt").write_text(mark + text, "utf-8")
    one, many = Corpus.from_texts(texts, threads=1), Corpus.read(tmp_path, threads=5)
    assert many.vocabulary == one.vocabulary
    for name in ("tokens", "gaps", "offsets"):
        assert np.array_equal(getattr(many, name), getattr(one, name))
    with pytest.raises(ValueError, match="threads"):
        Corpus.read(tmp_path, threads=0)


@pytest.mark.parametrize("table", [None, "metadata.csv", "keywords.csv"])
def test_plain_text_needs_no_heavy_library(tmp_path, table):
    (tmp_path / "a.txt").write_text("a")
    if table:
        (tmp_path / table).write_text("file,party\na.txt,Whig")
    script = (
        "import sys, lexperm.cli.reading; assert 'numpy' not in sys.modules\n"
        f"from lexperm.corpora.corpus import Corpus; Corpus.read({str(tmp_path)!r})\n"
        "assert not {'polars', 'scipy', 'openpyxl'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def summary(folder):
    whigs = Corpus.read(folder).where(party="Whig")
    return whigs.frequencies().rows(), whigs.metadata.rows(), whigs.locate(0)[0]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_a_forked_child_get_the_same(tmp_path):
    (tmp_path / "a.txt").write_text("one two two " * 20_000)
    (tmp_path / "b.txt").write_text("three")
    (tmp_path / "metadata.csv").write_text("file,party\na.txt,Whig\nb.txt,Tory")
    expected = summary(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(summary, [tmp_path] * 8)) == [expected] * 8
    if sys.platform == "linux":
        pl.DataFrame({"a": range(100_000)}).sort("a", descending=True)  # Starts Polars's threads.
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(summary, [tmp_path]).get(timeout=20) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="needs a signal")
def test_ctrl_c_stops_one_huge_text(request):
    # A shell starts its background jobs with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    text = "我喜欢猫" * 20_000_000
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        Corpus.from_texts([text])
    assert time.monotonic() - started < 0.7


@click.command(params=[*cli_reading.arguments("groups"), *cli_reading.OPTIONS])
def show(**values):
    for corpus in cli_reading.Corpora.take("groups", values).groups():
        click.echo(f"{corpus.name}: {documents(corpus)}")


def test_the_command_line_has_every_option():
    options = {parameter.name for parameter in show.params}
    assert ReadOptions.__optional_keys__ - options == {"tokenizer"}


def test_the_command_line_splits_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text("body,party,year\nHe went,R,1\nthe men,D,1\nb,D,2\nc,X,1")
    (tmp_path / "stop.txt").write_text("# articles\nthe, a | and so on\n")
    (tmp_path / "lemmas.txt").write_text("went\tgo\nman -> men, mans\n")
    arguments = "r.csv --text body --by party d R --where year=1"
    result = CliRunner().invoke(show, f"{arguments} --stop-words stop.txt --lemma-list lemmas.txt")
    assert result.output == "year=1, party=D: [['man']]\nyear=1, party=R: [['he', 'go']]\n"
    assert "two or more values" in CliRunner().invoke(show, "r.csv --by party D").output
    assert "a target and a reference" in CliRunner().invoke(show, "r.csv").output
