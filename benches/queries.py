"""5,000 queries counted in each document of two folders, against the time that reading takes.

The target is for the large job. On a small corpus, parsing the queries costs more than reading.
"""

import re
from collections import Counter

import common
import numpy as np
from common import report, seconds

import lexperm as lp
from lexperm.corpora.corpus import REMOVED
from lexperm.corpora.queries import Index, parse_query

#: A kind of query, a regular expression that finds the same in words between spaces, and how many.
KINDS = [
    ("{0}", "{0}", 1500),
    ("{0:.5}*", r"{0:.5}\S*", 1500),
    ("*{2}", r"\S*{2}", 800),
    ("{0}|{1}", "{0}|{1}", 400),
    ("{0} {1}", "{0} {1}", 300),
    ("{0} * {1}", r"{0} \S+ {1}", 300),
    ("/.+{2}s?/", r"\S+{2}s?", 200),
]


def make_queries(corpus):
    """Distinct queries, made of words whose ranks are drawn by Zipf's law, as a text's are."""
    words = [word for word in corpus.frequencies()["word"] if word.isalpha()]
    rng, queries = np.random.default_rng(0), {}
    for query, expression, number in KINDS:
        goal = len(queries) + number
        while len(queries) < goal:
            first, second = (words[rank] for rank in common.zipf_ranks(rng, 2, len(words)))
            parts = first, second, first[-5:]
            queries.setdefault(query.format(*parts), expression.format(*parts))
    return queries


def count(corpus, texts, threads):
    index = Index(corpus, "corpus", cross_sentences=True, threads=threads)
    spans = np.column_stack([corpus.offsets[:-1], corpus.offsets[1:], range(corpus.n_documents)])
    return index.count([parse_query(text, [index]) for text in texts], spans)


def check_agreement(corpus, queries):
    """In the first document, every tenth query counts what its regular expression does."""
    bounds, units, counts = count(corpus, queries, None)
    end = corpus.offsets[1]
    text = "".join(
        (" \n " if gap & REMOVED else " ") + corpus.vocabulary[token]
        for token, gap in zip(corpus.tokens[:end], corpus.gaps[:end], strict=True)
    )
    for number, expression in list(enumerate(queries.values()))[::10]:
        own = slice(bounds[number], bounds[number + 1])
        ours = Counter(dict(zip(units[own], counts[own], strict=True)))[0]
        assert ours == len(re.findall(f" (?:{expression})(?!\\S)", text)), expression
    return int(counts.sum())


def main():
    folders = common.folders(__doc__)
    common.describe_machine()
    corpus = lp.Corpus.read(folders)
    queries = make_queries(corpus)
    matches = check_agreement(corpus, queries)
    print(f"{len(queries):,} queries match {matches:,} times in {corpus.n_tokens:,} tokens")
    for threads, name in [(1, "one thread"), (None, "all threads")]:
        reading = seconds(lambda n=threads: lp.Corpus.read(folders, threads=n), 1)
        report(f"Reading, {name}", reading)
        counting = seconds(lambda n=threads: count(corpus, queries, n), 1)
        report(f"Parsing, resolving and counting, {name}", counting, reading, 1)


if __name__ == "__main__":
    main()
