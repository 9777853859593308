"""The counts of corpora that are tallied as they are read, and so need not fit in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lexperm._base.workers import Workers
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.scan import Scan
from lexperm.corpora.sources import ROLES, check_comparable, check_has_tokens, on_empty
from lexperm.counting.counts import Counts, Numbers, Side
from lexperm.counting.histograms import Histograms, Tally
from lexperm.counting.matrix import Aligned, Lexicon
from lexperm.reading.batches import Batch, Reader
from lexperm.reading.files.file import File
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading
from lexperm.reading.tags import Tags
from lexperm.text.tokenizer import Tokenizer

LARGE_BYTES = 10**9
"""Above this much text, paths are streamed if the options allow it."""

CountShards = Callable[[Scan, int], Iterable["Counted"]]
"""Counts a corpus's shards in order, on pages of a size."""


class Streams(Counts):
    """The same words and pages as in memory, without the documents."""

    def __init__(
        self, sources: Sequence[Corpus | Scan], page_size: int, count_shards: CountShards
    ) -> None:
        check_comparable(*sources)
        lexicon, self._tallies = Lexicon(), []
        sides, as_read, notes = [], [], list[str]()
        for role, source in zip(ROLES, sources, strict=True):
            if isinstance(source, Corpus):
                aligned = Aligned([source], lexicon.words, [lexicon.number(source.vocabulary)])
                [tally] = Tally.of_corpora(aligned, page_size, threads=1)
                notes += source.notes
            else:
                tally, source, found = _sum(source, count_shards(source, page_size), lexicon)
                tally.close_seams(page_size)
                notes += found
            check_has_tokens(role, source.name, tally.n_tokens)
            self._tallies.append(tally)
            sides.append(Side(source.name, tally.n_tokens, tally.n_documents))
            as_read.append(source)
        # Only the reading shows whether a corpus was annotated.
        check_comparable(*as_read)
        for tally in self._tallies:
            tally.grow(len(lexicon.words))
        empty = on_empty(sum(tally.n_empty_documents for tally in self._tallies), "document")
        self.words, self.sides, self.tokenizer = lexicon.words, sides, as_read[0].tokenizer
        self.notes = [*dict.fromkeys(notes), *empty]
        self.tokens, self.ranges = Tally.totals(self._tallies)

    def histograms(self, page_size: int, numbers: Numbers) -> Histograms:
        return Histograms.of(self.sides, self._tallies, page_size, numbers)


def is_large(sources: Sequence[Corpus | Scan]) -> bool:
    return sum(source.size for source in sources if isinstance(source, Scan)) > LARGE_BYTES


def count_here(threads: int | None) -> CountShards:
    """Count a corpus as one shard, on this machine."""
    return lambda source, size: (shard.count(size) for shard in Shard.of(source, 1, threads))


def _sum(
    source: Scan, parts: Iterable[Counted], lexicon: Lexicon
) -> tuple[Tally, Scan, tuple[str, ...]]:
    """The shards' tally over the words of `lexicon`, the corpus as it proved, and the notes."""
    total, notes, tags, origins = Tally(), Notes(), Tags(), set()
    notes.merge(source.listing.notes)
    for part in parts:
        total.absorb(part.tally, lexicon.number(part.words), len(lexicon.words))
        notes.merge(part.notes)
        tags.merge(part.tags)
        if part.tally.n_documents:
            origins.add(part.tokenizer.origin)
    origin = origins.pop() if len(origins) == 1 else "both"
    said = notes.sentences() + tags.check(source.tokenizer.pos, source.name)
    return total, replace(source, tokenizer=replace(source.tokenizer, origin=origin)), said


@dataclass(frozen=True)
class Counted:
    """A shard, after reading."""

    words: list[str]
    tally: Tally
    tokenizer: Tokenizer
    notes: Notes
    tags: Tags


@dataclass(frozen=True)
class Shard:
    """Neighbouring files of a corpus: what one machine reads."""

    files: Sequence[File]
    reading: Reading
    tokenizer: Tokenizer
    threads: int | None

    @classmethod
    def of(cls, source: Scan, number: int, threads: int | None) -> list[Shard]:
        """At most so many shards of a corpus, in order."""
        runs = source.split(number)
        return [cls(files, source.reading, source.tokenizer, threads) for files in runs]

    def n_tokens(self) -> int:
        return sum(
            len(batch.tokens) for batch in self._batches(Reader(self.tokenizer, self.threads))
        )

    def count(self, page_size: int, tokens_before: int = 0) -> Counted:
        """Count the shard, on the pages of a corpus in which so many tokens precede it."""
        reader = Reader(self.tokenizer, self.threads)
        stretches = ((batch.tokens, batch.ends, batch.n_words) for batch in self._batches(reader))
        tally = Tally.of(stretches, page_size, tokens_before)
        return Counted(
            reader.vocabulary(), tally, reader.tokenizer(), reader.notes, reader.layers.tags
        )

    def _batches(self, reader: Reader) -> Iterator[Batch]:
        with Workers("Reading") as workers:
            for batch in reader.read_files(self.files, self.reading):
                yield batch
                workers.report(batch.done)
