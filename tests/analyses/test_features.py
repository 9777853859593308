import json
import pickle
import re

import numpy as np
import oracles
import pytest
import samples
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import lexperm as lp
from lexperm.cli import main
from lexperm.plots.canvas import headless

FEATURES = {"Water": ["sea", "s*a", "the sea"], "B words": "b*", "land": "land"}


def rows(result, *names):
    columns = [result.columns[name].tolist() for name in ("word", *names)]
    return {word: tuple(cells) for word, *cells in zip(*columns, strict=True)}


def naive_count(words, entries):
    """From left to right, the longest entry at each word, and on after its end."""
    place = count = 0
    while place < len(words):
        fits = [len(own) for own in entries if words[place : place + len(own)] == own]
        count, place = count + bool(fits), place + max(fits, default=1)
    return count


phrases = st.lists(st.sampled_from("abc"), min_size=1, max_size=3)
documents = st.lists(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=12), min_size=2, max_size=3
)


@settings(max_examples=40)
@given(documents, documents, st.lists(st.lists(phrases, min_size=1, max_size=3), max_size=3))
def test_counts_equal_a_naive_matcher_and_p_equals_enumeration(target, reference, categories):
    named = {f"C{n}": own for n, own in enumerate([[["a"], ["b"], ["c", "c"], ["c"]], *categories])}
    features = {name: [" ".join(entry) for entry in own] for name, own in named.items()}
    corpora = map(lp.Corpus.from_tokens, (target, reference))
    result = lp.compare(
        *corpora, features=features, unit="document", match_lengths=False, min_count=1
    )
    labels, texts = [True] * len(target) + [False] * len(reference), target + reference
    found = rows(result, "count_target", "count_reference", "p")
    for name, entries in named.items():
        counts = [naive_count(words, entries) for words in texts]
        assert (name in found) == any(counts)
        if any(counts):
            of = oracles.statistic("mean_difference", counts, list(map(len, texts)))
            p = oracles.p_value([*map(of, oracles.arrangements(labels))], of(labels), "two-sided")
            sums = sum(counts[: len(target)]), sum(counts[len(target) :])
            assert found[name] == pytest.approx((*sums, float(p)))


@pytest.mark.parametrize(
    "options",
    [
        {"page_size": 70},
        {"page_size": 70, "strata": "genre"},
        {"unit": "document", "controls": "year"},
        {"unit": "document", "cluster": "author", "measures": ["dp"]},
        {"method": "asymptotic"},
    ],
)
def test_a_word_as_a_feature_has_its_own_row_but_pays_for_no_other(options):
    corpora = [
        lp.Corpus.from_texts(
            samples.texts(seed, word),
            metadata={
                "genre": [*"xyyxxyxy"],
                "year": list(range(8)),
                "author": [f"{word}{n // 2}" for n in range(8)],
            },
        )
        for seed, word in enumerate(["sea", "land"])
    ]
    options |= {"correction": "bonferroni"}
    own = lp.compare(*corpora, features=["sea", "the", "bam"], **options)
    every = lp.compare(*corpora, **options)
    assert list(own.columns) == list(every.columns)
    names = "count_target", "range_reference", "log_ratio", "log_ratio_low", "p", "p_documents"
    for word, cells in rows(own, *names).items():
        assert cells == pytest.approx(rows(every, *names)[word])
    assert own.columns["p_adjusted"] == pytest.approx(np.minimum(3 * own.columns["p"], 1))


def test_groups_and_trends_take_features():
    texts = [text for n in range(3) for text in samples.texts(n, ["sea", "land", "air"][n], 4)]
    corpus = lp.Corpus.from_texts(texts, metadata={"year": [n // 4 for n in range(12)]})
    groups = lp.compare_groups(corpus, by="year", features=FEATURES, page_size=50)
    assert len(groups) == 9
    assert groups.matches("land").row(0)[2:] == (0, " ".join(texts).lower().count("land"), 0)
    assert re.search(r"Water +sea", groups.summary())
    trend, plain = lp.trend(corpus, "year", features=FEATURES), lp.trend(corpus, "year")
    assert rows(trend, "direction")["Water"] == ("falling",)
    assert rows(trend, "count", "p")["land"] == pytest.approx(rows(plain, "count", "p")["land"])
    assert lp.trend(corpus, **trend.settings()["options"]).settings() == trend.settings()
    assert len(trend.concordance("Water")) == rows(trend, "count")["Water"][0]
    assert (
        "Water (" in lp.plots.trend(trend, "Water", ax=headless()).get_legend().texts[0].get_text()
    )


def test_what_matches_nothing_is_named():
    corpora = [lp.Corpus.from_texts(samples.texts(n, "sea"), stop_words=["the"]) for n in (1, 2)]
    features = {"Water": ["sea", "ocean*", "the sea"], "Beasts": ["elk"]}
    result = lp.compare(*corpora, features=features)
    notes = " ".join(result.notes)
    assert "These entries match nothing: “ocean*”, “elk”." in notes
    assert "such as a stop word, and so match nothing: “the sea”." in notes
    assert "1 feature with fewer than 2 matches (“Beasts”)" in notes
    assert list(result.columns["word"]) == ["Water"]
    with pytest.raises(ValueError, match=r"no feature has .* match nothing: “elk”"):
        lp.compare(*corpora, features=["elk"])


def test_a_features_words_lines_and_plots_are_those_that_were_counted(tmp_path):
    result = samples.comparison(features=FEATURES)
    counted = rows(result, "count_target", "count_reference")
    assert set(result.matches("Water")["word"]) == {"sea", "the sea"}
    for name, counts in counted.items():
        own = result.matches().filter(feature=name)
        assert (own["count_target"].sum(), own["count_reference"].sum()) == counts
        assert tuple(result.concordance(name).occurrences.values()) == counts
    assert re.search(r"Water +sea \d+, the sea \d+", result.summary())
    assert "Water (“sea”, “s*a”, “the sea”)" in result.methods()
    for plot, key in [
        (lp.plots.null, "“Water”"),
        (lp.plots.dispersion, f"{counted['Water'][0]} times"),
    ]:
        ax = plot(result, "Water", ax=headless())
        texts = [*ax.texts, *ax.get_legend().texts]
        assert any(key in text.get_text() for text in texts)
    result.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert f'"spread":"{counted["Water"][0]} times' in page
    assert re.search(r'"words":"sea \d+, the sea \d+"', page)
    assert pickle.loads(pickle.dumps(result)).summary() == result.summary()


def test_settings_repeat_the_run_without_the_file_which_no_save_replaces(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text("word,category\nsea,Water\nb*,B words\n")
    result = samples.comparison(features=path)
    saved = json.loads(json.dumps(result.settings()))
    assert tmp_path.name not in str(saved)
    assert lp.compare(*samples.corpora(), **saved["options"]).settings() == saved
    with pytest.raises(ValueError, match="would replace a file that the analysis reads"):
        result.save(path)
    assert str(path) in result.inputs.files


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ngram": 2}, "takes no ngram"),
        ({"features": ["yes, sir"]}, "has a mark"),
        ({"features": ["a (b"]}, "malformed at character 3"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        samples.comparison(**{"features": FEATURES} | options)


def test_a_concordance_across_marks_leaves_the_features_as_they_were_counted():
    corpus = lp.Corpus.from_texts(["Yes sir. Yes, sir."])
    result = lp.compare(corpus, corpus, features={"Reply: polite": "yes sir"}, unit="document")
    assert len(result.concordance("yes, sir")) == 4
    assert len(result.concordance("Reply: polite")) == 2


def test_features_need_the_texts(tmp_path):
    folders = samples.write_folders(tmp_path)
    with pytest.raises(ValueError, match="features= needs the corpora in memory"):
        lp.compare(*map(lp.scan, folders), features=FEATURES)
    with pytest.raises(ValueError, match="a word list has none"):
        lp.compare(folders[0], samples.WORD_LIST, features=FEATURES, method="asymptotic")


def test_the_command_takes_queries_categories_and_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples.write_folders(tmp_path)
    (tmp_path / "own.csv").write_text("word,category\nland,Earth\n")
    line = "sailors farmers --features 'b[a,e]m,=the' --features 'Open Water=sea,s?a'"
    line += " --features own.csv"
    printed = CliRunner().invoke(main, f"compare {line} --select word").stdout
    assert set(printed.splitlines()) == {"word", "b[a,e]m", "=the", "Open Water", "Earth"}
    assert "would replace a file" in CliRunner().invoke(main, f"compare {line} -o own.csv").stderr
    for plot in ("null", "dispersion"):
        done = CliRunner().invoke(main, f"plot {plot} {line} --word 'Open Water' -o {plot}.svg")
        assert "Open Water" in (tmp_path / f"{plot}.svg").read_text("utf-8"), done.stderr
