import json
import re
from html import unescape

import polars as pl
import pytest
import samples
from polars.testing import assert_frame_equal

import lexperm as lp
from lexperm.analyses.concordance.result import Concordance
from lexperm.results.citations import WORKS

KINDS = samples.every_kind()


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({"method": "sample", "n_resamples": 999, "seed": 7}, "from 999 random shuffles (seed 7)"),
        ({"method": "sample"}, "(Besag and Clifford 1991)"),
        ({"alternative": "less"}, "one-sided permutation test"),
        ({"method": "welch"}, "two-sided Welch's t-test"),
        ({"method": "asymptotic"}, "every token is an independent draw"),
        ({"correction": "bh"}, "false discovery rate"),
        ({"correction": "none", "alpha": 0.01}, "was 0.01, with no correction"),
        ({"unit": "document", "page_size": 250}, "was the document (8 against 8)"),
    ],
)
def test_the_paragraph_follows_the_options(options, phrase):
    assert phrase in samples.comparison(**options).methods()


def test_words_that_never_occur_are_not_said_to():
    result = lp.compare_counts([[3, 0], [1, 0]], [1, 0], min_count=0)
    assert "We tested the 2 words with a" in result.methods()


def test_the_length_guard_and_sampled_checks_are_reported():
    long = lp.Corpus.from_texts(samples.texts(1, "sea", 10, 400) + samples.texts(3, "sea", 10, 330))
    short = lp.Corpus.from_texts(
        samples.texts(2, "land", 10, 110) + samples.texts(4, "land", 10, 70)
    )
    by_page = lp.compare(long, short).methods()
    assert "There, p was exact. For an exact test, rates were rounded" in by_page
    by_g2 = lp.compare(long, short, statistic="g2").methods()
    assert "otherwise estimated from up to 100,000 shuffles (seed 0)" in by_g2
    assert "this check was paired with" in by_page
    options = {"unit": "document", "n_resamples": 99}
    assert "the test was paired with" in lp.compare(long, short, **options).methods()
    groups = lp.compare_groups([long, short, short], **options)
    assert "the test was paired with" in groups.methods()
    assert (
        "by document was paired with"
        in lp.sensitivity(long, short, words="sea", richness=[]).methods()
    )
    assert "guard" not in lp.compare(long, short, match_lengths=False, **options).methods()


def test_a_streamed_comparison_has_the_notes_of_one_in_memory(tmp_path):
    folders = samples.write_folders(tmp_path)
    for folder in folders:
        (tmp_path / folder / "numbers.txt").write_text("1 2 3")
    options = {"method": "asymptotic", "page_size": 9}
    in_memory = lp.compare(*folders, **options).notes
    assert in_memory[0] == "Left out of the test: 2 empty documents."
    assert lp.compare(*map(lp.scan, folders), **options).notes == in_memory


@pytest.mark.parametrize("kind", KINDS)
def test_exactly_the_cited_works_are_listed(kind):
    paragraph, *works = KINDS[kind]().methods().splitlines()
    cited = sorted(set(re.findall(r"(?:\(|; )([A-Z][A-Za-zä ]+ \d{4})(?=[;)])", paragraph)))
    assert works[1:] == [WORKS[key] for key in cited]


@pytest.mark.parametrize("extension", ["json", "html", "parquet"])
def test_saved_settings_repeat_the_run(extension, tmp_path):
    folders = samples.write_folders(tmp_path)
    reading = {"keep_case": True, "stop_words": ["the"], "lemmatize": {"ban": "bam"}}
    result = lp.compare(
        *(lp.Corpus.read(folder, encoding="cp1252", **reading) for folder in folders),
        page_size=70,
        method="sample",
        n_resamples=500,
        seed=2**63 + 1,
        correction="by",
        measures=["lrc"],
        min_count=9,
    )
    path = tmp_path / f"run.{extension}"
    result.save(path)
    if extension == "parquet":
        settings = json.loads(pl.read_parquet_metadata(path)["lexperm"])
    elif extension == "json":
        settings = json.loads(path.read_text("utf-8"))["settings"]
    else:
        shown = re.search(r'id="settings"[^>]*>(.*?)</pre>', path.read_text("utf-8"), re.DOTALL)
        settings = json.loads(unescape(shown[1]))

    corpora = [lp.Corpus.read(tmp_path / own["name"], **own["read"]) for own in settings["corpora"]]
    again = lp.compare(*corpora, **settings["options"])
    assert_frame_equal(again.table, result.table, check_exact=True)
    assert again.settings() == settings
    assert tmp_path.name.encode() not in path.read_bytes()


def test_the_checksum_tells_a_changed_text():
    def checksum(*texts):
        lines = Concordance.of(lp.Corpus.from_texts(texts), "a")
        return lines.settings()["corpora"][0]["sha256"]

    assert checksum("a b a") == checksum("A b, a")
    assert len({checksum("a b a"), checksum("a b b"), checksum("a c a"), checksum("a b", "a")}) == 4
