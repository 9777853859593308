"""Far past the paper's job: more pages, 100 million tokens in memory, a billion streamed."""

import gzip
import itertools
import sys
import tempfile
import time
from pathlib import Path

import common
import numpy as np
from common import DRAWS, seconds
from scipy import sparse

import lexperm as lp

FILE_TOKENS = 2_000_000


def main():
    folders = common.folders(__doc__)
    common.describe_machine()
    corpora = [lp.Corpus.read(path) for path in folders]
    more_pages(*common.count_matrix(corpora, 250)[:2])
    usual = seconds(lambda: lp.compare(*folders).table) / sum(own.n_tokens for own in corpora)
    print(f"the two folders, from paths to table: {usual * 1e9:.0f} ns a token")
    with tempfile.TemporaryDirectory() as scratch:
        in_memory(Path(scratch) / "memory")
        streamed(Path(scratch) / "stream", usual)


def more_pages(counts, is_target):
    costs = {}
    for copies in (1, 10, 100):
        matrix, labels = sparse.vstack([counts] * copies, format="csc"), np.tile(is_target, copies)
        options = {"method": "sample", "n_resamples": DRAWS, "correction": "none", "threads": 1}

        def sample(matrix=matrix, labels=labels, options=options):
            return lp.compare_counts(matrix, labels, sizes=250, **options)

        costs[copies] = seconds(sample, max(1, 10 // copies)) / matrix.nnz / DRAWS
        print(
            f"{len(labels):9,} pages: {costs[copies] * 1e12:.2f} ps an entry and shuffle, "
            f"{costs[copies] / costs[1]:.2f} times the first (target: at most 2)"
        )


def write_corpora(root, tokens, document_tokens, vocabulary, distinct_files=25):
    """Two folders of packed Zipfian text. To spare the disk, most files are links to a few."""
    words, rng = np.array(common.zipf_words(vocabulary), dtype=object), np.random.default_rng(0)
    for side in ("target", "reference"):
        (root / side).mkdir(parents=True)
        paths = [root / side / f"{i:05}.txt.gz" for i in range(tokens // 2 // document_tokens)]
        distinct = paths[: distinct_files * FILE_TOKENS // document_tokens]
        for path in distinct:
            text = " ".join(words[common.zipf_ranks(rng, document_tokens, vocabulary)].tolist())
            path.write_bytes(gzip.compress(text.encode(), compresslevel=1))
        for path, original in zip(paths[len(distinct) :], itertools.cycle(distinct)):
            path.hardlink_to(original)
        # The reference has the same words at other ranks.
        words[1000:] = rng.permutation(words[1000:])
    return [root / "target", root / "reference"]


def run(call, folders):
    """The seconds and the peak megabytes of one comparison, in a process of its own."""
    script = (
        f"import sys, lexperm as lp; a, b = sys.argv[1:]; result = {call};"
        "assert set(result.columns['method']) == {'exact'};"
        "print(f'  {len(result):,} words, all exact', file=sys.stderr)"
    )
    start = time.perf_counter()
    peak = common.peak_megabytes([sys.executable, "-c", script, *folders])
    return time.perf_counter() - start, peak


def in_memory(root, tokens=10**8):
    time, peak = run(
        "lp.compare(*map(lp.Corpus.read, (a, b)))", write_corpora(root, tokens, 20_000, 1_000_000)
    )
    print(
        f"{tokens:,} in memory: {time:.1f} s, {peak * 1e6 / tokens:.1f} bytes a token (target 12)"
    )


def streamed(root, usual, tokens=10**9):
    time, peak = run("lp.compare(a, b)", write_corpora(root, tokens, FILE_TOKENS, 2_500_000))
    print(f"{tokens:,} tokens streamed: {time:.0f} s, {peak:,.0f} MB (target 2,000)")
    print(
        f"  {time * 1e9 / tokens:.0f} ns a token, {time / tokens / usual:.2f}x the usual (target 2)"
    )


if __name__ == "__main__":
    main()
