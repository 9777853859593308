from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexperm as lp

DOCUMENTS = st.lists(st.lists(st.sampled_from("abc"), max_size=25), max_size=3)


def phrases(documents, n):
    """The phrase that starts at each token, or None."""
    return [
        " ".join(own[at : at + n]) if at + n <= len(own) else None
        for own in documents
        for at in range(len(own))
    ]


def counts_of(result):
    return {row[0]: row[1:] for row in result.table[:, :3].rows()}


@given(DOCUMENTS, DOCUMENTS, st.integers(2, 5), st.integers(0, 3))
def test_counts_are_those_of_a_sliding_window(first, second, n, min_count):
    sides = [[*first, ["z"] * 7], [["z"] * 6, *second]]
    a, b = (Counter(filter(None, phrases(own, n))) for own in sides)
    corpora = map(lp.Corpus.from_tokens, sides)
    result = lp.compare(*corpora, ngram=n, min_count=min_count, method="asymptotic")
    assert counts_of(result) == {p: (a[p], b[p]) for p, k in (a + b).items() if k >= min_count}


def test_p_is_that_of_the_phrases_counts_on_the_words_pages():
    rng = np.random.default_rng(0)
    sides = [[rng.choice(list("abcd"), n).tolist() for n in own] for own in ([95, 105], [300])]
    corpora = tuple(map(lp.Corpus.from_tokens, sides))
    result = lp.compare(*corpora, ngram=3, page_size=20)
    pages = np.array(phrases(sides[0] + sides[1], 3)).reshape(-1, 20)
    words = sorted(result.table["word"])
    counts = [[list(page).count(word) for word in words] for page in pages]
    expected = lp.compare_counts(counts, np.arange(25) < 10, words, sizes=20).table
    assert result.table[:, :12].equals(expected[:, :12])
    assert result.corpora == corpora
    assert "phrases" in str(result)


def test_phrases_stop_at_sentences_and_removed_words():
    corpus = lp.Corpus.from_texts(["A cup of hot tea. Drink up"], stop_words=["of"])
    options = {"ngram": 2, "method": "asymptotic"}
    within = {"a cup", "hot tea", "drink up"}
    assert counts_of(lp.compare(corpus, corpus, **options)).keys() == within
    across = lp.compare(corpus, corpus, cross_sentences=True, **options)
    assert counts_of(across).keys() == within | {"tea drink"}


def test_what_cannot_give_phrases_is_refused():
    corpus = lp.Corpus.from_texts(["one two"])
    with pytest.raises(ValueError, match="no phrase of 3 words occurs 2 times"):
        lp.compare(corpus, corpus, ngram=3)
    with pytest.raises(ValueError, match="needs an ngram of 2 or more"):
        lp.compare(corpus, corpus, cross_sentences=True)
