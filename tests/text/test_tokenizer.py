import json
import pickle
import re
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from lexperm.corpora.corpus import REMOVED, SENTENCE, Corpus
from lexperm.corpora.sources import check_comparable
from lexperm.reading import parts
from lexperm.text.tokenizer import Tokenizer

BITS = [*"aZé3 .,:;'’\"_-!\n\r—", "Mr", "e\u0301", "слово", "Σ", "कि", "猫", "แมว", "😀", "\xad"]
TEXTS = st.lists(st.sampled_from(BITS), max_size=60).map("".join)
ANY_TEXT = st.text(st.characters(exclude_categories=[]))
SETTINGS = st.sampled_from(
    [
        {},
        {"keep_case": True, "keep_numbers": True},
        {"keep_punctuation": True, "keep_underscores": True},
        {"apostrophes": "split", "normalization": "nfkc"},
        {"language": "tr", "stop_words": ["a", "mr"], "min_length": 2},
        {"token_pattern": r"\w+ \w+|\w*"},
        {"tokenizer": str.split, "stop_words": ["a"]},
    ]
)


def words(corpus):
    return [corpus.vocabulary[token] for token in corpus.tokens]


def marked(text, **options):
    """The tokens, with | where a sentence ended and * where a word was removed."""
    corpus = Corpus.from_texts([text], **options)
    marks = ["|" * bool(gap & SENTENCE) + "*" * bool(gap & REMOVED) for gap in corpus.gaps]
    return " ".join(map(str.__add__, marks, words(corpus)))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("किताब पढ़ना अच्छा", {}, unicodedata.normalize("NFC", "किताब पढ़ना अच्छा")),
        ("can't can’t", {}, "can't can't"),
        ("can't can’t", {"apostrophes": "keep"}, "can't can’t"),
        ("l'eau l’eau", {"apostrophes": "split"}, "l eau l eau"),
        ("cr\xe8me cre\u0300me", {}, "crème crème"),
        ("cre\u0300me", {"normalization": "none"}, "cre\u0300me"),
        ("ﬁne ＡＢ", {"normalization": "nfkc"}, "fine ab"),
        ("_very_ good snake_case", {}, "very good snake case"),
        ("snake_case", {"keep_underscores": True}, "snake_case"),
        ("İzmir izmir IŞIK ışık", {}, "i\u0307zmir izmir işik ışık"),
        ("İzmir izmir IŞIK ışık", {"language": "tr"}, "izmir izmir ışık ışık"),
        ("ΟΔΟΣ οδος", {}, "οδος οδος"),
        ("ฉันรักแมว", {}, "ฉัน รัก แมว"),
        ("我喜欢猫", {}, "我 喜欢 猫"),
        ("私は学生です。", {}, "私 は 学生 です"),
        ("人々はiPhoneを使う", {}, "人々 は iphone を 使う"),
        (unicodedata.normalize("NFD", "学生です"), {}, "学生 です"),
        ("hy\xadphen \ufeffmot\u202f! a\xa0b c\u200bd", {}, "hyphen mot a b c d"),
        ("I saw 3.14, 2nd & a well-known 😀", {}, "i saw 2nd a well known"),
        ("3.14 or 1,000", {"keep_numbers": True}, "3.14 or 1,000"),
        ("Yes, 2 😀!", {"keep_punctuation": True}, "yes , 😀 !"),
        ("The the", {"keep_case": True}, "The the"),
        ("a an ant", {"min_length": 2}, "an ant"),
        ("It DOESN’T go", {"stop_words": ["it", "Doesn’t"]}, "go"),
        ("Well-known #Tag, can’t", {"token_pattern": "[#a-z'-]+"}, "well-known #tag can't"),
        ("in New York 2", {"token_pattern": r"new york|\w+"}, ["in", "new york", "2"]),
        ("The cat, 2", {"tokenizer": str.split}, "The cat, 2"),
        ("He saw him and her", {"lemmatize": "en"}, "he see he and her"),
        ("him and Her", {"lemmatize": [{"Her": "She"}, "en"]}, "he and she"),
        ("I was, cats are", {"lemmatize": "en", "stop_words": ["be"]}, "i cat"),
        ("Die Häuser", {"lemmatize": "de"}, "der haus"),
        ("went home", {"lemmatize": {"went": "go"}}, "go home"),
    ],
)
def test_known_tokens(text, options, expected):
    expected = expected.split() if isinstance(expected, str) else expected
    assert words(Corpus.from_texts([text], **options)) == expected
    assert Tokenizer(**options)(text) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Mr. Darcy came. He sat! Why?” No", {}, "mr darcy came |he sat |why |no"),
        ("J. Doe of the U.S. army, e.g. me", {}, "j doe of the u.s army e.g me"),
        ("said I. It's John's. So", {}, "said i |it's john's |so"),
        (
            "hard\nwrapped\r\nline\n \nnew\r\n\r\none\r\rmore",
            {},
            "hard wrapped line |new |one |more",
        ),
        ("猫。猫", {}, "猫 |猫"),
        ("pay 3.50 now, in 1990. Then", {}, "pay *now in |*then"),
        ("cup of tea. The end", {"stop_words": ["of", "the"]}, "cup *tea |*end"),
        ("Mr. X came. He", {"tokenizer": str.split}, "Mr. X came. |He"),
        (
            "Go Now. The 2 Cats",
            {"tokenizer": lambda t: re.findall("[a-z]+", t.lower())},
            "go now |the *cats",
        ),
        ("go on. a cat", {"token_pattern": r"\w\w+"}, "go on |*cat"),
    ],
)
def test_gaps(text, options, expected):
    assert marked(text, **options) == expected


def by_unicode_rules(text):
    """An independent tokenizer for alphabetic scripts, from the rules WB5 to WB12 of UAX 29."""
    letter, digit = r"\p{L}\p{M}*", r"\d\p{M}*"
    joiner = r"(?<=\p{L}\p{M}*)[.:'‘·](?=\p{L})|(?<=\d)[.,;'‘](?=\d)"
    text = unicodedata.normalize("NFC", text.replace("’", "'"))
    found = regex.findall(f"(?:{letter}|{digit}|{joiner})+", text)
    return [word.lower() for word in found if regex.search(r"\p{L}", word)]


@given(st.lists(st.sampled_from(BITS[:-4]), max_size=60).map("".join))
def test_tokens_follow_unicode_word_boundaries(text):
    assert words(Corpus.from_texts([text], word_rules="unicode")) == by_unicode_rules(text)


@pytest.mark.parametrize("folder", ["austen", "german/stifter"])
def test_real_texts_follow_unicode_word_boundaries(corpora, folder):
    text = sorted((corpora / folder).glob("*.txt"))[0].read_text("utf-8")
    assert words(Corpus.from_texts([text], word_rules="unicode")) == by_unicode_rules(text)


@given(st.lists(TEXTS | ANY_TEXT, max_size=4), SETTINGS)
def test_any_text_gives_the_plain_tokens_at_their_places(texts, options):
    if "tokenizer" in options:
        texts = [text.encode(errors="replace").decode() for text in texts]
    corpus = Corpus.from_texts(texts, keep_garbled=True, **options)
    tokenizer = Tokenizer(**options)
    for document, text in enumerate(texts):
        tokens = words(corpus)[corpus.offsets[document] : corpus.offsets[document + 1]]
        assert tokens == tokenizer(text)
        located, spans = corpus.locate(document)
        assert located == text
        for token, (start, end) in zip(tokens, spans, strict=True):
            assert token in tokenizer.spell(text[start:end]) or [token] == tokenizer(
                text[start:end]
            )


@given(TEXTS)
def test_cutting_a_long_text_into_parts_changes_nothing(text):
    text = re.sub(r"(?s)(.{5})", r"\1 z ", text)
    whole = marked(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_LENGTH", 20)
        assert marked(text) == whole


def test_a_long_run_without_spaces_is_cut_like_short_ones():
    assert words(Corpus.from_texts(["我喜欢猫" * 5000])) == ["我", "喜欢", "猫"] * 5000


def test_each_form_is_lemmatized_once():
    asked = []
    corpus = Corpus.from_texts(["a B b", "b A"], lemmatize=lambda form: asked.append(form) or "x")
    assert asked == ["a", "b"]
    assert corpus.vocabulary == ["x"]


def test_a_query_is_normalized_like_the_text():
    assert Tokenizer().normalize("Can’t") == "can't"
    assert Tokenizer(lemmatize="en").normalize("Brothers") == "brother"
    assert Corpus.from_tokens([["A"]]).tokenizer.normalize("A") == "A"


def test_settings_survive_json_and_pickle():
    tokenizer = Tokenizer(stop_words={"Of"}, lemmatize=[{"her": "she"}], keep_numbers=True)
    assert pickle.loads(pickle.dumps(tokenizer)) == tokenizer
    assert json.loads(json.dumps(tokenizer.settings()))["stop_words"] == ["of"]
    assert tokenizer.describe() == (
        "words cut at Unicode word boundaries (HTML removed, @names and #tags whole), "
        "in lower case, without URLs or punctuation, "
        "lemmatized with a list of 1 form, without 1 stop word"
    )


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"keep_case": True}, "keep_case=False against True"),
        ({"stop_words": ["of"]}, "stop_words, of which only one list has 'of'"),
        ({"lemmatize": "en"}, "lemmatize=None against 'simplemma"),
        ({"tokenizer": str.split}, "tokenizer=None against 'str.split'"),
    ],
)
def test_comparing_names_the_difference(options, named):
    check_comparable(Corpus.from_texts(["a"], **options), Corpus.from_texts(["b"], **options))
    with pytest.raises(ValueError, match=re.escape(named)):
        check_comparable(Corpus.from_texts(["a"]), Corpus.from_texts(["a"], **options))


def test_two_lemma_lists_of_one_size_differ():
    first, second = (Corpus.from_texts(["a"], lemmatize={"a": lemma}) for lemma in "bc")
    with pytest.raises(ValueError, match="lemmatize, two different"):
        check_comparable(first, second)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"stop_words": "english"}, "stop_words must be a list"),
        ({"stop_words": [1]}, "stop_words .* must be strings"),
        ({"language": "turkish"}, "language must be"),
        ({"lemmatize": "xx"}, "not one of simplemma's languages"),
        ({"lemmatize": True}, "lemmatize takes"),
        ({"token_pattern": "(a"}, "token_pattern"),
        ({"token_pattern": re.compile("a")}, "token_pattern must be a string"),
        ({"keep_case": "no"}, "keep_case must be True or False"),
        ({"apostrophes": "drop"}, "apostrophes must be one of"),
        ({"min_length": 0}, "min_length"),
        ({"tokenizer": str.split, "keep_numbers": True}, "keep_numbers has no effect"),
        ({"tokenizer": str.lower}, "not a list of tokens"),
        ({"tokenizer": lambda text: [1]}, "tokens must be strings"),
        ({"pos": ["NOUN"]}, "no lemmas or tags"),
    ],
)
def test_bad_settings_name_their_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        Corpus.from_texts(["a"], **options)
