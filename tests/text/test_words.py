"""What counts as a word in text from the web and from print."""

import html
from html.entities import html5

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import lexperm as lp
from lexperm.cli import main
from lexperm.corpora.corpus import PUNCTUATION, REMOVED, SENTENCE
from lexperm.reading import parts

EMOJI = {"keep_emoji": True}
JOIN = {"join_hyphens": True}
HYPHENATED = "The govern-\nment met. The government left. A well-known govern-\r\n  ment.\n"


def words(corpus):
    return [corpus.vocabulary[token] for token in corpus.tokens]


def marked(corpus):
    """The tokens, after | for a sentence's end, else * for a removed word, else , for a mark."""
    signs = {SENTENCE: "|", REMOVED: "*", PUNCTUATION: ","}
    marks = [next((signs[bit] for bit in signs if gap & bit), "") for gap in corpus.gaps]
    return " ".join(map(str.__add__, marks, words(corpus)))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Tea &amp; cake &gt; toast, don&#39;t", {}, "tea ,cake ,toast ,don't"),
        ("caf&eacute; don&#146;t&nbsp;go &#x41;h &amp;quot;so", {}, "café don't go ah ,so"),
        ("AT&T &c; R&D; &notit;", {}, "at ,t ,c ,r ,d ,notit"),
        ("Fine film<br /><br />Poor<BR>end", {}, "fine film |poor end"),
        ('<a href="x y"\n rel=me>un</a><b>tied</b><p>so', {}, "untied |so"),
        ("so<!-- no -->&lt;i&gt;on", {}, "so on"),
        ("a<style>p {top: 0}</style>b", {}, "a b"),
        ("see https://t.co/Ab3?x=1&y=2. Then", {}, "see |then"),
        ("at www.my-site.org, t.co/x (http://a.b/c_(d)) or Me.X@a-b.org", {}, "at *or"),
        ("(HTTP://A.org/b), me@x.org.", {"keep_urls": True}, ",http://a.org/b ,me@x.org"),
        ("看http://t.cn/x我喜欢猫", {}, "看 *我 喜欢 猫"),
        ("@Some_User's #cake#Tea, #1 C# @me@x.org", {}, "@some_user's #cake #tea *c ,@me@x.org"),
        ("#İyi #किताब #猫好き #été", {"language": "tr"}, "#iyi #किताब #猫好き #été"),
        ("good :D fun :-P so:) ok 😀 yes", {}, "good ,fun ,so ,ok ,yes"),
        ("good :D, so:) <3 😀😀! © 👍🏽 🇩🇪", EMOJI, "good :D ,so :) <3 😀 😀 |👍🏽 🇩🇪"),
        ("❤\ufe0f ❤ 👩\u200d🔬 f(x): for(;;) a :Do", EMOJI, "❤ ❤ 👩\u200d🔬 f ,x ,for ,a ,do"),
        ("so, :-) ok", {"keep_punctuation": True}, "so , :-) ok"),
        ("ﬁrst oﬃce ĳs ﻛﺘﺎﺏ", {}, "first office ijs كتاب"),
        ("ﬁrst", {"normalization": "none"}, "ﬁrst"),
        ("cat\u200d cat\u2060 cat\ufe0f cat\ufeff cat\u200b", {}, "cat cat cat cat cat"),
        ("\u200ccat\u200c", {}, "cat"),
        ("می\u200cروم അവന്\u200d", {}, "می\u200cروم അവന്\u200d"),
        ("كتاب كتـــاب ـــــ", {}, "كتاب كتاب"),
        ("צה\"ל צה״ל ג'ירפה ג׳ירפה", {}, "צה\"ל צה\"ל ג'ירפה ג'ירפה"),
        ("ג'ירפה ג׳ירפה", {"apostrophes": "split"}, "ג'ירפה ג'ירפה"),
        ("go\xad\ning go\xad \r\n ing end\xad\n\nnew", {}, "going going end |new"),
        ("govern-\nment", {}, "govern ment"),
        (HYPHENATED, JOIN, "the government met |the government left |a well known government"),
        ("anti-\nAmerican Ein-\nund so--\nI GO-\nING", JOIN, "anti american ein und so ,i going"),
        ("early.Then Note:this Mr.Darcy so.I", {}, "early |then note ,this mr darcy so |i"),
        ("U.S.A Ph.D z.B a.txt Node.JS", {}, "u.s.a ph.d z.b a.txt node.js"),
        ("EU:n tv:n Leser:innen", {}, "eu:n tv:n leser:innen"),
        ("airport, the jury (so) “it” is - a--b", {}, "airport ,the jury ,so ,it ,is ,a ,b"),
        ("well-known _very_ dogs' bones, Mr. Darcy", {}, "well known very dogs bones ,mr darcy"),
        ("猫，猫、猫 བོད་སྐད", {}, "猫 ,猫 ,猫 བོད སྐད"),
    ],
)  # fmt: skip
def test_words_and_gaps(text, options, expected):
    corpus = lp.Corpus.from_texts([text], **options)
    assert marked(corpus) == expected
    assert lp.Tokenizer(**options)(text) == words(corpus)


@pytest.mark.parametrize(
    "text",
    [
        "if a<b and c>d: List<Table> Box<U> <unk> <name> x<y x = a&b; p = &q;",
        "fmt.Println(x) os.path.join System.Out.Write std::vector x[a:b] C# 50% a@b",
        "Tyger Tyger, burning bright,/In the forests / of the night.and/or either.or/both",
        "Awww. It's 10:30, i.e. late; see p.3, file.txt and Amazon.com",
    ],
)
def test_code_and_poetry_are_cut_as_by_unicode_alone(text):
    assert lp.Tokenizer()(text) == lp.Tokenizer(word_rules="unicode")(text)


def test_unicode_rules_alone():
    text = "don&#39;t <br> http://t.co/x #tag early.Then ﬁrst"
    expected = ["don", "t", "br", "http", "t.co", "x", "tag", "early.then", "ﬁrst"]
    assert words(lp.Corpus.from_texts([text], word_rules="unicode")) == expected


def test_every_entity_is_read_as_python_reads_it():
    names = [name for name in html5 if name.endswith(";") and len(html5[name]) == 1]
    text = " ".join(f"a&{name}b" for name in names + [f"#{code};" for code in range(32, 127)])
    text += "".join(f" a&#{code};b" for code in range(128, 400))
    tokenizer = lp.Tokenizer(keep_punctuation=True)
    assert tokenizer(text) == tokenizer(html.unescape(text))


def test_a_concordance_shows_the_text_as_written():
    text = "&quot;Caf&eacute;&quot; <b>ca</b>fé<br/>ca\xad\nfé, ﬁne.Café "
    text += "&eacute;t&eacute; http://x.org café"
    corpus = lp.Corpus.from_texts([text])
    shown = [text[start:end] for start, end in corpus.locate(0)[1]]
    assert shown == [
        "Caf&eacute;",
        "ca</b>fé",
        "ca\xad\nfé",
        "ﬁne",
        "Café",
        "&eacute;t&eacute;",
        "café",
    ]
    assert lp.concordance(corpus, "café")["word"][0] == "Caf&eacute;"


BITS = ["a ", "b\n", "go-\non ", "go\xad\non ", "<a b='c d'>", "<br />", "&amp; ", "#x ", ", "]


@given(st.lists(st.sampled_from(BITS), min_size=30, max_size=90))
def test_no_part_of_a_long_text_ends_in_a_tag_or_a_broken_word(bits):
    text = " z ".join(bits)
    whole = marked(lp.Corpus.from_texts([text], **JOIN))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_LENGTH", 60)
        corpus = lp.Corpus.from_texts([text], **JOIN)
        assert marked(corpus) == whole
        assert len(corpus.locate(0)[1]) == corpus.n_tokens


def test_many_hyphens_at_line_ends_are_noted_until_they_are_joined(tmp_path):
    (tmp_path / "print.txt").write_bytes(HYPHENATED.encode())
    (tmp_path / "prose.txt").write_text(("word " * 900 + "well-\nknown ") * 3)
    (note,) = lp.Corpus.read(tmp_path).notes
    assert "--join-hyphens" in note
    assert note.endswith("There are many in: print.txt.")
    assert lp.Corpus.read(tmp_path, **JOIN).notes == ()
    command = ["concordance", str(tmp_path), "government", "--join-hyphens"]
    assert "occurs 3 times" in CliRunner().invoke(main, command).output


def test_an_annotation_follows_the_same_rules(tmp_path):
    forms = "airport , the well - known http://t.co/x oﬃce :D #Tag <3 's"
    (tmp_path / "a.vrt").write_text("".join(f"{form}\tX\t_\n" for form in forms.split()), "utf-8")
    assert marked(lp.Corpus.read(tmp_path)) == "airport ,the well known *office ,#tag ,'s"
    assert words(lp.Corpus.read(tmp_path, **EMOJI))[-4:] == [":D", "#tag", "<3", "'s"]


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({}, "without URLs, numbers or punctuation"),
        ({"keep_urls": True}, "with URLs, without numbers or punctuation"),
        (EMOJI, "with emoji and emoticons"),
        (JOIN, "joined across hyphens at line ends"),
        ({"word_rules": "unicode"}, "boundaries alone"),
        ({"keep_garbled": True}, "garbled words kept"),
    ],
)
def test_the_description_has_each_option(options, phrase):
    assert phrase in lp.Tokenizer(**options).describe()
