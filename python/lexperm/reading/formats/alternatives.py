"""Keeps one of the alternatives that TEI offers in a `choice` or in an entry of an apparatus."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Protocol

#: The alternatives that each element may hold. Of those with the highest rank, the first is read.
_RANKS = {
    "choice": dict.fromkeys(["sic", "orig", "abbr", "am"], 1)
    | dict.fromkeys(["unclear", "seg", "w", "choice"], 2)
    | dict.fromkeys(["corr", "reg", "expan", "ex", "supplied"], 3),
    "app": {"rdg": 1, "lem": 2},
}


class Target(Protocol):
    """What takes a parser's events."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None: ...
    def data(self, text: str) -> None: ...
    def end(self, tag: str) -> None: ...
    def drops(self, name: str, attributes: Mapping[str, str]) -> bool: ...


@dataclass
class _Offer:
    """An open `choice` or `app`. Its places are those of the events that are held back."""

    ranks: Mapping[str, int]
    depth: int
    start: int
    #: The depth, rank and start of the alternative that is open.
    current: tuple[int, int, int] | None = None
    best_rank: int = -1
    best: slice | None = None


class Alternatives:
    """Passes events on, but holds back those of an offer until its best alternative is known."""

    def __init__(self, target: Target) -> None:
        self.depth = 0
        self._target = target
        self._offers: list[_Offer] = []
        self._held: list[Callable[[], None]] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.depth += 1
        name = local_name(tag)
        if not self._offers and name not in _RANKS:
            return self._target.start(tag, attributes)
        is_dropped = self._target.drops(name, attributes)
        if self._offers and (offer := self._offers[-1]).current is None and name in offer.ranks:
            offer.current = self.depth, 0 if is_dropped else offer.ranks[name], len(self._held)
        self._held.append(partial(self._target.start, tag, attributes))
        if name in _RANKS:
            self._offers.append(_Offer(_RANKS[name], self.depth, len(self._held)))
        return None

    def data(self, text: str) -> None:
        if self._offers:
            self._held.append(partial(self._target.data, text))
        else:
            self._target.data(text)

    def end(self, tag: str) -> None:
        depth, self.depth = self.depth, self.depth - 1
        if not self._offers:
            return self._target.end(tag)
        # Other kinds of XML have elements of these names, but no alternatives in them.
        if self._offers[-1].depth == depth and (closed := self._offers.pop()).best:
            self._held[closed.start :] = self._held[closed.best]
        self._held.append(partial(self._target.end, tag))
        if not self._offers:
            for event in self._held:
                event()
            self._held.clear()
        elif (offer := self._offers[-1]).current and offer.current[0] == depth:
            (_, rank, start), offer.current = offer.current, None
            if rank > offer.best_rank:
                offer.best_rank, offer.best = rank, slice(start, len(self._held))
        return None


def local_name(tag: str) -> str:
    """An element's name without its prefix, in lower case."""
    return tag.rpartition(":")[2].lower()
