"""Documents, subtitles, transcripts, trees and the files of well-known corpora."""

import io
import sys
from zipfile import ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st

import lexperm as lp
from lexperm import Corpus, WordList
from lexperm.corpora.corpus import SENTENCE
from lexperm.reading.files import input as limits
from lexperm.reading.formats import pdf, word


def read(folder, name, content, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Corpus.read(folder / name, **options)


def marked(corpus):
    """The tokens, with | where a sentence ended."""
    pairs = enumerate(zip(corpus.gaps, corpus.tokens, strict=True))
    return " ".join(
        "|" * bool(at and gap & SENTENCE) + corpus.vocabulary[token] for at, (gap, token) in pairs
    )


def plain(corpus):
    return [corpus.vocabulary[token] for token in corpus.tokens]


NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_file(*paragraphs, footnote=None):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph()._p.addnext(parse_xml(f"<w:p {NAMESPACES}>{paragraph}</w:p>"))
    if footnote:
        notes = f"<w:footnotes {NAMESPACES}><w:footnote><w:p>{run(footnote)}</w:p></w:footnote>"
        name = docx.opc.packuri.PackURI("/word/footnotes.xml")
        kinds = docx.opc.constants
        blob = f"{notes}</w:footnotes>".encode()
        part = docx.opc.part.Part(name, kinds.CONTENT_TYPE.WML_FOOTNOTES, blob)
        document.part.relate_to(part, kinds.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(content := io.BytesIO())
    return content.getvalue()


def pdf_file(*pages):
    """Each page is a list of lines."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 9 Tf 11 TL 20 700 Td " + "".join(f"({line}) ' " for line in lines) + "ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
        ]
    content, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF\n"
    return f"{content}xref\n0 {size}\n{table}{end}".encode()


def test_word_reads_as_with_changes_accepted(tmp_path):
    box = f"<w:txbxContent><w:p>{run('boxed')}</w:p></w:txbxContent>"
    content = word_file(
        f"{run('Gu')}{run('lls')}<w:r><w:tab/></w:r><w:ins>{run('ate')}</w:ins><w:r><w:br/></w:r>"
        f"<w:del><w:r><w:delText>no</w:delText></w:r></w:del><w:moveFrom>{run('no')}</w:moveFrom>"
        f"<w:r><w:instrText>PAGEREF</w:instrText></w:r><w:fldSimple>{run('fish')}</w:fldSimple>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>",
        f"<w:r><w:ruby><w:rt>{run('no')}</w:rt><w:rubyBase>{run('base')}</w:rubyBase></w:ruby>"
        f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        "</mc:AlternateContent></w:r>",
        footnote="noted",
    )
    assert marked(read(tmp_path, "a.docx", content)) == "gulls ate fish |base |boxed |noted"
    assert plain(read(tmp_path, "a.docx", content, drop_elements="footnote"))[-1] == "boxed"


def test_word_files_that_nest_too_deeply_are_refused(tmp_path):
    with ZipFile(io.BytesIO(word_file(run("a")))) as old, ZipFile(tmp_path / "a.docx", "w") as new:
        for name in old.namelist():
            deep = b"<w:body>" + b"<w:sdt>" * 300 + b"</w:sdt>" * 300
            new.writestr(name, old.read(name).replace(b"<w:body>", deep))
    with pytest.raises(ValueError, match="nests over 256 deep"):
        Corpus.read(tmp_path / "a.docx")


def test_a_pdf_gives_its_text_layer(tmp_path):
    content = pdf_file(["The govern-", "ment fell", "at"], [], ["last"])
    corpus = read(tmp_path, "a.pdf", content)
    assert plain(corpus) == ["the", "govern", "ment", "fell", "at", "last"]
    assert corpus.locate(0)[0].startswith("The govern-\nment")
    assert "Pages without text, which are blank or scanned: a.pdf (1 of 3)." in corpus.notes
    with pytest.raises(ValueError, match=r"b\.pdf has no text layer.*OCR"):
        read(tmp_path, "b.pdf", pdf_file([], ["2"]))


def test_a_pdf_names_the_library_that_is_missing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(ValueError, match="pip install pypdfium2"):
        read(tmp_path, "a.pdf", "x")


def test_a_manual_or_a_source_among_texts_is_no_document(tmp_path):
    def names(*files, also=()):
        for name in files:
            (tmp_path / name).write_bytes(pdf_file(["a"]) if name.endswith("pdf") else b"a")
        return Corpus.read([tmp_path, *(tmp_path / name for name in also)]).names

    assert names("a.txt", "b.pdf") == ["a.txt", "b.pdf"]
    assert names("a.pdf") == ["a.txt", "b.pdf"]
    assert names("c.txt", "d.txt") == ["a.txt", "c.txt", "d.txt"]
    assert "b.pdf" in names(also=["b.pdf"])


def test_subtitles_keep_what_is_said_twice_but_not_what_scrolls(tmp_path):
    cue = "00:00:01.000 --> 00:00:02.000\n{}\n\n".format
    head = "WEBVTT - Title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
    said = head + cue("No") + "NOTE a remark\nof two lines\n\nsecond\n" + cue("No &amp; never")
    assert plain(read(tmp_path, "a.vtt", said)) == ["no", "no", "never"]
    timed = "go<00:00:01.500><c> on</c>"
    cues = [f" \n{timed}", "go&nbsp;on\n ", f"go on\n{timed}", "go on\n ", "go on\nyes"]
    assert marked(read(tmp_path, "a.vtt", head + "".join(map(cue, cues)))) == "go on go on yes"


def test_chat_gives_what_each_speaker_said(tmp_path):
    content = (
        "@UTF8\n@Begin\n@Participants:\tCHI Eve Target_Child,\n\tMOT Mother\n"
        "@ID:\teng|Brown|CHI|1;06.00|female|||Target_Child|||\n"
        "*CHI:\tmore [/] more &-uh &+fr juice@c xxx (be)cause doggie [: dog] 0is (.) no::\n"
        "\t<ice+cream> [= points] &=laughs +... \x15123_456\x15\n%mor:\tqn|more\n\tn|juice\n"
        "*MOT:\t+< yes ‡ Eve ? [+ bch]\n*CHI:\tgood .\n@End\n"
    )
    corpus = read(tmp_path, "a.cha", content)
    child, mother = corpus.split("speaker")
    assert marked(child) == "more more uh juice because doggie no ice cream |good"
    assert marked(mother) == "yes eve"
    described = corpus.metadata.select("role", "age", "sex").rows()
    assert described == [("Target_Child", "1;06.00", "female"), ("Mother", None, None)]


def test_coca_has_no_marks_and_no_phrase_across_removed_words(tmp_path):
    content = "##1001 @!SMITH It 's late @ @ @ @ @ @ @ @ @ @ now @(End-of-clip) .\n##1002\n\ngo"
    corpus = read(tmp_path, "a.txt", content, format="coca")
    assert marked(corpus.where(id=1001)) == "it's late |now"
    assert marked(corpus.where(id=1002)) == "go"


def test_sgml_gives_fields_and_can_drop_elements(tmp_path):
    content = "<DOC type=story><DOCNO>A</DOCNO><HL>Up</HL><TEXT>a <NOTE>b</NOTE> c</TEXT></DOC>"
    corpus = read(tmp_path, "a.sgm", content, drop_elements="note")
    assert (corpus.names, plain(corpus)) == (["a.sgm:A"], ["a", "c"])
    assert corpus.metadata.select("docno", "hl", "type").rows() == [("A", "Up", "story")]


def test_columns_between_spaces_have_documents_and_no_lemmas(tmp_path):
    content = "-DOCSTART- -X- O\n\nCats NNS B-NP\n# # O\n\n-DOCSTART- -X- O\n\nran  VBD B-VP\n"
    corpus = read(tmp_path, "a.vrt", content, layer="form_tag")
    assert (corpus.n_documents, plain(corpus)) == (2, ["cats_NNS", "ran_VBD"])
    with pytest.raises(ValueError, match="has no lemmas"):
        read(tmp_path, "a.vrt", content, layer="lemma")


def test_words_in_xml_have_lemmas_and_tags(tmp_path):
    body = (
        '<head>One title</head><p><s><w lemma="cat" msd="UPosTag=NOUN|Number=Plur" pos="NNS">'
        '<hi>C</hi>ats</w><w lemma="sleep" ana="#VBD">sle-<lb break="no"/>pt</w><pc>.</pc></s><s>'
        '<choice><sic><w lemma="x">teh</w></sic><corr><w lemma="the" pos="DT">The</w></corr>'
        '</choice><w lemma="end" pos="NN">ends</w><w lemma="end" pos="NN">ends</w></s></p>'
    )
    tei = "<TEI><text><body>{}</body></text></TEI>".format
    for options, expected in [
        ({}, "one title |cats slept |the ends ends"),
        ({"layer": "text"}, "one title |cats slept |the ends ends"),
        ({"layer": "lemma", "pos": ["NNS", "VBD", "NN"]}, "cat sleep |end end"),
        ({"layer": "tag", "pos": "NOUN"}, "NOUN"),
    ]:
        assert marked(read(tmp_path, "a.xml", tei(body), **options)) == expected
    seldom = read(tmp_path, "a.xml", tei("<p>Only one <w>word</w> has an element</p>"))
    assert seldom.annotation is None


def test_a_post_that_was_cut_short_is_read_whole(tmp_path):
    content = '{"text": "a b…", "extended_tweet": {"full_text": "a bird"}}\n{"text": "c"}\n'
    assert plain(read(tmp_path, "a.jsonl", content)) == ["a", "bird", "c"]
    assert plain(read(tmp_path, "a.jsonl", content, text="text")) == ["a", "b", "c"]


def antconc(folder, *rows):
    lines = [f"w{rank}\t\t\t{rank}\t{n}\t1\t{rate}\t1.000" for rank, (n, rate) in enumerate(rows)]
    heading = "Type\tPOS\tHeadword\tRank\tFreq\tRange\tNormFreq\tNormRange"
    (folder / "list.txt").write_text("\n".join([heading, *lines]))
    return folder / "list.txt"


@pytest.mark.parametrize("size", [1000, 161_469, 1_017_879, 23_456_789])
@pytest.mark.parametrize("point", ".,")
def test_antconc_4_gives_the_size_of_its_corpus(tmp_path, size, point):
    rows = [(n, f"{n / size * 1e6:.3f}".replace(".", point)) for n in (size // 17, size // 31, 1)]
    assert WordList.read(antconc(tmp_path, *rows)).n_tokens == size


@pytest.mark.parametrize("rate", ["10.000", "many"])
def test_rates_that_give_no_size_ask_for_it(tmp_path, rate):
    path = antconc(tmp_path, (60, "60000.000"), (30, rate))
    with pytest.raises(ValueError, match=r"line 3.*NormFreq.*tokens="):
        WordList.read(path)
    assert WordList.read(path, tokens=500).n_tokens == 500


def test_an_antconc_list_without_words_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no word with a count"):
        WordList.read(antconc(tmp_path))


def each(template, between=""):
    return lambda lines: between.join(template.format(" ".join(line)) for line in lines)


def each_word(template, sentence="{}\n"):
    return lambda lines: "".join(
        sentence.format("".join(map(template.format, line))) for line in lines
    )


def around(start, write, end=""):
    return lambda lines: start + write(lines) + end


#: For each format, what writes lines of words in it.
WRITERS = {
    "srt": each("7\n00:00:01,000 --> 00:00:02,000\n<b>{}</b>\n", "\n"),
    "vtt": around("WEBVTT\n\n", each("cue\n00:01.000 --> 00:02.000\n<v A>{}\n\nNOTE x\n\n")),
    "chat": around("@Begin\n", each("*CHI:\t{} [!] .\n%mor:\tn|x\n"), "@End\n"),
    "whatsapp": each("12/03/2021, 09:10 - Ann: {}\n"),
    "coca": each("##1001 <p> {} .\n"),
    "wikiextractor": each('<doc id="1" title="T">\n{}\n</doc>\n'),
    "nexis": each("1 of 9 DOCUMENTS\n\nT\n\nLENGTH: 9 words\n\n{}\n\nLOAD-DATE: May\n\n"),
    "sgml": each("<DOC><DOCNO>x</DOCNO><TEXT><P>{}</TEXT></DOC>\n"),
    "bracketed": each_word("(NP (NN {}))\n", "( (S {}) )\n"),
    "tagged": each_word("[ {}/NN ] ", "A.1: {}\n"),
    "vertical": each_word("{} NN B-NP\n"),
    "conllu": around("# global.columns = UPOS FORM\n", each_word("X\t{}\n")),
    "xml": around(
        "<bncDoc><wtext>", each_word('<w c5="X">{} </w>', "<s>{}</s>"), "</wtext></bncDoc>"
    ),
    "docx": lambda lines: word_file(*(run(" ".join(line)) for line in lines)),
    "pdf": lambda lines: pdf_file([" ".join(line) for line in lines]),
}
OURS = [name for name in WRITERS if name not in ("docx", "pdf")]
LINES = st.lists(st.lists(st.text("abpéжß", min_size=1), min_size=1), min_size=1, max_size=5)
SAMPLE = [["gulls", "ate", "fish"], ["fish", "swam"]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.mark.parametrize("format", OURS)
@settings(max_examples=20)
@given(lines=LINES)
def test_what_is_written_is_read_back(folder, format, lines):
    corpus = read(folder, "a", WRITERS[format](lines), format=format, keep_case=True)
    assert plain(corpus) == [form for line in lines for form in line]


@pytest.mark.parametrize("format", OURS)
@settings(max_examples=40)
@given(st.integers(0, 150), st.integers(0, 30), st.text("\n\t <>/()[]*@#:-1", max_size=3))
def test_any_damage_gives_a_message_or_a_corpus_that_can_be_shown(folder, format, at, cut, put):
    content = WRITERS[format](SAMPLE)
    try:
        corpus = read(folder, "broken", content[:at] + put + content[at + cut :], format=format)
    except ValueError as error:
        assert "broken" in str(error)
    else:
        located = [corpus.locate(number)[1] for number in range(corpus.n_documents)]
        assert sum(map(len, located)) == corpus.n_tokens


@pytest.mark.parametrize("format", WRITERS)
def test_concordances_and_streaming(tmp_path, format):
    a = read(tmp_path, "a", WRITERS[format](SAMPLE * 6), format=format)
    b = read(tmp_path, "b", WRITERS[format]([["gulls", "swam"]] * 15), format=format)
    assert len(lp.concordance(a, "fish")) == 12
    scans = [lp.scan(tmp_path / name, format=format) for name in "ab"]
    streamed, held = (lp.compare(*pair, page_size=5).table for pair in (scans, (a, b)))
    columns = ["word", "count_target", "count_reference", "p"]
    assert streamed.select(columns).equals(held.select(columns))


@pytest.mark.parametrize(
    ("format", "content", "cause"),
    [
        ("srt", "hello\n", "line 1: expected a timing"),
        ("srt", WRITERS["srt"](SAMPLE) + "\n3\n00:00:05,000 -> 00:00:06,000\nx", "line 10"),
        ("chat", "@Begin\n*CHI:\ta .\nstray\n", "line 3: a line of CHAT"),
        ("chat", "@Begin\n*CHI:\ta [: b .\n", "line 2: .*bracket"),
        ("whatsapp", "\nhello\n", "line 2: expected a message"),
        ("coca", "hello\n", "line 1: expected ## or @@"),
        ("wikiextractor", '<doc id="1" title="T">\na\n', "line 1: .*no </doc>"),
        ("wikiextractor", "hello\n", "line 1: expected <doc"),
        ("nexis", "hello\n", "article 1 .*no LENGTH"),
        ("sgml", "<DOC>a\n<DOC>b</DOC>", "line 1: <DOC> is not closed"),
        ("bracketed", "(S (NN a))\n(S (NN b)\n", "line 2: .*closing bracket"),
        ("bracketed", "(S (NN a)))\n", "outside the brackets"),
        ("bracketed", "(S " * 1001, "more than 1,000 deep"),
        ("vertical", "a NN\nsome plain words\n", "equally many columns"),
        ("conllu", "# global.columns = ID LEMMA\n", "FORM"),
        ("conllu", "# global.columns = ID FORM\n1\ta\tb\n", "line 2: .*2 fields"),
        ("docx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("docx", b"PK\5\6" + bytes(18), "is damaged"),
        ("pdf", b"%PDF-1.4\n1 0 obj", "is damaged"),
    ],
    ids=range(19),
)
def test_damage_is_named(tmp_path, format, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, "a", content, format=format)


@pytest.mark.parametrize("format", sorted(WRITERS.keys() - {"xml"}))
def test_each_format_has_a_limit(tmp_path, monkeypatch, format):
    monkeypatch.setattr(limits, "LONGEST_TEXT", 100)
    for module in (word, pdf):
        monkeypatch.setattr(module, "LARGEST_DOCUMENT", 100)
    with pytest.raises(ValueError, match=r"has over 100 .*which is the limit"):
        read(tmp_path, "a", "a" * 101, format=format)


def test_a_tagged_folder_is_read_with_its_categories(tmp_path):
    files = {"ca01": "A/at", "ck01": "B/np", "CONTENTS": "A. Press", "stopwords": "a"}
    files |= {"cats.txt": "ca01 news\nck01 fiction\n", "categories.pickle": "\0\1\2"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    for options in ({}, {"metadata": tmp_path / "cats.txt"}):
        corpus = Corpus.read(tmp_path, format="tagged", **options)
        rows = corpus.metadata.select("file", "category").rows()
        assert rows == [("ca01", "news"), ("ck01", "fiction")]


def test_several_categories_and_a_story_about_cats(tmp_path):
    for name, content in {"1": "a", "2": "b", "cats.txt": "1 ship grain\n2,ship\n"}.items():
        (tmp_path / name).write_text(content)
    rows = Corpus.read(tmp_path).metadata.select("category", "grain", "ship").rows()
    assert rows == [("ship grain", "yes", "yes"), ("ship", "no", "yes")]
    (tmp_path / "cats.txt").write_text("Cats sleep\nall day\n")
    assert Corpus.read(tmp_path).names == ["1", "2", "cats.txt"]
