"""`distance` and `productivity` against NumPy, on the same stretches and as many shuffles."""

import common
import numpy as np
from common import DRAWS, report, seconds
from scipy import sparse
from scipy.special import comb, rel_entr

import lexperm as lp

BATCH = 256
BASELINE_DRAWS = 20 * BATCH
WORDS_AT_ONCE = 256


def stretch_counts(corpora, stretch, is_wanted=lambda word: True):
    """Documents by words, and which documents are the target's."""
    index, rows, labels = {}, [], []
    for is_target, corpus in zip((True, False), corpora, strict=True):
        numbers = np.array([index.setdefault(word, len(index)) for word in corpus.vocabulary])
        for start in corpus.offsets[:-1][np.diff(corpus.offsets) >= stretch]:
            rows.append(numbers[corpus.tokens[start : start + stretch]])
            labels.append(is_target)
    units = np.repeat(np.arange(len(rows)), stretch)
    counts = sparse.csc_array((np.ones(len(units), np.int32), (units, np.concatenate(rows))))
    wanted = [n for word, n in index.items() if n < counts.shape[1] and is_wanted(word)]
    counts = counts[:, wanted].toarray()
    return counts[:, counts.any(0)], np.array(labels)


def with_numpy(scores, is_target, term, draws):
    """The observed sum of `term(total, sum)` over the words, and the sum under shuffles.

    The words of single documents are merged, and the rest is a float32 product and a table
    look-up, in pieces that fit the cache.
    """
    is_lone = (scores > 0).sum(0) == 1
    lone, scores = scores[:, is_lone].sum(1).astype(np.float32), scores[:, ~is_lone]
    totals, kind_of = np.unique(scores.sum(0), return_inverse=True)
    table = np.concatenate([term(total, np.arange(total + 1)) for total in totals])
    starts = (np.cumsum(totals + 1) - totals - 1)[kind_of, None]
    by_word, rng = np.ascontiguousarray(scores.T, np.float32), np.random.default_rng(0)
    outside, inside = term(1, np.arange(2))

    def measure(labels):
        values = (lone @ labels).astype(float) * (inside - outside) + float(lone.sum()) * outside
        for first in range(0, len(by_word), WORDS_AT_ONCE):
            places = (by_word[first : first + WORDS_AT_ONCE] @ labels).astype(np.intp)
            places += starts[first : first + WORDS_AT_ONCE]
            values += table.take(places, mode="wrap").sum(0)
        return values

    labels = is_target.astype(np.float32)
    tiled = np.tile(labels, (BATCH, 1))
    shuffled = [measure(rng.permuted(tiled, axis=1).T) for _ in range(draws // BATCH)]
    return measure(labels[:, None]).item(), np.concatenate(shuffled)


def compare(name, run, baseline, rounds):
    """The baseline is timed on fewer shuffles and scaled, without its counting.

    Our shuffles are timed apart from the counting by running so many further `rounds` of them.
    """
    few, more = (seconds(lambda n=n: baseline(n), 3) for n in (BATCH, BATCH + BASELINE_DRAWS))
    scaled = few + (more - few) * DRAWS / BASELINE_DRAWS
    once, longer = (seconds(lambda n=n: run(n_resamples=n * DRAWS)) for n in (1, 1 + rounds))
    report(f"{name}: NumPy, {DRAWS:,} shuffles", scaled)
    report(f"{name}: lexperm, the shuffles alone", (longer - once) / rounds, scaled - few, 20)
    report(f"{name}: lexperm, from tokens to the table", once, scaled)


def time_distance(corpora):
    def run(**options):
        return lp.distance(*corpora, method="sample", threads=1, **options)

    result = run()
    counts, is_target = stretch_counts(corpora, result.stretch)

    def term(total, sums):
        p, q = sums / counts_in[0], (total - sums) / counts_in[1]
        return (rel_entr(p, (p + q) / 2) + rel_entr(q, (p + q) / 2)) / np.log(4)

    counts_in = counts[is_target].sum(), counts[~is_target].sum()
    observed, shuffled = map(np.sqrt, with_numpy(counts, is_target, term, BASELINE_DRAWS))
    assert np.isclose(observed, result.columns["distance"][0], rtol=1e-10)
    error = shuffled.std() / np.sqrt(len(shuffled))
    assert abs(shuffled.mean() - result.columns["expected"][0]) < 5 * error
    compare("distance", run, lambda draws: with_numpy(counts, is_target, term, draws), 1)


def time_productivity(corpora):
    def run(**options):
        options |= {"alternative": "greater", "method": "sample", "threads": 1}
        return lp.productivity(*corpora, "*ness", **options)

    result = run().columns
    counts, is_target = stretch_counts(corpora, run().stretch, lambda word: word.endswith("ness"))
    held, sides = (counts > 0).astype(int), (is_target.sum(), (~is_target).sum())

    def term(total, sums):
        size = min(sides)
        target, reference = (
            comb(units - own, size) / comb(units, size)
            for units, own in zip(sides, (sums, total - sums), strict=True)
        )
        return reference - target

    observed, shuffled = with_numpy(held, is_target, term, BASELINE_DRAWS)
    assert np.isclose(observed, result["types_target"][0] - result["types_reference"][0])
    p = result["p"][0]
    assert abs((shuffled >= observed).mean() - p) < 5 * np.sqrt(p / len(shuffled)) + 1e-3
    compare("productivity", run, lambda draws: with_numpy(held, is_target, term, draws), 20)


def main():
    folders = common.folders(__doc__)
    corpora = [lp.Corpus.read(path) for path in folders]
    common.describe_machine()
    time_distance(corpora)
    time_productivity(corpora)
    report("distance, from files", seconds(lambda: lp.distance(*folders, threads=1)))
    whole = seconds(lambda: lp.productivity(*folders, "*ness", threads=1))
    report("productivity, from files", whole)


if __name__ == "__main__":
    main()
