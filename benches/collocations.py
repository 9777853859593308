"""All bigrams of two folders, from texts in memory to a table ranked by G², against NLTK."""

import re

import common
import numpy as np
from common import report, seconds
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

import lexperm as lp

WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


def with_nltk(texts):
    """NLTK gets a regular expression, which is far faster than its own tokenizer."""
    documents = (WORD.findall(text.lower().replace("’", "'")) for text in texts)
    finder = BigramCollocationFinder.from_documents(documents)
    return finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)


def with_lexperm(texts):
    corpus = lp.Corpus.from_texts(texts, threads=1)
    return lp.collocations(corpus, min_count=1, cross_sentences=True, threads=1).table


def check_agreement(texts):
    """On the same tokens, the counts are NLTK's, and so is G² given positional margins."""
    documents = [WORD.findall(text.lower()) for text in texts]
    table = lp.collocations(lp.Corpus.from_tokens(documents), min_count=1).table
    counts = BigramCollocationFinder.from_documents(documents).ngram_fd
    assert {(a, b): n for a, b, n in table.select("first", "second", "count").rows()} == counts
    firsts, seconds = {}, {}
    for (a, b), count in counts.items():
        firsts[a], seconds[b] = firsts.get(a, 0) + count, seconds.get(b, 0) + count
    total, sample = counts.N(), table.gather_every(20)
    theirs = [
        BigramAssocMeasures.likelihood_ratio(count, (firsts[a], seconds[b]), total)
        for a, b, count in sample.select("first", "second", "count").rows()
    ]
    np.testing.assert_allclose(sample["g2"], theirs, rtol=1e-9, atol=1e-7)


def main():
    paths = [path for folder in common.folders(__doc__) for path in sorted(folder.glob("*.txt"))]
    texts = [path.read_text(encoding="utf-8") for path in paths]
    common.describe_machine()
    check_agreement(texts)
    print(f"{len(with_lexperm(texts)):,} distinct bigrams in {len(texts):,} texts")
    nltk = seconds(lambda: with_nltk(texts), 2)
    report("NLTK, G² only", nltk)
    report("lexperm, every column", seconds(lambda: with_lexperm(texts)), nltk, 15)


if __name__ == "__main__":
    main()
