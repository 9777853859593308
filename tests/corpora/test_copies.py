"""Identical documents are named, and count once in a test by document."""

import random

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import lexperm as lp
from lexperm.cli import main
from lexperm.corpora.copies import is_copy

WORDS = [f"w{number}" for number in range(40)]


def texts(seed, count):
    generator = random.Random(seed)
    return [" ".join(generator.choices(WORDS, k=60)) for _ in range(count)]


COPIED = texts(0, 1)[0].replace("w1 ", "zeppelin ") + " zeppelin"
OTHERS, REFERENCE = texts(1, 10), texts(2, 20)


@pytest.fixture(scope="module")
def pairs():
    """The target with twelve copies of one text and with one, each beside the reference."""
    targets = [[COPIED, *OTHERS, *[COPIED.upper()] * 11], [COPIED, *OTHERS]]
    return [(lp.Corpus.from_texts(own), lp.Corpus.from_texts(REFERENCE)) for own in targets]


def by_word(result, column):
    return dict(result.table["word", column].rows())


@pytest.mark.parametrize(
    ("options", "column"),
    [
        ({"unit": "document"}, "p"),
        ({"unit": "document", "ngram": 2, "min_count": 1}, "p"),
        ({"page_size": 20}, "p_documents"),
    ],
)
def test_copies_count_once(pairs, options, column):
    copied, once = (lp.compare(*pair, **{"min_count": 1} | options) for pair in pairs)
    assert by_word(copied, column) == pytest.approx(by_word(once, column))
    numbers = ", ".join(map(str, [0, *range(11, 22)]))
    assert f"has 1 text more than once, in 12 documents: ({numbers})." in " ".join(copied.notes)
    assert "which left 11 documents out" in copied.methods()
    assert "more than once" not in " ".join(once.notes) + once.methods()


def test_copies_make_a_keyword_only_if_they_are_kept(pairs):
    assert by_word(lp.compare(*pairs[0], unit="document"), "p")["zeppelin"] > 0.5
    kept = lp.compare(*pairs[0], unit="document", keep_copies=True)
    assert by_word(kept, "p_adjusted")["zeppelin"] < 0.01
    assert "Every copy counts" in " ".join(kept.notes)


def test_richness_counts_copies_once(pairs):
    for options, name in [({"unit": "document"}, "p"), ({}, "p_documents")]:
        copied, once = (lp.richness(*pair, page_size=20, **options).table for pair in pairs)
        assert copied[name].to_list() == once[name].to_list()
    kept = lp.richness(*pairs[0], page_size=20, unit="document", keep_copies=True)
    assert kept.target.units == 22


def test_a_text_in_both_corpora_is_named_and_counts_in_each(tmp_path):
    for side, own in {"a": [*OTHERS, COPIED], "b": [*REFERENCE[:5], COPIED]}.items():
        (tmp_path / side).mkdir()
        for number, text in enumerate(own):
            (tmp_path / side / f"{number}.txt").write_text(text)
    result = lp.compare(tmp_path / "a", tmp_path / "b", unit="document")
    assert (result.target.units, result.reference.units) == (11, 6)
    command = ["compare", str(tmp_path / "a"), str(tmp_path / "b"), "--keep-copies"]
    output = " ".join(CliRunner().invoke(main, command).output.split())
    assert "both corpora, and counts in each, in 1 case: 10.txt (target) and 5.txt (ref" in output


@given(st.lists(st.tuples(st.integers(18, 22), st.integers(0, 3), st.integers(9, 11)), max_size=12))
def test_copies_are_those_of_a_plain_search(shapes):
    documents = [[WORDS[place % kinds] for place in range(size)] for size, _, kinds in shapes]
    for document, (_, changed, _) in zip(documents, shapes, strict=True):
        document[changed] = document[changed + 1]
    expected = [
        len(own) >= 20 and len(set(own)) >= 10 and own in documents[:number]
        for number, own in enumerate(documents)
    ]
    assert is_copy(lp.Corpus.from_tokens(documents)).tolist() == expected
