"""The corpora of an analysis that tests every pair of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lexperm.analyses.keywords.groups import read_groups
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import read_pair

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
