"""Which words differ between two corpora, or which features between two groups of rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexperm import _core, approximations, corrections, engine, notes, tabulation
from lexperm.comparison import Comparison, Side
from lexperm.design import Design
from lexperm.display import plural
from lexperm.frequency_lists import WordList
from lexperm.inputs import Rows
from lexperm.matrix import Aligned, Margins, Matrix
from lexperm.measures import Keyness, dispersion, signed_g2
from lexperm.options import CorpusKeywords, CountKeywords, Options
from lexperm.problem import Problem
from lexperm.pvalues import Floats, PValues
from lexperm.result import Columns
from lexperm.sequences import align, describe_limits
from lexperm.units import ROLES, Units, roles

if TYPE_CHECKING:
    from lexperm.corpus import Corpus
    from lexperm.readers.listing import Source

_DOCUMENT_DRAWS = 10_000
_FEWEST_DOCUMENT_DRAWS = 1_000
_DOCUMENT_WORK = 5e9
"""Entries times shuffles, past which `p_documents` takes fewer shuffles."""


def compare(
    target: Corpus | WordList | Source,
    reference: Corpus | WordList | Source,
    **options: Unpack[CorpusKeywords],
) -> Comparison:
    """Test every word for a difference in frequency between two corpora, or two paths.

    By default this shuffles pages of 250 tokens, gives each word its exact two-sided p, corrects
    with Holm's method, and adds the p from shuffling whole documents. `Options` has the rest.

        result = compare("austen/", "shakespeare/")
        result = compare(novels, plays, unit="document", strata="decade")
        result = compare(novels, WordList.read("reference.txt"), method="asymptotic")
    """
    settings = Options(**options)
    if isinstance(target, WordList) or isinstance(reference, WordList):
        return _compare_lists([target, reference], settings)
    return compare_corpora(read_pair(target, reference), settings)


def compare_counts(
    counts: Any,
    is_target: ArrayLike,
    words: Sequence[str] | None = None,
    sizes: ArrayLike | None = None,
    *,
    strata: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    **options: Unpack[CountKeywords],
) -> Comparison:
    """Test every column of a units × features matrix of counts, dense or from scipy.sparse.

    `is_target` labels the rows, and `words` names the columns. `sizes` is each row's length in
    tokens: its sum by default, or one number for equal pages. `strata` and `cluster` take a value
    for each row. The other options are those of `compare`.

        compare_counts([[3, 0], [4, 1], [0, 2], [1, 2]], [True, True, False, False], sizes=10)
    """
    if only_for_corpora := options.keys() & {"page_size", "ngram", "cross_sentences"}:
        raise ValueError(f"{only_for_corpora.pop()} is for corpora; here the rows are the units")
    settings = Options(
        **options,
        strata=None if strata is None else "stratum",
        cluster=None if cluster is None else "cluster",
    )
    rows = Rows.check(counts, is_target, words, sizes, strata, cluster)
    margins = rows.matrix.margins(rows.is_target)
    columns = tabulation.frequent(margins, settings)
    sides = [
        Side("", int(rows.sizes[own].sum()), units=int(own.sum()))
        for own in (rows.is_target, ~rows.is_target)
    ]
    keyness = tabulation.keyness(margins, columns, [side.tokens for side in sides], settings)
    chosen = Chosen(rows.words[columns], columns, keyness, settings)
    unit = options.get("unit", "unit")
    tested = chosen.test(rows.matrix, rows.sizes, rows.design, unit)
    further = chosen.dispersions(rows.matrix, rows.sizes, rows.is_target)
    table = chosen.tabulate(tested, further)
    return Comparison(table, settings, sides[0], sides[1], unit, (*rows.notes, *tested.notes))


def read_pair(target: Corpus | Source, reference: Corpus | Source) -> tuple[Corpus, Corpus]:
    """Two comparable corpora. A path is read with the other corpus's tokenizer."""
    first, second = read_all([target, reference])
    return first, second


def read_all(sources: Sequence[Corpus | Source]) -> list[Corpus]:
    """Comparable corpora. A path is read with the tokenizer of the first that is already read."""
    from lexperm.corpus import Corpus, as_corpus, check_comparable

    if any(isinstance(source, WordList) for source in sources):
        raise ValueError("this analysis needs the texts, and a word list has none")
    like = next((given for given in sources if isinstance(given, Corpus)), None)
    corpora = [as_corpus(source, like=like) for source in sources]
    for role, corpus in zip(roles(corpora), corpora, strict=True):
        if not corpus.n_tokens:
            name = f"{corpus.name} " if corpus.name and role in ROLES else ""
            raise ValueError(f"the {role} corpus {name}is empty: it has no words")
    check_comparable(*corpora)
    return corpora


def compare_corpora(corpora: tuple[Corpus, Corpus], options: Options) -> Comparison:
    """`compare`, for corpora from `read_pair` and options already checked."""
    trial = Trial.run(align(corpora, options), options)
    target, reference = (
        Side(corpus.name, corpus.n_tokens, corpus.n_documents, units)
        for corpus, units in zip(corpora, trial.units, strict=True)
    )
    remarks = (*on_corpora(corpora), *on_options(options), *trial.tested.notes)
    table = trial.chosen.tabulate(trial.tested, trial.further)
    return Comparison(table, options, target, reference, options.unit, remarks, corpora)


def check_list_options(options: Options) -> None:
    """Refuse the options that need more than a word list holds."""
    if options.method != "asymptotic":
        raise ValueError(
            f"method={options.method!r} needs pages or documents, and a word list has only totals. "
            "The one test possible is method='asymptotic', the χ² test of G², whose p-values are "
            "usually far too small because words come in bursts"
        )
    if options.ngram > 1 or options.unit != "page" or "dp" in tabulation.wanted_measures(options):
        raise ValueError("phrases, documents and DP need the texts, and a word list has none")


def _compare_lists(given: Sequence[Corpus | WordList | Source], options: Options) -> Comparison:
    check_list_options(options)
    sources = [own if isinstance(own, WordList) else read_all([own])[0] for own in given]
    corpus = next((own for own in sources if not isinstance(own, WordList)), None)
    lists, sides = [], []
    for own in sources:
        if isinstance(own, WordList):
            lists.append(own if corpus is None else own.tokenized(corpus.tokenizer))
            sides.append(Side(own.name, lists[-1].n_tokens))
        else:
            lists.append(WordList.of(own))
            sides.append(Side(own.name, own.n_tokens, own.n_documents))
    remarks = [note for own in lists for note in own.notes]
    known = lists[0].counts.keys() | lists[1].counts.keys()
    for role, own in zip(ROLES, lists, strict=True):
        if own.unlisted:
            remarks.append(
                f"The {role} list leaves out {plural(own.unlisted, 'token')}, so the count of a "
                f"word that it lacks is unknown. Not tested for that reason: "
                f"{plural(len(known - own.counts.keys()), 'word')}."
            )
            known &= own.counts.keys()
    words = list(known)
    a, b = (np.array([own.counts.get(word, 0) for word in words], np.int64) for own in lists)
    margins = Margins(a, b, np.sign(a), np.sign(b))
    chosen = Chosen.alphabetical(words, margins, [side.tokens for side in sides], options)
    table = chosen.tabulate(chosen.test_asymptotically(), {})
    remarks += on_options(options)
    return Comparison(table, options, sides[0], sides[1], options.unit, tuple(remarks))


@dataclass(frozen=True)
class Trial:
    """One corpus tested against the others, before it becomes a table."""

    chosen: Chosen
    tested: Tested
    further: Columns
    units: Sequence[int | None]
    """The pages or documents in the test, on each side."""

    @classmethod
    def run(cls, aligned: Aligned, options: Options, target: int = 0) -> Trial:
        documents = Units.documents(aligned.corpora, options, target)
        has_units = options.method != "asymptotic"
        by_page = options.unit == "page" and has_units
        units = Units.pages(aligned.corpora, options, target) if by_page else documents

        matrix = aligned.count(documents.spans)
        margins = matrix.margins(documents.is_target)
        sides = (documents.is_target, ~documents.is_target)
        tokens = [int(documents.sizes[own].sum()) for own in sides]
        chosen = Chosen.alphabetical(aligned.words, margins, tokens, options)
        further: dict[str, NDArray[Any]] = {
            "range_target": margins.range_target[chosen.columns],
            "range_reference": margins.range_reference[chosen.columns],
        }
        dispersions = chosen.dispersions(matrix, documents.sizes, documents.is_target)
        if options.unit == "document" and has_units:
            tested = chosen.test(matrix, documents.sizes, documents.design, "document")
            further["p_documents"] = tested.pvalues.p(options.sides)
        else:
            further["p_documents"], on_documents = chosen.p_documents(matrix, documents)
            if by_page:
                del matrix  # Two matrices at once would set the peak of memory.
                matrix = aligned.count(units.spans)
            tested = chosen.test(matrix, units.sizes, units.design, options.unit)
            tested = replace(tested, notes=[*tested.notes, *on_documents])
        n_units = [int(own.sum()) for own in (units.is_target, ~units.is_target)]
        return cls(chosen, tested, further | dispersions, n_units if has_units else [None, None])


@dataclass(frozen=True)
class Tested:
    pvalues: PValues
    ln_adjusted: Floats
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Chosen:
    """The words that are frequent enough to test, and the steps from them to a table."""

    words: NDArray[np.object_]
    columns: NDArray[np.intp]
    counts: Keyness
    options: Options

    @classmethod
    def alphabetical(
        cls, words: Sequence[str], margins: Margins, tokens: Sequence[int], options: Options
    ) -> Chosen:
        # A sub-corpus's vocabulary has words that it never uses.
        columns = tabulation.frequent(margins, replace(options, min_count=options.min_count or 1))
        names = [words[column] for column in columns.tolist()]
        order = np.array(sorted(range(len(names)), key=names.__getitem__))
        counts = tabulation.keyness(margins, columns[order], tokens, options)
        return cls(np.array(names, dtype=object)[order], columns[order], counts, options)

    def test(self, matrix: Matrix, sizes: NDArray[np.uint64], design: Design, unit: str) -> Tested:
        if self.options.method == "asymptotic":
            return self.test_asymptotically()
        problem = Problem.of_words(matrix, self.columns, sizes, design, self.options)
        pvalues = engine.find_p(problem, self.options, self._name)
        remarks = list(notes.on_test(problem, pvalues, self.options, unit))
        if self.options.correction == "westfall-young":
            return Tested(pvalues, engine.westfall_young(problem, pvalues, self.options), remarks)
        return Tested(pvalues, corrections.adjust(pvalues.ln_p, self.options.correction), remarks)

    def test_asymptotically(self) -> Tested:
        options, counts = self.options, self.counts
        if options.strata or options.cluster or options.statistic in ("rank", "presence"):
            raise ValueError(
                "method='asymptotic' tests G² of the pooled counts, so it takes no strata, no "
                "clusters and no other statistic"
            )
        g2 = signed_g2(counts.a, counts.n1, counts.b, counts.n2)
        pvalues = approximations.chi_squared_test(g2, options)
        return Tested(pvalues, corrections.adjust(pvalues.ln_p, options.correction))

    def p_documents(self, matrix: Matrix, documents: Units) -> tuple[Floats, list[str]]:
        """The unadjusted p from shuffling whole documents, and what to say about it."""
        design, sides, alpha = documents.design, self.options.sides, self.options.alpha
        if design.smallest_p(sides) > alpha:
            reason = notes.on_floor(design, self.options, "document")
            return np.full(len(self.words), np.nan), [f"{reason}, so p_documents is left empty."]
        affordable = _DOCUMENT_WORK / matrix.entries_per_word()[self.columns].sum()
        draws = int(np.clip(round(affordable, -3), _FEWEST_DOCUMENT_DRAWS, _DOCUMENT_DRAWS))
        draws = max(draws, int(min(10 * sides / alpha, 1e6)))
        options = replace(self.options, method="auto", n_resamples=draws, correction="none")
        problem = Problem.of_words(matrix, self.columns, documents.sizes, design, options)
        pvalues = engine.find_p(problem, options, self._name, few_arrangements=3 * draws)
        remarks = []
        if pvalues.draws.any():
            remarks.append(
                f"p_documents is unadjusted, and from {draws:,} shuffles where not exact."
            )
        if problem.tokens_cut:
            remarks.append(notes.on_length_matching(problem, "p_documents"))
        return pvalues.p(sides), remarks

    def dispersions(
        self, matrix: Matrix, sizes: NDArray[np.uint64], is_target: NDArray[np.bool_]
    ) -> dict[str, Floats]:
        if "dp" not in tabulation.wanted_measures(self.options):
            return {}
        own_rows = zip(ROLES, (is_target, ~is_target), strict=True)
        return {
            f"dp_{role}": dispersion(matrix, sizes, own)[self.columns] for role, own in own_rows
        }

    def tabulate(self, tested: Tested, further: Columns) -> Columns:
        return tabulation.tabulate(
            self.words, self.counts, tested.pvalues, tested.ln_adjusted, further, self.options
        )

    def _name(self, row: int) -> str:
        return repr(self.words[row])


def on_corpora(corpora: Sequence[Corpus]) -> Iterator[str]:
    """What reading left out or guessed."""
    yield from dict.fromkeys(note for corpus in corpora for note in corpus.notes)
    if empty := sum(int((np.diff(corpus.offsets) == 0).sum()) for corpus in corpora):
        yield f"Left out of the test: {plural(empty, 'empty document')}."
    for corpus in corpora:
        if corpus.n_documents == 1 and (corpus.gaps & _core.REMOVED != 0).mean() > 0.9:
            yield (
                f"{corpus.name or 'A corpus'} was read as running text, but has a number or a "
                "removed word beside nearly every word. If it is a word list, use WordList.read "
                "or --word-list."
            )


def on_options(options: Options) -> Iterator[str]:
    """What the summary of a comparison does not say of itself."""
    if options.ngram > 1:
        yield (
            f"No phrase crosses {describe_limits(options.cross_sentences)}. A phrase belongs to "
            "the page of its first word, and rates are per million words."
        )
    has_pages = options.unit == "page" and options.method != "asymptotic"
    if not has_pages and options.page_size != Options.page_size:
        yield "This test has no pages, so page_size has no effect."
