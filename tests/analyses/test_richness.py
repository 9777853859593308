from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lexperm as lp
from lexperm.cli import main

OTHER = lp.Corpus.from_tokens([["a", "a", "b"] * 30])


def texts(*documents, **metadata):
    return lp.Corpus.from_tokens([text.split() for text in documents], metadata=metadata or None)


def random_corpus(seed, lengths, words=12):
    rng = np.random.default_rng(seed)
    return lp.Corpus.from_tokens([[f"w{w}" for w in rng.integers(words, size=n)] for n in lengths])


def ttr(tokens):
    return Fraction(len(set(tokens)), len(tokens))


def hapax(tokens):
    return Fraction(list(Counter(tokens).values()).count(1), len(tokens))


def yule_k(tokens):
    spectrum, n = Counter(Counter(tokens).values()), len(tokens)
    return Fraction(10_000 * (sum(m * m * v for m, v in spectrum.items()) - n), n * n)


def mattr(tokens):
    windows = [tokens[at : at + 3] for at in range(len(tokens) - 2)]
    return sum(map(ttr, windows)) / len(windows)


def mtld(tokens):
    def one_way(tokens):
        factors, run, threshold = 0, [], Fraction(72, 100)
        for token in tokens:
            run.append(token)
            if ttr(run) <= threshold:
                factors, run = factors + 1, []
        return len(tokens) / (factors + ((1 - ttr(run)) / (1 - threshold) if run else 0))

    return (one_way(tokens) + one_way(tokens[::-1])) / 2


def options_for(measure):
    return {"measure": measure.__name__} | ({"window": 3} if measure is mattr else {})


def pages(corpus, size):
    for start, end in zip(corpus.offsets[:-1], corpus.offsets[1:], strict=True):
        yield from (
            corpus.tokens[at : at + size].tolist() for at in range(start, end - size + 1, size)
        )


@pytest.mark.parametrize("measure", [ttr, hapax, yule_k, mattr, mtld])
@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), min_size=8, max_size=60), min_size=1, max_size=4)
)
def test_page_values_follow_the_definitions(measure, documents):
    corpus = lp.Corpus.from_tokens(documents)
    result = lp.richness(corpus, OTHER, page_size=8, method="t", **options_for(measure))
    expected = [float(measure(page)) for page in pages(corpus, 8)]
    assert result.values_target == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("measure", [ttr, hapax, yule_k, mattr, mtld])
@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
def test_p_is_that_of_all_arrangements(measure, alternative):
    a, b = random_corpus(1, [45, 27]), random_corpus(2, [66, 33], words=9)
    x, y = ([measure(page) for page in pages(corpus, 13)] for corpus in (a, b))
    sums = [sum(chosen) for chosen in combinations(x + y, len(x))]
    upper, lower = np.mean([s >= sum(x) for s in sums]), np.mean([s <= sum(x) for s in sums])
    p = {"greater": upper, "less": lower}.get(alternative, min(1, 2 * min(upper, lower)))
    result = lp.richness(a, b, page_size=13, alternative=alternative, **options_for(measure))
    assert (result.pvalue, result.method) == (pytest.approx(p, rel=1e-10), "exact")
    assert result.statistic == pytest.approx(float(sum(x) / len(x) - sum(y) / len(y)))
    assert result.statistic == pytest.approx(result.mean_target - result.mean_reference)
    assert result.pvalue_interval() == (result.pvalue, result.pvalue)


@pytest.mark.parametrize("measure", [yule_k, mattr, mtld])
def test_documents_are_scored_on_pages_as_long_as_the_shortest(measure):
    corpus = random_corpus(3, [40, 900, 77], words=30)
    documents = [own.tolist() for own in np.split(corpus.tokens, corpus.offsets[1:-1])]
    result = lp.richness(corpus, OTHER, unit="document", **options_for(measure))
    pages = [[own[at : at + 40] for at in range(0, len(own) - 39, 40)] for own in documents]
    expected = [np.mean([float(measure(page)) for page in own]) for own in pages]
    assert result.values_target == pytest.approx(expected)
    assert "mean per page of 40 tokens" in " ".join(str(result).split())


def test_a_scrap_does_not_shorten_every_page():
    result = lp.richness(random_corpus(0, [3, *[300] * 12]), OTHER, measure=len, unit="document")
    assert result.values_target.tolist() == [90] * 12
    assert any("documents shorter than one page: 1 in" in note for note in result.notes)
    whole = [random_corpus(seed, [300] * 3) for seed in (0, 1)]
    assert lp.richness(*whole, measure=len, unit="document", page_size=300).mean_target == 300


def test_means_of_few_pages_do_not_pass_for_a_difference():
    long = random_corpus(0, [600] * 40, words=40)
    results = [
        lp.richness(
            random_corpus(seed, [30] * 3, words=40), long, measure="yule_k", unit="document"
        )
        for seed in range(1, 61)
    ]
    assert sum(result.pvalue <= 0.05 for result in results) <= 6
    plain = [lp.permutation_test(own.values_target, own.values_reference) for own in results]
    assert sum(result.pvalue <= 0.05 for result in plain) >= 15
    assert "normal approximation" in results[0].methods()
    poor = lp.richness(random_corpus(1, [30] * 3, words=8), long, measure="yule_k", unit="document")
    assert poor.pvalue < 0.001


def test_a_documents_ratio_is_the_mean_of_its_pages():
    result = lp.richness(texts("a b a a c", "a", "a b"), OTHER, unit="document", page_size=2)
    assert result.values_target.tolist() == [0.75, 1.0]
    assert any("documents shorter than one page: 1 in" in note for note in result.notes)


def test_koplenigs_two_speeches():
    def speech(types):
        return lp.Corpus.from_tokens([[str(at % n) for n in types for at in range(250)]])

    result = lp.richness(speech([70, 74, 72]), speech([67, 69, 71]), alternative="greater")
    assert (result.pvalue, result.statistic) == (0.1, pytest.approx(3 / 250))


def test_yules_k_of_a_small_text():
    result = lp.richness(texts("x x x x y y z u"), OTHER, measure="yule_k", unit="document")
    assert result.mean_target == 2187.5


def test_a_text_shorter_than_the_window_is_reported():
    corpus = texts("a b a c c", "a b")
    result = lp.richness(corpus, OTHER, measure="mattr", window=3, unit="document")
    assert result.values_target == pytest.approx([7 / 9])
    assert any("documents shorter than one page: 1 in" in note for note in result.notes)


def test_mtld_without_repeats_is_undefined():
    distinct = "a b c d e f g h i j k l"
    result = lp.richness(texts(distinct, "a a b"), OTHER, measure="mtld", unit="document")
    assert len(result.values_target) == 1
    assert any("without a repeated word" in note for note in result.notes)
    with pytest.raises(ValueError, match="mtld is undefined for every document of the target"):
        lp.richness(texts(distinct), OTHER, measure="mtld", unit="document")


def test_length_does_not_pass_for_richness():
    result = lp.richness(texts("a b c d " * 2), texts("a b c d " * 10), page_size=4)
    assert (result.mean_target, result.mean_reference, result.pvalue) == (1, 1, 1)


def test_no_page_crosses_a_document():
    result = lp.richness(texts("a a a", "b b b", ""), OTHER, page_size=2)
    assert result.values_target.tolist() == [0.5, 0.5]
    with pytest.raises(ValueError, match="no page crosses a document"):
        lp.richness(texts("a a a", "b b b"), OTHER, page_size=4)


def test_a_users_function_gets_each_units_words():
    def longest(words):
        return None if "skip" in words else max(map(len, words))

    result = lp.richness(texts("a bbb skip c dd e"), OTHER, measure=longest, page_size=2)
    assert (result.measure, result.values_target.tolist()) == ("longest", [3, 2])
    assert any(
        "pages for which the function gave no finite number: 1 in" in note for note in result.notes
    )
    with pytest.raises(ValueError, match="must return a number"):
        lp.richness(OTHER, OTHER, measure=set, page_size=2)


def test_ratios_from_a_function_are_tested_exactly_too():
    a, b = random_corpus(4, [5000], words=40), random_corpus(5, [7000], words=41)
    own = lp.richness(a, b, page_size=30, measure=lambda words: len(set(words)) / len(words))
    assert own.method == "exact"
    assert own.pvalue == pytest.approx(lp.richness(a, b, page_size=30).pvalue, rel=1e-12)


def test_values_near_a_grid_keep_their_differences():
    assert (
        lp.permutation_test([0.1, 0.2, 0.3], [0.3, 0.2, 0.1], alternative="greater").pvalue == 0.7
    )
    assert lp.permutation_test([0.1, 0.4 + 1e-12], [0.2, 0.3], alternative="greater").pvalue == 0.5


def test_p_documents_is_the_test_by_document():
    a, b = random_corpus(6, [90] * 5), random_corpus(7, [60] * 6, words=10)
    by_document = lp.richness(a, b, page_size=20, unit="document")
    assert lp.richness(a, b, page_size=20).p_documents == by_document.pvalue
    assert lp.richness(OTHER, OTHER, page_size=20).p_documents is None


def test_p_documents_has_no_floor_and_no_seed():
    a, b = random_corpus(6, range(90, 120), words=30), random_corpus(7, range(90, 120), words=5)
    result = lp.richness(a, b, page_size=20, measure="mtld", method="t")
    assert result.p_documents < 1e-16
    assert not result.table["at_floor_documents"].item()
    assert "rounded to 1,000 equal steps" in result.methods()


def test_rounding_the_means_hardly_moves_p():
    a, b = random_corpus(6, range(90, 110), words=13), random_corpus(7, range(90, 110))
    options = {"measure": "mtld", "unit": "document", "page_size": 40}
    exact, sampled = (lp.richness(a, b, method=method, **options) for method in ("auto", "sample"))
    assert (exact.method, exact.statistic) == ("exact", pytest.approx(sampled.statistic))
    assert exact.pvalue == pytest.approx(sampled.pvalue, abs=0.01)


def test_documents_that_favour_the_other_side_are_told():
    target, reference = texts("a b c d " * 50, *["a a a a"] * 9), texts(*["a a b b"] * 10)
    result = lp.richness(target, reference, page_size=4)
    assert result.table.select("direction", "direction_documents").row(0) == ("target", "reference")
    assert "the difference is reversed" in result.findings()[0]


def test_a_functions_name_stays_text():
    def measure(words):
        return len(set(words))

    measure.__name__ = "{types}"
    assert "The table gives {types}," in str(
        lp.richness(OTHER, OTHER, measure=measure, page_size=9)
    )


def test_strata_and_clusters_limit_the_shuffles():
    rich = texts("a b", "a b", "a b", "a b", era=[1, 1, 2, 2], author=list("ppqq"))
    poor = texts("a a", "a a", "a a", "a a", era=[1, 1, 2, 2], author=list("rrss"))
    options = {"page_size": 2, "alternative": "greater"}
    assert lp.richness(rich, poor, **options).pvalue == pytest.approx(1 / 70)
    assert lp.richness(rich, poor, strata="era", **options).pvalue == pytest.approx(1 / 36)
    by_author = lp.richness(rich, poor, cluster="author", **options)
    assert by_author.pvalue == pytest.approx(1 / 6)
    assert [note.partition(",")[0] for note in by_author.notes] == ["With 2 against 2 clusters"] * 2


def test_the_t_test_is_scipys():
    result = lp.richness(random_corpus(8, [900]), random_corpus(9, [700]), page_size=9, method="t")
    expected = stats.ttest_ind(result.values_target, result.values_reference)
    assert (result.t, result.pvalue) == pytest.approx((expected.statistic, expected.pvalue))


def test_threads_change_nothing():
    a, b = random_corpus(10, [30_000]), random_corpus(11, [20_000])
    one, many = (lp.richness(a, b, page_size=15, measure="mtld", threads=n) for n in (1, 3))
    assert (one.values_target.tolist(), one.hits) == (many.values_target.tolist(), many.hits)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "guiraud"}, "measure must be one of 'ttr'"),
        ({"window": 9}, "window is for measure='mattr'"),
        ({"method": "asymptotic"}, "method='t' tests means"),
        ({"measure": "mattr", "page_size": 9}, "shorter than the window of 50"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        lp.richness(OTHER, OTHER, **options)


def test_the_command_prints_one_row(tmp_path):
    (tmp_path / "rich.txt").write_text("a b c d " * 4)
    (tmp_path / "poor.txt").write_text("a a a b " * 4)
    paths = [str(tmp_path / name) for name in ("rich.txt", "poor.txt")]
    run = CliRunner().invoke(main, ["richness", *paths, "--page-size", "4"])
    row = dict(zip(*(line.split("\t") for line in run.stdout.splitlines()), strict=True))
    assert (row["mean_target"], row["mean_reference"], row["direction"]) == ("1.0", "0.5", "target")
    assert float(row["p"]) == pytest.approx(2 / 70)
    assert "The mean type-token ratio is higher in rich" in run.stderr
