"""Notes on what a test changed, and on what it cannot show, written from its facts."""

import math
from collections.abc import Iterator
from itertools import compress

from lexperm._base.wording import listing, plural, some_of
from lexperm.counting.phrases import describe_limits
from lexperm.counting.strata import JOINT
from lexperm.results.lengths import on_lengths
from lexperm.results.phrases import CORRECTIONS, noun
from lexperm.stats import corrections, engine
from lexperm.stats.design import Design
from lexperm.stats.options import Options
from lexperm.stats.pvalues import sampled_p
from lexperm.stats.testing import Facts


def on_test(facts: Facts, options: Options, unit: str, size: str | None = None) -> Iterator[str]:
    """`size` is what a document's size counts, if not all its tokens. Then there are no pages."""
    if facts.design is None:
        return
    yield from on_lengths(facts, options, unit, size=size)
    yield from on_strata(facts.design, options, unit)
    if not options.is_permutation:
        return
    limit = on_design_limit(facts.design, options, unit, facts.rivals, has_pages=not size)
    yield from on_floors(facts, options, limit)


def on_floors(facts: Facts, options: Options, limit: str | None) -> Iterator[str]:
    """How low p can go. `limit` says why the design itself keeps it too high, if it does."""
    if draws := facts.min_p_draws:
        floor = sampled_p(0, draws, 1)
        yield (
            f"The Westfall-Young correction is from {plural(draws, 'shuffle')} (seed "
            f"{options.seed}), so no adjusted p is below its floor of {floor:.2g}"
            + (f", and no {noun(options)} can be significant." if floor > options.alpha else ".")
        )
    if limit:
        yield limit
    elif facts.most_draws and options.correction != "westfall-young":
        floor = sampled_p(0, engine.draw_cap(options, facts.family), options.sides)
        if floor * corrections.divisor(options.correction, facts.family) > options.alpha:
            yield (
                f"With {plural(facts.most_draws, 'shuffle')}, a sampled p cannot go below "
                f"{floor:.2g}, {_too_large(options, facts.family)}. "
                "n_resamples='auto' draws enough."
            )


def on_strata(design: Design, options: Options, unit: str, alike: str = "corpus") -> Iterator[str]:
    """Which strata were formed, and how much of the text they leave with nothing to compare."""
    strata, tokens = design.strata, design.stratum_tokens
    if options.controls or len(options.held_fixed) > 1:
        names = some_of((f"“{name.replace(JOINT, ', ')}”" for name in tokens), 4)
        columns = listing(options.held_fixed)
        yield f"To hold {columns} fixed, {len(strata):,} strata were formed: {names}."
    is_one_sided = [targets in (0, units) for units, targets in strata]
    if any(is_one_sided):
        share = sum(compress(tokens.values(), is_one_sided)) / sum(tokens.values())
        yield (
            f"{sum(is_one_sided):,} of the {len(strata):,} strata have {unit}s of one {alike} "
            f"only. They hold {share:.0%} of the text, and add nothing to the test."
        )


def on_check(facts: Facts, options: Options) -> Iterator[str]:
    """The same for the test by document that goes with a test by page."""
    if facts.design and facts.is_blind(options):
        yield f"{on_floor(facts.design, options, 'document')}, so no p by document is given."
        return
    if facts.most_draws:
        yield f"A p by document that is not exact comes from up to {facts.most_draws:,} shuffles."
    yield from on_lengths(facts, options, "document", "the p by document")


def on_design_limit(
    design: Design, options: Options, unit: str, words: int, *, has_pages: bool = True
) -> str | None:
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
    if has_pages and unit in ("page", "document"):
        remedies.append(
            "smaller pages give more units" if unit == "page" else "pages give more units"
        )
    if floor <= options.alpha:
        few = plural(int(options.alpha / floor), noun(options))
        fewer = "a list of" if options.features else "a min_count that leaves"
        remedies.append(f"{fewer} at most {few}, or correction='none', lowers the bar")
    too_large = _too_large(options, words) if floor <= options.alpha else f"above {options.alpha:g}"
    return f"{on_floor(design, options, unit)}, {too_large}. For that, {'; '.join(remedies)}."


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
        f"{CORRECTIONS[options.correction].name} for {plural(words, noun(options))}"
    )


def on_options(options: Options) -> Iterator[str]:
    """What the summary of a comparison does not say of itself."""
    if options.ngram > 1:
        limits = describe_limits(options.cross_sentences, options.cross_punctuation)
        yield (
            f"No phrase crosses {limits}. A phrase belongs to "
            "the page of its first word, and rates are per million words."
        )
    has_pages = options.unit == "page" and options.method != "asymptotic"
    if not has_pages and options.page_size != Options.page_size:
        yield "This test has no pages, so page_size has no effect."
