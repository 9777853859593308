"""Pairs and phrases stop at punctuation, unless an option says otherwise."""

import pytest
from click.testing import CliRunner

import lexperm as lp
from lexperm.analyses.concordance.result import Concordance
from lexperm.cli import main

TEXT = "the airport, the well-known jury. So "
WITHIN = {"the airport", "the well", "well known", "known jury", "so the"}
CASES = [
    ({}, WITHIN),
    ({"cross_punctuation": True}, WITHIN | {"airport the"}),
    ({"cross_sentences": True}, WITHIN | {"airport the", "jury so"}),
]


@pytest.fixture(params=["text", "vertical"])
def corpus(request, tmp_path):
    if request.param == "text":
        return lp.Corpus.from_texts([TEXT * 3] * 4)
    tokens = TEXT.replace(",", " ,").replace(".", " .").replace("-", " - ").split() * 3
    for number in range(4):
        (tmp_path / f"{number}.vrt").write_text("".join(f"{form}\tX\t_\n" for form in tokens))
    return lp.Corpus.read(tmp_path)


@pytest.mark.parametrize(("options", "expected"), CASES)
def test_every_analysis_finds_the_same_pairs(corpus, options, expected):
    pairs = lp.collocations(corpus, **options)
    assert set(map(" ".join, pairs.table["first", "second"].rows())) == expected
    phrases = {"ngram": 2, "page_size": 10, **options}
    result = lp.compare(corpus, corpus, **phrases)
    assert set(result.table["word"]) == expected
    assert set(lp.compare_groups([corpus] * 3, **phrases).table["word"]) == expected
    for described in (pairs, result):
        assert ("across punctuation" in described.methods()) == (not options)
    assert len(Concordance.of(result, "airport the")) == 24 * bool(options)


def test_sensitivity_takes_the_option(corpus):
    options = {"ngram": 2, "words": ["airport the"], "page_sizes": [10], "richness": []}
    assert lp.sensitivity(corpus, corpus, cross_punctuation=True, **options).table.height
    with pytest.raises(ValueError, match="neither corpus has"):
        lp.sensitivity(corpus, corpus, **options)


def test_a_concordance_crosses_marks_on_request(corpus):
    assert len(Concordance.of(corpus, "airport the")) == 0
    assert len(lp.concordance(corpus, "airport the", cross_punctuation=True)) == 12
    assert len(lp.concordance(corpus, "airport, the")) == 12


def test_a_window_and_counted_marks_are_not_stopped():
    assert "jury" in lp.collocates(lp.Corpus.from_texts([TEXT] * 2), "airport").table["word"]
    pairs = lp.collocations(lp.Corpus.from_texts([TEXT] * 2, keep_punctuation=True))
    assert {("airport", ","), (",", "the")} <= set(pairs.table["first", "second"].rows())


def test_the_command_line(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT * 3)
    command = ["concordance", str(tmp_path), "airport the", "--cross-punctuation"]
    assert "occurs 3 times" in CliRunner().invoke(main, command).output
    with pytest.raises(ValueError, match="cross_punctuation is for phrases"):
        lp.compare(tmp_path, tmp_path, cross_punctuation=True)
