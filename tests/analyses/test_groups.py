from itertools import combinations

import numpy as np
import published
import pytest
import samples
from click.testing import CliRunner
from scipy import stats

import lexperm as lp
from lexperm.cli import main

RNG = np.random.default_rng(0)
TEXTS = {
    name: [" ".join(RNG.choice(list(letters), 40)) for _ in range(documents)]
    for name, letters, documents in [("x", "aabcd", 3), ("y", "abbcd", 4), ("z", "abcde", 5)]
}
GROUPS = {name: lp.Corpus.from_texts(texts) for name, texts in TEXTS.items()}


@pytest.mark.parametrize(
    "options", [{"page_size": 10}, {"unit": "document"}, {"page_size": 20, "ngram": 2}]
)
def test_each_group_is_tested_against_the_rest(options):
    table = lp.compare_groups(GROUPS, **options).table
    columns = ["word", "count_target", "count_reference", "direction", "g2", "p", "range_target"]
    for name, group in GROUPS.items():
        rest = [text for other in TEXTS if other != name for text in TEXTS[other]]
        expected = lp.compare(group, lp.Corpus.from_texts(rest), **options).table
        assert table.filter(group=name)[columns].sort("word").equals(expected[columns].sort("word"))


def test_p_is_that_of_all_arrangements():
    counts = [text.split().count("b") for texts in TEXTS.values() for text in texts]
    expected = np.mean([sum(own) >= sum(counts[3:7]) for own in combinations(counts, 4)])
    table = lp.compare_groups(GROUPS, unit="document", alternative="greater").table
    assert table.filter(group="y", word="b")["p"].item() == pytest.approx(expected)


def test_one_correction_covers_all_rows():
    table = lp.compare_groups(GROUPS, page_size=10, correction="bh").table
    assert table["p_adjusted"].to_numpy() == pytest.approx(
        stats.false_discovery_control(table["p"])
    )
    assert table["log10_p"].round(9).is_sorted()


def test_sampling_goes_far_enough_for_the_joint_correction():
    groups = [lp.Corpus.from_tokens([[f"{own}{n}" for n in range(100)]] * 8) for own in "abcdefg"]
    result = lp.compare_groups(groups, unit="document", method="sample", keep_copies=True)
    assert result.is_significant[result.columns["direction"] == "target"].all()


def test_g2_across_all_groups_is_scipys():
    table = lp.compare_groups(GROUPS, method="asymptotic").table
    for word, g2, log10_p in table.select("word", "g2_all", "log10_p_all").rows():
        tokens = [" ".join(texts).split() for texts in TEXTS.values()]
        cells = [[own.count(word), len(own) - own.count(word)] for own in tokens]
        expected = stats.chi2_contingency(cells, lambda_="log-likelihood")
        assert (g2, 10**log10_p) == pytest.approx(
            (expected.statistic, expected.pvalue), rel=1e-9, abs=0
        )


@pytest.mark.parametrize("row", published.rows("rayson-six-corpora"))
def test_raysons_six_corpora(row):
    counts = [(int(row[f"freq{n}"]), int(row[f"size{n}"])) for n in range(1, 7)]
    groups = [lp.Corpus.from_tokens([["w"] * k + ["-"] * (size - k)]) for k, size in counts]
    result = lp.compare_groups(
        groups, method="asymptotic", measures=["log_likelihood", "bic", "ell"]
    )
    ours = result.table.filter(word="w").select("log_likelihood_all", "bic_all", "ell_all").row(0)
    assert ours == pytest.approx((row["ll"], row["bic"], row["ell"]), rel=1e-11)


def test_one_corpus_can_be_split_by_a_column():
    names = [name for name, texts in TEXTS.items() for _ in texts]
    texts = [text for own in TEXTS.values() for text in own]
    result = lp.compare_groups(
        lp.Corpus.from_texts(texts, metadata={"k": names}), by="k", page_size=10
    )
    assert [group.name for group in result.groups] == ["k=x", "k=y", "k=z"]
    assert result.table.drop("group").equals(
        lp.compare_groups(GROUPS, page_size=10).table.drop("group")
    )
    assert "Confirmed, and more frequent in k=z\n" in str(result)


@pytest.mark.parametrize(
    ("corpora", "options", "message"),
    [
        (GROUPS["x"], {}, "a column to split it by"),
        (GROUPS, {"by": "k"}, "splits one corpus"),
        ([GROUPS["x"]] * 2, {}, "three or more groups, not 2"),
        (GROUPS, {"page_size": 150}, "the 'x' corpus, with 120 tokens, is shorter than one page"),
    ],
)
def test_bad_groups_are_named(corpora, options, message):
    with pytest.raises(ValueError, match=message):
        lp.compare_groups(corpora, **options)


def test_the_command_takes_three_corpora(tmp_path):
    for name, texts in TEXTS.items():
        (tmp_path / f"{name}.txt").write_text(" ".join(texts))
    paths = [f"{tmp_path}/{name}.txt" for name in TEXTS]
    lines = CliRunner().invoke(main, ["compare", *paths, "--page-size", "10"]).stdout.splitlines()
    assert len(lines) == 1 + 3 * 5
    assert lines[1].split("\t")[0] == "e"
    assert lines[1].split("\t")[1].startswith("z")


def test_limits_are_judged_at_the_users_alpha():
    groups = [lp.Corpus.from_texts([f"{word} " * 30 + "the " * 30] * 3) for word in "abc"]
    by_document = lp.compare_groups(groups, unit="document", correction="none")
    assert by_document.is_significant.any()
    assert not by_document.notes
    assert lp.compare_groups(groups, page_size=10).table["p_documents"].min() == pytest.approx(
        2 / 84
    )


def test_a_concordance_has_the_lines_of_every_group():
    result = samples.every_kind()["groups"]()
    counts = dict(result.table.filter(word="air")["group", "count_target"].rows())
    lines = result.concordance("air")
    assert lines.occurrences == counts
    assert lines.table["word"].str.to_lowercase().to_list() == ["air"] * sum(counts.values())
