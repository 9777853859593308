"""The one way from counts to a table: choose the words, test them, correct, tabulate."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import times
from lexperm._base.workers import Workers
from lexperm.counting.counts import Counts, Numbers, Side
from lexperm.counting.matrix import Matrix
from lexperm.counting.postings import Postings
from lexperm.counting.units import Units
from lexperm.results import tabulation
from lexperm.results.notes import on_check, on_test
from lexperm.stats import approximations, engine, rules
from lexperm.stats.design import Design
from lexperm.stats.measures import Keyness, dispersion
from lexperm.stats.options import Options
from lexperm.stats.testing import Facts, Tested, correct, rests_on_floor, test_matrix, with_rivals
from lexperm.stats.variation import Variation

if TYPE_CHECKING:
    from distributed import Client

Namer = Callable[[int], str]
"""Names a word in an error, given its place in a part."""
_Made = TypeVar("_Made")
_MANY_PARTS = 8
"""With fewer, half of the threads would wait too long for the last one."""


@dataclass(frozen=True)
class Outcome:
    """A comparison, before it gets its sentences."""

    tables: list[dict[str, NDArray[Any]]]
    """One for each target, with the words in the order in which they were chosen."""
    sides: list[Side]
    facts: tuple[Facts, ...]
    check_facts: tuple[Facts, ...]

    def notes(self, target: int, options: Options, unit: str, size: str | None = None) -> list[str]:
        """What there is to say about one target's tests."""
        checks = self.check_facts[target : target + 1]
        on_checks = (note for facts in checks for note in on_check(facts, options))
        return [*on_test(self.facts[target], options, unit, size), *on_checks]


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
            raise ValueError(
                f"nothing occurs at least {times(options.min_count or 1)}; choose a smaller "
                "min_count"
            )
        return cls(counts, numbers, options, client)

    @property
    def words(self) -> NDArray[np.object_]:
        words = self.counts.words
        array = words if isinstance(words, np.ndarray) else np.fromiter(words, object, len(words))
        return tabulation.taken(array, self.numbers)

    @property
    def targets(self) -> range:
        return range(sides if (sides := len(self.counts.sides)) > 2 else 1)

    @property
    def family(self) -> int:
        """The number of p-values that one correction covers."""
        return len(self.targets) * len(self.numbers)

    def in_parts(
        self, columns: Matrix | Postings, work: Callable[[Matrix, Numbers, Namer, Options], _Made]
    ) -> list[_Made]:
        """Give `work` matrices that hold the words in turn, their columns, what names one, and
        the options with its share of the threads."""
        if self.options.correction == "westfall-young" and isinstance(columns, Postings):
            columns = columns.matrix()  # Its shuffles need all words at once.
        parts, workers = columns.split(self.numbers), Workers("Testing", self.options.threads)
        firsts = np.cumsum([0, *map(len, parts)]).tolist()
        # With two parts under way, fewer threads wait while Python prepares or finishes one.
        is_shared = len(parts) >= _MANY_PARTS and workers.threads % 2 == 0 and not self.client
        at_once = 2 if is_shared else 1
        options = replace(self.options, threads=workers.threads // at_once)
        if isinstance(columns, Postings):
            columns = replace(columns, threads=options.threads)

        def one(part: int) -> _Made:
            return work(*columns.of_words(parts[part]), partial(self._name, firsts[part]), options)

        made: list[_Made] = []
        with workers:
            for found in Workers(None, at_once).map(one, range(len(parts)), ahead=len(parts)):
                made.append(found)
                if is_shared:
                    workers.report(len(made) / len(parts))
        return made

    def _name(self, first: int, row: int) -> str:
        return repr(self.counts.words[self.numbers[first + row]])

    def with_options(self, **changes: Any) -> Trial:
        """The same words under other options."""
        return replace(self, options=replace(self.options, **changes))

    def run(self) -> Outcome:
        """Test, check by document, correct and tabulate."""
        options, counts = self.options, self.counts
        tests, checks, keyness = self.test(), self._check_by_document(), self.keyness()
        steps = Workers.for_rows(self.family, options.threads).side_by_side(
            lambda: self.outcomes(tests),
            lambda: self._checker().outcomes(checks) if checks else None,
            lambda: list(self._further(checks or tests)),
            lambda: list(map(partial(tabulation.counted, self.words), keyness)),
        )
        outcomes, by_document, further, counted = steps
        if counts.ranges is not None:
            for target, test in enumerate(checks or tests):
                is_known = not test.facts.is_blind(options) if checks else bool(counts.corpora)
                checked = (by_document or outcomes)[target] if is_known else None
                further[target] |= tabulation.confirmation(outcomes[target], checked, options)
        tables = [
            tabulation.tabulate(first, own, test.pvalues, found, more, options)
            for first, own, test, found, more in zip(
                counted, keyness, tests, outcomes, further, strict=True
            )
        ]
        sides = list(counts.sides)
        if designs := [test.facts.design for test in tests if test.facts.design]:
            rows = designs[0].rows if len(designs) == 1 else [design.rows[0] for design in designs]
            sides = [replace(side, units=units) for side, units in zip(sides, rows, strict=True)]
        facts = tuple(test.facts for test in tests)
        return Outcome(tables, sides, facts, tuple(check.facts for check in checks))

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
        return self._test_units()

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

    def _test_units(self) -> list[Tested]:
        units = self.counts.units(self.options)
        assert units is not None
        designs = self._designs(units)

        def test(matrix: Matrix, numbers: Numbers, name_of: Namer, own: Options) -> list[Tested]:
            return [
                test_matrix(
                    matrix, numbers, units.sizes, design, own,
                    family=self.family, name_of=name_of, client=self.client,
                )
                for design in designs
            ]  # fmt: skip

        by_target = zip(*self.in_parts(self.counts.columns(units), test), strict=True)
        return with_rivals(list(map(Tested.joined, by_target)), self.options)

    def _check_by_document(self) -> list[Tested]:
        """The test of whole documents, which goes with any other test of corpora."""
        options = self.options
        is_by_document = options.unit == "document" and options.method != "asymptotic"
        return [] if is_by_document or not self.counts.corpora else self._checker().test()

    def _checker(self) -> Trial:
        """The same words with the options of the check by document."""
        options, trial = self.options, self.with_options(unit="document", method="auto")
        if options.correction == "westfall-young" and options.statistic != "g2":
            return trial
        # That correction needs every exact p, which G² of whole documents lacks.
        correction = options.correction.replace("westfall-young", Options.correction)
        return trial.with_options(n_resamples="auto", correction=correction)

    def outcomes(self, tests: Sequence[Tested]) -> list[dict[str, NDArray[Any]]]:
        """Each test's columns, after one correction over all of them."""
        options = self.options
        adjusted = correct(tests, options)
        return [
            tabulation.outcomes(test.pvalues, ln_p, options) | {"at_floor_adjusted": is_bound}
            for test, ln_p, is_bound in zip(
                tests, adjusted, rests_on_floor(tests, adjusted, options), strict=True
            )
        ]

    def _further(self, by_document: Sequence[Tested]) -> Iterator[dict[str, Any]]:
        """Each target's columns that only a source with documents, or rows, can give."""
        counts, options = self.counts, self.options
        ranges = [] if counts.ranges is None else self._against_rest(counts.ranges)
        dispersions = self._dispersions() if "dp" in options.wanted_measures else []
        for target, test in enumerate(by_document):
            columns: dict[str, Any] = {}
            for name, pairs in [("range", ranges), ("dp", dispersions)]:
                if pairs:
                    columns[f"{name}_target"], columns[f"{name}_reference"] = pairs[target]
            variation = test.variation or self._variation()
            yield columns | (tabulation.effects(variation, options) if variation else {})

    def _variation(self) -> Variation | None:
        """That of a user's rows, where the test did not need them."""
        if (units := self.counts.units(self.options)) is None:
            return None
        matrix, [design] = self.counts.matrix(units), self._designs(units)
        return Variation.of(matrix, self.numbers, units.sizes, design, self.options.threads)

    def _dispersions(self) -> list[tuple[Any, Any]]:
        units = self.counts.units(replace(self.options, unit="document"))
        assert units is not None
        sides = [rows for n in self.targets for rows in (units.side_of == n, units.side_of != n)]
        found = self.in_parts(
            self.counts.columns(units),
            lambda matrix, numbers, *_: [
                dispersion(matrix, units.sizes, rows)[numbers] for rows in sides
            ],
        )
        every = np.concatenate(found, axis=1)
        return list(zip(every[::2], every[1::2], strict=True))

    def _designs(self, units: Units) -> list[Design]:
        groups = units.strata, units.clusters, units.sizes
        return [Design.of(units.side_of == target, *groups) for target in self.targets]

    def _against_rest(self, by_side: NDArray[np.int64]) -> list[tuple[Any, Any]]:
        """For each target, its row of the chosen words and the sum of the other rows."""
        rows = by_side.take(self.numbers, axis=1)
        total = rows.sum(0)
        return [(rows[target], total - rows[target]) for target in self.targets]
