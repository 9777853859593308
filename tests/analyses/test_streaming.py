"""Streamed and distributed comparisons against the one in memory."""

import gzip
import os
import signal
import threading
import time
from collections import Counter
from functools import partial

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

import lexperm as lp
from lexperm.analyses import streaming
from lexperm.cli import main
from lexperm.corpora import spool
from lexperm.counting import postings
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


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """Two tables with several bands of words, an empty text, a copy, and metadata."""
    root, rng = tmp_path_factory.mktemp("wide"), np.random.default_rng(2)
    words = np.array([first + second for first in WORDS for second in WORDS[:70]])
    for name in "ab":
        rates = 1 / (rng.permutation(len(words)) % 3000 + 1)
        lengths = rng.choice([30, 300, 1500], 40)
        texts = [" ".join(rng.choice(words, n, p=rates / rates.sum())) for n in lengths]
        texts[3], texts[7] = "", texts[5]
        (root / name).mkdir()
        for file in range(4):
            rows = (
                f"{texts[n]},{1900 + n},{'xy'[n % 2]},{name}{n // 2}" for n in range(file, 40, 4)
            )
            (root / name / f"{file}.csv").write_text("\n".join(["text,year,kind,author", *rows]))
    return root / "a", root / "b"


def assert_same(streamed, in_memory):
    assert any(corpus.is_streamed for corpus in streamed.sources)
    assert not any(corpus.is_streamed for corpus in in_memory.sources)
    assert streamed.table.equals(in_memory.table)
    assert streamed.summary() == in_memory.summary()
    assert streamed.methods() == in_memory.methods()
    assert streamed.settings() == in_memory.settings()


def in_small_steps(monkeypatch, step=997):
    monkeypatch.setattr(batches, "BATCH_TOKENS", step)
    monkeypatch.setattr(postings, "ROUND_TOKENS", step)
    monkeypatch.setattr(postings, "PART_ENTRIES", 100)
    monkeypatch.setattr(spool, "_ITEMS_AT_ONCE", step)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"page_size": 1, "correction": "bh"},
        {"page_size": 37, "alternative": "less", "min_count": 9, "measures": ["lrc", "dp"]},
        {"page_size": 2500, "min_count": 1},
        {"method": "asymptotic"},
        {"method": "welch"},
        {"method": "sample", "n_resamples": 600},
        {"unit": "document"},
        {"unit": "document", "keep_copies": True, "statistic": "rank"},
        {"unit": "document", "cluster": "author", "n_resamples": 600},
        {"unit": "document", "controls": "year"},
        {"strata": "kind"},
    ],
    ids=str,
)
def test_streaming_in_small_steps_gives_the_result_of_memory(wide, options, monkeypatch):
    in_memory = lp.compare(*wide, **options)
    in_small_steps(monkeypatch)
    assert_same(lp.compare(*map(lp.scan, wide), **options), in_memory)


@pytest.mark.parametrize("options", [{}, {"strata": "kind", "statistic": "presence"}], ids=str)
def test_a_trend_streams(wide, options, monkeypatch):
    in_memory = lp.trend(wide[0], "year", min_count=2, **options)
    in_small_steps(monkeypatch)
    streamed = lp.trend(lp.scan(wide[0]), "year", min_count=2, **options)
    assert_same(streamed, in_memory)
    corpus, word = in_memory.corpus, streamed.table["word"][9]
    texts = np.split(corpus.tokens == corpus.vocabulary.index(word), corpus.offsets[1:-1])
    kept = [n for n, text in enumerate(texts) if len(text) and corpus.column("year")[n] != 1907]
    assert streamed.counts_of(9)[0].tolist() == [texts[n].sum() for n in kept]


@pytest.mark.parametrize("step", [1, 97, 10**6])
def test_the_counts_are_those_of_a_plain_loop(folders, step, monkeypatch):
    """Steps this short end within documents, at their ends and among empty ones."""
    texts = [gzip.decompress(path.read_bytes()).decode().split() for path in folders[1].iterdir()]
    target = lp.Corpus.read(folders[0] / "0*.gz")
    in_small_steps(monkeypatch, step * 5)
    table = lp.compare(target, lp.scan(folders[1]), min_count=1, threads=1).table
    for column, count in [("count_reference", list), ("range_reference", set)]:
        expected = Counter(word for text in texts for word in count(text))
        assert Counter(dict(table.select("word", column).iter_rows())) == expected


def test_a_streamed_corpus_splits_on_disk_and_has_concordances(wide, monkeypatch):
    in_memory = lp.compare(*lp.Corpus.read(wide[0]).where("year>1903").split("kind"))
    in_small_steps(monkeypatch)
    streamed = lp.compare(*lp.scan(wide[0]).stream().where("year>1903").split("kind"))
    assert_same(streamed, in_memory)
    assert streamed.concordance(0).table.equals(in_memory.concordance(0).table)


def test_a_scan_takes_metadata(folders):
    years = {"file": [f"{n:02}.txt.gz" for n in range(25)], "year": list(range(25))}
    table = pl.DataFrame(years)
    in_memory = lp.trend(lp.Corpus.read(folders[0], metadata=table), "year")
    assert_same(lp.trend(lp.scan(folders[0], metadata=table), "year"), in_memory)


def test_large_input_streams_by_itself_where_the_options_allow(wide, monkeypatch):
    monkeypatch.setattr(streaming, "LARGE_BYTES", 1000)
    assert lp.compare(*wide, unit="document").corpora[0].is_streamed
    assert lp.trend(wide[0], "year").corpus.is_streamed
    assert not lp.compare(*wide, ngram=2, min_count=1).corpora[0].is_streamed


@pytest.mark.parametrize(
    "command", ["compare A B", "compare A --by kind --where year>1903", "trend A --over year"]
)
def test_the_commands_stream(wide, command, monkeypatch):
    command = [{"A": str(wide[0]), "B": str(wide[1])}.get(word, word) for word in command.split()]
    streamed, stream = [], lp.Scan.stream
    monkeypatch.setattr(lp.Scan, "stream", lambda *given: streamed.append(1) or stream(*given))

    def run(*flags):
        streamed.clear()
        done = CliRunner().invoke(main, [*command, *flags])
        assert done.exit_code == 0
        return done.output, bool(streamed)

    output, is_streamed = run()
    assert not is_streamed
    assert run("--stream") == (output, True)
    monkeypatch.setattr(streaming, "LARGE_BYTES", 1000)
    assert run() == (output, True)
    assert run("--no-stream") == (output, False)


def test_what_cannot_be_streamed_is_named(folders):
    with pytest.raises(ValueError, match="ngram=2 needs the corpora in memory"):
        lp.compare(*map(lp.scan, folders), ngram=2)
    with pytest.raises(ValueError, match="tokenized differently"):
        lp.compare(lp.scan(folders[0], keep_case=True), lp.scan(folders[1]))
    with pytest.raises(ValueError, match="shorter than one page"):
        lp.compare(*map(lp.scan, folders), page_size=10**6)


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs a device that is full")
def test_a_full_disk_names_the_remedy(folders, monkeypatch):
    monkeypatch.setattr(spool.tempfile, "TemporaryFile", partial(open, "/dev/full", "wb"))
    with pytest.raises(OSError, match=r"No space left on device\. Set .* TMPDIR"):
        lp.compare(*map(lp.scan, folders))


def test_a_cluster_keeps_the_metadata(wide, client):
    options = {"unit": "document", "strata": "kind"}
    streamed = lp.compare(*map(lp.scan, wide), client=client, **options)
    assert_same(streamed, lp.compare(*wide, **options))
    assert_same(lp.trend(lp.scan(wide[0]), "year", client=client), lp.trend(wide[0], "year"))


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


needs_sigkill = pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")


class DiesOnce:
    """A tokenizer that kills the first worker that meets "fatal"."""

    def __init__(self, folder):
        self.folder, self.parent = folder, os.getpid()

    def __call__(self, text):
        if os.getpid() != self.parent and text.startswith("fatal"):
            met = len(list(self.folder.iterdir()))
            (self.folder / str(met)).touch()
            if not met:
                os.kill(os.getpid(), signal.SIGKILL)
        return text.split()


@needs_sigkill
def test_a_worker_killed_amid_the_shards(folders, client, tmp_path):
    client.wait_for_workers(2)
    client.upload_file(__file__)
    target = write_corpus(tmp_path / "target", 2)
    (target / "05x.txt").write_text("fatal aa ab")
    (tmp_path / "met").mkdir()
    tokenizer = DiesOnce(tmp_path / "met")
    sources = [lp.scan(folder, tokenizer=tokenizer) for folder in (target, folders[1])]
    assert_same(lp.compare(*sources, client=client), lp.compare(*(own.read() for own in sources)))
    assert len(list((tmp_path / "met").iterdir())) == 2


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


@needs_sigkill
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
