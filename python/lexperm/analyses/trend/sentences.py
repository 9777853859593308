"""What the trends of words and of richness both say of their test."""

import math
from collections.abc import Iterator

import numpy as np

from lexperm._base.wording import plural
from lexperm.analyses.trend.variable import Variable
from lexperm.results import phrases
from lexperm.results.citations import Citations
from lexperm.results.columns import Table
from lexperm.results.notes import TooFew, on_floors, on_strata
from lexperm.stats import corrections
from lexperm.stats.options import Options
from lexperm.stats.trend import TrendFacts
from lexperm.stats.trend_design import LEVELS, ends

DIRECTIONS = np.array(["neither", "rising", "falling"], dtype=object)
"""The name of each side that `PValues.sides` numbers."""
TAILS = {
    "two-sided": "two-sided",
    "greater": "one-sided, for a rise",
    "less": "one-sided, for a fall",
}


def supposed(variable: Variable, options: Options, unit: str) -> str:
    """The null hypothesis, as a clause."""
    return (
        f"{phrases.shuffled(options, unit)} could as well have had the {variable.name} of any other"
    )


def on_null(variable: Variable, options: Options, unit: str) -> str:
    advice = " If an author has several texts, the cluster option keeps them together."
    return (
        f"Null hypothesis: {supposed(variable, options, unit)}. Texts that are close in "
        f"{variable.name} are often alike. So a small p shows that usage was not the same "
        "throughout, but not that it changed steadily or will go on changing."
        + advice
        * (not options.cluster)
    )


def on_shuffling(variable: Variable, options: Options, unit: str, score: str) -> str:
    """The test in brief, as a clause."""
    values = "values" if variable.name == "value" else f"values of {variable.name}"
    together = f", with those of one {options.cluster} counted as one" if options.cluster else ""
    return (
        f"the {values} were shuffled between the {unit}s{together}, to see how "
        f"often chance alone gives so strong a trend in {score} ({TAILS[options.alternative]})"
    )


def periods(variable: Variable) -> dict[str, str]:
    """What to call the first and the last fifth of the documents."""
    stretches = (variable.stretch(variable.values[end]) for end in ends(variable.values))
    return dict(zip(("first", "last"), stretches, strict=True))


def on_periods(variable: Variable, unit: str) -> str:
    """What a caption says of them. Ties can make them far larger than a fifth."""
    first, last = (int(end.sum()) for end in ends(variable.values))
    return (
        f"The two periods hold the first {first:,} and the last {last:,} of the "
        f"{len(variable.values):,} {unit}s."
    )


def notes(
    facts: TrendFacts, variable: Variable, options: Options, unit: str, size: str = "length of"
) -> Iterator[str]:
    design, moved = facts.trend, "cluster" if options.cluster else unit
    yield from on_strata(design.groups, options, unit, variable.name)
    if facts.drift > 1:
        texts = f"{unit}s or clusters" if options.cluster else f"{unit}s"
        yield (
            f"The {size} the {texts} changes with {variable.name}, by a factor of "
            f"{facts.drift:.2f}, which shuffling alone could mistake for a trend. So p is never "
            "smaller than that of a second, approximate test that allows for this."
        )
    floor, limit = min(options.sides * math.exp(-design.ln_arrangements), 1), None
    if floor * corrections.divisor(options.correction, facts.family) > options.alpha:
        reach = f"which is above {options.alpha:g}"
        if floor <= options.alpha:
            reach = f"which may be too large to pass the correction for {facts.family:,} tests"
        limit = TooFew.about(
            moved,
            f"With only {plural(len(design.values), moved)}, a {options.tails} p cannot go below "
            f"{floor:.2g}, {reach}.",
        )
    yield from on_floors(facts, options, limit)


def on_test(
    columns: Table,
    variable: Variable,
    facts: TrendFacts,
    options: Options,
    unit: str,
    cite: Citations,
) -> Iterator[str]:
    """The part of the methods paragraph on what was shuffled, and on how p was found."""
    if options.cluster:
        yield (
            f"The {unit}s of each {options.cluster} counted as one unit, with their mean score and "
            f"their mean {variable.name} ({plural(len(facts.trend.values), 'unit')})."
        )
    yield phrases.strata([facts], options)
    yield f"The null hypothesis was that {supposed(variable, options, unit)}."
    yield phrases.p_values(columns, options, cite)
    if facts.is_graded:
        values = ""
        if facts.trend.levels is not facts.trend.unrounded:
            values = f", and {variable.name} to at most {LEVELS} levels"
            values += " in each stratum" * (len(facts.trend.groups.strata) > 1)
        unless = "Unless p was exact, scores" if options.statistic == "presence" else "Scores"
        yield (
            f"{unless} were rounded to at most {LEVELS} levels{values}, which leaves a "
            "permutation test valid."
        )
    if (columns["method"] == "saddlepoint").any():
        yield f"The close approximation was the double saddlepoint {cite('Skovgaard 1987')}."


def on_guard(facts: TrendFacts, variable: Variable, unit: str, whose: str, counted: str) -> str:
    """Its sentence on the test that allows for the texts' sizes, which are numbers of `counted`."""
    return (
        f"Because the {unit}s' numbers of {counted} changed with {variable.name}, each p was the "
        f"larger of the permutation p and that of an approximate test of the mean {variable.name} "
        f"of {whose} {counted} against that of all {counted}, with their number divided by their "
        f"dispersion between {unit}s."
    ) * (facts.drift > 1)
