"""Whether corpora differ at all, by how much, and in which words."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import listing, plural, some_of, state_p
from lexperm.analyses.pairs import how_many_differ, pair_fields, read_for_pairs
from lexperm.analyses.vocabularies.carriers import Vocabularies, leading_rows
from lexperm.analyses.vocabularies.openings import Openings
from lexperm.analyses.vocabularies.options import DistanceOptions, PairCorrection, Shuffling
from lexperm.corpora.sources import notes_on
from lexperm.counting.aligned import Aligned
from lexperm.counting.counts import Side
from lexperm.counting.options import ColumnNames
from lexperm.counting.stretches import Stretches
from lexperm.results import fields, in_brief, notes, phrases, tabulation
from lexperm.results.cells import p_at
from lexperm.results.citations import Citations
from lexperm.results.columns import Table
from lexperm.results.display import Block, Display, Field
from lexperm.results.names import as_heading, brief, check_names, renamed
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats import corrections
from lexperm.stats.design import Design
from lexperm.stats.options import Options, Resamples
from lexperm.stats.pvalues import PValues
from lexperm.stats.testing import Facts
from lexperm.stats.vocabularies import Measured

if TYPE_CHECKING:
    import polars as pl

    from lexperm.corpora.corpus import Corpus
    from lexperm.reading.files.listing import Source

_LEADING_WORDS = 8
_WORDS_IN_PAPERS = 25
_SIDES = "first", "second"


@dataclass(frozen=True, eq=False, repr=False)
class Distance(Result):
    """A row for each pair of corpora.

    `distance` runs from 0, for the same words at the same rates, to 1, for no word in common.
    `expected` is its mean when the pair's documents are shuffled, and `excess` the difference.
    """

    options: DistanceOptions
    corpora: tuple[Corpus, ...]
    stretch: int
    """The tokens that each document gave."""
    notes: tuple[str, ...]
    facts: tuple[Facts, ...] = field(metadata=NO_SETTING)
    _vocabularies: Vocabularies

    @property
    def _keys(self) -> list[str]:
        """What the table calls each corpus."""
        return self._vocabularies.openings.names

    @property
    def title(self) -> str:
        if len(self) == 1:
            return f"The distance between {listing(self.names)}"
        return f"The distances between {len(self.corpora):,} corpora"

    @property
    def is_significant(self) -> NDArray[np.bool_]:
        """For each pair, whether it differs after the correction."""
        return self.columns["p_adjusted"] <= self.options.alpha

    def words(self, first: str | None = None, second: str | None = None) -> pl.DataFrame:
        """Each word's counts in the stretches, and its share of the squared distance.

        Where there are more than two corpora, name the two whose words you want.
        """
        return Result(self.carriers(first, second)).table

    def carriers(self, first: str | None = None, second: str | None = None) -> Table:
        """The columns of `words`, as NumPy arrays."""
        names = self._keys
        places = {name: place for own in (names, self.names) for place, name in enumerate(own)}
        if first is None and second is None and len(names) == 2:
            first, second = names
        if first not in places or second not in places or places[first] == places[second]:
            raise ValueError(f"name two of the corpora, which are {some_of(map(repr, names))}")
        pair = places[first], places[second]
        return self._vocabularies.carriers(self._vocabularies.measured(pair))

    @property
    def figures(self) -> dict[str, str]:  # type: ignore[override]
        if len(self) == 1:
            return {"distance": "The words that carry most of the distance."}
        return {
            "distance": "How far apart each pair is in vocabulary.",
            "dendrogram": "The corpora as a tree, in which the most alike are joined first.",
        }

    def leading_words(self, most: int) -> list[str]:
        if len(self) > 1:
            return []
        words = self.carriers()
        return list(words["word"][np.concatenate(leading_rows(words, most // 2))])

    def findings(self) -> list[str]:
        columns, names, test = self.columns, self.names, self.options.test
        if len(self) == 1:
            verdict = "differ" if self.is_significant[0] else "do not differ significantly"
            within = f", {phrases.held_fixed(test)}" if test.held_fixed else ""
            sentence = (
                f"The vocabularies of {listing(names)} {verdict}{within}: their distance is "
                f"{columns['distance'][0]:.3f}, where chance alone would give "
                f"{columns['expected'][0]:.3f} ({state_p(*p_at(columns, 'p', 0))})."
            )
            return [in_brief.joined(sentence, notes.caveat(self.notes))]
        found = int(self.is_significant.sum())
        sentence = f"{how_many_differ(found, len(self))} in vocabulary."
        if found:
            rows = np.array([columns["excess"].argmax(), columns["excess"].argmin()])
            far, near = map(
                listing, zip(*(own.cells(rows) for own in self.fields()[:2]), strict=True)
            )
            sentence += f" Allowing for chance, {far} are furthest apart, and {near} are closest."
        return [sentence]

    def description(self) -> list[str]:
        test, tokens = self.options.test, sum(corpus.n_tokens for corpus in self.corpora)
        how = in_brief.shuffling(test, "distance")
        ways, level = in_brief.p_values(self.columns, test), in_brief.level(test, len(self))
        return [
            *(in_brief.pair(self.names, *map(Side.of, self.corpora)) if len(self) == 1 else []),
            "Measure: the Jensen-Shannon distance between the rates of all words. "
            + self._vocabularies.openings.used(tokens),
            in_brief.joined(f"Test: {how}.", ways, level),
            in_brief.null(test, "document"),
        ]

    def tables(self, top: int | None = None) -> list[Display]:
        if len(self) > 1:
            return super().tables(top)
        words, parts = self.carriers(), dict(zip(_SIDES, self.names, strict=True))
        columns = [fields.of_column(words, "word")]
        for side, name in parts.items():
            for stem, heading in [("count", "Count"), ("per_million", "Per million")]:
                columns.append(
                    fields.of_column(
                        words, f"{stem}_{side}", heading=heading, group=as_heading(name)
                    )
                )
        meaning = (
            f"Counts and rates are from {self._vocabularies.openings.describe()}. A word's share "
            "is how much of the distance (strictly, of its square) is due to that word."
        )
        columns.append(fields.of_numbers("Share", words["share"], ".1%", meaning=meaning))
        sides = zip(self.names, leading_rows(words, len(words["word"])), strict=True)
        blocks = [Block(f"More frequent in {name}", rows) for name, rows in sides]
        carriers = Display("The words that add most to the distance", columns, blocks)
        return [*super().tables(top), carriers.printed(top or _WORDS_IN_PAPERS)]

    def blocks(self) -> list[Block]:
        return [Block("", np.argsort(-self.columns["excess"], kind="stable"))]

    def fields(self) -> list[Field]:
        group = "Words that set it apart"
        return [
            *pair_fields(self.columns, dict(zip(self._keys, self.names, strict=True))),
            self.field("distance"),
            self.field("expected"),
            self.field("excess"),
            *map(self.field, ["p", "p_adjusted"][: min(len(self), 2)]),
            *(
                self.field(
                    f"words_{side}",
                    heading=f"{side.capitalize()} corpus",
                    group=group,
                    shown="in the report",
                )
                for side in _SIDES
            ),
        ]

    @property
    def meanings(self) -> dict[str, str]:
        return {
            "distance": "The distance runs from 0, for the same words at the same rates, to 1, for "
            "no word in common.",
            "expected": "Two samples of one kind of text never have quite the same words, and the "
            "expected distance is what shuffled texts give.",
            "excess": "The excess is the distance beyond that.",
            "p_adjusted": in_brief.adjusted(self.options.test, len(self)),
        }

    def sentences(self, cite: Citations) -> Iterator[str]:
        test = self.options.test
        which = "each pair of " if len(self) > 1 else ""
        yield f"We compared {which}{phrases.sides(self.labelled())}."
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield self._vocabularies.openings.sentence()
        yield (
            "The distance was the square root of the Jensen-Shannon divergence "
            f"{cite('Lin 1991')}, in bits, between the relative frequencies of all words. We "
            "tested it with a one-sided permutation test, and took its mean under shuffling as "
            "the expected distance."
        )
        yield phrases.strata(self.facts, test) if len(self) == 1 else phrases.strata_of_pairs(test)
        yield phrases.copies(self.corpora, test)
        yield phrases.null_hypothesis(test, "document")
        yield phrases.p_values(self.columns, test, cite)
        yield phrases.correction(test, len(self), cite)


def distance(
    corpora: Corpus | Source | Sequence[Corpus | Source] | Mapping[str, Corpus | Source],
    other: Corpus | Source | None = None,
    *,
    by: str | None = None,
    names: Sequence[str] | None = None,
    stretch: int | None = None,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    method: Shuffling = DistanceOptions.method,
    n_resamples: Resamples = Options.n_resamples,
    correction: PairCorrection = DistanceOptions.correction,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> Distance:
    """Measure how far apart the vocabularies of corpora are, and test it by shuffling documents.

    The measure is the Jensen-Shannon distance. Every document gives an equally long stretch.

    Args:
        corpora: The first of two corpora or paths; a list of them, or a dict by name; or one
            corpus to split.
        other: The second of two.
        by: The metadata column to split one corpus by.
        names: What to call the corpora, with one name for each.
        stretch: The tokens to take from the start of each document. Shorter documents are left
            out. By default, the length that nine documents in ten reach.
        strata: Metadata columns. Documents are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        cluster: A metadata column. Documents with the same value move together, and every
            cluster gives equally many.
        keep_copies: Count identical documents one by one, and not once.
        method: "auto" lists all arrangements if they are few; or "exact" or "sample".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: For many pairs: "holm-tarone", "holm", "bonferroni", "bh", "by" or "none".
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> distance(speeches, by="president").table.select("first", "second").row(0)
    ('president=Bush', 'president=Clinton')
    """
    options = DistanceOptions.of(locals())
    labels = check_names(names, None if other is None else 2)
    groups = renamed(read_for_pairs(corpora, other, by, options.threads), names)
    sizes = [np.diff(group.offsets) for group in groups]
    stretches = Stretches.of(groups, sizes, options.stretch, options.test)
    openings = Openings(groups, stretches, options.test)
    vocabularies = Vocabularies(openings, Aligned.of(groups, threads))
    pairs = list(combinations(range(len(groups)), 2))
    rows, tests, designs = [], [], []
    for pair in pairs:
        measured = vocabularies.measured(pair)
        pvalues, expected = measured.test(options.test, len(pairs))
        rows.append(_row([openings.names[side] for side in pair], vocabularies, measured, expected))
        tests.append(pvalues)
        designs.append(measured.design)
    table = _table(rows, PValues.joined(tests), designs, options.test)
    remarks = [
        *notes_on(groups, keep_copies),
        *openings.notes(),
        *_on_designs(table, labels or brief(openings.names), designs, options.test),
    ]
    return Distance(
        table,
        options,
        tuple(groups),
        stretches.length,
        tuple(remarks),
        tuple(Facts(design, len(pairs)) for design in designs),
        vocabularies,
        labels=labels,
    )


def _row(
    names: Sequence[str], vocabularies: Vocabularies, measured: Measured, expected: float
) -> dict[str, Any]:
    words, found = vocabularies.carriers(measured), math.sqrt(min(max(measured.observed, 0), 1))
    leading = [
        ", ".join(words["word"][rows]) or None for rows in leading_rows(words, _LEADING_WORDS)
    ]
    row = {"first": names[0], "second": names[1], "distance": found, "expected": expected}
    row["excess"] = found - expected
    row["documents_first"], row["documents_second"] = measured.design.rows
    row["words_first"], row["words_second"] = leading
    return row


def _table(
    rows: Sequence[dict[str, Any]], pvalues: PValues, designs: Sequence[Design], options: Options
) -> Table:
    texts = "first", "second", "words_first", "words_second"
    columns = {
        name: np.array([row[name] for row in rows], object if name in texts else None)
        for name in rows[0]
    }
    ln_adjusted = corrections.adjust(pvalues.ln_p, options.correction, np.log(_floors(designs)))
    columns |= tabulation.outcomes(pvalues, ln_adjusted, options)
    del columns["direction"], columns["guarded"]
    leading = "first", "second", "distance", "expected", "p", "p_adjusted"
    return {name: columns[name] for name in leading} | columns


def _floors(designs: Sequence[Design]) -> list[float]:
    """The least p of each. If the sides can swap all their texts, two deals give one distance."""
    return [design.smallest_p(1 + all(n == 2 * k for n, k in design.strata)) for design in designs]


def _on_designs(
    table: Table, called: Sequence[str], designs: Sequence[Design], options: Options
) -> Iterator[str]:
    """Which strata were formed, and which pairs have too few texts to be found different."""
    if len(designs) == 1:
        yield from notes.on_strata(designs[0], options, "document")
    floors = _floors(designs)
    bar = options.alpha / corrections.divisor(options.correction, len(designs))
    few = np.flatnonzero((np.array(floors) > bar) & (table["p_adjusted"] > options.alpha)).tolist()
    moved = "cluster" if options.cluster else "document"
    if few and len(designs) == 1:
        limit = f"cannot go below {floors[0]:.2g}" if floors[0] < 1 else "is always 1"
        text = f"With so few {moved}s to shuffle, p {limit}, however much the corpora differ."
        yield notes.TooFew.about(moved, text)
    elif few:
        pairs = list(combinations(called, 2))
        names = some_of((" with ".join(pairs[row]) for row in few), 3)
        yield (
            f"There are so few {moved}s to shuffle in {plural(len(few), 'pair')} that even a large "
            f"distance may not pass the correction: {names}."
        )
