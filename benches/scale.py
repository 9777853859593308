"""Far past the paper's job: more pages, and a billion tokens streamed.

LEXPERM_RELEASED names a folder with version 0.1.0, from `pip install --target`.
"""

import gzip
import sys
import tempfile
from pathlib import Path

import common
import numpy as np
from common import DRAWS, seconds
from scipy import sparse

import lexperm as lp

PASSAGE_TOKENS, PASSAGES = 5_000, 10_000


def main():
    folders = common.folders(__doc__)
    common.describe_machine()
    common.versions()
    corpora = [lp.Corpus.read(path) for path in folders]
    more_pages(*common.count_matrix(corpora, 250)[:2])
    with tempfile.TemporaryDirectory() as scratch:
        streamed(write_corpora(Path(scratch)))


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


def write_corpora(root, tokens=10**9, vocabulary=2_500_000):
    """Two folders of packed Zipfian text, in about 50,000 documents.

    To spare hours of writing, a document is 2 to 6 passages drawn from 10,000 for its side.
    """
    words, rng = np.array(common.zipf_words(vocabulary), dtype=object), np.random.default_rng(0)
    for side in ("target", "reference"):
        (root / side).mkdir(parents=True)
        ranks = (common.zipf_ranks(rng, PASSAGE_TOKENS, vocabulary) for _ in range(PASSAGES))
        passages = [gzip.compress(" ".join([*words[own], ""]).encode(), 1) for own in ranks]
        chosen = rng.integers(PASSAGES, size=tokens // 2 // PASSAGE_TOKENS)
        ends = np.cumsum(rng.integers(2, 7, len(chosen)))
        for number, own in enumerate(np.split(chosen, ends[ends < len(chosen)])):
            (root / side / f"{number:05}.txt.gz").write_bytes(b"".join(passages[n] for n in own))
        # The reference has the same words at other ranks.
        words[1000:] = rng.permutation(words[1000:])
    return [root / "target", root / "reference"]


def streamed(folders):
    """The default comparison, which in 0.1.0 was by page alone."""
    script = (
        "import sys, numpy as np, lexperm as lp; *folders, saved = sys.argv[1:];"
        "columns = lp.compare(*folders).columns; assert set(columns['method']) == {'exact'};"
        "np.savez(saved, **{name: columns[name] for name in ('log10_p', 'p_documents')})"
    )
    runs = []
    for name, environment in common.versions():
        saved = folders[0].with_name(f"{name}.npz")
        time, peak = common.measure([sys.executable, "-c", script, *folders, saved], environment)
        runs.append((time, np.load(saved)))
        print(f"{name}: {time:.0f} s, {peak:,.0f} MB (target 2,000)", flush=True)
    (ours, table), (theirs, expected) = runs
    assert np.allclose(np.sort(table["log10_p"]), np.sort(expected["log10_p"]), 1e-8, 1e-8)
    assert not np.isnan(table["p_documents"]).any()
    common.report(f"a billion tokens, {len(table['log10_p']):,} words", ours, theirs, 1)


if __name__ == "__main__":
    main()
