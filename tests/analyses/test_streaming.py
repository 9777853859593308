"""Streamed and distributed comparisons against the one in memory."""

import gzip
import os
import signal
import threading
import time

import numpy as np
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

import lexperm as lp
from lexperm.cli import main
from lexperm.counting import histograms as tally
from lexperm.counting import streams, texts
from lexperm.reading import batches
from lexperm.stats import dask

WORDS = np.array([a + b for a in "abcdefgh" for b in "abcdefghijklmnopqrstuvwxyz"])


def write_corpus(folder, seed, files=25):
    rng = np.random.default_rng(seed)
    rates = rng.dirichlet(30 / np.arange(1, len(WORDS) + 1))
    folder.mkdir()
    for number in range(files):
        text = " ".join(rng.choice(WORDS, rng.choice([0, 3, 40, 400, 2000]), p=rates))
        (folder / f"{number:02}.txt.gz").write_bytes(gzip.compress(text.encode()))
    return folder


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("streams")
    return write_corpus(root / "a", 0), write_corpus(root / "b", 1)


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **settings) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def assert_same(streamed, in_memory):
    of_documents = "^.*_documents.*$", "confirmed", "log_ratio_low", "log_ratio_high"
    assert streamed.table.drop(of_documents).equals(in_memory.table.drop(of_documents))
    assert streamed.table["log_ratio_low"].is_null().all()
    assert (streamed.target, streamed.reference) == (in_memory.target, in_memory.reference)
    assert streamed.table["p_documents"].is_null().all()
    assert any("no word could be confirmed" in note for note in streamed.notes)


@pytest.mark.parametrize("chunk", [1, 700, 10**6])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"page_size": 1, "correction": "bh"},
        {"page_size": 37, "alternative": "less", "min_count": 9, "measures": ["lrc"]},
        {"page_size": 2500, "min_count": 1},
        {"method": "asymptotic"},
    ],
)
def test_streaming_gives_the_table_of_memory(folders, chunk, options, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_TOKENS", chunk)
    assert_same(lp.compare(*map(lp.scan, folders), **options), lp.compare(*folders, **options))


@pytest.mark.parametrize("chunk", [97, 400, 10**6])
def test_a_corpus_in_memory_against_a_stream(folders, chunk, monkeypatch):
    """Chunks this short end within documents, at their ends and among empty ones."""
    monkeypatch.setattr(tally, "STRETCH_TOKENS", chunk)
    target = lp.Corpus.read(folders[0])
    streamed = lp.compare(target, lp.scan(folders[1]))
    assert_same(streamed, lp.compare(*folders))
    empty = sum((np.diff(lp.Corpus.read(own).offsets) == 0).sum() for own in folders)
    assert f"Left out of the test: {empty} empty documents." in streamed.notes
    assert "lower case" in streamed.methods()


def test_p_documents_in_parts_is_that_of_the_whole(folders, monkeypatch):
    whole = lp.compare(*folders, statistic="g2", match_lengths=False).table
    monkeypatch.setattr(texts, "PART_ENTRIES", 300)
    assert lp.compare(*folders, statistic="g2", match_lengths=False).table.equals(whole)


def test_large_input_streams_by_itself_where_the_options_allow(folders, monkeypatch):
    monkeypatch.setattr(streams, "LARGE_BYTES", 1000)
    assert lp.compare(*folders).corpora is None
    assert lp.compare(*folders, unit="document", n_resamples=99).corpora is not None
    for flags, is_streamed in [([], True), (["--no-stream"], False), (["--ngram", "2"], False)]:
        run = CliRunner().invoke(main, ["compare", *map(str, folders), *flags])
        assert (run.exit_code, "were streamed" in " ".join(run.stderr.split())) == (0, is_streamed)


def test_what_cannot_be_streamed_is_named(folders):
    with pytest.raises(ValueError, match="unit='document' needs the corpora in memory"):
        lp.compare(*map(lp.scan, folders), unit="document")
    with pytest.raises(ValueError, match="tokenized differently"):
        lp.compare(lp.scan(folders[0], keep_case=True), lp.scan(folders[1]))
    with pytest.raises(ValueError, match="shorter than one page"):
        lp.compare(*map(lp.scan, folders), page_size=10**6)


@pytest.mark.parametrize("page_size", [1, 250, 5000])
def test_shards_on_a_cluster_give_the_same_pages(folders, client, page_size):
    streamed = lp.compare(*map(lp.scan, folders), page_size=page_size, client=client)
    assert_same(streamed, lp.compare(*folders, page_size=page_size))


@pytest.mark.parametrize("options", [{"method": "sample"}, {"unit": "document", "statistic": "g2"}])
def test_shuffles_on_a_cluster_give_the_same_table(folders, client, options):
    assert lp.compare(*folders, client=client, **options).table.equals(
        lp.compare(*folders, **options).table
    )


def test_the_command_takes_a_scheduler(folders, client):
    command = ["compare", *map(str, folders), "--stream"]
    alone, shared = (
        CliRunner().invoke(main, command + more)
        for more in ([], ["--scheduler", client.scheduler.address])
    )
    assert (shared.exit_code, shared.stdout) == (0, alone.stdout)


class DiesOnce:
    """A tokenizer that kills the worker that meets "fatal", once, after `skipped` meetings."""

    def __init__(self, folder, skipped):
        self.folder, self.skipped, self.parent = folder, skipped, os.getpid()

    def __call__(self, text):
        if os.getpid() != self.parent and text.startswith("fatal"):
            met = len(list(self.folder.iterdir()))
            (self.folder / str(met)).touch()
            if met == self.skipped:
                os.kill(os.getpid(), signal.SIGKILL)
        return text.split()


@pytest.mark.parametrize("skipped", [0, 1], ids=["while measuring", "while counting"])
def test_a_worker_killed_amid_the_shards(folders, client, tmp_path, skipped):
    client.wait_for_workers(2)
    client.upload_file(__file__)
    target = write_corpus(tmp_path / "target", 2)
    (target / "05x.txt").write_text("fatal aa ab")
    (tmp_path / "met").mkdir()
    tokenizer = DiesOnce(tmp_path / "met", skipped)
    sources = [lp.scan(folder, tokenizer=tokenizer) for folder in (target, folders[1])]
    assert_same(lp.compare(*sources, client=client), lp.compare(*(own.read() for own in sources)))
    assert len(list((tmp_path / "met").iterdir())) == 3


def test_ctrl_c_leaves_the_cluster_free(folders, client, monkeypatch):
    """The job would take days. A notebook keeps the traceback, and with it every future."""
    client.wait_for_workers(2)
    monkeypatch.setattr(dask, "_MOST_WORK", 10**8)

    def tasks():
        return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def interrupt(_workers, _done):
        assert 0 < tasks() < 12
        raise KeyboardInterrupt

    monkeypatch.setattr(dask, "Workers", type("Stopped", (dask.Workers,), {"report": interrupt}))
    with pytest.raises(KeyboardInterrupt) as kept:
        lp.compare(*folders, client=client, method="sample", n_resamples=10**12)
    deadline = time.monotonic() + 20
    while tasks() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert kept.traceback
    assert not tasks()
    assert client.submit(abs, -1).result(timeout=20) == 1


def test_more_shards_than_the_cluster_holds_at_once(folders, client, monkeypatch):
    monkeypatch.setattr(dask, "_SHARD_BYTES", 1000)
    assert_same(lp.compare(*map(lp.scan, folders), client=client), lp.compare(*folders))


def test_a_worker_killed_amid_the_shuffles(folders, client):
    client.wait_for_workers(2)
    options, pids, killed = (
        {"method": "sample", "n_resamples": 6_000_000},
        client.run(os.getpid),
        [],
    )

    def kill_a_busy_worker():
        while not (killed or finished.is_set()):
            for worker, keys in client.processing().items():
                if not killed and any("hits" in str(key) for key in keys):
                    os.kill(pids[worker], signal.SIGKILL)
                    killed.append(worker)

    finished, killer = threading.Event(), threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        shared = lp.compare(*folders, client=client, **options)
    finally:
        finished.set()
        killer.join()
    assert killed
    assert shared.table.equals(lp.compare(*folders, **options).table)


def test_a_stream_names_the_parts_of_speech_that_match_nothing(tmp_path):
    (path := tmp_path / "a.txt").write_text("cats/nns sat/vbd " * 9)

    def compare(*pos):
        source = lp.scan(path, format="tagged", pos=pos)
        return lp.compare(source, source, page_size=3)

    assert "a has no tag 'ADJ'; its tags are nns, vbd." in compare("NN*", "ADJ").notes
    with pytest.raises(ValueError, match="a has no tag 'NOUN'; its tags are nns, vbd"):
        compare("NOUN")
