"""Which conclusions depend on the size of a page, or on shuffling whole documents."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from lexperm._base.checks import whole_number
from lexperm._base.wording import format_table, paragraphs, plural, some_of
from lexperm.analyses.pipeline import Chosen
from lexperm.analyses.richness import richness as diversity
from lexperm.corpora.sources import read_pair
from lexperm.counting import histograms as tally
from lexperm.counting.matrix import Aligned
from lexperm.counting.phrases import align
from lexperm.counting.units import ROLES, TooShortError, Units
from lexperm.results import notes, tabulation
from lexperm.results.cells import cells
from lexperm.results.result import Columns, Result
from lexperm.stats import corrections
from lexperm.stats.design import Design
from lexperm.stats.options import (
    PAGE_SIZES,
    Options,
    RichnessMeasure,
    RichnessOptions,
    SensitivityKeywords,
)
from lexperm.stats.pvalues import from_logarithm

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus
    from lexperm.reading.files.listing import Source


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(Result):
    """A row for each measure of richness or word, and each unit. Measures come first."""

    options: Options
    units: tuple[str, ...]
    """The page sizes and "document", as the column `unit` spells them."""
    corpora: tuple[Corpus, Corpus]
    notes: tuple[str, ...]

    def leading_features(self, top: int) -> list[NDArray[np.intp]]:
        """The rows of each measure, the first words, and the first that depend on the unit."""
        bounds, is_word, depends = self._features()
        is_shown = ~is_word
        for is_candidate in (is_word, is_word & depends):
            is_shown[np.flatnonzero(is_candidate)[:top]] = True
        return [np.arange(bounds[at], bounds[at + 1]) for at in np.flatnonzero(is_shown)]

    def _features(self) -> tuple[NDArray[np.intp], NDArray[np.bool_], NDArray[np.bool_]]:
        """The bounds of each feature's rows, whether it is a word, and whether it depends."""
        feature, kind = self.columns["feature"], self.columns["kind"]
        is_new = np.r_[True, (feature[1:] != feature[:-1]) | (kind[1:] != kind[:-1]), True]
        bounds = np.flatnonzero(is_new)
        return bounds, kind[bounds[:-1]] == "word", self.columns["depends_on_unit"][bounds[:-1]]

    def summary(self, top: int = 10) -> str:
        options, (_, is_word, depends) = self.options, self._features()
        rows = [self._line(own) for own in self.leading_features(top)]

        sizes = [
            f"{role.capitalize()}: {own.name and own.name + ', '}{plural(own.n_tokens, 'token')}."
            for role, own in zip(ROLES, self.corpora, strict=True)
        ]
        found = [
            f"{int(depends[own].sum()):,} of {plural(int(own.sum()), noun)}"
            for own, noun in [(is_word, "word"), (~is_word, "measure")]
            if own.any()
        ]
        opening = [
            " ".join(sizes),
            notes.on_null(self.options, "page, or any document,"),
            f"The conclusion depends on the unit for {' and '.join(found)}.",
        ]
        legend = (
            f"Each cell is p ({options.alternative}). * Significant at {options.alpha:g} with "
            f"{corrections.NAMES[options.correction]}, among this table's words or among its "
            "measures. ≤ No shuffle was as extreme."
        )
        parts = [
            paragraphs(opening),
            format_table(["", "higher in", *self.units, "depends"], rows, left=2) if rows else "",
            paragraphs([*([legend] if rows else []), *(f"Note: {note}" for note in self.notes)]),
        ]
        return "\n\n".join(part for part in parts if part)

    def _line(self, rows: NDArray[np.intp]) -> list[str]:
        columns = self.columns
        marked = {
            columns["unit"][row]: p + ("*" if columns["significant"][row] else " ")
            for row, p in zip(rows, cells(columns, "p", rows), strict=True)
        }
        sides = {columns["direction"][row] for row in rows}
        return [
            columns["feature"][rows[0]],
            sides.pop() if len(sides) == 1 else "varies",
            *(marked.get(unit, "") for unit in self.units),
            "yes" if columns["depends_on_unit"][rows[0]] else "no",
        ]


def sensitivity(
    target: Corpus | Source,
    reference: Corpus | Source,
    *,
    words: Iterable[str] | None = None,
    richness: RichnessMeasure | Iterable[RichnessMeasure] = ("ttr",),
    page_sizes: Iterable[int] = PAGE_SIZES,
    **options: Unpack[SensitivityKeywords],
) -> Sensitivity:
    """Repeat the tests of words and of richness for each page size, and by document.

    `words` are by default all that have `min_count` tokens. The correction covers the words that
    are tested, and apart from them the measures, at each unit. Other options are as in `compare`.

        sensitivity("austen/", "shakespeare/", words=["woman", "brother"], alpha=0.01)
    """
    if unknown := options.keys() - SensitivityKeywords.__optional_keys__:
        raise ValueError(f"sensitivity takes no {unknown.pop()}")
    settings = Options(**options)
    if settings.method == "asymptotic" or settings.correction == "westfall-young":
        name = "method" if settings.method == "asymptotic" else "correction"
        raise ValueError(f"{name}={getattr(settings, name)!r} does not apply to every unit")
    if words is not None and "min_count" in options:
        raise ValueError("min_count chooses the words, so it has no effect beside words=")
    sizes = sorted({whole_number("page_sizes", size, 1, 2**32 - 1) for size in page_sizes})
    choices = {str(size): replace(settings, page_size=size) for size in sizes}
    choices["document"] = replace(settings, unit="document")
    given = [richness] if isinstance(richness, str) or callable(richness) else list(richness)
    measures = list(dict.fromkeys(given))
    names = [RichnessOptions(measure=measure).name for measure in measures]
    if len(set(names)) < len(names):
        raise ValueError(f"the measures need different names, but they are {', '.join(names)}")
    named = None if words is None else [words] if isinstance(words, str) else list(words)
    if named == [] and not measures:
        raise ValueError("there is nothing to test: name some words or a measure of richness")

    corpora = read_pair(target, reference, settings.threads)
    trials = _Trials(list(notes.on_corpora(corpora)))
    tables = [trials.of_measures(corpora, measures, choices)] if measures else []
    if named != []:
        tables.append(trials.of_words(corpora, named, choices))
    if not (filled := [table for table in tables if table]):
        raise ValueError(f"nothing could be tested. {' '.join(trials.notes)}")
    columns = {name: np.concatenate([table[name] for table in filled]) for name in filled[0]}
    tested = set(columns["unit"].tolist())
    units = tuple(unit for unit in choices if unit in tested)
    return Sensitivity(columns, settings, units, corpora, tuple(dict.fromkeys(trials.notes)))


@dataclass(frozen=True)
class _Trials:
    """Runs the tests at each unit, and gathers what there is to say about them."""

    notes: list[str]

    def of_words(
        self, corpora: Sequence[Corpus], named: list[str] | None, choices: dict[str, Options]
    ) -> Columns:
        by_document = choices["document"]
        if named is not None:
            by_document = replace(by_document, min_count=1)
        aligned = align(corpora, by_document)
        documents = Units.documents(corpora, by_document)
        margins = tally.margins(*tally.of_sides(aligned, by_document.page_size, target=0))
        tokens = [corpus.n_tokens for corpus in corpora]
        chosen = Chosen.alphabetical(aligned.words, margins, tokens, by_document)
        if named is not None:
            rows = _find(named, chosen.words, aligned, by_document.ngram)
            counts = tabulation.keyness(margins, chosen.columns[rows], tokens, by_document)
            chosen = Chosen(chosen.words[rows], chosen.columns[rows], counts, by_document)
        parts = []
        for unit, options in choices.items():
            try:
                units = documents if unit == "document" else Units.pages(corpora, options)
            except TooShortError:
                self.notes.append(f"No words are tested at {unit}: a corpus has no such page.")
                continue
            tested = replace(chosen, options=options).test_corpora(aligned, units)
            self.notes.extend(tested.notes)
            found = tabulation.outcomes(tested.pvalues, tested.ln_adjusted, options)
            found |= {"feature": chosen.words, "place": np.arange(len(chosen.words))}
            parts.append(found | self._about(unit, units.design, options, len(chosen.words)))
        columns = _stack(parts, "word", by_document.alpha)
        if named is None:
            # The strongest words come first, by their mean over the units.
            strength = np.bincount(columns["place"], weights=np.round(columns["log10_p"], 9))
            columns["place"] = np.argsort(np.argsort(strength, kind="stable"))[columns["place"]]
        return _in_order(columns)

    def of_measures(
        self,
        corpora: Sequence[Corpus],
        measures: Sequence[RichnessMeasure],
        choices: dict[str, Options],
    ) -> Columns:
        parts = []
        for unit, options in choices.items():
            rows: list[dict[str, Any]] = []
            for place, measure in enumerate(measures):
                settings = RichnessOptions.like(options, measure)
                try:
                    scores = diversity.score_pair(corpora, settings)
                except TooShortError:
                    self.notes.append(f"{settings.name} has no scores to test at {unit}.")
                    continue
                if undefined := sum(len(own.undefined) for own in scores):
                    self.notes.append(
                        f"Documents or pages without a score for {settings.name} at {unit}: "
                        f"{undefined:,}."
                    )
                tested, design = diversity.test_scores(corpora, scores, settings)
                found = tabulation.outcomes(tested._pvalues, tested._pvalues.ln_p, options)
                found |= {"feature": np.array([settings.name], dtype=object)}
                rows.append(
                    found | {"place": place} | self._about(unit, design, options, len(measures))
                )
            ln_p = np.array([row["log10_p"][0] for row in rows]) * np.log(10)
            for row, ln in zip(rows, corrections.adjust(ln_p, options.correction), strict=True):
                row["p_adjusted"] = np.maximum(from_logarithm(np.array([ln])), row["p"])
                row["log10_p_adjusted"] = ln / np.log(10)
            parts += rows
        return _in_order(_stack(parts, "richness", choices["document"].alpha)) if parts else {}

    def _about(self, unit: str, design: Design, options: Options, tests: int) -> dict[str, Any]:
        bar = options.alpha / corrections.divisor(options.correction, tests)
        is_blind = design.smallest_p(options.sides) > bar
        if is_blind:
            self.notes.append(
                f"{notes.on_floor(design, options, options.unit)}, so where that is too large to "
                f"pass, a miss at '{unit}' does not count in depends_on_unit."
            )
        targets = int(design.is_target.sum())
        return {
            "unit": np.array(unit, dtype=object),
            "units_target": targets,
            "units_reference": len(design.is_target) - targets,
            "is_blind": is_blind,
        }


def _stack(parts: Sequence[dict[str, Any]], kind: str, alpha: float) -> dict[str, NDArray[Any]]:
    """One table from the parts, whose single values hold for all of their rows."""
    names = [
        "feature", "kind", "unit", "units_target", "units_reference", "direction", "p", "log10_p",
        "p_adjusted", "log10_p_adjusted", "method", "at_floor", "place", "is_blind",
    ]  # fmt: skip
    parts = [part | {"kind": np.array(kind, dtype=object)} for part in parts]
    columns = {
        name: np.concatenate([np.broadcast_to(part[name], len(part["p"])) for part in parts])
        for name in names
    }
    significant, place = columns["p_adjusted"] <= alpha, columns["place"]
    conclusion = np.where(significant, 1 + (columns["direction"] == "target"), 0)
    counts = significant | ~columns.pop("is_blind")
    is_drawn = np.zeros((place.max() + 1, 3), bool)
    is_drawn[place[counts], conclusion[counts]] = True
    return columns | {"significant": significant, "depends_on_unit": (is_drawn.sum(1) > 1)[place]}


def _in_order(columns: dict[str, NDArray[Any]]) -> Columns:
    order = np.argsort(columns.pop("place"), kind="stable")
    return {name: values[order] for name, values in columns.items()}


def _find(
    named: Sequence[str], words: NDArray[np.object_], aligned: Aligned, ngram: int
) -> list[int]:
    """The places of a user's words or phrases, once spelled as the corpora spell them."""
    normalize = aligned.corpora[0].tokenizer.normalize
    spelled = [" ".join(map(normalize, name.split() if ngram > 1 else [name])) for name in named]
    places = {word: place for place, word in enumerate(words.tolist())}
    if missing := [repr(word) for word in spelled if word not in places]:
        raise ValueError(f"neither corpus has {some_of(missing)}")
    return [places[word] for word in dict.fromkeys(spelled)]
