"""A word in its contexts, as they were written."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

import numpy as np

from lexperm._base.checks import check_choice, check_flag, whole_number
from lexperm._base.wording import listing, plural, printable, shorten, times
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import (
    Index,
    Matches,
    Positions,
    Search,
    notes_on_misses,
    parse_query,
    whole_words,
)
from lexperm.corpora.sources import as_corpus
from lexperm.results import fields, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Block, Field
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.results.words import WordResult
from lexperm.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    import polars as pl

    from lexperm.reading.files.listing import Source

Sort = Literal["position", "left", "word", "right"]
MOST_STRIPS = 50
"""The most corpora, times words, that a plot of dispersion has room for."""

_ACCENT = re.compile("[\u0300-\u036f]")
_INNER_MARK = re.compile(r"\w[,;:] ")
_LONGEST_NAME = 24
_SORTER = Tokenizer(keep_numbers=True)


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


class Line(NamedTuple):
    """One occurrence. Joined, `left`, `word` and `right` are the text with single spaces."""

    document: str
    left: str
    word: str
    right: str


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
                lines.sort(key=lambda line: _sort_key(line, selection.sort))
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
        def trimmed(name: str, heading: str, trim: Callable[[str], str], **settings: Any) -> Field:
            field = self.field(name, heading=heading, **settings)
            return replace(field, cells=lambda rows: list(map(trim, field.cells(rows))))

        found = [
            trimmed("document", "Document", lambda name: shorten(name, _LONGEST_NAME)),
            trimmed("left", "Left context", str.strip),
            self.field("word", heading="Hit", align="center"),
            trimmed("right", "Right context", str.strip),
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


def search_of(source: Result | Corpus | Source) -> Search:
    """A search of one corpus, or of all those of a result."""
    if not isinstance(source, Result):
        corpus = as_corpus(source)
        return Search([Index(corpus, corpus.name or "the corpus")])
    if isinstance(source, WordResult) and source.indexes():
        return source.search()
    if source.sources and all(isinstance(corpus, Corpus) for corpus in source.sources):
        raise ValueError(
            "this result has no lines of its own; look the word up in one of its corpora"
        )
    raise ValueError("this result holds only counts; read the corpus, and look the word up there")


def word_of(source: object, word: str | int) -> str:
    """The word that was given, or the one in a comparison's row with this number."""
    if isinstance(source, WordResult) and isinstance(word, Integral):
        return str(source.columns["word"][whole_number("the row", word, 0, len(source) - 1)])
    if not isinstance(word, str) or not word.strip():
        raise ValueError(f"the word to look for must be some text, not {word!r}")
    return word


def rows_of(result: WordResult, word: str | int) -> list[int]:
    """The rows of the words that a query matches, or the row with this number."""
    word, searched = word_of(result, word), result.indexes()
    matched = {word}
    if searched and not result.options.features:
        matched = set(whole_words([parse_query(word, searched)], searched)[0])
    rows = [row for row, tested in enumerate(result.columns["word"]) if tested in matched]
    if not rows:
        raise ValueError(f"{word!r} is not among the {result.noun}s that were tested")
    return rows


def draw(positions: Positions, most: int | None, seed: int) -> Positions:
    """A uniform sample in its first order. A larger one with the same seed contains it."""
    if most is None or len(positions) <= most:
        return positions
    # Raw output of a named generator, because NumPy's sampling may change between its releases.
    lots = np.random.PCG64(seed).random_raw(len(positions))
    return positions[np.sort(np.argpartition(lots, most)[:most])]


def draw_matches(matches: Matches, most: int | None, seed: int) -> Matches:
    """The matches that `draw` chooses."""
    return matches.where(draw(np.arange(len(matches.starts)), most, seed))


def read_lines(index: Index, starts: Positions, lengths: Positions, width: int) -> list[Line]:
    """The line for each run of tokens, from one reading of each document that has any."""
    corpus, documents = index.corpus, index.documents(starts)
    order = np.argsort(starts, kind="stable")
    lines = {}
    for rows in (
        np.split(order, np.flatnonzero(np.diff(documents[order])) + 1) if len(order) else ()
    ):
        document = int(documents[rows[0]])
        text, spans = corpus.locate(document)
        firsts = starts[rows] - corpus.offsets[document]
        places = np.column_stack([rows, spans[firsts, 0], spans[firsts + lengths[rows] - 1, 1]])
        for row, start, end in places.tolist():
            # Four times the width leaves room for the white space that is then dropped.
            left = _clip(text[max(start - 4 * width - 1, 0) : start][::-1], width)[::-1]
            right = _clip(text[end : end + 4 * width + 1], width)
            lines[row] = Line(
                corpus.names[document], left, " ".join(text[start:end].split()), right
            )
    return [lines[row] for row in range(len(starts))]


def _clip(context: str, width: int) -> str:
    """The start of a context, in whole words where the script has spaces."""
    text = (" " if context[:1].isspace() else "") + " ".join(context.split())
    if len(text) > width:
        last_space = text.rfind(" ", 0, width + 1)
        text = text[: last_space if last_space > width // 2 else width]
    return text.rstrip()


def _sort_key(line: Line, sort: Sort) -> list[str]:
    """The words from the centre outwards, without their case, accents or punctuation."""
    text = {"left": line.left, "word": f"{line.word} {line.right}", "right": line.right}[sort]
    words = _SORTER.split(_ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return words[::-1] if sort == "left" else words
