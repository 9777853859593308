"""What the summary and the methods paragraph say about texts of unlike length."""

from collections.abc import Iterable, Iterator

from lexperm._base.wording import Note, plural
from lexperm.stats.lengths import MATERIAL, Imbalance
from lexperm.stats.options import Options
from lexperm.stats.testing import Facts


def on_lengths(
    facts: Facts, options: Options, unit: str, which: str = "p", size: str | None = None
) -> Iterator[str]:
    """The notes on the guard of `which` p, and on a side that is a single text.

    `size` is what a document's size counts, if not all its tokens.
    """
    if guard := facts.guard:
        remedy = (
            f"which could pass for a difference in frequency. So {which} is never smaller than "
            "that of a second, approximate test that allows for this"
        )
        raised = "That changed no p-value"
        if guard.decided:
            raised = f"That raised {plural(guard.decided, 'p-value')}"
        yield Note.of(
            f"The {unit}s differ in size, {remedy}",
            [],
            f"{_differences(guard.imbalance, unit, size)}, {remedy}. {raised}.",
        )
    if facts.design and unit != "page":
        targets = int(facts.design.is_target.sum())
        few, many = sorted([targets, len(facts.design.is_target) - targets])
        if few == 1 < many:
            moved = unit if facts.design.cluster_of is None else options.cluster or "cluster"
            limit = (
                f"One corpus has a single {moved}, so {which} can show only whether that is "
                "unusual among the other"
            )
            caution = "It cannot show that further texts of its kind would differ too"
            yield Note.of(f"{limit}s. {caution}", [], f"{limit} {many:,}. {caution}.")


def guarding(tests: Iterable[Facts], test: str) -> str:
    """The methods paragraph's sentence on the guard."""
    guards = [facts.guard for facts in tests if facts.guard]
    if not guards:
        return ""
    decided = sum(guard.decided for guard in guards)
    return (
        f"Because the corpora's texts differed in size, {test} was paired with an approximate "
        "binomial test of the tokens, in which both counts were divided by their dispersion "
        "between texts. We used the larger of the two p-values, which was the binomial one in "
        f"{plural(decided, 'case')}."
    )


def _differences(imbalance: Imbalance, unit: str, size: str | None) -> str:
    """Such as "The documents differ in length (on average 90 against 700 tokens)"."""
    clauses = []
    if tokens := imbalance.tokens:
        means = f"on average {tokens[0]:,.0f} against {tokens[1]:,.0f} {size or 'tokens'}"
        is_plain = max(tokens) > (1 + MATERIAL) * min(tokens)
        what = "size" if size else "length"
        what += "" if is_plain else f" or in how their {what}s are spread"
        clauses.append(f"the corpora's {unit}s differ in {what} ({means})")
    if rows := imbalance.rows:
        means = f"on average {rows[0]:,.1f} against {rows[1]:,.1f}"
        clauses.append(f"the corpora's clusters differ in their numbers of {unit}s ({means})")
    return "T" + ", and ".join(clauses)[1:]
