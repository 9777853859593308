"""Counts pairs of neighbours or the collocates of a node, and ranks them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.analyses.collocations.options import PairOptions, RankBy
from lexperm.analyses.collocations.result import Collocations
from lexperm.corpora.corpus import Corpus, phrase_breaks
from lexperm.corpora.queries import Index, notes_on_misses, parse_query
from lexperm.corpora.sources import read_all
from lexperm.counting.aligned import Aligned
from lexperm.counting.matrix import LARGEST_COUNT
from lexperm.counting.phrases import Running
from lexperm.reading.files.listing import Source
from lexperm.reading.tags import Tags
from lexperm.stats.measures import Keyness
from lexperm.stats.pvalues import from_logarithm

Counts = NDArray[np.uint32]
_LEAST_EXPECTED = 5
"""Pearson's χ² applies where every cell expects this much, which gives Dunning's Table 4."""


def collocations(
    corpus: Corpus | Source,
    *,
    rank_by: RankBy = PairOptions.rank_by,
    min_count: int = PairOptions.min_count,
    cross_sentences: bool = False,
    cross_punctuation: bool = False,
    threads: int | None = None,
) -> Collocations:
    """Rank the pairs of neighbouring words by G², attracted pairs first.

    A pair's table counts the pairs that have its first word first and its second word second.

    Args:
        corpus: A corpus or a path.
        rank_by: The measure that orders the rows: "g2", "pmi", "log_dice" or "count".
        min_count: List only the pairs that occur this often. It changes no pair's table.
        cross_sentences: Let a pair run on into the next sentence, and across punctuation.
        cross_punctuation: Let a pair run on across a comma or another mark within a sentence.
        threads: By default, one for each core.

    >>> collocations(speeches).table["first", "second"].head(20).rows().count(("health", "care"))
    1
    """
    options = PairOptions(
        rank_by=rank_by,
        min_count=min_count,
        cross_sentences=cross_sentences,
        cross_punctuation=cross_punctuation,
        threads=threads,
    )
    aligned = Aligned.of(read_all([corpus], threads), threads)
    words = aligned.words
    text = Running.of(aligned, phrase_breaks(cross_sentences, cross_punctuation))
    with Workers("Counting pairs") as workers:
        first, second, count = _core.count_pairs(text, workers)
    total = int(count.sum())
    weights = count.astype(np.float64)
    as_first, as_second = (np.bincount(x, weights).astype(np.uint32) for x in (first, second))
    if options.min_count > 1:
        kept = np.flatnonzero(count >= options.min_count)
        first, second, count = first[kept], second[kept], count[kept]
    cells = ("count_first_only", "count_second_only")
    order, scores = _score([count, as_first[first], as_second[second]], total, cells, options)
    columns = {"first": words[first[order]], "second": words[second[order]], **scores}
    return Collocations(columns, options, (aligned.corpora[0],), total, aligned.corpora[0].notes)


def collocates(
    corpus: Corpus | Source,
    word: str,
    *,
    window: int | tuple[int, int] = 5,
    collocate_pos: Iterable[str] = (),
    rank_by: RankBy = PairOptions.rank_by,
    min_count: int = PairOptions.min_count,
    cross_sentences: bool = False,
    threads: int | None = None,
) -> Collocations:
    """Rank the words within `window` tokens of `word`, or within (left, right), by G².

    A collocate's table sets the tokens inside the windows against those outside. Each token
    counts once, however many windows hold it, and those that `word` matches never do.

    Args:
        corpus: A corpus or a path.
        word: The node: a word, a phrase, or a query such as "wom?n" or "_ADJ {woman}".
        window: The tokens on each side of it, or (left, right).
        collocate_pos: Count only tokens with these tags as collocates; `*` matches any ending.
        rank_by: The measure that orders the rows: "g2", "pmi", "log_dice" or "count".
        min_count: List only the words that stand near it this often.
        cross_sentences: Let a window run on into the next sentence.
        threads: By default, one for each core.

    >>> collocates(speeches, "united", window=(0, 1)).table["word"][0]
    'states'
    """
    options = PairOptions.of_node(
        word,
        window,
        collocate_pos,
        rank_by=rank_by,
        min_count=min_count,
        cross_sentences=cross_sentences,
        threads=threads,
    )
    aligned = Aligned.of(read_all([corpus], threads), threads)
    words = aligned.words
    corpus = aligned.corpora[0]
    if corpus.n_tokens >= LARGEST_COUNT:
        raise ValueError(f"collocates take fewer than {LARGEST_COUNT:,} tokens")
    index = Index(corpus, corpus.name or "the corpus", cross_sentences, options.threads)
    query = parse_query(word, [index])
    (nodes,), notes = index.find([query]), [*notes_on_misses(query, [index]), *query.notes]
    if not len(nodes.starts):
        raise ValueError(" ".join([f"{index.name} does not have the word {word!r}.", *notes]))
    assert options.window is not None
    is_near, is_node = index.windows(nodes, options.window)
    is_candidate = ~is_node
    if options.collocate_pos:
        is_candidate &= index.has_tag(options.collocate_pos)
        assert corpus.annotation
        notes += Tags(corpus.annotation.tags).check(options.collocate_pos, corpus.name)

    def tally(is_counted: NDArray[np.bool_]) -> Counts:
        counts = np.empty(len(words), np.uint32)
        counts[aligned.columns[0]] = np.bincount(corpus.tokens[is_counted], minlength=len(words))
        return counts

    near, frequencies = tally(is_near & is_candidate), tally(is_candidate)
    kept = np.flatnonzero(near >= max(options.min_count, 1))
    inside = np.full(len(kept), np.count_nonzero(is_near), np.uint32)
    tables = [near[kept], inside, frequencies[kept]]
    total = corpus.n_tokens - int(np.count_nonzero(is_node))
    cells = ("count_others_near", "count_elsewhere")
    order, scores = _score(tables, total, cells, options, len(nodes.starts))
    columns = {"word": words[kept[order]], **scores}
    return Collocations(columns, options, (corpus,), total, (*corpus.notes, *notes))


def _score(
    tables: list[Counts],
    total: int,
    cells: Sequence[str],
    options: PairOptions,
    of_node: int | None = None,
) -> tuple[Counts, dict[str, NDArray[Any]]]:
    """The rank order of counts with two margins each, and their columns in that order."""
    with Workers("Ranking", options.threads) as workers:
        order, g2, ln_p = _core.rank_tables(tables, total, workers)
    count, first, second = (column[order].astype(np.int64) for column in tables)
    first_only, second_only, not_second = first - count, second - count, total - second
    expected = first / total * second
    least_expected = np.minimum(first, total - first) * np.minimum(second, not_second)
    columns: dict[str, NDArray[Any]] = {
        "count": count,
        "g2": np.abs(g2),
        "attracted": g2 > 0,
        "expected": expected,
        cells[0]: first_only,
        cells[1]: second_only,
        "count_neither": not_second - first_only,
        "chi2": Keyness(count, second, first_only, np.maximum(not_second, 1)).chi2()
        * (not_second > 0),
        "chi2_applicable": least_expected >= _LEAST_EXPECTED * total,
        "p_fisher": from_logarithm(ln_p),
        "log10_p_fisher": ln_p / np.log(10),
        "pmi": np.log2(count / expected),
        "log_dice": 15 + np.log2(count / ((of_node or first) + second)),
    }
    if options.rank_by == "g2":
        return order, columns
    # Scores that are equal but for rounding stay in the order of G².
    again = np.argsort(-columns[options.rank_by].round(12), kind="stable")
    return order[again], {name: values[again] for name, values in columns.items()}
