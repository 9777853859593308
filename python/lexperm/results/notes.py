"""Sentences on what reading and testing left out or changed, and on what a test cannot show."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexperm import _core
from lexperm._base.wording import plural
from lexperm.counting.phrases import describe_limits
from lexperm.stats import corrections, engine
from lexperm.stats.design import Design
from lexperm.stats.options import Options
from lexperm.stats.problem import Problem
from lexperm.stats.pvalues import PValues

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus

# The methods paragraph asks whether these were said.
_SAW_THEM_CUT = " saw them cut at random to matching lengths"
_DOCUMENT_DRAWS = "p_documents is unadjusted, and where it is not exact it comes from "


def on_test(
    problem: Problem, pvalues: PValues, options: Options, unit: str, families: int
) -> Iterator[str]:
    if problem.tokens_cut:
        yield on_length_matching(problem, options, "the test")
    strata = problem.design.strata
    if one_sided := sum(targets in (0, units) for units, targets in strata):
        yield (
            f"{one_sided:,} of the {len(strata):,} strata have {unit}s of one corpus only, and add "
            "nothing to the test."
        )
    if not options.is_permutation:
        return
    if options.correction == "westfall-young":
        seed, draws = engine.min_p_draws(problem.design, options)
        if seed is not None:
            is_blind = 1 / (draws + 1) > options.alpha
            yield (
                f"The Westfall-Young correction is from {plural(draws, 'shuffle')} (seed {seed}), "
                f"so no adjusted p is below its floor of {1 / (draws + 1):.2g}"
                + (", and no word can be significant." if is_blind else ".")
            )
    words = families * len(pvalues.ln_p)
    if limit := on_design_limit(problem.design, options, unit, words):
        yield limit
    elif pvalues.draws.any() and options.correction != "westfall-young":
        floor = options.sides / (engine.draw_cap(options, words) + 1)
        if floor * corrections.divisor(options.correction, words) > options.alpha:
            yield (
                f"With {plural(int(pvalues.draws.max()), 'shuffle')}, a sampled p cannot go below "
                f"{min(floor, 1):.2g}, {_too_large(options, words)}. "
                "n_resamples='auto' draws enough."
            )


def null_hypothesis(options: Options, unit: str, sides: str = "either corpus") -> str:
    """What the test supposes, as a clause."""
    if options.method == "asymptotic":
        return f"every token is an independent draw at the same rates in {sides}"
    within = f"within each {options.strata}, " if options.strata else ""
    moved = f"the {unit}s of any one {options.cluster}" if options.cluster else f"any {unit}"
    return f"{within}{moved} could as well have come from {sides}"


def on_null(options: Options, unit: str, sides: str = "either corpus") -> str:
    """The null hypothesis, and how far p can be taken."""
    caution = (
        "Real words come in bursts, so these p-values are usually far too small"
        if options.method == "asymptotic"
        else "p describes these texts under shuffling, not a language"
    )
    return f"Null hypothesis: {null_hypothesis(options, unit, sides)}. {caution}."


def on_length_matching(problem: Problem, options: Options, test: str) -> str:
    clusters = f" or numbers of documents per {options.cluster}" if options.cluster else ""
    return (
        f"The groups' document lengths{clusters} differ, so {test}{_SAW_THEM_CUT}, "
        f"{plural(problem.tokens_cut, 'token')} fewer. Even an exact p then depends on the seed "
        f"({options.seed}). Counts and effect sizes use every token."
    )


def were_lengths_matched(notes: Sequence[str], test: str) -> bool:
    return any(test + _SAW_THEM_CUT in note for note in notes)


def on_document_draws(draws: int) -> str:
    return f"{_DOCUMENT_DRAWS}{draws:,} shuffles."


def document_draws_in(notes: Sequence[str]) -> str | None:
    """Such as "10,000 shuffles", or None if every `p_documents` is exact."""
    found = (
        note.removeprefix(_DOCUMENT_DRAWS) for note in notes if note.startswith(_DOCUMENT_DRAWS)
    )
    return next((draws.rstrip(".") for draws in found), None)


def on_design_limit(design: Design, options: Options, unit: str, words: int) -> str | None:
    """Why no word can be significant on its own, however extreme, and what would help."""
    floor = design.smallest_p(options.sides)
    tests = corrections.divisor(options.correction, words)
    if floor * tests <= options.alpha:
        return None
    needed = 1
    while options.sides * tests / math.comb(2 * needed, needed) > options.alpha:
        needed += 1
    unit = _what_moves(design, unit)
    free = " without strata" if len(design.strata) > 1 else ""
    remedies = [f"{needed} {unit}s on each side{free} would be enough"]
    if unit in ("page", "document"):
        remedies.append(
            "smaller pages give more units" if unit == "page" else "pages give more units"
        )
    if floor <= options.alpha:
        few = plural(int(options.alpha / floor), "word")
        remedies.append(
            f"a min_count that leaves at most {few}, or correction='none', lowers the bar"
        )
    too_large = _too_large(options, words) if floor <= options.alpha else f"above {options.alpha:g}"
    return f"{on_floor(design, options, unit)}, {too_large}. For that, {'; '.join(remedies)}."


def on_too_few_documents(design: Design, options: Options) -> str | None:
    if design.smallest_p(options.sides) <= options.alpha:
        return None
    return f"{on_floor(design, options, 'document')}, so p_documents is left empty."


def on_floor(design: Design, options: Options, unit: str) -> str:
    targets, unit = int(design.is_target.sum()), _what_moves(design, unit)
    within = " in these strata" if len(design.strata) > 1 else ""
    return (
        f"With {targets:,} against {plural(len(design.is_target) - targets, unit)}{within}, "
        f"{options.tails} p cannot go below {design.smallest_p(options.sides):.2g}"
    )


def _what_moves(design: Design, unit: str) -> str:
    return unit if design.cluster_of is None else "cluster"


def _too_large(options: Options, words: int) -> str:
    if options.correction == "none":
        return f"which is above {options.alpha:g}"
    return (
        f"which is too large to reach {options.alpha:g} on its own with "
        f"{corrections.NAMES[options.correction]} for {plural(words, 'word')}"
    )


def on_corpora(corpora: Sequence[Corpus]) -> Iterator[str]:
    """What reading left out or guessed."""
    yield from dict.fromkeys(note for corpus in corpora for note in corpus.notes)
    yield from on_empty(sum(int((np.diff(own.offsets) == 0).sum()) for own in corpora), "document")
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


def on_empty(number: int, noun: str) -> list[str]:
    return [f"Left out of the test: {plural(number, f'empty {noun}')}."] if number else []
