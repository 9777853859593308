"""Chooses between reading corpora into memory and streaming them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lexperm.corpora.corpus import Corpus
from lexperm.corpora.scan import Scan, scan
from lexperm.corpora.sources import check_comparable, check_has_texts, read_all
from lexperm.stats import dask, rules

if TYPE_CHECKING:
    from distributed import Client

    from lexperm.reading.files.listing import Source
    from lexperm.stats.options import Options

LARGE_BYTES = 250 * 10**6
"""Above this much text, paths are streamed if the options allow it."""


def is_worth_streaming(sources: Sequence[Corpus | Scan], options: Options) -> bool:
    size = sum(source.size for source in sources if isinstance(source, Scan))
    return size > LARGE_BYTES and rules.beyond_streams(options) is None


def read_or_stream(
    given: Sequence[Corpus | Scan | Source], options: Options, client: Client | None
) -> list[Corpus]:
    """Comparable corpora. A path is read with the tokenizer of the first source that has one."""
    check_has_texts(given)
    like = next((source.tokenizer for source in given if isinstance(source, Corpus | Scan)), None)
    sources = [
        source if isinstance(source, Corpus | Scan) else scan(source, tokenizer=like)
        for source in given
    ]
    is_asked = any(
        isinstance(source, Scan) or (isinstance(source, Corpus) and source.is_streamed)
        for source in given
    )
    if is_asked or is_worth_streaming(sources, options):
        rules.check_for_streams(options)
        if all(isinstance(source, Scan) for source in sources):
            check_comparable(*sources)
        sources = [
            stream(source, options.threads, client) if isinstance(source, Scan) else source
            for source in sources
        ]
    return read_all(sources, options.threads)


def stream(source: Scan, threads: int | None, client: Client | None) -> Corpus:
    """A streamed corpus, which the workers of a cluster read if there is one."""
    return source.stream(threads) if client is None else source.join(dask.read(client, source))
