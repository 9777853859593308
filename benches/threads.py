"""How the time falls with more threads: on two folders, and on 100 million generated tokens."""

import os
import tempfile
from pathlib import Path

import common
from common import DRAWS, seconds
from survey import write_input

import lexperm as lp

THREADS = [n for n in (1, 2, 4, 8, 16) if n <= os.cpu_count()]


def main():
    folders = common.folders(__doc__)
    common.describe_machine()
    print(f"{'':44}{'1 thread':>12}" + "".join(f"{n:>7}" for n in THREADS[1:]))
    corpora = [lp.Corpus.read(path) for path in folders]
    counts, is_target, _ = common.count_matrix(corpora, 250)

    def pages(**options):
        return lp.compare_counts(counts, is_target, sizes=250, **options)

    scaling("pages, sampled", pages, 5, method="sample", n_resamples=DRAWS)
    scaling("pages, sampled a million times", pages, 2, method="sample", n_resamples=10 * DRAWS)
    scaling("pages, exact", pages, 5)
    scaling("pages, Westfall-Young", pages, 3, correction="westfall-young", n_resamples=DRAWS)
    scaling("documents", lp.compare, 3, *corpora, unit="document")
    scaling("from paths", lp.compare, 5, *folders)

    with tempfile.TemporaryDirectory() as scratch:
        folders = write_input("100x", Path(scratch))
        corpora = [lp.Corpus.read(path) for path in folders]
        scaling("100 million tokens, reading half", lp.Corpus.read, 1, folders[0])
        scaling("100 million tokens, pages", lp.compare, 1, *corpora)
        by_document = {"unit": "document", "n_resamples": DRAWS}
        scaling("100 million tokens, documents", lp.compare, 1, *corpora, **by_document)


def scaling(name, work, repeats, *given, **options):
    """Prints the seconds on one thread, and how many times faster more threads give the same."""
    times, outcomes = [], set()
    for threads in THREADS:

        def run(threads=threads):
            result = work(*given, threads=threads, **options)
            is_corpus = isinstance(result, lp.Corpus)
            outcomes.add(float((result.tokens if is_corpus else result.columns["p"]).sum()))

        times.append(seconds(run, repeats))
    assert len(outcomes) == 1, "the result depends on the threads"
    gains = "".join(f"{times[0] / time:6.1f}x" for time in times[1:])
    print(f"{name:44}{times[0]:10.3f} s{gains}", flush=True)


if __name__ == "__main__":
    main()
