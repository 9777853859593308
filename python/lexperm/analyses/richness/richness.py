"""Whether two corpora differ in lexical richness."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from lexperm._base.wording import Note, capitalized, plural, score, some_of, state_p
from lexperm.analyses.pairs import brief_names, naming_pair, read_for_pairs
from lexperm.analyses.richness.documents import Allowances, test_means
from lexperm.analyses.richness.groups import GroupRichness
from lexperm.analyses.richness.options import RichnessMeasure, RichnessOptions
from lexperm.analyses.richness.scores import Scores
from lexperm.analyses.richness.tables import of_scores
from lexperm.analyses.two_samples import PermutationResult, test_values
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import ROLES, notes_on, roles
from lexperm.counting.counts import Side
from lexperm.counting.options import ColumnNames, Unit
from lexperm.counting.units import TooShortError, group_labels
from lexperm.reading.files.listing import Source
from lexperm.results import fields, in_brief, notes, phrases, tabulation
from lexperm.results.cells import p_at
from lexperm.results.citations import Citations
from lexperm.results.columns import Table
from lexperm.results.display import Display, Field
from lexperm.results.lengths import on_lengths
from lexperm.results.names import brief, check_names, renamed
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats.design import Design
from lexperm.stats.options import Alternative, Method, Options, Resamples
from lexperm.stats.pvalues import Floats, PValues
from lexperm.stats.testing import Facts


@dataclass(frozen=True, eq=False, repr=False)
class Richness(Result, PermutationResult):
    """The test of one measure, as one row and as the attributes of a `PermutationResult`."""

    options: RichnessOptions
    corpora: tuple[Corpus, Corpus]
    target: Side
    reference: Side
    values_target: Floats
    """The score of each unit that has one, in order."""
    values_reference: Floats
    p_documents: float | None
    """p from shuffling whole documents, unless they are too few to reach alpha."""
    notes: tuple[str, ...]
    check_facts: Facts | None = field(metadata=NO_SETTING)
    """What the test by document did, beside a test by page."""
    allowances: Allowances = field(metadata=NO_SETTING)

    figures: ClassVar = {
        "richness": "The scores of both corpora. Each box holds the middle half of them."
    }

    @property
    def measure(self) -> str:
        """The name of the measure, or of the user's function."""
        return self.options.name

    @property
    def unit(self) -> str:
        return self.options.unit

    @property
    def mean_target(self) -> float:
        return float(self.values_target.mean())

    @property
    def mean_reference(self) -> float:
        return float(self.values_reference.mean())

    @property
    def title(self) -> str:
        return "Lexical richness: " + " against ".join(self.names)

    def findings(self) -> list[str]:
        options, means = self.options, [self.mean_target, self.mean_reference]
        measure, (first, second) = f"The mean {options.formula.title}", self.names
        figures = f"{score(means[0])} against {score(means[1])}"
        p = state_p(*p_at(self.columns, "p", 0))
        within = f", {phrases.held_fixed(options.test)}" if options.test.held_fixed else ""
        figures = f"overall {figures}" if within else figures
        if self.pvalue > options.alpha:
            claim = {"greater": "higher", "less": "lower"}.get(options.alternative, "different")
            where = (
                f"in {first} than in {second}"
                if claim != "different"
                else f"in {first} and {second}"
            )
            return [f"{measure} is not significantly {claim} {where}{within} ({figures}; {p})."]
        way = "higher" if self.direction == "target" else "lower"
        found = f"{measure} is {way} in {first} than in {second}{within} ({figures}; {p})."
        return [in_brief.joined(found, self._on_check() if self.unit == "page" else "")]

    def _on_check(self) -> str:
        """Whether the documents bear out a difference between the pages."""
        if self.p_documents is None:
            return "The documents are too few to confirm this, so a single one may be the cause."
        p = state_p(*p_at(self.columns, "p_documents", 0))
        if {self.direction, *self.columns["direction_documents"]} == set(ROLES):
            return f"But when whole documents are compared, the difference is reversed ({p})."
        if self.p_documents > self.options.alpha:
            return (
                "This is significant by page only, and not when whole documents are compared "
                f"({p}), so a few documents may be the cause."
            )
        return f"This is confirmed when whole documents are compared ({p})."

    def description(self) -> list[str]:
        test = self.options.test
        how = in_brief.test(test, "difference in means", f"{self.unit}s", self.names[0])
        ways = in_brief.p_values(self.columns, test)
        return [
            *in_brief.pair(self.names, self.target, self.reference),
            in_brief.joined(f"Test: {how}.", ways, in_brief.level(test, 1)),
            in_brief.null(test, self.unit),
        ]

    def tables(self, top: int | None = None) -> list[Display]:
        values = dict(zip(self.names, (self.values_target, self.values_reference), strict=True))
        tests = [f"{state_p(*p_at(self.columns, 'p', 0))} by {self.unit}"]
        if self.unit == "page" and self.p_documents is not None:
            tests.append(f"{state_p(*p_at(self.columns, 'p_documents', 0))} by document")
        remark = f"The difference in means is {score(self.statistic)} ({', '.join(tests)})."
        return [
            replace(of_scores(self.title, values, self.corpora, self.options), remarks=[remark])
        ]

    def fields(self) -> list[Field]:
        columns = self.columns
        found = [fields.of_texts("Measure", [capitalized(self.options.formula.title)])]
        for role, name in self.parts.items():
            found.append(self.field(f"units_{role}", heading=f"{self.unit.capitalize()}s"))
            found.append(fields.of_numbers("Mean", columns[f"mean_{role}"], score, group=name))
        found.append(fields.of_numbers("Difference", columns["difference"], score))
        found.append(self.field("p", heading=f"p by {self.unit}"))
        has_check = self.unit == "page" and self.p_documents is not None
        return [*found, *[self.field("p_documents")] * has_check]

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, unit = self.options, self.unit
        yield phrases.compared(*self.labelled())
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield f"Lexical richness was measured as {options.described}."
        yield "No page crossed a document, and incomplete pages were left out."
        yield (
            f"We compared the scores of {self.target.units:,} against {self.reference.units:,} "
            f"{unit}s with {phrases.test(options.test, 'difference in means', cite)}."
        )
        yield phrases.null_hypothesis(options.test, unit)
        yield phrases.p_values(self.columns, options.test, cite)
        if unit == "document":
            yield from self.allowances.sentences()
        yield f"The significance level was {options.alpha:g}."
        if self.check_facts and self.p_documents is not None:
            outcome = "we also tested each document's mean score"
            yield phrases.check_by_document(self.check_facts, options.test, outcome)
            yield from self.allowances.sentences()
        if unit == "document" or self.p_documents is not None:
            yield phrases.copies(self.corpora, options.test)

    __str__ = Result.__repr__


def richness(
    target: Corpus | Source | Sequence[Corpus | Source] | Mapping[str, Corpus | Source],
    reference: Corpus | Source | None = None,
    *,
    by: str | None = None,
    names: Sequence[str] | None = None,
    measure: RichnessMeasure = RichnessOptions.measure,
    window: int = RichnessOptions.window,
    unit: Unit = Options.unit,
    page_size: int = Options.page_size,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> Richness | GroupRichness:
    """Test whether corpora, or paths, differ in a measure of lexical richness.

    By default this is the type-token ratio of pages of 250 tokens, with an exact two-sided p.
    Of three or more corpora every pair is tested, which gives a `GroupRichness`.

    Args:
        target: A corpus or a path. Without a reference, a list of them or a dict by name.
        reference: The same, to compare it with.
        by: The metadata column to split the target by, in place of a reference.
        names: What to call the corpora, with one name for each.
        measure: "ttr", "hapax", "yule_k", "mattr" or "mtld"; or a function from a page's tokens to
            a number, or to None where the page has no score.
        window: The tokens in a window of MATTR.
        unit: What is shuffled: "page" or "document".
        page_size: The tokens on a page. A document's score is the mean of its pages, which are
            shorter if the documents are, except for "ttr" and "hapax".
        strata: Metadata columns. Units are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        cluster: A metadata column. Documents with the same value move together.
        keep_copies: Count identical documents one by one in a test by document, and not once.
        alternative: "two-sided", "greater" (more in the target) or "less".
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t" and "welch".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> def word_length(words): return sum(map(len, words)) / len(words)
    >>> round(richness(democrats, republicans, measure=word_length).mean_target)
    5
    """
    settings = RichnessOptions.of(locals())
    labels = check_names(names, None if reference is None else 2)
    corpora = read_for_pairs(target, reference, by, settings.threads)
    corpora = renamed(corpora, names) if len(corpora) > 2 else corpora
    if len(corpora) > 2 and alternative != "two-sided":
        raise ValueError(f"alternative={alternative!r} needs two corpora, not {len(corpora)}")
    settings, scores = score_pair(corpora, settings)
    remarks = [*notes_on(corpora, keep_copies), *on_scores(corpora, scores, settings)]
    if len(corpora) == 2:
        return _of_pair((corpora[0], corpora[1]), scores, settings, remarks).named(names)
    keys, pairs = brief_names(corpora), {}
    for a, b in combinations(range(len(corpora)), 2):
        with naming_pair(keys, a, b):
            pair = _of_pair((corpora[a], corpora[b]), [scores[a], scores[b]], settings, [])
        pairs[keys[a], keys[b]] = pair
    return GroupRichness.of(corpora, pairs, remarks, labels)


def _of_pair(
    corpora: tuple[Corpus, Corpus],
    scores: Sequence[Scores],
    settings: RichnessOptions,
    remarks: list[str],
) -> Richness:
    tested, design, allowances = test_scores(corpora, scores, settings)
    unit = settings.unit
    remarks += notes.on_too_few(design, settings.test, unit)
    by_document: PValues | None = tested._pvalues
    check_facts = None
    if unit == "page":
        by_document, check_facts, allowances = _test_documents(corpora, scores, settings)
        remarks += notes.on_check(check_facts, settings.test)
    else:
        remarks += on_lengths(Facts(design, 1), settings.test, unit)
        scores = [pages.by_document() for pages in scores]
    if by_document is not None:
        remarks += allowances.notes()
    values = [scored.values for scored in scores]
    sides = [Side.of(corpus, len(side)) for corpus, side in zip(corpora, values, strict=True)]
    return Richness(
        **vars(tested),
        columns=_row(tested, values, by_document, settings),
        options=settings,
        corpora=corpora,
        target=sides[0],
        reference=sides[1],
        values_target=values[0],
        values_reference=values[1],
        p_documents=None if by_document is None else by_document.p(settings.test.sides).item(),
        notes=tuple(remarks),
        check_facts=check_facts,
        allowances=allowances,
    )


def score_pair(
    corpora: Sequence[Corpus], options: RichnessOptions
) -> tuple[RichnessOptions, list[Scores]]:
    """The options with a page size that fits, and each corpus's scored pages."""
    options = options.fitted([np.diff(corpus.offsets).tolist() for corpus in corpora])
    scores = [Scores.of(corpus, options) for corpus in corpora]
    for role, corpus, scored in zip(roles(corpora), corpora, scores, strict=True):
        if scored.documents.size:
            continue
        if np.diff(corpus.offsets).max() < options.page_size:
            raise TooShortError(
                f"every document of the {role} corpus is shorter than one page of "
                f"{options.page_size:,} tokens, and for richness no page crosses a document; "
                "choose a smaller page_size"
            )
        raise TooShortError(
            f"{options.name} is undefined for every {options.unit} of the {role} corpus: it has "
            f"only pages {_why_undefined(options)}"
        )
    return options, scores


def test_scores(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> tuple[PermutationResult, Design, Allowances]:
    """The test of the scored pages, or of their documents."""
    if options.unit == "document":
        design = _design(corpora, [pages.by_document() for pages in scores], options)
        tested, allowances = test_means(scores, design, options.test)
        return tested, design, allowances
    design = _design(corpora, scores, options)
    tested = test_values(
        np.concatenate([scored.numerators for scored in scores]), design, options.test
    )
    statistic = tested.statistic / float(scores[0].denominators[0])
    return replace(tested, statistic=statistic), design, Allowances()


def on_scores(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> Iterator[str]:
    """What has no score, and why."""
    least, ends = options.page_size, 0
    called = brief([corpus.name for corpus in corpora])
    for name, corpus, scored in zip(called, corpora, scores, strict=True):
        lengths = np.diff(corpus.offsets)
        is_short = lengths[scored.undefined] < least
        for documents, noun, reason in [
            (scored.undefined[is_short], "document", "shorter than one page"),
            (scored.undefined[~is_short], "page", _why_undefined(options)),
        ]:
            if documents.size:
                names = some_of(map(corpus.names.__getitem__, documents.tolist()), 5)
                source = "in " if noun == "page" else ""
                found = f"{documents.size:,} in {name} ({source}{names})"
                yield Note.of(f"There is no score for {noun}s {reason}", [found])
        ends += int((lengths[lengths >= least] % least).sum())
    if ends:
        yield (
            f"The documents' incomplete last pages have no score ({plural(ends, 'token')} in all)."
        )


def _why_undefined(options: RichnessOptions) -> str:
    return options.formula.undefined.format(window=options.window)


def _design(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> Design:
    documents = [scored.documents for scored in scores]
    is_target = np.repeat([True, False], [len(side) for side in documents])
    return Design.of(is_target, *group_labels(corpora, documents, options.test))


def _test_documents(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> tuple[PValues | None, Facts, Allowances]:
    """The test of each document's mean score, where the documents are enough to reach alpha."""
    options = replace(options, unit="document", method="auto")
    scores = [
        scored.without_copies(corpus, options)
        for scored, corpus in zip(scores, corpora, strict=True)
    ]
    tested, design, allowances = test_scores(corpora, scores, options)
    is_able = design.smallest_p(options.test.sides) <= options.alpha
    return tested._pvalues if is_able else None, Facts(design, 1, tested.draws or 0), allowances


def _row(
    tested: PermutationResult,
    values: Sequence[Floats],
    by_document: PValues | None,
    options: RichnessOptions,
) -> Table:
    row: dict[str, Any] = {
        "measure": options.name,
        "unit": options.unit,
        "units_target": len(values[0]),
        "units_reference": len(values[1]),
        "mean_target": values[0].mean(),
        "mean_reference": values[1].mean(),
        "difference": tested.statistic,
        "direction": tested.direction,
        "p": tested.pvalue,
        "log10_p": tested.log10_pvalue,
        "method": tested.method,
        **tabulation.by_document(by_document, 1, options.test),
    }
    if tested.t is not None:
        row |= {"t": tested.t, "r": tested.r}
    if tested.draws is not None:
        row |= {"hits": tested.hits, "draws": tested.draws, "at_floor": tested.at_floor}
    row["guarded"] = tested._pvalues.guarded
    return {
        name: np.array(cell, object if isinstance(cell, str) else None, ndmin=1)
        for name, cell in row.items()
    }
