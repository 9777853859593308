"""The paper's job: every word of two corpora, on pages of 250 tokens."""

import math
import os
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import common
import numpy as np
from common import DRAWS, report, seconds
from scipy import stats

import lexperm as lp
from lexperm import _core

BASELINE_DRAWS = 5120


def main():
    folders = common.folders(__doc__)
    common.describe_machine()
    counts, is_target, _ = common.count_matrix([lp.Corpus.read(path) for path in folders], 250)
    print(f"{counts.shape[0]:,} pages, {counts.shape[1]:,} words, {counts.nnz:,} entries")

    def compare(**options):
        result = lp.compare_counts(counts, is_target, sizes=250, **{"threads": 1} | options)
        assert result.table.height == counts.shape[1]
        return result

    def sample(threads=1):
        return compare(method="sample", n_resamples=DRAWS, correction="none", threads=threads)

    hits = common.numpy_pages(counts, is_target, BASELINE_DRAWS)
    common.check_agreement(sample(), hits, BASELINE_DRAWS)
    common.check_agreement(compare(), hits, BASELINE_DRAWS)

    def baseline():
        time = seconds(lambda: common.numpy_pages(counts, is_target, BASELINE_DRAWS), 1)
        return time * DRAWS / BASELINE_DRAWS

    def sampled(name, threads=1):
        with mock.patch.dict(os.environ, LEXPERM_SIMD=name):
            return seconds(lambda: sample(threads), 2)

    sets = _core.instruction_sets()
    jobs = {name: partial(sampled, name) for name in sets}
    jobs |= {"numpy": baseline, "exact": partial(seconds, compare)}
    times = common.in_turns(jobs | {"two": partial(sampled, sets[0], 2)}, 8)
    numpy, one = times["numpy"], times[sets[0]]
    report(f"NumPy baseline, scaled from {BASELINE_DRAWS:,} shuffles", numpy)
    for name in sets:
        report(f"sampled, {name}", times[name], numpy, {"avx512": 120, "avx2": 60}.get(name))
    report("sampled, 2 threads against one", times["two"], one, 1.8)
    report("exact", times["exact"], numpy, 700)
    min_p = {"correction": "westfall-young", "n_resamples": DRAWS}
    report("Westfall-Young", seconds(lambda: compare(**min_p), 2), numpy, 15)
    found, holm = (
        int(result.is_significant.sum())
        for result in (compare(**min_p), compare(correction="holm"))
    )
    print(f"  {found:,} words to Holm's {holm:,}: {found / max(holm, 1) - 1:.1%} more (target 15%)")

    whole_command(folders, numpy)
    slow_peers(counts, is_target, one)


def whole_command(folders, numpy):
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            Path(sys.executable).with_name("lexperm"),
            "compare",
            *folders,
            "-o",
            f"{scratch}/k.csv",
        ]
        time = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
        report("lexperm compare, whole process, all threads", time, numpy, 25)
        for options in ([], ["--n-resamples", str(DRAWS), "--method", "sample"]):
            peak = common.peak_megabytes([*command, *options])
            print(f"  peak memory {' '.join(options) or 'by default'}: {peak:.0f} MB (target 250)")


def slow_peers(counts, is_target, sampled):
    """These are timed on a part of the job, and scaled."""
    pages, words = counts.shape
    some = counts[:, :: words // 500].toarray().astype(np.float32)
    samples = some[is_target], some[~is_target]

    def with_scipy():
        stats.permutation_test(
            samples,
            lambda x, y, axis: x.mean(axis) - y.mean(axis),
            n_resamples=200,
            batch=10,
            vectorized=True,
        )

    scipy = seconds(with_scipy, 1) * words / some.shape[1] * DRAWS / 200
    report(f"scipy.stats.permutation_test ({scipy:,.0f} s), against sampled", sampled, scipy)

    columns = [
        list(zip(counts.indices[start:end].tolist(), counts.data[start:end].tolist(), strict=True))
        for start, end in zip(counts.indptr, counts.indptr[1:], strict=False)
    ]
    labels = is_target.tolist()

    def shuffle():
        random.shuffle(labels)
        return [sum(count for page, count in column if labels[page]) for column in columns]

    python = seconds(shuffle, 3) * DRAWS
    report(f"pure Python shuffles ({python:,.0f} s), against sampled", sampled, python)

    a, b = counts[is_target].sum(0), counts[~is_target].sum(0)
    n1, n2 = 250 * int(is_target.sum()), 250 * int((~is_target).sum())

    def python_g2():
        def cells(x, y):
            return sum(
                o * math.log(o * (n1 + n2) / (x + y) / n) for o, n in ((x, n1), (y, n2)) if o
            )

        return [
            2 * (cells(x, y) + cells(n1 - x, n2 - y))
            for x, y in zip(a.tolist(), b.tolist(), strict=True)
        ]

    assert np.allclose(python_g2(), lp.g2(a, n1, b, n2), atol=1e-8)
    report("G², against pure Python", seconds(lambda: lp.g2(a, n1, b, n2)), seconds(python_g2))

    once_a_page = counts[:, np.flatnonzero(counts.max(0).toarray() == 1)]
    cells = list(
        zip(once_a_page.sum(0).tolist(), once_a_page[is_target].sum(0).tolist(), strict=True)
    )
    k = n1 // 250

    def python_tails():
        def ways(m, x):
            return math.comb(k, x) * math.comb(pages - k, m - x)

        return [sum(ways(m, x) for x in range(s, m + 1)) / math.comb(pages, m) for m, s in cells]

    def tails():
        return lp.compare_counts(
            once_a_page, is_target, sizes=250, alternative="greater", threads=1
        )

    assert np.allclose(sorted(python_tails()), tails().columns["p"], rtol=1e-8, atol=0)
    name = f"hypergeometric p of {len(cells):,} words, against pure Python"
    report(name, seconds(tails), seconds(python_tails))


if __name__ == "__main__":
    main()
