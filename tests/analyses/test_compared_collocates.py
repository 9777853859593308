import json
from collections import Counter

import numpy as np
import oracles
import pytest
import samples
from click.testing import CliRunner

import lexperm as lp
from lexperm.cli import main
from lexperm.plots.canvas import headless


def near(sentences, left, right):
    return Counter(
        word
        for words in sentences
        for place, word in enumerate(words)
        if word != "node" and "node" in words[max(place - right, 0) : place + left + 1]
    )


@pytest.mark.parametrize("design", [{}, {"strata": "genre"}, {"cluster": "author"}])
@pytest.mark.parametrize("window", [(2, 2), (0, 1), (3, 0)])
def test_counts_equal_a_naive_count_and_p_equals_enumeration(design, window):
    words = np.random.default_rng(0).choice(["node", *"abcd"], (9, 5, 6))
    words[2][words[2] == "node"] = "a"
    metadata = {"side": [0] * 5 + [1] * 4, "genre": [*"xyxyxyxyx"], "author": [*"aabbcddef"]}
    texts = [" ".join(" ".join(own).capitalize() + "!" for own in text) for text in words]
    pair = lp.Corpus.from_texts(texts, metadata=metadata).split("side")
    result = lp.compare_collocates(*pair, "Node", window=window, match_lengths=False, **design)
    counts = [near(text, *window) for text in np.delete(words, 2, 0).tolist()]
    side, genre, author = (own[:2] + own[3:] for own in metadata.values())
    labels, sizes = [not number for number in side], [own.total() for own in counts]
    groups = genre if "strata" in design else None, author if "cluster" in design else None
    assert sorted(result.columns["word"]) == [*"abcd"]
    for row in result.table.iter_rows(named=True):
        own = [text[row["word"]] for text in counts]
        of = oracles.statistic("mean_difference", own, sizes)
        p = oracles.p_value(
            [*map(of, oracles.arrangements(labels, *groups))], of(labels), "two-sided"
        )
        assert row["p"] == pytest.approx(float(p))
        assert row["per_million_target"] == pytest.approx(1e6 * sum(own[:4]) / sum(sizes[:4]))
        lines = result.concordance(row["word"].upper()).occurrences
        assert list(lines.values()) == [sum(own[:4]), sum(own[4:])]


def pair():
    return [
        lp.Corpus.from_texts(
            f"{text} " + f"The {one} woman. The {other} man. " * 9
            for text in samples.texts(seed, "woman", 12, 50)
        )
        for seed, (one, other) in enumerate([("young", "old"), ("old", "young")])
    ]


def test_a_word_can_differ_near_the_node_and_nowhere_else(tmp_path):
    corpora = pair()
    result = lp.compare_collocates(*corpora, "woman", window=1)
    plain = lp.compare(*corpora, unit="document")
    assert list(result.columns) == list(plain.columns)
    assert not plain.is_significant.any()
    assert set(result.columns["word"][result.is_significant]) == {"young", "old"}
    assert result.findings()[0].startswith("2 collocates differ significantly between the target")
    key = lp.plots.null(result, "young", ax=headless()).get_legend().texts[0]
    assert key.get_text().endswith("shuffles of documents")
    saved = json.loads(json.dumps(result.settings()))
    assert lp.compare_collocates(*corpora, **saved["options"]).settings() == saved
    result.save(tmp_path / "report.html")
    assert '"spread":"108 times, in 12 of 12' in (tmp_path / "report.html").read_text("utf-8")


def test_tags_choose_the_tokens(tmp_path):
    for name, word in [("a", "young"), ("b", "old")]:
        rows = enumerate([("the", "DET"), (word, "ADJ"), ("woman", "NOUN"), (word, "VERB")], 1)
        lines = (f"{n}\t{form}\t{form}\t{tag}\t_\t_\t0\troot\t_\t_\n" for n, (form, tag) in rows)
        (tmp_path / f"{name}.conllu").write_text(("".join(lines) + "\n") * 2)
    files = tmp_path / "a.conllu", tmp_path / "b.conllu"
    table = lp.compare_collocates(*files, "woman", collocate_pos=["ADJ"]).table.sort("word")
    assert table["word", "count_target", "count_reference"].rows() == [
        ("old", 0, 2),
        ("young", 2, 0),
    ]


def test_a_corpus_without_the_node_is_refused():
    with pytest.raises(ValueError, match="the reference has no collocate of “sea”"):
        lp.compare_collocates(*samples.corpora(), "sea")


def test_command_and_plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples.write_folders(tmp_path)
    line = "compare-collocates sailors farmers the --window 3,2"
    for command in (f"{line} -o r.csv", f"plot {line} -o r.svg"):
        done = CliRunner().invoke(main, command)
        assert "up to 3 tokens before and 2 after “the”" in done.stdout, done.stderr
    assert "sea" in (tmp_path / "r.svg").read_text("utf-8")
