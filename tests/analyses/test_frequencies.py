from collections import Counter

import pytest
import samples
from click.testing import CliRunner

import lexperm as lp
from lexperm.cli import main


def test_counts_rates_and_ranges_equal_a_plain_count():
    texts = samples.texts(1, "sea", documents=5, length=30)
    documents = [text.lower().replace(".", "").split() for text in texts]
    counts = Counter(word for words in documents for word in words)
    corpus = lp.Corpus.from_texts(texts)
    table = lp.frequencies(corpus, min_count=3).table
    assert {word: tuple(rest) for word, *rest in table.rows()} == {
        word: (count, pytest.approx(1e6 * count / 150), sum(word in own for own in documents))
        for word, count in counts.items()
        if count >= 3
    }
    assert table["count"].is_sorted(descending=True)
    assert lp.frequencies(corpus).table.drop("per_million").equals(corpus.frequencies())


def test_a_corpus_without_words_still_shows_what_was_read():
    result = lp.frequencies(lp.Corpus.from_texts(["1 2 3", "!"], metadata={"year": [1990, None]}))
    assert len(result) == 0
    assert "0 tokens in 2 documents" in result.summary()
    assert "Documents without any token: “0”, “1”." in result.notes
    assert result.tables()[-1].lines(result.tables()[-1].blocks[0].rows) == [
        ("year", "1", "1", "1990")
    ]


def test_the_command_takes_conditions_and_shows_metadata_and_notes(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for name, text in [("1990-ann", "a b b"), ("1995-bob", "b c"), ("2005-ann", "d")]:
        (folder / f"{name}.txt").write_text(text)
    (folder / "picture.png").write_bytes(b"\x89PNG")
    options = ["--name-pattern", "{year}-{author}", "--where", "year<2000"]
    outcome = CliRunner().invoke(
        main, ["frequencies", str(folder), *options, "-o", tmp_path / "w.csv"]
    )
    shown = " ".join(outcome.stdout.split())
    assert shown.startswith(
        "There are 5 tokens in 2 documents in the texts with year<2000, and 3 different words."
    )
    assert all(part in shown for part in ["1995-bob.txt 2", "year 2 0 1990 to 1995", "picture.png"])
    assert (tmp_path / "w.csv").read_text().splitlines()[:2] == [
        "word,count,per_million,range",
        "b,3,600000.0,2",
    ]
