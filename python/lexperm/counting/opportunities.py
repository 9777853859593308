"""Counts in which a document's size is not its tokens, but the places where a word could stand.

Those places make a corpus of their own, with the same documents and metadata. So every test, with
its strata, clusters and length guard, runs on them as it does on running text.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import left_out, plural, quoted
from lexperm.corpora.copies import is_copy
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import Index, Matches, Positions, Query, Search, notes_on_misses
from lexperm.corpora.sources import notes_on
from lexperm.counting.aligned import Aligned
from lexperm.counting.counts import Numbers
from lexperm.counting.features import Categories
from lexperm.counting.matrix import Matrix
from lexperm.counting.options import UnitOptions
from lexperm.counting.texts import Texts
from lexperm.counting.units import Units, filled_documents
from lexperm.reading.tags import Tags
from lexperm.reading.word_lists.dictionaries import Dictionary


class Opportunities(Texts):
    """Some places of the searched corpora, and the word in each. `lacking` names having none."""

    search: Search

    def __init__(
        self, search: Search, corpora: Sequence[Corpus], lacking: str, remarks: Sequence[str],
        options: UnitOptions, threads: int | None,
    ) -> None:  # fmt: skip
        for index, corpus in zip(search.indexes, corpora, strict=True):
            if not corpus.n_tokens:
                raise ValueError(" ".join([f"{index.name} has {lacking}.", *remarks]))
        super().__init__(corpora, UnitOptions(), 1, threads)
        self.search, texts = search, [index.corpus for index in search.indexes]
        self.notes = [*notes_on(texts, options.keep_copies), *remarks]
        if without := _filled(texts, options.keep_copies) - _filled(corpora, keep_copies=True):
            documents = plural(without, "document")
            self.notes = [*self.notes, left_out(f"{documents} with {lacking}")]

    def units(self, options: UnitOptions) -> Units:
        """Only whole texts show what is a copy, and the search has left those out already."""
        return super().units(replace(options, keep_copies=True))


class Windows(Search):
    """Finds only what starts near a node."""

    def __init__(
        self,
        indexes: Sequence[Index],
        word: str,
        window: tuple[int, int],
        pos: Sequence[str],
        keep_copies: bool,
    ) -> None:
        super().__init__(indexes)
        node = self.query(word)
        self.notes = [*notes_on_misses(node, indexes), *node.notes]
        self.nodes: list[int] = []
        self.places: list[Positions] = []
        for index in indexes:
            (found,) = index.find([node])
            found = found.where(_outside_copies(index, found, keep_copies))
            is_near = index.windows(found, window)[0]
            if pos:
                is_near = is_near & index.has_tag(pos)
                assert index.corpus.annotation
                self.notes += Tags(index.corpus.annotation.tags).check(pos, index.name)
            self.nodes.append(len(found.starts))
            self.places.append(np.flatnonzero(is_near))

    def find(self, queries: Sequence[Query]) -> list[list[Matches]]:
        return [
            [matches.where(np.isin(matches.starts, places)) for matches in found]
            for found, places in zip(super().find(queries), self.places, strict=True)
        ]

    def count(self, lacking: str, options: UnitOptions, threads: int | None) -> Opportunities:
        """The tokens in the windows."""
        corpora = [
            _only(index.corpus, places, index.corpus.vocabulary, index.corpus.tokens[places])
            for index, places in zip(self.indexes, self.places, strict=True)
        ]
        return Opportunities(self, corpora, lacking, self.notes, options, threads)


class Variants(Categories):
    """Gives each place to one variant: the earliest match, the longest, or the first named."""

    def __init__(self, indexes: Sequence[Index], dictionary: Dictionary, keep_copies: bool) -> None:
        super().__init__(indexes, dictionary)
        if self.uncounted:
            raise ValueError(
                f"the reading left out a word of {quoted(self.uncounted)}, so its share cannot be "
                f"found: {indexes[0].corpus.tokenizer.describe()}"
            )
        self.chosen: list[tuple[Matches, NDArray[np.intp]]] = []
        self.overlapping = 0
        for index, every in zip(indexes, super().find(list(self.named.values())), strict=True):
            found = [
                positions.where(_outside_copies(index, positions, keep_copies))
                for positions in every
            ]
            starts, lengths = np.concatenate(found, axis=1)
            variants = np.repeat(np.arange(len(found)), [len(matches.starts) for matches in found])
            order = np.lexsort([variants, -lengths, starts])
            reached = np.maximum.accumulate(np.concatenate([[0], (starts + lengths)[order]]))
            kept = order[starts[order] >= reached[:-1]]
            self.overlapping += len(order) - len(kept)
            self.chosen.append((Matches(starts[kept], lengths[kept]), variants[kept]))

    def find(self, queries: Sequence[Query]) -> list[list[Matches]]:
        numbers = {name: number for number, name in enumerate(self.named)}
        if any(query.text not in numbers for query in queries):
            return super().find(queries)
        return [
            [places.where(variants == numbers[query.text]) for query in queries]
            for places, variants in self.chosen
        ]


class Choices(Opportunities):
    """The variants that fill the opportunities.

    A variant's share and that of all others are one question, which must have one p. So the matrix
    has whichever of the two is the rarer in all texts together, where grades are finest and the
    length guard is sharpest. Of two variants, only one is tested.
    """

    search: Variants

    def __init__(self, search: Variants, options: UnitOptions, threads: int | None) -> None:
        names, remarks = list(search.named), list(search.notes())
        totals = sum(np.bincount(positions, minlength=len(names)) for _, positions in search.chosen)
        self.rows = np.flatnonzero(totals)
        """The variants that occur."""
        if search.overlapping:
            remarks.append(
                f"In {plural(search.overlapping, 'case')} a match overlapped that of another "
                "variant, and did not count. The one that starts first counts, or else the longer, "
                "or else the variant that is named first."
            )
        if absent := [name for number, name in enumerate(names) if number not in self.rows]:
            remarks.append(f"Left out of the test for having no match: {quoted(absent)}.")
        if len(self.rows) < 2:
            raise ValueError(" ".join(["fewer than two of the variants occur.", *remarks]))
        corpora = [
            _only(index.corpus, places.starts, names, variants)
            for index, (places, variants) in zip(search.indexes, search.chosen, strict=True)
        ]
        super().__init__(search, corpora, "none of the variants", remarks, options, threads)
        totals = self.tokens.sum(0)[self.rows]
        self.is_mirrored = 2 * totals > totals.sum()
        """For each of the `rows`, whether its test is that of all other variants together."""
        self.test_of = np.arange(len(self.rows))
        if len(self.rows) == 2:
            self.is_mirrored[1], self.test_of[1] = not self.is_mirrored[0], 0

    def frequent(self, min_count: int) -> Numbers:
        return self.rows[np.unique(self.test_of)]

    def by_unit(self, units: Units) -> NDArray[np.int64]:
        """The counts with a row for each unit, and a column for each variant."""
        matrix, counts = super().matrix(units), np.zeros((len(units.sizes), len(self.words)), int)
        counts[matrix.units, matrix.words_of_entries()] = matrix.counts
        return counts

    def matrix(self, units: Units) -> Matrix:
        counts, mirrored = self.by_unit(units), self.rows[self.is_mirrored]
        counts[:, mirrored] = counts.sum(1, keepdims=True) - counts[:, mirrored]
        return Matrix.from_array(counts)[0]

    def columns(self, units: Units) -> Matrix:
        return self.matrix(units)

    def _align(
        self, corpora: Sequence[Corpus], options: UnitOptions, min_count: int, threads: int | None
    ) -> Aligned:
        """The variants stay in the user's order."""
        names = np.array(corpora[0].vocabulary, object)
        return Aligned(
            corpora, names, [np.arange(len(names), dtype=np.uint32)] * len(corpora), threads
        )


def _only(
    corpus: Corpus, places: Positions, vocabulary: list[str], words: NDArray[np.integer]
) -> Corpus:
    """The same documents with nothing but these words, which stand at these rising places."""
    return replace(
        corpus,
        vocabulary=vocabulary,
        tokens=words.astype(np.uint32),
        gaps=np.zeros(len(places), np.uint8),
        offsets=np.searchsorted(places, corpus.offsets),
        annotation=None,
    )


def _outside_copies(index: Index, matches: Matches, keep_copies: bool) -> NDArray[np.bool_]:
    """For each match, whether its document counts."""
    return keep_copies | ~is_copy(index.corpus)[index.documents(matches.starts)]


def _filled(corpora: Sequence[Corpus], keep_copies: bool) -> int:
    return sum(len(filled_documents(corpus, keep_copies)[0]) for corpus in corpora)
