"""How often each test raises a false alarm on real text with no true difference.

Passages of the State of the Union addresses are dealt to the two sides at random, and each is cut
to a contiguous excerpt of the length that the design asks for.
"""

import argparse
from dataclasses import dataclass

import common
import numpy as np
from scipy import sparse

import lexperm as lp

CORRECTIONS = ["bonferroni", "holm", "holm-tarone", "bh", "by", "westfall-young"]
STATISTICS = ["mean_difference", "g2", "rank", "presence"]
PASSAGE = 4000
ALPHA = 0.05


@dataclass(frozen=True)
class Plan:
    """Each pair is the target's and the reference's. A tuple of lengths is used in turn."""

    passages: tuple
    lengths: tuple
    documents: tuple = (1, 1)
    """Those cut from one passage, which are then a cluster."""
    strata: int = 1
    jitter: float = 0.3


WORDS = {
    "25 against 25, equally long": Plan((25, 25), (600, 600)),
    "25 against 25, lengths 40 and 1,200": Plan((25, 25), (40, 1200)),
    "10 against 100, lengths 100 and 300": Plan((10, 100), (100, 300)),
    "10 against 100, lengths 600 and 200": Plan((10, 100), (600, 200)),
    "4 against 200, lengths 8 and 240": Plan((4, 200), (8, 240)),
    "4 against 200, lengths 3,000 and 100": Plan((4, 200), (3000, 100)),
    "1 against 200, lengths 3,000 and 100": Plan((1, 200), (3000, 100)),
    "10 against 150, lengths 4% apart": Plan((10, 150), (192, 200), jitter=0),
    "100 against 100, lengths 4% apart": Plan((100, 100), (150, 156), jitter=0),
    "10 against 150, varied lengths 9% apart": Plan((10, 150), (183, 200)),
    "30 against 60, lengths that differ in spread": Plan((30, 60), ((20, 580), 300)),
    "4 strata, 16 against 48, lengths 1,200 and 120": Plan((16, 48), (1200, 120), strata=4),
    "24 pairs, lengths 100 and 1,000": Plan((24, 24), (100, 1000), strata=24),
    "40 clusters of 1 against 10 of 20": Plan((40, 10), (120, 120), (1, 20)),
    "15 clusters of 4 a side, lengths 40 and 400": Plan((15, 15), (40, 400), (4, 4)),
}
RICHNESS = {
    "25 against 25, lengths 100 and 1,800": Plan((25, 25), (100, 1800), jitter=0),
    "10 against 100, lengths 15 and 60": Plan((10, 100), (15, 60), jitter=0),
    "2 against 100, lengths 40 and 400": Plan((2, 100), (40, 400), jitter=0),
    "5 against 50, lengths 1,500 and 50": Plan((5, 50), (1500, 50), jitter=0),
    "4 strata, 8 against 40, lengths 100 and 600": Plan((8, 40), (100, 600), strata=4),
    "6 clusters of 1 against 12 of 20": Plan((6, 12), (100, 100), (1, 20), jitter=0),
}


def word_length(words):
    return len("".join(words)) / len(words)


MEASURES = ["ttr", "hapax", "yule_k", "mattr", "mtld", word_length]


def main():
    parts = {"words": words, "richness": richness, "confirmed": confirmed, "pages": pages}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--rows", type=int, nargs=2, default=(0, None), metavar=("FIRST", "END"))
    parser.add_argument("--folders", nargs=2, metavar=("TARGET", "REFERENCE"))
    given = parser.parse_args()
    folders = given.folders or common.speech_folders()
    texts = list(map(lp.Corpus.read, folders)) if given.part == "pages" else lp.Corpus.read(folders)
    parts[given.part](texts, given.deals, slice(*given.rows))


def deals(corpus, plan, number):
    """Each deal's documents as arrays of tokens, with their labels, strata and clusters."""
    texts = np.split(corpus.tokens, corpus.offsets[1:-1])
    passages = np.concatenate([text[: len(text) // PASSAGE * PASSAGE] for text in texts])
    passages, rng = passages.reshape(-1, PASSAGE), np.random.default_rng(0)
    for _ in range(number):
        # A stratum is a run of neighbouring passages, and so of one period and party.
        pools = [
            list(rng.permutation(run)) for run in np.array_split(range(len(passages)), plan.strata)
        ]
        rows = []
        for side, count in enumerate(plan.passages):
            for place in range(count):
                stratum, lengths = place % plan.strata, np.atleast_1d(plan.lengths[side])
                length = int(lengths[place % len(lengths)] * (1 + plan.jitter * rng.uniform(-1, 1)))
                passage, documents = pools[stratum].pop(), plan.documents[side]
                start = rng.integers(PASSAGE)
                # Wrapping around gives every token the same chance, in short excerpts and long.
                places = np.arange(start, start + length * documents)
                excerpts = passages[passage].take(places, mode="wrap").reshape(documents, -1)
                rows += [(excerpt, side == 0, stratum, passage) for excerpt in excerpts]
        excerpts, is_target, strata, clusters = zip(*rows, strict=True)
        groups = {"strata": strata} if plan.strata > 1 else {}
        groups |= {"cluster": clusters} if max(plan.documents) > 1 else {}
        yield excerpts, np.array(is_target), groups


def words(corpus, number, rows):
    print(f"Deals with any significant word, of {number}, and the interval's coverage")
    print(f"| Documents | {' | '.join(STATISTICS)} | Coverage |")
    for name, plan in list(WORDS.items())[rows]:
        alarms, covers = [], []
        for excerpts, is_target, groups in deals(corpus, plan, number):
            sizes, tokens = [len(excerpt) for excerpt in excerpts], np.concatenate(excerpts)
            entries = np.repeat(np.arange(len(sizes)), sizes), tokens
            counts = sparse.csc_array((np.ones(len(tokens), np.int32), entries))
            counts = counts[:, np.bincount(tokens) >= 2]
            options = {"is_target": is_target, "sizes": sizes, "threads": 1, **groups}
            is_sum = plan.documents[0] == plan.documents[1]
            alarms.append(
                [
                    has_alarm(counts, is_sum and statistic != "g2", statistic=statistic, **options)
                    for statistic in STATISTICS
                ]
            )
            columns = lp.compare_counts(
                counts, min_count=50, method="sample", n_resamples=1, **options
            ).columns
            covers += list((columns["log_ratio_low"] <= 0) & (columns["log_ratio_high"] >= 0))
        report(name, [*np.mean(alarms, 0), np.mean(covers)])


def has_alarm(counts, is_exact, **options):
    """Whether any word is significant by default. Sampling spares the words that cannot be."""
    if is_exact:
        return lp.compare_counts(counts, **options).is_significant.any()
    holms_bar = ALPHA / counts.shape[1]
    for draws, bar in [(199, 0.03), (4999, 0.002), ("auto", holms_bar)]:
        result = lp.compare_counts(
            counts, n_resamples=draws, correction="none", alpha=bar, **options
        )
        if not result.is_significant.any():
            return False
        counts = counts[:, result.columns["word"][result.is_significant].astype(int)]
    return True


def as_corpora(vocabulary, excerpts, is_target, groups):
    """The two sides as corpora, and the options that name their strata and clusters."""
    corpora = [
        lp.Corpus.from_tokens(
            [vocabulary[excerpts[row]].tolist() for row in rows],
            metadata={name: np.take(values, rows) for name, values in groups.items()} or None,
        )
        for rows in (np.flatnonzero(is_target), np.flatnonzero(~is_target))
    ]
    return corpora, {"threads": 1, **{name: name for name in groups}}


def richness(corpus, number, rows):
    print(f"Deals with p of at most {ALPHA} by document, of {number}")
    print(f"| Documents | {' | '.join(getattr(own, '__name__', own) for own in MEASURES)} |")
    vocabulary = np.array(corpus.vocabulary, dtype=object)
    for name, plan in list(RICHNESS.items())[rows]:
        alarms, page = [], int(min(plan.lengths) * (1 - plan.jitter))
        further = {
            "ttr": {"page_size": page},
            "hapax": {"page_size": page},
            "mattr": {"window": 10},
        }
        for deal in deals(corpus, plan, number):
            corpora, options = as_corpora(vocabulary, *deal)
            results = (
                lp.richness(
                    *corpora, measure=own, unit="document", **options, **further.get(own, {})
                )
                for own in MEASURES
            )
            alarms.append([result.pvalue <= ALPHA for result in results])
        report(name, np.mean(alarms, 0))


def confirmed(corpus, number, rows):
    print(f"Deals with any word that is significant by page, and with any confirmed, of {number}")
    vocabulary = np.array(corpus.vocabulary, dtype=object)
    for name, plan in [row for row in WORDS.items() if row[1].documents == (1, 1)][rows]:
        alarms = []
        for deal in deals(corpus, plan, number):
            corpora, options = as_corpora(vocabulary, *deal)
            result = lp.compare(*corpora, page_size=20, **options)
            alarms.append([result.is_significant.any(), bool(result.table["confirmed"].any())])
        report(name, np.mean(alarms, 0))


def pages(corpora, number, rows):
    counts, is_target, _ = common.count_matrix(corpora, 250)
    print(f"Deals of pages with any significant word, of {number}")
    for correction in CORRECTIONS[rows]:
        rng, options = np.random.default_rng(0), {"correction": correction, "n_resamples": 2047}
        results = (
            lp.compare_counts(counts, rng.permutation(is_target), sizes=250, seed=seed, **options)
            for seed in range(number)
        )
        report(correction, [np.mean([result.is_significant.any() for result in results])])


def report(name, shares):
    print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()
