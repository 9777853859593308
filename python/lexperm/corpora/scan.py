"""Corpora that are counted as they are read, in memory that grows only with the vocabulary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Unpack

import numpy as np

from lexperm._base.wording import plural, printable
from lexperm._base.workers import Workers
from lexperm.corpora.corpus import Corpus, ReadOptions, split_options
from lexperm.counting.histograms import Tally
from lexperm.reading.batches import Reader
from lexperm.reading.files.file import COMPRESSIONS, File
from lexperm.reading.files.listing import Listing, Source, list_files
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading
from lexperm.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from lexperm.reading.batches import Batch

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

    def read(self, threads: int | None = None) -> Corpus:
        """The whole corpus, in memory."""
        return Corpus.from_listing(self.listing, self.reading, self.tokenizer, None, threads)

    def shards(self, number: int, threads: int | None) -> list[Shard]:
        """At most so many runs of neighbouring files, of about equal size."""
        files = self.listing.files
        sizes = np.array([_size(file) + 1 for file in files])
        shard_of = (np.cumsum(sizes) - sizes) * number // sizes.sum()
        bounds = [0, *(np.flatnonzero(np.diff(shard_of)) + 1), len(files)]
        return [
            Shard(files[a:b], self.reading, self.tokenizer, threads) for a, b in pairwise(bounds)
        ]

    def __repr__(self) -> str:
        return f"<Scan {printable(self.name)}: {plural(len(self.listing.files), 'file')}>"


def scan(source: Source, **options: Unpack[ReadOptions]) -> Scan:
    """Name a corpus for `compare` to stream, however large. The options are `Corpus.read`'s.

    Nothing is read yet. `compare` does this by itself for paths with over a gigabyte of text.

        compare(scan("blogs/", lemmatize="en"), scan("reference/*.txt.gz", lemmatize="en"))
    """
    reading, tokenizer = split_options(options)
    return Scan(list_files(source, reading), reading, tokenizer)


@dataclass(frozen=True)
class Counted:
    """A shard, after reading."""

    words: list[str]
    tally: Tally
    tokenizer: Tokenizer
    notes: Notes


@dataclass(frozen=True)
class Shard:
    """Neighbouring files of a corpus: what one machine reads."""

    files: Sequence[File]
    reading: Reading
    tokenizer: Tokenizer
    threads: int | None

    def n_tokens(self) -> int:
        return sum(
            len(batch.tokens) for batch in self._batches(Reader(self.tokenizer, self.threads))
        )

    def count(self, page_size: int, tokens_before: int = 0) -> Counted:
        """Count the shard, on the pages of a corpus in which so many tokens precede it."""
        reader = Reader(self.tokenizer, self.threads)
        stretches = ((own.tokens, own.ends, own.n_words) for own in self._batches(reader))
        tally = Tally.of(stretches, page_size, tokens_before)
        return Counted(reader.vocabulary(), tally, reader.tokenizer(), reader.notes)

    def _batches(self, reader: Reader) -> Iterator[Batch]:
        with Workers("Reading") as workers:
            for batch in reader.read_files(self.files, self.reading):
                yield batch
                workers.report(batch.done)


def _size(file: File) -> int:
    is_packed = file.name.rpartition(".")[2].lower() in COMPRESSIONS
    return file.size * (_TEXT_PER_PACKED_BYTE if is_packed else 1)
