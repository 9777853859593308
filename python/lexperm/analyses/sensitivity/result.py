"""The result of repeating tests at several page sizes, and by document."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import listing, plural
from lexperm.analyses.richness.options import RICHNESS
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import Search
from lexperm.counting.counts import Side
from lexperm.counting.features import index_all
from lexperm.results import fields, in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import SIGNIFICANT, Block, Display, Field, Mark, Rows
from lexperm.results.lengths import guarding
from lexperm.results.provenance import NO_SETTING
from lexperm.results.result import Result
from lexperm.stats.options import (
    Options,
)
from lexperm.stats.testing import Facts

_MOST_NAMED = 10


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(Result):
    """A row for each measure of richness or word, and each unit. Measures come first."""

    options: Options
    units: tuple[str, ...]
    """The page sizes and "document", as the column `unit` spells them."""
    corpora: tuple[Corpus, Corpus]
    notes: tuple[str, ...]
    facts: tuple[Facts, ...] = field(metadata=NO_SETTING)
    _asked: dict[str, object]
    """The arguments that say what to test."""
    _has_uncounted: bool
    """Whether any test had too little to shuffle, and so could not change a conclusion."""

    figures: ClassVar = {
        "sensitivity": "How conclusions depend on what is shuffled. A coloured p is significant."
    }

    def leading_features(self, top: int) -> list[NDArray[np.intp]]:
        """The rows of each measure, the first words, and the first that depend on the unit."""
        bounds, is_word, depends = self._features()
        is_shown = ~is_word
        for is_candidate in (is_word, is_word & depends):
            is_shown[np.flatnonzero(is_candidate)[:top]] = True
        return [np.arange(bounds[at], bounds[at + 1]) for at in np.flatnonzero(is_shown)]

    def leading_words(self, most: int) -> list[str]:
        firsts = [rows[0] for rows in self.leading_features(most // 2)]
        return [self.columns["feature"][n] for n in firsts if self.columns["kind"][n] == "word"]

    def search(self) -> Search:
        return Search(index_all(self.corpora, self.options, self.options.threads))

    def _features(self) -> tuple[NDArray[np.intp], NDArray[np.bool_], NDArray[np.bool_]]:
        """The bounds of each feature's rows, whether it is a word, and whether it depends."""
        feature, kind = self.columns["feature"], self.columns["kind"]
        is_new = np.r_[True, (feature[1:] != feature[:-1]) | (kind[1:] != kind[:-1]), True]
        bounds = np.flatnonzero(is_new)
        return bounds, kind[bounds[:-1]] == "word", self.columns["depends_on_unit"][bounds[:-1]]

    @property
    def title(self) -> str:
        return f"Sensitivity to the size of a page, for {listing(self.names)}"

    @property
    def noun(self) -> str:
        return phrases.noun(self.options, self.corpora[0].tokenizer)

    def settings(self) -> dict[str, object]:
        from lexperm.analyses.sensitivity.trials import sensitivity

        return self.settings_for(sensitivity, **self._asked)

    def findings(self) -> list[str]:
        _, is_word, depends = self._features()
        kinds = [(is_word, self.noun, ""), (~is_word, "measure", " of richness")]
        changed = [
            f"{int(depends[kind].sum()):,} of {int(kind.sum()):,} {noun}s{end}"
            if kind.sum() > 1
            else f"the one {noun}{end}"
            for kind, noun, end in kinds
            if depends[kind].any()
        ]
        between = f"the difference between {listing(self.names)}"
        choice = "the size of a page, or on whether whole documents are compared"
        which = f"For {listing(changed)}, the conclusion" if changed else "No conclusion"
        uncounted = "This leaves aside the tests with too little to shuffle." * self._has_uncounted
        return [in_brief.joined(f"{which} about {between} depends on {choice}.", uncounted)]

    def description(self) -> list[str]:
        options = self.options
        test = in_brief.test(options, "difference", "they", self.names[0])
        return [
            *in_brief.pair(self.names, *map(Side.of, self.corpora)),
            f"Test: the texts were taken {self._ways()}. Each time, {test}.",
            in_brief.null(options, "page, or any document,"),
        ]

    def _ways(self) -> str:
        sizes = [f"{int(unit):,}" for unit in self.units if unit.isdigit()]
        ways = [f"in pages of {listing(sizes)} tokens"] if sizes else []
        return ", and ".join(ways + ["as whole documents"] * ("document" in self.units))

    def tables(self, top: int | None = None) -> list[Display]:
        """A row for each word or measure, and a column for each unit."""
        bounds, is_word, depends = self._features()
        firsts, feature_of = bounds[:-1], np.repeat(np.arange(len(is_word)), np.diff(bounds))
        directions = self.columns["direction"]
        signs = (directions == "target").astype(int) - (directions == "reference")
        agreed = np.trunc(np.bincount(feature_of, signs) / np.diff(bounds))
        sides = {1: self.names[0], -1: self.names[1], 0: "(varies)"}
        feature = self.field("feature")
        columns = [
            replace(feature, cells=lambda rows: feature.cells(firsts[rows])),
            fields.of_names("Higher in", agreed, sides),
            *(self._at(unit, feature_of) for unit in self.units),
        ]
        nouns = [("Measures", ~is_word), (f"{self.noun.capitalize()}s", is_word)]
        blocks = [
            Block(f"{noun} whose conclusion {verb}", np.flatnonzero(kind & (depends == differs)))
            for noun, kind in nouns
            for verb, differs in [("changes", True), ("stays the same", False)]
        ]
        return [Display(self.title, columns, blocks).printed(top)]

    def _at(self, unit: str, feature_of: Rows) -> Field:
        """The field of each feature's p at one unit, which is blank where it was not tested."""
        tested = np.flatnonzero(self.columns["unit"] == unit)
        blanks = {"p": np.nan, "log10_p": np.nan, "at_floor": False, "significant": False}
        columns = {}
        for name, blank in blanks.items():
            columns[name] = np.full(feature_of[-1] + 1, blank)
            columns[name][feature_of[tested]] = self.columns[name][tested]
        p = fields.of_column(columns, "p", heading="p by document")
        if unit.isdigit():
            p = replace(p, heading=f"{int(unit):,}", group="p by page size in tokens")
        if len(tested) <= feature_of[-1]:
            p = replace(p, meaning="A cell is blank where the texts were too short for that test.")
        meaning = f"{SIGNIFICANT} marks a p that is significant at {self.options.alpha:g}."
        if self.options.correction != "none":
            meaning = (
                f"The p-values are not adjusted. {SIGNIFICANT} marks those that are significant at "
                f"{self.options.alpha:g} after {phrases.CORRECTIONS[self.options.correction].name}"
                f", which counts the {self.noun}s and the measures separately."
            )
        return fields.marked(p, Mark(SIGNIFICANT, meaning, columns["significant"].__getitem__))

    def fields(self) -> list[Field]:
        units = {unit: spell_unit(unit).capitalize() for unit in self.units}
        sides = self.parts | {"neither": "neither"}
        return [
            self.field("feature"),
            fields.of_names("Shuffled", self.columns["unit"], units),
            fields.of_names("Higher in", self.columns["direction"], sides),
            *map(self.field, ("p", "p_adjusted", "significant")),
            self.field("depends_on_unit", heading="Conclusion changes"),
        ]

    def field(self, name: str, /, **settings: Any) -> Field:
        if name != "feature":
            return super().field(name, **settings)
        features, kinds = self.columns["feature"], self.columns["kind"]

        def cells(rows: Rows) -> list[str]:
            pairs = zip(features[rows].tolist(), kinds[rows].tolist(), strict=True)
            return [_title(name) if kind == "richness" else name for name, kind in pairs]

        return Field(f"{self.noun.capitalize()} or measure", cells, align="left", **settings)

    def sentences(self, cite: Citations) -> Iterator[str]:
        options, columns = self.options, self.columns
        yield phrases.compared(*self.labelled())
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield (
            "To see which conclusions depend on what is shuffled, we took the texts "
            f"{self._ways()}."
        )
        for kind, what, compared in [
            ("word", self.noun, phrases.statistic(options, "page")),
            ("richness", "richness measure", "difference in means"),
        ]:
            if features := dict.fromkeys(columns["feature"][columns["kind"] == kind].tolist()):
                titles = map(_title, features) if kind == "richness" else features
                named = f" ({listing(titles)})" if len(features) <= _MOST_NAMED else ""
                test = phrases.test(options, compared, cite)
                yield f"We tested {plural(len(features), what)}{named} with {test}."
        if options.controls:
            yield f"To hold {listing(options.held_fixed)} fixed, we formed strata for each run."
        yield phrases.null_hypothesis(options, "page, or any document,")
        if sampled := int((columns["method"] == "sample").sum()):
            draws = (
                "at least 100,000" if options.n_resamples == "auto" else f"{options.n_resamples:,}"
            )
            yield (
                f"Of the {len(self):,} p-values, {sampled:,} came from {draws} random shuffles "
                f"(seed {options.seed}), and the others were exact."
            )
        else:
            yield phrases.p_values(columns, options, cite)
        yield phrases.grading(self.facts, options, self.noun)
        yield guarding(self.facts, "the test by document")
        yield phrases.correction(
            options, f"the number of {self.noun}s, or of measures, in each run", cite
        )


def spell_unit(unit: str) -> str:
    return f"pages of {int(unit):,}" if unit.isdigit() else "whole documents"


def _title(measure: str) -> str:
    return RICHNESS[measure].title if measure in RICHNESS else measure
