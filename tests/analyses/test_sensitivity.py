import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

import lexperm as lp
from lexperm.cli import main

SIZES = (20, 100)


def documents(seed, extra):
    """Six documents of common words. Each gets the words in its row of `extra` on every page."""
    rng = np.random.default_rng(seed)
    pages = rng.choice(list("abcdefghijklmnopqrst"), size=(6, 20, 20)).astype(object)
    for document, words in zip(pages, extra, strict=True):
        document[:, : len(words)] = words
    return [" ".join(document.ravel()) for document in pages]


TEXTS = documents(0, [["steady", "bursty"]] + [["steady"]] * 5), documents(1, [[]] * 6)
A, B = map(lp.Corpus.from_texts, TEXTS)


@pytest.mark.parametrize("unit", ["20", "100", "document"])
def test_each_unit_repeats_compare_and_richness(unit):
    table = lp.sensitivity(A, B, page_sizes=SIZES).table.filter(unit=unit)
    options = {"unit": unit} if unit == "document" else {"page_size": int(unit)}
    columns = ["direction", "p", "log10_p", "p_adjusted"]
    expected = lp.compare(A, B, **options).table.sort("word").select(columns)
    assert table.filter(kind="word").sort("feature").select(columns).equals(expected)
    assert table.filter(kind="richness")["p"].item() == lp.richness(A, B, **options).pvalue


def test_a_bursty_word_depends_on_the_unit():
    result = lp.sensitivity(A, B, words=["Steady", "bursty", "a"], richness=[], page_sizes=SIZES)
    assert result.units == ("20", "100", "document")
    assert result.table["feature"].unique(maintain_order=True).to_list() == [
        "steady",
        "bursty",
        "a",
    ]
    assert set(result.table.filter("depends_on_unit")["feature"]) == {"bursty"}
    assert "For 1 of 3 words, the conclusion" in result.findings()[0]


def test_measures_are_corrected_among_themselves():
    options = {"words": [], "page_sizes": [20], "correction": "bonferroni"}
    table = lp.sensitivity(A, B, richness=["ttr", "yule_k"], **options).table
    assert table["feature"].to_list() == ["ttr", "ttr", "yule_k", "yule_k"]
    assert table["p_adjusted"].to_numpy() == pytest.approx(np.minimum(2 * table["p"], 1))


def test_a_page_size_that_no_corpus_fills_is_reported():
    result = lp.sensitivity(A, B, words=["steady"])
    assert result.units == ("100", "250", "1000", "document")
    assert result.table.filter(kind="richness")["unit"].to_list() == ["100", "250", "document"]
    assert any("too short for them: pages of 10,000" in note for note in result.notes)


def test_too_few_units_do_not_count_as_another_conclusion():
    few = [lp.Corpus.from_texts(texts[:2]) for texts in TEXTS]
    result = lp.sensitivity(*few, words=["steady"], richness=[], page_sizes=SIZES)
    assert result.table["significant"].to_list() == [True, True, False]
    assert not result.table["depends_on_unit"].any()
    assert any("Not counted as a change of conclusion" in note for note in result.notes)


def test_nor_do_units_too_few_for_the_correction():
    few = [lp.Corpus.from_texts(texts[:4]) for texts in TEXTS]
    table = lp.sensitivity(*few, richness=[], page_sizes=SIZES).table.filter(feature="steady")
    assert table["p"][-1] == pytest.approx(2 / 70)
    assert table["significant"].to_list() == [True, True, False]
    assert not table["depends_on_unit"].any()


def test_phrases_can_be_named():
    table = lp.sensitivity(A, B, words=["Steady  bursty"], richness=[], ngram=2).table
    assert set(table["feature"]) == {"steady bursty"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": ["absent"]}, "neither corpus has 'absent'"),
        ({"words": [], "richness": []}, "nothing to test"),
        ({"words": ["a"], "min_count": 3}, "min_count"),
        ({"page_sizes": [0]}, "page_sizes must be a whole number"),
        ({"method": "asymptotic"}, "so it takes no method"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        lp.sensitivity(A, B, **options)


def test_the_command_gives_the_librarys_table(tmp_path):
    for name, texts in zip("ab", TEXTS, strict=True):
        (tmp_path / name).mkdir()
        for number, text in enumerate(texts):
            (tmp_path / name / f"{number}.txt").write_text(text)
    options = ["--words", "steady,bursty", "--page-sizes", "20,100", "--richness", ""]
    run = CliRunner().invoke(main, ["sensitivity", f"{tmp_path}/a", f"{tmp_path}/b", *options])
    expected = lp.sensitivity(A, B, words=["steady", "bursty"], richness=[], page_sizes=SIZES)
    printed = pl.read_csv(run.stdout.encode(), separator="\t")
    assert printed.select("feature", "p").equals(expected.table.select("feature", "p"))
