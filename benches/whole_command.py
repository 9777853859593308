"""The whole default command to a CSV file, against version 0.1.0 and on more and more threads.

LEXPERM_RELEASED names a folder with that version, from `pip install --target`.
"""

import os
import sys
import tempfile
from pathlib import Path

import common
import numpy as np
import polars as pl

SCALING = {2: 1.8, 4: None, 8: None, 16: 8}
"""The numbers of threads, with the gain that each should give."""


def main():
    folders = common.folders(__doc__)
    common.describe_machine()
    with tempfile.TemporaryDirectory() as scratch:

        def run(name, threads, *flags, environment=None):
            output = Path(scratch) / "table.csv"
            command = [sys.executable, "-m", "lexperm", "compare", *folders, *flags, "-o", output]
            runs = []
            for _ in range(2):
                output.unlink(missing_ok=True)
                runs.append(common.measure([*command, f"--threads={threads}"], environment))
            time, peak = min(runs)
            print(f"{name}, --threads={threads}: {time:.2f} s, {peak:,.0f} MB", flush=True)
            return time, pl.read_csv(output, infer_schema=False)

        (ours, table), (theirs, released) = (
            run(name, 2, environment=environment) for name, environment in common.versions()
        )
        check_agreement(table, released)
        common.report("against 0.1.0", ours, theirs, 2.5)
        in_memory, other = run("kept in memory", 2, "--no-stream")
        assert other.equals(table), "the result depends on streaming"
        common.report("kept in memory, against 0.1.0", in_memory, theirs)
        alone, _ = run("this version", 1)
        for threads in (number for number in SCALING if number <= os.cpu_count()):
            time, other = (ours, table) if threads == 2 else run("this version", threads)
            assert other.equals(table), "the result depends on the threads"
            common.report(f"{threads} threads against one", time, alone, SCALING[threads])


def check_agreement(*tables):
    """The same counts and p by page. The default correction has changed."""
    ours, theirs = (table.sort("word") for table in tables)
    counts = "word", "count_target", "count_reference", "range_target", "range_reference"
    assert ours.select(counts).equals(theirs.select(counts))
    assert np.allclose(ours["log10_p"].cast(float), theirs["log10_p"].cast(float), 1e-8, 1e-8)


if __name__ == "__main__":
    main()
