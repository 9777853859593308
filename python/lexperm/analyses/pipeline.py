"""The one way from counts to a table: choose the words, test them, correct, tabulate."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm.corpora.sources import ROLES
from lexperm.counting.counts import Counts, Numbers, Side
from lexperm.counting.matrix import Matrix
from lexperm.counting.units import Units
from lexperm.results import tabulation
from lexperm.results.notes import on_check, on_test
from lexperm.stats import approximations, engine, rules
from lexperm.stats.design import Design
from lexperm.stats.measures import Keyness, dispersion
from lexperm.stats.options import Options
from lexperm.stats.testing import Facts, Tested, correct, test_matrix, with_rivals
from lexperm.stats.variation import Variation

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Outcome:
    """A comparison, before it gets its sentences."""

    tables: list[dict[str, NDArray[Any]]]
    """One for each target, with the words in the order in which they were chosen."""
    sides: list[Side]
    facts: tuple[Facts, ...]
    check_facts: tuple[Facts, ...]

    def notes(self, target: int, options: Options, unit: str) -> list[str]:
        """What there is to say about one target's tests."""
        checks = self.check_facts[target : target + 1]
        on_checks = (note for facts in checks for note in on_check(facts, options))
        return [*on_test(self.facts[target], options, unit), *on_checks]


@dataclass(frozen=True)
class Trial:
    """The words to test. Of two sides the first is the target, and of more each is in turn."""

    counts: Counts
    numbers: Numbers
    options: Options
    client: Client | None = None
    """The cluster that takes the shuffles."""

    @classmethod
    def of(cls, counts: Counts, options: Options, client: Client | None = None) -> Trial:
        """The trial of the words that are frequent enough."""
        numbers = counts.frequent(options.min_count)
        if not numbers.size:
            raise ValueError(f"no word has the min_count of {options.min_count or 1:,} tokens")
        return cls(counts, numbers, options, client)

    @property
    def words(self) -> NDArray[np.object_]:
        return np.array(self.counts.words, dtype=object)[self.numbers]

    @property
    def targets(self) -> range:
        return range(sides if (sides := len(self.counts.sides)) > 2 else 1)

    @property
    def family(self) -> int:
        """The number of p-values that one correction covers."""
        return len(self.targets) * len(self.numbers)

    def with_options(self, **changes: Any) -> Trial:
        """The same words under other options."""
        return replace(self, options=replace(self.options, **changes))

    def run(self) -> Outcome:
        """Test, check by document, correct and tabulate."""
        options, counts, words = self.options, self.counts, self.words
        tests = self.test()
        is_by_document = options.unit == "document" and options.method != "asymptotic"
        checks = [] if is_by_document or not counts.corpora else self._check_by_document()
        by_document = tests if is_by_document else [p for p, _ in checks]
        further = self._effects(tests if is_by_document or not counts.corpora else by_document)
        if counts.ranges is not None:
            for target, ranges in enumerate(self._against_rest(counts.ranges)):
                further[target] |= dict(
                    zip(("range_target", "range_reference"), ranges, strict=True)
                )
                checked = by_document[target] if by_document else None
                pvalues = checked.pvalues if checked else None
                further[target] |= tabulation.by_document(pvalues, len(words), options)
        if "dp" in options.wanted_measures:
            further = [a | b for a, b in zip(further, self._dispersions(), strict=True)]
        tables = [
            tabulation.tabulate(words, keyness, test.pvalues, ln_adjusted, more, options)
            for keyness, test, ln_adjusted, more in zip(
                self.keyness(), tests, correct(tests, options), further, strict=True
            )
        ]
        sides = list(counts.sides)
        if designs := [test.facts.design for test in tests if test.facts.design]:
            rows = designs[0].rows if len(designs) == 1 else [design.rows[0] for design in designs]
            sides = [replace(side, units=units) for side, units in zip(sides, rows, strict=True)]
        facts = tuple(test.facts for test in tests)
        return Outcome(tables, sides, facts, tuple(facts for _, facts in checks))

    def keyness(self) -> list[Keyness]:
        """Each target's counts against those of all other sides."""
        sizes = [side.tokens for side in self.counts.sides]
        total = sum(sizes)
        return [
            Keyness(a, float(size), b, float(total - size), self.options.alpha)
            for size, (a, b) in zip(sizes, self._against_rest(self.counts.tokens), strict=False)
        ]

    def test(self) -> list[Tested]:
        """Each target's test, from the least that will do: totals, histograms or units."""
        options = self.options
        if options.method == "asymptotic":
            found = (approximations.chi_squared_test(k.g2(), options) for k in self.keyness())
            return [Tested(pvalues, Facts(None, self.family)) for pvalues in found]
        if not rules.beyond_histograms(options) and (tests := self._test_histograms()):
            return with_rivals(tests, options)
        if (units := self.counts.units(options)) is None:
            raise ValueError(
                "an exact p is out of reach for some words, and streamed corpora cannot be "
                "sampled; choose a smaller page_size, or read the corpora into memory"
            )
        designs = self._designs(units)
        return self._test_parts([(self.counts.matrix(units), self.numbers)], units, designs)

    def _test_histograms(self) -> list[Tested] | None:
        histograms = self.counts.histograms(self.options.page_size, self.numbers)
        if histograms is None:
            return None
        side_of, tests = np.repeat(range(len(histograms.pages)), histograms.pages), []
        for target in self.targets:
            if (pvalues := engine.find_p_of_pages(histograms, target, self.options)) is None:
                return None
            tests.append(Tested(pvalues, Facts(Design.of(side_of == target), self.family)))
        return tests

    def _test_parts(
        self,
        parts: Iterable[tuple[Matrix, Numbers]],
        units: Units,
        designs: Sequence[Design],
    ) -> list[Tested]:
        tests: list[list[Tested]] = [[] for _ in designs]
        for matrix, numbers in parts:
            for tested, design in zip(tests, designs, strict=True):
                tested.append(
                    test_matrix(
                        matrix, numbers, units.sizes, design, self.options,
                        family=self.family,
                        name_of=lambda row: repr(self.words[row]),
                        client=self.client,
                    )
                )  # fmt: skip
            del matrix
        return with_rivals([Tested.joined(tested) for tested in tests], self.options)

    def _check_by_document(self) -> list[tuple[Tested | None, Facts]]:
        """The unadjusted p from shuffling whole documents, where they are enough to reach alpha."""
        options, units, ranges = self.options, self._documents(), self.counts.ranges
        assert ranges is not None
        designs = self._designs(units)
        is_able = [design.smallest_p(options.sides) <= options.alpha for design in designs]
        draws = engine.document_draws(options, int(ranges[:, self.numbers].sum()))
        trial = self.with_options(method="auto", n_resamples=draws, correction="none")
        able = [design for design, can in zip(designs, is_able, strict=True) if can]
        parts = self.counts.parts(units, self.numbers) if able else []
        tests = iter(trial._test_parts(parts, units, able))
        return [
            (test := next(tests), test.facts) if can else (None, Facts(design, 0))
            for design, can in zip(designs, is_able, strict=True)
        ]

    def _effects(self, by_document: Sequence[Tested | None]) -> list[dict[str, Any]]:
        """The columns that rest on the variation between documents, which a test may have found."""
        variations = [test.variation for test in by_document if test and test.variation]
        if len(variations) < len(self.targets):
            if (units := self.counts.units(replace(self.options, unit="document"))) is None:
                return [{} for _ in self.targets]
            designs, threads = self._designs(units), self.options.threads
            parts = [
                [Variation.of(*part, units.sizes, design, threads) for design in designs]
                for part in self.counts.parts(units, self.numbers)
            ]
            variations = [Variation.joined(of_target) for of_target in zip(*parts, strict=True)]
        return [tabulation.effects(variation, self.options) for variation in variations]

    def _dispersions(self) -> list[dict[str, Any]]:
        units = self._documents()
        matrix = self.counts.matrix(units).select(self.numbers)
        return [
            {
                f"dp_{role}": dispersion(matrix, units.sizes, rows)
                for role, rows in zip(ROLES, (is_target, ~is_target), strict=True)
            }
            for is_target in (units.side_of == target for target in self.targets)
        ]

    def _documents(self) -> Units:
        units = self.counts.units(replace(self.options, unit="document"))
        assert units is not None
        return units

    def _designs(self, units: Units) -> list[Design]:
        groups = units.strata, units.clusters, units.sizes
        return [Design.of(units.side_of == target, *groups) for target in self.targets]

    def _against_rest(self, by_side: NDArray[np.int64]) -> list[tuple[Any, Any]]:
        """For each target, its row of the chosen words and the sum of the other rows."""
        rows = by_side[:, self.numbers]
        total = rows.sum(0)
        return [(rows[target], total - rows[target]) for target in self.targets]
