"""Words that stand together more often than chance would have it (Dunning 1993)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.checks import check_choice, check_flag, check_threads, whole_number
from lexperm._base.wording import listing, plural, times
from lexperm._base.workers import Workers
from lexperm.corpora.corpus import Corpus, phrase_breaks
from lexperm.corpora.queries import Index, Search, notes_on_misses, parse_query
from lexperm.corpora.sources import read_all
from lexperm.counting.aligned import Aligned
from lexperm.counting.counts import Side
from lexperm.counting.matrix import LARGEST_COUNT
from lexperm.counting.opportunities import Windows
from lexperm.counting.phrases import Running, describe_limits
from lexperm.reading.files.listing import Source
from lexperm.reading.tags import Tags
from lexperm.results import fields, in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Block, Field
from lexperm.results.result import Result
from lexperm.stats.measures import Keyness
from lexperm.stats.options import Options
from lexperm.stats.pvalues import from_logarithm
from lexperm.text.tokenizer import check_tokens

Counts = NDArray[np.uint32]
RankBy = Literal["g2", "pmi", "log_dice", "count"]
_RANKINGS = {
    "g2": "G²",
    "pmi": "pointwise mutual information",
    "log_dice": "logDice",
    "count": "their counts",
}
_LEAST_EXPECTED = 5
"""Pearson's χ² applies where every cell expects this much, which gives Dunning's Table 4."""


@dataclass(frozen=True, kw_only=True)
class PairOptions:
    """How pairs were counted."""

    word: str | None = None
    """The word or query whose collocates were sought."""
    window: tuple[int, int] | None = None
    """The tokens to its left and right."""
    collocate_pos: tuple[str, ...] = ()
    rank_by: RankBy = "g2"
    min_count: int = Options.min_count
    cross_sentences: bool = False
    cross_punctuation: bool = False
    threads: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "min_count", Options(min_count=self.min_count).min_count)
        object.__setattr__(self, "threads", check_threads(self.threads))
        check_flag("cross_sentences", self.cross_sentences)
        check_flag("cross_punctuation", self.cross_punctuation)
        check_choice("rank_by", self.rank_by, list(_RANKINGS))

    @classmethod
    def of_node(
        cls, word: str, window: int | tuple[int, int], pos: Iterable[str], **others: Any
    ) -> PairOptions:
        """The options for the collocates of a word, as a user gives them."""
        if not isinstance(word, str):
            raise ValueError(f"word must be a string, not {word!r}")
        tags = check_tokens([pos] if isinstance(pos, str) else pos, "collocate_pos is or has")
        return cls(word=word, window=_reach(window), collocate_pos=tuple(tags), **others)


@dataclass(frozen=True, eq=False, repr=False)
class Collocations(Result):
    """A row for each pair or collocate, by default from the most attracted to the most repelled."""

    options: PairOptions
    corpora: tuple[Corpus]
    total: int
    """The sum of each row's four counts: all pairs, or all tokens of other words."""
    notes: tuple[str, ...]

    figures: ClassVar = {"collocations": "The first rows of the ranking."}

    def words(self, rows: NDArray[np.intp]) -> list[str]:
        """The collocates in these rows, or the pairs as phrases."""
        return list(
            map(" ".join, zip(*(self.columns[part][rows] for part in self._texts), strict=True))
        )

    def leading_words(self, most: int) -> list[str]:
        return self.words(np.arange(min(most, len(self))))

    def search(self) -> Search:
        options = self.options
        sentences, marks = options.cross_sentences, options.cross_punctuation
        index = Index(self.corpora[0], self.full_names[0], sentences, cross_punctuation=marks)
        if options.word is None or options.window is None:
            return Search([index])
        return Windows([index], options.word, options.window, options.collocate_pos, True)

    @property
    def title(self) -> str:
        word = self.options.word
        return f"{'Collocations' if word is None else f'Collocates of “{word}”'} in {self.names[0]}"

    @property
    def noun(self) -> str:
        """What the corpus's tokens are."""
        return phrases.noun(Options(), self.corpora[0].tokenizer)

    def findings(self) -> list[str]:
        options, attracted = self.options, int(self.columns["attracted"].sum())
        found = f"{plural(len(self), 'different pair')} of neighbouring {self.noun}s"
        where = f"in {self.names[0]}"
        if options.word is not None:
            found, where = plural(len(self), self.noun), f"near “{options.word}” {where}"
        occurs = "occurs" if len(self) == 1 else "occur"
        text = f"{found} {occurs} {where} at least {times(max(options.min_count, 1))}."
        if not len(self):
            return [text]
        leaders = listing(f"“{words}”" for words in self.words(np.arange(min(len(self), 3))))
        return [
            f"{text} Of these, {attracted:,} {in_brief.are(attracted)} more frequent than chance "
            f"would have it. Ranked by {_RANKINGS[options.rank_by]}, the list starts with "
            f"{leaders}."
        ]

    @property
    def _texts(self) -> list[str]:
        return ["first", "second"] if self.options.word is None else ["word"]

    def description(self) -> list[str]:
        return [
            in_brief.texts("Corpus", self.names[0], Side.of(self.corpora[0])),
            self._describe_counting(),
            f"Null hypothesis: {self.noun}s follow each other independently. No text is written "
            "so, and p is not corrected for the number of tests, so read G² and p as a ranking.",
        ]

    def blocks(self) -> list[Block]:
        if self.options.rank_by != "g2":
            return super().blocks()
        attracted = self.columns["attracted"]
        return [
            Block("More frequent than expected", np.flatnonzero(attracted)),
            Block("No more frequent than expected", np.flatnonzero(~attracted), is_aside=True),
        ]

    def fields(self) -> list[Field]:
        headings = {
            "first": f"First {self.noun}",
            "second": f"Second {self.noun}",
            "word": "Collocate",
        }
        chance = "The expected count is what chance alone would give."
        pair = Field("Pair", self.words, align="left", shown="in the report")
        return [
            *[pair] * (self.options.word is None),
            *(self.field(name, heading=headings[name]) for name in self._texts),
            self.field("count"),
            fields.of_numbers("Expected", self.columns["expected"], ",.2f", meaning=chance),
            *map(self.field, ("g2", "pmi", "log_dice", "p_fisher")),
            *(
                self.field(name, shown="in the report")
                for name in ("attracted", "chi2", "chi2_applicable")
            ),
        ]

    @property
    def meanings(self) -> dict[str, str]:
        return {
            "g2": "G² measures the evidence for an association, and PMI (pointwise mutual "
            "information) and logDice its strength."
        }

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, corpus = self.options, phrases.corpus(*self.labelled())
        if options.window is None:
            limits = describe_limits(options.cross_sentences, options.cross_punctuation)
            yield (
                f"We counted the {plural(self.total, 'pair')} of neighbouring {self.noun}s in "
                f"{corpus}. No pair ran across {limits}."
            )
        else:
            yield (
                f"We counted the {self.noun}s up to {plural(options.window[0], 'token')} before "
                f"and {options.window[1]:,} after “{options.word}” in {corpus}, within a "
                f"{'document' if options.cross_sentences else 'sentence'}.{self._describe_tags()}"
            )
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield (
            f"The {len(self):,} distinct {self.noun if options.window else 'pair'}s found at least "
            f"{times(max(options.min_count, 1))} were scored by G² of their 2 × 2 tables "
            f"{cite('Dunning 1993')} and ranked by {_RANKINGS[options.rank_by]}. "
            f"The null hypothesis was that {self.noun}s "
            "occur independently of each other; p-values are from Fisher's exact test and were "
            "not corrected."
        )

    def _describe_counting(self) -> str:
        options = self.options
        if options.window is None:
            limits = describe_limits(options.cross_sentences, options.cross_punctuation)
            return (
                f"Counted: {plural(self.total, 'pair')} of neighbours. None runs across {limits}."
            )
        left, right = options.window
        return (
            f"Counted: up to {plural(left, 'token')} before “{options.word}” and {right:,} after "
            f"it, within a {'document' if options.cross_sentences else 'sentence'}. Words that "
            f"were left out take no place in a window.{self._describe_tags()}"
        )

    def _describe_tags(self) -> str:
        tags = " or ".join(self.options.collocate_pos)
        return tags and f" Only tokens tagged {tags} counted as collocates."


def collocations(
    corpus: Corpus | Source,
    *,
    rank_by: RankBy = PairOptions.rank_by,
    min_count: int = PairOptions.min_count,
    cross_sentences: bool = False,
    cross_punctuation: bool = False,
    threads: int | None = None,
) -> Collocations:
    """Rank the pairs of neighbouring words by G², attracted pairs first.

    A pair's table counts the pairs that have its first word first and its second word second.

    Args:
        corpus: A corpus or a path.
        rank_by: The measure that orders the rows: "g2", "pmi", "log_dice" or "count".
        min_count: List only the pairs that occur this often. It changes no pair's table.
        cross_sentences: Let a pair run on into the next sentence, and across punctuation.
        cross_punctuation: Let a pair run on across a comma or another mark within a sentence.
        threads: By default, one for each core.

    >>> collocations(speeches).table["first", "second"].head(20).rows().count(("health", "care"))
    1
    """
    options = PairOptions(
        rank_by=rank_by,
        min_count=min_count,
        cross_sentences=cross_sentences,
        cross_punctuation=cross_punctuation,
        threads=threads,
    )
    aligned = Aligned.of(read_all([corpus], threads), threads)
    words = aligned.words
    text = Running.of(aligned, phrase_breaks(cross_sentences, cross_punctuation))
    with Workers("Counting pairs") as workers:
        first, second, count = _core.count_pairs(text, workers)
    total = int(count.sum())
    weights = count.astype(np.float64)
    as_first, as_second = (np.bincount(x, weights).astype(np.uint32) for x in (first, second))
    if options.min_count > 1:
        kept = np.flatnonzero(count >= options.min_count)
        first, second, count = first[kept], second[kept], count[kept]
    cells = ("count_first_only", "count_second_only")
    order, scores = _score([count, as_first[first], as_second[second]], total, cells, options)
    columns = {"first": words[first[order]], "second": words[second[order]], **scores}
    return Collocations(columns, options, (aligned.corpora[0],), total, aligned.corpora[0].notes)


def collocates(
    corpus: Corpus | Source,
    word: str,
    *,
    window: int | tuple[int, int] = 5,
    collocate_pos: Iterable[str] = (),
    rank_by: RankBy = PairOptions.rank_by,
    min_count: int = PairOptions.min_count,
    cross_sentences: bool = False,
    threads: int | None = None,
) -> Collocations:
    """Rank the words within `window` tokens of `word`, or within (left, right), by G².

    A collocate's table sets the tokens inside the windows against those outside. Each token
    counts once, however many windows hold it, and those that `word` matches never do.

    Args:
        corpus: A corpus or a path.
        word: The node: a word, a phrase, or a query such as "wom?n" or "_ADJ {woman}".
        window: The tokens on each side of it, or (left, right).
        collocate_pos: Count only tokens with these tags as collocates; `*` matches any ending.
        rank_by: The measure that orders the rows: "g2", "pmi", "log_dice" or "count".
        min_count: List only the words that stand near it this often.
        cross_sentences: Let a window run on into the next sentence.
        threads: By default, one for each core.

    >>> collocates(speeches, "united", window=(0, 1)).table["word"][0]
    'states'
    """
    options = PairOptions.of_node(
        word,
        window,
        collocate_pos,
        rank_by=rank_by,
        min_count=min_count,
        cross_sentences=cross_sentences,
        threads=threads,
    )
    aligned = Aligned.of(read_all([corpus], threads), threads)
    words = aligned.words
    corpus = aligned.corpora[0]
    if corpus.n_tokens >= LARGEST_COUNT:
        raise ValueError(f"collocates take fewer than {LARGEST_COUNT:,} tokens")
    index = Index(corpus, corpus.name or "the corpus", cross_sentences, options.threads)
    query = parse_query(word, [index])
    (nodes,), notes = index.find([query]), [*notes_on_misses(query, [index]), *query.notes]
    if not len(nodes.starts):
        raise ValueError(" ".join([f"{index.name} does not have the word {word!r}.", *notes]))
    is_near, is_node = index.windows(nodes, _reach(window))
    is_candidate = ~is_node
    if options.collocate_pos:
        is_candidate &= index.has_tag(options.collocate_pos)
        assert corpus.annotation
        notes += Tags(corpus.annotation.tags).check(options.collocate_pos, corpus.name)

    def tally(is_counted: NDArray[np.bool_]) -> Counts:
        counts = np.empty(len(words), np.uint32)
        counts[aligned.columns[0]] = np.bincount(corpus.tokens[is_counted], minlength=len(words))
        return counts

    near, frequencies = tally(is_near & is_candidate), tally(is_candidate)
    kept = np.flatnonzero(near >= max(options.min_count, 1))
    inside = np.full(len(kept), np.count_nonzero(is_near), np.uint32)
    tables = [near[kept], inside, frequencies[kept]]
    total = corpus.n_tokens - int(np.count_nonzero(is_node))
    cells = ("count_others_near", "count_elsewhere")
    order, scores = _score(tables, total, cells, options, len(nodes.starts))
    columns = {"word": words[kept[order]], **scores}
    return Collocations(columns, options, (corpus,), total, (*corpus.notes, *notes))


def _reach(window: int | tuple[int, int]) -> tuple[int, int]:
    sides = window if isinstance(window, tuple | list) and len(window) == 2 else (window, window)
    left, right = (whole_number("window", side, 0, 2**32 - 1) for side in sides)
    if not left + right:
        raise ValueError("window must reach at least one token to the left or to the right")
    return left, right


def _score(
    tables: list[Counts],
    total: int,
    cells: Sequence[str],
    options: PairOptions,
    of_node: int | None = None,
) -> tuple[Counts, dict[str, NDArray[Any]]]:
    """The rank order of counts with two margins each, and their columns in that order."""
    with Workers("Ranking", options.threads) as workers:
        order, g2, ln_p = _core.rank_tables(tables, total, workers)
    count, first, second = (column[order].astype(np.int64) for column in tables)
    first_only, second_only, not_second = first - count, second - count, total - second
    expected = first / total * second
    least_expected = np.minimum(first, total - first) * np.minimum(second, not_second)
    columns: dict[str, NDArray[Any]] = {
        "count": count,
        "g2": np.abs(g2),
        "attracted": g2 > 0,
        "expected": expected,
        cells[0]: first_only,
        cells[1]: second_only,
        "count_neither": not_second - first_only,
        "chi2": Keyness(count, second, first_only, np.maximum(not_second, 1)).chi2()
        * (not_second > 0),
        "chi2_applicable": least_expected >= _LEAST_EXPECTED * total,
        "p_fisher": from_logarithm(ln_p),
        "log10_p_fisher": ln_p / np.log(10),
        "pmi": np.log2(count / expected),
        "log_dice": 15 + np.log2(count / ((of_node or first) + second)),
    }
    if options.rank_by == "g2":
        return order, columns
    # Scores that are equal but for rounding stay in the order of G².
    again = np.argsort(-columns[options.rank_by].round(12), kind="stable")
    return order[again], {name: values[again] for name, values in columns.items()}
