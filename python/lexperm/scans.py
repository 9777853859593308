"""Corpora that are counted as they are read, in memory that grows only with the vocabulary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Unpack

import numpy as np
from numpy.typing import NDArray

from lexperm.corpus import Corpus, ReadOptions, split_options
from lexperm.readers.batches import Reader
from lexperm.readers.files import COMPRESSIONS, File
from lexperm.readers.listing import Listing, Source, list_files
from lexperm.readers.notes import Notes
from lexperm.readers.options import Reading
from lexperm.tally import Tally
from lexperm.tokenizer import Tokenizer
from lexperm.workers import Workers

if TYPE_CHECKING:
    from lexperm.readers.batches import Batch

CHUNK_TOKENS = 1 << 22
"""Counting a chunk also passes over the vocabulary, so chunks are far longer than batches."""
_TEXT_PER_PACKED_BYTE = 3


@dataclass(frozen=True)
class Scan:
    """The files of a corpus and how to read them. Make one with `scan`."""

    listing: Listing
    reading: Reading
    tokenizer: Tokenizer

    @property
    def name(self) -> str:
        return self.listing.name

    @property
    def size(self) -> int:
        """About how many bytes the files hold once unpacked."""
        return sum(map(_size, self.listing.files))

    def read(self) -> Corpus:
        """The whole corpus, in memory."""
        return Corpus.from_listing(self.listing, self.reading, self.tokenizer)

    def shards(self, number: int) -> list[Shard]:
        """At most so many runs of neighbouring files, of about equal size."""
        files = self.listing.files
        sizes = np.array([_size(file) + 1 for file in files])
        shard_of = (np.cumsum(sizes) - sizes) * number // sizes.sum()
        bounds = [0, *(np.flatnonzero(np.diff(shard_of)) + 1), len(files)]
        return [Shard(files[a:b], self.reading, self.tokenizer) for a, b in pairwise(bounds)]

    def __repr__(self) -> str:
        return f"<Scan {self.name}: {len(self.listing.files):,} files>"


def scan(source: Source, **options: Unpack[ReadOptions]) -> Scan:
    """Name a corpus for `compare` to stream, however large. The options are `Corpus.read`'s.

    Nothing is read yet. `compare` does this by itself for paths with over a gigabyte of text.

        compare(scan("blogs/", lemmatize="en"), scan("reference/*.txt.gz", lemmatize="en"))
    """
    reading, tokenizer = split_options(options)
    return Scan(list_files(source, reading), reading, tokenizer)


@dataclass(frozen=True)
class Counted:
    """A shard or a whole corpus, after reading."""

    words: Sequence[str]
    tally: Tally
    tokenizer: Tokenizer
    notes: Notes

    @classmethod
    def of(cls, corpus: Corpus, page_size: int) -> Counted:
        """The counts of a corpus that is already in memory."""
        tally = Tally(page_size)
        for start in range(0, corpus.n_tokens + 1, CHUNK_TOKENS):
            ends = corpus.offsets[1:] - start
            ends = ends[(ends >= 0) & (ends < CHUNK_TOKENS)]
            tally.add(corpus.tokens[start : start + CHUNK_TOKENS], ends, len(corpus.vocabulary))
        return cls(corpus.vocabulary, tally, corpus.tokenizer, Notes())


@dataclass(frozen=True)
class Shard:
    """Neighbouring files of a corpus: what one machine reads."""

    files: Sequence[File]
    reading: Reading
    tokenizer: Tokenizer

    def n_tokens(self) -> int:
        return sum(len(batch.tokens) for batch in self._batches(Reader(self.tokenizer)))

    def count(self, page_size: int, tokens_before: int = 0) -> Counted:
        """Count the shard, on the pages of a corpus in which so many tokens precede it."""
        reader, tally = Reader(self.tokenizer), Tally(page_size, tokens_before)
        for chunk in _chunks(self._batches(reader)):
            tally.add(*chunk)
        return Counted(reader.vocabulary(), tally, reader.tokenizer(), reader.notes)

    def _batches(self, reader: Reader) -> Iterator[Batch]:
        with Workers("Reading") as workers:
            for batch in reader.read_files(self.files, self.reading):
                yield batch
                workers.report(batch.done)


def _chunks(
    batches: Iterator[Batch],
) -> Iterator[tuple[NDArray[np.uint32], NDArray[np.int64], int]]:
    """Batches joined into (tokens, documents' ends, size of the vocabulary)."""
    while True:
        tokens, ends, length, n_words = [], [], 0, 0
        for batch in batches:
            tokens.append(batch.tokens)
            ends.append(batch.ends + length)
            length, n_words = length + len(batch.tokens), batch.n_words
            if length >= max(CHUNK_TOKENS, 2 * n_words):
                break
        if not tokens:
            return
        yield np.concatenate(tokens), np.concatenate(ends), n_words


def _size(file: File) -> int:
    is_packed = file.name.rpartition(".")[2].lower() in COMPRESSIONS
    return file.size * (_TEXT_PER_PACKED_BYTE if is_packed else 1)
