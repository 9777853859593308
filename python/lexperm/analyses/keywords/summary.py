"""A comparison in words: what was tested, what was found, and the leading words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexperm._base.wording import format_table, paragraphs, plural, printable
from lexperm.counting.units import ROLES
from lexperm.results.cells import cells
from lexperm.results.notes import on_null
from lexperm.stats import corrections

if TYPE_CHECKING:
    from lexperm.analyses.keywords.comparison import Comparison, Side
    from lexperm.results.result import Result
    from lexperm.stats.options import Options

_STATISTICS = {
    "mean_difference": "the difference in mean rate",
    "g2": "signed G²",
    "rank": "the ranks of the rates",
    "presence": "the share of {unit}s that hold the word",
}
APPROXIMATIONS = {
    "t": "Student's t-test",
    "welch": "Welch's t-test",
    "asymptotic": "the χ² approximation to G²",
}
_TAILS = {
    "two-sided": "two-sided",
    "greater": "one-sided (more frequent in the target)",
    "less": "one-sided (less frequent in the target)",
}
_AT_FLOOR = "≤ No shuffle was as extreme, so p sits at the floor that the draws allow"


def summarize(result: Comparison, top: int) -> str:
    sizes = [describe_side(result, role) for role in ROLES]
    parts = [
        paragraphs([*sizes, describe_test(result), on_null(result.options, result.unit)]),
        paragraphs(describe_findings(result)),
        *(_leading_words(result, role, top) for role in ROLES),
        paragraphs([*legend(result), *(f"Note: {note}" for note in result.notes)]),
    ]
    return "\n\n".join(part for part in parts if part)


def describe_side(result: Comparison, role: str) -> str:
    side: Side = getattr(result, role)
    text = f"{role.capitalize()}: {side.name and side.name + ', '}{plural(side.tokens, 'token')}"
    if side.documents is not None:
        text += f" in {plural(side.documents, 'document')}"
    if side.units is None or (result.unit == "document" and side.units == side.documents):
        return f"{text}."
    if side.documents is None or result.unit != "page":
        return f"{text}; {plural(side.units, result.unit)} tested."
    page_size = result.options.page_size
    text += f"; {plural(side.units, 'page')} of {page_size:,}"
    left = side.tokens - side.units * page_size
    return f"{text}, with {plural(left, 'token')} left out of the shuffle." if left else f"{text}."


def describe_test(result: Comparison) -> str:
    options = result.options
    tails = _TAILS[options.alternative]
    words = plural(len(result), noun(options))
    words += f" with at least {plural(options.min_count, 'token')}"
    if options.method == "asymptotic":
        return f"Test: {APPROXIMATIONS[options.method]}, {tails}, for {words}."
    test = APPROXIMATIONS.get(options.method, "permutation test")
    text = f"Test: {test} of {statistic(options, result.unit)}, {tails}, for {words}."
    if not options.is_permutation:
        return text
    sampled, shuffles = sampling(result)
    if not sampled:
        return f"{text} Every p is exact."
    exact = f"exact for {len(result) - sampled:,} and " if sampled < len(result) else ""
    return f"{text} p is {exact}sampled for {sampled:,} ({shuffles} shuffles, seed {options.seed})."


def statistic(options: Options, unit: str) -> str:
    return _STATISTICS[options.statistic].format(unit=unit)


def sampling(result: Result) -> tuple[int, str]:
    """How many rows have a sampled p, and their shuffles, such as "100,000 to 400,000"."""
    draws = np.ma.compressed(result.columns.get("draws", []))
    if not draws.size:
        return 0, ""
    least, most = draws.min(), draws.max()
    return draws.size, f"{least:,}" if least == most else f"{least:,} to {most:,}"


def describe_findings(result: Comparison) -> list[str]:
    significant, direction = result.is_significant, result.columns["direction"]
    on = {role: int((significant & (direction == role)).sum()) for role in ROLES}
    correction = corrections.NAMES[result.options.correction]
    text = (
        f"Significant at {result.options.alpha:g} with {correction}: "
        f"{plural(int(significant.sum()), noun(result.options))}"
    )
    if not significant.any():
        return [f"{text}."]
    findings = [
        f"{text}, {on['target']:,} for {name(result, 'target')} and "
        f"{on['reference']:,} for {name(result, 'reference')}."
    ]
    if result.has_p_documents:
        findings.append(
            f"Of these, {int(result.fails_by_document.sum()):,} do not hold up when whole "
            f"documents are shuffled (p_documents above {result.options.alpha:g}, or for the "
            "other side)."
        )
    return findings


def name(result: Comparison, role: str) -> str:
    return names(result)[ROLES.index(role)]


def names(result: Comparison) -> list[str]:
    return distinct_names([result.target.name, result.reference.name])


def distinct_names(own: Sequence[str]) -> list[str]:
    """What to call both sides: by name, unless one has none or both have the same."""
    return [
        name if name and own[0] != own[1] else f"the {role}"
        for name, role in zip(own, ROLES, strict=True)
    ]


def noun(options: Options) -> str:
    return "word" if options.ngram == 1 else "phrase"


def _leading_words(result: Comparison, role: str, top: int) -> str:
    columns, rank_by = result.columns, result.options.rank_by
    rows = result.leading_rows(role, top)
    if not rows.size:
        return ""
    headings = {"count_target": "target", "count_reference": "reference", "log_ratio": "log ratio"}
    headings |= {"g2": "G²", "p": "p", "p_adjusted": "adjusted"}
    if result.has_p_documents:
        headings["p_documents"] = "by document"
    if rank_by in columns:
        headings.setdefault(rank_by, rank_by)
    marks = np.where(result.fails_by_document[rows], " *", "")
    table = {noun(result.options): list(columns["word"][rows] + marks)}
    table |= {heading: cells(columns, column, rows) for column, heading in headings.items()}
    body = format_table(list(table), zip(*table.values(), strict=True))
    return f"More frequent in {printable(name(result, role))}\n{body}"


def legend(result: Comparison) -> list[str]:
    lines = []
    if result.fails_by_document.any():
        lines.append("* Significant by page, but not from document to document.")
    if at_floor := int(np.sum(result.columns.get("at_floor", 0))):
        lines.append(f"{_AT_FLOOR} ({plural(at_floor, noun(result.options))}).")
    elif np.any(result.columns.get("at_floor_documents", False)):
        lines.append(f"{_AT_FLOOR}.")
    return lines
