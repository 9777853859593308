"""The options that decide what is counted. This module imports nothing heavy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from lexperm.reading.word_lists.dictionaries import Dictionary

Unit = Literal["page", "document"]
ColumnNames = str | Sequence[str] | None


@dataclass(frozen=True, kw_only=True)
class UnitOptions:
    """The first options of a test. `compare` explains them, and `Options` checks them."""

    features: Dictionary | None = None
    unit: Unit = "page"
    page_size: int = 250
    ngram: int = 1
    cross_sentences: bool = False
    cross_punctuation: bool = False
    strata: ColumnNames = None
    controls: ColumnNames = None
    cluster: str | None = None
    keep_copies: bool = False

    @property
    def held_fixed(self) -> tuple[str, ...]:
        """The columns of the strata, and then those of the controls."""
        return column_names(self.strata) + column_names(self.controls)


def column_names(given: ColumnNames) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())
