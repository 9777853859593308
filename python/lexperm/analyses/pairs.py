"""The corpora of an analysis that tests every pair of them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import read_groups, read_pair
from lexperm.results.columns import Table
from lexperm.results.display import Field
from lexperm.results.fields import of_names

MOST_GROUPS = 100


def read_for_pairs(corpora: Any, other: Any, by: str | None, threads: int | None) -> list[Corpus]:
    """Two corpora; or without the `other`, those of a list, a dict, or one corpus split `by`."""
    if other is not None and by is not None:
        raise ValueError("by= splits one corpus, not several")
    if other is None and by is None and isinstance(corpora, list | tuple) and len(corpora) == 2:
        corpora, other = corpora
    if other is not None:
        return [*read_pair(corpora, other, threads)]
    groups = read_groups(corpora, by, threads, least=2)
    if len(groups) > MOST_GROUPS:
        raise ValueError(
            f"every pair is tested, so there can be at most {MOST_GROUPS} corpora, not "
            f"{len(groups):,}; split by a column with fewer values"
        )
    return groups


def brief_names(corpora: Sequence[Corpus]) -> list[str]:
    """The corpora's names, without the conditions by which all of them were chosen."""
    shared, _, last = zip(*(corpus.name.rpartition(", ") for corpus in corpora), strict=True)
    is_shared = len(set(shared)) == 1 and "=" in shared[0]
    return [*last] if is_shared else [corpus.name for corpus in corpora]


@contextmanager
def naming_pair(names: Sequence[str], first: int, second: int) -> Iterator[None]:
    """Lets a refusal say which of several pairs it is about."""
    try:
        yield
    except ValueError as error:
        if len(names) == 2:
            raise
        raise ValueError(f"for {names[first]} and {names[second]}, {error}") from None


def pair_fields(columns: Table, names: Mapping[str, str]) -> list[Field]:
    """The two columns that name each pair, given what people call each of their cells."""
    return [
        of_names(f"{own.capitalize()} corpus", columns[own], names) for own in ("first", "second")
    ]


def how_many_differ(found: int, pairs: int) -> str:
    """The start of a finding."""
    some = (
        f"{'all' if found == pairs else f'{found:,}'} differ"
        if found > 1
        else f"{found or 'none'} differs"
    )
    return f"Of the {pairs:,} pairs of corpora, {some} significantly"
