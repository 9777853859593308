"""Reads a corpus in parts, which other machines may take, and joins them as one reader would."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from lexperm import _core
from lexperm.reading.batches import Batch, Reader
from lexperm.reading.files.file import File
from lexperm.reading.notes import Notes
from lexperm.reading.options import Reading
from lexperm.reading.tags import Tags
from lexperm.text.tokenizer import Origin, Tokenizer


@dataclass(frozen=True)
class Shard:
    """Neighbouring files of a corpus, as one machine has read them."""

    batches: list[Batch]
    words: list[str]
    origin: Origin
    notes: Notes
    tags: Tags

    @classmethod
    def read(cls, files: Sequence[File], reading: Reading, tokenizer: Tokenizer) -> Shard:
        reader = Reader(tokenizer, threads=1)
        batches = [
            replace(one, analyses=np.empty(0, np.uint32))
            for one in reader.read_files(files, reading)
        ]
        origin = reader.tokenizer().origin
        return cls(batches, reader.vocabulary(), origin, reader.notes, reader.layers.tags)


class ShardReader(Reader):
    """Gives the batches of shards in turn, over one vocabulary. It keeps no annotation."""

    def __init__(self, tokenizer: Tokenizer, shards: Iterable[Shard]) -> None:
        super().__init__(tokenizer)
        self._shards, self._words = shards, list[str]()

    def read_files(self, files: Sequence[File], reading: Reading) -> Iterator[Batch]:
        lexicon = _core.Vocabulary()
        for shard in self._shards:
            numbers = lexicon.number(shard.words)
            self._words += compress(shard.words, (numbers >= len(self._words)).tolist())
            self.notes.merge(shard.notes)
            self.layers.tags.merge(shard.tags)
            for batch in shard.batches:
                if len(batch.ends):
                    self._origins.add(shard.origin)
                yield replace(batch, tokens=numbers[batch.tokens], done=None)

    def vocabulary(self) -> list[str]:
        return self._words
