"""Whether a pattern gives more different words in one corpus, in equally much text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, get_args

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import listing, some_of, state_p
from lexperm.analyses.vocabularies.openings import Openings
from lexperm.analyses.vocabularies.options import Counted, Per, ProductivityOptions, Shuffling
from lexperm.corpora.naming import ROLES
from lexperm.corpora.queries import Index, Matches, notes_on_misses, parse_query
from lexperm.corpora.sources import notes_on, read_pair
from lexperm.counting.aligned import Aligned
from lexperm.counting.counts import Side
from lexperm.counting.matrix import Matrix
from lexperm.counting.options import ColumnNames
from lexperm.counting.stretches import Stretches
from lexperm.results import fields, in_brief, notes, phrases, tabulation
from lexperm.results.cells import p_at
from lexperm.results.citations import Citations
from lexperm.results.columns import Table
from lexperm.results.display import Display, Field, all_rows
from lexperm.results.names import as_heading, check_names, renamed
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats.options import Alternative, Options, Resamples
from lexperm.stats.testing import Facts
from lexperm.stats.vocabularies import Measured

if TYPE_CHECKING:
    import polars as pl

    from lexperm.corpora.corpus import Corpus
    from lexperm.reading.files.listing import Source

_CURVE_POINTS = 30
_BAND_DRAWS = 2_048
_HEADINGS = {
    "documents": "Documents used",
    "matches": "All matches",
    "types": "Types",
    "hapaxes": "Hapaxes",
}
_MEANINGS = {"types": "different words", "hapaxes": "words that occur only once"}


@dataclass(frozen=True, eq=False, repr=False)
class Productivity(Result):
    """One row, with both corpora's types and hapaxes at the size of the smaller, `tokens`.

    For the larger corpus these are means over all choices of as many texts as the smaller has.
    """

    query: str
    options: ProductivityOptions
    corpora: tuple[Corpus, ...]
    stretch: int
    """The tokens, or the matches, that each document gave."""
    notes: tuple[str, ...]
    facts: Facts = field(metadata=NO_SETTING)
    _openings: Openings
    _measured: Measured
    _forms: Sequence[str]

    figures: ClassVar = {
        "productivity": "How the count grows as texts are added. The band is where most random "
        "choices of texts from both corpora lie."
    }

    @property
    def title(self) -> str:
        return f"The productivity of “{self.query}” in {listing(self.names)}"

    def growth(self) -> pl.DataFrame:
        """The growth curves: at each size, both corpora's mean count and the ends of the band.

        The band holds 1 - alpha of the random choices of so many texts from both corpora together.
        """
        return Result(self.curves()).table

    def curves(self) -> Table:
        """The columns of `growth`, as NumPy arrays."""
        measured, options = self._measured, self.options
        is_target = measured.design.is_target
        units = int(is_target.sum()), int((~is_target).sum())
        steps = np.linspace(1, max(units), _CURVE_POINTS).round().astype(int)
        sizes = np.union1d(steps, units).tolist()
        columns = {"tokens": np.array(sizes) * self._openings.stretches.unit_size}
        for role, most, is_own in zip(ROLES, units, (is_target, ~is_target), strict=True):
            means = [measured.of(is_own, n).observed if n <= most else np.nan for n in sizes]
            columns[f"{options.measure}_{role}"] = np.array(means)
        ends, band = [options.alpha / 2, 1 - options.alpha / 2], []
        for size in sizes:
            chosen = measured.of(np.arange(len(is_target)) < size, size)
            (counts,) = chosen.shuffled(options.seed, range(_BAND_DRAWS), options.threads)
            band.append(np.quantile(counts.round(), ends, method="inverted_cdf"))
        columns["low"], columns["high"] = np.array(band).T
        return columns

    def findings(self) -> list[str]:
        columns, options = self.columns, self.options
        target, reference = self.names
        counts = [_count(columns[f"{options.measure}_{role}"][0]) for role in ROLES]
        claim = {"greater": "more", "less": "fewer"}.get(options.alternative)
        if columns["p"][0] <= options.alpha:
            verdict = f"has {claim or ('more' if columns['direction'][0] == 'target' else 'fewer')}"
        else:
            verdict = f"does not have significantly {claim or 'more or fewer'}"
        finding = f"“{self.query}” {verdict} {options.measure} in {target} than in {reference}"
        figures = f"{counts[0]} against {counts[1]} in {self._size}"
        p = state_p(*p_at(columns, "p", 0))
        too_few = notes.caveat(self.notes)
        if not options.test.held_fixed:
            return [in_brief.joined(f"{finding}: {figures} ({p}).", too_few)]
        finding = (
            f"{finding}, {phrases.held_fixed(options.test)} ({p}). In all it has {figures}, where "
            f"chance alone would give a difference of {_count(columns['expected_difference'][0])}."
        )
        return [in_brief.joined(finding, too_few)]

    def description(self) -> list[str]:
        options, totals = self.options, [self.columns[f"matches_{role}"][0] for role in ROLES]
        if options.per == "tokens":
            totals = [corpus.n_tokens for corpus in self.corpora]
        test = options.test
        how = in_brief.test(test, f"difference in {options.measure}", "documents", self.names[0])
        return [
            *in_brief.pair(self.names, *map(Side.of, self.corpora)),
            in_brief.joined(self._commonest(), self._openings.used(sum(totals))),
            in_brief.joined(
                f"Test: {how}.", in_brief.p_values(self.columns, test), in_brief.level(test, 1)
            ),
            in_brief.null(test, "document"),
        ]

    def _commonest(self) -> str:
        """The words that the query found most, which shows whether it found what was meant."""
        measured = self._measured
        counts = measured.matrix.totals(measured.design.is_target, self.options.threads).sum(0)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        return f"Counted: “{self.query}”, which found {some_of(self._forms[n] for n in order)}."

    def tables(self, top: int | None = None) -> list[Display]:
        columns = [fields.of_texts("Corpus", self.names)]
        for name, heading in _HEADINGS.items():
            values = [self.columns[f"{name}_{role}"][0] for role in ROLES]
            group = f"In {self._size}" if name in _MEANINGS else ""
            meaning = self.meanings.get(name, "")
            spec = ",.0f" if np.allclose(values, np.round(values)) else ",.1f"
            columns.append(fields.of_numbers(heading, values, spec, group=group, meaning=meaning))
        p = state_p(*p_at(self.columns, "p", 0))
        remark = f"For the difference in {self.options.measure}, {p}."
        return [Display(self.title, columns, all_rows(len(ROLES)), [remark])]

    def fields(self) -> list[Field]:
        figures = (
            fields.of_numbers(
                heading,
                self.columns[f"{name}_{role}"],
                _count,
                group=as_heading(corpus),
                meaning=self.meanings.get(name, ""),
            )
            for role, corpus in self.parts.items()
            for name, heading in _HEADINGS.items()
        )
        return [self.field("query"), *figures, self.field("p")]

    @property
    def meanings(self) -> dict[str, str]:
        uneven = (
            "For the corpus with more documents, they are means over all choices of as many "
            "documents as the other has."
        ) * (self.columns["documents_target"].item() != self.columns["documents_reference"].item())
        return {
            "matches": "All matches are those in the whole corpus.",
            "hapaxes": in_brief.joined(
                "Types are different words, and hapaxes are those that occur only once.",
                f"Both are counted in {self._size}.",
                uneven,
            ),
        }

    @property
    def _size(self) -> str:
        """How much text is compared, such as "30,000 tokens"."""
        return f"{self.columns['tokens'][0]:,} {self.options.per}"

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, test = self.options, self.options.test
        towards = {"greater": ", for more in the target", "less": ", for fewer in the target"}
        yield phrases.compared(*self.labelled())
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield self._openings.sentence()
        yield (
            f"We counted the {options.measure} ({_MEANINGS[options.measure]}) of the query "
            f"“{self.query}” at {self._size}, by accumulating these texts one by one "
            f"{cite('Säily and Suomela 2009')}; where a corpus had more, we took the mean over all "
            "choices of its texts."
        )
        yield (
            f"We tested the difference with a {test.tails} permutation test"
            f"{towards.get(options.alternative, '')}."
        )
        yield phrases.strata([self.facts], test)
        yield phrases.copies(self.corpora, test)
        yield phrases.null_hypothesis(test, "document")
        yield phrases.p_values(self.columns, test, cite)
        yield f"The significance level was {options.alpha:g}."


def productivity(
    target: Corpus | Source,
    reference: Corpus | Source,
    query: str,
    *,
    names: Sequence[str] | None = None,
    measure: Counted = ProductivityOptions.measure,
    per: Per = ProductivityOptions.per,
    stretch: int | None = None,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    alternative: Alternative = Options.alternative,
    method: Shuffling = ProductivityOptions.method,
    n_resamples: Resamples = Options.n_resamples,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> Productivity:
    """Test whether a query has more types or hapaxes in one corpus, at an equal number of tokens.

    Every document gives an equally long stretch, and the test shuffles these between the corpora.

    Args:
        target: A corpus or a path.
        reference: The same, to compare it with.
        query: Such as "*ness", "un*" or "as * as".
        names: What to call the two corpora in the summary, tables and plots.
        measure: What is tested: "types", or "hapaxes", which are the types that occur once.
        per: What is made equal: the "tokens" of running text, or the query's own "matches".
        stretch: The tokens or matches to take from the start of each document. Documents with
            fewer are left out. By default, the number that nine documents in ten reach.
        strata: Metadata columns. Documents are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        cluster: A metadata column. Documents with the same value move together, and every
            cluster gives equally many.
        keep_copies: Count identical documents one by one, and not once.
        alternative: "two-sided", "greater" (more in the target) or "less".
        method: "auto" lists all arrangements if they are few; or "exact" or "sample".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> productivity(democrats, republicans, "*ness", stretch=3_000).table["tokens"].item()
    30000
    """
    options = ProductivityOptions.of(locals())
    labels = check_names(names, 2)
    corpora = renamed(read_pair(target, reference, options.threads), None)
    indexes = [Index(corpus, corpus.name, threads=options.threads) for corpus in corpora]
    parsed = parse_query(query, indexes)
    misses = notes_on_misses(parsed, indexes)
    found = [index.find([parsed])[0] for index in indexes]
    _check_found(query, corpora, found, misses, per)
    sizes = [
        np.diff(
            np.searchsorted(matches.starts, corpus.offsets) if per == "matches" else corpus.offsets
        )
        for corpus, matches in zip(corpora, found, strict=True)
    ]
    stretches = Stretches.of(corpora, sizes, options.stretch, options.test)
    openings = Openings(corpora, stretches, options.test, per)
    forms, matrix = _count_forms(indexes, found, stretches, options)
    if not matrix.counts.size:
        raise ValueError(
            f"{query!r} matches nothing in {openings.describe()}; choose a longer stretch, or "
            "per='matches'"
        )
    design = openings.design([0, 1])
    measured = Measured(matrix, design, measure, min(map(stretches.units, [0, 1])))
    remarks = [*notes_on(corpora, keep_copies), *misses, *openings.notes()]
    remarks += notes.on_strata(design, options.test, "document")
    remarks += notes.on_too_few(design, options.test, "document")
    return Productivity(
        _row(query, measured, found, stretches, options),
        query,
        options,
        tuple(corpora),
        stretches.length,
        tuple(remarks),
        Facts(design, 1),
        openings,
        measured,
        forms,
        labels=labels,
    )


def _check_found(
    query: str, corpora: Sequence[Corpus], found: Sequence[Matches], misses: list[str], per: Per
) -> None:
    without = [c.name for c, matches in zip(corpora, found, strict=True) if not matches.starts.size]
    if len(without) == 2:
        raise ValueError(" ".join([f"{query!r} matches nothing in either corpus.", *misses]))
    if without and per == "matches":
        raise ValueError(f"{query!r} matches nothing in {without[0]}, so per='matches' cannot work")


def _count_forms(
    indexes: Sequence[Index],
    found: Sequence[Matches],
    stretches: Stretches,
    options: ProductivityOptions,
) -> tuple[list[str], Matrix]:
    """The words or phrases that matched, and how often each unit holds them."""
    offsets = [index.corpus.offsets for index in indexes]
    if options.per == "matches":
        offsets = [
            np.searchsorted(matches.starts, at) for matches, at in zip(found, offsets, strict=True)
        ]
    of_matches, units = [], stretches.spans([0, 1], offsets)
    for index, matches, spans in zip(indexes, found, units, strict=True):
        if options.per == "tokens":
            # A phrase that runs over the end of a stretch is one that a short text cannot have.
            starts, ends = spans[:, :2].astype(np.int64).T
            spans[:, 0] = first = np.searchsorted(matches.starts, starts)
            spans[:, 1] = np.maximum(
                np.searchsorted(matches.starts + matches.lengths, ends, "right"), first
            )
        forms, numbers = index.forms(matches)
        of_matches.append(replace(index.corpus, vocabulary=forms, tokens=numbers.astype(np.uint32)))
    aligned = Aligned.of(of_matches, options.threads)
    return aligned.words.tolist(), aligned.postings(units).matrix()


def _row(
    query: str,
    measured: Measured,
    found: Sequence[Matches],
    stretches: Stretches,
    options: ProductivityOptions,
) -> Table:
    is_target = measured.design.is_target
    row: dict[str, Any] = {"query": query, "measure": options.measure}
    for name in get_args(Counted):
        for role, is_own in zip(ROLES, (is_target, ~is_target), strict=True):
            row[f"{name}_{role}"] = replace(measured, measure=name).of(is_own).observed
    row |= {"tokens": measured.size * stretches.unit_size, "per": options.per}
    pvalues, expected = measured.test(options.test)
    if options.test.held_fixed:
        row["expected_difference"] = expected
    outcomes = tabulation.outcomes(pvalues, pvalues.ln_p, options.test)
    row |= {name: values for name, values in outcomes.items() if "adjusted" not in name}
    del row["guarded"]
    for role, documents, matches in zip(ROLES, stretches.documents, found, strict=True):
        row |= {f"documents_{role}": len(documents), f"matches_{role}": len(matches.starts)}
    return {name: _cell(value) for name, value in row.items()}


def _cell(value: Any) -> NDArray[Any]:
    return np.atleast_1d(np.array(value, object) if isinstance(value, str) else value)


def _count(value: float) -> str:
    return f"{value:z,.1f}".removesuffix(".0")
