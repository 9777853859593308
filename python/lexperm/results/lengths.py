"""What the summary and the methods paragraph say about texts of unlike length."""

from collections.abc import Iterable, Iterator

from lexperm._base.wording import plural
from lexperm.results import phrases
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
        noun = phrases.noun(options)
        yield (
            f"{_differences(guard.imbalance, unit, size)}, which could pass for a difference in "
            f"frequency. So {which} is the larger of the test's own p and that of the length "
            "guard, a binomial test that allows for variation between texts. The guard is an "
            f"approximation, and it gave the larger p for {plural(guard.decided, noun)}, whatever "
            "method the table names."
        )
    if facts.design and unit != "page":
        targets = int(facts.design.is_target.sum())
        few, many = sorted([targets, len(facts.design.is_target) - targets])
        if few == 1 < many:
            moved = unit if facts.design.cluster_of is None else "cluster"
            yield (
                f"One side is a single {moved}, so {which} can show only whether it is unusual "
                f"among the other {many:,}. It cannot show that further texts of its kind would "
                "differ too."
            )


def guarding(tests: Iterable[Facts], test: str) -> str:
    """The methods paragraph's sentence on the guard."""
    guards = [facts.guard for facts in tests if facts.guard]
    if not guards:
        return ""
    decided = sum(guard.decided for guard in guards)
    return (
        f"Because the corpora's texts differed in size, {test} was guarded by a binomial test of "
        "the tokens, with both counts divided by their dispersion between texts, and the larger "
        "of the two p-values was used. The guard is an approximation, and it gave the larger p in "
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
        clauses.append(f"the two sides' {unit}s differ in {what} ({means})")
    if rows := imbalance.rows:
        means = f"on average {rows[0]:,.1f} against {rows[1]:,.1f}"
        clauses.append(f"the two sides' clusters differ in their numbers of {unit}s ({means})")
    return "T" + ", and ".join(clauses)[1:]
