"""A word in its contexts, as they were written."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict, Unpack, get_args

import numpy as np

from lexperm._base.checks import check_choice, whole_number
from lexperm._base.wording import cell_width, paragraphs, plural, printable, shorten, times
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.corpora.queries import Index, Positions, indexes, terms_of, word_of
from lexperm.results.result import Result
from lexperm.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    import polars as pl

    from lexperm.corpora.corpus import Corpus
    from lexperm.reading.files.listing import Source

Sort = Literal["position", "left", "word", "right"]

_ACCENT = re.compile("[\u0300-\u036f]")
_SORTER = Tokenizer(keep_numbers=True)


class LineOptions(TypedDict, total=False):
    """The keywords of `concordance`. See `Selection`."""

    width: int
    sort: Sort
    sample: int | None
    seed: int


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which lines to give, and how."""

    width: int = 40
    """The most characters of context on each side."""
    sort: Sort = "position"
    """With "left" and "right", the nearest word on that side decides first."""
    sample: int | None = None
    """The most lines from each corpus, drawn at random."""
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("sort", self.sort, get_args(Sort))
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

    @classmethod
    def of(
        cls, source: Comparison | Corpus | Source, word: str | int, **options: Unpack[LineOptions]
    ) -> Concordance:
        """`concordance` as a result, which prints aligned lines and saves in every format."""
        selection, word = Selection(**options), word_of(source, word)
        searched = indexes(source)
        terms = terms_of(word, searched)
        rows: list[tuple[str, ...]] = []
        occurrences = {}
        for index in searched:
            (found,) = index.find([terms])
            occurrences[index.name] = len(found)
            chosen = draw(found, selection.sample, selection.seed)
            lines = read_lines(index, chosen, np.full(len(chosen), len(terms)), selection.width)
            if selection.sort != "position":
                lines.sort(key=lambda line: _sort_key(line, selection.sort))
            rows += [(*line, index.name) for line in lines]
        names = [*Line._fields, *(["corpus"] if isinstance(source, Comparison) else [])]
        columns = {name: np.array([row[i] for row in rows], object) for i, name in enumerate(names)}
        return cls(columns, word, selection, [index.corpus for index in searched], occurrences)

    def summary(self, top: int = 25) -> str:
        parts = []
        for name, count in self.occurrences.items():
            rows = np.flatnonzero(self.columns.get("corpus", np.full(len(self), name)) == name)
            opening = f"“{self.word}” occurs {times(count)} in {name}."
            if len(rows) < count:
                opening += f" {len(rows):,} were drawn at random (seed {self.options.seed})."
            if 0 < top < len(rows):
                opening += f" The first {plural(top, 'line')}:"
            lines = [Line(*(self.columns[key][row] for key in Line._fields)) for row in rows[:top]]
            parts.append("\n".join([paragraphs([opening]), *_align(lines)]))
        return "\n\n".join(parts)


def concordance(
    source: Comparison | Corpus | Source, word: str | int, **options: Unpack[LineOptions]
) -> pl.DataFrame:
    """A table of the lines that hold a word, lemma or phrase: document, left, word, right.

    The source is a corpus, a path, or a comparison, for which `word` may be a row's number.
    The word is read as the corpus was, so its case and, among lemmas, its form do not matter.

        concordance(austen, "brother", sort="right", sample=50)
    """
    return Concordance.of(source, word, **options).table


def draw(positions: Positions, most: int | None, seed: int) -> Positions:
    """A uniform sample in its first order. A larger one with the same seed contains it."""
    if most is None or len(positions) <= most:
        return positions
    # Raw output of a named generator, because NumPy's sampling may change between its releases.
    lots = np.random.PCG64(seed).random_raw(len(positions))
    return positions[np.sort(np.argpartition(lots, most)[:most])]


def read_lines(index: Index, starts: Positions, lengths: Positions, width: int) -> list[Line]:
    """The line for each run of tokens, from one reading of each document that has any."""
    corpus, documents = index.corpus, index.documents(starts)
    order = np.argsort(starts, kind="stable")
    lines = {}
    for own in np.split(order, np.flatnonzero(np.diff(documents[order])) + 1) if len(order) else ():
        document = int(documents[own[0]])
        text, spans = corpus.locate(document)
        firsts = starts[own] - corpus.offsets[document]
        places = np.column_stack([own, spans[firsts, 0], spans[firsts + lengths[own] - 1, 1]])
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


def _align(lines: Sequence[Line]) -> list[str]:
    """Lines for a terminal, with the word in one column."""
    parts = [
        [
            printable(text)
            for text in (shorten(line.document, 24), line.left, f"[{line.word}]{line.right}")
        ]
        for line in lines
    ]
    widest = max((cell_width(name + left) for name, left, _ in parts), default=0)
    return [
        f"{name}{' ' * (widest + 2 - cell_width(name + left))}{left}{rest}"
        for name, left, rest in parts
    ]
