"""Times `Corpus.read` on many small files and on the rows of tables, against version 0.1.0.

    python benches/short_texts.py [TARGET REFERENCE]

LEXPERM_RELEASED names a folder with that version, from `pip install --target`. Each version reads
in a process of its own, on all cores, and imports are not timed.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import common
import polars as pl
from reading import documents, write_files, write_table

FILES, ROWS = 100_000, 300_000
# Version 0.1.0 knew only Unicode's boundaries, so those are checked and the default is timed.
READ = """
import json, sys, time, zlib
import lexperm as lp, polars as pl, pyarrow
name, path = sys.argv[1:]
source = pl.read_parquet(path) if "frame" in name else path
source = source.to_pandas() if "pandas" in name else source
corpus = lp.Corpus.read(source, **({} if lp.__version__ == "0.1.0" else {"word_rules": "unicode"}))
marks = [zlib.crc32(array) for array in (corpus.tokens, corpus.offsets)]
times = []
for _ in range(3):
    corpus, start = None, time.perf_counter()
    corpus = lp.Corpus.read(source)
    times.append(time.perf_counter() - start)
print(json.dumps([min(times), marks]))
"""


def read(name, path, environment):
    command = [sys.executable, "-c", READ, name, path]
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def main():
    texts = list(documents(common.folders(__doc__)))
    common.describe_machine()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "files").mkdir()
        write_files(texts, root / "files", FILES)
        write_table(texts, root, ROWS)
        table = pl.read_csv(root / "table.csv")
        table.write_ndjson(root / "table.jsonl")
        table.write_parquet(root / "table.parquet")
        cases = {
            "small files": "files",
            "CSV": "table.csv",
            "JSON Lines": "table.jsonl",
            "Parquet": "table.parquet",
            "a Polars frame": "table.parquet",
            "a pandas frame": "table.parquet",
        }
        for name, path in cases.items():
            (ours, marks), (theirs, expected) = (
                read(name, root / path, environment) for _, environment in common.versions()
            )
            assert marks == expected, f"the versions disagree on {name}"
            common.report(name, ours, theirs, 4)


if __name__ == "__main__":
    main()
