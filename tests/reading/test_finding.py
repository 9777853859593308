import gzip
import os
import random
import sys
import unicodedata
import zipfile

import pytest

from lexperm.corpora.corpus import Corpus
from lexperm.reading.files import decoding
from lexperm.reading.files import file as files

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="needs links")
needs_any_name = pytest.mark.skipif(sys.platform != "linux", reason="needs names of any bytes")


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def texts(corpus):
    return {name: corpus.locate(number)[0] for number, name in enumerate(corpus.names)}


@needs_any_name
@pytest.mark.parametrize(("letters", "encoding"), [("абвгдежз", "cp1251"), ("éèêë", "latin-1")])
def test_files_whose_names_are_not_unicode_are_all_read(tmp_path, letters, encoding):
    names = [letter.encode(encoding) + b".txt" for letter in letters]
    write(tmp_path, {os.fsdecode(name): name.hex() for name in names})
    corpus = Corpus.read(tmp_path)
    assert texts(corpus) == {name.decode(errors="backslashreplace"): name.hex() for name in names}
    assert corpus.metadata["file"].n_unique() == len(letters)


@needs_any_name
def test_names_that_look_alike_are_numbered(tmp_path):
    decomposed = unicodedata.normalize("NFD", "é.txt")
    write(tmp_path, {decomposed: "one", "é.txt": "two", "é (2).txt": "three"})
    corpus = Corpus.read(tmp_path)
    assert texts(corpus) == {"é (2).txt": "three", "é.txt": "one", "é (3).txt": "two"}
    assert corpus.notes == ("Files with the same name were numbered: é (3).txt.",)


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_every_member_of_a_zip_archive_is_read(tmp_path):
    members = [("d/a.txt", "one"), ("d/a.txt", "two"), ("d\\a.txt", "three")]
    members += [("d\\README.txt", "no"), ("d\\", ""), ("d\\metadata.csv", "file,k\nb.txt,x")]
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name, content in [*members, ("d\\b.txt", "four")]:
            archive.writestr(name, content)
    corpus = Corpus.read(tmp_path / "c.zip")
    expected = {"d/a.txt": "one", "d/a (2).txt": "two", "d/a (3).txt": "three", "d/b.txt": "four"}
    assert texts(corpus) == expected
    assert corpus.metadata["k"].to_list() == [None, None, None, "x"]
    assert set(corpus.metadata["folder"]) == {"d"}


@needs_links
@pytest.mark.parametrize("pattern", ["", "**", "**/*.txt", "**/**/*.txt", "*", "*/*.txt", "**/*"])
def test_each_file_counts_once_under_its_real_name(tmp_path, pattern):
    write(tmp_path, {"L/y24/a.txt": "one", "L/y24/b.txt": "two", "far/c.txt": "three"})
    write(tmp_path, {"neighbour/d.txt": "no"})
    corpus = tmp_path / "L"
    links = {"latest": "y24", "more": "../far", "y24/0.txt": "a.txt", "y24/self.txt": "self.txt"}
    for link, target in (links | {"y24/up": "..", "y24/here": ".", "y24/out": "../.."}).items():
        (corpus / link).symlink_to(target)
    (corpus / "y24/c.txt").hardlink_to(corpus / "y24/b.txt")
    read = Corpus.read(corpus / pattern)
    assert texts(read) == {"more/c.txt": "three", "y24/a.txt": "one", "y24/b.txt": "two"}
    assert all(name in " ".join(read.notes) for name in ("latest", "0.txt", "y24/c.txt", "self"))


@needs_links
def test_a_file_that_is_named_twice_counts_once_and_is_never_skipped(tmp_path):
    write(tmp_path, {"x/README": "one", "x/a.dat": "two", "x/labels.txt": "file,k\na,v"})
    (tmp_path / "x/a.txt").symlink_to("a.dat")
    (tmp_path / "y").symlink_to("x")
    sources = [tmp_path / name for name in ("x/README", "x", "y/a.txt", "x/../x/a.txt")]
    corpus = Corpus.read(sources, metadata=tmp_path / "y/labels.txt")
    assert texts(corpus) == {"x/README": "one", "x/a.txt": "two"}


def test_a_glob_may_start_in_the_current_folder(tmp_path, monkeypatch):
    write(tmp_path, {".c[1]/a.txt": "one", ".c[1]/b/a.txt": "two", ".c[1]/.git/a.txt": "no"})
    monkeypatch.chdir(tmp_path / ".c[1]")
    assert texts(Corpus.read("**/*.txt")) == {"a.txt": "one", "b/a.txt": "two"}


def test_the_limit_on_expansion_is_for_the_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "EXPANSION_FLOOR", 1 << 16)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 16)
    content = b" " * (2 << 20) + random.Random(0).randbytes(50_000).hex().encode()
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(content))
    assert 20 < len(content) / (tmp_path / "a.txt.gz").stat().st_size < 50
    assert Corpus.read(tmp_path).n_documents == 1
