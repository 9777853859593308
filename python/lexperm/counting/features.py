"""The counts of a user's own words, queries or categories."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexperm._base.wording import left_out, plural, quoted
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import distinct_names
from lexperm.corpora.queries import Index, Matches, Query, Search, UncountedError, parse_query
from lexperm.corpora.sources import notes_on
from lexperm.counting.counts import Counts, Numbers, Side
from lexperm.counting.matrix import Matrix
from lexperm.counting.options import UnitOptions
from lexperm.counting.texts import Texts
from lexperm.counting.units import Units
from lexperm.reading.word_lists.dictionaries import Dictionary

_NAMED = 30
"""The most entries that a note lists."""


def count_texts(
    corpora: Sequence[Corpus], options: UnitOptions, min_count: int, threads: int | None
) -> Counts:
    """The counts of the features that the options name, or else of all words or phrases."""
    kind = Texts if options.features is None else Features
    return kind(corpora, options, min_count, threads)


def index_all(corpora: Sequence[Corpus], options: UnitOptions, threads: int | None) -> list[Index]:
    """An index of each corpus, under the name that a summary gives it."""
    names = [corpus.name or "the corpus" for corpus in corpora]
    if len(corpora) == 2:
        names = distinct_names([corpus.name for corpus in corpora])
    sentences, marks = options.cross_sentences, options.cross_punctuation
    return [
        Index(corpus, name, sentences, threads, cross_punctuation=marks)
        for corpus, name in zip(corpora, names, strict=True)
    ]


class Categories(Search):
    """Looks up the categories of a dictionary by their names. No token is in two matches of one."""

    def __init__(self, indexes: Sequence[Index], dictionary: Dictionary) -> None:
        super().__init__(indexes)
        self.dictionary, self._entries = dictionary, dict[str, Query]()
        self.uncounted: list[str] = []
        for entry in dict.fromkeys(entry for entries in dictionary.values() for entry in entries):
            try:
                self._entries[entry] = parse_query(entry, indexes)
            except UncountedError:
                self.uncounted.append(entry)
        self.named = {
            name: Query.any_of(name, filter(None, map(self._entries.get, entries)))
            for name, entries in dictionary.items()
        }

    def query(self, text: str) -> Query:
        return self.named.get(text) or super().query(text)

    def find(self, queries: Sequence[Query]) -> list[list[Matches]]:
        return [index.find(queries, overlaps=False) for index in self.indexes]

    def misses(self) -> list[str]:
        """The entries that match nothing in any corpus."""
        queries, found = list(self._entries.values()), np.zeros(len(self._entries), bool)
        for index in self.indexes:
            whole = np.array([[0, index.corpus.n_tokens, 0]], np.uint64)
            found |= Matrix(*index.count(queries, whole)).entries_per_word() > 0
        return [entry for entry, is_found in zip(self._entries, found, strict=True) if not is_found]

    def notes(self) -> Iterator[str]:
        """What there is to say about the entries."""
        yield from self.dictionary.notes
        yield from dict.fromkeys(
            note for entries in self._entries.values() for note in entries.notes
        )
        if self.uncounted:
            yield (
                "These entries name a word that the reading left out, such as a stop word, and "
                f"so match nothing: {quoted(self.uncounted, _NAMED)}."
            )
        if misses := self.misses():
            yield f"These entries match nothing: {quoted(misses, _NAMED)}."


class Features(Counts):
    """A column for each category. A match belongs to the page of its first word."""

    search: Categories

    def __init__(
        self, corpora: Sequence[Corpus], options: UnitOptions, min_count: int, threads: int | None
    ) -> None:
        assert options.features is not None
        self.search = Categories(index_all(corpora, options, threads), options.features)
        self.corpora, self.words = corpora, list(self.search.named)
        self.sides = [Side.of(corpus) for corpus in corpora]
        documents = Units.documents(corpora, UnitOptions(keep_copies=True))
        matrix, shape = self.matrix(documents), (len(corpora), len(self.words))
        self.tokens, self.ranges = np.zeros((2, *shape), np.int64)
        cells = documents.side_of[matrix.units], matrix.words_of_entries()
        np.add.at(self.tokens, cells, matrix.counts.astype(np.int64))
        np.add.at(self.ranges, cells, 1)
        self._on_entries = list(self.search.notes())
        self.notes = [*notes_on(corpora, options.keep_copies), *self._on_entries]
        is_rare = self.tokens.sum(0) < (least := max(min_count, 1))
        if rare := [self.words[number] for number in np.flatnonzero(is_rare)]:
            too_few = "no match" if least == 1 else f"fewer than {least:,} matches"
            what = f"{plural(len(rare), 'feature')} with {too_few}"
            self.notes = [*self.notes, left_out(f"{what} ({quoted(rare, _NAMED)})")]

    def frequent(self, min_count: int) -> Numbers:
        """In the user's own order."""
        numbers = self._with_tokens(min_count)
        if not numbers.size:
            problem = f"no feature has the min_count of {min_count or 1:,} matches."
            raise ValueError(" ".join([problem, *self._on_entries]))
        return numbers

    def units(self, options: UnitOptions) -> Units:
        return (Units.pages if options.unit == "page" else Units.documents)(self.corpora, options)

    def matrix(self, units: Units) -> Matrix:
        queries, entries = list(self.search.named.values()), []
        for index, spans in zip(self.search.indexes, units.spans, strict=True):
            # The matcher needs the corpus's own order, which the pages of strata do not keep.
            spans = spans[np.argsort(spans[:, 0], kind="stable")]
            numbered = np.column_stack([spans[:, :2], np.arange(len(spans), dtype=np.uint64)])
            found = Matrix(*index.count(queries, numbered))
            entries.append((found.words_of_entries(), spans[found.units, 2], found.counts))
        words, rows, counts = map(np.concatenate, zip(*entries, strict=True))
        return Matrix.of_entries(words, rows, counts, len(queries))
