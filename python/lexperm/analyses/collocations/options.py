"""How pairs and collocates are counted and ranked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from lexperm._base.checks import check_choice, check_flag, check_threads, whole_number
from lexperm._base.wording import listing, plural
from lexperm.stats.options import Options
from lexperm.text.tokenizer import check_tokens

RankBy = Literal["g2", "pmi", "log_dice", "count"]
RANKINGS = {
    "g2": "G²",
    "pmi": "pointwise mutual information",
    "log_dice": "logDice",
    "count": "their counts",
}


@dataclass(frozen=True, kw_only=True)
class PairOptions:
    """How pairs were counted."""

    word: str | None = None
    """The word or query whose collocates were sought."""
    window: tuple[int, int] | None = None
    """The tokens to its left and right."""
    collocate_pos: tuple[str, ...] = ()
    rank_by: RankBy = "g2"
    min_count: int = Options.min_count
    cross_sentences: bool = False
    cross_punctuation: bool = False
    threads: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "min_count", Options(min_count=self.min_count).min_count)
        object.__setattr__(self, "threads", check_threads(self.threads))
        check_flag("cross_sentences", self.cross_sentences)
        check_flag("cross_punctuation", self.cross_punctuation)
        check_choice("rank_by", self.rank_by, list(RANKINGS))

    @classmethod
    def of_node(
        cls, word: str, window: int | tuple[int, int], pos: Iterable[str], **others: Any
    ) -> PairOptions:
        """The options for the collocates of a word, as a user gives them."""
        if not isinstance(word, str):
            raise ValueError(f"word must be a string, not {word!r}")
        tags = check_tokens([pos] if isinstance(pos, str) else pos, "collocate_pos is or has")
        return cls(word=word, window=_reach(window), collocate_pos=tuple(tags), **others)

    @property
    def reach(self) -> str:
        """Such as "up to 5 tokens before and 5 after “tax”, within a sentence"."""
        assert self.window is not None
        (size, side), *others = (
            pair for pair in zip(self.window, ("before", "after"), strict=True) if pair[0]
        )
        sides = [f"{plural(size, 'token')} {side}", *(f"{n:,} {other}" for n, other in others)]
        within = "document" if self.cross_sentences else "sentence"
        return f"up to {listing(sides)} “{self.word}”, within a {within}"

    @property
    def tagged(self) -> str:
        """What follows the noun for the collocates, such as " tagged ADJ"."""
        return f" tagged {' or '.join(self.collocate_pos)}" if self.collocate_pos else ""


def _reach(window: int | tuple[int, int]) -> tuple[int, int]:
    sides = window if isinstance(window, tuple | list) and len(window) == 2 else (window, window)
    left, right = (whole_number("window", side, 0, 2**32 - 1) for side in sides)
    if not left + right:
        raise ValueError("window must reach at least one token to the left or to the right")
    return left, right
