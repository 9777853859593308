"""Notes on what a test changed, and on what it cannot show, written from its facts."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress

from lexperm._base.wording import Note, listing, plural, some_of
from lexperm.counting.strata import JOINT
from lexperm.results.lengths import on_lengths
from lexperm.results.phrases import CORRECTIONS
from lexperm.stats import corrections, engine
from lexperm.stats.design import Design
from lexperm.stats.options import Options
from lexperm.stats.pvalues import sampled_p
from lexperm.stats.testing import Facts


class TooFew(Note):
    """Says that there is too little to shuffle for even a large difference to be significant."""

    units: str

    @classmethod
    def about(cls, unit: str, text: str) -> "TooFew":
        note = cls(text)
        note.units, note.items = f"{unit}s", ()
        note.topic = f"The {unit}s are too few for a result to be significant on its own"
        return note


def caveat(notes: Iterable[str], effect: str = "difference") -> str:
    """What must follow the finding that nothing is significant, if nothing could have been."""
    units = next((note.units for note in notes if isinstance(note, TooFew)), None)
    return f"But the {units} are too few for this test to show even a large {effect}." * bool(units)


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
            f"The Westfall-Young correction rests on {plural(draws, 'shuffle')} (seed "
            f"{options.seed}), so no adjusted p can be below {floor:.2g}"
            + (", and nothing can be significant." if floor > options.alpha else ".")
        )
    if limit:
        yield limit
    elif facts.most_draws and options.correction != "westfall-young":
        floor = sampled_p(0, engine.draw_cap(options, facts.family), options.sides)
        if floor * corrections.divisor(options.correction, facts.family) > options.alpha:
            yield (
                f"With {plural(facts.most_draws, 'shuffle')}, an estimated p cannot go below "
                f"{floor:.2g}, {_too_large(options, facts.family)}. Leave n_resamples at 'auto' "
                "to get enough shuffles."
            )


def on_strata(design: Design, options: Options, unit: str, alike: str = "corpus") -> Iterator[str]:
    """Which strata were formed, and how much of the text they leave with nothing to compare."""
    strata, tokens = design.strata, design.stratum_tokens
    if options.controls or len(options.held_fixed) > 1:
        names = some_of((f"“{name.replace(JOINT, ', ')}”" for name in tokens), 4)
        columns = listing(options.held_fixed)
        formed = f"To hold {columns} fixed, the texts were sorted into"
        within = "sets (strata) and compared only within each"
        yield Note.of(f"{formed} {within}", [], f"{formed} {len(strata):,} {within}: {names}.")
    is_one_sided = [targets in (0, units) for units, targets in strata]
    if any(is_one_sided):
        share = sum(compress(tokens.values(), is_one_sided)) / sum(tokens.values())
        have = f"{unit}s of one {alike} only"
        yield Note.of(
            f"Some strata have {have}, and so add nothing to the test",
            [],
            f"{sum(is_one_sided):,} of the {len(strata):,} strata "
            f"{'has' if sum(is_one_sided) == 1 else 'have'} {have}, so {share:.0%} of the data "
            "adds nothing to the test.",
        )


def on_check(facts: Facts, options: Options) -> Iterator[str]:
    """The same for the test by document that goes with a test by page."""
    if facts.design and facts.is_blind(options):
        yield Note.of(
            "The documents are too few for any p by document to be significant, so none is given",
            [],
            f"{_on_floor(facts.design, options, 'document')}, so no p by document is given.",
        )
        return
    if facts.most_draws:
        topic = "Where the p by document could not be exact, it is estimated from"
        yield Note.of(f"{topic} shuffles", [], f"{topic} up to {facts.most_draws:,} shuffles.")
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
    too_large = f", {_too_large(options, words)}"
    if floor > options.alpha:
        too_large = f", which is above {options.alpha:g}" * (floor < 1)
    text = (
        f"{_on_floor(design, options, unit)}{too_large}. It would take {needed} {unit}s in each "
        f"corpus{free}."
    )
    if has_pages and unit in ("page", "document"):
        text += (
            f" {'Smaller pages' if unit == 'page' else 'A test by page'} would give more to "
            "shuffle."
        )
    if 2 * floor <= options.alpha:
        how = "naming fewer features" if options.features else "raising min_count"
        text += f" Or make no more than {int(options.alpha / floor):,} tests, by {how}."
    return TooFew.about(unit, text)


def on_too_few(design: Design, options: Options, unit: str) -> Iterator[str]:
    """A note for a single test whose texts are too few for any p to be significant."""
    if design.smallest_p(options.sides) > options.alpha:
        text = f"{_on_floor(design, options, unit)}, so it cannot be significant."
        yield TooFew.about(_what_moves(design, unit), text)


def _on_floor(design: Design, options: Options, unit: str) -> str:
    targets, unit = int(design.is_target.sum()), _what_moves(design, unit)
    within = " in these strata" if len(design.strata) > 1 else ""
    floor = design.smallest_p(options.sides)
    return (
        f"With {targets:,} against {plural(len(design.is_target) - targets, unit)}{within}, "
        f"a {options.tails} p {f'cannot go below {floor:.2g}' if floor < 1 else 'is always 1'}"
    )


def _what_moves(design: Design, unit: str) -> str:
    return unit if design.cluster_of is None else "cluster"


def _too_large(options: Options, words: int) -> str:
    if options.correction == "none":
        return f"which is above {options.alpha:g}"
    needed = options.alpha / corrections.divisor(options.correction, words)
    return (
        f"but after {CORRECTIONS[options.correction].name} for {plural(words, 'test')}, a result "
        f"needs {needed:.2g} or less to be significant on its own"
    )


def on_options(options: Options) -> Iterator[str]:
    """What the summary of a comparison does not say of itself."""
    has_pages = options.unit == "page" and options.method != "asymptotic"
    if not has_pages and options.page_size != Options.page_size:
        yield "This test has no pages, so the page size has no effect."


def concerning(notes: Mapping[str, Iterable[str]]) -> Iterator[str]:
    """The notes on several corpora or pairs by their names, with one note for like ones."""
    alike: dict[str, dict[str, str]] = {}
    for name, own in notes.items():
        for note in own:
            alike.setdefault(getattr(note, "topic", note), {})[name] = note
    for topic, whose in alike.items():
        first, *others = dict.fromkeys(whose.values())
        text = f"{topic}." if others else first
        yield text if len(whose) == len(notes) else f"{text} This concerns {some_of(whose, 6)}."
