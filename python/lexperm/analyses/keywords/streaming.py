"""The exact page test of corpora that need not fit in memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lexperm.analyses.keywords.comparison import Comparison, Side
from lexperm.analyses.pipeline import Chosen, beyond_histograms
from lexperm.corpora.corpus import Corpus, check_comparable
from lexperm.corpora.scan import Scan
from lexperm.corpora.sources import check_has_tokens
from lexperm.counting import histograms as tally
from lexperm.counting.histograms import Tally
from lexperm.counting.matrix import Lexicon
from lexperm.counting.units import ROLES, check_has_page
from lexperm.reading.notes import Notes
from lexperm.results import notes, tabulation
from lexperm.stats import dask as cluster
from lexperm.stats.options import Options
from lexperm.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from distributed import Client

LARGE_BYTES = 10**9
"""Above this much text, paths are streamed if the options allow it."""


def obstacle(options: Options) -> str | None:
    """An option that needs the corpora in memory."""
    if options.ngram > 1:
        return f"ngram={options.ngram}"
    if "dp" in tabulation.wanted_measures(options):
        return "the measure 'dp'"
    return beyond_histograms(options)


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
    lexicon = Lexicon()
    is_asymptotic = options.method == "asymptotic"
    remarks: list[str] = []
    tallies, sides, as_read = [], [], []
    for role, source in zip(ROLES, sources, strict=True):
        own, tokenizer, on_reading = _count(source, options, lexicon, client)
        check_has_tokens(role, source.name, own.n_tokens)
        pages = None if is_asymptotic else own.n_pages(options.page_size)
        if pages is not None:
            check_has_page(role, own.n_tokens, pages, options)
        tallies.append(own)
        sides.append(Side(source.name, own.n_tokens, own.n_documents, pages))
        as_read.append(replace(source, tokenizer=tokenizer))
        remarks += on_reading
    # Only the reading shows whether a corpus was annotated.
    check_comparable(*as_read)
    remarks += notes.on_empty(sum(own.n_empty_documents for own in tallies), "document")

    words = lexicon.words
    del lexicon
    for own in tallies:
        own.grow(len(words))
    margins = tally.margins(*tallies)
    chosen = Chosen.alphabetical(words, margins, [side.tokens for side in sides], options)
    tested = chosen.test_asymptotically() if is_asymptotic else chosen.test_histograms(*tallies)
    if tested is None:
        raise ValueError(
            "an exact p is out of reach for some words, and streamed corpora cannot be sampled; "
            "choose a smaller page_size, or read the corpora into memory"
        )
    further = chosen.ranges(margins) | tabulation.by_document(None, len(chosen.words), options)
    del tallies[:], margins, words

    remarks = [
        *dict.fromkeys(remarks),
        *notes.on_options(options),
        *tested.notes,
        "The corpora were streamed and no document was kept, so p_documents is left empty, "
        "with its direction and floor.",
    ]
    table = chosen.tabulate(tested, further)
    tokenizer = as_read[0].tokenizer
    return Comparison(
        table, options, sides[0], sides[1], "page", tuple(remarks), tokenizer=tokenizer
    )


def _count(
    source: Corpus | Scan, options: Options, lexicon: Lexicon, client: Client | None
) -> tuple[Tally, Tokenizer, Sequence[str]]:
    """A corpus's tally over the words of `lexicon`, its tokenizer as it proved, and notes."""
    page_size = options.page_size
    if isinstance(source, Corpus):
        total, numbers = Tally(), lexicon.number(source.vocabulary)
        total.absorb(Tally.of_corpus(source, page_size), numbers, len(lexicon.words))
        return total, source.tokenizer, source.notes
    parts = (
        cluster.count(client, source, page_size)
        if client
        else (shard.count(page_size) for shard in source.shards(1, options.threads))
    )
    total, found, origins = Tally(), Notes(), set()
    found.merge(source.listing.notes)
    for part in parts:
        total.absorb(part.tally, lexicon.number(part.words), len(lexicon.words))
        found.merge(part.notes)
        if part.tally.n_documents:
            origins.add(part.tokenizer.origin)
    total.close_seams(page_size)
    origin = origins.pop() if len(origins) == 1 else "both"
    return total, replace(source.tokenizer, origin=origin), found.sentences()
