"""The concordance of a corpus or of a result's corpora."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, get_args

import numpy as np

from lexperm._base.checks import check_choice, check_flag, whole_number
from lexperm._base.wording import listing, plural, printable, times
from lexperm.analyses.concordance.lines import Line, Sort, draw_matches, read_lines, sort_key
from lexperm.analyses.concordance.lookup import search_of, word_of
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import (
    Search,
    notes_on_misses,
)
from lexperm.results import fields, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Block, Field
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.results.words import WordResult

if TYPE_CHECKING:
    import polars as pl

    from lexperm.reading.files.listing import Source

MOST_STRIPS = 50
"""The most corpora, times words, that a plot of dispersion has room for."""

_INNER_MARK = re.compile(r"\w[,;:] ")
_LONGEST_NAME = 24


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which lines to give, and how, as `concordance` explains."""

    width: int = 40
    sort: Sort = "position"
    sample: int | None = None
    seed: int = 0
    cross_punctuation: bool = False

    def __post_init__(self) -> None:
        check_choice("sort", self.sort, get_args(Sort))
        check_flag("cross_punctuation", self.cross_punctuation)
        ranges = {"width": (0, 10_000), "seed": (0, 2**64 - 1)}
        if self.sample is not None:
            ranges["sample"] = (1, 2**63)
        for name, (least, most) in ranges.items():
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least, most))


@dataclass(frozen=True, eq=False, repr=False)
class Concordance(Result):
    """A row for each line. The lines of a comparison also name their `corpus`."""

    word: str
    options: Selection
    corpora: Sequence[Corpus]
    occurrences: dict[str, int]
    """For each corpus by its name, how often it has the word, in the sample or not."""
    notes: tuple[str, ...]
    misses: tuple[str, ...] = field(metadata=NO_SETTING)
    """Those of the notes that say what the query did not find."""
    _search: Search

    @property
    def figures(self) -> dict[str, str]:  # type: ignore[override]
        caption = "Where all the matches are, from the start of the texts to their end."
        return {"dispersion": caption} if len(self) and len(self.corpora) <= MOST_STRIPS else {}

    @classmethod
    def of(
        cls,
        source: WordResult | Corpus | Source,
        word: str | int,
        *,
        width: int = Selection.width,
        sort: Sort = Selection.sort,
        sample: int | None = None,
        seed: int = Selection.seed,
        cross_punctuation: bool = False,
    ) -> Concordance:
        """`concordance` as a result, which prints aligned lines and saves in every format."""
        word = word_of(source, word)
        is_name = isinstance(source, WordResult) and word in (source.options.features or ())
        crosses = cross_punctuation or bool(not is_name and _INNER_MARK.search(word))
        selection = Selection(
            width=width, sort=sort, sample=sample, seed=seed, cross_punctuation=crosses
        )
        search = search_of(source).across_punctuation() if crosses else search_of(source)
        searched, query = search.indexes, search.query(word)
        rows: list[tuple[str, ...]] = []
        occurrences = {}
        for index, (found,) in zip(searched, search.find([query]), strict=True):
            occurrences[index.name] = len(found.starts)
            chosen = draw_matches(found, selection.sample, selection.seed)
            lines = read_lines(index, *chosen, selection.width)
            if selection.sort != "position":
                lines.sort(key=lambda line: sort_key(line, selection.sort))
            rows += [(*line, index.name) for line in lines]
        names = [*Line._fields, *(["corpus"] if isinstance(source, WordResult) else [])]
        columns = {name: np.array([row[i] for row in rows], object) for i, name in enumerate(names)}
        corpora, misses = [index.corpus for index in searched], notes_on_misses(query, searched)
        on_reading = dict.fromkeys(note for corpus in corpora for note in corpus.notes)
        notes = (*misses, *query.notes, *on_reading)
        labels = source.labels if isinstance(source, WordResult) else ()
        return cls(
            columns,
            word,
            selection,
            corpora,
            occurrences,
            notes,
            tuple(misses),
            search,
            labels=labels,
        )

    def search(self) -> Search:
        return self._search

    def summary(self, top: int = 25) -> str:
        return super().summary(top)

    @property
    def title(self) -> str:
        return f"Concordance of “{self.word}”"

    def findings(self) -> list[str]:
        counts = zip(self.names, self.occurrences.values(), strict=True)
        places = listing(f"{times(count)} in {name}" for name, count in counts)
        if not any(self.occurrences.values()):
            return [f"“{self.word}” does not occur in {' or '.join(self.names)}."]
        return [f"“{self.word}” occurs {places}."]

    def description(self) -> list[str]:
        if len(self) == sum(self.occurrences.values()):
            return []
        each = " from each corpus" if len(self.corpora) > 1 else ""
        return [
            f"At most {plural(self.options.sample or 0, 'line')} "
            f"{'was' if self.options.sample == 1 else 'were'} drawn at random{each} "
            f"(seed {self.options.seed})."
        ]

    def blocks(self) -> list[Block]:
        if len(self.corpora) == 1:
            return super().blocks()
        pairs = zip(self.occurrences, self.names, strict=True)
        return [
            Block(f"In {name}", np.flatnonzero(self.columns["corpus"] == key))
            for key, name in pairs
        ]

    def fields(self) -> list[Field]:
        def context(side: str) -> Field:
            field = self.field(side, heading=f"{side.capitalize()} context")
            return replace(field, cells=lambda rows: list(map(str.strip, field.cells(rows))))

        found = [
            self.field("document", longest=_LONGEST_NAME),
            context("left"),
            self.field("word", heading="Hit", align="center"),
            context("right"),
        ]
        if len(self.corpora) == 1:
            return found
        names = dict(zip(self.occurrences, self.names, strict=True))
        return [
            *found,
            fields.of_names("Corpus", self.columns["corpus"], names, shown="in the report"),
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        places = (
            f"{times(count)} in {name} ({plural(corpus.n_tokens, 'token')})"
            for name, count, corpus in zip(
                self.names, self.occurrences.values(), self.corpora, strict=True
            )
        )
        yield f"We searched for “{self.word}”, which occurred {listing(places)}."
        yield phrases.tokenization(self.corpora[0].tokenizer)
        if len(self) < sum(self.occurrences.values()):
            each = " from each corpus" if len(self.corpora) > 1 else ""
            yield (
                f"We drew a simple random sample of at most {self.options.sample:,} lines{each} "
                f"(seed {self.options.seed})."
            )


@dataclass(frozen=True, eq=False, repr=False)
class Searchable(WordResult):
    """A result whose words can be looked up in its corpora."""

    def concordance(
        self,
        word: str | int,
        *,
        width: int = Selection.width,
        sort: Sort = Selection.sort,
        sample: int | None = None,
        seed: int = Selection.seed,
    ) -> Concordance:
        """The lines of a word, or of the row with this number. See `lexperm.concordance`."""
        return Concordance.of(self, word, width=width, sort=sort, sample=sample, seed=seed)


def concordance(
    source: WordResult | Corpus | Source,
    word: str | int,
    *,
    width: int = Selection.width,
    sort: Sort = Selection.sort,
    sample: int | None = None,
    seed: int = Selection.seed,
    cross_punctuation: bool = False,
) -> pl.DataFrame:
    """A table of the lines that match a word or a query: document, left, word, right.

    A warning says so if the query, or a part of it, matches nothing.

    Args:
        source: A corpus, a path, or a comparison.
        word: A word, a phrase, a query such as "*ness" or "a * of", or the number of a
            comparison's row. Words are read as the corpus was, so their case does not matter.
        width: The most characters of context on each side.
        sort: "position", or "left", "word" or "right" to sort by the nearest words there.
        sample: The most lines from each corpus, drawn at random.
        seed: The same seed draws the same lines.
        cross_punctuation: Find a phrase also where a comma or another mark interrupts it. That
            goes without saying if `word` has such a mark, or the comparison had this option.

    >>> concordance(lp.Corpus.from_texts(["The cat sat."]), "cat").row(0)[1:]
    ('The ', 'cat', ' sat.')
    """
    lines = Concordance.of(
        source,
        word,
        width=width,
        sort=sort,
        sample=sample,
        seed=seed,
        cross_punctuation=cross_punctuation,
    )
    if not len(lines):
        nothing = f"“{lines.word}” matches nothing in {' or '.join(lines.occurrences)}."
        warnings.warn(printable(" ".join([nothing, *lines.misses])), stacklevel=2)
    elif lines.misses:
        warnings.warn(printable(" ".join(lines.misses)), stacklevel=2)
    return lines.table
