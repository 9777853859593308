"""The options that decide what is counted. This module imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal

Unit = Literal["page", "document"]


@dataclass(frozen=True, kw_only=True)
class UnitOptions:
    """The first options of a test. `compare` explains them, and `Options` checks them."""

    unit: Unit = "page"
    page_size: int = 250
    ngram: int = 1
    cross_sentences: bool = False
    strata: str | None = None
    cluster: str | None = None
