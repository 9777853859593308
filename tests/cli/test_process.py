"""lexperm among threads, signals, forks and terminals."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lexperm as lp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and /proc")

SETUP = """
import os, sys, numpy as np, lexperm as lp
counts = np.random.default_rng(0).poisson(0.1, (2000, 2000))
def compare(**options):
    return lp.compare_counts(counts, np.arange(2000) < 900, **{"sizes": 250} | options)
"""


def run(script):
    command = [sys.executable, "-c", SETUP + script]
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=120).stdout


def test_several_threads_at_once():
    counts, labels = np.random.default_rng(0).poisson(0.3, (400, 300)), np.arange(400) < 150

    def compare(seed):
        return lp.compare_counts(
            counts, labels, method="sample", n_resamples=20_000, seed=seed
        ).table

    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(compare, range(8)))
    assert all(table.equals(compare(seed)) for seed, table in enumerate(tables))


def test_a_forked_child_after_the_parent_has_worked(tmp_path):
    script = f"""
import signal
texts = [" ".join("abcdefg"[j % (3 + i % 4)] for j in range(900)) for i in range(3000)]
def work():
    metadata = {{"side": ["x", "y"] * 1500, "part": [1, 1, 2, 2] * 750}}
    corpus = lp.Corpus.from_texts(texts, metadata=metadata)
    result = lp.compare(corpus.where(side="x"), corpus.where(side="y"), strata="part", threads=2)
    result.save({str(tmp_path / "k.csv")!r})
    result.save({str(tmp_path / "k.parquet")!r})
    sampled = compare(method="sample", n_resamples=5000, threads=2)
    return str(result), result.table.rows(), sampled.table.rows(), corpus.frequencies().rows()
expected = work()
import polars
polars.read_parquet({str(tmp_path / "k.parquet")!r})  # This starts Polars's threads.
if not os.fork():
    signal.alarm(20)
    os._exit(work() != expected)
print(os.wait()[1])
"""
    assert run(script) == "0\n"


@pytest.mark.parametrize(
    "options",
    [
        "method='sample'",
        "method='sample', sizes=None, statistic='g2'",
        "correction='westfall-young'",
    ],
)
def test_ctrl_c_stops_the_engines(options):
    """The job would take days. The half second that is promised is timed in benches/."""
    script = f"{SETUP}\ncompare(); print(flush=True); compare(n_resamples=10**12, {options})"
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, stderr=-1) as process:
        process.stdout.readline()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=20)[1]


def test_a_terminal_sees_progress():
    screen, terminal = os.openpty()
    command = [sys.executable, "-c", f"{SETUP}\ncompare(method='sample', n_resamples=10**11)"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 1000)
        process.kill()
    os.close(screen)
    assert b"Shuffling" in shown


def test_memory_does_not_grow_with_the_draws():
    script = """
def peak(draws):
    compare(method="sample", n_resamples=draws, threads=2)
    return int(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
peak(2000)
print(peak(2000), peak(1_000_000))
"""
    few, many = map(int, run(script).split())
    assert many < 1.05 * few


def test_importing_and_help_load_nothing_heavy():
    script = (
        "import sys, lexperm.cli; print(*{'numpy', 'polars', 'scipy', 'rich'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", script]).strip()
