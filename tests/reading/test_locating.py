import multiprocessing
import random
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from lexperm.corpora.corpus import Corpus
from lexperm.reading.files import decoding

TEXTS = [f"w{number}x " * 200 for number in range(60)]


@pytest.fixture(params=["a.zip", "a.vrt", "a.parquet"])
def corpus(request, tmp_path, monkeypatch):
    """A corpus that has its file open, after a first look at it."""
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1 << 12)
    monkeypatch.setattr("lexperm.reading.files.file._SMALL_BYTES", 0)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for number, text in enumerate(TEXTS):
            archive.writestr(f"{number:02}.txt", text)
    lines = (line for text in TEXTS for line in ["<text>", *text.split(), "</text>"])
    (tmp_path / "a.vrt").write_text("\n".join(lines))
    others = {"n": range(60), "k": pl.Series(TEXTS, dtype=pl.Categorical), "tags": [["a"]] * 60}
    pl.DataFrame({"text": TEXTS} | others).write_parquet(tmp_path / "a.parquet", row_group_size=7)
    corpus = Corpus.read(tmp_path / request.param)
    corpus.locate(0)
    return corpus


def check(corpus, numbers):
    for number in numbers:
        assert corpus.locate(number)[0] == TEXTS[number]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_children_and_their_parent_each_keep_their_place(corpus):
    fork = multiprocessing.get_context("fork")
    children = [fork.Process(target=check, args=(corpus, range(60)), daemon=True) for _ in "ab"]
    for child in children:
        child.start()
    for child in children:
        child.join(20)
    assert [child.exitcode for child in children] == [0, 0]
    check(corpus, range(60))


def test_threads_share_a_corpus(corpus):
    orders = [sorted(random.Random(seed).sample(range(60), 4)) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, [corpus] * 4, orders))
