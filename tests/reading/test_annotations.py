import json
import re
import time
from collections import Counter

import conllu
import lxml.etree
import openpyxl
import polars as pl
import pytest
import spacy
from spacy.tokens import Doc

from lexperm.corpora.corpus import REMOVED, SENTENCE, Corpus
from lexperm.corpora.sources import check_comparable
from lexperm.text.tokenizer import Tokenizer


def read(folder, name, content, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Corpus.read(folder / name, **options)


def marked(corpus):
    """The tokens, with | where a sentence ended and * where a word was removed."""
    marks = ["|" * bool(gap & SENTENCE) + "*" * bool(gap & REMOVED) for gap in corpus.gaps]
    return " ".join(
        mark + corpus.vocabulary[t] for mark, t in zip(marks, corpus.tokens, strict=True)
    )


def counts(corpus):
    return dict(corpus.frequencies().select("word", "count").rows())


def lettered(forms):
    return Counter(form.lower().replace("’", "'") for form in forms if any(map(str.isalpha, form)))


def conllu_line(number, form, lemma="_", tag="_", fine_tag="_", misc="_"):
    return "\t".join([str(number), form, lemma, tag, fine_tag, "_", "_", "_", "_", misc]) + "\n"


FRENCH = (
    "# newdoc id = first\n# meta::genre = news\n"
    + conllu_line(1, "Chats", "chat", "NOUN", "NNS")
    + conllu_line("2-3", "du")
    + conllu_line(2, "de", "de", "ADP")
    + conllu_line(3, "le", "le", "DET")
    + conllu_line(3.1, "vide", "vide", "VERB")
    + conllu_line(4, "roi", "_", "NOUN", "NN", "SpaceAfter=No")
    + conllu_line(5, ",", ",", "PUNCT")
    + "\n# text = 2 Rats\n"
    + conllu_line(1, "2", "2", "NUM")
    + conllu_line(2, "Rats", "rat", "NOUN", "NNS")
    + "\n# newdoc id = empty\n# newdoc\n"
    + conllu_line(1, "Fin", "fin", "NOUN")
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "chats de le roi |*rats fin"),
        ({"layer": "lemma"}, "chat de le roi |*rat fin"),
        ({"layer": "tag"}, "NOUN ADP DET NOUN |NUM NOUN NOUN"),
        ({"layer": "tag", "min_length": 4}, "NOUN |*NOUN"),
        ({"layer": "tag", "stop_words": ["LE", "adp"]}, "NOUN ADP *NOUN |NUM NOUN NOUN"),
        ({"layer": "form_tag", "min_length": 3}, "chats_NOUN *roi_NOUN |*rats_NOUN fin_NOUN"),
        (
            {"layer": "lemma_tag", "stop_words": ["de", "rat"], "lemmatize": {"le": "la"}},
            "chat_NOUN *la_DET roi_NOUN fin_NOUN",
        ),
        ({"layer": "text"}, "chats du roi |*rats fin"),
        ({"pos": ["noun"]}, "chats *roi |*rats fin"),
        ({"pos": "NN*", "keep_case": True}, "Chats *roi |*Rats"),
        ({"keep_numbers": True, "stop_words": ["de"]}, "chats *le roi |2 rats fin"),
    ],
)
def test_conllu_layers(tmp_path, options, expected):
    corpus = read(tmp_path, "a.conllu", FRENCH.replace("\n", "\r\n"), **options)
    assert marked(corpus) == expected
    assert len(corpus.locate(0)[1]) == corpus.offsets[1]


BROWN = "In/in 1961/cd two/cd cats/nns sat/vbd at/in 9/cd ./."


def test_tags_are_counted_whatever_their_words_look_like(tmp_path):
    options = {"format": "tagged", "layer": "tag"}
    expected = {"cd": 3, "in": 2, "nns": 1, "vbd": 1}
    assert counts(read(tmp_path, "a.txt", BROWN, **options)) == expected
    assert counts(read(tmp_path, "a.txt", BROWN, **options, pos="cd")) == {"cd": 3}
    assert counts(read(tmp_path, "a.txt", BROWN, **options, stop_words=["in"]))["in"] == 1


def test_a_part_of_speech_that_matches_nothing_is_named(tmp_path):
    tags = "its tags are cd, in, nns, vbd, ."
    with pytest.raises(ValueError, match=f"a has no tag 'NOUN' or 'X.'; {tags}"):
        read(tmp_path, "a.txt", BROWN, format="tagged", pos=["NOUN", "X*"])
    corpus = read(tmp_path, "a.txt", BROWN, format="tagged", pos=["NN*", "VERB"])
    assert (marked(corpus), corpus.notes) == ("*cats", (f"a has no tag 'VERB'; {tags}.",))


@pytest.mark.parametrize(("pos", "option"), [("CD", "keep_numbers"), (".", "keep_punctuation")])
def test_tokens_that_are_left_out_despite_their_tag_are_noted(tmp_path, pos, option):
    (note,) = read(tmp_path, "a.txt", BROWN, format="tagged", pos=pos).notes
    assert f"even those tagged {pos.lower()}; the option {option}" in note
    assert not read(tmp_path, "a.txt", BROWN, format="tagged", pos=pos, **{option: True}).notes


def test_an_annotated_corpus_and_its_parts_keep_their_layers(tmp_path):
    corpus = read(tmp_path, "a.conllu", FRENCH, layer="tag", stop_words=["de"]).where(id="first")
    layers, tokens = corpus.annotation.layers, corpus.annotation.tokens
    assert [layers["form"][token] for token in tokens] == ["chats", "le", "roi", "2", "rats"]
    assert [layers["lemma"][token] for token in tokens] == ["chat", "le", "roi", "2", "rat"]
    assert [layers["fine_tag"][token] for token in tokens] == ["NNS", "", "NN", "", "NNS"]
    (tmp_path / "b.txt").write_text("running text")
    assert Corpus.read(tmp_path).annotation is None


def test_conllu_documents_and_their_text(tmp_path):
    corpus = read(tmp_path, "a.conllu", FRENCH, layer="lemma")
    assert corpus.names == ["a.conllu:first", "a.conllu:empty", "a.conllu:3"]
    assert corpus.column("genre").tolist() == ["news", None, None]
    text, spans = corpus.locate(0)
    assert text == "Chats du roi, 2 Rats "
    assert [text[start:end] for start, end in spans] == ["Chats", "du", "du", "roi", "Rats"]


def test_annotated_tokens_are_not_compared_with_running_text(tmp_path):
    plain = Corpus.from_texts(["chats du roi"])
    check_comparable(plain, read(tmp_path, "a.conllu", FRENCH, layer="text"))
    with pytest.raises(ValueError, match=r"tokens of an annotation.*layer 'text'"):
        check_comparable(plain, read(tmp_path, "a.conllu", FRENCH))


VERTICAL = (
    '<corpus>\n<text id="a" by=\'R &amp; D\'>\n<s>\nCats\tNNS\tcat\n<\tSYM\t<\n<hi rend="a>b">\n'
    "AT&amp;T\tNP\t<unknown>\n</hi>\n</s>\n<stage>\nExit\tVV\texit\n</stage>\n"
    '<s>\nran\tVVD\trun\n</s>\n</text>\n<text id="b">\n#go\tVV\tgo\n</text>\n</corpus>\n'
)


def test_vertical_files(tmp_path):
    corpus = read(tmp_path, "a.vrt", VERTICAL)
    assert marked(corpus) == "cats at&t |exit |ran #go"
    assert corpus.metadata.select("id", "by").rows() == [("a", "R & D"), ("b", None)]
    corpus = read(
        tmp_path, "a.txt", VERTICAL, format="vertical", layer="lemma", drop_elements="stage"
    )
    assert marked(corpus) == "cat at&t |run go"


def test_vertical_columns_in_another_order(tmp_path):
    lines = "Cats\tcat\tNNS\n.\t.\tSENT\nran\trun\tVVD\n"
    declared = "<!-- #vrt positional-attributes: word lemma pos -->\n"
    assert marked(read(tmp_path, "a.vrt", declared + lines, layer="lemma")) == "cat |run"
    assert (
        marked(read(tmp_path, "a.vrt", lines, columns=["form", "lemma", "tag"], pos="V*"))
        == "|*ran"
    )


@pytest.mark.parametrize("first", ["", "2\t2\tCD\n"])
def test_lemmas_in_the_place_of_tags_are_noted(tmp_path, first):
    lines = f"{first}Cats\tcat\tNNS\nate\teat\tVBD\nthe\tthe\tDT\nfish\tfish\tNN\n"
    [note] = read(tmp_path, "a.vrt", lines).notes
    assert note.endswith("give the columns 'form,lemma,tag' for: a.vrt.")
    assert not read(tmp_path, "a.vrt", lines, columns=["form", "lemma", "tag"]).notes


@pytest.mark.parametrize("indent", ["", "\t", "\t\t"])
def test_tabs_may_indent_a_vertical_file(tmp_path, indent):
    rows = f"{indent}Cats\tNNS\tcat\n{indent}ran\tVVD\trun\n"
    content = f"<text>\n\t<s>\n{rows}\t</s>\n\t<s>\n{rows}\t</s>\n</text>\n"
    assert marked(read(tmp_path, "a.vrt", content, layer="lemma")) == "cat run |cat run"


def test_spacy_documents():
    nlp = spacy.blank("en")
    tagged = Doc(
        nlp.vocab,
        words=["Cats", "ran", ".", "\n", "Dogs", "too"],
        spaces=[True, False, False, False, True, False],
        lemmas=["cat", "run", ".", "\n", "dog", "too"],
        pos=["NOUN", "VERB", "PUNCT", "SPACE", "NOUN", "ADV"],
        sent_starts=[True, False, False, False, True, False],
    )
    corpus = Corpus.from_spacy(iter([tagged]), layer="lemma", pos=["NOUN"], metadata={"n": [1]})
    assert marked(corpus) == "cat |*dog"
    assert corpus.locate(0)[0] == tagged.text
    assert marked(Corpus.from_spacy(nlp.pipe(["I can't"]))) == "i ca n't"
    with pytest.raises(ValueError, match="has no lemmas"):
        Corpus.from_spacy([nlp("untagged")], layer="lemma")


def tei(body, title="Title"):
    header = (
        f"<teiHeader><fileDesc><titleStmt><title>{title}</title></titleStmt></fileDesc></teiHeader>"
    )
    text = f"<text><front><p>Preface</p></front><body>{body}</body><back>Index</back></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}{text}</TEI>'


PLAY = "<sp><speaker>Ann</speaker><l>one</l><l>two<stage>Exit</stage>three</l></sp>"


@pytest.mark.parametrize(
    ("body", "dropped", "expected"),
    [
        (PLAY, [], "ann |one two |exit |three"),
        (PLAY, ["Speaker", "stage"], "one two |three"),
        ("<p><hi>W</hi>ord<!-- no -->s\n\n <![CDATA[on]]></p><p>next</p>", [], "words on |next"),
        ('<p>bro-\n <lb break="no"/> ken<lb/>line <w>a</w><w>b</w></p>', [], "broken line a b"),
        ("<p><choice><sic>teh</sic> <corr>the</corr></choice>n <del>no</del></p>", [], "then"),
        ("<p><app><lem>this</lem><rdg>that</rdg></app> caf&eacute;</p>", [], "this café"),
    ],
)
def test_tei_gives_its_body(tmp_path, body, dropped, expected):
    assert marked(read(tmp_path, "a.xml", tei(body), drop_elements=dropped)) == expected


def test_a_tei_corpus_has_a_document_for_each_text(tmp_path):
    header = "<teiHeader><fileDesc><titleStmt><title>All</title></titleStmt></fileDesc></teiHeader>"
    content = f"<teiCorpus>{header}{tei('one', 'A')}{tei('two', 'B')}</teiCorpus>"
    corpus = read(tmp_path, "a.xml", content, drop_elements=["speker"])
    assert marked(corpus.where(title="B")) == "two"
    assert corpus.column("title").tolist() == ["A", "B"]
    assert corpus.notes == ("No element 'speker' to leave out: a.xml.",)


def test_markup_in_its_declared_encoding(tmp_path):
    xml = '\n<?xml version="1.0" encoding="KOI8-R"?><!DOCTYPE a [<!ENTITY e "мир">]><a>&e;</a>'
    assert marked(read(tmp_path, "a.xml", xml.encode("koi8-r"))) == "мир"
    assert marked(read(tmp_path, "a.html", "<meta charset=koi8-r>мир".encode("koi8-r"))) == "мир"


def test_latin_1_in_html_means_windows_1252(tmp_path):
    assert marked(read(tmp_path, "a.html", b"<meta charset=iso-8859-1>can\x92t")) == "can't"


def test_html_gives_what_a_reader_sees(tmp_path):
    page = (
        "<!DOCTYPE html><title>Title</title><style>p {}</style><nav>Menu</nav><h1>He<b>ad</b></h1>"
        "<script>if (a < b) {}</script><p>caf&eacute;&nbsp;one<br>two<p class='x ad'>buy<ul><li>a"
        "<li>b</ul></body>after"
    )
    corpus = read(tmp_path, "a.HTM", page, drop_elements=["nav", ".ad"])
    assert marked(corpus) == "head |café one two |a |b |after"


def test_html_is_not_cut_short_by_unclosed_tags(tmp_path):
    assert read(tmp_path, "a.html", "<font>word " * 5000).n_tokens == 5000


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.conllu", conllu_line(1, "a") + "2 b b X", {}, "line 2: CoNLL-U has 10 fields"),
        ("a.conllu", conllu_line("one", "a"), {}, "line 1: 'one' is not the number"),
        ("a.conllu", conllu_line(1, "a"), {"pos": "NOUN"}, "has no part-of-speech tags"),
        ("a.conllu", conllu_line(1, "a"), {"tokenizer": str.split}, "already tokenized"),
        ("a.vrt", "a\tDT\ta\nb\tNN", {}, "line 2: expected 3 columns"),
        ("a.vrt", "a DT a\nb NN", {}, "line 1: a vertical file has tabs"),
        ("a.xml", "<text>\n" + "a\tDT\ta\n" * 9 + "</text>", {}, "give the format 'vertical'"),
        ("a.xml", "<a>\n<b></a>", {}, "line 2: the XML cannot be read: mismatched tag"),
        ("a.xml", "<a>&nosuch;</a>", {}, "&nosuch; is not defined"),
        ("a.xml", "<a>" * 5000, {}, "nest more than 1,000 deep"),
        ("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha ha ">{LAUGHS}]><a>&e10;</a>', {}, "amplification"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "b.txt">]><a>&e;</a>', {}, "never fetched"),
    ],
    ids=range(12),
)
def test_broken_or_unbounded_input_is_refused_quickly(tmp_path, name, content, options, cause):
    started = time.process_time()
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read(tmp_path, name, content, **options)
    assert time.process_time() - started < 2


def test_a_dtd_is_never_opened(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ENTITY eacute "fetched">')
    content = f'<!DOCTYPE a SYSTEM "{(tmp_path / "a.dtd").as_uri()}"><a>caf&eacute;</a>'
    assert marked(read(tmp_path, "a.xml", content)) == "café"


def test_every_format_gives_the_same_corpus(tmp_path):
    texts = ["The café , it was Ann’s . 2 cats ran", "The cats & the fox"]
    escaped = [text.replace("&", "&amp;") for text in texts]
    frame = pl.DataFrame({"text": texts, "n": [1, 2]})
    sentences = [[sentence.split() for sentence in re.split(r"(?<=\.) ", t)] for t in texts]
    contents = {
        "a.csv": frame.write_csv(),
        "a.tsv": frame.write_csv(separator="\t"),
        "a.jsonl": "\n".join(map(json.dumps, frame.to_dicts())),
        "a.xml": f"<teiCorpus>{''.join(map(tei, escaped))}</teiCorpus>",
        "a.vrt": "".join("<text>\n" + text.replace(" ", "\n") + "\n</text>\n" for text in escaped),
        "a.conllu": "".join(
            "# newdoc\n" + "".join("".join(map(conllu_line, range(1, 99), s)) + "\n" for s in text)
            for text in sentences
        ),
    }
    corpora = [read(tmp_path, name, content) for name, content in contents.items()]
    for number, (text, html) in enumerate(zip(texts, escaped, strict=True)):
        (tmp_path / f"{number}.txt").write_text(text, "utf-16")
        (tmp_path / f"{number}.html").write_text(f"<p>{html}", "utf-8")
    frame.write_parquet(tmp_path / "a.parquet")
    book = openpyxl.Workbook()
    for row in [frame.columns, *frame.rows()]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    corpora += [Corpus.read(tmp_path / name) for name in ("*.txt", "*.html", "a.parquet", "a.xlsx")]
    vocabulary = spacy.blank("en").vocab
    starts = [[i == 0 for sentence in text for i in range(len(sentence))] for text in sentences]
    docs = [Doc(vocabulary, t.split(), sent_starts=s) for t, s in zip(texts, starts, strict=True)]
    for corpus in [*corpora, Corpus.from_spacy(docs), Corpus.read(frame), Corpus.from_texts(texts)]:
        assert marked(corpus) == "the café it was ann's |*cats ran the cats the fox"
        assert corpus.offsets.tolist() == [0, 7, 11]


def test_a_real_treebank_agrees_with_the_conllu_package(corpora):
    path = corpora / "formats/en-pud-excerpt.conllu"
    sentences = conllu.parse(path.read_text("utf-8"))
    words = [word for sentence in sentences for word in sentence if isinstance(word["id"], int)]
    everything = Corpus.read(path, keep_numbers=True, keep_punctuation=True)
    assert (everything.n_documents, everything.n_tokens) == (46, 2507)
    assert sum(everything.gaps & SENTENCE) == 112 - 46
    assert counts(Corpus.read(path)) == lettered(word["form"] for word in words)
    nouns = lettered(word["lemma"] for word in words if word["upos"] == "NOUN")
    assert counts(Corpus.read(path, layer="lemma", pos="NOUN")) == nouns
    running = Corpus.from_texts(sentence.metadata["text"] for sentence in sentences)
    assert counts(Corpus.read(path, layer="text")) == counts(running)


@pytest.mark.parametrize(("name", "size"), [("speech-inauguration", 885), ("court-loan", 1114)])
def test_real_vertical_files_agree_with_an_xml_parser(corpora, name, size):
    path = corpora / f"formats/gum-{name}.vrt"
    lines = "".join(lxml.etree.parse(path).getroot().itertext()).split("\n")
    rows = [line.split("\t") for line in lines if line]
    assert Corpus.read(path, keep_numbers=True, keep_punctuation=True).n_tokens == size
    assert counts(Corpus.read(path)) == lettered(row[0] for row in rows)
    verbs = lettered(row[2] for row in rows if row[4] == "VERB")
    columns = ["form", "_", "lemma", "_", "tag"]
    assert counts(Corpus.read(path, columns=columns, layer="lemma", pos="VERB")) == verbs


@pytest.mark.parametrize("dropped", [[], ["speaker", "stage"]])
@pytest.mark.parametrize("name", ["lessing-die-juden", "eltec-deu060"])
def test_real_tei_agrees_with_xpath(corpora, name, dropped):
    path = corpora / f"formats/{name}.tei.xml"
    outside = "".join(f"[not(ancestor::t:{element})]" for element in dropped)
    namespaces = {"t": "http://www.tei-c.org/ns/1.0"}
    nodes = lxml.etree.parse(path).xpath(f"//t:body//text(){outside}", namespaces=namespaces)
    assert counts(Corpus.read(path, drop_elements=dropped)) == Counter(Tokenizer()("".join(nodes)))
