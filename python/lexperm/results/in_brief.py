"""The sentences that several summaries share. Those of the methods paragraph are in `phrases`."""

from collections.abc import Iterable, Sequence

import numpy as np

from lexperm._base.wording import listing, plural, times
from lexperm.corpora.naming import ROLES
from lexperm.counting.counts import Side
from lexperm.results import phrases
from lexperm.results.columns import Table
from lexperm.results.names import condensed
from lexperm.stats.options import Options

CHECKED = "As a check, whole documents were shuffled too."


def texts(label: str, name: str, side: Side, size: str | None = None) -> str:
    """Such as "Target: Whig (party=Whig), with 900 tokens in 3 documents"."""
    own = condensed(side.name)
    is_nameless = name in ("the corpus", *(f"the {role}" for role in ROLES))
    if is_nameless:
        called = "" if own == name else own
    elif not own or name in (own, f"the texts with {own}", f"corpus {own}"):
        called = name
    else:
        called = own if own.endswith(f", {name}") else f"{name} ({own})"
    return f"{label}: {called and f'{called}, with '}{size or phrases.size(side)}."


def pair(
    names: list[str], target: Side, reference: Side, *, sizes: Iterable[str | None] = (None, None)
) -> list[str]:
    return list(map(texts, ("Target", "Reference"), names, (target, reference), sizes))


def frequent(count: int, noun: str, options: Options) -> str:
    """Such as "each of the 900 words that occur at least twice"."""
    which = f"each of the {plural(count, noun)}" if count > 1 else f"the one {noun}"
    occur = "occur" if count > 1 else "occurs"
    is_all = options.min_count <= 1 or options.features
    return which if is_all else f"{which} that {occur} at least {times(options.min_count)}"


def test(options: Options, statistic: str, units: str, target: str = "the target") -> str:
    """How a difference was tested, as a clause such as "documents were shuffled ..."."""
    towards = {"greater": "higher", "less": "lower"}.get(options.alternative)
    tails = f"one-sided, for {towards} values in {target}" if towards else "two-sided"
    if options.method == "asymptotic":
        return f"G² was tested with the χ² approximation ({tails})"
    if not options.is_permutation:
        return f"{units} were compared by {phrases.APPROXIMATIONS[options.method]} ({tails})"
    return f"{shuffling(options, statistic, units)} ({tails})"


def shuffling(options: Options, statistic: str, units: str = "documents") -> str:
    together = f", with those of one {options.cluster} kept together" if options.cluster else ""
    return (
        f"{units} were shuffled between the corpora{together}, to see how often chance alone gives "
        f"so large a {statistic}"
    )


def units(options: Options, unit: str) -> str:
    """Such as "pages of 250 tokens"."""
    nouns = {"page": f"pages of {plural(options.page_size, 'token')}", "row": "the rows of counts"}
    return nouns.get(unit, f"{unit}s")


def p_values(columns: Table, options: Options) -> str:
    """How p was found."""
    if not options.is_permutation:
        return ""
    shuffles = (
        f"estimated from {phrases.sampling(columns)[1]} random shuffles (seed {options.seed})"
    )
    is_raised = columns.get("guarded", np.zeros(1, bool))
    if is_raised.all():
        which = "The p-value comes" if len(is_raised) == 1 else "The p-values come"
        return f"{which} from an approximate test that allows for the sizes of the texts."
    raised = ", except those that were raised to allow for the sizes of the texts"
    return f"{phrases.ways(columns, shuffles)}{raised * bool(is_raised.any())}."


def one_sided(options: Options, names: Sequence[str]) -> str:
    """What must follow the findings of a test that looked at one of two sides only."""
    side = {"greater": 0, "less": 1}.get(options.alternative)
    return "" if side is None else f"The test looked only for higher rates in {names[side]}."


def level(options: Options, tests: int) -> str:
    """What counts as significant."""
    if tests == 1:
        return f"A result is significant if p is at most {options.alpha:g}."
    if options.correction == "none":
        return (
            f"A result is significant if p is at most {options.alpha:g}. There is no correction "
            f"for making {tests:,} tests, so chance alone may make some of them significant."
        )
    return (
        f"A result is significant if p is at most {options.alpha:g} after "
        f"{phrases.CORRECTIONS[options.correction].name} for {tests:,} tests."
    )


def null(options: Options, unit: str, sides: str = "either corpus") -> str:
    """The null hypothesis, and how far p can be taken."""
    caution = (
        "Real words come in bursts, so these p-values are usually far too small"
        if options.method == "asymptotic"
        else "A small p speaks against that. It describes these texts, not a whole language"
    )
    return f"Null hypothesis: {phrases.supposed(options, unit, sides)}. {caution}."


def adjusted(options: Options, tests: int) -> str:
    """What a caption says of the adjusted p."""
    name = phrases.CORRECTIONS[options.correction].name
    return (
        f"The adjusted p includes {name} for {plural(tests, 'test')}, and is significant at "
        f"{options.alpha:g} or less."
    )


def shares(counts: dict[str, int], verb: str) -> str:
    """Such as "3 are more frequent in A, and 2 in B", given each place with its preposition."""
    (first, count), *others = [item for item in counts.items() if item[1]] or [("", 0)]
    if not others:
        they = {1: "it is", 2: "both are"}.get(count, "all are")
        return f"{they} {verb} {first}"
    return listing([f"{count:,} {are(count)} {verb} {first}", *(f"{n:,} {at}" for at, n in others)])


def are(count: int) -> str:
    return "is" if count == 1 else "are"


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
