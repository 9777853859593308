"""The options that decide what is counted. This module imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Unit = Literal["page", "document"]
ColumnNames = str | Sequence[str] | None


@dataclass(frozen=True, kw_only=True)
class UnitOptions:
    """The first options of a test. `compare` explains them, and `Options` checks them."""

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
