import re
from collections import Counter

import numpy as np
import pytest
import samples
from hypothesis import given
from hypothesis import strategies as st

import lexperm as lp
from lexperm.analyses.concordance.lines import draw
from lexperm.analyses.concordance.result import Concordance


def joined(table):
    return ["".join(row) for row in table.select("left", "word", "right").rows()]


def test_lines_keep_spelling_and_punctuation():
    corpus = lp.Corpus.from_texts(["“My _Brother_,”\n\n   she said.", "", "BROTHER! Don’t."])
    table = lp.concordance(corpus, "Brother")
    assert table.columns == ["document", "left", "word", "right"]
    assert table.rows() == [
        (corpus.names[0], "“My _", "Brother", "_,” she said."),
        (corpus.names[2], "", "BROTHER", "! Don’t."),
    ]
    assert lp.concordance(corpus, "don't")["word"].to_list() == ["Don’t"]


@pytest.mark.filterwarnings("ignore:.*matches nothing")
@given(
    st.lists(st.lists(st.sampled_from(["a", "A", "b", "é", ",", "\n"]), max_size=20), min_size=1),
    st.sampled_from(["a", "a b", "a a", "é b a"]),
)
def test_lines_agree_with_a_regular_expression(documents, query):
    texts = [" ".join(words).replace("\n", " ") for words in documents]
    pattern = re.compile(f"(?=({query.replace(' ', '[ ,]+')}))", re.IGNORECASE)
    expected = [
        (" ".join(text.split()), " ".join(match[1].split()))
        for text in texts
        for match in pattern.finditer(text)
    ]
    table = lp.concordance(lp.Corpus.from_texts(texts), query, width=100, cross_punctuation=True)
    assert list(zip(joined(table), table["word"], strict=True)) == expected


def test_a_phrase_crosses_no_sentence_document_or_removed_word():
    corpus = lp.Corpus.from_texts(["A red. Fox red", "fox, red of fox, red fox"], stop_words=["of"])
    assert lp.concordance(corpus, "red fox")["left"].to_list() == ["fox, red of fox, "]
    for query in ("red of fox", "1815", "!", r"\?"):
        with pytest.raises(ValueError, match="is not counted in this corpus"):
            lp.concordance(corpus, query)


def test_a_lemma_finds_its_forms():
    corpus = lp.Corpus.from_texts(
        ["She went. He goes; we go."], lemmatize={"went": "go", "goes": "go"}
    )
    for query in ("go", "Went"):
        assert lp.concordance(corpus, query)["word"].to_list() == ["went", "goes", "go"]


def test_context_ends_at_whole_words_or_else_at_the_width():
    corpus = lp.Corpus.from_texts(["alpha beta gamma key delta epsilon zeta", "我喜欢猫" * 9])
    assert joined(lp.concordance(corpus, "key", width=14)) == ["beta gamma key delta epsilon"]
    assert max(map(len, lp.concordance(corpus, "猫", width=5)["right"])) == 5


def test_sorting_goes_outwards_and_ignores_case_accents_and_punctuation():
    corpus = lp.Corpus.from_texts(["a zoo key, Dog", "z Äpfel key cat b", "b äpfel key “cat a"])

    def order(sort):
        return [
            corpus.names.index(name)
            for name in lp.concordance(corpus, "key", sort=sort)["document"]
        ]

    assert (order("position"), order("left"), order("right")) == ([0, 1, 2], [2, 1, 0], [2, 1, 0])


def test_a_row_gives_as_many_lines_as_it_counts():
    result = samples.comparison()
    for row in (0, 5):
        word, target, reference = result.table.row(row)[:3]
        lines = result.concordance(row).table
        assert Counter(lines["corpus"]) == +Counter(
            {"the target": target, "the reference": reference}
        )
        assert set(lines["word"].str.to_lowercase()) == {word}


@pytest.mark.parametrize("cross_sentences", [False, True])
def test_a_phrases_lines_are_those_that_were_counted(cross_sentences):
    result = samples.comparison(ngram=2, cross_sentences=cross_sentences)
    for row in range(5):
        assert tuple(result.concordance(row).occurrences.values()) == result.table.row(row)[1:3]


def test_samples_are_repeatable_nested_and_uniform():
    corpus = samples.corpora()[0]
    few, again, more, other = (
        joined(lp.concordance(corpus, "sea", sample=size, seed=seed))
        for size, seed in [(5, 1), (5, 1), (20, 1), (5, 2)]
    )
    assert few == again != other
    assert len(few) == 5
    assert set(few) < set(more)
    chosen = np.bincount(np.concatenate([draw(np.arange(10), 3, seed) for seed in range(3000)]))
    assert np.abs(chosen - 900).max() < 4 * (3000 * 0.3 * 0.7) ** 0.5


def test_printed_lines_are_aligned_and_inert():
    corpus = lp.Corpus.from_texts(["a key \x1b[2J", "much longer key here"])
    assert str(Concordance.of(corpus, "key")).splitlines() == [
        "“key” occurs twice in the corpus.",
        "",
        "Document  Left context  Hit  Right context",
        "0                    a  key  \\x1b[2J",
        "1          much longer  key  here",
    ]


@pytest.mark.parametrize(
    ("word", "options", "message"),
    [
        ("", {}, "must be some text"),
        (10**6, {}, "the row must be a whole number"),
        ("sea", {"sort": "up"}, "sort must be one of"),
        ("sea", {"sample": 0}, "sample must be"),
        ("sea", {"width": -1}, "width must be"),
    ],
)
def test_bad_requests_are_named(word, options, message):
    with pytest.raises(ValueError, match=message):
        samples.comparison().concordance(word, **options)


def test_counts_alone_have_no_lines():
    with pytest.raises(ValueError, match="holds only counts"):
        samples.far_tail().concordance("far")


def test_only_a_terminal_cuts_the_name_of_a_document(tmp_path):
    (text := tmp_path / "die-mappe-meines-urgrossvaters.txt").write_text("Es war ein Tag.")
    lines = Concordance.of(text, "Tag")
    assert "die-mappe-meines-urgros…" in lines.summary()
    lines.save(tmp_path / "lines.md")
    assert text.name in (tmp_path / "lines.md").read_text("utf-8")
