import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import lexperm as lp
from lexperm.cli import main
from lexperm.corpora.queries import Index, Query, UncountedError, count_forms, parse_query

TAGGED = (
    "The/the/DET/DT young/young/ADJ/JJ women/woman/NOUN/NNS will/will/AUX/MD go/go/VERB/VB. "
    "Her/she/PRON/PRP$ will/will/NOUN/NN went/go/VERB/VBD to/to/ADP/IN an/a/DET/DT "
    "older/old/ADJ/JJR woman/woman/NOUN/NN"
)


def write_treebank(path, text=TAGGED):
    sentences = [[token.split("/") for token in own.split()] for own in text.split(". ")]
    lines = [["\t".join(["1", *token, *"_____"]) + "\n" for token in own] for own in sentences]
    path.write_text("\n".join(map("".join, lines)))
    return path


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    return write_treebank(tmp_path_factory.mktemp("queries") / "bank.conllu")


def found(corpus, query):
    return list(lp.Concordance.of(corpus, query).columns["word"])


PLAIN = lp.Corpus.from_texts(
    [
        "Kindness and HAPPINESS: a lot of colour, a kind of color, a very great deal of it.",
        "I shall sing. We will sing a. Song of a well-known, sort of happy man’s café.",
    ]
)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("*ness", "Kindness;HAPPINESS"),
        ("HAPP*", "HAPPINESS;happy"),
        ("kind+", "Kindness"),
        ("s?ng", "sing;sing;Song"),
        ("caf?", "café"),
        ("*’s", "man’s"),
        ("colo[u,]r", "colour;color"),
        ("shall|will", "shall;will"),
        ("i|we shall|will sing", "I shall sing;We will sing"),
        ("sort of | kind of", "kind of;sort of"),
        ("(sort of|kind of) *", "kind of color;sort of happy"),
        ("a * of", "a lot of;a kind of"),
        ("a (*){2,3} of", "a very great deal of"),
        ("(very)? great deal", "very great deal"),
        ("well-known|lot", "lot;well-known"),
        ("/KIND(ness)?/", "Kindness;kind"),
        (r"a /\w{3}/ of", "a lot of"),
        ("Happy!", "happy"),
        ("lot/of", "lot of"),
    ],
)
def test_what_the_notation_finds(query, expected):
    assert found(PLAIN, query) == expected.split(";")


@pytest.mark.parametrize("layer", ["form", "lemma", "tag", "form_tag", "lemma_tag"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("{go}", "go;went"),
        ("will_MD {go}", "will go"),
        ("will_noun *", "will went"),
        ("_ADJ {woman}", "young women;older woman"),
        ("_JJ* {wom?n}_NN", "older woman"),
        ("_[PRP$,DT] _/N.*/", "Her will"),
        ("=Went|=young", "young;went"),
        ("_DET (_ADJ)? _NOUN", "The young women;an older woman"),
    ],
)
def test_every_layer_can_be_asked_for_whichever_is_counted(treebank, layer, query, expected):
    assert found(lp.Corpus.read(treebank, layer=layer), query) == expected.split(";")


def test_a_bare_word_is_what_the_corpus_counts(treebank):
    assert found(lp.Corpus.read(treebank), "go") == ["go"]
    assert found(lp.Corpus.read(treebank, layer="lemma_tag"), "Go") == ["go", "went"]
    assert found(lp.Corpus.read(treebank, layer="tag"), "AUX V*") == ["will go"]
    lemmatized = lp.Corpus.from_texts(["Go. She went"], lemmatize={"went": "go"})
    assert found(lemmatized, "{go}") == found(lemmatized, "went") == ["Go", "went"]


ODD = ["*", "a|b", "?", "(", ")", "|", "a_b", "{x}", "/", "[", "\\", "=a", "new york", "C++"]


def test_a_word_of_the_corpus_is_found_as_it_stands():
    corpus = lp.Corpus.from_tokens([[*ODD, "a", "b"]])
    for word in [*ODD, "* a|b ?", "( ) |", "{x} / ["]:
        assert found(corpus, word) == [word]
    assert found(corpus, "(a|b)") == ["a", "b"]
    assert found(corpus, r"(\*|C\+\+|a_?)") == ["*", "a_b", "C++"]
    assert "Write “(*)” to have it read as a query" in lp.Concordance.of(corpus, "*").notes[0]


@pytest.mark.parametrize("ngram", [1, 2])
def test_each_row_of_a_result_finds_its_own_count(ngram):
    words = [word for word in ODD if " " not in word]
    first, second = lp.Corpus.from_tokens([words * 2]), lp.Corpus.from_tokens([["a", "b", "a"]])
    result = lp.compare(first, second, ngram=ngram, method="asymptotic")
    for row, (_, *counts) in enumerate(result.table[:, :3].rows()):
        assert list(result.concordance(row).occurrences.values()) == counts


@pytest.mark.parametrize(
    ("query", "place", "why"),
    [
        ("a (b c", "character 3", "never closed"),
        ("a b) c", "character 4", "never opened"),
        ("a [b,c d", "character 3", "bracket is not closed"),
        ("b[ae]d", "character 2", "between commas"),
        ("ab]", "character 3", "never opened"),
        ("colo(u)r", "character 5", r"colo\[u,\]r"),
        ("a |", "its end", "a word is missing"),
        ("a||b", "character 3", "a word is missing"),
        ("()", "character 2", "a word is missing"),
        ("a_", "its end", "a tag is missing"),
        ("{go", "character 1", "brace is not closed"),
        ("{light/V}", "character 1", "{light}_VERB"),
        ("a\\", "character 2", "backslash"),
        ("a /b", "character 3", "no closing slash"),
        ("é /é(b/", "character 5", "unclosed group"),
        ("(a)+", "character 4", "{0,3}"),
        ("(a){3,1}", "character 4", "must come first"),
        ("(a){0}", "character 1", "no word"),
        ("(a b|c){0,99}", "character 8", "too many combinations"),
        ("(a){999999999}", "character 4", "too long"),
        ("[a,b]" * 30, "character 66", "10,000 spellings"),
        ("(" * 999, "character 31", "nest"),
    ],
    ids=range(22),
)
def test_a_malformed_query_is_pointed_at(treebank, query, place, why):
    with pytest.raises(
        ValueError, match=f"is malformed at {place}[,:].*" + why.replace("{", r"\{")
    ):
        found(treebank, query)


@given(st.text("ab *?+|()[]{}_=/\\,1", max_size=12))
def test_any_text_is_a_query_or_is_refused_in_words(treebank, text):
    index = Index(lp.Corpus.read(treebank), "bank")
    try:
        query = parse_query(text, [index])
    except ValueError as error:
        assert re.search("is malformed at|is not counted", str(error))
    else:
        assert all(index.find([query])[0].lengths > 0)


def test_layers_and_words_that_a_corpus_lacks_are_refused_with_a_remedy():
    for query, message in [("will_MD", "no part-of-speech tags"), ("{go}", "with lemmatize")]:
        with pytest.raises(ValueError, match=message):
            found(PLAIN, query)
    with pytest.raises(UncountedError, match="'1815' is not counted"):
        found(PLAIN, "a|1815")


def test_a_query_that_matches_nothing_says_so(treebank, tmp_path):
    with pytest.warns(UserWarning, match=r"“\*ity” matches nothing in the corpus"):
        assert lp.concordance(PLAIN, "*ity").is_empty()
    with pytest.warns(UserWarning, match="^No word fits “wil”.$"):
        assert len(lp.concordance(PLAIN, "shall|wil")) == 1
    said = CliRunner().invoke(main, ["concordance", str(treebank), "will_VM0"]).output
    assert "does not occur" in said
    assert "No tag of the corpus fits “VM0”; its tags are ADJ, ADP, AUX" in said
    write_treebank(tmp_path / "a.conllu")
    write_treebank(tmp_path / "b.conllu", "will/_/_/_")
    assert lp.Concordance.of(tmp_path, "_MD").notes == (
        "There are no tags in 1 document: b.conllu.",
    )


# Each slot as a query has it, and as a regular expression over "form/lemma/tag".
SLOTS = {
    "a": "a/.*",
    "*": ".*",
    "a*": "a.*",
    "+b": r"\w+b/.*",
    "?": "./.*",
    "[a,é]b": "[aé]b/.*",
    "b|ab": "a?b/.*",
    "/[^a]+/": "[^a/]+/.*",
    "{a}": r"\w+/a/.*",
    "_N": ".*/N",
    "*b_V|{é}": r"\w*b/.*/V|\w+/é/.*",
}
TOKENS = st.sampled_from(
    [f"{form}/{form[0]}/{tag}" for form in ("a", "b", "ab", "éb", "aab", "1") for tag in "NV"]
)
SENTENCES = st.lists(st.lists(TOKENS, min_size=1, max_size=12), min_size=1, max_size=3)
PHRASES = st.lists(st.tuples(st.sampled_from(list(SLOTS)), st.booleans()), min_size=1, max_size=3)


def naive_matches(runs, category, overlaps):
    """The (start, length) of each match in runs of tokens that no match leaves."""
    phrases = [
        [SLOTS[slot] for (slot, _), is_in in zip(phrase, chosen, strict=True) if is_in]
        for phrase in category
        for chosen in product(*([True, not is_optional] for _, is_optional in phrase))
    ]
    matches, offset, end = [], 0, 0
    for run in runs:
        for at in range(len(run)):
            fitting = [
                len(slots)
                for slots in phrases
                if len(slots) <= len(run) - at and all(map(re.fullmatch, slots, run[at:]))
            ]
            start, length = offset + at, max(fitting, default=0)
            if length and start + length > end and (overlaps or start >= end):
                matches.append((start, length))
                end = start + length
        offset += len(run)
    return matches


@settings(max_examples=60)
@given(
    st.lists(SENTENCES, min_size=1, max_size=3),
    st.lists(st.lists(PHRASES, min_size=1, max_size=3), min_size=1, max_size=3),
    st.booleans(),
)
def test_matches_and_counts_equal_those_of_a_naive_matcher(
    treebank, documents, categories, overlaps
):
    path = treebank.with_name("random.vrt")
    marked = ("".join(f"<s> {' '.join(own)} " for own in document) for document in documents)
    path.write_text("<text> ".join(["", *marked]).replace(" ", "\n").replace("/", "\t"), "utf-8")
    index = Index(lp.Corpus.read(path, columns=["form", "lemma", "tag"]), "random")
    sentences = (" ".join(own) for document in documents for own in document)
    runs = [run.split() for own in sentences for run in re.split("1/1/.", own)]
    words = [token.partition("/")[0] for run in runs for token in run]

    def parse(phrase):
        text = " ".join(f"({slot})?" if is_optional else slot for slot, is_optional in phrase)
        return parse_query(text, [index])

    queries = [Query.any_of("category", map(parse, category)) for category in categories]
    pages = np.array([(5 * n, 5 * n + 5, n) for n in range(len(words) // 5)]).reshape(-1, 3)
    bounds, units, counts = index.count(queries, pages, overlaps=overlaps)
    for number, matches in enumerate(index.find(queries, overlaps=overlaps)):
        expected = naive_matches(runs, categories[number], overlaps)
        assert list(zip(*matches, strict=True)) == expected
        own = slice(bounds[number], bounds[number + 1])
        by_page = Counter(start // 5 for start, _ in expected if start // 5 < len(pages))
        assert list(zip(units[own], counts[own], strict=True)) == list(by_page.items())
        forms, numbers = index.forms(matches)
        assert len(set(forms)) == len(forms)
        assert [forms[n] for n in numbers] == [" ".join(words[a : a + n]) for a, n in expected]


def test_long_documents_give_the_same_on_any_number_of_threads():
    letters = np.random.default_rng(0).choice(list("abc"), 400_000)
    texts = ["".join(own) for own in np.split(letters, [150_000, 150_001, 290_000])]
    corpus = lp.Corpus.from_tokens(map(list, texts))
    spans = np.column_stack([corpus.offsets[:-1], corpus.offsets[1:], range(4)])
    expected = [len(re.findall("a.a|b", text)) for text in texts]
    for threads in (1, 3):
        index = Index(corpus, "letters", threads=threads)
        _, units, counts = index.count([parse_query("a * a | b", [index])], spans)
        assert np.bincount(units, counts).tolist() == expected


def test_a_query_means_the_same_in_all_corpora():
    indexes = [Index(lp.Corpus.from_tokens([own]), "") for own in (["a*", "ab"], ["ab", "ac"])]
    queries = [parse_query(text, indexes) for text in ("a*", "(a*)")]
    assert count_forms(queries, indexes) == [{"a*": 1}, {"a*": 1, "ab": 2, "ac": 1}]


def test_collocates_of_a_phrase_by_part_of_speech(treebank):
    options = {"window": (1, 2), "min_count": 1}
    everything = lp.collocates(treebank, "_ADJ {woman}", **options)
    assert sorted(everything.table["word"]) == ["an", "go", "the", "will"]
    result = lp.collocates(treebank, "_ADJ {woman}", collocate_pos=["MD", "X"], **options)
    cells = ["word", "count", "count_others_near", "count_elsewhere", "count_neither", "log_dice"]
    assert result.table[cells].rows() == [("will", 1, 3, 0, 4, pytest.approx(14 + np.log2(2 / 3)))]
    assert "has no tag 'X'" in result.notes[0]
    assert "the words tagged MD or X" in result.methods()
    arguments = ["_ADJ {woman}", "--collocate-pos", "V*", "--min-count", "1", "--rank-by", "pmi"]
    printed = CliRunner().invoke(main, ["collocates", str(treebank), *arguments]).stdout
    assert sorted(line.split("\t")[0] for line in printed.splitlines()[1:]) == ["go", "went"]
    for corpus, message in [(treebank, "has no tag 'nn1'; its tags"), (PLAIN, "no part-of-speech")]:
        with pytest.raises(ValueError, match=message):
            lp.collocates(corpus, "will", collocate_pos="nn1")


def test_sensitivity_tests_each_word_that_a_query_matches(treebank):
    def tested(corpus, *words):
        result = lp.sensitivity(corpus, corpus, words=words, richness=[], page_sizes=[3])
        return list(dict.fromkeys(result.columns["feature"]))

    assert tested(PLAIN, "s?ng", "sing", "A") == ["sing", "song", "a"]
    assert tested(treebank, "{go}") == ["go", "went"]
    assert tested(lp.Corpus.read(treebank, layer="form_tag"), "will_MD") == ["will_AUX"]
    with pytest.raises(ValueError, match="only 2 of the 4 occurrences of 'will'"):
        tested(treebank, "will_MD")
    with pytest.raises(ValueError, match="cannot test 'a kind of', 'a lot of'"):
        tested(PLAIN, "a * of")
    arguments = ["--words", "wom[a,e]n,to", "--richness", "", "--page-sizes", "3"]
    printed = CliRunner().invoke(main, ["sensitivity", *[str(treebank)] * 2, *arguments]).stdout
    assert {line.split("\t")[0] for line in printed.splitlines()[1:]} == {"woman", "women", "to"}


def test_plots_take_queries():
    from matplotlib.figure import Figure

    result = lp.compare(PLAIN, PLAIN, page_size=5)

    def key(plot, query):
        ax = plot(result, query, ax=Figure().subplots())
        return " ".join(text.get_text() for text in [*ax.texts, *ax.get_legend().texts])

    assert "twice, in 1 of 2 documents" in key(lp.plots.dispersion, "a * of")
    assert "Observed for “kindness”" in key(lp.plots.null, "k*ness")
    with pytest.raises(ValueError, match=r"shows one word, but 's\?ng' matches 'sing', 'song'"):
        key(lp.plots.null, "s?ng")
