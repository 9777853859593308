"""Chooses between reading corpora into memory and streaming them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lexperm.corpora.corpus import Corpus
from lexperm.corpora.scan import Scan
from lexperm.corpora.sources import check_comparable, named_all, read_all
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
    """Comparable corpora, which are streamed if one of them asks for that, or they are large."""
    sources = named_all(given, options.threads)
    is_asked = any(
        isinstance(source, Scan) or (isinstance(source, Corpus) and source.is_streamed)
        for source in given
    )
    if not (is_asked or is_worth_streaming(sources, options)):
        return read_all(sources, options.threads)
    rules.check_for_streams(options)
    if all(isinstance(source, Scan) for source in sources):
        check_comparable(*sources)
    if client is not None:
        sources = [on_cluster(own, client) if isinstance(own, Scan) else own for own in sources]
    return read_all(sources, options.threads, Scan.stream)


def on_cluster(source: Scan, client: Client) -> Corpus:
    """A streamed corpus, which the workers of a cluster read."""
    return source.join(dask.read(client, source))
