import bz2
import gzip
import lzma
import os
import sys
import tarfile
import time
import zipfile
from contextlib import contextmanager

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexperm.corpora.corpus import PUNCTUATION, SENTENCE, Corpus
from lexperm.reading.files import decoding
from lexperm.reading.files import file as files

RUSSIAN = "Все счастливые семьи похожи друг на друга, каждая несчастливая семья несчастлива. "


def write(folder, contents):
    for name, content in contents.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_zip(path, contents, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def words(corpus):
    return [corpus.vocabulary[token] for token in corpus.tokens]


CLUTTERED = {
    "b/two.TXT": "two",
    "a.txt": "one",
    "c": "three",
    ".DS_Store": b"\0\1",
    ".git/config": "hidden",
    "__MACOSX/._a.txt": b"\0",
    "Thumbs.db": b"\0",
    "a.txt~": "backup",
    "README.md": "about",
    "count.py": "code",
    "paper.pdf": "%PDF-1.4",
    "core": b"\x7fELF\0",
    "metadata.csv": "file,side\na.txt,x\nb/two.TXT,y",
}


@pytest.mark.parametrize("is_zip", [False, True])
def test_a_cluttered_folder_gives_its_texts_and_reports_the_rest(tmp_path, is_zip):
    source = (
        write_zip(tmp_path / "c.ZIP", CLUTTERED) if is_zip else write(tmp_path / "c", CLUTTERED)
    )
    corpus = Corpus.read(source)
    assert (corpus.name, corpus.names) == ("c", ["a.txt", "b/two.TXT", "c"])
    assert words(corpus) == ["one", "two", "three"]
    assert corpus.column("side").tolist() == ["x", "y", None]
    assert [corpus.locate(i)[0] for i in (2, 0, 1)] == ["three", "one", "two"]
    for name in CLUTTERED.keys() - set(corpus.names):
        assert name.partition("/")[0] in " ".join(corpus.notes)


def test_globs_and_lists_come_in_sorted_order_with_each_file_once(tmp_path):
    write(tmp_path, {"x/b.txt": "b", "x/a[1].txt": "a", "y/c.txt": "c", "y/d.md": "d"})
    assert Corpus.read(tmp_path / "**" / "*.txt").names == ["x/a[1].txt", "x/b.txt", "y/c.txt"]
    corpus = Corpus.read([tmp_path / "y/c.txt", tmp_path / "x", str(tmp_path / "x/a[1].txt")])
    assert words(corpus) == ["a", "b", "c"]
    assert corpus.column("folder").tolist() == ["x", "x", "y"]


def test_texts_with_odd_extensions_are_read_when_there_are_no_others(tmp_path):
    write(tmp_path, {"a.eng": "one", "b.001": "two", "labels.csv": "id,side\na,x\nb.001,y"})
    assert words(Corpus.read(tmp_path).where(side="y")) == ["two"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_links_and_pipes_cannot_trap_the_reader(tmp_path):
    write(tmp_path, {"a/x.txt": "x"})
    (tmp_path / "a/loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    assert Corpus.read(tmp_path).names == ["a/x.txt"]
    (tmp_path / "lost.txt").symlink_to(tmp_path / "nowhere")
    with pytest.raises(OSError, match=r"lost\.txt"):
        Corpus.read(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="needs pipes")
@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("text", "red fox"),
        ("csv", "id,text\n1,red\n2,fox"),
        ("jsonl", '\n{"text": "red"}\n{"text": "fox"}'),
        ("json", '\n[{"text": "red"},\n{"text": "fox"}]'),
    ],
)
def test_a_pipe_is_read_once(format, content):
    with pipe_of(content) as path:
        corpus = Corpus.read(path, format=format)
        assert words(corpus) == ["red", "fox"]
        with pytest.raises(ValueError, match="is a pipe"):
            corpus.locate(0)
    with pipe_of("id\ttext\n1\tred") as path, pytest.raises(ValueError, match="is a pipe"):
        Corpus.read(path, format="csv")


@contextmanager
def pipe_of(content):
    source, sink = os.pipe()
    os.write(sink, content.encode())
    os.close(sink)
    yield f"/dev/fd/{source}"
    os.close(source)


@pytest.mark.parametrize(("extension", "module"), [("GZ", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, extension, module):
    data = module.compress(b"text,side\nred fox,x")
    assert words(Corpus.read(write(tmp_path, {f"a.csv.{extension}": data}))) == ["red", "fox"]
    with pytest.raises(OSError, match=f"a.csv.{extension} is damaged"):
        Corpus.read(write(tmp_path, {f"a.csv.{extension}": data[:-9]}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    corpus = Corpus.read(write(tmp_path, {"a.txt": f"café{line_end}café".encode(encoding)}))
    assert corpus.frequencies().rows() == [("café", 2, 1)]
    assert corpus.gaps.tolist() == [0, 0]
    assert any("a.txt" in note for note in corpus.notes) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_empty_file_is_an_empty_document(tmp_path, encoding):
    corpus = Corpus.read(write(tmp_path, {"a.txt": "".encode(encoding)}))
    assert (corpus.n_documents, corpus.n_tokens, corpus.notes) == (1, 0, ())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN + "😠", "utf-8"),
        (RUSSIAN + "😠", "utf-16"),
        ("我喜欢猫，", "utf-8"),
        ("吾輩は猫である。名前はまだ無い。\n", "shift_jis"),
    ],
)
def test_a_file_of_many_blocks_reads_like_a_short_one(tmp_path, monkeypatch, text, encoding):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 16)
    text *= 400_000 // len(text.encode(encoding))
    corpus = Corpus.read(write(tmp_path, {"a.txt": text.encode(encoding)}))
    assert corpus.locate(0)[0] == text


def test_a_legacy_letter_late_in_a_file_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 16)
    content = b"plain " * 30_000 + "the café\0 is a café".encode("cp1252")
    corpus = Corpus.read(write(tmp_path, {"a.txt": content}))
    assert words(corpus)[-5:] == ["the", "café", "is", "a", "café"]
    assert corpus.notes[0].startswith("Not Unicode")


GERMAN = "Schön war die Größe der Bäume.\n".encode()


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("cut.txt", GERMAN * 9 + b"Gr\xc3", 10),
        ("marked.txt", b"\xef\xbb\xbf" + GERMAN + b"caf\xe9 " + GERMAN, 2),
        ("late.txt", GERMAN * 20_000 + b"caf\xe9 " + GERMAN, 20_001),
        ("a.xml", b'<?xml version="1.0" encoding="UTF-8"?><p>' + GERMAN + b"caf\xe9 </p>", 2),
        ("a.html", b'<meta charset="utf-8"><p>' + GERMAN + b"caf\xe9 </p>", 2),
    ],
    ids=range(5),
)
def test_damaged_utf8_is_not_read_as_a_code_page(tmp_path, name, content, line):
    write(tmp_path, {name: content})
    with pytest.raises(ValueError, match=f"{name} claims or appears to be in utf-8"):
        Corpus.read(tmp_path)
    with pytest.raises(ValueError, match=f"{name}, line {line}: "):
        Corpus.read(tmp_path, encoding="utf-8")


def test_a_guess_is_shown_on_a_word(tmp_path):
    corpus = Corpus.read(write(tmp_path, {"a.txt": GERMAN.decode().encode("cp1252") * 9}))
    assert corpus.notes[0].endswith(", as in 'Schön').")


def test_a_given_encoding_overrides_the_guess(tmp_path):
    write(tmp_path, {"a.txt": "\nмир".encode("koi8-r")})
    corpus = Corpus.read(tmp_path, encoding="koi8-r")
    assert (words(corpus), corpus.notes) == (["мир"], ())
    with pytest.raises(ValueError, match=r"a\.txt, line 2: the text is not in utf-8"):
        Corpus.read(tmp_path, encoding="utf-8")
    write(tmp_path, {"a.txt": "no mark".encode("utf-16-le")})
    assert words(Corpus.read(tmp_path, encoding="utf-16-le")) == ["no", "mark"]
    with pytest.raises(ValueError, match="not a known encoding"):
        Corpus.read(tmp_path, encoding="klingon")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"%PDF-1.7 text", "a.txt is a PDF"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.txt is a binary file"),
        ("a.txt", "no mark".encode("utf-16-le"), "utf-16-le"),
        ("a.rtf", rb"{\rtf1 text}", "a.rtf is an RTF"),
        ("a.tar", tarfile.TarInfo("a.txt").tobuf(), "a.tar is a tar archive"),
        ("a.zip", b"not a zip", "a.zip is damaged"),
        ("a.txt", "<!DOCTYPE html><p>a", "looks like markup"),
        ("a.txt", "cats\tNNS\tcat\n" * 9, "looks like one token a line"),
        ("a.txt", '<doc id="1">\nA cat\n</doc>', "looks like markup"),
        ("a.txt", "The_AT cat_NN1 sat_VVD ._.\n" * 3, "looks like words with their tags"),
        ("a.txt", '"party" "text"\n"1" "Whig" "a cat"\n', "looks like a table"),
        ("a.txt", "id\tText\r\n1\ta cat\r\n".encode("utf-16"), "looks like a table"),
        ("a.odt", b"PK\3\4\0\0", "a.odt is a Word"),
        ("a.xls", b"\xd0\xcf\x11\xe0\0\0", "a.xls is an old or encrypted Word or Excel"),
    ],
    ids=range(14),
)
def test_what_is_not_text_is_refused_by_name(tmp_path, name, content, cause):
    with pytest.raises((ValueError, OSError), match=cause):
        Corpus.read(write(tmp_path, {name: content}) / name)


def test_a_table_saved_as_text_is_not_one_document(tmp_path):
    write(tmp_path, {"a.txt": "id;body\n1;red\n2;fox", "b.txt": "body and soul"})
    with pytest.raises(ValueError, match=r"a\.txt looks like a table; give the format 'csv'"):
        Corpus.read(tmp_path, text="body")
    assert words(Corpus.read(tmp_path / "a.txt", text="body", format="csv")) == ["red", "fox"]
    assert Corpus.read(tmp_path / "b.txt", text="body").n_tokens == 3


def test_joined_exports_keep_no_header(tmp_path):
    exports = [f"id,text\r\n1,{word}\r\n".encode("utf-8-sig") for word in ("red", "fox")]
    assert words(Corpus.read(write(tmp_path, {"a.csv": b"".join(exports)}))) == ["red", "fox"]


def test_a_hidden_sheet_gives_way(tmp_path):
    book = openpyxl.Workbook()
    for sheet, word in [(book.active, "old"), (book.create_sheet(), "new")]:
        sheet.append(["text"])
        sheet.append([word])
    book.active = 1
    book.worksheets[0].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert words(Corpus.read(tmp_path)) == ["new"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_archive_without_the_unicode_flag(tmp_path, encoding):
    name = "café.txt".encode(encoding)
    path = write_zip(tmp_path / "a.zip", {"X" * len(name): "red"})
    path.write_bytes(path.read_bytes().replace(b"X" * len(name), name))
    corpus = Corpus.read(path)
    assert (corpus.names, words(corpus)) == (["café.txt"], ["red"])


@pytest.mark.parametrize("mark", "_/")
def test_words_with_their_tags(tmp_path, mark):
    text = "The|AT cat|NN1 ,|, and/or|CC\nhens|NN2 !|! Dogs|NN2\n\nbark|VV0".replace("|", mark)
    corpus = Corpus.read(write(tmp_path, {"a.txt": text}), format="tagged")
    assert words(corpus) == ["the", "cat", "and/or", "hens", "dogs", "bark"]
    assert corpus.gaps.tolist() == [0, 0, PUNCTUATION, 0, SENTENCE | PUNCTUATION, SENTENCE]
    assert corpus.locate(0)[0].startswith("The cat, and/or hens! Dogs")
    assert words(Corpus.read(tmp_path, format="tagged", pos="NN*")) == ["cat", "hens", "dogs"]
    with pytest.raises(ValueError, match="line 2: expected word_TAG or word/TAG, not 'bare'"):
        Corpus.read(write(tmp_path, {"a.txt": "a_AT\nbare"}), format="tagged")


def test_sources_without_texts_say_so(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        Corpus.read(tmp_path / "nowhere")
    with pytest.raises(ValueError, match=r"found no texts.*a\.png"):
        Corpus.read(write(tmp_path, {"a.png": b"\x89PNG\0\0\0"}))
    with pytest.raises(ValueError, match="list of files is empty"):
        Corpus.read([])


@pytest.mark.parametrize("name", ["a.txt.gz", "a.zip"])
def test_an_archive_may_not_expand_without_limit(tmp_path, monkeypatch, name):
    blanks = b" " * (8 << 20)
    write(tmp_path, {"a.txt.gz": gzip.compress(blanks)})
    write_zip(tmp_path / "a.zip", {"a.txt": blanks})
    assert Corpus.read(tmp_path / name).n_documents == 1
    monkeypatch.setattr(files, "EXPANSION_FLOOR", 1 << 20)
    with pytest.raises(ValueError, match=f"{name} expands to over 1 MiB"):
        Corpus.read(tmp_path / name)


def test_archives_whose_size_cannot_be_known_are_refused(tmp_path):
    with pytest.raises(ValueError, match="archive in an archive"):
        Corpus.read(write_zip(tmp_path / "a.zip", {"b.txt.gz": gzip.compress(b"b")}))
    with pytest.raises(ValueError, match="other than Deflate"):
        Corpus.read(write_zip(tmp_path / "a.zip", {"b.txt": "b"}, zipfile.ZIP_BZIP2))


BOOK = (
    "The Project Gutenberg eBook of Foxes\n\n*** START OF THE PROJECT GUTENBERG EBOOK\nFOXES ***"
    "\n\nProduced by some\nvolunteers\n\n{}\n\nEnd of Project Gutenberg's Foxes\n\n"
    "*** END OF THE PROJECT GUTENBERG EBOOK FOXES ***\n\nThe licence\n"
)


@pytest.mark.parametrize("repeats", [1, 16_340, 16_350, 40_000])
def test_project_gutenberg_boilerplate_is_removed_from_each_book(tmp_path, monkeypatch, repeats):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 16)
    text = BOOK.format("fox " * repeats) + BOOK.format("hen")
    corpus = Corpus.read(write(tmp_path, {"a.txt": text}))
    assert corpus.frequencies().select("word", "count").rows() == [("fox", repeats), ("hen", 1)]
    assert corpus.notes == ("Project Gutenberg's header and licence removed: a.txt.",)


def test_a_real_gutenberg_download(corpora):
    path = corpora / "formats/gutenberg-1212-raw.txt"
    lines = path.read_text("utf-8-sig").splitlines()
    first = next(i for i, line in enumerate(lines) if line.startswith("LOVE AND FREINDSHIP"))
    last = next(i for i, line in enumerate(lines) if line.startswith("End of"))
    assert words(Corpus.read(path)) == words(Corpus.from_texts(["\n".join(lines[first:last])]))


SCRAPS = [
    *'\t\t\n\n\r ,;"<>&[]{}:#_-.=/1\0é', "text", "<text>", "<s>", "</s>", "<body>", "<p", "&amp;",
    "# newdoc", "1\ta\ta\tX\t_\t_\t0\tr\t_\t_\n", "1-2", '{"text": ', "<!--", "<lb break='no'/>",
]  # fmt: skip


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(content=st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join) | st.binary())
@pytest.mark.parametrize(
    "extension",
    ["txt", "csv", "tsv", "jsonl", "parquet", "xlsx", "conllu", "vrt", "xml", "html", "gz"],
)
def test_any_content_is_read_or_refused_by_name(tmp_path, extension, content):
    name = f"any.{extension}"
    try:
        corpus = Corpus.read(write(tmp_path, {name: content}))
    except (ValueError, OSError) as error:
        assert tmp_path.name in str(error) or name in str(error)
    else:
        assert corpus.metadata.height == len(corpus.names) == corpus.n_documents
        assert sum(len(corpus.locate(i)[1]) for i in range(corpus.n_documents)) == corpus.n_tokens


@pytest.mark.parametrize("extension", ["txt", "csv", "conllu", "vrt", "xml", "html"])
@pytest.mark.parametrize("scrap", [" ", '"', "<a ", "*** START OF PROJECT GUTENBERG", "\t", "&a"])
def test_no_repetition_makes_a_reader_slow(tmp_path, extension, scrap):
    write(tmp_path, {f"a.{extension}": "<text " + scrap * (300_000 // len(scrap)) + ">"})
    started = time.process_time()
    try:
        Corpus.read(tmp_path)
    except ValueError as error:
        assert f"a.{extension}" in str(error)
    assert time.process_time() - started < 3


def test_many_small_files_keep_their_own_texts(tmp_path):
    texts = {f"{number:03}.txt": f"w{number}" * (number % 7) for number in range(300)}
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
    for source in (write(tmp_path / "all", texts), tmp_path / "all.zip"):
        assert words(Corpus.read(source)) == list(filter(None, texts.values()))
