"""How often each test and correction raises a false alarm on real text with no true difference.

The first folder is cut into pages. The second, which should hold many works, is dealt by document.
"""

import common
import numpy as np
from scipy import sparse

import lexperm as lp

CORRECTIONS = ["bonferroni", "holm", "holm-tarone", "bh", "by", "westfall-young"]
STATISTICS = ["mean_difference", "g2", "rank", "presence"]
PAGE_DEALS = 600
DOCUMENT_DEALS = 200


def main():
    corpora = [lp.Corpus.read(path) for path in common.folders(__doc__)]
    pages, is_target, _ = common.count_matrix(corpora, 250)
    corrections(pages, is_target)

    works, is_first, _ = common.count_matrix(corpora, min_count=0)
    pages, is_target, _ = common.count_matrix(corpora, 250, min_count=0)
    works, pages = works.tocsr()[~is_first], pages.tocsr()[~is_target]
    speeches = lp.Corpus.read(common.speech_folders())
    n = works.shape[0]
    scenarios = {
        f"works, {n // 2} against {n - n // 2}": lambda rng: (works, deal(rng, n // 2, n)),
        f"works, 8 against {n - 8}": lambda rng: (works, deal(rng, 8, n)),
        "pages dealt into 20 short and 80 long": lambda rng: joined(rng, pages, (20, 1), (80, 8)),
        "pages dealt into 8 long and 44 short": lambda rng: joined(rng, pages, (8, 5), (44, 1)),
        "speeches, one half cut to a fifth": lambda rng: cut_speeches(rng, speeches),
    }
    print(f"\nShare of p < 0.01, and deals in which a word passes Holm, in {DOCUMENT_DEALS} deals")
    print(f"| Documents | {' | '.join(STATISTICS)} |")
    for name, make in scenarios.items():
        print(f"| {name} | {' | '.join(by_document(make))} |", flush=True)


def deal(rng, targets, units):
    return rng.permutation(units) < targets


def corrections(pages, is_target):
    print(f"Deals in which any word is significant at 0.05, of {PAGE_DEALS:,}")
    for correction in CORRECTIONS:
        rng, alarms = np.random.default_rng(0), 0
        for seed in range(PAGE_DEALS):
            options = {"correction": correction, "n_resamples": 2047, "seed": seed}
            result = lp.compare_counts(pages, rng.permutation(is_target), sizes=250, **options)
            alarms += result.is_significant.any()
        print(f"| {correction} | {alarms / PAGE_DEALS:.1%} |", flush=True)


def by_document(make):
    rng, small, passes = np.random.default_rng(0), [], []
    for seed in range(DOCUMENT_DEALS):
        counts, labels = make(rng)
        results = [
            lp.compare_counts(counts, labels, statistic=name, seed=seed) for name in STATISTICS
        ]
        small.append([(result.columns["p"] < 0.01).mean() for result in results])
        passes.append([result.is_significant.any() for result in results])
    return [f"{a:.2%}, {b:.1%}" for a, b in zip(np.mean(small, 0), np.mean(passes, 0), strict=True)]


def joined(rng, pages, *groups):
    """All pages, dealt into groups of (documents, relative length); lengths vary by half."""
    weights = np.concatenate([length * rng.uniform(0.5, 1.5, number) for number, length in groups])
    ends = np.cumsum(weights) / weights.sum() * pages.shape[0]
    document = np.searchsorted(ends, rng.permutation(pages.shape[0]), side="right")
    merge = sparse.csr_array((np.ones(len(document), int), (document, np.arange(len(document)))))
    return merge @ pages, np.arange(len(weights)) < groups[0][0]


def cut_speeches(rng, speeches):
    """The fifth starts anywhere and wraps around: openings really differ from whole speeches."""
    lengths, labels = (
        np.diff(speeches.offsets),
        deal(rng, speeches.n_documents // 2, speeches.n_documents),
    )
    document = np.repeat(np.arange(len(lengths)), lengths)
    place = (np.arange(speeches.n_tokens) + rng.integers(lengths)[document]) % lengths[document]
    kept = place < np.where(labels, lengths // 5, lengths)[document]
    return sparse.csc_array(
        (np.ones(kept.sum(), int), (document[kept], speeches.tokens[kept]))
    ), labels


if __name__ == "__main__":
    main()
