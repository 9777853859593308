"""A path is refused exactly if the next listing would find it."""

import sys
from itertools import product
from pathlib import Path

import pytest

import lexperm as lp

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
FOLDERS = [".", "A", "A/deep", "A/empty", "A/linked", "alias", "outside", "A/..", "AB", "[b]"]


@pytest.mark.parametrize(
    "source",
    ["A", "alias/", "A/deep", "A/*.txt", "A/*", "A/**/*.md", "A/*/*.md", "A*/", "A/1.txt", "[b]"],
)
def test_against_the_listing(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["A/1.txt", "A/deep/2.md", "outside/3.md", "AB/4.txt", "[b]/5.txt"]:
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("some words")
    Path("A/empty").mkdir()
    Path("A/linked").symlink_to("../outside")
    Path("alias").symlink_to("A")
    corpus = lp.Corpus.read(source)
    for path in (Path(*parts) for parts in product(FOLDERS, ["k.md", "k.html"])):
        path.write_text("more words")
        is_found = lp.Corpus.read(source).n_documents > corpus.n_documents
        path.unlink()
        for inputs in (corpus.inputs, lp.scan(source).inputs, lp.WordList.of(corpus).inputs):
            if is_found:
                with pytest.raises(ValueError, match="could be read as part of"):
                    inputs.check_apart(path)
            else:
                inputs.check_apart(path)
