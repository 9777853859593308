"""The core's parsers: their rounds, their threads, and their agreement with Expat."""

import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lexperm.corpora.corpus import Corpus
from lexperm.reading import parsing
from lexperm.reading.files import decoding

SENTENCES = {
    "tagged": ("", "Cats_NNS r{0}n_VBD ._.\r\n", ""),
    "vertical": ("", "<s>\nCats\tNNS\tcat\nr{0}n&eacute;\tVBD\trun\n<g/>\n.\t.\t.\n</s>\n", ""),
    "conllu": ("# global.columns = FORM LEMMA UPOS\n", "Cats\tcat\tNNS\nr{0}n\trun\tVBD\n\n", ""),
    "bracketed": ("", "(S (NNS Cats)\n (VP (VBD r{0}n)))\n", ""),
    "xml": (
        "<TEI><body>",
        '<s><w pos="NNS">Cats</w><!-- </w> --><w pos="VBD">r{0}n&eacute;</w></s>\n',
        "</body></TEI>",
    ),
}


def text_of(format, numbers):
    start, sentence, end = SENTENCES[format]
    return start + "".join(map(sentence.format, numbers)) + end


def told(corpus):
    located = [corpus.locate(document) for document in range(corpus.n_documents)]
    arrays = [corpus.tokens, corpus.gaps, corpus.offsets, *(spans for _, spans in located)]
    texts = [text for text, _ in located]
    return corpus.vocabulary, [array.tolist() for array in arrays], texts, corpus.notes


@pytest.mark.parametrize("format", SENTENCES)
def test_threads_and_rounds_change_nothing(tmp_path, monkeypatch, format):
    lengths = [3, 15_000, *range(1, 40)]
    for place, length in enumerate(lengths):
        content = text_of(format, (number % 999 for number in range(place, place + length)))
        (tmp_path / f"{place:02}.txt").write_bytes(content.encode())
    one = Corpus.read(tmp_path, format=format, layer="form_tag", threads=1)
    assert one.n_tokens == 2 * sum(lengths)
    assert one.vocabulary[0] == "cats_NNS"
    expected = told(one)
    assert told(Corpus.read(tmp_path, format=format, layer="form_tag", threads=3)) == expected
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(parsing, "ROUND_BYTES", 1 << 12)
    assert told(Corpus.read(tmp_path, format=format, layer="form_tag", threads=2)) == expected


@pytest.mark.parametrize("format", ["tagged", "vertical", "conllu", "xml"])
def test_a_late_fault_has_its_line(tmp_path, monkeypatch, format):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 18)
    monkeypatch.setattr(parsing, "ROUND_BYTES", 1 << 16)
    sound = text_of(format, range(20_000)).removesuffix(SENTENCES[format][2])
    (tmp_path / "a").write_bytes(f"{sound}<=\n".encode())
    with pytest.raises(ValueError, match=f"line {sound.count(chr(10)) + 1}:"):
        Corpus.read(tmp_path / "a", format=format, threads=2)


def test_files_that_are_begun_together_keep_the_order_of_their_notes_and_errors(tmp_path):
    (tmp_path / "a.xml").write_text("<a>one</a>")
    declared = '<?xml version="1.0" encoding="KOI8-R"?><body>мир</body>'
    (tmp_path / "b.xml").write_bytes(declared.encode("koi8-r"))
    assert [note[:6] for note in Corpus.read(tmp_path).notes] == ["No bod", "Not Un"]
    (tmp_path / "c.xml").write_text("<a>one</b>")
    (tmp_path / "d.xml").write_bytes(b"%PDF-")
    with pytest.raises(ValueError, match=r"c\.xml, line 1"):
        Corpus.read(tmp_path)


def test_files_in_several_archives_are_read_to_their_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("lexperm.reading.files.file._SMALL_BYTES", 0)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr(parsing, "ROUND_BYTES", 1 << 16)
    long = text_of("xml", range(2000))
    for name, content in {"a": long, "b": "<!DOCTYPE TEI []>" + long, "c": long}.items():
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            archive.writestr(f"{name}.xml", content)
    assert Corpus.read(sorted(tmp_path.iterdir())).offsets.tolist() == [0, 4000, 8000, 12_000]


def test_a_word_that_is_spelled_as_nothing_does_not_count(tmp_path):
    (tmp_path / "a.vrt").write_text("cat\tNN\t\xad\nran\tVB\trun\n", "utf-8")
    assert Corpus.read(tmp_path, layer="lemma").vocabulary == ["run"]


def test_an_interruption_while_entities_are_looked_up_is_not_lost(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("lexperm.reading.formats.vertical.unescape", interrupt)
    (tmp_path / "a.vrt").write_text("caf&eacute;\tNN\n")
    with pytest.raises(KeyboardInterrupt):
        Corpus.read(tmp_path)


SAMPLE = (
    '<TEI xml:id="a">\n<body><s n=\'1\'><w lemma="a &amp;\nb" pos="N">caf&eacute;&#x41;</w>\r\n'
    '<!-- c --><?p i?><lb break="no"/><w><![CDATA[<x>]]></w ></s></body></TEI>\n'
)
SCRAPS = [*"<>/&;#'\"= \n-!?[]:1xé\x01\ufeff\uffff", "--", "]]>", "&#1;", "xml", ' pos="V"', "<a>"]


def outcome(path, content):
    path.write_bytes(content.encode())
    try:
        corpus = Corpus.read(path, format="xml", encoding="utf-8", keep_punctuation=True)
    except ValueError as error:
        return str(error)
    return told(corpus), corpus.annotation and corpus.annotation.layers


@settings(max_examples=100)
@given(st.integers(4, len(SAMPLE)), st.integers(0, 3), st.sampled_from(["", *SCRAPS]))
@example(SAMPLE.index(" pos"), 1, "")
@example(SAMPLE.index(" pos"), 0, ' pos="V"')
@example(SAMPLE.index('b" pos'), 0, "<")
@example(SAMPLE.index('b" pos'), 0, "&#1;")
@example(SAMPLE.index("caf"), 0, "]]>")
@example(SAMPLE.index("caf"), 0, "\uffff")
@example(SAMPLE.index("-->"), 0, "-")
@example(SAMPLE.index("p i"), 1, "XML")
@example(SAMPLE.index("CDATA"), 1, "c")
def test_the_core_reads_damaged_xml_as_expat_does(tmp_path_factory, at, cut, put):
    """A DTD in the file leaves all of it to Expat."""
    path = tmp_path_factory.getbasetemp() / "damaged.xml"
    content = SAMPLE[:at] + put + SAMPLE[at + cut :]
    assert outcome(path, content) == outcome(path, "<!DOCTYPE TEI []>" + content)


def test_plain_xml_does_not_go_through_python(tmp_path, monkeypatch):
    monkeypatch.delattr("lexperm.reading.formats.markup._Expat.read")
    prolog = '<?xml version="1.0"?>\n<!DOCTYPE TEI SYSTEM "tei[5].dtd">\n<!-- <a> -->'
    (tmp_path / "a.xml").write_text(prolog + SAMPLE, "utf-8")
    assert Corpus.read(tmp_path).vocabulary == ["caféa", "<x>"]


def test_xml_that_stands_alone_has_no_entities_from_html(tmp_path):
    content = '<?xml version="1.0" standalone="yes"?><a>&eacute;</a>'
    assert "undefined entity" in outcome(tmp_path / "a.xml", content)
