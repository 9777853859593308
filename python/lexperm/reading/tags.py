"""Holds the parts of speech that a user asks for against the tags that a corpus has."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from lexperm._base.wording import some_of

_MOST_TAGS = 80


@dataclass
class Tags:
    """The tags that one reading has met."""

    seen: set[str] = field(default_factory=set)
    #: The wanted tags of tokens that were left out for being numbers, and punctuation.
    of_numbers: set[str] = field(default_factory=set)
    of_marks: set[str] = field(default_factory=set)

    def merge(self, other: Tags) -> None:
        """Take over the tags from another part of the same reading."""
        self.seen |= other.seen
        self.of_numbers |= other.of_numbers
        self.of_marks |= other.of_marks

    def check(self, pos: Iterable[str], name: str) -> tuple[str, ...]:
        """Refuse a choice that matches no tag. Give notes on what else it fails to count."""
        if not self.seen:
            return ()
        wanted, corpus = list(pos), name or "the corpus"
        missing = [one for one in wanted if not any(is_among(tag, [one]) for tag in self.seen)]
        notes = []
        if missing:
            absent = f"has no tag {' or '.join(map(repr, missing))}; {list_tags(self.seen)}"
            if missing == wanted:
                raise ValueError(f"{corpus} {absent}")
            notes.append(f"{name or 'The corpus'} {absent}.")
        for tags, what, option in [
            (self.of_numbers, "Numbers in digits", "keep_numbers"),
            (self.of_marks, "Punctuation and symbols", "keep_punctuation"),
        ]:
            if tags:
                notes.append(
                    f"{what} were left out, even those tagged {some_of(sorted(tags))}; "
                    f"the option {option} counts them."
                )
        return tuple(notes)


def is_among(tag: str, pos: Iterable[str]) -> bool:
    """Whether a tag is one of these, in any case. A final `*` stands for any ending."""
    tag = tag.casefold()
    return any(
        tag.startswith(wanted[:-1]) if wanted.endswith("*") else tag == wanted
        for wanted in map(str.casefold, pos)
    )


def list_tags(tags: Iterable[str]) -> str:
    """The end of a message about a tag that was not found. Tags of words come first."""
    ordered = sorted(tags, key=lambda tag: (not tag.isalnum(), tag))
    return f"its tags are {some_of(ordered, _MOST_TAGS)}"
