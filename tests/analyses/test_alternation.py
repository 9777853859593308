import itertools
import json
from fractions import Fraction

import numpy as np
import oracles
import pytest
import samples
from click.testing import CliRunner
from scipy import stats

import lexperm as lp
from lexperm.cli import main
from lexperm.stats.shares import shares

VARIANTS = ["shall", "will", "must"]


def corpus_of(counts, filler=5, **metadata):
    """A document for each row of counts. Their lengths must not matter."""
    texts = [
        " ".join([*np.repeat(VARIANTS[: len(row)], row), *["and"] * (filler * number + 1)])
        for number, row in enumerate(counts)
    ]
    return lp.Corpus.from_texts(texts, metadata=metadata or None)


@pytest.mark.parametrize("variants", [2, 3])
@pytest.mark.parametrize("design", [{}, {"strata": "genre"}, {"cluster": "author"}])
@pytest.mark.parametrize("seed", range(3))
def test_p_equals_enumeration_of_the_documents_with_an_opportunity(variants, design, seed):
    counts = np.random.default_rng(seed).integers(0, [4, 14, 3][:variants], (10, variants))
    counts[:, 0] += 1
    counts[3] = 0
    side, genre, author = [0] * 5 + [1] * 5, [*"xyxyxyxyxy"], [*"aabbcddeff"]
    pair = corpus_of(counts, side=side, genre=genre, author=author).split("side")
    result = lp.alternation(*pair, VARIANTS[:variants], match_lengths=False, **design)
    counts = np.delete(counts, 3, 0)
    del side[3], genre[3], author[3]
    labels = [not number for number in side]
    groups = genre if "strata" in design else None, author if "cluster" in design else None
    for row in range(variants):
        of = oracles.statistic("mean_difference", counts[:, row].tolist(), counts.sum(1).tolist())
        values = [*map(of, oracles.arrangements(labels, *groups))]
        p = oracles.p_value(values, of(labels), "two-sided")
        assert result.columns["p"][row] == pytest.approx(float(p))
        is_above = of(labels) > sum(values) / len(values)
        if p < 0.5:
            assert result.columns["direction"][row] == ("target" if is_above else "reference")
    assert result.columns["share_target"] == pytest.approx(counts[:4].sum(0) / counts[:4].sum())
    assert "Left out of the test: 1 document with none of the variants." in result.notes


def test_a_trend_equals_enumeration():
    counts = [[5, 1, 1], [4, 4, 0], [0, 0, 0], [2, 3, 2], [1, 9, 1], [1, 6, 1], [0, 7, 2]]
    years = [1800, 1810, 1815, 1850, 1900, 1910, 2000]
    result = lp.alternation_trend(
        corpus_of(counts, year=years), "year", VARIANTS, match_lengths=False
    )
    del counts[2], years[2]
    for row in range(3):
        own = [Fraction(text[row], sum(text)) for text in counts]
        sums = [np.dot(own, dealt) for dealt in itertools.permutations(years)]
        assert result.columns["p"][row] == pytest.approx(
            oracles.p_value(sums, sums[0], "two-sided")
        )
    assert list(result.columns["direction"]) == ["falling", "rising", "rising"]
    assert result.columns["share_first"][0] == pytest.approx(9 / 15)
    assert "correction for 3 tests" in " ".join(result.description())


def test_two_variants_are_one_test_in_either_order():
    rng = np.random.default_rng(0)
    target, reference = (corpus_of(rng.poisson(means, (30, 2))) for means in ([3, 6], [8, 60]))
    result, other = (lp.alternation(target, reference, VARIANTS[:2][::way]) for way in (1, -1))
    assert len({*result.columns["p"], *result.columns["p_adjusted"], *other.columns["p"]}) == 1
    assert result.summary().startswith("“shall” is chosen over “will” more often in the target")
    assert other.summary().startswith("“will” is chosen over “shall” less often in the target")
    assert "matches)" in " ".join(result.notes)


def test_more_of_both_variants_is_no_difference():
    counts = np.array([[1, 2], [2, 3], [1, 4], [3, 3], [2, 5], [1, 1]])
    result = lp.alternation(corpus_of(10 * counts), corpus_of(counts), VARIANTS[:2])
    assert result.columns["p"][0] == 1
    assert "does not differ significantly" in result.summary()


def test_copies_of_a_text_count_once_but_texts_that_only_choose_alike_do_not():
    one, other, third = (f"shall will will {text}" for text in samples.texts(0, "sea", 3, 50))
    corpus = lp.Corpus.from_texts([one, one, other, third], metadata={"year": [1, 2, 3, 4]})
    for keep_copies, documents in [(False, 3), (True, 4)]:
        result = lp.alternation(corpus, corpus, VARIANTS[:2], keep_copies=keep_copies)
        assert list(result.columns["count_target"]) == [documents, 2 * documents]
        trend = lp.alternation_trend(corpus, "year", VARIANTS[:2], keep_copies=keep_copies)
        assert len(trend.over.values) == len(trend.concordance("shall")) == documents
        near = lp.compare_collocates(corpus, corpus, "shall", keep_copies=keep_copies)
        assert near.target.units == documents


def test_a_place_is_one_opportunity():
    corpus = lp.Corpus.from_texts(["I will not. I will go. I will not go.", "We will. Not so."])
    result = lp.alternation(corpus, corpus, {"plain": "will", "No": ["will not", "won't"]})
    assert list(result.columns["count_target"]) == [2, 2]
    assert list(result.concordance("plain").columns["right"][:1]) == [" go. I will not go."]
    assert "In 4 cases a match overlapped" in " ".join(result.notes)


def test_intervals_are_korn_and_graubards():
    counts = np.random.default_rng(0).negative_binomial(1, [0.1, 0.03], (25, 2))
    clusters = np.arange(25) // 2
    _, low, high = shares(counts, [np.ones(25, bool)], clusters)[:, 0, 0]
    hits, sizes = (np.bincount(clusters, own) for own in (counts[:, 0], counts.sum(1)))
    share, left_out = hits.sum() / sizes.sum(), (hits.sum() - hits) / (sizes.sum() - sizes)
    variance = 12 / 13 * np.square(left_out - share).sum()
    freedom = sizes.sum() ** 2 / np.square(sizes).sum() - 1
    n = share * (1 - share) / variance * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, freedom)) ** 2
    x = n * share
    expected = stats.beta.ppf(0.025, x, n - x + 1), stats.beta.ppf(0.975, x + 1, n - x)
    assert (low, high) == pytest.approx(expected, rel=1e-3)


def test_one_text_has_no_interval_and_an_unused_variant_has_one():
    result = lp.alternation(corpus_of([[3, 4]]), corpus_of([[0, 9], [0, 5], [0, 7]]), VARIANTS)
    assert np.isnan(result.columns["share_target_low"]).all()
    assert result.columns["share_reference_low"][0] == 0 < result.columns["share_reference_high"][0]
    assert "Left out of the test for having no match: “must”." in result.notes


def test_shares_that_point_against_the_test_are_explained():
    early, late = [[8, 2], [6, 4]], [[3, 7], [1, 9]]
    target = corpus_of([early[0]] * 4 + [late[0]] * 16, era=[0] * 4 + [1] * 16)
    reference = corpus_of([early[1]] * 16 + [late[1]] * 4, era=[0] * 16 + [1] * 4)
    (finding,) = lp.alternation(target, reference, VARIANTS[:2], strata="era").findings()
    assert "more often in the target" in finding
    assert finding.endswith("and compares them within each era.")


def test_settings_repeat_the_run():
    corpus = corpus_of([[1, 2], [3, 1], [2, 2], [0, 4]], year=[1, 2, 3, 4], side=[0, 0, 1, 1])
    for run, given in [(lp.alternation, corpus.split("side")), (lp.alternation_trend, [corpus])]:
        over = ["year"] * (len(given) == 1)
        saved = json.loads(json.dumps(run(*given, *over, VARIANTS[:2], seed=3).settings()))
        assert run(*given, **saved["options"]).settings() == saved


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        (["will", "will"], "two or more different variants"),
        ("shall|will", r"takes a list, such as \['shall', 'will'\]"),
        (["will", "elk"], "fewer than two of the variants occur"),
        (["will", "and"], "the reading left out a word of “and”"),
        (["shall", "must"], "the reference has none of the variants"),
    ],
)
def test_refusals(variants, message):
    pair = (lp.Corpus.from_texts([text], stop_words=["and"]) for text in ("shall must", "will"))
    with pytest.raises(ValueError, match=message):
        lp.alternation(*pair, variants)


def test_commands_and_plots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f"{n // 6},{n},{'shall ' * (12 - n)}{'will ' * n}\n" for n in range(12))
    (tmp_path / "t.csv").write_text("side,year,text\n" + "".join(rows))
    for line, finding in [
        ("alternation t.csv --by side 0 1", "more often in side=0 than in side=1"),
        ("alternation-trend t.csv --over year", "less often as year increases"),
    ]:
        for command in (f"{line} -o r.html", f"plot {line} -o r.svg"):
            done = CliRunner().invoke(main, f"{command} --variants shall,will")
            assert done.stdout.startswith(f"“shall” is chosen over “will” {finding}"), done.stderr
        assert '"spread":' in (tmp_path / "r.html").read_text("utf-8")
        assert "shall" in (tmp_path / "r.svg").read_text("utf-8")
