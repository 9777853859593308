"""The whole default command to a CSV file, against version 0.1.0 and on more and more threads.

LEXPERM_RELEASED names a folder with that version, from `pip install --target`.
"""

import filecmp
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import common
import numpy as np
import polars as pl

SCALING = {2: 1.8, 4: None, 8: None, 16: 8}
"""The numbers of threads, with the gain that each should give."""


def main():
    folders = common.folders(__doc__)
    common.describe_machine()
    (_, ours), (_, released) = common.versions()
    gains = {threads: gain for threads, gain in SCALING.items() if threads <= os.cpu_count()}
    commands = {
        "0.1.0": (released, "--threads=2"),
        "kept in memory": (ours, "--threads=2", "--no-stream"),
        **{f"{n} threads": (ours, f"--threads={n}") for n in (1, *gains)},
    }
    with tempfile.TemporaryDirectory() as scratch:

        def run(name):
            (environment, *flags), output = commands[name], Path(scratch) / f"{name}.csv"
            output.unlink(missing_ok=True)
            command = [sys.executable, "-m", "lexperm", "compare", *folders, *flags, "-o", output]
            return common.measure(command, environment)

        runs = common.in_turns({name: partial(run, name) for name in commands}, 5)
        old, new, *others = (Path(scratch) / f"{name}.csv" for name in commands)
        check_agreement(pl.read_csv(path, infer_schema=False) for path in (old, new))
        assert all(filecmp.cmp(new, other, shallow=False) for other in others), "results differ"
    for name, (time, peak) in runs.items():
        print(f"{name}: {time:.2f} s, {peak:,.0f} MB")
    common.report("two threads, against 0.1.0", runs["2 threads"][0], runs["0.1.0"][0], 2.5)
    for threads, gain in gains.items():
        name = f"{threads} threads"
        common.report(f"{name} against one", runs[name][0], runs["1 threads"][0], gain)


def check_agreement(tables):
    """The same counts and p by page. The default correction has changed."""
    ours, theirs = (table.sort("word") for table in tables)
    counts = "word", "count_target", "count_reference", "range_target", "range_reference"
    assert ours.select(counts).equals(theirs.select(counts))
    assert np.allclose(ours["log10_p"].cast(float), theirs["log10_p"].cast(float), 1e-8, 1e-8)


if __name__ == "__main__":
    main()
