import os
import stat
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

import lexperm as lp
from lexperm.corpora.scan import Scan, read_each
from lexperm.corpora.sources import read_all


def write(root, *lengths):
    paths = [root / f"{number}.txt" for number in range(len(lengths))]
    for number, (path, length) in enumerate(zip(paths, lengths, strict=True)):
        words = np.random.default_rng(number).choice(["a", "the", "sea", "Ship."], length)
        path.write_text(" ".join(words), encoding="utf-8")
    return paths


@pytest.mark.parametrize(
    ("lengths", "options", "shares"),
    [
        ((900, 1000), {}, [2, 2]),
        ((3000, 1000), {}, [3, 1]),
        ((1000, 1000, 1000), {}, [1, 2, 1]),
        ((10, 1000), {}, [4, 4]),
        ((900, 1000), {"tokenizer": str.split}, [4, 4]),
    ],
)
def test_corpora_of_like_size_share_the_threads(tmp_path, lengths, options, shares):
    scans = [lp.scan(path, **options) for path in write(tmp_path, *lengths)]
    assert read_each(scans, lambda _, threads: threads, 4) == shares


@pytest.mark.parametrize("read", [Scan.read, Scan.stream])
def test_reading_side_by_side_changes_nothing(tmp_path, read):
    first, second = write(tmp_path, 5000, 6000)
    given = lp.Corpus.from_texts(["in between"])
    corpora = read_all([first, given, second], 4, read)
    assert corpora[1] is given
    for path, corpus in zip([first, second], corpora[::2], strict=True):
        alone = lp.Corpus.read(path, threads=1)
        assert corpus.vocabulary == alone.vocabulary
        assert np.array_equal(corpus.tokens, alone.tokens)
        assert np.array_equal(corpus.gaps, alone.gaps)


def test_the_first_corpus_has_its_fault_named_first(tmp_path):
    paths = write(tmp_path, 1, 1)
    for path in paths:
        path.write_text("a cafÃ© by the sea", encoding="utf-8")
    with pytest.raises(ValueError, match=r"0\.txt"):
        read_all(paths, 2)


def test_every_analysis_takes_a_scan(tmp_path):
    (path,) = write(tmp_path, 100)
    assert lp.frequencies(lp.scan(path)).table.equals(lp.frequencies(path).table)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no path for a pipe")
def test_a_pipe_is_read_to_its_end_although_it_has_a_size_as_on_macos(monkeypatch):
    def with_size(*arguments, stat_of=os.stat, **options):
        status = stat_of(*arguments, **options)
        fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        is_pipe = stat.S_ISFIFO(status.st_mode)
        return SimpleNamespace(**fields | {"st_size": 800}) if is_pipe else status

    monkeypatch.setattr(os, "stat", with_size)
    reading, writing = os.pipe()
    os.write(writing, b"one two " * 100)
    threading.Timer(0.3, lambda: (os.write(writing, b"three " * 50), os.close(writing))).start()
    assert lp.Corpus.read(f"/dev/fd/{reading}").n_tokens == 250
    os.close(reading)
