"""The exact page test of corpora that need not fit in memory."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lexperm import _core, cluster, corrections, engine, notes, tabulation
from lexperm.comparison import Comparison, Side
from lexperm.corpus import Corpus, check_comparable
from lexperm.design import Design
from lexperm.matrix import Margins, number_words
from lexperm.options import Options
from lexperm.pvalues import PValues
from lexperm.readers.notes import Notes
from lexperm.scans import Counted, Scan
from lexperm.sources import check_has_tokens
from lexperm.tally import Tally
from lexperm.tokenizer import Tokenizer
from lexperm.trial import Chosen, Tested
from lexperm.units import ROLES, check_has_page
from lexperm.workers import Workers

if TYPE_CHECKING:
    from distributed import Client

LARGE_BYTES = 10**9
"""Above this much text, paths are streamed if the options allow it."""


def obstacle(options: Options) -> str | None:
    """An option that needs more of a corpus than its words' histograms."""
    allowed: dict[str, Sequence[object]] = {
        "unit": ["page"],
        "ngram": [1],
        "strata": [None],
        "cluster": [None],
        "statistic": ["mean_difference", "g2"],
        "method": ["auto", "exact", "asymptotic"],
        "correction": [name for name in corrections.NAMES if name != "westfall-young"],
    }
    for name, values in allowed.items():
        if getattr(options, name) not in values:
            return f"{name}={getattr(options, name)!r}"
    return "the measure 'dp'" if "dp" in tabulation.wanted_measures(options) else None


def is_worth_streaming(sources: Sequence[Corpus | Scan], options: Options) -> bool:
    size = sum(source.size for source in sources if isinstance(source, Scan))
    return size > LARGE_BYTES and obstacle(options) is None


def compare_streams(
    sources: Sequence[Corpus | Scan], options: Options, client: Client | None
) -> Comparison:
    """`compare`, with the same words, counts and p-values as in memory."""
    if reason := obstacle(options):
        raise ValueError(f"{reason} needs the corpora in memory, so they cannot be streamed")
    check_comparable(*sources)
    index: dict[str, int] = {}
    tallies, sides, tokenizers, remarks = [], [], [], []
    for role, source in zip(ROLES, sources, strict=True):
        tally, tokenizer, on_reading = _count(source, options.page_size, index, client)
        check_has_tokens(role, source.name, tally.n_tokens)
        pages = None if options.method == "asymptotic" else tally.n_tokens // options.page_size
        if pages is not None:
            check_has_page(role, tally.n_tokens, pages, options)
        tallies.append(tally)
        sides.append(Side(source.name, tally.n_tokens, tally.n_documents, pages))
        tokenizers.append(replace(source, tokenizer=tokenizer))
        remarks += on_reading
    # Only the reading shows whether a corpus was annotated.
    check_comparable(*tokenizers)

    words = list(index)
    del index
    columns = (getattr(tally, name) for name in ("counts", "ranges") for tally in tallies)
    margins = Margins(*(np.pad(column, (0, len(words) - len(column))) for column in columns))
    chosen = Chosen.alphabetical(words, margins, [side.tokens for side in sides], options)
    is_asymptotic = options.method == "asymptotic"
    tested = chosen.test_asymptotically() if is_asymptotic else _test(chosen, tallies, len(words))
    further = chosen.ranges(margins) | tabulation.by_document(None, len(chosen.words), options)
    del tallies[:], margins, words

    remarks = [
        *dict.fromkeys(remarks),
        *tested.notes,
        "The corpora were streamed and no document was kept, so p_documents is left empty, "
        "with its direction and floor.",
    ]
    table = chosen.tabulate(tested, further)
    return Comparison(
        table,
        options,
        sides[0],
        sides[1],
        "page",
        tuple(remarks),
        tokenizer=tokenizers[0].tokenizer,
    )


def _count(
    source: Corpus | Scan, page_size: int, index: dict[str, int], client: Client | None
) -> tuple[Tally, Tokenizer, list[str]]:
    """A corpus's tally over the words of `index`, its tokenizer as it proved, and notes."""
    total, found = Tally(page_size), Notes()
    parts: Iterable[Counted]
    if isinstance(source, Corpus):
        parts = [Counted.of(source, page_size)]
    else:
        found.merge(source.listing.notes)
        parts = (
            cluster.count(client, source, page_size)
            if client
            else (own.count(page_size) for own in source.shards(1))
        )
    origins = set()
    for part in parts:
        total.absorb(part.tally, number_words(part.words, index), len(index))
        found.merge(part.notes)
        origins |= {part.tokenizer.origin} if part.tally.n_documents else set()
    tokenizer = replace(source.tokenizer, origin=origins.pop() if len(origins) == 1 else "both")
    earlier = source.notes if isinstance(source, Corpus) else ()
    return (
        total,
        tokenizer,
        [*earlier, *found.sentences(), *notes.on_empty(total.n_empty_documents, "document")],
    )


def _test(chosen: Chosen, tallies: Sequence[Tally], n_words: int) -> Tested:
    options, rows = chosen.options, len(chosen.columns)
    row_of = np.full(n_words, -1)
    row_of[chosen.columns] = np.arange(rows)
    target, reference = (tally.histograms().renumbered(row_of) for tally in tallies)
    pages = [tally.n_tokens // options.page_size for tally in tallies]
    sums = target.sums(rows)
    with Workers("Testing", options.threads) as workers:
        histograms, observed = (target + reference).as_matrix(rows), (sums, options.alternative)
        ln_p = _core.exact_of_histograms(histograms, observed, pages, engine.EXACT_BUDGET, workers)
    if (left := np.flatnonzero(np.isnan(ln_p))).size:
        raise ValueError(
            f"an exact p is out of reach for {chosen.words[left[0]]!r}, and streamed corpora "
            "cannot be sampled; choose a smaller page_size, or read the corpora into memory"
        )
    sides = np.sign(sums / pages[0] - reference.sums(rows) / pages[1]).astype(np.int8)
    limit = notes.on_design_limit(
        Design.of(np.arange(sum(pages)) < pages[0]), options, "page", rows
    )
    return Tested(
        PValues(sides, ln_p), corrections.adjust(ln_p, options.correction), [limit] if limit else []
    )
