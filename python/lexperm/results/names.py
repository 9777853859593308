"""What tables and sentences call the corpora."""

import re
from collections.abc import Iterable, Sequence

from lexperm._base.wording import shorten, some_of
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import distinct_names, with_names

_LONGEST = 40
_CONDITION = re.compile(r", (?=[^,=<>]+(?:[<>]|!?=))")
_OPENS_WITH_CONDITION = re.compile(r"[^,=<>]+[=<>]")
_VALUE = re.compile(r",(?! )")
_LABEL = re.compile(r"([^=<>!]+)=([^=<>]+)")
_SPEAKS_FOR_ITSELF = re.compile(r"(?i)(?!(yes|true|false|none|other)$)[^\W\d_]{3}")
_FROM, _UNTIL = re.compile(r"(?<!!)=([^,]+)\.\.$"), re.compile(r"(?<!!)=\.\.([^,]+)$")
_MOST_VALUES = 3


def check_names(names: Iterable[str] | None, count: int | None = None) -> tuple[str, ...]:
    """A user's names for so many corpora, or none."""
    if names is None:
        return ()
    given = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (None,)
    if not all(isinstance(name, str) and name.strip() for name in given):
        raise ValueError(f"names takes a list with a name for each corpus, not {names!r:.60}")
    if count is not None and len(given) != count:
        raise ValueError(
            f"names needs a name for each corpus, but has {len(given):,} for {count:,} "
            + ("corpus" if count == 1 else "corpora")
        )
    if len(set(given)) < len(given):
        raise ValueError(
            f"the corpora need different names, but names repeats {max(given, key=given.count)!r}"
        )
    return tuple(map(str, given))


def renamed(corpora: Sequence[Corpus], names: Iterable[str] | None) -> list[Corpus]:
    """The corpora with a user's names or their own distinct ones, for cells that name them."""
    given = check_names(names, len(corpora))
    return with_names(corpora, given or distinct_names([corpus.name for corpus in corpora]))


def brief(names: Sequence[str]) -> list[str]:
    """Short names that still tell the corpora apart.

    Conditions that all of them share are dropped, and so is a column whose labels are words:
    "year>1900, party=Whig" and "year>1900, party=Tory" become "Whig" and "Tory".
    """
    if len(names) == 1:
        opening = "the texts with " if _OPENS_WITH_CONDITION.match(names[0]) else ""
        return distinct_names([opening + condensed(names[0])])
    own, _ = without_shared(names)
    labels = [found for name in own if (found := _LABEL.fullmatch(name))]
    if (
        len(labels) == len(own)
        and len({found[1] for found in labels}) == 1
        and all(_SPEAKS_FOR_ITSELF.match(found[2]) for found in labels)
    ):
        own = [found[2] for found in labels]
    return numbers_last(distinct_names([shorten(_pooled(name), _LONGEST) for name in own]))


def without_shared(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names without the conditions that all of them have, and those conditions."""
    parts = [_CONDITION.split(name) for name in names]
    shared = [part for part in parts[0] if all(part in each for each in parts)]
    own = [", ".join(part for part in each if part not in shared) for each in parts]
    return (own, shared) if _differ(own) else (list(names), [])


def numbers_last(names: Sequence[str]) -> list[str]:
    """Numbered names for a sentence, in which "2 austen" or "2" would pass for a count."""
    parts = [name.partition(" ") for name in names]
    if [number for number, _, _ in parts] != [str(n + 1) for n in range(len(names))]:
        return list(names)
    return [f"{name} ({number})" if name else f"corpus {number}" for number, _, name in parts]


def condensed(name: str) -> str:
    """A name in which a long list of values is cut to "Adams, Bush and 9 more".

    An open range becomes a comparison, since its dots would run into those of a sentence.
    """

    def cut(condition: str) -> str:
        condition = _UNTIL.sub(r"<=\1", _FROM.sub(r">=\1", condition))
        values = _VALUE.split(condition)
        return some_of(values, _MOST_VALUES if len(values) <= _MOST_VALUES else _MOST_VALUES - 1)

    return ", ".join(map(cut, _CONDITION.split(name)))


def _pooled(name: str) -> str:
    """Pooled values as "Whig/Tory" or "Adams & 9 more", so that "between A and B" stays clear."""

    def joined(condition: str) -> str:
        first, *others = values = _VALUE.split(condition)
        is_long = len(values) > _MOST_VALUES or len(condition) > _LONGEST
        return f"{first} & {len(others):,} more" if others and is_long else "/".join(values)

    return condensed(", ".join(map(joined, _CONDITION.split(name))))


def as_heading(name: str) -> str:
    """A user's name stays as it is, but "the target" gets a capital."""
    return re.sub("^the ", "The ", name)


def _differ(names: Sequence[str]) -> bool:
    return "" not in names and len(set(names)) == len(names)
