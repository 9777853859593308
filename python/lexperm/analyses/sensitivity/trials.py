"""Repeats the tests of words and of richness at several page sizes, and by document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.checks import whole_number
from lexperm._base.wording import Note, plural, some_of
from lexperm.analyses.pipeline import Trial
from lexperm.analyses.richness.options import RichnessMeasure, RichnessOptions
from lexperm.analyses.richness.scores import score_all
from lexperm.analyses.richness.testing import test_scores
from lexperm.analyses.sensitivity.result import Sensitivity, spell_unit
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import notes_on_misses, parse_query, whole_words
from lexperm.corpora.sources import notes_on, read_pair
from lexperm.counting.features import index_all
from lexperm.counting.options import ColumnNames
from lexperm.counting.texts import Texts
from lexperm.counting.units import TooShortError
from lexperm.reading.files.listing import Source
from lexperm.results import notes, phrases, tabulation
from lexperm.results.columns import Table
from lexperm.results.names import check_names
from lexperm.stats import corrections, rules
from lexperm.stats.options import (
    PAGE_SIZES,
    Alternative,
    Correction,
    Method,
    Options,
    Resamples,
    Statistic,
)
from lexperm.stats.testing import Facts, Tested, correct

_COLUMNS = ("direction", "p", "log10_p", "p_adjusted", "log10_p_adjusted", "method", "at_floor")
_UNCOUNTED = (
    "Not counted as a change of conclusion, since there is too little to shuffle for any result to "
    "be significant"
)


def sensitivity(
    target: Corpus | Source,
    reference: Corpus | Source,
    *,
    names: Sequence[str] | None = None,
    words: Iterable[str] | None = None,
    richness: RichnessMeasure | Iterable[RichnessMeasure] = ("ttr",),
    page_sizes: Iterable[int] = PAGE_SIZES,
    ngram: int = Options.ngram,
    cross_sentences: bool = Options.cross_sentences,
    cross_punctuation: bool = Options.cross_punctuation,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    keep_copies: bool = False,
    statistic: Statistic = Options.statistic,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    correction: Correction = Options.correction,
    match_lengths: bool = Options.match_lengths,
    min_count: int | None = None,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> Sensitivity:
    """Repeat the tests of words and of richness for each page size, and by document.

    At each unit, the correction covers the words that are tested, and apart from them the measures.

    Args:
        target: A corpus or a path.
        reference: The same, to compare it with.
        names: What to call the two corpora in the summary, tables and plots.
        words: The words or phrases to test. A query such as "*ness" adds each word that it
            matches. By default, all that have `min_count` tokens.
        richness: The measures of richness to test.
        page_sizes: The sizes of page to try.
        ngram: Compare phrases of this many words.
        cross_sentences: Let a phrase run on into the next sentence, and across punctuation.
        cross_punctuation: Let a phrase run on across a comma or another mark within a sentence.
        strata: Metadata columns. Units are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        keep_copies: Count identical documents one by one in a test by document, and not once.
        statistic: "mean_difference" of rates, "g2", "rank" or "presence".
        alternative: "two-sided", "greater" (more in the target) or "less".
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t" and "welch".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: "holm-tarone", "holm", "bonferroni", "bh", "by" or "none".
        match_lengths: Keep a difference in the documents' lengths from passing for one in words.
        min_count: The fewest tokens, in all corpora together, of a word that is tested.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> sensitivity(democrats, republicans, words=["jobs"], page_sizes=[100, 500]).units
    ('100', '500', 'document')
    """
    settings = Options.of(locals(), min_count=Options.min_count if min_count is None else min_count)
    rules.check_for_every_unit(settings)
    labels = check_names(names, 2)
    if words is not None and min_count is not None:
        raise ValueError("min_count chooses the words, so it has no effect beside words=")
    sizes = sorted({whole_number("page_sizes", size, 1, 2**32 - 1) for size in page_sizes})
    choices = {str(size): replace(settings, page_size=size) for size in sizes}
    choices["document"] = replace(settings, unit="document")
    given = [richness] if isinstance(richness, str) or callable(richness) else list(richness)
    measures = list(dict.fromkeys(given))
    called = [RichnessOptions(measure=measure).name for measure in measures]
    if len(set(called)) < len(called):
        raise ValueError(f"the measures need different names, but they are {', '.join(called)}")
    named = None if words is None else [words] if isinstance(words, str) else list(words)
    if named == [] and not measures:
        raise ValueError("there is nothing to test: name some words or a measure of richness")

    corpora = read_pair(target, reference, settings.threads)
    trials = _Trials(corpora, choices, notes_on(corpora, settings.keep_copies))
    tables = [trials.of_measures(measures), trials.of_words(named) if named != [] else {}]
    if not any(tables):
        raise ValueError(f"nothing could be tested. {' '.join(trials.notes)}")
    columns = tabulation.stacked([table for table in tables if table])
    tested = set(columns["unit"].tolist())
    units = tuple(unit for unit in choices if unit in tested)
    remarks = (*trials.notes, *trials.on_uncounted(columns), *notes.concerning(trials.on_units))
    return Sensitivity(
        columns,
        settings,
        units,
        corpora,
        remarks,
        tuple(trials.facts),
        {"words": named, "richness": measures, "page_sizes": sizes, "min_count": min_count},
        bool(trials.uncounted),
        labels=labels,
    )


@dataclass(frozen=True)
class _Trials:
    """Runs the tests at each unit, and gathers what there is to say about them."""

    corpora: Sequence[Corpus]
    choices: dict[str, Options]
    notes: list[str]
    facts: list[Facts] = field(default_factory=list)
    uncounted: dict[str, set[str]] = field(default_factory=dict)
    on_units: dict[str, list[str]] = field(default_factory=dict)

    def of_words(self, named: list[str] | None) -> Table:
        options = self.choices["document"]
        options = options if named is None else replace(options, min_count=1)
        trial = Trial.of(Texts(self.corpora, options, options.min_count, options.threads), options)
        if named is not None:
            trial = replace(trial, numbers=trial.numbers[self._find(named, trial.words)])
        parts, words = list[Table](), trial.words
        for unit, options in self.choices.items():
            try:
                [tested] = replace(trial, options=options).test()
            except TooShortError:
                self.notes.append(
                    Note.of("Not tested, since a corpus is too short for them", [spell_unit(unit)])
                )
                continue
            on_test = notes.on_test(tested.facts, options, options.unit)
            self.on_units[spell_unit(unit)] = [
                note for note in on_test if not isinstance(note, notes.TooFew)
            ]
            parts += self._rows([tested], [(words, np.arange(len(words)))], "word", unit)
        return _concluded(parts, options.alpha, by_strength=named is None)

    def of_measures(self, measures: Sequence[RichnessMeasure]) -> Table:
        parts: list[Table] = []
        for unit, options in self.choices.items():
            tests, features = [], []
            for place, measure in enumerate(measures):
                settings = RichnessOptions.of(vars(options), measure=measure)
                try:
                    settings, scores = score_all(self.corpora, settings)
                except TooShortError:
                    topic = f"Not tested for {settings.formula.title}, since a corpus has no score"
                    self.notes.append(Note.of(topic, [spell_unit(unit)]))
                    continue
                if undefined := sum(len(scored.undefined) for scored in scores):
                    topic = f"Documents or pages without a score for {settings.formula.title}"
                    self.notes.append(Note.of(topic, [f"{undefined:,} with {spell_unit(unit)}"]))
                tested, design, allowances = test_scores(self.corpora, scores, settings)
                self.notes.extend(allowances.notes())
                tests.append(Tested(tested._pvalues, Facts(design, len(measures))))
                features.append((np.array([settings.name], dtype=object), np.array([place])))
            parts += self._rows(tests, features, "richness", unit) if tests else []
        return _concluded(parts, options.alpha, by_strength=False) if parts else {}

    def _rows(
        self, tests: list[Tested], features: list[tuple[Any, Any]], kind: str, unit: str
    ) -> Iterator[Table]:
        """The rows of tests that one correction covers, given their features' names and places."""
        options = self.choices[unit]
        for tested, adjusted, (names, places) in zip(
            tests, correct(tests, options), features, strict=True
        ):
            self.facts.append(tested.facts)
            design = tested.facts.design
            assert design
            bar = options.alpha / corrections.divisor(options.correction, tested.facts.rivals)
            if is_blind := design.smallest_p(options.sides) > bar:
                self.uncounted.setdefault(unit, set()).add(kind)
            found = tabulation.outcomes(tested.pvalues, adjusted, options)
            yield {
                "feature": names,
                "kind": np.full(len(names), kind, dtype=object),
                "unit": np.full(len(names), unit, dtype=object),
                "units_target": np.full(len(names), design.rows[0]),
                "units_reference": np.full(len(names), design.rows[1]),
                **{name: found[name] for name in _COLUMNS},
                "place": places,
                "is_blind": np.full(len(names), is_blind),
            }

    def on_uncounted(self, columns: Table) -> Iterator[str]:
        """The units with too little to shuffle, and for what, if that was not all they tested."""
        noun = phrases.noun(self.choices["document"], self.corpora[0].tokenizer)
        for unit, kinds in self.uncounted.items():
            is_all = kinds == set(columns["kind"][columns["unit"] == unit].tolist())
            which = "" if is_all else f" (for {'richness' if 'richness' in kinds else f'{noun}s'})"
            yield Note.of(_UNCOUNTED, [spell_unit(unit) + which])

    def _find(self, named: Sequence[str], words: NDArray[np.object_]) -> list[int]:
        """The places of the words or phrases that a user's queries match."""
        options = self.choices["document"]
        indexes = index_all(self.corpora, options, options.threads)
        queries = [parse_query(name, indexes) for name in named]
        found = whole_words(queries, indexes)
        if missing := [
            repr(name) for name, matches in zip(named, found, strict=True) if not matches
        ]:
            raise ValueError(f"neither corpus has {some_of(missing)}")
        places = {word: place for place, word in enumerate(words.tolist())}
        matched = dict.fromkeys(word for matches in found for word in matches)
        if others := [repr(word) for word in matched if word not in places]:
            raise ValueError(
                f"ngram={options.ngram} tests {plural(options.ngram, 'word')} at a time, so it "
                f"cannot test {some_of(others)}"
            )
        for query in queries:
            self.notes.extend([*notes_on_misses(query, indexes), *query.notes])
        return [places[word] for word in matched]


def _concluded(parts: Sequence[Table], alpha: float, by_strength: bool) -> Table:
    """One table in which each feature's rows stand together, and say whether they agree."""
    columns = tabulation.stacked(parts)
    significant, place = columns["p_adjusted"] <= alpha, columns.pop("place")
    conclusion = np.where(significant, 1 + (columns["direction"] == "target"), 0)
    counts = significant | ~columns.pop("is_blind")
    is_drawn = np.zeros((place.max() + 1, 3), bool)
    is_drawn[place[counts], conclusion[counts]] = True
    columns |= {"significant": significant, "depends_on_unit": (is_drawn.sum(1) > 1)[place]}
    strength = np.bincount(place, weights=np.round(columns["log10_p"], 9))
    order = np.lexsort([place, strength[place] * by_strength])
    return {name: values[order] for name, values in columns.items()}
